"""Separate queues for separate kinds of work, so that one kind cannot hold up another."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from concurrent.futures import BrokenExecutor, Executor, ThreadPoolExecutor
from functools import cached_property
from typing import Any, TypeVar

from starlette.requests import ClientDisconnect

from es_kw.cores import die_with
from es_kw.errors import EsKwError

Result = TypeVar("Result")

MAX_WAITING = 100  # Past it, a refusal at once is kinder than a growing queue.


class BusyError(EsKwError):
    def __str__(self) -> str:
        return "Too many requests of this kind are waiting. Try again."


class WorkQueue:
    """Runs `width` calls at a time in threads; the rest wait in order of arrival.

    The `context` comes before each call's own arguments.
    """

    def __init__(self, *context: Any, width: int = 1, max_waiting: int = MAX_WAITING) -> None:
        self._context = context
        self._width = width
        self._turns = asyncio.Semaphore(width)
        self._places = width + max_waiting

    async def run(
        self,
        function: Callable[..., Result],
        *arguments: Any,
        abandoned: Callable[[], Awaitable[bool]] | None = None,
    ) -> Result:
        """A call that had to wait is dropped if it has been `abandoned` by then."""
        if not self._places:
            raise BusyError
        self._places -= 1
        try:
            waited = self._turns.locked()
            async with self._turns:
                if waited and abandoned and await abandoned():
                    raise ClientDisconnect
                return await self._call(function, arguments)
        finally:
            self._places += 1

    def close(self) -> None:
        self._executor.shutdown(wait=False)

    @cached_property
    def _executor(self) -> Executor:
        return ThreadPoolExecutor(self._width)

    async def _call(self, function: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
        future = self._executor.submit(function, *self._context, *arguments)
        return await asyncio.wrap_future(future)


class ProcessQueue(WorkQueue):
    """Runs its calls in helper processes, which start with the first and keep the context.

    In a thread, a long call would hold the interpreter's and the extractor's locks.
    """

    _warm_up: Callable[..., object] | None = None

    def start(self, warm_up: Callable[..., object]) -> None:
        """Every helper calls `warm_up` before its first work."""
        self._warm_up = warm_up
        self._executor.submit(os.getpid).result()

    def close(self) -> None:
        if "_executor" in vars(self):
            self._executor.shutdown(kill_workers=True)  # type: ignore[call-arg]

    @cached_property
    def _executor(self) -> Executor:
        from loky import ProcessPoolExecutor  # type: ignore[import-untyped]

        given = (os.getpid(), self._context, self._warm_up)
        executor: Executor = ProcessPoolExecutor(self._width, initializer=_start, initargs=given)
        return executor

    async def _call(self, function: Callable[..., Result], arguments: tuple[Any, ...]) -> Result:
        try:
            future = self._executor.submit(_call_in_helper, function, *arguments)
            return await asyncio.wrap_future(future)
        except BrokenExecutor as error:
            del self._executor  # It was killed, perhaps for memory. The next call starts another.
            raise BusyError from error


_helper_context: list[Any] = []


def _start(parent: int, context: tuple[Any, ...], warm_up: Callable[..., object] | None) -> None:
    _helper_context[:] = context
    die_with(parent)
    if warm_up:
        warm_up(*context)


def _call_in_helper(function: Callable[..., Result], *arguments: Any) -> Result:
    return function(*_helper_context, *arguments)
