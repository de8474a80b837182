"""The default method: shortlist the noun phrases, score them with a small network, choose."""

import numpy as np

from es_kw.jit import Array, allocating, kernel
from es_kw.keywords.broader import with_broader_words
from es_kw.keywords.candidates import find_candidates
from es_kw.keywords.distinct import choose_distinct
from es_kw.keywords.network import log_odds
from es_kw.keywords.phrases import Phrases, best, occurrences_of
from es_kw.keywords.signals import earliness, measure, wholeness
from es_kw.keywords.spelling import Chosen, add_keywords, no_keywords
from es_kw.text import tokens as tok

SHORTLIST = 100
_LEAST_WHOLE = 0.1
_LEAST_COUNT_OF_A_PART = 3  # "Kayak" is a subject, if there are kayak rentals, lessons and tours.


@kernel
def rank_candidates(
    codes: Array,
    documents: Array,
    all_tokens: Array,
    words: Array,
    spellings: Array,
    compounds: Array,
    top: int,
    weights: Array,
) -> Chosen:
    batch = tok.Batch(codes, documents, all_tokens, words, spellings)
    chosen = no_keywords(len(documents), top)
    for at in range(len(documents)):
        document = documents[at]
        tokens = all_tokens[document["first_token"] : document["end_token"] + 1]
        candidates = find_candidates(tokens, words)
        rows = shortlist(candidates, tokens, max(SHORTLIST, 3 * top))
        signals = measure(rows, candidates, tokens, words, document["title_end"], compounds)
        logits = log_odds(signals, rows, candidates.table, tokens, weights, document)
        rows, scores = choose_distinct(rows, logits, candidates, tokens, words, spellings, top)
        rows, scores = with_broader_words(rows, scores, candidates.table, tokens, words, top)
        chosen = add_keywords(chosen, at, rows, scores, candidates, batch, compounds)
    return chosen


@allocating
def shortlist(candidates: Phrases, tokens: Array, limit: int) -> Array:
    """The candidates worth measuring: those that stand whole, often and early."""
    table, starts = candidates.table, candidates.starts
    promise = np.empty(len(table))
    for row in range(len(table)):
        phrase = table[row]
        weight = most_whole = 0.0
        for occurrence in occurrences_of(phrase):
            start = starts[occurrence]
            left, right = wholeness(
                tokens[start - 1], tokens[start], tokens[start + phrase["length"]]
            )
            whole = (1 - left) * (1 - right)
            weight += (0.3 + whole) * (0.08 + earliness(start))
            most_whole = max(most_whole, whole)
        is_compound = phrase["length"] > 1 and phrase["head"] == phrase["length"] - 1
        promise[row] = weight * (3 if is_compound else 1)
        is_fragment = most_whole < _LEAST_WHOLE and phrase["count"] < _LEAST_COUNT_OF_A_PART
        if is_fragment and not tokens[phrase["start"]]["flags"] & (tok.IN_LIST | tok.PROTECTED):
            promise[row] = -np.inf
    return best(promise, table, limit)
