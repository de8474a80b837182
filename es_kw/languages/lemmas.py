"""The word table of a language of the general profile, and which language a lemma may be in."""

import zlib
from collections import Counter
from functools import cache
from typing import Any

import numpy as np

from es_kw.hashing import ABSENT, code_points, line_table, text_of
from es_kw.jit import Array
from es_kw.languages import lemma_lookup, words
from es_kw.languages.lexicon import with_plain_marks
from es_kw.languages.profile import Profile
from es_kw.languages.tables import DATA, read_strings, read_traits

_SHORTEST_TELLING = 3  # "m" and "2" are in every table.
_UNKNOWN_WORDS = {
    lemma_lookup.NOUN_ROW: words.traits_row(noun=100),
    lemma_lookup.ACRONYM_ROW: words.traits_row(noun=100, proper=100, acronym=1),
    lemma_lookup.NUMBER_ROW: words.traits_row(kind=words.NUMBER),
    lemma_lookup.STOP_ROW: words.traits_row(kind=words.STOP),
    lemma_lookup.PROCLITIC_ROW: words.traits_row(noun=100, proclitic=1),
}


class LemmaTable:
    """Answers what `Lexicon` does. A word's singular is its lemma."""

    def __init__(self, profile: Profile) -> None:
        with np.load(DATA / f"{profile.code}.npz") as stored:
            letters = code_points(stored["words"].tobytes().decode() + "\n")
            rows, starts = line_table(letters)
            own = np.arange(len(starts) - 1, dtype=np.int32)
            unknown = np.array([_UNKNOWN_WORDS[row] for row in sorted(_UNKNOWN_WORDS)], np.uint8)
            self._frequencies = stored["frequencies"]
            self._table = lemma_lookup.Table(
                rows=rows,
                letters=letters,
                starts=starts,
                forms=(stored["forms"] + own).astype(np.int32),
                lemmas=(stored["lemmas"] + own).astype(np.int32),
                traits=np.concatenate([read_traits(stored), unknown]),
                longest=int(np.diff(starts).max()),
                closes_compounds=profile.closes_compounds,
                has_suffix_apostrophe=profile.has_suffix_apostrophe,
                joined_articles=code_points("\n".join([*profile.joined_articles, ""])),
                bare_article=code_points("".join(profile.joined_articles[-1:])),
            )
        self._folded_letters = {**profile.folded_letters, "İ": "i"}  # Its lower case is longer.

    def __contains__(self, word: str) -> bool:
        return self._row(word) != ABSENT

    def stem(self, word: str) -> str:
        return self.singular(word)

    def zipf(self, word: str) -> float:
        """Of all the forms of its lemma together."""
        row = self._row(word)
        return 0.0 if row == ABSENT else int(self._table.traits[row, words.ZIPF_COLUMN]) / 10

    def form_zipf(self, word: str) -> float:
        row = self._row(word)
        return 0.0 if row == ABSENT else int(self._frequencies[row]) / 10

    def is_stop(self, word: str) -> bool:
        row = self._row(word)
        return (
            row != ABSENT and self._table.traits[row, words.KIND_COLUMN] not in words.NOMINAL_KINDS
        )

    def singular(self, word: str) -> str:
        described = self.describe(word.replace("\n", " "), words.ordinary_contexts(1))
        return text_of(described.spellings).split("\n")[1]

    def other_forms(self, lemma: str) -> list[str]:
        """The commonest first. Those of a rare word are the forms of a model with its ending."""
        for cut in range(max(len(lemma) - lemma_lookup.SHORTEST_HEAD, 0) + 1):
            if (row := self._row(lemma[cut:])) != ABSENT:
                rows = np.flatnonzero(self._table.lemmas == row)
                rows = rows[np.argsort(~self._frequencies[rows], kind="stable")]
                return [lemma[:cut] + self._word(one) for one in rows.tolist() if one != row]
        return []

    def describe(self, spellings: str, contexts: Array) -> words.Descriptions:
        written = folded = spellings + "\n"
        for old, new in self._folded_letters.items():
            folded = folded.replace(old, new)
        texts = code_points(written), code_points(with_plain_marks(folded.lower()))
        return words.Descriptions(*lemma_lookup.describe(self._table, *texts, contexts))

    def _row(self, word: str) -> int:
        return lemma_lookup.row_of(self._table.rows, code_points(word))

    def _word(self, row: int) -> str:
        start, following = self._table.starts[row : row + 2].tolist()
        return text_of(self._table.letters[start : following - 1])


def languages_with(lemmas: list[str]) -> list[tuple[str, float]]:
    """The languages in which some of these are common nouns, with their mean Zipf frequency.

    Each has all their letters. The likeliest comes first. No language's own table is loaded.
    """
    codes, alphabets, checksums, languages, zipfs = _lemma_index()
    special = {sign for sign in "".join(lemmas) if sign.isalpha() and not sign.isascii()}
    found: Counter[str] = Counter()
    for lemma in lemmas:
        if lemma.isascii() and len(lemma) < _SHORTEST_TELLING:
            continue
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
