"""Blend's models: each has one hidden layer, from a candidate's signals to its log odds."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from es_kw.errors import EsKwError
from es_kw.jit import Array, Record, allocating, compiled
from es_kw.keywords.signal_names import SIGNAL_COUNT, SIGNAL_NAMES
from es_kw.languages import MODELS
from es_kw.text import tokens as tok
from es_kw.text.grammar import GRAMMAR

WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
# A model has a column for each hidden unit. After a row for each signal come the units' biases,
# and their weights in the output.
BIAS_ROW, OUTPUT_ROW = SIGNAL_COUNT, SIGNAL_COUNT + 1
UNITS = 32
_NAMES_ENTRY = "signal_names"


def save_models(path: Path, models: Mapping[str, Array]) -> None:
    arrays: dict[str, Any] = {_NAMES_ENTRY: np.array(SIGNAL_NAMES), **models}
    np.savez(path, **arrays)


def load_models(path: Path) -> Array:
    """The models that the language profiles name, stacked in the order of MODELS."""
    remedy = "Reinstall es-kw or, if you changed it, run scripts/fitting/keywords.py."
    with np.load(path) as saved:
        if saved[_NAMES_ENTRY].tolist() != SIGNAL_NAMES:
            raise EsKwError(f"{path} was fitted for other signals than these. {remedy}")
        if missing := [name for name in MODELS if name not in saved]:
            raise EsKwError(f"{path} has no model named {missing[0]!r}. {remedy}")
        return np.stack([saved[name] for name in MODELS])


@cache
def fitted_weights() -> Array:
    return load_models(WEIGHTS_FILE)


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
