"""Scores for the sample's terms: ExtANP, plain ANP and the baselines (Yokoi).

`prior` is p(d), one positive number a hit, adding up to 1.
"""

from typing import NamedTuple

import numpy as np

from es_kw.faceting.perron import principal_eigenpair
from es_kw.faceting.sample import Floats, Ints, Sample, cosines, row_products


class Ranking(NamedTuple):
    hits: Floats
    terms: Floats


def rank(sample: Sample, prior: Floats, method: str, similarity: str) -> Ranking:
    if not sample.hits:
        return Ranking(prior, np.empty(0))
    if method == "extanp":
        return _extanp(sample, prior, similarity)
    if method == "anp":
        # With D = W = 0 the principal eigenvector is (p(d), p(w)), by Bayes' rule.
        return Ranking(prior, sample.sum_by_term(_term_given_hit(sample) * prior[sample.hit]))
    # Rounded, so that equal hits count exactly 1 and equal sums tie.
    weight = (prior * sample.hits).round(12)[sample.hit]
    sums = sample.sum_by_term(weight if method == "df" else weight * sample.tf)
    return Ranking(prior, sums * np.log(sample.hits / sample.df) if method == "tfidf" else sums)


def _term_given_hit(sample: Sample) -> Floats:
    return sample.tf / sample.sum_by_hit(sample.tf)[sample.hit]


def _extanp(sample: Sample, prior: Floats, similarity: str) -> Ranking:
    """The principal eigenvector of S, its hits' part and its terms' part each adding up to 1.

    That vector would lie in one group of connected hits alone, so each group is solved apart and
    given its share of the prior.
    """
    matrix = _Supermatrix(sample, prior, similarity)
    group = _groups(matrix.alike)
    # For a lone hit, with x = 1 and s the sum of its k terms: λ = 1 + s and λs = 1 + (2 - 1/k)s.
    half = (1 - 1 / sample.lengths) / 2
    own_terms = half + np.sqrt(half**2 + 1)
    eigenvalue = 1 + own_terms
    vector = np.ones(len(matrix.hit_of_node))
    vector[sample.hits : 2 * sample.hits] = own_terms
    for number in np.flatnonzero(np.bincount(group) > 1):
        inside = group[matrix.hit_of_node] == number
        value, part = principal_eigenpair(matrix.multiply, inside.astype(np.float64))
        eigenvalue[group == number], vector[inside] = value, part[inside]
    share = np.bincount(group, prior).astype(np.float64)
    return Ranking(
        _scaled(vector[: sample.hits], group, share),
        _scaled(matrix.terms(vector, eigenvalue), group[matrix.hit_of_term], share),
    )


def _groups(alike: Floats) -> Ints:
    """The connected components. For 50 hits, SciPy takes longer to check its input."""
    linked = alike > 0
    group = np.arange(len(alike))
    while ((lowest := np.where(linked, group, len(group)).min(axis=1)) != group).any():
        group = lowest[lowest]
    numbers: Ints = (group == np.arange(len(group))).cumsum() - 1
    return numbers[group]


def _scaled(values: Floats, group: Ints, totals: Floats) -> Floats:
    return values * (totals / np.bincount(group, values))[group]


class _Supermatrix:
    """S = [[D, V], [U, W]], made small with no change to its principal eigenvector.

    Most terms occur in one hit, and S reads a hit's own terms only as their sum, so they are one
    node. W is never built: with B the binary hit-by-term matrix and r the row sums of BᵀB,
    W = BᵀB / r + diag(1 - df / r).
    """

    def __init__(self, sample: Sample, prior: Floats, similarity: str) -> None:
        m, hit, term = sample.hits, sample.hit, sample.term
        self._sample = sample
        self._u = _term_given_hit(sample)
        joint = self._u * prior[hit]
        v = joint / sample.sum_by_term(joint)[term]
        self._r = sample.sum_by_term(sample.lengths[hit].astype(np.float64))
        self._rest = 1 - sample.df / self._r

        # The nodes: the hits, then each hit's own terms, then the shared terms.
        self.hit_of_term = np.empty(len(sample.keys), dtype=np.intp)
        self.hit_of_term[term] = hit
        shared = sample.df > 1
        node_of_term = np.where(shared, 2 * m - 1 + shared.cumsum(), m + self.hit_of_term)
        node, nodes = node_of_term[term], 2 * m + int(shared.sum())
        self.hit_of_node = np.concatenate([np.arange(2 * m) % m, self.hit_of_term[shared]])

        # From (x, y) to (Dx + Vy, By), and from (x, By) to the terms' rows.
        self._gather = np.zeros((2 * m, nodes))
        self._gather[hit, node] = v
        self._gather[m + hit, node] = 1
        cell = (node - m) * 2 * m + hit
        self._spread = np.bincount(
            np.concatenate([cell, cell + m]),
            np.concatenate([self._u, 1 / self._r[term]]),
            (nodes - m) * 2 * m,
        ).reshape(-1, 2 * m)
        self._diagonal = np.zeros(nodes)
        self._diagonal[node_of_term] = self._rest

        self.alike = _similarities(sample, node, nodes, similarity)
        self._gather[:m, :m] = self.alike / self.alike.sum(axis=1, keepdims=True)

    def multiply(self, vector: Floats) -> Floats:
        m = self._sample.hits
        gathered = self._gather.dot(vector)
        product = self._diagonal * vector
        product[:m] = gathered[:m]
        gathered[:m] = vector[:m]
        product[m:] += self._spread.dot(gathered)
        return product

    def terms(self, vector: Floats, eigenvalue_of_hit: Floats) -> Floats:
        """Every term's own entry of the eigenvector, from its row of Sx = λx."""
        sample = self._sample
        held = self._gather[sample.hits :].dot(vector)
        inflow = self._u * vector[sample.hit] + held[sample.hit] / self._r[sample.term]
        return sample.sum_by_term(inflow) / (eigenvalue_of_hit[self.hit_of_term] - self._rest)


def _similarities(sample: Sample, node: Ints, nodes: int, similarity: str) -> Floats:
    """Between each two hits: the cosine of their counts, or Dice or Jaccard of their keys."""
    values = sample.tf if similarity == "cosine" else np.ones_like(sample.tf)
    table = np.zeros((sample.hits, nodes))
    table[sample.hit, node] = values
    shared = table[:, 2 * sample.hits :]
    common = row_products(shared, shared)
    own = sample.sum_by_hit(values**2)
    np.fill_diagonal(common, own)
    if similarity == "cosine":
        return cosines(common)
    both = np.add.outer(own, own)
    return 2 * common / both if similarity == "dice" else common / (both - common)
