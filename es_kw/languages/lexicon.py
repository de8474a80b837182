"""The word tables that ship with es-kw, and how a word outside them is guessed at."""

import re
from functools import cache
from itertools import compress, count
from typing import Any

import numpy as np
import Stemmer

from es_kw.languages import profile_for, words
from es_kw.languages.profile import Profile
from es_kw.languages.tables import DATA, read_strings, read_traits

# Rows that stand for words outside the table. One that starts with ENDING covers that ending.
ENDING, ENDING_LETTERS = "~", 3
NAME_ROW, NUMBER_ROW, LETTER_ROW, STOP_ROW = "<name>", "<number>", "<letter>", "<stop>"

_KIND, _ZIPF, _ACRONYM = map(words.TRAIT_NAMES.index, ("kind", "zipf", "acronym"))
_NUMBER = re.compile(r"[\d.,-]+(?:s|st|nd|rd|th|e|er|ème|º|k|m|bn|am|pm|h\d*|-.*)?")
_NO_WORD = re.compile(r".*'t?|www\..*|.*\.(?:com|org|net|edu|gov|html?|php|jpe?g|png|pdf|co\.\w\w)")
_SHORTEST_HEAD = 5
_LONGEST_ACRONYM = 5


class Lexicon:
    """A language's table. It is an `Analyzer` whose context tells shouting from acronyms."""

    def __init__(self, profile: Profile) -> None:
        with np.load(DATA / f"{profile.code}.npz") as table:
            known = read_strings(table["words"])
            self._rows = dict(zip(known, range(len(known)), strict=True))
            plurals, singulars = read_strings(table["plurals"]), read_strings(table["singulars"])
            self._singulars = dict(zip(plurals, singulars, strict=True))
            self._traits = read_traits(table)
        self._kinds = self._traits[:, _KIND].tobytes()
        self._profile = profile
        self._stemmer = profile.stemmer and Stemmer.Stemmer(profile.stemmer, 0)
        self._regular_plurals = [(re.compile(old), new) for old, new in profile.regular_plurals]

    def stem(self, word: str) -> str:
        return self._stems([word])[0]

    def _stems(self, singulars: list[str]) -> list[str]:
        stems: list[str] = self._stemmer.stemWords(singulars) if self._stemmer else singulars
        return stems

    def zipf(self, word: str) -> float:
        """log10 of the word's uses per billion words; 0 for a rare one."""
        return int(self._traits[self._rows[word], _ZIPF]) / 10 if word in self._rows else 0.0

    def is_stop(self, word: str) -> bool:
        return word in self._rows and self._kinds[self._rows[word]] not in words.NOMINAL_KINDS

    def singular(self, word: str) -> str:
        if word in self._rows:
            return self._singulars.get(word, word)
        if "-" in word:
            start, _, last = word.rpartition("-")
            return f"{start}-{self.singular(last)}"
        if not word.endswith(self._profile.plural_endings):
            return word
        # A compound is inflected like its head: "microservices", "Wärmepumpen".
        for cut in range(2, len(word) - _SHORTEST_HEAD + 1):
            if (head := word[cut:]) in self._singulars:
                return word[:cut] + self._singulars[head]
        for plural, singular in self._regular_plurals:
            if match := plural.fullmatch(word):
                return match.expand(singular)
        return word

    def describe(self, spellings: list[str], contexts: list[int]) -> words.Descriptions:
        forms = "\n".join(spellings).lower().replace("’", "'").split("\n")
        rows: list[Any] = list(map(self._rows.get, forms))
        singulars = list(map(self._singulars.get, forms, forms))
        for at in [at for at, row in enumerate(rows) if row is None]:
            rows[at], singulars[at] = self._guess_row(forms[at]), self.singular(forms[at])
        for at in compress(count(), [word.rstrip("s").isupper() for word in spellings]):
            if acronym := self._as_acronym(spellings[at], forms[at], shouted=bool(contexts[at])):
                rows[at], singulars[at] = acronym
        stems = self._stems(singulars)
        return words.Descriptions(forms, singulars, stems, self._traits.take(rows, axis=0))

    def _guess_row(self, word: str) -> int:
        rows = self._rows
        if not word.isalpha():
            if _NUMBER.fullmatch(word):
                return rows[NUMBER_ROW]
            if (negation := self._profile.negation) and word.endswith(negation[0]):
                return rows[negation[1]]
            if _NO_WORD.fullmatch(word):
                return rows[STOP_ROW]
            last = rows.get(word.rpartition("-")[2])
            if last is not None and self._kinds[last] == words.CONTENT:
                return last
        elif len(word) == 1:
            return rows[STOP_ROW]
        return rows.get(ENDING + word[-ENDING_LETTERS:], rows[ENDING])

    def _as_acronym(self, spelling: str, form: str, *, shouted: bool) -> tuple[int, str] | None:
        """The row and singular of a word whose capitals make it another word: WHO, AIDS, CPUs."""
        row = self._rows.get(form)
        kind = words.CONTENT if row is None else self._kinds[row]
        if len(spelling) == 1:
            is_letter = spelling.isupper() and row is None
            return (self._rows[LETTER_ROW], form) if is_letter else None
        if spelling[-1] == "s":
            is_plural = len(spelling) > 2 and spelling[-2].isupper()
            return (self._rows[NAME_ROW], form[:-1]) if is_plural else None
        if not spelling.isalpha() or len(spelling) > _LONGEST_ACRONYM:
            return None
        if shouted:
            is_acronym = kind == words.CONTENT and (row is None or self._traits[row, _ACRONYM])
        else:
            is_acronym = kind in (words.CONTENT, words.PRONOUN, words.STOP_UNLESS_NAME)
        return (self._rows[NAME_ROW], form) if is_acronym else None


@cache
def lexicon_for(lang: str) -> Lexicon:
    return Lexicon(profile_for(lang))
