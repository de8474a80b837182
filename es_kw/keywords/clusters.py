"""Clusters of the frequent terms (Matsuo and Ishizuka, section 3.2), and where they occur."""

import math
from typing import NamedTuple

import numpy as np

from es_kw.jit import Array, allocating, compiled, inlined
from es_kw.keywords.phrases import occurrences_of
from es_kw.keywords.terms import Terms, frequent_terms

# The paper's two thresholds.
_MOST_DIVERGENCE = 0.05 * math.log(2)  # A similarity, log 2 - JS, above 0.95 log 2.
_LEAST_ASSOCIATION = 2.0  # Mutual information above log 2.
# Pinsker's inequality: distributions further apart than this in L1 diverge too much.
_MOST_DISTANCE = math.sqrt(8 * _MOST_DIVERGENCE)
_ROUNDING = 1e-12  # Margins closer than this are tied, and the earlier partner wins.


class Baskets(NamedTuple):
    """Sentence s holds `members[offsets[s]:offsets[s + 1]]`, each `counts` times."""

    offsets: Array
    members: Array
    counts: Array


class TermClusters(NamedTuple):
    term_hashes: Array  # Of the frequent terms.
    cluster_of: Array  # For each of those.
    baskets: Baskets
    sentence_words: Array
    word_share: Array  # p_c: the words in the sentences that hold c, over all words.
    sentence_share: Array  # p_c of equation (1): c's share of all the clusters' sentences.
    occurrences: Array


@allocating
def find_clusters(tokens: Array, terms: Terms) -> TermClusters:
    frequent = frequent_terms(terms)
    hashes, identity = np.empty(len(frequent), np.uint64), np.empty(len(frequent), np.int64)
    for at in range(len(frequent)):
        hashes[at], identity[at] = terms.phrases.table[frequent[at]]["hash"], at
    by_term = _baskets(tokens, terms, frequent, identity)
    cluster_of, size = cluster_terms(_co_occurrence(by_term, len(frequent)))
    baskets = _baskets(tokens, terms, frequent, cluster_of)
    sentence_words = np.zeros(len(baskets.offsets) - 1)
    for at in range(len(tokens)):
        sentence_words[tokens[at]["sentence"]] += terms.word_counts[at] > 0
    word_share, sentence_share, occurrences = np.zeros(size), np.zeros(size), np.zeros(size)
    for sentence in range(len(sentence_words)):
        for at in range(baskets.offsets[sentence], baskets.offsets[sentence + 1]):
            word_share[baskets.members[at]] += sentence_words[sentence] / terms.total_words
            sentence_share[baskets.members[at]] += 1 / baskets.offsets[-1]
            occurrences[baskets.members[at]] += baskets.counts[at]
    return TermClusters(
        hashes, cluster_of, baskets, sentence_words, word_share, sentence_share, occurrences
    )


@allocating
def _baskets(tokens: Array, terms: Terms, frequent: Array, member_of: Array) -> Baskets:
    table, starts = terms.phrases.table, terms.phrases.starts
    sentences = tokens[-1]["sentence"] + 1
    offsets = np.zeros(sentences + 1, np.int64)
    for row in frequent:
        for at in occurrences_of(table[row]):
            offsets[tokens[starts[at]]["sentence"] + 1] += 1
    for sentence in range(sentences):
        offsets[sentence + 1] += offsets[sentence]
    members, counts = np.empty(offsets[-1], np.int64), np.zeros(offsets[-1], np.int64)
    for term in range(len(frequent)):
        for at in occurrences_of(table[frequent[term]]):
            sentence = tokens[starts[at]]["sentence"]
            members[offsets[sentence]] = member_of[term]
            offsets[sentence] += 1
    # Each offset is now its sentence's end. Fold repeats into counts, in place.
    place_of = np.zeros(len(frequent), np.int64)  # A member's last place in `members`, plus one.
    start = size = 0
    for sentence in range(sentences):
        end, offsets[sentence] = offsets[sentence], size
        for at in range(start, end):
            member = members[at]
            if place_of[member] <= offsets[sentence]:
                members[size] = member
                size = place_of[member] = size + 1
            counts[place_of[member] - 1] += 1
        start = end
    offsets[-1] = size
    return Baskets(offsets, members, counts)


@allocating
def _co_occurrence(baskets: Baskets, size: int) -> Array:
    """The number of sentences that hold both of two members; 0 on the diagonal."""
    offsets, members = baskets.offsets, baskets.members
    together = np.zeros((size, size))
    for sentence in range(len(offsets) - 1):
        for one in range(offsets[sentence], offsets[sentence + 1]):
            for other in range(offsets[sentence], one):
                together[members[one], members[other]] += 1
                together[members[other], members[one]] += 1
    return together


