"""Request bodies: a limit on each, and on the memory that all of them hold together."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from starlette.requests import ClientDisconnect
from starlette.types import Receive

from es_kw.errors import TooLargeError
from es_kw.web.queues import MAX_WAITING, BusyError

SMALL_BODY_BYTES = 100_000  # Up to here, a body waits for no other.
BUDGET_BYTES = 32_000_000  # For the larger ones in one process.


def too_large(limit: int) -> TooLargeError:
    return TooLargeError(f"The body is over {limit:,} bytes. Send fewer or smaller documents.")


async def chunks_of(receive: Receive) -> AsyncIterator[bytes]:
    more = True
    while more:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        more = message.get("more_body", False)
        if message["body"]:
            yield message["body"]


async def within(limit: int, chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in chunks:
        size += len(chunk)
        if size > limit:
            raise too_large(limit)
        yield chunk


class BodyBudget:
    """Counts the bytes that have arrived, so a caller that only announces a body holds nothing.

    When the budget is spent, one request at a time may overdraw it. Otherwise half-read bodies
    could all wait for each other.
    """

    def __init__(self) -> None:
        self._held: dict[object, int] = {}
        self._overdrawn_by: object = None
        self._waiting = 0
        self._released = asyncio.Event()

    @asynccontextmanager
    async def share(self) -> AsyncIterator[Callable[[int], Awaitable[None]]]:
        """A function to tell how many bytes the request now holds. It waits until they fit."""
        request = object()
        try:
            yield lambda size: self._hold(request, size)
        finally:
            self._release(request)

    async def _hold(self, request: object, size: int) -> None:
        if size <= SMALL_BODY_BYTES:
            self._release(request)
            return
        self._held[request] = size
        while sum(self._held.values()) > BUDGET_BYTES and self._overdrawn_by is not request:
            if self._overdrawn_by is None:
                self._overdrawn_by = request
            else:
                await self._wait()

    async def _wait(self) -> None:
        if self._waiting >= MAX_WAITING:
            raise BusyError
        self._waiting += 1
        try:
            await self._released.wait()
        finally:
            self._waiting -= 1

    def _release(self, request: object) -> None:
        if self._held.pop(request, None) is not None:
            if self._overdrawn_by is request:
                self._overdrawn_by = None
            self._released.set()
            self._released.clear()
