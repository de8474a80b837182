"""Running a server: in this process, or in several behind one listening socket.

Each of several has a pipe to the parent. It sends one message when it is ready, and the end of the
pipe tells either side that the other has gone, even after kill -9.
"""

import gc
import signal
import socket
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import Pipe
from multiprocessing.connection import Connection, wait
from tempfile import TemporaryDirectory

from uvicorn import Server

from es_kw.errors import EsKwError
from es_kw.web.address import Address, listen, url_of
from es_kw.web.metrics import METRICS_FOLDER_VARIABLE


def run_server(
    build: Callable[[], Server],
    address: Address,
    workers: int,
    on_ready: Callable[[str], object] | None,
) -> None:
    """Until Ctrl-C. Each worker calls `build`; `on_ready` is given the URL when all have."""
    with listen(address) as listener, suppress(KeyboardInterrupt):

        def announce() -> None:
            if on_ready:
                on_ready(url_of(listener))

        if workers > 1:
            _run_in_processes(build, workers, listener, announce)
        else:
            server = build()
            announce()
            server.run([listener])


def _run_in_processes(
    build: Callable[[], Server],
    workers: int,
    listener: socket.socket,
    on_ready: Callable[[], object],
) -> None:
    """Until interrupted. If one process dies the rest stop, as a single one would have."""
    # Unlike multiprocessing, loky neither reruns the caller's script nor forks its threads.
    from loky.backend import get_context  # type: ignore[import-untyped]

    processes, pipes = [], []
    with TemporaryDirectory(prefix="es-kw-metrics-") as folder, suppress(EOFError):
        try:
            for _ in range(workers):
                ours, theirs = Pipe()
                pipes.append(ours)
                process = get_context("loky").Process(
                    target=_work,
                    args=(build, listener, theirs),
                    env={METRICS_FOLDER_VARIABLE: folder},
                )
                with theirs:
                    process.start()
                processes.append(process)
            for pipe in pipes:
                pipe.recv()
            on_ready()
            wait(pipes)
        finally:
            for pipe in pipes:
                pipe.close()
            for process in processes:
                process.join()
    raise EsKwError("A worker process died. Check that there is enough memory for --workers.")


def _work(build: Callable[[], Server], listener: socket.socket, parent: Connection) -> None:
    # These often go to the whole group, and uvicorn takes a second order to stop as "at once".
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)

    def stop_with_parent() -> None:
        parent.poll(None)
        server.should_exit = True

    server = build()
    gc.freeze()  # What is loaded by now never dies.
    threading.Thread(target=stop_with_parent, daemon=True).start()
    with suppress(BrokenPipeError), ThreadPoolExecutor(1) as off_main:
        parent.send("ready")
        off_main.submit(server.run, [listener]).result()  # There uvicorn leaves signals alone.
