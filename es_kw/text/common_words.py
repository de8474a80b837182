"""The tables of common words that tell the languages of one script apart.

A small one settles English, which so pays nothing for the other languages. The full one of a
script is loaded when a text needs it.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from es_kw.jit import Array
from es_kw.languages import DEFAULT, LANGUAGES, PROFILES
from es_kw.languages.tables import DATA, read_strings
from es_kw.text import characters as chars
from es_kw.text import tokens as tok
from es_kw.text.hashing import phrase_table

# A table ends with rows for runs of three letters: "#_ki", "#kin".
TRIGRAM_MARK, WORD_EDGE = "#", "_"
# In the unit of the zipf column: 10 is odds of ten to one.
RARE_ZIPF = 25
_UNLIKELY_PRIOR = -20
_CANDIDATE = np.dtype([("language", np.int64), ("prior", np.int64)])


class CommonWords(NamedTuple):
    table: Array  # From a word to its row of `zipfs`.
    zipfs: Array  # A column for each candidate. In the Latin script, the first is English.
    candidates: Array  # The languages that can be told apart, unsupported ones among them.
    script: int
    is_full: bool  # Its words are in lower case only. The small table has them in capitals too.


@cache
def common_words() -> CommonWords:
    words, codes, zipfs, candidates = _read("common_words")
    table = phrase_table([*words, *map(str.upper, words)], np.tile(np.arange(len(words)), 2))
    # An odd name must not cost a text its English, so here letters speak for few languages.
    numbers = candidates["language"].tolist()
    is_unlikely = np.array([at == tok.UNSUPPORTED or PROFILES[at].has_lemmas for at in numbers])
    trigrams = zipfs[next(at for at, word in enumerate(words) if word[0] == TRIGRAM_MARK) :]
    trigrams[:, is_unlikely] = trigrams[:, [codes.index(DEFAULT.code)]]
    candidates["prior"][is_unlikely] = _UNLIKELY_PRIOR
    return CommonWords(table, zipfs, candidates, chars.DEFAULT_SCRIPT, False)


@cache
def all_words(script: int) -> CommonWords:
    words, _, zipfs, candidates = _read(f"words_{chars.SCRIPTS[script].name.lower()}")
    return CommonWords(phrase_table(words, np.arange(len(words))), zipfs, candidates, script, True)


def _read(name: str) -> tuple[list[str], list[str], Array, Array]:
    with np.load(DATA / f"{name}.npz") as data:
        words, codes = read_strings(data["words"]), read_strings(data["languages"])
        zipfs = np.maximum(data["zipfs"].T, RARE_ZIPF).copy()
    known = {code: (at, PROFILES[at].prior) for at, code in enumerate(LANGUAGES)}
    candidates = [known.get(code, (tok.UNSUPPORTED, _UNLIKELY_PRIOR)) for code in codes]
    return words, codes, zipfs, np.array(candidates, _CANDIDATE)
