import numpy as np
import pytest
from scipy.special import expit

from es_kw.errors import UsageError
from es_kw.keywords.network import BIAS_ROW, OUTPUT_ROW
from es_kw.keywords.signal_names import SIGNAL_COUNT
from es_kw.tuning import fitting
from es_kw.tuning.fitting import Examples, Hyperparameters, Parameters, Sample, TrainingSet, fit

QUICK = Hyperparameters(steps=150)


def logits_by(weights, signals):
    return np.maximum(signals @ weights[:BIAS_ROW] + weights[BIAS_ROW], 0) @ weights[OUTPUT_ROW]


def examples_where(rule, seed=0):
    signals = np.random.default_rng(seed).normal(3, 2, (18_000, SIGNAL_COUNT)).astype(np.float32)
    return Examples(signals, rule((signals - 3) / 2), np.arange(len(signals)) // 60)


def precision(weights, examples):
    order = np.argsort(-logits_by(weights, examples.signals))
    return examples.is_key[order[: examples.is_key.sum()]].mean()


def random_parameters(random):
    return Parameters(
        *(random.normal(0, 0.2, part.shape) for part in fitting.initial_parameters(3, 4, random))
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", Parameters._fields)
def test_the_gradient_equals_finite_differences(name, seed):
    random = np.random.default_rng(seed)
    parameters, offsets = random_parameters(random), random.normal(size=5)
    inputs, is_key = random.normal(size=(40, SIGNAL_COUNT)), random.random(40) < 0.3
    batch = Sample(inputs, is_key, random.integers(3, size=40), random.integers(5, size=40))

    def loss(moved):
        p = parameters._replace(**{name: getattr(parameters, name) + moved})
        logits = fitting.log_odds(p, inputs) + p.set_bias[batch.set_of] + offsets[batch.document]
        logits += (inputs * p.corrections.T[batch.set_of]).sum(1)
        return np.mean(np.logaddexp(0, logits) - is_key * logits)

    slope = getattr(fitting.log_loss_gradient(parameters, batch, offsets)[0], name)
    step = 1e-7 * random.normal(size=slope.shape)
    assert (slope * step).sum() == pytest.approx((loss(step) - loss(-step)) / 2, rel=1e-4)


def test_the_stored_weights_compute_what_was_fitted():
    random = np.random.default_rng(0)
    parameters = random_parameters(random)
    signals = random.normal(size=(20, SIGNAL_COUNT))
    mean, scale = random.random((2, SIGNAL_COUNT))
    stored = fitting.as_weights(parameters, mean, scale, -1.5)
    expected = fitting.log_odds(parameters, (signals - mean) * scale) - 1.5
    assert logits_by(stored, signals) == pytest.approx(expected, abs=1e-4)


def test_a_rule_that_is_not_linear_is_learnt_and_the_chances_add_up():
    def rule(x):
        return np.abs(x[:, 0]) > 1.6

    weights, unseen = fit([TrainingSet(examples_where(rule))], QUICK), examples_where(rule, seed=1)
    assert precision(weights, unseen) > 0.7  # A linear model cannot pass 0.5.
    chances = expit(logits_by(weights, unseen.signals))
    assert chances.mean() == pytest.approx(unseen.is_key.mean(), abs=0.03)


def test_the_heavier_set_decides():
    sets = [examples_where(lambda x, at=at: x[:, at] > 1.2) for at in (0, 1)]
    weights = fit([TrainingSet(sets[0], 1), TrainingSet(sets[1], 10)], QUICK)
    assert precision(weights, sets[1]) > 0.8 > precision(weights, sets[0])


def test_an_ignored_signal_gets_no_weight_and_a_fit_repeats():
    sets = [TrainingSet(examples_where(lambda x: x[:, 0] > 1))]
    weights = fit(sets, Hyperparameters(steps=5), ignored=[0])
    assert not weights[0].any()
    assert np.array_equal(weights, fit(sets, Hyperparameters(steps=5), ignored=[0]))


def test_examples_without_a_key_are_refused():
    with pytest.raises(UsageError, match="nothing to learn"):
        fit([TrainingSet(examples_where(lambda x: x[:, 0] > 99))], QUICK)
