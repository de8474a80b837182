"""Blend's models: each has one hidden layer, from a candidate's signals to its log odds."""

from functools import cache
from pathlib import Path

import numpy as np

from es_kw.jit import Array, Record, allocating, compiled
from es_kw.keywords.signals import SIGNAL_NAMES
from es_kw.text import tokens as tok
from es_kw.text.grammar import GRAMMAR

# Its axes are model (as in languages.MODELS), input and hidden unit. After a row for each signal
# come the units' biases, and their weights in the output.
WEIGHTS_FILE = Path(__file__).with_name("weights.npy")
SIGNAL_COUNT = len(SIGNAL_NAMES)
BIAS_ROW, OUTPUT_ROW = SIGNAL_COUNT, SIGNAL_COUNT + 1
UNITS = 32


@cache
def fitted_weights() -> Array:
    weights: Array = np.load(WEIGHTS_FILE)
    return weights


@allocating
def log_odds(
    signals: Array, rows: Array, table: Array, tokens: Array, weights: Array, document: Record
) -> Array:
    """In a mixed text, each candidate is judged in the language of its sentence."""
    inputs = signals.view(np.float32)
    logits, hidden = np.empty(len(rows)), np.empty(weights.shape[2], np.float32)
    for at in range(len(rows)):
        language = tok.sentence_language(tokens[table[rows[at]]["start"]], document)
        model = weights[GRAMMAR[language]["model"]]
        logits[at] = forward(inputs[at * SIGNAL_COUNT :], model, hidden)
    return logits


@compiled
def forward(inputs: Array, model: Array, hidden: Array) -> float:
    """The order of the sums is fixed, so that every processor gives the same bits."""
    for unit in range(len(hidden)):
        hidden[unit] = model[BIAS_ROW, unit]
    # Four signals a pass take half the time of one.
    for at in range(0, SIGNAL_COUNT - 3, 4):
        a, b, c, d = inputs[at], inputs[at + 1], inputs[at + 2], inputs[at + 3]
        for unit in range(len(hidden)):
            first_two = a * model[at, unit] + b * model[at + 1, unit]
            hidden[unit] += first_two + (c * model[at + 2, unit] + d * model[at + 3, unit])
    for at in range(SIGNAL_COUNT // 4 * 4, SIGNAL_COUNT):
        for unit in range(len(hidden)):
            hidden[unit] += inputs[at] * model[at, unit]
    logit = 0.0
    for unit in range(len(hidden)):
        logit += max(hidden[unit], 0) * model[OUTPUT_ROW, unit]
    return logit
