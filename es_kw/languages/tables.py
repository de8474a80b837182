"""The files of word tables. Each names its columns, so that the code's may change."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from es_kw.languages.words import KIND_COLUMN, KINDS_BY_NAME, TRAIT_NAMES

DATA = Path(__file__).with_name("data")

# In a table of lemmas, a row that starts with one of these stands for the unknown words, or the
# unknown names, that have its ending. Its lemma starts with the third.
WORD_ENDING, NAME_ENDING, LEMMA_ENDING = "~", "^", "="
ENDING_LENGTHS = (5, 4, 3, 2)


def read_strings(packed: NDArray[np.uint8]) -> list[str]:
    return packed.tobytes().decode().split("\n")


def read_pairs(keys: NDArray[np.uint8], values: NDArray[np.uint8]) -> dict[str, str]:
    return dict(zip(read_strings(keys), read_strings(values), strict=True)) if len(keys) else {}


def pack_strings(values: Iterable[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(values).encode(), np.uint8)


def pack_traits(rows: list[list[int]]) -> dict[str, Any]:
    """The entries of a file that hold these rows. Columns compress better than rows."""
    return {
        "traits": np.array(rows, np.uint8).T.copy(),
        "trait_names": pack_strings(TRAIT_NAMES),
        "kind_names": pack_strings(sorted(KINDS_BY_NAME, key=KINDS_BY_NAME.__getitem__)),
    }


def read_traits(table: Mapping[str, Any]) -> NDArray[np.uint8]:
    """A row for each word and a column for each of TRAIT_NAMES. One that the file lacks is 0."""
    stored = table["traits"]
    traits = np.zeros((len(TRAIT_NAMES), stored.shape[1]), np.uint8)
    traits[list(map(TRAIT_NAMES.index, read_strings(table["trait_names"])))] = stored
    stored_kinds = np.array(
        [KINDS_BY_NAME[name] for name in read_strings(table["kind_names"])], np.uint8
    )
    traits[KIND_COLUMN] = stored_kinds[traits[KIND_COLUMN]]
    return np.ascontiguousarray(traits.T)
