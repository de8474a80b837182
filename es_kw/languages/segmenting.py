"""What the segmenters share: their tags' traits, and the array that they return."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from es_kw.languages import words


class Tags(NamedTuple):
    numbers: dict[str, int]  # Of each tag. A morpheme's context is this number.
    traits: NDArray[np.uint8]  # A row for each number.


def numbered(traits_by_tags: Mapping[str, Mapping[str, int]]) -> Tags:
    """Tags that are listed together, with spaces between them, share a number."""
    return Tags(
        {tag: number for number, tags in enumerate(traits_by_tags) for tag in tags.split()},
        np.array([words.traits_row(**traits) for traits in traits_by_tags.values()], np.uint8),
    )


def morphemes(
    offsets: Sequence[int], counts: Sequence[int], ends: NDArray[Any], tags: NDArray[Any]
) -> NDArray[Any]:
    """The rows of `words.MORPHEME` for several pieces of text, which start at `offsets`.

    The pieces have `counts` morphemes, whose `ends` count from the start of their own piece.
    """
    rows = np.empty(len(ends) + len(counts), words.MORPHEME)
    firsts = np.cumsum([0, *counts[:-1]]) + np.arange(len(counts))
    is_cut = np.ones(len(rows), np.bool_)
    is_cut[firsts] = False
    rows["end"][firsts], rows["part_of_speech"][firsts] = offsets, words.NOT_CUT
    rows["end"][is_cut], rows["part_of_speech"][is_cut] = ends + np.repeat(offsets, counts), tags
    return rows
