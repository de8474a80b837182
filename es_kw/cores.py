"""How many processes can run at once, and how many may be asked for."""

import os
import signal
import threading
import time

from es_kw.errors import UsageError


def usable_cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


def check_workers(count: object) -> None:
    if not isinstance(count, int) or count < 1:
        raise UsageError(f"workers must be a whole number from 1, not {count!r}.")


def die_with(parent: int) -> None:
    """A worker must not go on after its parent was killed."""

    def watch_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch_parent, daemon=True).start()
