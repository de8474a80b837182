"""Machine code that was built beforehand is used as it lies, and nothing is written."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
import sys
from pathlib import Path
from es_kw import machine_code
machine_code.SHIPPED = Path(sys.argv[1])
import numpy as np
from es_kw.text import characters
print(characters.classes_of(np.array([ord("a")], np.uint32))[0] == characters.LOWER)
print(sum(characters._classes_of.stats.cache_misses.values()))
"""


def compilations(shipped, cache, **variables):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)} | variables
    command = [sys.executable, "-c", PROGRAM, shipped]
    is_right, count = subprocess.check_output(command, env=environment, text=True).split()
    assert is_right == "True"
    return int(count)


def test_shipped_code_is_used_unless_it_is_for_another_processor(tmp_path):
    shipped, cache = tmp_path / "shipped", tmp_path / "cache"
    assert compilations(shipped, cache, ES_KW_COMPILE_TO=str(shipped)) == 1
    built = sorted(shipped.iterdir())
    assert compilations(shipped, cache) == 0
    assert not list(cache.rglob("*.nbi"))
    assert compilations(shipped, cache, NUMBA_CPU_NAME="generic") == 1
    assert compilations(shipped, cache, NUMBA_CPU_NAME="generic") == 0
    assert sorted(shipped.iterdir()) == built


@pytest.mark.slow
def test_a_build_compiles_all_that_any_feature_calls(server, index_name):
    command = [sys.executable, "-m", "tests.every_feature", server.url, index_name]
    subprocess.run(command, check=True)
