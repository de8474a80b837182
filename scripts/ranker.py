"""Fitting one of blend's models: a linear part and a few hidden units, by Adam.

Sets are labelled in different styles. Each therefore gets a correction of its own to the linear
part, and each document an offset of its own; both are thrown away afterwards.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import expit

from es_kw.keywords.blend import SHORTLIST
from es_kw.keywords.network import BIAS_ROW, OUTPUT_ROW, SIGNAL_COUNT, UNITS

Floats = NDArray[np.float32]

HIDDEN = UNITS - 3  # Two units carry the linear part, and one the bias.
STEPS, DOCUMENTS_PER_STEP, LEARNING_RATE = 800, 128, 0.02
HIDDEN_DECAY = 0.015
LEAST_DEVIATION = 0.15  # Keeps a rare signal from being scaled up.


class Example(NamedTuple):
    signals: Floats  # A row for each shortlisted candidate.
    is_key: NDArray[np.bool_]


class TrainingSet(NamedTuple):
    examples: Sequence[Example]
    weight: float
    correction_decay: float  # The lower, the less its style passes into the model.


class _Model(NamedTuple):
    linear: Floats
    corrections: Floats
    into_hidden: Floats
    hidden_bias: Floats
    from_hidden: Floats


def fit(sets: Sequence[TrainingSet], decay: float, hidden: int, ignored: Sequence[int]) -> Floats:
    """The weights as `blend` reads them. The `ignored` signals get none."""
    examples = [(at, e) for at, one in enumerate(sets) for e in one.examples if e.is_key.any()]
    set_of = np.array([at for at, _ in examples])
    chance = np.array([one.weight / len(one.examples) for one in sets])[set_of]
    inputs, keys, present = _padded([example for _, example in examples])
    mean, scale = inputs[present].mean(0), 1 / np.maximum(inputs[present].std(0), LEAST_DEVIATION)
    scale[list(ignored)] = 0
    inputs = (inputs - mean) * scale

    random = np.random.default_rng(0)
    model = _Model(
        np.zeros(SIGNAL_COUNT, np.float32),
        np.zeros((len(sets), SIGNAL_COUNT), np.float32),
        random.normal(0, 0.1, (SIGNAL_COUNT, hidden)).astype(np.float32),
        np.zeros(hidden, np.float32),
        random.normal(0, 0.1, hidden).astype(np.float32),
    )
    correction_decays = np.array([[one.correction_decay] for one in sets])
    decays = (decay, correction_decays, HIDDEN_DECAY, 0, HIDDEN_DECAY)
    moments = [(np.zeros_like(part), np.zeros_like(part)) for part in model]
    batches = random.choice(len(examples), (STEPS, DOCUMENTS_PER_STEP), p=chance / chance.sum())
    for step, at in enumerate(batches, 1):
        slopes = _gradient(model, inputs[at], keys[at], present[at], set_of[at])
        for part, slope, part_decay, moment in zip(model, slopes, decays, moments, strict=True):
            _adam(part, slope + part_decay * part, *moment, step)

    sample = batches[:20].ravel()
    logits = _forward(model, inputs[sample])[0][present[sample]]
    bias = brentq(lambda offset: expit(logits + offset).sum() - keys[sample].sum(), -50, 50)
    return _as_weights(model, mean, scale, bias)


def _padded(examples: list[Example]) -> tuple[Floats, Floats, NDArray[np.bool_]]:
    present = np.arange(SHORTLIST) < np.array([[len(example.is_key)] for example in examples])
    inputs = np.zeros((*present.shape, SIGNAL_COUNT), np.float32)
    keys = np.zeros(present.shape, np.float32)
    inputs[present] = np.concatenate([example.signals for example in examples])
    keys[present] = np.concatenate([example.is_key for example in examples])
    return inputs, keys, present


def _forward(model: _Model, inputs: Floats) -> tuple[Floats, Floats]:
    hidden = np.maximum(inputs @ model.into_hidden + model.hidden_bias, 0)
    return inputs @ model.linear + hidden @ model.from_hidden, hidden


def _gradient(
    model: _Model,
    inputs: Floats,
    keys: Floats,
    present: NDArray[np.bool_],
    set_of: NDArray[np.int_],
) -> _Model:
    """Of the log loss, with each document's offset at its best."""
    logits, hidden = _forward(model, inputs)
    logits += (inputs @ model.corrections[set_of, :, None])[..., 0]
    key_count = keys.sum(1, keepdims=True)
    logits -= logits.max(1, keepdims=True, where=present, initial=-np.inf)
    for _ in range(5):  # Newton's method
        chances = expit(logits) * present
        slope = (chances * (1 - chances)).sum(1, keepdims=True) + 1e-3
        logits -= np.clip((chances.sum(1, keepdims=True) - key_count) / slope, -1.5, 1.5)
    errors = (expit(logits) * present - keys) / (key_count + 2) / len(inputs)
    by_document = (errors[:, None] @ inputs)[:, 0]
    corrections = np.zeros_like(model.corrections)
    np.add.at(corrections, set_of, by_document)
    hidden_errors = errors[..., None] * model.from_hidden * (hidden > 0)
    return _Model(
        by_document.sum(0),
        corrections,
        np.tensordot(inputs, hidden_errors, ((0, 1), (0, 1))),
        hidden_errors.sum((0, 1)),
        np.tensordot(errors, hidden, 2),
    )


def _adam(part: Floats, slope: Floats, mean: Floats, square: Floats, step: int) -> None:
    mean += 0.1 * (slope - mean)
    square += 0.01 * (slope**2 - square)
    direction = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    part -= LEARNING_RATE * (1 - step / STEPS) * direction


def _as_weights(model: _Model, mean: Floats, scale: Floats, bias: float) -> Floats:
    """x = relu(x) - relu(-x) makes the linear part two more hidden units."""
    into = np.column_stack([model.linear, -model.linear, model.into_hidden]) * scale[:, None]
    units = into.shape[1]
    weights = np.zeros((OUTPUT_ROW + 1, UNITS), np.float32)
    weights[:SIGNAL_COUNT, :units] = into
    weights[BIAS_ROW, :units] = np.r_[0, 0, model.hidden_bias] - mean @ into
    weights[OUTPUT_ROW, :units] = np.r_[1, -1, model.from_hidden]
    weights[BIAS_ROW, -1], weights[OUTPUT_ROW, -1] = 1, bias
    # Decay leaves unused units with subnormal weights, which are slow to multiply.
    return np.where(np.abs(weights) < 1e-12, np.float32(0), weights)
