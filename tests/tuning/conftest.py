import pytest

from es_kw.tuning.tune import tune
from tests.tuning.recipes import posts


@pytest.fixture(scope="package")
def model():
    return tune(posts(50))
