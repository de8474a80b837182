"""The proxy's own questions to the cluster, each asked as a caller and remembered for it alone."""

import asyncio
import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from es_kw.index.async_transport import AsyncClient
from es_kw.index.failures import UnreachableError
from es_kw.index.pools import HttpRequest
from es_kw.index.transport import Client
from es_kw.proxy.headers import Headers, caller_of, identifying
from es_kw.proxy.upstream import Upstream, UpstreamError
from es_kw.web.client import ImpatientClient, UnavailableError
from es_kw.web.queues import WorkQueue

Answer = TypeVar("Answer")

FRESH_S = 1.0
TIMEOUT_S = 5.0
MAX_ENTRIES = 1024
_THREADS = 8


class Lookups:
    def __init__(self, upstream: Upstream) -> None:
        self._upstream = upstream
        self._queue = WorkQueue(width=_THREADS)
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
            client = CallersClient(self._upstream, headers)
            task = self._known[key] = asyncio.create_task(self._ask(client, ask, arguments))
        answer: Answer = (await asyncio.shield(task))[0]
        return answer

    def forget(self) -> None:
        self._known.clear()

    def close(self) -> None:
        self._queue.close()

    async def _ask(
        self, client: AsyncClient, ask: Callable[..., Any], arguments: tuple[Hashable, ...]
    ) -> tuple[Any, float]:
        blocking = ImpatientClient(_BlockingClient(client), TIMEOUT_S)
        answer = await self._queue.run(ask, blocking, *arguments)
        return answer, time.monotonic() + FRESH_S


def _is_stale(task: asyncio.Task[tuple[Any, float]]) -> bool:
    return task.done() and (task.exception() is not None or time.monotonic() > task.result()[1])


class CallersClient(AsyncClient):
    """Asks with the credentials that are in a caller's headers."""

    address = "the cluster"

    def __init__(self, upstream: Upstream, headers: Headers) -> None:
        self._upstream = upstream
        self._identity = identifying(headers)

    async def send(self, request: HttpRequest) -> tuple[int, bytes]:
        own = [(name.encode(), value.encode()) for name, value in request.headers.items()]
        try:
            return await self._upstream.fetch(
                request.method, request.target.encode(), self._identity + own, request.body or b""
            )
        except UpstreamError as error:
            raise UnreachableError(str(error), kind="connection") from error


class _BlockingClient(Client):
    """For code in a thread. Its requests go out on the event loop's connections."""

    def __init__(self, client: AsyncClient) -> None:
        self._client = client
        self._loop = asyncio.get_running_loop()
        self.address = client.address

    def send(self, request: HttpRequest) -> tuple[int, bytes]:
        answer = asyncio.run_coroutine_threadsafe(self._client.send(request), self._loop)
        try:
            return answer.result(request.timeout_s)
        except TimeoutError as error:
            answer.cancel()
            raise UnavailableError("The cluster did not answer in time.") from error
