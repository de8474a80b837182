"""Random inputs for the scanners and splicers, with Numba's bounds checks on.

\b
python -m tests.fuzzing --seconds 30                        each target for 30 s of CPU
python -m tests.fuzzing extraction --first 812 --cases 1    one case again

A case's number is its seed. The first run after a change of the kernels compiles them.
"""

import os
import random
import time
import traceback
from itertools import count, islice
from pathlib import Path

# Numba reads these when it is imported. Its cache does not tell checked code from unchecked.
os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ["NUMBA_CACHE_DIR"] = str(Path(__file__).with_name("__pycache__"))
os.environ["NUMBA_OPT"] = "1"  # Quick to compile. At 0, Numba cannot cache checked code.

import click

from tests.fuzzing import fuzz_json, fuzz_stored, fuzz_text, growth

TARGETS = {
    target.__name__: target
    for module in (fuzz_text, fuzz_json, fuzz_stored, growth)
    for target in module.TARGETS
}
LONGEST_CHARGE_S = 1  # A case that compiles a kernel must not use up the target's time.


def fuzz(name, cases, seconds):
    """Print the first case that fails at each place, and return how many places there are."""
    places, spent, done = set(), 0, 0
    for case in cases:
        start = time.process_time()
        try:
            TARGETS[name](random.Random(case))
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            if (place := f"{frame.filename}:{frame.lineno}") not in places:
                places.add(place)
                click.echo(f"FAILED {name} --first {case} --cases 1\n  {place}\n  {error!a:.1000}")
        spent += min(time.process_time() - start, LONGEST_CHARGE_S)
        done += 1
        if spent > seconds:
            break
    click.echo(f"{name}: {done:,} cases, {len(places)} findings")
    return len(places)


@click.command(help=__doc__)
@click.argument("targets", nargs=-1, type=click.Choice(TARGETS))
@click.option("--seconds", default=10.0, help="Of CPU, for each target.")
@click.option("--first", default=0, help="The number of the first case.")
@click.option("--cases", type=int, help="The most cases for each target.")
def main(targets, seconds, first, cases):
    findings = [fuzz(name, islice(count(first), cases), seconds) for name in targets or TARGETS]
    raise SystemExit(any(findings))


main()
