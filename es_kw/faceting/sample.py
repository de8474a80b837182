"""The top hits' keywords as one sparse hit-by-term table."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, count

import numpy as np
from numpy.typing import NDArray

from es_kw.stored import Stored

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Ints = NDArray[np.integer]

LONG_TEXT_COUNT = 1.5  # The mean count of a key. In titles and snippets, nearly all occur once.


class Sample:
    """One entry for each key of each hit, as the numbers of its `hit` and its `term`.

    Terms are numbered as they first appear, so a stable sort breaks ties towards the best hit.
    """

    def __init__(self, hits: Sequence[Stored]) -> None:
        keys = [hit.keys for hit in hits]
        self.hits = len(hits)
        self.lengths: Ints = np.fromiter(map(len, keys), np.intp)
        self.hit: Ints = np.arange(self.hits).repeat(self.lengths)
        # Among its hit's keys, from 0 for the best.
        self.place: Ints = (
            np.arange(len(self.hit)) - (self.lengths.cumsum() - self.lengths)[self.hit]
        )
        self._first_entry: dict[str, int] = {}
        firsts = map(self._first_entry.setdefault, chain.from_iterable(keys), count())
        first = np.fromiter(firsts, np.intp, len(self.hit))
        is_first = first == np.arange(len(first))
        self.term: Ints = is_first.cumsum()[first] - 1
        self.df: Ints = np.bincount(self.term)
        self.keys = list(self._first_entry)
        counts = chain.from_iterable([hit.counts for hit in hits])
        self.tf: Floats = np.maximum(np.fromiter(counts, np.float64, len(self.hit)), 1)
        self.has_long_texts = bool(self.tf.sum() > LONG_TEXT_COUNT * len(self.tf))
        self._labels = list(chain.from_iterable([hit.labels for hit in hits]))
        self._languages = [hit.language for hit in hits]
        self._first_hit = self.hit[is_first]

    def term_of(self, key: str) -> int | None:
        entry = self._first_entry.get(key)
        return None if entry is None else int(self.term[entry])

    def first_label(self, key: str) -> str:
        return self._labels[self._first_entry[key]]

    def names(self) -> set[str]:
        """The labels that have several words, each with a capital."""
        return {label for label in filter(str.istitle, self._labels) if " " in label}

    def languages(self, terms: Ints) -> list[str | None]:
        """That of the best hit that holds each term."""
        return [self._languages[hit] for hit in self._first_hit[terms].tolist()]

    def sum_by_term(self, values: Floats | Flags) -> Floats:
        return np.bincount(self.term, values).astype(np.float64, copy=False)

    def shared_holders(self, terms: Ints) -> NDArray[np.float32]:
        """How many hits hold each two of these terms."""
        row_of = np.full(len(self.keys), len(terms))  # The last row takes all the other keys.
        row_of[terms] = np.arange(len(terms))
        holds = np.zeros((len(terms) + 1, self.hits), np.float32)
        holds[row_of[self.term], self.hit] = 1
        both: NDArray[np.float32] = holds[:-1].dot(holds[:-1].T)
        return both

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
