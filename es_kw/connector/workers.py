"""Where tasks run: threads, local processes or a Dask cluster."""

import os
import time
from collections import deque
from collections.abc import Generator, Iterator, Sized
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from itertools import islice
from typing import Self

from es_kw.connector.jobs import Outcome
from es_kw.connector.task import Task, run_task
from es_kw.cores import check_workers, die_with, usable_cores
from es_kw.errors import EsKwError, MissingExtraError, UsageError
from es_kw.index.cluster import Cluster

MAX_THREADS = 4  # They wait for the cluster in turn; more would only wait for each other.
# A process needs about a second to load the extractor. It is started once this process has
# worked for that long, has more than that to go, and is the slow side rather than the cluster.
WARM_UP_CPU_S = 1.0
SLOW_DOCUMENT_CPU_S = 0.0005  # Times the number of workers.
DASK_TIMEOUT_S = 10


class Workers:
    """A context manager. Nothing but the connection to a scheduler is opened in advance."""

    def __init__(
        self,
        cluster: Cluster,
        count: int | None = None,
        scheduler: str | None = None,
        rate: float | None = None,
    ) -> None:
        if count is not None:
            check_workers(count)
        if rate is not None and not (isinstance(rate, int | float) and rate > 0):
            raise UsageError(f"rate must be a number of documents a second, not {rate!r}.")
        if scheduler and not cluster.client.portable:
            raise UsageError("This client cannot be sent to Dask workers. Use es_kw.connect().")
        self.count = count or usable_cores()
        self.rate = rate
        self._cluster = cluster
        self._scheduler = scheduler
        self._dask: Executor | None = None
        self._open = ExitStack()

    def __enter__(self) -> Self:
        if self._scheduler:
            self._dask = self._connect_to_dask(self._scheduler)
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def run(self, tasks: Iterator[Task], documents: int) -> Generator[Outcome, None, None]:
        """The outcomes, in the order of the tasks. A task is drawn only when it can soon start."""
        with ExitStack() as pools:
            slots = self.count if self._dask else min(self.count + 1, MAX_THREADS)
            executor = self._dask or pools.enter_context(ThreadPoolExecutor(slots))
            may_spread = not self._dask and self.count > 1 and self._cluster.client.portable
            running: deque[tuple[Future[Outcome], bool]] = deque()
            meter = _CpuMeter(documents)
            try:
                while True:
                    remote = not isinstance(executor, ThreadPoolExecutor)
                    # Under a rate limit one task runs, and paces itself.
                    room = (1 if self.rate else slots + slots // 2) - len(running)
                    for task in islice(tasks, max(room, 0)):
                        running.append((executor.submit(run_task, task), remote))
                    if not running:
                        return
                    outcome = self._outcome(*running[0])
                    running.popleft()
                    yield outcome
                    if may_spread and not self.rate and meter.calls_for(self.count, outcome):
                        executor, slots = self._start_processes(pools, running), self.count
                        may_spread = False
            except BaseException:
                self._cluster.stop.set()
                for future, _ in running:
                    future.cancel()
                raise

    def _outcome(self, future: Future[Outcome], remote: bool) -> Outcome:
        if not remote:
            return future.result()
        while not wait([future], timeout=0.1).done:
            self._cluster.pause(0)
        try:
            return future.result()
        except Exception as error:
            return Outcome(
                error=EsKwError(
                    f"A worker failed with {type(error).__name__}: {error} Check that it has "
                    "es-kw and enough memory, and run again."
                )
            )

    def _start_processes(self, pools: ExitStack, running: Sized) -> Executor:
        # Unlike multiprocessing, loky neither reruns the caller's script nor forks its threads.
        from loky import ProcessPoolExecutor  # type: ignore[import-untyped]

        pool = ProcessPoolExecutor(self.count, initializer=die_with, initargs=(os.getpid(),))
        pools.callback(lambda: pool.shutdown(kill_workers=bool(running)))
        return pool  # type: ignore[no-any-return]

    def _connect_to_dask(self, address: str) -> Executor:
        try:
            from distributed import Client
        except ImportError as error:
            raise MissingExtraError("dask") from error
        try:
            dask = self._open.enter_context(
                Client(address, timeout=DASK_TIMEOUT_S, set_as_default=False)  # type: ignore[no-untyped-call]
            )
            dask.wait_for_workers(1, timeout=DASK_TIMEOUT_S)
        except (OSError, ValueError) as error:
            self._open.close()
            raise EsKwError(
                f"No Dask scheduler with a worker answers at {address}. Check --scheduler."
            ) from error
        self.count = sum(dask.nthreads().values())
        return dask.get_executor(pure=False)  # type: ignore[no-any-return]


class _CpuMeter:
    """This process's CPU time since its first outcome, which leaves out loading the extractor."""

    def __init__(self, documents: int) -> None:
        self._left = documents
        self._done = 0
        self._started: float | None = None

    def calls_for(self, workers: int, outcome: Outcome) -> bool:
        self._left -= outcome.counts["read"]
        if self._started is None:
            self._started = time.process_time()
            return False
        self._done += outcome.counts["read"]
        spent_s = time.process_time() - self._started
        each_s = spent_s / max(self._done, 1)
        return (
            spent_s > WARM_UP_CPU_S
            and each_s * self._left > 3 * WARM_UP_CPU_S
            and each_s * workers > SLOW_DOCUMENT_CPU_S
        )
