"""Requests that wait out overload and restarts. All of the connector's back-off is here."""

import random
import time
from collections.abc import Callable, Iterator
from threading import Event
from typing import Any, TypeVar

from es_kw.errors import EsKwError
from es_kw.index.failures import ClusterError
from es_kw.index.transport import Body, Client

Answer = TypeVar("Answer")

PATIENCE_S = 60.0  # Long enough for a node to restart.
FIRST_CONTACT_S = 1.0  # A wrong address should fail at once.
FIRST_PAUSE_S = 0.05
LONGEST_PAUSE_S = 4.0
_SHARD_MOVED = {
    "illegal_index_shard_state_exception",
    "search_context_missing_exception",
    "search_phase_execution_exception",
    "shard_not_found_exception",
}
_LASTING = ("tls", "unsupported_operation_exception")
_WITHHELD = (400, 401, 403, 404, 405, 410)  # Forbidden to this user, or absent when serverless.


class StoppedError(EsKwError):
    """The run was told to stop."""


def is_transient(status: int | None, kind: str) -> bool:
    """Whether the same request may succeed later. A full disk's block is a 429 that will not."""
    if status == 429:
        return kind != "cluster_block_exception"
    if status == 404:
        return kind in _SHARD_MOVED
    # A request that loses its node gets a 500, under many names.
    return status in (None, 500, 502, 503, 504) and kind not in _LASTING


class Cluster:
    """A client with patience. Setting `stop` ends every wait."""

    def __init__(self, client: Client, stop: Event | None = None, reached: bool = False) -> None:
        self.client = client
        self.stop = stop or Event()
        self._reached = reached

    def __reduce__(self) -> tuple[Any, ...]:
        return Cluster, (self.client, None, self._reached)

    def pause(self, seconds: float) -> None:
        if self.stop.wait(seconds):
            raise StoppedError("Stopped.")

    def attempts(self, patience_s: float | None = None) -> Iterator[None]:
        """Yield at once, then after ever longer pauses, until the patience is used up."""
        deadline = time.monotonic() + (patience_s or PATIENCE_S)
        pause_s = FIRST_PAUSE_S
        yield
        while time.monotonic() < deadline:
            self.pause(pause_s * random.uniform(0.5, 1))
            pause_s = min(2 * pause_s, LONGEST_PAUSE_S)
            yield

    def persist(self, call: Callable[[], Answer], patience_s: float | None = None) -> Answer:
        """Make a call that is safe to repeat, until its error is no longer a passing one."""
        started = time.monotonic()
        for _ in self.attempts(patience_s):
            try:
                answer = call()
            except ClusterError as error:
                failure = error
                absent = not self._reached and error.status != 429
                if not is_transient(error.status, error.kind) or (
                    absent and time.monotonic() - started > FIRST_CONTACT_S
                ):
                    raise
            else:
                self._reached = True
                return answer
        raise failure

    def json(self, method: str, path: str, body: Body = None, **params: object) -> Any:
        return self.persist(lambda: self.client.json(method, path, body, params=params))

    def unless_withheld(self, method: str, path: str, **params: object) -> Any:
        """`json`, or None if the cluster does not offer this to this user."""
        try:
            return self.json(method, path, None, **params)
        except ClusterError as error:
            if error.status not in _WITHHELD:
                raise
            return None
