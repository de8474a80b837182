"""An HTTP server that closes stalled connections. Uvicorn alone waits for a caller for ever."""

import asyncio
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import httptools
import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEAD_BYTES = 128 * 1024  # The request line and the headers.
_CHECKS_PER_STALL = 10
_OPEN_FILES = 4096  # For the callers' connections and as many to the cluster. 1,024 is common.
_FULL = (
    b"HTTP/1.1 503 Service Unavailable\r\n"
    b"retry-after: 1\r\ncontent-length: 0\r\nconnection: close\r\n\r\n"
)


@dataclass(frozen=True, kw_only=True)
class ConnectionLimits:
    idle_s: float  # Between requests.
    stall_s: float  # For all the headers, or for a pause in sending a body or reading an answer.
    min_bytes_per_s: float  # A slower body or reader counts as stalled.
    connections: int = 1000  # In each process.


def bounded_server(app: ASGIApp, limits: ConnectionLimits, **options: Any) -> uvicorn.Server:
    _allow_open_files()
    config = uvicorn.Config(
        app,
        http=cast(type[asyncio.Protocol], partial(_Connection, limits)),
        ws="none",
        proxy_headers=False,
        log_level="warning",
        access_log=False,  # It would record what people search for.
        timeout_keep_alive=cast(int, limits.idle_s),
        timeout_graceful_shutdown=5,
        **options,
    )
    return uvicorn.Server(config)


class _PlainParser(httptools.HttpRequestParser):
    """Reads an offer of another protocol as a plain request, whose body would otherwise be lost.

    Java's own HTTP client offers HTTP/2 with its requests.
    """

    def __init__(self, protocol: Any, plain_head: Callable[[], bytes]) -> None:
        super().__init__(protocol)
        self._plain_head = plain_head

    def feed_data(self, data: Any) -> None:
        while True:
            try:
                return super().feed_data(data)
            except httptools.HttpParserUpgrade as offer:
                data = self._plain_head() + data[offer.args[0] :]


class _Connection(HttpToolsProtocol):
    """Has a deadline that runs only while the server is waiting for the caller."""

    def __init__(self, limits: ConnectionLimits, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.parser = _PlainParser(self, self._head_without_upgrade)
        self._limits = limits
        self._head_bytes: int | None = 0  # None once a request's headers are complete.
        self._unsent_bytes = 0
        self._renew_deadline()

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._schedule_check()
        if len(self.connections) > self._limits.connections:
            self._make_room()

    def connection_lost(self, exc: Exception | None) -> None:
        self._next_check.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes | memoryview) -> None:
        in_head = self._head_bytes is not None
        super().data_received(data)
        if self._head_bytes is None:
            self._extend_deadline(len(data))
        elif in_head:
            self._head_bytes += len(data)
            if self._head_bytes > MAX_HEAD_BYTES:
                self.send_400_response(f"The headers are over {MAX_HEAD_BYTES:,} bytes.")

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._head_bytes = 0
        self._renew_deadline()

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        if not self.parser.should_upgrade():
            super().on_headers_complete()

    def on_message_complete(self) -> None:
        if not self.parser.should_upgrade():
            super().on_message_complete()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._renew_deadline()

    def _head_without_upgrade(self) -> bytes:
        if (method := self.parser.get_method()) == b"CONNECT":
            raise httptools.HttpParserError("This server makes no tunnels.")
        lines = [b"%b: %b\r\n" % header for header in self.headers if header[0] != b"upgrade"]
        return b"%b %b HTTP/1.1\r\n%b\r\n" % (method, self.url, b"".join(lines))

    def _renew_deadline(self) -> None:
        self._deadline = time.monotonic() + self._limits.stall_s

    def _extend_deadline(self, moved_bytes: int) -> None:
        earned = self._deadline + moved_bytes / self._limits.min_bytes_per_s
        self._deadline = min(earned, time.monotonic() + self._limits.stall_s)

    def _waits_for_caller(self) -> bool:
        cycle = self.cycle
        if self.transport.get_write_buffer_size() or cycle is None or cycle.response_complete:
            return True
        held_back = self.flow.read_paused or cycle.waiting_for_100_continue
        return cycle.more_body and not held_back

    def _schedule_check(self) -> None:
        delay_s = self._limits.stall_s / _CHECKS_PER_STALL
        self._next_check = self.loop.call_later(delay_s, self._check)

    def _check(self) -> None:
        unsent = self.transport.get_write_buffer_size()
        self._extend_deadline(max(self._unsent_bytes - unsent, 0))
        self._unsent_bytes = unsent
        idle = self.timeout_keep_alive_task is not None and not unsent  # Uvicorn times that.
        if not self._waits_for_caller():
            self._renew_deadline()
        elif not idle and time.monotonic() > self._deadline:
            self.transport.abort()
            return
        self._schedule_check()

    def _make_room(self) -> None:
        """Drop the caller that has stalled for longest, so that stalling cannot keep others out."""
        others = cast(set[_Connection], self.connections) - {self}
        stalled = [other for other in others if other._waits_for_caller()]
        if stalled:
            longest = min(stalled, key=lambda other: other._deadline)
            self.connections.discard(longest)
            longest.transport.abort()
        else:
            self.transport.write(_FULL)
            self.transport.close()


def _allow_open_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
