"""The default method: shortlist the noun phrases, score them with a small network, choose."""

import numpy as np

from es_kw.jit import Array, Record, allocating, kernel
from es_kw.keywords.broader import with_broader_terms
from es_kw.keywords.candidates import find_candidates
from es_kw.keywords.distinct import choose_distinct
from es_kw.keywords.network import log_odds
from es_kw.keywords.phrases import Phrases, best, is_compound, occurrences_of
from es_kw.keywords.protected import with_protected
from es_kw.keywords.signals import measure
from es_kw.keywords.spelling import Chosen, add_keywords, no_keywords
from es_kw.keywords.use_signals import earliness, openness
from es_kw.text import tokens as tok

SHORTLIST = 100
_SHORTLISTED_PER_KEYWORD = 3  # For a long list, since the choice drops near duplicates.

# The shortlist's rough score. Set by hand: it only has to keep likely keywords on the list.
_FRAGMENT_WORTH = 0.3  # What an occurrence inside a longer phrase adds; a whole one adds 1 more.
_LATE_WORTH = 0.08  # What an occurrence at the end adds; one at the start adds 1 more.
_COMPOUND_BONUS = 3  # A phrase of several words occurs less often than a word that matters as much.

_LEAST_WHOLE = 0.1  # A phrase less likely than this to stand whole anywhere is a fragment,
_LEAST_COUNT_OF_A_PART = 3  # unless it is this frequent: "kayak" in kayak hire, lessons and tours.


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
    limit = max(SHORTLIST, _SHORTLISTED_PER_KEYWORD * top)
    for at in range(len(documents)):
        document = documents[at]
        tokens = all_tokens[document["first_token"] : document["end_token"] + 1]
        candidates, rows, signals = _measured(document, tokens, words, compounds, limit)
        table = candidates.table
        logits = log_odds(signals, rows, table, tokens, weights, document)
        rows, scores = choose_distinct(rows, logits, candidates, tokens, words, spellings, top)
        rows, scores = with_broader_terms(rows, scores, candidates, tokens, words, compounds, top)
        score_of = _scores_by_row(rows, scores, len(table))
        rows = with_protected(rows, score_of, table, tokens, top)
        chosen = add_keywords(chosen, at, rows, score_of[rows], candidates, batch, compounds)
    return chosen


@kernel
def measure_shortlist(
    document: Record, tokens: Array, words: Array, compounds: Array
) -> tuple[Array, Array]:
    """One document's shortlisted phrases and their signals, as the network would see them."""
    candidates, rows, signals = _measured(document, tokens, words, compounds, SHORTLIST)
    return candidates.table[rows], signals


@allocating
def _measured(
    document: Record, tokens: Array, words: Array, compounds: Array, limit: int
) -> tuple[Phrases, Array, Array]:
    candidates = find_candidates(tokens, words)
    rows = _shortlist(candidates, tokens, limit)
    signals = measure(rows, candidates, tokens, words, document["title_end"], compounds)
    return candidates, rows, signals


@allocating
def _shortlist(candidates: Phrases, tokens: Array, limit: int) -> Array:
    """The candidates worth measuring: those that stand whole, often and early."""
    table, starts = candidates.table, candidates.starts
    promise = np.empty(len(table))
    for row in range(len(table)):
        phrase = table[row]
        worth = most_whole = 0.0
        for occurrence in occurrences_of(phrase):
            start = starts[occurrence]
            following = tokens[start + phrase["length"]]
            left, right = openness(tokens[start - 1], tokens[start], following)
            whole = (1 - left) * (1 - right)
            worth += (_FRAGMENT_WORTH + whole) * (_LATE_WORTH + earliness(start))
            most_whole = max(most_whole, whole)
        promise[row] = worth * _COMPOUND_BONUS if is_compound(phrase) else worth
        is_fragment = most_whole < _LEAST_WHOLE and phrase["count"] < _LEAST_COUNT_OF_A_PART
        if is_fragment and not tokens[phrase["start"]]["flags"] & (tok.IN_LIST | tok.LISTED):
            promise[row] = -np.inf
    return best(promise, table, limit)


@allocating
def _scores_by_row(rows: Array, scores: Array, size: int) -> Array:
    """A candidate that was not chosen gets the last keyword's score, should it be added."""
    score_of = np.full(size, scores[-1] if len(scores) else 0.0)
    for at in range(len(rows)):
        score_of[rows[at]] = scores[at]
    return score_of
