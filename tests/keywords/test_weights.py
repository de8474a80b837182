import numpy as np
import pytest

from es_kw.errors import EsKwError
from es_kw.keywords import network
from es_kw.keywords.signal_names import SIGNAL_NAMES
from es_kw.languages import MODELS


def test_models_load_in_the_order_that_the_profiles_index(tmp_path):
    models = dict(zip(MODELS, network.fitted_weights(), strict=True))
    network.save_models(tmp_path / "w.npz", dict(reversed(models.items())))
    assert np.array_equal(network.load_models(tmp_path / "w.npz"), network.fitted_weights())


def test_weights_for_other_columns_are_refused(tmp_path):
    with np.load(network.WEIGHTS_FILE) as saved:
        np.savez(tmp_path / "w.npz", **{**saved, "signal_names": SIGNAL_NAMES[::-1]})
    with pytest.raises(EsKwError, match="other signals"):
        network.load_models(tmp_path / "w.npz")


def test_a_missing_model_is_named(tmp_path):
    network.save_models(tmp_path / "w.npz", dict.fromkeys(MODELS[1:], network.fitted_weights()[0]))
    with pytest.raises(EsKwError, match=MODELS[0]):
        network.load_models(tmp_path / "w.npz")
