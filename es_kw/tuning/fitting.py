"""Fitting a network of blend or of a user's model: a linear part and a few hidden units, by Adam.

Sets are tagged in different styles, and some documents have more tags than others. So each set gets
a correction to the linear part, and each document an offset. Both are thrown away afterwards, and
the model keeps what the sets have in common.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import expit

from es_kw.errors import UsageError
from es_kw.keywords.network import UNITS
from es_kw.keywords.signal_names import SIGNAL_COUNT

Floats = NDArray[np.float32]
Rows = NDArray[np.intp]

MOST_HIDDEN_UNITS = UNITS - 3  # Two units carry the linear part, and one the bias.

# The first two are usual for Adam. The others were chosen on held-out English sets.
_ROWS_PER_STEP = 1024
_LEARNING_RATE = 0.02
_OFFSET_RATE = 0.7
_OFFSET_SLOWING = 0.1  # With each visit, a document's offset moves less.
_KEY_OVERSAMPLING = 4  # About one candidate in fifteen is a key, and keys teach the most.
_KEY_COUNT_SMOOTHING = 2  # A document's rows weigh 1 / (its keys + this).

_INITIAL_DEVIATION = 0.1
_LEAST_DEVIATION = 0.15  # Keeps a rare signal from being scaled up.
_ROWS_FOR_STATISTICS = 20_000
_NEGLIGIBLE_WEIGHT = 1e-9  # Decay leads to subnormal numbers, which are slow to multiply.
_MOMENTUM, _SQUARE_MOMENTUM, _EPSILON = 0.9, 0.99, 1e-8  # Adam's β₁, β₂ and ε.


class Examples(NamedTuple):
    """A row for each shortlisted candidate of some documents."""

    signals: Floats
    is_key: NDArray[np.bool_]
    document: Rows

    def only(self, rows: NDArray[np.bool_]) -> "Examples":
        return Examples(self.signals[rows], self.is_key[rows], self.document[rows])


class TrainingSet(NamedTuple):
    examples: Examples
    weight: float = 1.0  # The same for a large set as for a small one.
    correction_decay: float = 1.0  # The lower, the less of this set's style enters the model.


class Hyperparameters(NamedTuple):
    steps: int = 2000
    hidden_units: int = MOST_HIDDEN_UNITS
    linear_decay: float = 0.001
    hidden_decay: float = 0.003


class Parameters(NamedTuple):
    linear: Floats  # By signal.
    corrections: Floats  # By signal and set.
    set_bias: Floats
    into_hidden: Floats  # By signal and unit.
    hidden_bias: Floats
    from_hidden: Floats


class Sample(NamedTuple):
    """The rows that a fit visits."""

    inputs: Floats
    is_key: NDArray[np.bool_]
    set_of: Rows
    document: Rows  # Numbered across the sets.

    def only(self, rows: Rows) -> "Sample":
        return Sample(self.inputs[rows], self.is_key[rows], self.set_of[rows], self.document[rows])


def fit(
    sets: Sequence[TrainingSet], settings: Hyperparameters, ignored: Sequence[int] = ()
) -> Floats:
    """The weights as `blend` reads them. The signals in the `ignored` columns get none."""
    random = np.random.default_rng(0)
    sample, visits = _draw(sets, settings.steps * _ROWS_PER_STEP, random)
    typical = visits[:_ROWS_FOR_STATISTICS]
    mean = sample.inputs[typical].mean(0)
    scale = 1 / np.maximum(sample.inputs[typical].std(0), _LEAST_DEVIATION)
    scale[list(ignored)] = 0
    sample.inputs[:] -= mean
    sample.inputs[:] *= scale

    parameters = initial_parameters(len(sets), settings.hidden_units, random, len(mean))
    by_set = np.array([one.correction_decay for one in sets], np.float32)
    linear, hidden = settings.linear_decay, settings.hidden_decay
    decays: list[float | Floats] = [linear, by_set, 0, hidden, 0, hidden]  # As in Parameters.
    moments = [(np.zeros_like(part), np.zeros_like(part)) for part in parameters]
    offsets = np.zeros(sample.document.max() + 1, np.float32)
    inertia = np.ones_like(offsets)
    for step, rows in enumerate(visits.reshape(settings.steps, -1), 1):
        batch = sample.only(rows)
        slopes, errors = log_loss_gradient(parameters, batch, offsets)
        inertia[batch.document] += _OFFSET_SLOWING
        offsets[batch.document] -= _OFFSET_RATE * errors / inertia[batch.document]
        rate = _LEARNING_RATE * (1 - step / settings.steps)
        for part, slope, decay, moment in zip(parameters, slopes, decays, moments, strict=True):
            _adam(part, slope + decay * part, *moment, step, rate)

    bias = _calibrating_bias(log_odds(parameters, sample.inputs[typical]), sample.is_key[typical])
    return as_weights(parameters, mean, scale, bias)


def _draw(
    sets: Sequence[TrainingSet], size: int, random: np.random.Generator
) -> tuple[Sample, Rows]:
    """Draw rows by their importance, so that the loss needs no weights. Also return the order."""
    importance = np.concatenate([one.weight * _importance(one.examples) for one in sets])
    if not importance.any():
        raise UsageError("No tag occurs in its document's text, so there is nothing to learn from.")
    draws = random.multinomial(size, importance / importance.sum())
    ends = np.cumsum([len(one.examples.is_key) for one in sets])
    parts, documents = [], 0
    for number, (one, drawn) in enumerate(zip(sets, np.split(draws > 0, ends[:-1]), strict=True)):
        signals, is_key, document = one.examples.only(drawn)
        parts.append((signals, is_key, np.full(len(is_key), number), documents + document))
        documents += document.max(initial=-1) + 1
    sample = Sample(*map(np.concatenate, zip(*parts, strict=True)))
    return sample, random.permutation(np.repeat(np.arange(len(sample.is_key)), draws[draws > 0]))


def _importance(examples: Examples) -> NDArray[np.float64]:
    """A document with no key among its candidates says nothing about their order."""
    keys = np.bincount(examples.document, examples.is_key)[examples.document]
    share = (keys > 0) / (keys + _KEY_COUNT_SMOOTHING) / len(np.unique(examples.document))
    return np.where(examples.is_key, _KEY_OVERSAMPLING * share, share)


def initial_parameters(
    sets: int, hidden_units: int, random: np.random.Generator, signals: int = SIGNAL_COUNT
) -> Parameters:
    def noise(*shape: int) -> Floats:
        return random.normal(0, _INITIAL_DEVIATION, shape).astype(np.float32)

    return Parameters(
        linear=np.zeros(signals, np.float32),
        corrections=np.zeros((signals, sets), np.float32),
        set_bias=np.zeros(sets, np.float32),
        into_hidden=noise(signals, hidden_units),
        hidden_bias=np.zeros(hidden_units, np.float32),
        from_hidden=noise(hidden_units),
    )


def log_odds(parameters: Parameters, inputs: Floats) -> Floats:
    """By the part of the model that is kept."""
    return inputs @ parameters.linear + _hidden(parameters, inputs) @ parameters.from_hidden


def _hidden(parameters: Parameters, inputs: Floats) -> Floats:
    return np.maximum(inputs @ parameters.into_hidden + parameters.hidden_bias, 0)


def log_loss_gradient(
    parameters: Parameters, batch: Sample, offsets: Floats
) -> tuple[Parameters, Floats]:
    """The gradient of the batch's mean log loss, and each row's chance less its label."""
    inputs, own_set = batch.inputs, (np.arange(len(batch.inputs)), batch.set_of)
    hidden = _hidden(parameters, inputs)
    by_set = inputs @ parameters.corrections + parameters.set_bias
    shared = inputs @ parameters.linear + hidden @ parameters.from_hidden
    errors = expit(shared + by_set[own_set] + offsets[batch.document]) - batch.is_key
    slopes = errors / len(inputs)
    set_slopes = np.zeros_like(by_set)
    set_slopes[own_set] = slopes
    hidden_slopes = np.outer(slopes, parameters.from_hidden) * (hidden > 0)
    gradient = Parameters(
        linear=slopes @ inputs,
        corrections=inputs.T @ set_slopes,
        set_bias=set_slopes.sum(0),
        into_hidden=inputs.T @ hidden_slopes,
        hidden_bias=hidden_slopes.sum(0),
        from_hidden=slopes @ hidden,
    )
    return gradient, errors


def _adam(
    part: Floats, slope: Floats, mean: Floats, square: Floats, step: int, rate: float
) -> None:
    """One step of Kingma and Ba's method, in place."""
    mean += (1 - _MOMENTUM) * (slope - mean)
    square += (1 - _SQUARE_MOMENTUM) * (slope**2 - square)
    deviation = np.sqrt(square / (1 - _SQUARE_MOMENTUM**step)) + _EPSILON
    part -= rate * mean / (1 - _MOMENTUM**step) / deviation
    part[np.abs(part) < _NEGLIGIBLE_WEIGHT] = 0