@allocating
def cluster_terms(together: Array) -> tuple[Array, int]:
    """Join by similar co-occurrence, then by mutual information. Also return how many remain."""
    similar, size = _join_best_partners(_similarity(together))
    merged = np.zeros((size, size))
    for one in range(len(together)):
        for other in range(len(together)):
            if similar[one] != similar[other]:
                merged[similar[one], similar[other]] += together[one, other]
    associated, size = _join_best_partners(_association(merged))
    for term in range(len(similar)):
        similar[term] = associated[similar[term]]
    return similar, size


@allocating
def _row_sums(matrix: Array) -> Array:
    sums = np.zeros(len(matrix))
    for row in range(len(matrix)):
        for column in range(len(matrix)):
            sums[column] += matrix[row, column]  # Symmetric, and this way round it vectorises.
    return sums


@allocating
def _similarity(together: Array) -> Array:
    """How far each pair's Jensen-Shannon divergence is under the limit."""
    size, sums = len(together), _row_sums(together)
    margin, distances = np.zeros((size, size)), np.empty(size)
    for one in range(size):
        _scaled_distances(distances, together, sums, one)
        for other in range(one):
            between = together[one, other]
            scale = (sums[one] - between) * (sums[other] - between)
            # Logarithms are slow, and the distance rules out nearly every pair.
            if scale > 0 and distances[other] <= _MOST_DISTANCE * scale:
                divergence = jensen_shannon(together, sums, one, other)
                margin[one, other] = margin[other, one] = _MOST_DIVERGENCE - divergence
    return margin


@compiled
def _scaled_distances(distances: Array, together: Array, sums: Array, one: int) -> None:
    """The L1 distance of each earlier term's distribution from this one's, times both their totals.

    The inner loop runs over the earlier terms, because that way round it vectorises.
    """
    for other in range(one):
        between = together[one, other]
        # This cancels what the loop below adds for the pair's own two columns.
        distances[other] = -between * (sums[one] + sums[other] - 2 * between)
    own_sum = sums[one]
    for term in range(len(together)):
        with_one = together[one, term]
        for other in range(one):
            between = together[one, other]
            distances[other] += abs(
                with_one * (sums[other] - between) - together[term, other] * (own_sum - between)
            )


@compiled
def jensen_shannon(together: Array, sums: Array, one: int, other: int) -> float:
    """JS(p, q) = ½ Σ [p log(p / m) + q log(q / m)], where m = (p + q) / 2.

    p and q are how the two terms' co-occurrences are spread over all the other terms.
    """
    between, divergence = together[one, other], 0.0
    for term in range(len(together)):
        if term != one and term != other:
            p = together[one, term] / (sums[one] - between)
            q = together[other, term] / (sums[other] - between)
            divergence += _relative_entropy(p, (p + q) / 2) + _relative_entropy(q, (p + q) / 2)
    return divergence / 2


@compiled
def _relative_entropy(p: float, m: float) -> float:
    return p * math.log(p / m) if p else 0.0


@inlined
def mutual_information_ratio(both: float, one: float, other: float, total: float) -> float:
    """P(a, b) / (P(a) P(b)), from counts of co-occurrence. Mutual information is its logarithm."""
    return both * total / (one * other)


@allocating
def _association(together: Array) -> Array:
    """By how much each pair co-occurs more than twice as often as chance would have it."""
    sums, total = _row_sums(together), 0.0
    for row_sum in sums:
        total += row_sum
    margin = np.zeros((len(together), len(together)))
    for one in range(len(together)):
        for other in range(len(together)):
            if together[one, other]:
                ratio = mutual_information_ratio(
                    together[one, other], sums[one], sums[other], total
                )
                margin[one, other] = ratio - _LEAST_ASSOCIATION
    return margin


@allocating
def _join_best_partners(margin: Array) -> tuple[Array, int]:
    """Join only those that are each other's best. Chains would often swallow every term."""
    partner, labels = np.empty(len(margin), np.int64), np.empty(len(margin), np.int64)
    size = 0
    for one in range(len(margin)):
        partner[one], highest = one, 0.0
        for other in range(len(margin)):
            if margin[one, other] > highest + _ROUNDING:
                partner[one], highest = other, margin[one, other]
        if partner[one] < one and partner[partner[one]] == one:
            labels[one] = labels[partner[one]]
        else:
            labels[one] = size
            size += 1
    return labels, size
