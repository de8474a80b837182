"""How many processes can run at once, and how many may be asked for."""

import os

from es_kw.errors import UsageError


def usable_cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


def check_workers(count: object) -> None:
    if not isinstance(count, int) or count < 1:
        raise UsageError(f"workers must be a whole number from 1, not {count!r}.")
