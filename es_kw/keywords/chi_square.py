"""How unevenly a phrase shares its sentences with the clusters of frequent terms."""

import numpy as np

from es_kw.hashing import ABSENT, Hash
from es_kw.jit import Array, Record, allocating, inlined
from es_kw.keywords.clusters import TermClusters
from es_kw.keywords.phrases import occurrences_of


@inlined
def chi_square(observed: Array, total: float, shares: Array, own: int) -> tuple[float, float]:
    """Equation (1), Σ (observed - total·share)² / (total·share), and that less its largest term.

    The phrase's own cluster is left out. With one term, or none, the second value is 0.
    """
    rest = largest = 0.0
    if total == 0:
        return rest, rest
    for cluster in range(len(shares)):
        if cluster != own:
            expected = total * shares[cluster]
            term = (observed[cluster] - expected) ** 2 / expected
            rest, largest = rest + min(term, largest), max(term, largest)
    return rest + largest, rest


@inlined
def own_cluster(clusters: TermClusters, term_hash: Hash) -> int:
    """The cluster that holds the term, or ABSENT if the term is not a frequent one."""
    own = ABSENT
    for term in range(len(clusters.term_hashes)):
        if clusters.term_hashes[term] == term_hash:
            own = clusters.cluster_of[term]
    return own


@inlined
def tally(
    observed: Array,
    phrase: Record,
    starts: Array,
    tokens: Array,
    clusters: TermClusters,
    count_repeats: bool,
) -> float:
    """Fill in freq(w, c), the sentences that hold both, and return n_w, the words in w's sentences.

    With `count_repeats`, count the cluster's occurrences in those sentences instead.
    """
    for cluster in range(len(observed)):
        observed[cluster] = 0
    offsets, members, counts = clusters.baskets
    words, last = 0.0, -1
    for occurrence in occurrences_of(phrase):
        sentence = tokens[starts[occurrence]]["sentence"]
        if sentence != last:
            words, last = words + clusters.sentence_words[sentence], sentence
            for at in range(offsets[sentence], offsets[sentence + 1]):
                observed[members[at]] += counts[at] if count_repeats else 1
    return words


@allocating
def chi_square_scores(table: Array, starts: Array, tokens: Array, clusters: TermClusters) -> Array:
    """χ'² of section 3.3 for each term: corrected for sentence length, less its largest term."""
    scores, observed = np.empty(len(table)), np.empty(len(clusters.word_share))
    for row in range(len(table)):
        words = tally(observed, table[row], starts, tokens, clusters, False)
        own = own_cluster(clusters, table[row]["hash"])
        scores[row] = chi_square(observed, words, clusters.word_share, own)[1]
    return scores


@allocating
def keygraph_scores(table: Array, starts: Array, tokens: Array, clusters: TermClusters) -> Array:
    """Equation (2), 1 - Π (1 - f(w, g) / F(g)).

    F counts a cluster's occurrences, and f those in w's sentences; neither counts w itself.
    """
    scores, observed = np.empty(len(table)), np.empty(len(clusters.occurrences))
    for row in range(len(table)):
        tally(observed, table[row], starts, tokens, clusters, True)
        own = own_cluster(clusters, table[row]["hash"])
        apart = 1.0
        for cluster in range(len(observed)):
            itself = table[row]["count"] if cluster == own else 0
            if clusters.occurrences[cluster] > itself:
                apart *= 1 - (observed[cluster] - itself) / (clusters.occurrences[cluster] - itself)
        scores[row] = 1 - apart
    return scores
