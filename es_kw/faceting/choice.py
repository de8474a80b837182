"""From candidates to facets that narrow the results and cover their different subjects.

Each hit's subject is taken to be the fuzzy set of the hits that are like it. A key serves a hit by
its F1 against that subject, times the key's worth. A shortlist is chosen from what the hits say,
and the facets from the shortlist once its counts are known.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from es_kw.faceting.candidates import SIGNALS, Candidates
from es_kw.faceting.junk import DOUBTFUL, NEARLY_ALL
from es_kw.faceting.sample import Floats
from es_kw.jit import Array, kernel

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
COUNT_SIGNALS = (
    "beyond_hits",  # The logarithm of its share of the matches over its share of the hits.
    "unseen_beyond_hits",  # These two are multiplied by the share of matches not among the hits.
    "unseen_share",  # The logarithm of its share of the matches.
    "breadth",  # The square of that share.
)
SHAPES = (
    "sharpness",  # The logarithm of the power that likeness is raised to.
    "subject_size",  # The logarithm of the factor on each subject's size.
    "centrality",  # The power of ExtANP's hit weights in p(hit).
    "served",  # What a key still gains, in tenths, from the hits that another serves better.
)
FEWEST = 2  # With fewer sound keys than this, doubtful ones are offered too.
# A facet with fewer matches than both of these is minor, and keeps this share of its worth.
MINOR_COUNT, MINOR_SHARE, MINOR = 15, 0.015, 0.1
# A word that is in more of the texts than this, but in fewer hits' keys, is said in passing.
BROAD = 0.6
_NONE = -1  # In place of a row.


class Weights(NamedTuple):
    """The constants that scripts/fitting/facets.py fits."""

    signals: Floats  # A key's worth is the exponential of its weighted signals.
    count_signals: Floats
    sharpness: float
    subject_size: float
    centrality: float
    served: float

    @classmethod
    def named(cls, values: Mapping[str, float]) -> Self:
        return cls(
            np.array([values[name] for name in SIGNALS]),
            np.array([values[name] for name in COUNT_SIGNALS]),
            **{name: values[name] for name in SHAPES},
        )


@cache
def fitted_weights() -> Weights:
    return Weights.named(json.loads(WEIGHTS_FILE.read_bytes()))


class CountFaults(NamedTuple):
    """What the counts show to be wrong with each key of a shortlist."""

    is_alone: list[bool]
    is_minor: list[bool]
    is_passing: list[bool]
    is_in_nearly_all: list[bool]


def count_faults(
    candidates: Candidates, rows: Sequence[int], counts: Sequence[int], total: int
) -> CountFaults:
    evidence, minor = candidates.evidence, min(MINOR_COUNT, MINOR_SHARE * total)
    return CountFaults(
        is_alone=[count < 2 for count in counts],
        is_minor=[count < minor for count in counts],
        is_passing=[
            evidence.has_long_texts
            and count > BROAD * total
            and bool(evidence.mentioners[row] < BROAD * evidence.hits)
            for row, count in zip(rows, counts, strict=True)
        ],
        is_in_nearly_all=[count > NEARLY_ALL * total for count in counts],
    )


class Choice:
    """One query's choice. Candidates are named by their row."""

    def __init__(self, candidates: Candidates, weights: Weights) -> None:
        self._candidates, self._weights = candidates, weights
        alike = candidates.alike ** np.exp(weights.sharpness)
        self._mentioners = candidates.evidence.mentioners
        sizes = alike.sum(axis=0) * np.exp(weights.subject_size)
        overlaps = candidates.mentioned.dot(alike)
        worth = np.exp(weights.signals.dot(candidates.signals)) * candidates.junk
        self._prior = candidates.prior * candidates.centrality**weights.centrality
        # F1 times worth and p(hit). In place, since a new array costs as much as the arithmetic.
        overlaps /= self._mentioners[:, np.newaxis] + sizes
        overlaps *= 2 * worth[:, np.newaxis]
        overlaps *= self._prior
        self._service = overlaps

    def shortlist(self, admit: Callable[[int], bool], size: int) -> list[int]:
        """`admit` is asked once about each candidate whose turn comes."""
        mentioned, taken = self._candidates.mentioned, set()

        def is_new(row: int) -> bool:
            # Two keys of the very same hits are one thing, whatever their words.
            hits = mentioned[row].tobytes()
            if hits in taken or not admit(row):
                return False
            taken.add(hits)
            return True

        rows: list[int] = []
        is_sound = self._candidates.junk >= DOUBTFUL
        for in_tier in (is_sound, ~is_sound):
            if len(rows) < min(size, FEWEST) and len(tier := in_tier.nonzero()[0]):
                chosen = self._covering(tier.tolist(), self._service[tier], is_new)
                rows += islice(chosen, size - len(rows))
        return rows

    def counted(self, rows: Sequence[int], counts: Sequence[int], total: int) -> Iterator[int]:
        """Those of a shortlist that are worth a click, best first, given their matches."""
        share = np.maximum(counts, 1) / total
        share_of_hits = self._mentioners[rows] / len(self._prior)
        beyond = np.log(share / share_of_hits)
        unseen = self._candidates.evidence.unseen
        signals = np.array([beyond, unseen * beyond, unseen * np.log(share), share**2])
        worth = np.exp(self._weights.count_signals.dot(signals))
        faults = count_faults(self._candidates, rows, counts, total)
        worth[faults.is_minor] *= MINOR
        if len(rows) - sum(faults.is_passing) >= FEWEST:
            worth[faults.is_passing] = 0
        worth[faults.is_alone] = worth[faults.is_in_nearly_all] = 0
        service = self._service[rows] * worth[:, np.newaxis]
        return self._covering(rows, service, lambda _: True)

    def _covering(
        self, rows: Sequence[int], left: Floats, admit: Callable[[int], bool]
    ) -> Iterator[int]:
        """Again and again, the row that most improves how the hits are served. Uses up `left`."""
        gains = left.sum(axis=1)
        floor = abs(self._weights.served) / 10 * gains
        gains += floor
        best, is_taken = _NONE, False
        while (best := _next_best(left, gains, floor, best, is_taken)) != _NONE:
            if is_taken := admit(rows[best]):
                yield rows[best]


@kernel
def _next_best(left: Array, gains: Array, floor: Array, last: int, is_taken: bool) -> int:
    """Strike out the last row and, if it was taken, what it serves. Then find the highest gain."""
    if last != _NONE:
        gains[last] = floor[last] = -np.inf
    best, served = _NONE, left[last].copy()
    for row in range(len(left)):
        if is_taken:
            gains[row] = floor[row]
            for hit in range(len(served)):
                left[row, hit] = max(left[row, hit] - served[hit], 0.0)
                gains[row] += left[row, hit]
        if gains[row] > (0 if best == _NONE else gains[best]):
            best = row
    return best
