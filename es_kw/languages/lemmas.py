"""The word table of a language of the general profile, and which language a lemma may be in."""

import zlib
from collections import Counter
from functools import cache
from itertools import compress, count, repeat
from operator import eq, is_
from typing import Any

import numpy as np

from es_kw.languages import words
from es_kw.languages.lexicon import with_plain_marks
from es_kw.languages.profile import Profile
from es_kw.languages.tables import (
    DATA,
    ENDING_LENGTHS,
    NAME_ENDING,
    WORD_ENDING,
    read_strings,
    read_traits,
)

_ZIPF, _NOUN, _PROPER = map(words.TRAIT_NAMES.index, ("zipf", "noun", "proper"))
_SHORTEST_START, _SHORTEST_HEAD = 3, 5  # Of a compound.
_SHORTEST_ROOT = 2
_LONGEST_ACRONYM = 5
_FAMILIAR_ZIPF = 45  # In tenths. In capitals, such a word is only shouted.


class LemmaTable:
    """Answers what `Lexicon` does. A word's singular is its lemma."""

    def __init__(self, profile: Profile) -> None:
        with np.load(DATA / f"{profile.code}.npz") as table:
            self._words = read_strings(table["words"])
            own = np.arange(len(self._words), dtype=np.int32)
            self._lemmas, self._forms = table["lemmas"] + own, table["forms"] + own
            self._frequencies, traits = table["frequencies"], read_traits(table)
        self._rows = dict(zip(self._words, range(len(own)), strict=True))
        extra = [
            words.traits_row(noun=100),
            words.traits_row(noun=100, proper=100, acronym=1),
            words.traits_row(kind=words.NUMBER),
            words.traits_row(kind=words.STOP),
            words.traits_row(noun=100, proclitic=1),
        ]
        self._traits = np.concatenate([traits, np.array(extra, np.uint8)])
        self._noun, self._acronym, self._number, self._stop, self._joined = range(
            len(own), len(self._traits)
        )
        self._zipfs = self._traits[:, _ZIPF].tobytes()
        self._is_head = ((traits[:, _NOUN] > 0) & (traits[:, _PROPER] == 0)).tobytes()
        # A guessed word has its head's traits but for the frequency, in rows past these.
        self._guessed = len(self._traits)
        self._goes_by_ending = not (profile.has_suffix_apostrophe or profile.joined_articles)
        self._profile = profile

    def __contains__(self, word: str) -> bool:
        return word in self._rows

    def stem(self, word: str) -> str:
        return self.singular(word)

    def zipf(self, word: str) -> float:
        """Of all the forms of its lemma together."""
        return self._zipfs[self._rows[word]] / 10 if word in self._rows else 0.0

    def form_zipf(self, word: str) -> float:
        return int(self._frequencies[self._rows[word]]) / 10 if word in self._rows else 0.0

    def is_stop(self, word: str) -> bool:
        row = self._rows.get(word, self._noun)
        return self._traits[row, words.KIND_COLUMN] not in words.NOMINAL_KINDS

    def singular(self, word: str) -> str:
        return self.describe([word], [0]).singulars[0]

    def other_forms(self, lemma: str) -> list[str]:
        """The commonest first. Those of a rare word are the forms of a model with its ending."""
        for cut in range(max(len(lemma) - _SHORTEST_HEAD, 0) + 1):
            if (row := self._rows.get(lemma[cut:])) is not None:
                rows = np.flatnonzero(self._lemmas == row)
                rows = rows[np.argsort(~self._frequencies[rows], kind="stable")]
                return [lemma[:cut] + self._words[one] for one in rows.tolist() if one != row]
        return []

    def describe(self, spellings: list[str], contexts: list[int]) -> words.Descriptions:
        text = "\n".join(spellings)
        for old, new in self._profile.folded_letters.items():
            text = text.replace(old, new)
        forms = with_plain_marks(text.replace("İ", "i").lower()).split("\n")
        rows: list[Any] = list(map(self._rows.get, forms))
        guesses = {
            at: self._guess(spellings[at], forms[at])
            for at in compress(count(), map(is_, rows, repeat(None)))
        }
        for at in compress(count(), map(eq, map(len, spellings), repeat(1))):
            if not self.is_stop(forms[at]):
                guesses[at] = self._stop, forms[at], forms[at]
        for at in compress(count(), map(str.isupper, spellings)):
            if not contexts[at] and self._is_acronym(spellings[at], rows[at]):
                guesses[at] = self._acronym, spellings[at].lower(), spellings[at].lower()
        for at in guesses:
            rows[at] = 0
        found = np.array(rows)
        forms = list(map(self._words.__getitem__, self._forms[found].tolist()))
        lemmas = list(map(self._words.__getitem__, self._lemmas[found].tolist()))
        for at, (row, form, lemma) in guesses.items():
            rows[at], forms[at], lemmas[at] = row, form, lemma
        found = np.array(rows)
        traits = self._traits[found % self._guessed]
        traits[found >= self._guessed, _ZIPF] = 0
        return words.Descriptions(forms, lemmas, lemmas, traits)

    def _is_acronym(self, spelling: str, row: int | None) -> bool:
        is_familiar = row is not None and self._zipfs[row] >= _FAMILIAR_ZIPF
        return 1 < len(spelling) <= _LONGEST_ACRONYM and spelling.isalpha() and not is_familiar

    def _guess(self, spelling: str, word: str) -> tuple[int, str, str]:
        """The row, form and lemma of a word that the table lacks as it stands."""
        profile = self._profile
        if self._goes_by_ending and word.isalpha():  # Most words are like this.
            return self._guess_by_ending(word, is_name=spelling[0].isupper())
        if profile.has_suffix_apostrophe:
            word = word.partition("'")[0]
            if word not in self._rows and "I" in spelling and spelling.isascii():
                word = spelling.lower().partition("'")[0]  # A foreign word: "Intel".
        if word in self._rows:
            return self._inflected_like("", self._rows[word], word)
        if len(word) <= 1 or word.startswith("www.") or word.endswith("'"):
            return self._stop, word, word
        if word[0].isdecimal() and not (word[1].isalpha() and spelling[1].isupper()):  # Not "3D".
            return self._number, word, word
        start, hyphen, last = word.rpartition("-")
        if hyphen and last in self._rows and not self.is_stop(last):
            return self._inflected_like(start + hyphen, self._rows[last], word)
        for joined in profile.joined_articles:
            if word.startswith(joined) and len(word) > len(joined) + _SHORTEST_ROOT:
                article, lemma = profile.joined_articles[-1], word.removeprefix(joined)
                has_one_proclitic = joined[1:] == article
                return self._joined if has_one_proclitic else self._noun, article + lemma, lemma
        return self._guess_by_ending(word, is_name=spelling[0].isupper())

    def _guess_by_ending(self, word: str, *, is_name: bool) -> tuple[int, str, str]:
        row_of = self._rows.get
        if self._profile.closes_compounds:
            for cut in range(_SHORTEST_START, len(word) - _SHORTEST_HEAD + 1):
                if (row := row_of(word[cut:])) is not None and self._is_head[row]:
                    return self._inflected_like(word[:cut], row, word)
        mark, longest = NAME_ENDING if is_name else WORD_ENDING, len(word) - _SHORTEST_ROOT
        for length in ENDING_LENGTHS:
            if length <= longest and (row := row_of(mark + word[-length:])):
                return row, word, word[:-length] + self._words[self._lemmas[row]][1:]
        return self._noun, word, word

    def _inflected_like(self, start: str, head: int, word: str) -> tuple[int, str, str]:
        return head + self._guessed * bool(start), word, start + self._words[self._lemmas[head]]


def languages_with(lemmas: list[str]) -> list[tuple[str, float]]:
    """The languages in which some of these are common nouns, with their mean Zipf frequency.

    Each has all their letters. The likeliest comes first. No language's own table is loaded.
    """
    codes, alphabets, checksums, languages, zipfs = _lemma_index()
    special = {sign for sign in "".join(lemmas) if sign.isalpha() and not sign.isascii()}
    found: Counter[str] = Counter()
    for lemma in lemmas:
        checksum = np.uint32(zlib.crc32(lemma.encode(errors="replace")))
        for at in range(
            checksums.searchsorted(checksum), checksums.searchsorted(checksum, "right")
        ):
            if special.issubset(alphabets[languages[at]]):
                found[codes[languages[at]]] += int(zipfs[at])
    return [(code, total / 10 / len(lemmas)) for code, total in found.most_common()]


@cache
def _lemma_index() -> tuple[list[str], list[str], Any, Any, Any]:
    with np.load(DATA / "lemma_index.npz") as index:
        codes, alphabets = read_strings(index["codes"]), read_strings(index["alphabets"])
        return codes, alphabets, index["checksums"], index["languages"], index["zipfs"]
