"""Facets and clicks for `_search`, `_msearch` and `_count`. What fails is left to the cluster."""

import asyncio
import threading
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import replace
from enum import StrEnum
from functools import partial
from weakref import WeakValueDictionary

import msgspec

from es_kw.errors import TooLargeError, UsageError
from es_kw.faceting.requests import SMALL_ANSWER_BYTES, Requests, Result, carry_async
from es_kw.index.transport import parameter_text
from es_kw.proxy.encoding import is_json, plain_body, resumed
from es_kw.proxy.headers import caller_of, value_of
from es_kw.proxy.lookups import TIMEOUT_S, CallersClient
from es_kw.proxy.request import Kind, Request
from es_kw.proxy.upstream import Upstream
from es_kw.searching.memory import Memory
from es_kw.searching.placeholders import Answers
from es_kw.searching.plan import Plan, Search, may_change, plan_requests
from es_kw.web.metrics import Metrics

MAX_SEARCH_BYTES = 2_000_000  # A larger body passes through unread.
FACETS_TIMEOUT_S = 5.0  # After the answer to the search itself.
MAX_MEMORIES = 256  # Each is one caller's, of one index, and may hold a sample of that index.


class Outcome(StrEnum):
    ANSWERED = "answered"
    FAILED = "failed"
    LOOKUP_FAILED = "lookup_failed"
    TOO_LARGE = "too_large"


class Searches:
    def __init__(self, upstream: Upstream, metrics: Metrics) -> None:
        self._upstream = upstream
        self._memories: OrderedDict[tuple[bytes, str], Memory] = OrderedDict()
        self._turns: WeakValueDictionary[tuple[bytes, str], asyncio.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()  # After a look-up, planning goes on in a thread.
        self._outcomes = metrics.counter(
            "es_kw_proxy_facets", "Facets given, and why others were not.", ["outcome"]
        )
        for outcome in Outcome:
            self._outcomes.labels(outcome)

    async def planned(
        self, request: Request, hold: Callable[[int], Awaitable[None]]
    ) -> tuple[Request, Plan | None]:
        """The request as it came, and a plan if it is to change. `hold` is its memory share."""
        if not is_json(request):
            return request, None
        sent = bytearray()
        async for chunk in request.body:
            sent += chunk
            await hold(len(sent))
            if len(sent) > MAX_SEARCH_BYTES:
                self._outcomes.labels(Outcome.TOO_LARGE).inc()
                return replace(request, body=resumed(sent, request.body)), None
        plan = await self._plan(replace(request, body=_once(bytes(sent))), hold)
        return replace(request, body=_once(bytes(sent))), plan if plan and plan.changes else None

    def start_facets(self, request: Request, plan: Plan) -> list[asyncio.Task[bytes | None]]:
        return [asyncio.create_task(self._carry(request, requests)) for requests in plan.facets]

    async def answers(self, facets: list[asyncio.Task[bytes | None]]) -> Answers:
        """The cluster has answered the search itself, which must not wait long for its facets."""
        done, _ = await asyncio.wait(facets, timeout=FACETS_TIMEOUT_S)
        answers = [one.result() if one in done and not one.exception() else None for one in facets]
        for answer in answers:
            self._outcomes.labels(Outcome.ANSWERED if answer else Outcome.FAILED).inc()
        return answers

    def forget(self) -> None:
        with self._lock:
            for memory in self._memories.values():
                memory.expire()

    async def _plan(self, request: Request, hold: Callable[[int], Awaitable[None]]) -> Plan | None:
        try:
            body = b"".join([chunk async for chunk in plain_body(request, MAX_SEARCH_BYTES)])
        except TooLargeError:
            self._outcomes.labels(Outcome.TOO_LARGE).inc()
            return None
        except UsageError:
            return None  # The cluster will say that the gzip is broken.
        if not may_change(body):
            return None
        await hold(len(body))
        caller, lines = caller_of(request.headers), _lines(request, body)
        planning = plan_requests(partial(self._memory, caller), lines)
        try:
            async with asyncio.timeout(TIMEOUT_S), self._turn(caller, lines):
                plan = await self._carry(request, planning)
        except TimeoutError:
            self._outcomes.labels(Outcome.LOOKUP_FAILED).inc()
            return None
        if plan.unread:
            self._outcomes.labels(Outcome.LOOKUP_FAILED).inc(plan.unread)
        return plan

    async def _carry(self, request: Request, requests: Requests[Result]) -> Result:
        client = CallersClient(self._upstream, request.headers)
        # The keywords of fifty hits are worked on at once, and only a larger sample in a thread.
        return await carry_async(client, requests, SMALL_ANSWER_BYTES)

    def _turn(
        self, caller: bytes, lines: list[bytes | Search]
    ) -> AbstractAsyncContextManager[None]:
        """A caller's first searches are planned in turn, so that only one samples the index."""
        name = next((line.name for line in lines if isinstance(line, Search)), None)
        if not name or self._memory(caller, name).catalogs:
            return nullcontext()
        return self._turns.setdefault((caller, name), asyncio.Lock())

    def _memory(self, caller: bytes, index: str) -> Memory:
        with self._lock:
            memory = self._memories.setdefault((caller, index), Memory())
            self._memories.move_to_end((caller, index))
            if len(self._memories) > MAX_MEMORIES:
                self._memories.popitem(last=False)
        return memory


def with_body(request: Request, body: bytes, *, is_filled: bool) -> Request:
    """An answer that is to be filled must come uncompressed."""
    outdated = [b"content-length", b"content-encoding"]
    if is_filled:
        outdated.append(b"accept-encoding")
    headers = [header for header in request.headers if header[0] not in outdated]
    return replace(request, headers=headers, body=_once(body))


def _lines(request: Request, body: bytes) -> list[bytes | Search]:
    parameters = request.parameters()
    accept = value_of(request.headers, b"accept").lower()
    for other_format in ("yaml", "cbor", "smile"):
        if other_format.encode() in accept:
            parameters["format"] = other_format
    # The Java clients take any unknown field of a bucket for an aggregation, and fail on it.
    is_java = b"java/" in value_of(request.headers, b"user-agent").lower()
    search = Search(request.index, parameters, body, is_java and "typed_keys" in parameters)
    if request.kind is not Kind.MSEARCH:
        return [search]
    texts = body.split(b"\n")
    lines: list[bytes | Search] = list(texts)
    # An empty first line is an empty header, unless that would leave a header without its search.
    first = 1 if not texts[0] and body.strip().count(b"\n") % 2 else 0
    for at in range(first, len(texts) - 2, 2):
        try:
            header = msgspec.json.decode(texts[at].strip() or b"{}", type=dict)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            return [body]  # The cluster will say what is wrong with it.
        lines[at + 1] = _with_header(search, header, texts[at + 1])
    return lines


def _with_header(search: Search, header: Mapping[str, object], body: bytes) -> Search:
    given = {name: parameter_text(value) for name, value in header.items()}
    index = given.pop("index", None) or given.pop("indices", search.name)
    return search._replace(name=index, parameters={**search.parameters, **given}, body=body)


async def _once(body: bytes) -> AsyncIterator[bytes]:
    yield body
