"""Starting es-kw's servers, and timing a call."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

ES_KW = [sys.executable, "-m", "es_kw"]


@contextmanager
def listening(command: Sequence[str], **options: Any) -> Iterator[tuple[str, int]]:
    """Run `es-kw serve` or `es-kw proxy` on a free port. Yields its URL and its process id."""
    command = [*command, "--port", "0", "--format", "json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, **options) as process:
        try:
            yield json.loads(process.stdout.readline())["url"], process.pid
        finally:
            process.terminate()


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started
