"""A language's word table, and how a word outside it is guessed at."""

import re
import unicodedata
from functools import cache, cached_property
from itertools import compress, count, repeat
from operator import ne
from typing import Any

import numpy as np
import Stemmer
from numpy.typing import NDArray

from es_kw.languages import words
from es_kw.languages.profile import Profile
from es_kw.languages.tables import DATA, read_pairs, read_strings, read_traits

# Rows that stand for words outside the table. One that starts with ENDING covers that ending.
ENDING, ENDING_LETTERS = "~", 3
NAME_ROW, NUMBER_ROW, LETTER_ROW, STOP_ROW = "<name>", "<number>", "<letter>", "<stop>"
HYPHENS = "-\u2010\u2012\u2043\u2212"  # NFKC has turned the others into one of these.
EN_DASH = "\u2013"  # It joins two words as a hyphen does: "Bose–Einstein".

_USAGE, _ACRONYM, _PROPER, _COUNTABLE = map(
    words.TRAIT_NAMES.index, ("usage", "acronym", "proper", "countable")
)
_MAY_BE_NOUNS = (words.STOP_UNLESS_NAME, words.DATE_IF_CAPITALISED, words.NOUN_AFTER_ARTICLE)
_NUMBER = re.compile(r"[\d.,-]+(?:s|st|nd|rd|th|e|er|ème|º|k|m|bn|am|pm|h\d*|-.*)?")
_NO_WORD = re.compile(r".*'t?|www\..*|.*\.(?:html?|php|jpe?g|png|pdf)")
# With a capital, it is a name: "ASP.NET", "Booking.com".
_DOMAIN = re.compile(r"[^A-Z]*\.(?:com|org|net|edu|gov|co\.\w\w)")
_INITIALS = re.compile(r"(?:[^\W\d]\.)+[^\W\d]?")
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_SHORTEST_HEAD = 5
_SHORTEST_PART = 4  # Of a compound that is closed up although the table lacks it.
_MOST_HYPHENS = 20
_LONGEST_START = 20
_LONGEST_ACRONYM = 5
_COMMON_ZIPF, _EVERYDAY_ZIPF = 3.3, 4.0


def with_plain_marks(text: str) -> str:
    """With ASCII's apostrophe and hyphen in place of their typographic forms."""
    for hyphen in "" if text.isascii() else HYPHENS + EN_DASH:
        text = text.replace(hyphen, "-")
    return text.replace("’", "'")


def without_accents(word: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word)))


