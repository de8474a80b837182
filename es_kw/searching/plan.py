"""From an application's searches to the requests to send. No I/O.

A carrier sends `Plan.body()` and, beside it, carries each of `Plan.facets`. A `Filler` puts their
answers into the cluster's. If one of them is None, it sends `Plan.body(answers)` instead.
"""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from operator import getitem
from typing import NamedTuple

import msgspec

from es_kw.faceting.catalog import Scope, catalog_requests
from es_kw.faceting.options import MAX_SELECTED
from es_kw.faceting.requests import Requests, sent_to
from es_kw.index.query import Dsl
from es_kw.searching.aggregations import (
    SHARED_PARAMETERS,
    SHARED_SECTIONS,
    FacetAggregation,
    facet_aggregations,
)
from es_kw.searching.answers import Question, answer_searches
from es_kw.searching.clicks import clicks_in, with_clicks
from es_kw.searching.memory import Memory
from es_kw.searching.placeholders import Answers, placeholder
from es_kw.terminal import printable

MAX_AGGREGATIONS = 20  # Answered with facets in one request. Each takes two searches or more.
MAX_CLICKS = 2000  # Keys in one request, repeats included. Each becomes a far longer filter.
# Their matches cannot be put as a query. Clicks stay plain too, to agree with the cluster's counts.
_OTHER_RETRIEVAL = {"knn", "retriever", "sub_searches"}
# A number with a fraction is kept as it was written.
_decode = msgspec.json.Decoder(dict, float_hook=lambda text: msgspec.Raw(text.encode())).decode

log = logging.getLogger("es_kw.searching")


class Search(NamedTuple):
    name: str | None  # Of an index, an alias or several.
    parameters: Mapping[str, str]
    body: bytes
    labels_in_meta: bool = False  # For a client that cannot read a bucket with a `label`.


@dataclass(slots=True)
class Plan:
    """For the lines of one request: a search alone, or those of `_msearch` with their headers."""

    lines: list[bytes | Dsl] = field(default_factory=list)  # As bytes, those that do not change.
    facets: list[Requests[bytes | None]] = field(default_factory=list)
    clicks: int = 0
    unread: int = 0  # Searches that go on unchanged because the index's settings could not be read.
    places: list[tuple[Dsl, FacetAggregation]] = field(default_factory=list)  # One for each facets.

    @property
    def changes(self) -> bool:
        return any(isinstance(line, dict) for line in self.lines)

    def body(self, answers: Answers | None = None) -> bytes:
        """Where an answer is None, the cluster is asked for its own aggregation."""
        for number, (body, aggregation) in enumerate(self.places):
            *parents, name = aggregation.path
            has_failed = answers is not None and answers[number] is None
            definition = aggregation.definition if has_failed else placeholder(number)
            reduce(getitem, parents, body)[name] = definition
        encode: Callable[[Dsl], bytes] = msgspec.json.encode
        return b"\n".join(one if isinstance(one, bytes) else encode(one) for one in self.lines)


def may_change(body: bytes) -> bool:
    """A quick test that spares most other searches any work."""
    return b'"term' in body


def plan_requests(
    memory_of: Callable[[str], Memory], lines: Sequence[bytes | Search]
) -> Requests[Plan]:
    """`memory_of` gives what this caller has learnt of an index."""
    plan = Plan()
    for line in lines:
        if isinstance(line, bytes):
            plan.lines.append(line)
            continue
        changed = None
        # A gateway would read a name of dots as a step out of the cluster's path.
        if line.name and line.name.strip(".") and may_change(line.body):
            try:
                changed = yield from _change_requests(plan, memory_of(line.name), line.name, line)
            except Exception as error:  # Whatever went wrong, the search must still be answered.
                _warn("A search went on without facets or clicks", str(error))
                plan.unread += 1
        plan.lines.append(changed or line.body)
    return plan


def _change_requests(
    plan: Plan, memory: Memory, index: str, search: Search
) -> Requests[Dsl | None]:
    """The search's new body, if it needs one. Its facets are added to the plan."""
    try:
        body = _decode(search.body)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None  # The cluster will say what is wrong with it.
    if body.keys() & _OTHER_RETRIEVAL:
        return None
    if not (targets := (yield from memory.target_requests(index))):
        plan.unread += targets is None
        return None
    clicks = clicks_in(body, targets)
    room = MAX_AGGREGATIONS - len(plan.facets)
    aggregations = facet_aggregations(body, search.parameters, targets)[:room]
    used = {one.target for one in clicks} | {one.target for one in aggregations}
    keys = [key for click in clicks for key in click.keys]
    if not used or len(set(keys)) > MAX_SELECTED or plan.clicks + len(keys) > MAX_CLICKS:
        return None
    plan.clicks += len(keys)

    catalogs = {}
    for target in used:
        catalogs[target] = yield from catalog_requests(memory.catalogs, Scope(index, target))
    layouts = {target: catalog.layout for target, catalog in catalogs.items()}
    changed = with_clicks(body, layouts)
    parameters = {name: one for name, one in search.parameters.items() if name in SHARED_PARAMETERS}
    sections = {name: one for name, one in body.items() if name in SHARED_SECTIONS}
    for aggregation in aggregations:
        question = Question(
            aggregation, _ticked(body, aggregation), _collapse_field(body), search.labels_in_meta
        )
        searches = answer_searches(question, catalogs[aggregation.target], layouts)
        plan.facets.append(_encoded_or_none(sent_to(index, searches, parameters, sections)))
        plan.places.append((changed, aggregation))
    return changed


def _ticked(body: Dsl, aggregation: FacetAggregation) -> list[str]:
    """The keys that a visitor has chosen, and not those that another aggregation counts."""
    clauses = [body.get("query"), body.get("post_filter"), *aggregation.filters]
    clicks = clicks_in({"filter": clauses}, [aggregation.target])
    return list(dict.fromkeys(key for click in clicks for key in click.keys))


def _collapse_field(body: Dsl) -> str | None:
    match body:
        case {"collapse": {"field": str(name)}}:
            return name
    return None


def _encoded_or_none(requests: Requests[Dsl]) -> Requests[bytes | None]:
    try:
        return msgspec.json.encode((yield from requests))
    except Exception as error:  # Whatever went wrong, the search must still be answered.
        _warn("Facets failed, so the cluster's own aggregation is returned", str(error))
        return None


@lru_cache(maxsize=256)
def _warn(outcome: str, cause: str) -> None:
    """Once for each cause, which may recur with every search."""
    log.warning("%s: %s", outcome, printable(cause))
