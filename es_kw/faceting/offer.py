"""From the top hits' stored keywords to buckets: first a shortlist, then the facets. No I/O."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice

import numpy as np

from es_kw.errors import UsageError
from es_kw.faceting.candidates import Candidates, Context, find_candidates
from es_kw.faceting.choice import Choice, fitted_weights
from es_kw.faceting.options import FacetOptions
from es_kw.faceting.ranking import rank
from es_kw.faceting.result import Bucket
from es_kw.faceting.sample import Floats, Sample
from es_kw.faceting.screen import Screen
from es_kw.index.query import Dsl
from es_kw.stored import Stored

SPARES = 5  # Keys counted beyond those wanted, since counts show some to be poor.


class Offer:
    """`shortlist` holds the keys to count, and `buckets` takes their counts."""

    def __init__(
        self,
        hits: Sequence[Stored | None],
        context: Context,
        options: FacetOptions,
        *,
        only_held: bool = False,
    ) -> None:
        """With `only_held`, a key must be held by two hits, and not merely mentioned."""
        self.options, self.context, self.only_held = options, context, only_held
        self.screen = Screen(context.query, options, context.rules)
        self.candidates: Candidates | None = None
        self.places = max(0, options.size - len(options.given_keys))
        self._choice: Choice | None = None
        self._rows: list[int] = []  # The shortlist, as candidates.
        self.shortlist: list[str] = []
        weights = hit_weights(options.weights, len(hits))
        weighted = enumerate(zip(hits, weights.tolist(), strict=True))
        used = {at: hit for at, (hit, weight) in weighted if hit and hit.keys and weight}
        ranks = np.fromiter(used, np.intp, len(used))
        self.sample = Sample(list(used.values()))
        prior = weights[ranks]
        prior /= prior.sum()
        self.ranking = rank(self.sample, prior, options.method, options.similarity)
        if used and self.places:
            self._make_shortlist(prior)
        weight_by_rank = np.zeros(len(hits))
        weight_by_rank[ranks] = self.ranking.hits
        self.hit_weights: list[float] = weight_by_rank.tolist()

    def _make_shortlist(self, prior: Floats) -> None:
        sample, screen = self.sample, self.screen
        if self.options.raw:
            terms = self.ranking.best_first(np.arange(len(sample.keys)))
            ranked = zip(terms.tolist(), sample.languages(terms), strict=True)
            keys = (
                sample.keys[term] for term, its in ranked if screen.allows(sample.keys[term], its)
            )
            self.shortlist = list(islice(keys, self.places))
        elif found := find_candidates(sample, self.ranking, prior, self.context):
            self.candidates = found
            if self.only_held:
                found.junk[sample.df[found.terms] < 2] = 0
            self._choice = Choice(found, fitted_weights())
            self._rows = self._choice.shortlist(
                lambda row: screen.admit(found.keys[row], found.languages[row]),
                self.places + SPARES,
            )
            self.shortlist = [found.keys[row] for row in self._rows]

    def _term_of(self, key: str) -> int | None:
        """A merged key from an old bookmark is shown as its main key is."""
        return self.sample.term_of(self.context.rules.main_key(key))

    def holders(self, key: str) -> int:
        term = self._term_of(key)
        return 0 if term is None else int(self.sample.df[term])

    def buckets(self, counts: Mapping[str, int], filter_of: Callable[[str], Dsl]) -> list[Bucket]:
        """`counts` covers the shortlist and the given keys, which are always returned."""
        offered = self.shortlist
        if self._choice and self._rows:
            key_of = dict(zip(self._rows, offered, strict=True))
            rows = self._choice.counted(
                self._rows, [counts[key] for key in offered], self.context.total
            )
            offered = [key_of[row] for row in islice(rows, self.places)]
        keys = [*self.options.given_keys, *offered]
        terms = {key: term for key in keys if (term := self._term_of(key)) is not None}
        labels = dict(zip(terms, self.sample.labels(list(terms.values())), strict=True))
        selected, excluded = self.options.selected_keys, self.options.excluded
        return [
            Bucket(
                key=key,
                label=self.context.rules.labels.get(key) or labels.get(key, key),
                score=float(self.ranking.terms[terms[key]]) if key in terms else 0.0,
                doc_count=counts[key],
                sample_count=self.holders(key),
                selected=key in selected,
                filter=filter_of(key),
                excluded=key in excluded,
            )
            for key in keys
        ]


def hit_weights(weights: str | Iterable[float], hits: int) -> Floats:
    """p(d) up to a factor. By rank it falls as in DCG: the 50th hit counts a sixth of the first."""
    if isinstance(weights, str):
        return 1 / np.log2(np.arange(2, hits + 2)) if weights == "rank" else np.ones(hits)
    try:
        given = np.fromiter(weights, np.float64)
    except (TypeError, ValueError):
        given = np.array([np.nan])
    if len(given) != hits or not np.isfinite(given).all() or (given < 0).any():
        raise UsageError(
            f'weights must be "uniform", "rank" or {hits} numbers, one a hit and none negative.'
        )
    if hits and not given.any():
        raise UsageError("weights are all 0; at least one hit must count.")
    return (given / float(given.max(initial=0))).round(15)  # Smaller ones could underflow.
