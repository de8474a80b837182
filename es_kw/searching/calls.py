"""`es_kw.search`, `async_search` and `async_facets`, which only carry requests."""

import asyncio
from collections.abc import Collection, Mapping
from typing import Any
from weakref import WeakKeyDictionary

import msgspec

from es_kw.errors import UsageError
from es_kw.faceting.catalog import catalogs_of
from es_kw.faceting.options import DEFAULT_HITS, DEFAULT_SIZE
from es_kw.faceting.requests import Requests, carry, carry_async
from es_kw.faceting.result import Facets
from es_kw.faceting.search import check_index, checked_call, facet_requests
from es_kw.index.async_transport import AnyAsyncClient, as_async_client
from es_kw.index.query import Dsl, Query
from es_kw.index.transport import (
    AnyClient,
    as_client,
    decoded,
    parameter_text,
    path_of,
    with_query,
)
from es_kw.searching.memory import Memory
from es_kw.searching.placeholders import Answers, Filler
from es_kw.searching.plan import Plan, Search, plan_requests

_memories: WeakKeyDictionary[object, Memory] = WeakKeyDictionary()  # By the caller's client.


def search(
    client: AnyClient, index: str, body: Mapping[str, Any] | None = None, **parameters: Any
) -> Dsl:
    """The cluster's answer to `body`, with facets in each `terms` aggregation on the keywords.

    A `term` or `terms` clause on them is a click. `parameters` go in the URL, as `routing` does.
    """
    cluster = as_client(client)
    memory = _memories.setdefault(client, Memory(catalogs_of(cluster)))
    path, planning = _planning(memory, index, body, parameters)
    plan = carry(cluster, planning)
    answers = [carry(cluster, requests) for requests in plan.facets]
    return _filled(cluster.address, cluster.request("POST", path, plan.body(answers)), answers)


async def async_search(
    client: AnyAsyncClient, index: str, body: Mapping[str, Any] | None = None, **parameters: Any
) -> Dsl:
    """As `search`. The application's search and those for its facets run at the same time."""
    cluster = await as_async_client(client)
    path, planning = _planning(_memories.setdefault(client, Memory()), index, body, parameters)
    plan = await carry_async(cluster, planning)
    facets = asyncio.gather(*(carry_async(cluster, requests) for requests in plan.facets))
    try:
        answer = await cluster.request("POST", path, plan.body())
        answers = await facets
    finally:
        facets.cancel()
        await asyncio.gather(facets, return_exceptions=True)
    if None in answers:
        answer = await cluster.request("POST", path, plan.body(answers))
    return _filled(cluster.address, answer, answers)


async def async_facets(
    client: AnyAsyncClient,
    index: str,
    query: Query,
    hits: int = DEFAULT_HITS,
    size: int = DEFAULT_SIZE,
    selected: Collection[str | Collection[str]] = (),
    **options: Any,
) -> Facets:
    """As `facets`, with all of its options."""
    scope, asked = checked_call(index, query, hits, size=size, selected=selected, **options)
    cluster = await as_async_client(client)
    known = _memories.setdefault(client, Memory()).catalogs
    return await carry_async(cluster, facet_requests(known, scope, asked))


def _planning(
    memory: Memory, index: str, body: Mapping[str, Any] | None, parameters: Mapping[str, Any]
) -> tuple[str, Requests[Plan]]:
    """The path of the application's search, and the requests that plan it."""
    check_index(index)
    if body is not None and not isinstance(body, Mapping):
        raise UsageError(f'The body must be a dict, such as {{"query": ...}}, not {body!r:.60}.')
    try:
        content = _encode(body or {})
    except (TypeError, ValueError, RecursionError) as error:
        raise UsageError(f"The body cannot be written as JSON: {error}.") from error
    given = {name: parameter_text(one) for name, one in parameters.items() if one is not None}
    planning = plan_requests(lambda _: memory, [Search(index, given, content)])
    return with_query(path_of(index, "_search"), given), planning


def _filled(address: str, answer: bytes, answers: Answers) -> Dsl:
    filled: Dsl = decoded(address, "the search", Filler(answers).fill(answer))
    return filled


def _plain(value: Any) -> object:
    """What the official clients take too: NumPy's vectors, and the objects of their query DSL."""
    if isinstance(value, Mapping):
        return dict(value)
    for method in ("tolist", "to_dict"):
        if hasattr(value, method):
            return getattr(value, method)()
    raise TypeError(f"it holds a {type(value).__name__}")


_encode = msgspec.json.Encoder(enc_hook=_plain, decimal_format="number").encode
