"""Logic that needs a cluster, written without I/O: it yields requests and is sent their answers.

A carrier sends each request as it likes, and throws a refusal back in as a `ClusterError`.
"""

import asyncio
import threading
from collections.abc import Callable, Generator, Mapping
from contextlib import nullcontext
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec

from es_kw.index.async_transport import AsyncClient
from es_kw.index.failures import ClusterError, UnreachableError
from es_kw.index.query import Dsl
from es_kw.index.transport import Body, Client, decoded, path_of, with_query

Result = TypeVar("Result")

# Threads that work on answers at once spend much of their time handing over the interpreter lock.
# A larger answer than this takes long, and must not keep the others waiting.
_ONE_AT_A_TIME, SMALL_ANSWER_BYTES = threading.Lock(), 64_000


class Request(NamedTuple):
    method: str
    path: str
    body: Body = None
    is_decoded: bool = True  # Otherwise the answer is wanted as bytes.


Requests = Generator[Request, Any, Result]
# Search bodies, for whatever index. A list of them gets a list of answers, or None if they cannot
# be sent together or one of them fails.
Searches = Generator[Dsl | list[Dsl], Any, Result]


def sent_to(
    index: str,
    searches: Searches[Result],
    parameters: Mapping[str, str] | None = None,
    sections: Dsl | None = None,
) -> Requests[Result]:
    """Every search names what the caller named, so an alias's filter always applies.

    Each also gets these `parameters`, and these `sections` in its body.
    """
    path = with_query(path_of(index, "_search"), parameters)
    try:
        body = next(searches)
        while True:
            if isinstance(body, list):
                answer = None if parameters or sections else (yield from _together(index, body))
            else:
                answer = yield Request("POST", path, body | (sections or {}))
            body = searches.send(answer)
    except StopIteration as done:
        result: Result = done.value
        return result


def _together(index: str, bodies: list[Dsl]) -> Requests[list[Dsl] | None]:
    lines = b"".join(b"{}\n%b\n" % msgspec.json.encode(body) for body in bodies)
    try:
        answer = yield Request("POST", path_of(index, "_msearch"), lines)
    except UnreachableError:
        raise
    except ClusterError:
        return None  # A gateway may let only `_search` through.
    answers: list[Dsl] = answer["responses"]
    return None if any("error" in one for one in answers) else answers


def carry(client: Client, requests: Requests[Result]) -> Result:
    run = _Run(requests, client.address)
    answer: bytes | ClusterError
    while request := run.request:
        try:
            answer = client.request(request.method, request.path, request.body)
        except ClusterError as error:
            answer = error
        run.resume(answer)
    return run.result


async def carry_async(
    client: AsyncClient, requests: Requests[Result], quick_bytes: int = 0
) -> Result:
    """An answer is worked on in a thread, to spare the event loop, unless under `quick_bytes`."""
    run = _Run(requests, client.address)
    answer: bytes | ClusterError
    while request := run.request:
        try:
            answer = await client.request(request.method, request.path, request.body)
        except ClusterError as error:
            answer = error
        if isinstance(answer, bytes) and len(answer) < quick_bytes:
            run.resume(answer)
        else:
            await asyncio.to_thread(run.resume, answer)
    return run.result


class _Run(Generic[Result]):
    """The next `request` of a generator, or else its `result`."""

    request: Request | None
    result: Result

    def __init__(self, requests: Requests[Result], address: str) -> None:
        self._requests = requests
        self._address = address
        self._step(requests.send, None)

    def resume(self, answer: bytes | ClusterError) -> None:
        is_small = isinstance(answer, bytes) and len(answer) < SMALL_ANSWER_BYTES
        with _ONE_AT_A_TIME if is_small else nullcontext():
            self._take(answer)

    def _take(self, answer: bytes | ClusterError) -> None:
        assert self.request
        method, path, _, is_decoded = self.request
        if is_decoded and isinstance(answer, bytes):
            try:
                answer = decoded(self._address, f"{method} {path}", answer)
            except ClusterError as error:
                answer = error
        is_error = isinstance(answer, ClusterError)
        self._step(self._requests.throw if is_error else self._requests.send, answer)

    def _step(self, resume: Callable[[Any], Request], value: object) -> None:
        try:
            self.request = resume(value)
        except StopIteration as done:
            self.request, self.result = None, done.value
