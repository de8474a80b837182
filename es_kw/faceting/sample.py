"""The top hits' keywords as one sparse hit-by-term table."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from es_kw.stored import Stored

Floats = NDArray[np.float64]
Ints = NDArray[np.integer]


class Sample:
    """One entry for each key of each hit, as the numbers of its `hit` and its `term`.

    Terms are numbered as they first appear, so a stable sort breaks ties towards the best hit.
    """

    def __init__(self, hits: Sequence[Stored]) -> None:
        keys = [hit.keys for hit in hits]
        self.hits = len(hits)
        self.hit: Ints = np.arange(self.hits).repeat(np.fromiter(map(len, keys), np.intp))
        self.first_entry: dict[str, int] = {}
        firsts = map(self.first_entry.setdefault, chain.from_iterable(keys), count())
        first = np.fromiter(firsts, np.intp, len(self.hit))
        self.term: Ints = (first == np.arange(len(first))).cumsum()[first] - 1
        self.df: Ints = np.bincount(self.term)
        self.keys = list(self.first_entry)
        counts = chain.from_iterable([hit.counts for hit in hits])
        self.tf: Floats = np.maximum(np.fromiter(counts, np.float64, len(self.hit)), 1)
        self._labels = list(chain.from_iterable([hit.labels for hit in hits]))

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