def _calibrating_bias(logits: Floats, is_key: NDArray[np.bool_]) -> float:
    """The bias with which the chances add up to the number of keys, oversampling undone."""
    weights = np.where(is_key, 1 / _KEY_OVERSAMPLING, 1)
    # Half a key is added among one more row, so that a sample of nothing but keys has a root too.
    key_share = (weights @ is_key + 0.5) / (weights.sum() + 1)
    reach = float(np.abs(logits).max()) + 20

    def excess(bias: float) -> float:
        return float(np.average(expit(logits + bias), weights=weights) - key_share)

    return float(brentq(excess, -reach, reach))


def as_weights(parameters: Parameters, mean: Floats, scale: Floats, bias: float) -> Floats:
    """One hidden layer over the unscaled signals.

    As x = relu(x) - relu(-x), the linear part becomes two more units.
    """
    linear = parameters.linear
    into = np.column_stack([linear, -linear, parameters.into_hidden]) * scale[:, None]
    signals, units = into.shape
    bias_row, output_row = signals, signals + 1
    weights = np.zeros((output_row + 1, UNITS), np.float32)
    weights[:signals, :units] = into
    weights[bias_row, :units] = np.r_[0, 0, parameters.hidden_bias] - mean @ into
    weights[output_row, :units] = np.r_[1, -1, parameters.from_hidden]
    weights[bias_row, -1], weights[output_row, -1] = 1, bias
    return weights
