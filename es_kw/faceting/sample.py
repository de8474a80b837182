"""The top hits' keywords as one sparse hit-by-term table."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from es_kw.stored import Stored

Floats = NDArray[np.float64]
Ints = NDArray[np.integer]

_SINGLE_THREAD_PRODUCTS = 4 * 65536  # OpenBLAS's threshold.


class Table:
    """One entry for each string of each hit, as the numbers of its `hit` and its `term`.

    Terms are numbered as they first appear, so a stable sort breaks ties towards the best hit.
    """

    def __init__(self, strings_by_hit: Sequence[Sequence[str]]) -> None:
        self.hits = len(strings_by_hit)
        self.lengths = np.fromiter(map(len, strings_by_hit), np.intp)
        self.hit: Ints = np.arange(self.hits).repeat(self.lengths)
        self.first_entry: dict[str, int] = {}
        firsts = map(self.first_entry.setdefault, chain.from_iterable(strings_by_hit), count())
        first = np.fromiter(firsts, np.intp, len(self.hit))
        self.term: Ints = (first == np.arange(len(first))).cumsum()[first] - 1
        self.df: Ints = np.bincount(self.term)

    def holders(self, terms: Ints) -> tuple[Ints, Floats]:
        """Each entry's row in a 0/1 matrix of these terms by hit, and that matrix.

        All other terms have its last row, which is empty.
        """
        row_of_term = np.full(len(self.df), len(terms))
        row_of_term[terms] = np.arange(len(terms))
        rows = row_of_term[self.term]
        matrix = np.zeros((len(terms) + 1, self.hits))
        matrix[rows, self.hit] = 1
        matrix[-1] = 0
        return rows, matrix


class Sample(Table):
    """The keys of hits that have some, with their counts and labels."""

    def __init__(self, hits: Sequence[Stored]) -> None:
        self.keys_by_hit = [hit.keys for hit in hits]
        super().__init__(self.keys_by_hit)
        self.keys = list(self.first_entry)
        counts = chain.from_iterable([hit.counts for hit in hits])
        self.tf: Floats = np.maximum(np.fromiter(counts, np.float64, len(self.hit)), 1)
        self._labels = list(chain.from_iterable([hit.labels for hit in hits]))

    def sum_by_hit(self, values: Floats) -> Floats:
        return np.bincount(self.hit, values, self.hits).astype(np.float64, copy=False)

    def sum_by_term(self, values: Floats) -> Floats:
        return np.bincount(self.term, values).astype(np.float64, copy=False)

    def labels(self, terms: Sequence[int]) -> list[str]:
        """The commonest spelling of each term among the hits."""
        wanted = np.zeros(len(self.keys), dtype=bool)
        wanted[list(terms)] = True
        entries = np.flatnonzero(wanted[self.term])
        keys = [self.keys[term] for term in self.term[entries].tolist()]
        labels = map(self._labels.__getitem__, entries.tolist())
        spelling = commonest((key, label or key) for key, label in zip(keys, labels, strict=True))
        return [spelling[self.keys[term]] for term in terms]


def commonest(spellings: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each key's most frequent spelling; of equals, the last in code point order: not a capital."""
    seen = Counter(spellings)
    return dict(pair for _, pair in sorted(zip(seen.values(), seen, strict=True)))


def cosines(products: Floats) -> Floats:
    """From the dot products of some vectors. Even a zero vector is like itself."""
    norms = np.sqrt(np.maximum(products.diagonal(), 1e-12))
    result: Floats = products / np.multiply.outer(norms, norms)
    np.fill_diagonal(result, 1)
    return result


def row_products(left: Floats, right: Floats) -> Floats:
    """left @ right.T, in pieces too small for BLAS to wake its threads, which would then spin."""
    rows = max(1, _SINGLE_THREAD_PRODUCTS // max(1, right.size))
    return np.concatenate([left[at : at + rows].dot(right.T) for at in range(0, len(left), rows)])
