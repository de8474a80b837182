"""Streaming HTTP/1.1 to the cluster, over connections that are kept.

A general client would add more time to a request than the cluster takes to answer it.
"""

import asyncio
import ssl
import time
from collections import deque
from collections.abc import AsyncIterator, Sequence
from functools import partial
from typing import cast

import httptools

from es_kw.errors import EsKwError
from es_kw.index.connect import node_configs
from es_kw.proxy.headers import Headers, value_of
from es_kw.proxy.nodes import Node

Body = bytes | AsyncIterator[bytes]

KEPT_S = 30  # Load balancers drop an idle connection after about a minute, often in silence.
_READ_AHEAD_BYTES = 256 * 1024


class UpstreamError(EsKwError):
    """The cluster could not be reached, or its answer broke off."""


class Exchange(asyncio.Protocol):
    """A connection, and the answer that is arriving on it."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self._changed = asyncio.Event()
        self._writable = True
        self.closed = False
        self.idle_since = 0.0
        self.complete = True

    def begin(self, method: str) -> None:
        self._parser = httptools.HttpResponseParser(self)
        self._head_only = method == "HEAD"
        self._received = bytearray()
        self._sent = self._keep_alive = self.complete = False
        self.status = 0
        self.headers: Headers = []

    @property
    def reusable(self) -> bool:
        return self.complete and self._sent and self._keep_alive and not self.closed

    async def send(self, head: bytes, body: Body, chunked: bool) -> None:
        """Stops if the cluster answers early, as it does to refuse a body."""
        if isinstance(body, bytes):
            self._transport.write(head + body)
        else:
            self._transport.write(head)
            async for chunk in body:
                while not (self._writable or self.status or self.closed):
                    await self._change()
                if self.status or self.closed:
                    return
                if chunk:
                    self._transport.write(
                        b"%x\r\n%b\r\n" % (len(chunk), chunk) if chunked else chunk
                    )
            if chunked and not self.closed:
                self._transport.write(b"0\r\n\r\n")
        self._sent = True

    async def wait_for_head(self) -> None:
        while not self.status:
            await self._more()

    async def read(self) -> bytes:
        """The next part of the body. It was the last if `complete` is then true."""
        while not (self._received or self.complete):
            await self._more()
        chunk, self._received = bytes(self._received), bytearray()
        if len(chunk) > _READ_AHEAD_BYTES and not self.closed:
            self._transport.resume_reading()
        return chunk

    def abort(self) -> None:
        self.closed = True
        self._transport.abort()

    async def _more(self) -> None:
        if self.closed:
            raise UpstreamError("The cluster closed the connection before it had answered.")
        await self._change()

    async def _change(self) -> None:
        self._changed.clear()
        await self._changed.wait()

    # Called by the event loop.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        if self.complete:  # Nothing was asked, and the next caller must not be given it.
            self.abort()
            return
        try:
            self._parser.feed_data(data)
        except (httptools.HttpParserError, httptools.HttpParserUpgrade):
            self.abort()
        if len(self._received) > _READ_AHEAD_BYTES and not self.closed:
            self._transport.pause_reading()
        self._changed.set()

    def eof_received(self) -> None:
        if not self.complete and self.status:
            framing = (b"content-length", b"transfer-encoding")
            self.complete = not any(value_of(self.headers, name) for name in framing)
        self.closed = True

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed = True
        self._changed.set()

    def pause_writing(self) -> None:
        self._writable = False

    def resume_writing(self) -> None:
        self._writable = True
        self._changed.set()

    # Called by the parser.

    def on_message_begin(self) -> None:
        if self.complete:
            raise UpstreamError("The cluster answered twice.")
        self.headers = []

    def on_header(self, name: bytes, value: bytes) -> None:
        self.headers.append((name.lower(), value))

    def on_headers_complete(self) -> None:
        if (status := self._parser.get_status_code()) >= 200:  # Not "100 Continue".
            self.status = status
            self._keep_alive = self._parser.should_keep_alive()
            self.complete = self._head_only

    def on_body(self, body: bytes) -> None:
        self._received += body

    def on_message_complete(self) -> None:
        self.complete = bool(self.status)


class Upstream:
    """The nodes take requests in turn. One that cannot be connected to is passed over."""

    def __init__(
        self, url: str | Sequence[str], ca_file: str | None = None, fingerprint: str | None = None
    ) -> None:
        self._nodes = deque(map(Node, node_configs(url, ca_file=ca_file, fingerprint=fingerprint)))
        self.has_prefix = any(node.prefix for node in self._nodes)
        self._idle: dict[Node, deque[Exchange]] = {node: deque() for node in self._nodes}

    async def request(self, method: str, target: bytes, headers: Headers, body: Body) -> Exchange:
        """Returns once the request is sent. Give the exchange to `release` afterwards."""
        exchange = await self._connection()
        node = exchange.node
        lines = [b"%b %b%b HTTP/1.1" % (method.encode(), node.prefix, target)]
        lines.append(b"host: " + node.host_header)
        lines += [b"%b: %b" % header for header in headers]
        unsized = not value_of(headers, b"content-length")
        if unsized and (body or method in ("POST", "PUT")):
            lines.append(
                b"content-length: %d" % len(body)
                if isinstance(body, bytes)
                else b"transfer-encoding: chunked"
            )
        exchange.begin(method)
        try:
            await exchange.send(b"\r\n".join(lines) + b"\r\n\r\n", body, chunked=unsized)
        except BaseException:
            exchange.abort()  # The cluster must not take half a body for a whole one.
            raise
        return exchange

    async def fetch(
        self, method: str, target: bytes, headers: Headers, body: bytes
    ) -> tuple[int, bytes]:
        """A request of the proxy's own, and the whole of its answer."""
        exchange = await self.request(method, target, headers, body)
        try:
            await exchange.wait_for_head()
            chunks = [await exchange.read()]
            while not exchange.complete:
                chunks.append(await exchange.read())
            return exchange.status, b"".join(chunks)
        finally:
            self.release(exchange)

    def release(self, exchange: Exchange) -> None:
        if exchange.reusable:
            exchange.idle_since = time.monotonic()
            self._idle[exchange.node].append(exchange)
        else:
            exchange.abort()

    def close(self) -> None:
        for idle in self._idle.values():
            while idle:
                idle.pop().abort()

    def _kept(self, node: Node) -> Exchange | None:
        idle = self._idle[node]
        while idle and time.monotonic() - idle[0].idle_since > KEPT_S:
            idle.popleft().abort()
        while idle:
            if not (exchange := idle.pop()).closed:
                return exchange
        return None

    async def _connection(self) -> Exchange:
        self._nodes.rotate()
        for node in sorted(self._nodes, key=lambda node: node.is_down):
            try:
                return self._kept(node) or await node.connect(partial(Exchange, node))
            except OSError as error:
                failure = error
        if isinstance(failure, ssl.SSLError):
            raise UpstreamError(
                f"TLS with the cluster failed ({failure.reason}). "
                "Check --url, and --ca-file or --fingerprint."
            ) from failure
        raise UpstreamError("The proxy cannot reach the cluster. Check its --url.") from failure
