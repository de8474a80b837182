"""Han characters: their simplified forms, and whether a few of them are Japanese or Chinese."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from es_kw.hashing import code_points, text_of
from es_kw.languages.tables import DATA, read_pairs, read_strings

_JAPANESE_HEAD_START = 3  # Odds of two to one, as ten times their log10.


def simplified(text: str) -> str:
    """Character for character, so that offsets hold."""
    table, codes = _simplifications(), code_points(text)
    return text_of(np.where(codes < len(table), table.take(codes, mode="clip"), codes))


def looks_japanese(text: str) -> bool:
    """By how common its characters and their pairs are in each language."""
    odds = _japanese_odds()
    units = (*text, *map(str.__add__, text, text[1:]))
    return _JAPANESE_HEAD_START + sum(odds.get(unit, 0) for unit in units) >= 0


@cache
def _simplifications() -> NDArray[np.uint32]:
    with np.load(DATA / "han.npz") as table:
        pairs = read_pairs(table["traditional"], table["simplified"])
    old, new = code_points("".join(pairs)), code_points("".join(pairs.values()))
    codes = np.arange(old.max() + 1, dtype=np.uint32)
    codes[old] = new
    return codes


@cache
def _japanese_odds() -> dict[str, int]:
    with np.load(DATA / "han.npz") as table:
        return dict(zip(read_strings(table["units"]), table["odds"].tolist(), strict=True))
