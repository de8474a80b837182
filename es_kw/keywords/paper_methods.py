"""`chi2` and the methods that its paper compares it with: `tf`, `tfidf` and `keygraph`."""

import math

import numpy as np

from es_kw.hashing import look_up
from es_kw.jit import Array, compiled, kernel
from es_kw.keywords.chi_square import chi_square_scores, keygraph_scores
from es_kw.keywords.clusters import find_clusters
from es_kw.keywords.phrases import best
from es_kw.keywords.protected import with_protected
from es_kw.keywords.spelling import Chosen, add_keywords, no_keywords
from es_kw.keywords.terms import find_terms, term_counts
from es_kw.options import METHODS
from es_kw.text.tokens import Batch

_CHI2, _TFIDF, _KEYGRAPH = map(METHODS.index, ("chi2", "tfidf", "keygraph"))


@kernel
def rank_terms(
    codes: Array,
    documents: Array,
    all_tokens: Array,
    words: Array,
    spellings: Array,
    compounds: Array,
    top: int,
    method: int,
    document_counts: Array,
    collection_size: int,
) -> Chosen:
    """`document_counts` is a table of each term's df; only `tfidf` reads it."""
    batch = Batch(codes, documents, all_tokens, words, spellings)
    chosen = no_keywords(len(documents), top)
    for at in range(len(documents)):
        tokens = all_tokens[documents[at]["first_token"] : documents[at]["end_token"] + 1]
        terms = find_terms(tokens, words)
        table, starts = terms.phrases.table, terms.phrases.starts
        scores = term_counts(table)
        if method == _TFIDF:
            for row in range(len(table)):
                holders = max(look_up(document_counts, table[row]["hash"]), 1)
                scores[row] *= idf(holders, collection_size)
        elif method in (_CHI2, _KEYGRAPH):
            clusters = find_clusters(tokens, terms)
            if method == _CHI2:
                scores = chi_square_scores(table, starts, tokens, clusters)
            else:
                scores = keygraph_scores(table, starts, tokens, clusters)
        rows = with_protected(best(scores, table, top), scores, table, tokens, top)
        chosen = add_keywords(chosen, at, rows, scores[rows], terms.phrases, batch, compounds)
    return chosen


@compiled
def idf(holders: int, documents: int) -> float:
    """Inverse document frequency as the paper has it: log(D / df) + 1."""
    return math.log(documents / holders) + 1


@kernel
def distinct_terms(documents: Array, all_tokens: Array, words: Array) -> Array:
    """The hash of each term, once for every document that has it."""
    hashes = np.empty(2 * len(all_tokens), np.uint64)
    size = 0
    for document in documents:
        tokens = all_tokens[document["first_token"] : document["end_token"] + 1]
        for term in find_terms(tokens, words).phrases.table:
            hashes[size] = term["hash"]
            size += 1
    return hashes[:size]
