"""The tables of words and letters that tell the languages of one script apart.

A small one only settles that a text is English, which so pays nothing for the other languages.
The full one of a script is loaded when a text needs it.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from es_kw.hashing import code_points, line_table
from es_kw.jit import Array
from es_kw.languages import LANGUAGES, PROFILES
from es_kw.languages.tables import DATA, read_strings
from es_kw.text import characters as chars
from es_kw.text import tokens as tok

# A table's rows are words in lower case, then one for any unknown word, then runs of up to three
# letters such as "#_ki", each with the chance of its last letter. A bare "#" is any unknown letter.
UNKNOWN_WORD, RUN_MARK, WORD_EDGE = "?", "#", "_"
LONGEST_RUN = 3

# A prior is ten times the log10 of odds: -30 is a thousand to one against.
_UNSUPPORTED_PRIOR = -30
_REST_PRIOR = -5
_CANDIDATE = np.dtype([("language", np.int64), ("prior", np.int64)])


class CommonWords(NamedTuple):
    table: Array  # From a word to its row of `zipfs`.
    zipfs: Array  # Ten times the Zipf frequency, with a column for each candidate.
    candidates: Array  # Unsupported languages are among them, and the last is any other language.
    script: int
    is_full: bool


@cache
def common_words() -> CommonWords:
    """Its candidates are English, the languages that look most like it, and all the rest as one."""
    rest = (tok.UNDECIDED, _REST_PRIOR)
    return CommonWords(*_read("common_words", rest), chars.DEFAULT_SCRIPT, False)


@cache
def all_words(script: int) -> CommonWords:
    name = f"words_{chars.SCRIPTS[script].name.lower()}"
    return CommonWords(*_read(name, (tok.UNSUPPORTED, _UNSUPPORTED_PRIOR)), script, True)


def _read(name: str, without_profile: tuple[int, int]) -> tuple[Array, Array, Array]:
    with np.load(DATA / f"{name}.npz") as data:
        lines, codes = data["words"].tobytes().decode(), read_strings(data["languages"])
        zipfs = data["zipfs"].T.copy()
    known = {code: (at, PROFILES[at].prior) for at, code in enumerate(LANGUAGES)}
    candidates = np.array([known.get(code, without_profile) for code in codes], _CANDIDATE)
    table, _ = line_table(code_points(lines + "\n"))
    return table, zipfs, candidates
