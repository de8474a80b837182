import subprocess
import sys
from pathlib import Path

import pytest

# The targets that measure growth depend on the clock, so they are left to a run by hand.
TARGETS = """markup extraction word_lists model keys rule_file splicing search_answer
    proxied_document bulk_body gzip_body packed_field facets"""


@pytest.mark.slow
def test_the_first_cases_of_each_target_hold():
    command = [sys.executable, "-m", "tests.fuzzing", "--cases=100", "--seconds=inf"]
    run = subprocess.run(
        [*command, *TARGETS.split()], cwd=Path(__file__).parents[2], capture_output=True, text=True
    )
    expected = [f"{target}: 100 cases, 0 findings" for target in TARGETS.split()]
    assert run.stdout.splitlines() == expected, run.stdout + run.stderr