class Lexicon:
    """An `Analyzer` whose context tells shouting from acronyms. Words are in lower case."""

    def __init__(self, profile: Profile) -> None:
        with np.load(DATA / f"{profile.code}.npz") as table:
            known = read_strings(table["words"])
            self._rows = dict(zip(known, range(len(known)), strict=True))
            self._traits = read_traits(table)
            # Each holds only the words that it changes. A singular is respelled too.
            self._singulars = read_pairs(table["plurals"], table["singulars"])
            self._respellings = read_pairs(table["variants"], table["respellings"])
        self._profile = profile
        self._add_listed_words()
        self._kinds = self._traits[:, words.KIND_COLUMN].tobytes()
        self._zipfs = self._traits[:, words.ZIPF_COLUMN].tobytes()
        self._stemmer = profile.stemmer and Stemmer.Stemmer(profile.stemmer, 0)
        self._plural_rules = [(re.compile(old), new) for old, new in profile.regular_plurals]
        self._respelled_endings = tuple(profile.respelled_endings)
        self._changing_endings = (*self._respelled_endings, *profile.plural_endings)
        self._prefixes = frozenset(profile.prefixes.split())
        self._hyphenated_prefixes = frozenset(profile.hyphenated_prefixes.split())

    def __contains__(self, word: str) -> bool:
        return word in self._rows

    def stem(self, word: str) -> str:
        return self._stems([word])[0]

    def zipf(self, word: str) -> float:
        """log10 of the word's uses per billion words; 0 for a rare one."""
        return self._zipfs[self._rows[word]] / 10 if word in self._rows else 0.0

    def is_stop(self, word: str) -> bool:
        return word in self._rows and self._kinds[self._rows[word]] not in words.NOMINAL_KINDS

    def singular(self, word: str) -> str:
        """The word as it stands at the head of a key."""
        if word in self._rows:
            return self._singulars.get(word, word)
        return self._guess_forms(word)[1]

    def form(self, word: str) -> str:
        """The word as it stands inside a key."""
        return self._forms(word)[0]

    def hyphenations(self, form: str) -> list[str]:
        """Where a hyphen may stand in a closed word: "non-linear", "corona-pandemie"."""
        is_free = self._profile.closes_compounds
        prefixes = self._prefixes | self._hyphenated_prefixes
        is_settled = self.zipf(form) >= _EVERYDAY_ZIPF  # Nobody writes "ex-port" or "re-port".
        cuts = [(form[:cut], form[cut:]) for cut in range(1, min(len(form), _LONGEST_START))]
        return [
            f"{start}-{rest}"
            for start, rest in cuts
            if (start in prefixes and (len(start) == 1 or not is_settled))
            or (is_free and len(start) >= _SHORTEST_PART and self._is_common(start))
            if len(rest) >= _SHORTEST_PART and self._is_common(rest)
            if self.form(f"{start}-{rest}") == form
        ]

    def other_forms(self, form: str) -> list[str]:
        """The table's words that a key writes as this one, the commonest first."""
        return sorted(self._sources.get(form, ()), key=self.zipf, reverse=True)

    def look_up(self, found: list[str]) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
        """`zipf`, in tenths, and `is_stop` for many words at once."""
        rows = np.fromiter(map(self._rows.get, found, repeat(-1)), np.intp, len(found))
        is_known, kinds = rows >= 0, self._traits[rows, words.KIND_COLUMN]
        return self._traits[rows, words.ZIPF_COLUMN] * is_known, is_known & ~words.IS_NOMINAL[kinds]

    def describe(self, spellings: str, contexts: NDArray[Any]) -> words.Descriptions:
        written = spellings.split("\n")
        lower = with_plain_marks(spellings.lower()).split("\n")
        rows: list[Any] = list(map(self._rows.get, lower))
        forms = list(map(self._respellings.get, lower, lower))
        singulars = list(map(self._singulars.get, lower, lower))
        row_of, usual_row, endings = self._rows.get, self._rows[ENDING], self._changing_endings
        for at in [at for at, row in enumerate(rows) if row is None]:
            word = lower[at]
            if len(word) > 1 and word.isalpha() and word.isascii():
                # Most unknown words are like this, and the general rules would leave them so.
                rows[at] = row_of(ENDING + word[-ENDING_LETTERS:], usual_row)
                if not word.endswith(endings):
                    continue
            else:
                rows[at] = self._guess_row(written[at], word)
            forms[at], singulars[at] = self._guess_forms(word)
        with_capitals = compress(count(), map(ne, written, lower))
        for at in [at for at in with_capitals if written[at].rstrip("s").isupper()]:
            if acronym := self._as_acronym(written[at], lower[at], shouted=bool(contexts[at])):
                rows[at], singulars[at] = acronym[0], forms[at].removesuffix(acronym[1])
        traits = self._traits.take(rows, axis=0)
        return words.Descriptions.of(
            traits, *map("\n".join, (forms, singulars, self._stems(singulars)))
        )

    def _add_listed_words(self) -> None:
        """Lay the profile's lists over the table."""
        profile, rows = self._profile, self._rows
        listed = " ".join([*profile.function_words.values(), *profile.usages.values()]).split()
        missing = [word for word in dict.fromkeys(listed) if word not in rows]
        rows.update(zip(missing, count(len(rows))))
        self._traits = np.concatenate([self._traits, self._traits[[rows[ENDING]] * len(missing)]])
        for usage, members in profile.usages.items():
            self._traits[[rows[word] for word in members.split()], _USAGE] |= words.USAGES[usage]
        for name, members in profile.function_words.items():
            kind, own = words.KINDS_BY_NAME[name.upper()], [rows[word] for word in members.split()]
            zipfs = self._traits[own, words.ZIPF_COLUMN]
            self._traits[own] = words.traits_row(kind=kind, noun=100 * (kind in _MAY_BE_NOUNS))
            self._traits[own, words.ZIPF_COLUMN] = zipfs
            for word in members.split():
                self._singulars.pop(word, None)
                self._respellings.pop(word, None)

    def _stems(self, singulars: list[str]) -> list[str]:
        stems: list[str] = self._stemmer.stemWords(singulars) if self._stemmer else singulars
        return stems

    @cached_property
    def _sources(self) -> dict[str, list[str]]:
        sources: dict[str, list[str]] = {}
        for word, form in dict.fromkeys([*self._singulars.items(), *self._respellings.items()]):
            if word != form:
                sources.setdefault(form, []).append(word)
        return sources

    def _forms(self, word: str) -> tuple[str, str]:
        """The word inside a key, and at its head."""
        if word in self._rows:
            return self._respellings.get(word, word), self._singulars.get(word, word)
        return self._guess_forms(word)

    def _guess_forms(self, word: str) -> tuple[str, str]:
        if word in self._respellings:
            return self._respellings[word], self._singulars[word]
        if not word.isalpha():
            if 0 < word.count("-") <= _MOST_HYPHENS:
                return self._unhyphenated(*word.rsplit("-", 1))
            if "." in word:
                word = word.replace(".", "") if _INITIALS.fullmatch(word) else word.rstrip(".")
                return word, word
        if not word.isascii() and not self._profile.closes_compounds:
            plain = without_accents(word)
            if plain in self._rows and not self.is_stop(plain):
                return self._forms(plain)
            word = plain if self._profile.strips_accents else word
        if word.endswith(self._respelled_endings):
            word = self._with_usual_ending(word)
        may_be_plural = word.endswith(self._profile.plural_endings)
        return word, self._guess_singular(word) if may_be_plural else word

    def _with_usual_ending(self, word: str) -> str:
        for old, new in self._profile.respelled_endings.items():
            if word.endswith(old) and len(word) - len(old) >= _SHORTEST_PART:
                return word.removesuffix(old) + new
        return word

    def _guess_singular(self, word: str) -> str:
        # A compound is inflected like its head: "microservices", "Wärmepumpen".
        for cut in range(2, len(word) - _SHORTEST_HEAD + 1):
            head = word[cut:]
            if head in self._singulars and head not in self._respellings:
                return word[:cut] + self._singulars[head]
        for plural, singular in self._plural_rules:
            if match := plural.fullmatch(word):
                return match[1] + singular
        return word

    def _unhyphenated(self, start: str, last: str) -> tuple[str, str]:
        """A hyphen is closed up, kept, or made a space, so that all three share a key."""
        closed, has_prefix = start + last, start in self._prefixes
        is_bound = has_prefix or start in self._hyphenated_prefixes
        is_usual = closed in self._rows and (is_bound or self._is_common(closed))
        if is_usual and min(len(last), len(start) + is_bound) > 1:
            return self._forms(closed)
        form, singular = self._forms(last)
        if self._profile.closes_compounds:
            is_plain = start in self._rows and self._has(last, _COUNTABLE)
            joint = "" if is_plain and min(len(start), len(last)) >= _SHORTEST_PART else "-"
        elif is_bound:
            is_name = self._has(last, _PROPER)
            reads_well = len(last) >= _SHORTEST_PART and last.isalpha() and start[-1] != last[0]
            joint = "" if has_prefix and reads_well and not is_name else "-"
        else:
            joint = " "
        start = self._forms(start)[0]
        return start + joint + form, start + joint + singular

    def _has(self, word: str, trait: int) -> bool:
        return word in self._rows and bool(self._traits[self._rows[word], trait])

    def _is_common(self, word: str) -> bool:
        """Judged by the singular, so that a word and its plural are treated alike."""
        return self.zipf(self._singulars.get(word, word)) >= _COMMON_ZIPF

    def _guess_row(self, spelling: str, word: str) -> int:
        rows = self._rows
        if not word.isalpha():
            if not word[:1].isalpha() and _NUMBER.fullmatch(word):
                return rows[NUMBER_ROW]
            if "'" in word or "." in word:
                if (negation := self._profile.negation) and word.endswith(negation[0]):
                    return rows[negation[1]]
                if _NO_WORD.fullmatch(word) or _DOMAIN.fullmatch(spelling):
                    return rows[STOP_ROW]
            last = rows.get(word.rpartition("-")[2])
            if last is not None and self._kinds[last] == words.CONTENT:
                return last
        elif len(word) == 1:
            return rows[STOP_ROW]
        return rows.get(ENDING + word[-ENDING_LETTERS:], rows[ENDING])

    def _as_acronym(self, spelling: str, word: str, *, shouted: bool) -> tuple[int, str] | None:
        """The row and plural ending of a word whose capitals make it another: WHO, AIDS, CPUs."""
        row = self._rows.get(word)
        kind = words.CONTENT if row is None else self._kinds[row]
        if len(spelling) == 1:
            return (self._rows[LETTER_ROW], "") if spelling.isupper() and row is None else None
        if spelling[-1] == "s":
            is_plural = len(spelling) > 2 and spelling[-2].isupper()
            return (self._rows[NAME_ROW], "s") if is_plural else None
        if not spelling.isalpha() or len(spelling) > _LONGEST_ACRONYM:
            return None
        is_plain_plural = len(word) > 3 and word in self._singulars and self._is_common(word)
        if row is not None and (shouted or is_plain_plural or self._traits[row, _USAGE]):
            is_acronym = kind == words.CONTENT and bool(self._traits[row, _ACRONYM])
        else:
            is_acronym = kind in (words.CONTENT, words.PRONOUN, words.STOP_UNLESS_NAME)
        return (self._rows[NAME_ROW], "") if is_acronym else None


@cache
def lexicon_of(profile: Profile) -> Lexicon:
    """For a profile that is known to have no table of lemmas."""
    return Lexicon(profile)
