"""Keys that are only the query and an empty word, as "steel industry" is for "steel"."""

from functools import lru_cache

import numpy as np

from es_kw.faceting.label_quality import COMMON
from es_kw.faceting.options import fold
from es_kw.faceting.sample import Flags
from es_kw.languages.morphology import is_unspaced, traits, zipf

# A head with one of these meanings makes a new subject: "video game", "text editor".
_TELLING = ("thing", "person", "place", "action", "proper")
_HALF = 50  # Percent of a word's uses.


def padded_queries(query: str, keys: list[str], languages: list[str | None]) -> Flags:
    is_padded, start = np.zeros(len(keys), np.bool_), fold(query)
    if start:
        start += "" if is_unspaced(start) else " "
        for row in [row for row, key in enumerate(keys) if key.startswith(start)]:
            is_padded[row] = _is_empty(keys[row].removeprefix(start).strip(), languages[row])
    return is_padded


@lru_cache(maxsize=1 << 14)
def _is_empty(word: str, language: str | None) -> bool:
    if not word or zipf(word, language) < COMMON:
        return False
    meanings = traits(word, language)
    return sum(meanings[name] for name in _TELLING) <= _HALF
