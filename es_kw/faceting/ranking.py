"""Scores for the sample's terms: ExtANP, plain ANP and the baselines (Yokoi).

`prior` is p(d), one positive number a hit, adding up to 1.
"""

from typing import NamedTuple

import numpy as np

from es_kw.faceting.options import SIMILARITIES
from es_kw.faceting.perron import principal_eigenvector
from es_kw.faceting.sample import Floats, Ints, Sample
from es_kw.faceting.supermatrix import supermatrix


class Ranking(NamedTuple):
    hits: Floats
    terms: Floats

    def best_first(self, terms: Ints) -> Ints:
        """The order of these terms by score."""
        # Rounded, so that equal scores are not ordered by rounding error.
        return np.argsort(-self.terms[terms].round(12), kind="stable")


def rank(sample: Sample, prior: Floats, method: str, similarity: str) -> Ranking:
    if not sample.hits:
        return Ranking(prior, np.empty(0))
    if method == "extanp":
        return _extanp(sample, prior, similarity)
    if method == "anp":
        # With D = W = 0 the principal eigenvector is (p(d), p(w)), by Bayes' rule.
        term_given_hit = sample.tf / np.bincount(sample.hit, sample.tf)[sample.hit]
        return Ranking(prior, sample.sum_by_term(term_given_hit * prior[sample.hit]))
    # Rounded, so that equal hits count exactly 1 and equal sums tie.
    weight = (prior * sample.hits).round(12)[sample.hit]
    sums = sample.sum_by_term(weight if method == "df" else weight * sample.tf)
    return Ranking(prior, sums * np.log(sample.hits / sample.df) if method == "tfidf" else sums)


def _extanp(sample: Sample, prior: Floats, similarity: str) -> Ranking:
    """The principal eigenvector of S, its hits' part and its terms' part each adding up to 1.

    That vector would lie in one group of connected hits alone, so each group is solved apart and
    given its share of the prior.
    """
    kind = SIMILARITIES.index(similarity)
    matrix, group = supermatrix(sample.hit, sample.term, sample.tf, sample.df, prior, kind)
    result = np.zeros(sample.hits + len(sample.keys))
    for first in set(group.tolist()):
        inside = group == first
        start = np.zeros(len(result))
        start[: sample.hits] = inside
        start[sample.hits + sample.term[inside[sample.hit]]] = 1
        vector = principal_eigenvector(matrix, start)
        for part in (slice(sample.hits), slice(sample.hits, None)):
            result[part] += vector[part] * (prior[inside].sum() / vector[part].sum())
    return Ranking(result[: sample.hits], result[sample.hits :])
