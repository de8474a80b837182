"""Scoring each document's candidates with a model's network, and choosing the best."""

import math

import numpy as np

from es_kw.hashing import ABSENT, look_up
from es_kw.jit import Array, allocating, compiled, kernel
from es_kw.tagging.candidates import KEYWORD, NO_KEYWORD, Knowledge, highest
from es_kw.tagging.model import SIGNAL_COUNT, UNITS
from es_kw.tagging.patterns import NO_TAG, Patterns, hash_key
from es_kw.tagging.signals import measure

# A tag that the text does not spell is a guess. It must be this likely, even where there is room.
_LEAST_LOG_ODDS_OF_A_GUESS = np.float32(math.log(0.05 / 0.95))
_SPACE = ord(" ")
_MOST_LOG_ODDS = 50.0
_LANES = 32  # The numbers that one turn of a vectorised loop takes.


@kernel
def keyword_rows(lines: Array, scores: Array, counts: Array) -> Array:
    """A KEYWORD for each of blend's, which have a line for the key and one for the label."""
    keywords, start = np.empty(len(scores), KEYWORD), 0
    for at in range(len(scores)):
        keyword = keywords[at]
        keyword["key"], end = hash_key(lines, start)
        keyword["score"], keyword["count"], keyword["length"] = scores[at], counts[at], 1
        for place in range(start, end):
            keyword["length"] += lines[place] == _SPACE
        _, start = hash_key(lines, end)
    return keywords


@kernel
def rank(
    stems: Array,
    spans: Array,
    keywords: Array,
    keywords_per_document: Array,
    patterns: Patterns,
    known: Knowledge,
    weights: Array,
    protected: Array,
    top: int,
) -> tuple[Array, Array, Array, Array]:
    """The choices, their scores and their counts, and how many each document has.

    A choice is the number of a tag or, counting back from -1, of a row of `keywords`.
    """
    choices, counts = np.empty(len(spans) * top, np.int64), np.empty(len(spans) * top, np.int64)
    scores, per_document = np.empty(len(spans) * top), np.zeros(len(spans), np.int64)
    size = first = 0
    for number in range(len(spans)):
        span, own = spans[number], keywords[first : first + keywords_per_document[number]]
        text, title_length = stems[span["start"] : span["end"]], span["title_end"] - span["start"]
        candidates, signals = measure(text, title_length, own, patterns, known)
        logits = _log_odds(signals, weights)
        for at in range(len(candidates)):
            one = candidates[at]
            if one["keyword"] != NO_KEYWORD:
                if look_up(protected, own[one["keyword"]]["key"]) != ABSENT:
                    logits[at] = np.inf
            elif not one["count"] and logits[at] < _LEAST_LOG_ODDS_OF_A_GUESS:
                logits[at] = -np.inf
        for at in highest(logits, top):
            if logits[at] == -np.inf:
                break
            one = candidates[at]
            choices[size] = -1 - first - one["keyword"] if one["tag"] == NO_TAG else one["tag"]
            scores[size], counts[size] = _chance(logits[at]), one["count"]
            if not one["count"] and one["keyword"] != NO_KEYWORD:
                counts[size] = own[one["keyword"]]["count"]
            per_document[number] += 1
            size += 1
        first += len(own)
    return choices[:size], scores[:size], counts[:size], per_document


@compiled
def _chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(min(-np.float64(log_odds), _MOST_LOG_ODDS)))


@allocating
def _log_odds(signals: Array, weights: Array) -> Array:
    """The inner loops run over the candidates, so that the processor takes many at a time."""
    rows, width = signals.view(np.float32), -(-len(signals) // _LANES) * _LANES
    inputs = np.zeros((SIGNAL_COUNT, width), np.float32)
    for at in range(len(signals)):
        for signal in range(SIGNAL_COUNT):
            inputs[signal, at] = rows[at * SIGNAL_COUNT + signal]
    logits, hidden = np.zeros(width, np.float32), np.empty(width, np.float32)
    for unit in range(UNITS):
        for at in range(width):
            hidden[at] = weights[SIGNAL_COUNT, unit]
        for signal in range(SIGNAL_COUNT):
            weight = weights[signal, unit]
            for at in range(width):
                hidden[at] += inputs[signal, at] * weight
        weight = weights[SIGNAL_COUNT + 1, unit]
        for at in range(width):
            logits[at] += (hidden[at] if hidden[at] > 0 else np.float32(0)) * weight
    return logits[: len(signals)]
