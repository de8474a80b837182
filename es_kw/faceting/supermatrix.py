"""ExtANP's S = [[D, V], [U, W]]. A vector holds the hits, and then the terms."""

import math
from typing import NamedTuple

import numpy as np

from es_kw.faceting.options import SIMILARITIES
from es_kw.jit import Array, allocating

_COSINE, _DICE = map(SIMILARITIES.index, ("cosine", "dice"))


class Supermatrix(NamedTuple):
    """W is never built. With B the binary hit-by-term matrix and r the row sums of BᵀB,
    W = BᵀB / r + diag(1 - df / r).
    """

    hit: Array  # These four have a value for each entry of the sample.
    term: Array
    u: Array
    v: Array
    one_over_r: Array
    diagonal: Array
    d_transposed: Array


@allocating
def supermatrix(
    hit: Array, term: Array, tf: Array, df: Array, prior: Array, similarity: int
) -> tuple[Supermatrix, Array]:
    """Also return each hit's group: the first of the hits that it is connected with."""
    hit_total, hit_length = np.zeros(len(prior)), np.zeros(len(prior))
    for entry in range(len(hit)):
        hit_total[hit[entry]] += tf[entry]
        hit_length[hit[entry]] += 1
    u, v = np.empty(len(hit)), np.empty(len(hit))
    term_chance, r = np.zeros(len(df)), np.zeros(len(df))
    for entry in range(len(hit)):
        u[entry] = tf[entry] / hit_total[hit[entry]]
        term_chance[term[entry]] += u[entry] * prior[hit[entry]]
        r[term[entry]] += hit_length[hit[entry]]
    for entry in range(len(hit)):
        v[entry] = u[entry] * prior[hit[entry]] / term_chance[term[entry]]
    alike = similarities(hit, term, tf, len(prior), len(df), similarity)
    groups = _groups(alike)
    for column in range(len(prior)):
        alike[:, column] /= alike[:, column].sum()
    # Unsigned, so that indexing by them needs no check for a negative.
    return Supermatrix(
        hit.view(np.uintp), term.view(np.uintp), u, v, 1 / r, 1 - df / r, alike
    ), groups


@allocating
def similarities(
    hit: Array, term: Array, values: Array, hits: int, terms: int, similarity: int
) -> Array:
    """Between each two hits: the cosine of their values, or Dice or Jaccard of their terms."""
    common, own = np.zeros((hits, hits)), np.zeros(hits)
    latest, earlier = np.full(terms, -1), np.empty(len(hit), np.int64)  # Entries of the same term.
    for entry in range(len(hit)):
        own[hit[entry]] += values[entry] ** 2 if similarity == _COSINE else 1
        other = earlier[entry] = latest[term[entry]]
        latest[term[entry]] = entry
        while other >= 0:
            product = values[entry] * values[other] if similarity == _COSINE else 1
            common[hit[entry], hit[other]] += product
            other = earlier[other]
    for one in range(hits):
        common[one, one] = 1
        for other in range(one):
            shared, both = common[one, other], own[one] + own[other]
            if similarity == _COSINE:
                most = math.sqrt(own[one] * own[other])
            else:
                most = both / 2 if similarity == _DICE else both - shared
            common[one, other] = common[other, one] = shared / most if shared else 0.0
    return common


@allocating
def _groups(alike: Array) -> Array:
    """The connected components. For 50 hits, SciPy takes longer to check its input."""
    group = np.arange(len(alike))
    for one in range(len(alike)):
        for other in range(one):
            if alike[one, other] and group[one] != group[other]:
                kept, merged = min(group[one], group[other]), max(group[one], group[other])
                for member in range(one + 1):
                    if group[member] == merged:
                        group[member] = kept
    return group


@allocating
def multiply(matrix: Supermatrix, vector: Array) -> Array:
    hit, term, u, v, one_over_r, diagonal, d_transposed = matrix
    hits = len(d_transposed)
    product, held = np.zeros(len(vector)), np.zeros(hits)
    x, y, new_x, new_y = vector[:hits], vector[hits:], product[:hits], product[hits:]
    for column in range(hits):
        weight = x[column]
        if weight:
            for row in range(hits):
                new_x[row] += d_transposed[column, row] * weight
    entry = 0
    for one in range(hits):  # The entries are in the order of their hits.
        weighted = total = 0.0
        while entry < len(hit) and hit[entry] == one:
            weighted, total = weighted + v[entry] * y[term[entry]], total + y[term[entry]]
            entry += 1
        new_x[one], held[one] = new_x[one] + weighted, total
    for at in range(len(y)):
        new_y[at] = diagonal[at] * y[at]
    for entry in range(len(hit)):
        new_y[term[entry]] += u[entry] * x[hit[entry]] + held[hit[entry]] * one_over_r[term[entry]]
    return product
