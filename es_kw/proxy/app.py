"""The ASGI application: check a request, let its kind's handler change it, and relay the answer."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import lru_cache
from http import HTTPStatus

from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse, Response
from starlette.types import Receive, Scope, Send

from es_kw.errors import EsKwError, TooLargeError, UsageError
from es_kw.proxy.config import ProxyConfig
from es_kw.proxy.encoding import resumed
from es_kw.proxy.headers import end_to_end, value_of
from es_kw.proxy.ingest import Ingest
from es_kw.proxy.lookups import Lookups
from es_kw.proxy.request import Kind, Request
from es_kw.proxy.searches import Searches, with_body
from es_kw.proxy.upstream import Body, Exchange, Upstream, UpstreamError
from es_kw.searching.placeholders import Filler
from es_kw.searching.plan import Plan
from es_kw.web.address import UNKNOWN_HOST
from es_kw.web.bodies import SMALL_BODY_BYTES, BodyBudget, chunks_of, too_large, within
from es_kw.web.metrics import Metrics
from es_kw.web.queues import BusyError

# It answers the request, most simply by `relay`, and returns the status.
Handler = Callable[[Request, Receive, Send], Awaitable[int]]

_WATCH_AFTER_S = 0.25  # Most answers come sooner, and are spared the cost of a task.
_STATUSES = ((TooLargeError, 413), (BusyError, 429), (UpstreamError, 502), (EsKwError, 400))
_CALLER_LEFT = 499  # As nginx records it. Only /metrics sees it.


class ProxyApp:
    def __init__(self, config: ProxyConfig) -> None:
        self._config = config
        self._accepts_host = lru_cache(maxsize=64)(config.accepts_host)
        self._upstream = Upstream(config.url, config.ca_file, config.fingerprint)
        self._lookups = Lookups(self._upstream)
        self._metrics = Metrics()
        self._budget = BodyBudget()
        self.ingest = Ingest(config, self._lookups, self._metrics)
        self._searches = Searches(self._upstream, self._metrics)
        self._handlers: dict[Kind, Handler] = {
            Kind.SEARCH: self._search,
            Kind.MSEARCH: self._search,
            Kind.COUNT: self._search,
            Kind.BULK: self._write,
            Kind.WRITE: self._write,
            Kind.INDEX_CHANGE: self._change_index,
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._live(receive, send)
            return
        started = time.perf_counter()
        request = Request.of(scope, within(self._config.max_body_bytes, chunks_of(receive)))
        try:
            self._check(scope)
            if _asks_for_metrics(request):
                await self._metrics.response()(scope, receive, send)
                return
            status = await self._handlers.get(request.kind, self.relay)(request, receive, send)
        except ClientDisconnect:
            status = _CALLER_LEFT
        except EsKwError as error:
            status = next(code for kind, code in _STATUSES if isinstance(error, kind))
            await _refusal(status, str(error))(scope, receive, send)
        self._metrics.record(request.kind, status, time.perf_counter() - started)

    async def relay(self, request: Request, receive: Receive, send: Send) -> int:
        """Send the request on, and the cluster's answer back, both as streams."""
        async with self._exchange(request, receive) as exchange:
            await exchange.wait_for_head()
            return await _send_answer(exchange, send)

    @asynccontextmanager
    async def _exchange(self, request: Request, receive: Receive) -> AsyncIterator[Exchange]:
        body = await _whole_if_small(request.body)
        exchange = await self._upstream.request(
            request.method, request.target, request.headers, body
        )
        watch = _CallerWatch(receive, exchange)
        try:
            yield exchange
        except UpstreamError as error:
            if watch.caller_left:
                raise ClientDisconnect from error
            raise
        finally:
            watch.stop()
            self._upstream.release(exchange)

    async def _search(self, request: Request, receive: Receive, send: Send) -> int:
        async with self._budget.share() as hold:
            request, plan = await self._searches.planned(request, hold)
            if plan and plan.facets:
                return await self._search_with_facets(request, plan, receive, send)
            if plan:
                request = with_body(request, plan.body(), is_filled=False)
            return await self.relay(request, receive, send)

    async def _search_with_facets(
        self, request: Request, plan: Plan, receive: Receive, send: Send
    ) -> int:
        facets = self._searches.start_facets(request, plan)
        try:
            await asyncio.sleep(0)  # The facets take longer, so their first searches go first.
            own = with_body(request, plan.body(), is_filled=True)
            async with self._exchange(own, receive) as exchange:
                await exchange.wait_for_head()
                if exchange.status != HTTPStatus.OK:
                    return await _send_answer(exchange, send)
                answers = await self._searches.answers(facets)
                if None not in answers:
                    return await _send_answer(exchange, send, Filler(answers))
        finally:
            for task in facets:
                task.cancel()
        again = with_body(request, plan.body(answers), is_filled=True)
        async with self._exchange(again, receive) as exchange:
            await exchange.wait_for_head()
            return await _send_answer(exchange, send, Filler(answers))

    async def _write(self, request: Request, receive: Receive, send: Send) -> int:
        async with self._budget.share() as hold:
            return await self.relay(self.ingest.enriched(request, hold), receive, send)

    async def _change_index(self, request: Request, receive: Receive, send: Send) -> int:
        try:
            return await self.relay(request, receive, send)
        finally:
            self._lookups.forget()
            self._searches.forget()

    def _check(self, scope: Scope) -> None:
        headers, path = scope["headers"], scope["path"]
        if not self._accepts_host(value_of(headers, b"host").decode("latin-1")):
            raise UsageError(UNKNOWN_HOST)
        # A gateway in front of the cluster would resolve ".." to a path outside --url.
        if not path.startswith("/") or (self._upstream.has_prefix and ".." in path.split("/")):
            raise UsageError("The path leads outside the proxy's --url.")
        if int(value_of(headers, b"content-length") or 0) > self._config.max_body_bytes:
            raise too_large(self._config.max_body_bytes)

    async def _live(self, receive: Receive, send: Send) -> None:
        await receive()
        await send({"type": "lifespan.startup.complete"})
        await receive()
        for part in (self.ingest, self._lookups, self._upstream):
            part.close()
        await send({"type": "lifespan.shutdown.complete"})


