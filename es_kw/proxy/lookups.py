"""The proxy's own questions to the cluster, each asked as a caller and remembered for it alone."""

import asyncio
import time
from collections.abc import Callable, Hashable, Mapping
from typing import Any, TypeVar

from es_kw.index.transport import Client
from es_kw.proxy.headers import Headers, caller_of, identifying
from es_kw.proxy.upstream import Upstream, UpstreamError
from es_kw.web.client import ImpatientClient, UnavailableError
from es_kw.web.lanes import Lane

Answer = TypeVar("Answer")

FRESH_S = 1.0
TIMEOUT_S = 5.0
MAX_ENTRIES = 1024
_THREADS = 8


class Lookups:
    def __init__(self, upstream: Upstream) -> None:
        self._upstream = upstream
        self._lane = Lane(width=_THREADS)
        self._known: dict[Hashable, asyncio.Task[tuple[Any, float]]] = {}

    async def get(
        self, headers: Headers, ask: Callable[..., Answer], *arguments: Hashable
    ) -> Answer:
        """`ask(client, *arguments)`, or what it gave this same caller within the last moment."""
        key = (ask, arguments, caller_of(headers))
        task = self._known.get(key)
        if task is None or _is_stale(task):
            if len(self._known) >= MAX_ENTRIES:
                self.forget()
            identity = identifying(headers)
            task = self._known[key] = asyncio.create_task(self._ask(identity, ask, arguments))
        answer: Answer = (await asyncio.shield(task))[0]
        return answer

    def forget(self) -> None:
        self._known.clear()

    def close(self) -> None:
        self._lane.close()

    async def _ask(
        self, identity: Headers, ask: Callable[..., Any], arguments: tuple[Hashable, ...]
    ) -> tuple[Any, float]:
        client = ImpatientClient(_CallersClient(self._upstream, identity), TIMEOUT_S)
        answer = await self._lane.run(ask, client, *arguments)
        return answer, time.monotonic() + FRESH_S


def _is_stale(task: asyncio.Task[tuple[Any, float]]) -> bool:
    return task.done() and (task.exception() is not None or time.monotonic() > task.result()[1])


class _CallersClient(Client):
    """For blocking code in a thread. Its requests go out on the event loop's connections."""

    address = "the cluster"

    def __init__(self, upstream: Upstream, identity: Headers) -> None:
        self._upstream = upstream
        self._identity = identity
        self._loop = asyncio.get_running_loop()

    def _send(
        self,
        method: str,
        target: str,
        body: bytes | None,
        headers: Mapping[str, str],
        timeout_s: float | None,
    ) -> tuple[int, bytes]:
        own = [(name.encode(), value.encode()) for name, value in headers.items()]
        fetch = self._upstream.fetch(method, target.encode(), self._identity + own, body or b"")
        answer = asyncio.run_coroutine_threadsafe(fetch, self._loop)
        try:
            return answer.result(timeout_s)
        except (UpstreamError, TimeoutError) as error:
            answer.cancel()
            raise UnavailableError(str(error) or "The cluster did not answer in time.") from error
