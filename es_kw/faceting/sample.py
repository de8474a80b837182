"""The top hits' keywords as one sparse hit-by-term table."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from es_kw.stored import Stored

Floats = NDArray[np.float64]
Ints = NDArray[np.integer]


class Sample:
    """One entry for each key of each hit. Every hit has a key.

    Terms are numbered as they first appear, so a stable sort breaks ties towards the best hit.
    """

    def __init__(self, hits: Sequence[Stored]) -> None:
        self.hits = len(hits)
        self.lengths = np.array([len(hit.keys) for hit in hits], dtype=np.intp)
        entries = int(self.lengths.sum())
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        keys = chain.from_iterable([hit.keys for hit in hits])
        counts = chain.from_iterable([hit.counts for hit in hits])

        self.hit: Ints = np.repeat(np.arange(self.hits), self.lengths)
        self.term: Ints = np.fromiter(map(numbers.__getitem__, keys), np.intp, entries)
        self.tf: Floats = np.fromiter(counts, np.float64, entries).clip(min=1)
        self.terms: Mapping[str, int] = numbers
        self.keys = list(numbers)
        self.df: Ints = np.bincount(self.term)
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
        spellings = map(self._labels.__getitem__, entries.tolist())
        seen = Counter(zip(self.term[entries].tolist(), spellings, strict=True))
        # Of a term's spellings the dict keeps the last, which is the commonest.
        commonest = dict(pair for pair, _ in reversed(seen.most_common()))
        return [commonest[term] or self.keys[term] for term in terms]
