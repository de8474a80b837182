"""Scores for the sample's terms: ExtANP, plain ANP and the baselines (Yokoi).

`prior` is p(d), one positive number a hit, adding up to 1.
"""

from typing import NamedTuple

import numpy as np

from es_kw.faceting.options import SIMILARITIES
from es_kw.faceting.perron import principal_eigenvector
from es_kw.faceting.sample import Floats, Ints, Sample
from es_kw.faceting.supermatrix import supermatrix
from es_kw.jit import Array, compiled, kernel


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
        kind = SIMILARITIES.index(similarity)
        scores = _extanp(sample.hit, sample.term, sample.tf, sample.df, prior, kind)
        return Ranking(scores[: sample.hits], scores[sample.hits :])
    if method == "anp":
        # With D = W = 0 the principal eigenvector is (p(d), p(w)), by Bayes' rule.
        term_given_hit = sample.tf / np.bincount(sample.hit, sample.tf)[sample.hit]
        return Ranking(prior, sample.sum_by_term(term_given_hit * prior[sample.hit]))
    # Rounded, so that equal hits count exactly 1 and equal sums tie.
    weight = (prior * sample.hits).round(12)[sample.hit]
    sums = sample.sum_by_term(weight if method == "df" else weight * sample.tf)
    return Ranking(prior, sums * np.log(sample.hits / sample.df) if method == "tfidf" else sums)


@kernel
def _extanp(hit: Array, term: Array, tf: Array, df: Array, prior: Array, similarity: int) -> Array:
    """The principal eigenvector of S, its hits' part and its terms' part each adding up to 1.

    That vector would lie in one group of connected hits alone, so each group is solved apart and
    given its share of the prior.
    """
    matrix, group = supermatrix(hit, term, tf, df, prior, similarity)
    hits, scores = len(prior), np.zeros(len(prior) + len(df))
    for first in range(hits):
        if group[first] == first:
            start, share = np.zeros(len(scores)), 0.0
            for one in range(hits):
                start[one] = group[one] == first
                share += start[one] * prior[one]
            for entry in range(len(hit)):
                start[hits + term[entry]] = start[hit[entry]]
            vector = principal_eigenvector(matrix, start)
            _add_scaled(scores[:hits], vector[:hits], share)
            _add_scaled(scores[hits:], vector[hits:], share)
    return scores


@compiled
def _add_scaled(scores: Array, vector: Array, total: float) -> None:
    scale = total / vector.sum()
    for at in range(len(scores)):
        scores[at] += vector[at] * scale
