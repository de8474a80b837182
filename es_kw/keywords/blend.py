"""The default method: shortlist the noun phrases, score them with a small network, choose."""

from functools import cache
from pathlib import Path

import numpy as np

from es_kw.jit import Array, compiled, kernel
from es_kw.keywords.candidates import find_candidates
from es_kw.keywords.distinct import choose_distinct
from es_kw.keywords.phrases import Phrases, best, occurrences_of
from es_kw.keywords.signals import SIGNALS, earliness, measure, wholeness
from es_kw.keywords.spelling import Chosen, add_keywords, no_keywords
from es_kw.text import tokens as tok

WEIGHTS_FILE = Path(__file__).with_name("weights.npy")
SIGNAL_COUNT = len(SIGNALS)
# The weights' axes are model, input and hidden unit. After the signals' rows come these two;
# the last unit is constant, and so carries the output's bias.
BIAS_ROW, OUTPUT_ROW = SIGNAL_COUNT, SIGNAL_COUNT + 1
LATIN_MODEL, JAPANESE_MODEL = 0, 1
SHORTLIST = 100


@cache
def fitted_weights() -> Array:
    weights: Array = np.load(WEIGHTS_FILE)
    return weights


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
        candidates = find_candidates(tokens, words, document["language"])
        rows = shortlist(candidates, tokens, max(SHORTLIST, 3 * top))
        signals = measure(rows, candidates, tokens, words, document["title_end"], compounds)
        logits = _logits(signals, rows, candidates.table, tokens, weights)
        rows, scores = choose_distinct(rows, logits, candidates, tokens, words, spellings, top)
        chosen = add_keywords(chosen, at, rows, scores, candidates, batch, compounds)
    return chosen


@compiled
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
        # Sudachi leaves no doubt where a compound ends, so a mere piece of one is no keyword.
        if most_whole == 0 and tokens[phrase["start"]]["flags"] & tok.IN_JAPANESE:
            promise[row] = 0 if len(table) > 2 else promise[row]
    return best(promise, table, limit)


@compiled
def _logits(signals: Array, rows: Array, table: Array, tokens: Array, weights: Array) -> Array:
    inputs = signals.view(np.float32)
    hidden = np.empty(weights.shape[2], np.float32)
    logits = np.zeros(len(rows))
    for at in range(len(rows)):
        is_japanese = tokens[table[rows[at]]["start"]]["flags"] & tok.IN_JAPANESE
        model = JAPANESE_MODEL if is_japanese else LATIN_MODEL
        for unit in range(len(hidden)):
            hidden[unit] = weights[model, BIAS_ROW, unit]
        for signal in range(SIGNAL_COUNT):
            value = inputs[at * SIGNAL_COUNT + signal]
            if value:
                for unit in range(len(hidden)):
                    hidden[unit] += value * weights[model, signal, unit]
        for unit in range(len(hidden)):
            logits[at] += max(hidden[unit], 0) * weights[model, OUTPUT_ROW, unit]
    return logits