class _CallerWatch:
    """Hangs up on the cluster when the caller does, which makes it cancel a search."""

    def __init__(self, receive: Receive, exchange: Exchange) -> None:
        self._receive = receive
        self._exchange = exchange
        self.caller_left = False
        self._pending: asyncio.TimerHandle | asyncio.Task[None]
        self._pending = asyncio.get_running_loop().call_later(_WATCH_AFTER_S, self._start)

    def stop(self) -> None:
        self._pending.cancel()

    def _start(self) -> None:
        self._pending = asyncio.create_task(self._watch())

    async def _watch(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass
        self.caller_left = True
        self._exchange.abort()


async def _send_answer(exchange: Exchange, send: Send, filler: Filler | None = None) -> int:
    headers = end_to_end(exchange.headers)
    if filler:
        headers = [header for header in headers if header[0] != b"content-length"]
    await send({"type": "http.response.start", "status": exchange.status, "headers": headers})
    more = True
    while more:
        try:
            chunk = await exchange.read()
        except UpstreamError:
            break  # Uvicorn then cuts the caller's connection, so half an answer looks like half.
        more = not exchange.complete
        if filler:
            chunk = filler.fill(chunk, is_last=not more)
        await send({"type": "http.response.body", "body": chunk, "more_body": more})
    return exchange.status


async def _whole_if_small(chunks: AsyncIterator[bytes]) -> Body:
    """A small body goes out in one packet with its headers."""
    start = bytearray()
    async for chunk in chunks:
        start += chunk
        if len(start) > SMALL_BODY_BYTES:
            return resumed(start, chunks)
    return bytes(start)


def _asks_for_metrics(request: Request) -> bool:
    """A client of the cluster speaks JSON, and means an index that is named "metrics"."""
    if (request.method, request.target) != ("GET", b"/metrics"):
        return False
    types = value_of(request.headers, b"accept") + value_of(request.headers, b"content-type")
    return b"json" not in types


def _refusal(status: int, reason: str) -> Response:
    """In the cluster's own shape, which its clients know how to show."""
    cause = {"type": "es_kw_proxy_exception", "reason": reason}
    return JSONResponse({"error": {"root_cause": [cause], **cause}, "status": status}, status)
