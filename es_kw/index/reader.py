"""Reading documents in `_seq_no` order. With no search context, any page can be retried."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from es_kw.errors import EsKwError
from es_kw.index.cluster import Cluster
from es_kw.index.failures import ClusterError
from es_kw.index.indices import Index
from es_kw.index.source import as_strict_json
from es_kw.index.transport import path_of

PAGE_BYTES = 4_000_000
FIRST_PAGE = 8  # Until it is known how large the documents are.
_PAGE_GROWTH = 16
_BUCKETS = 5000  # Well below search.max_buckets.


class Hit(msgspec.Struct, gc=False):
    seq_no: int = msgspec.field(name="_seq_no")
    primary_term: int = msgspec.field(name="_primary_term")
    version: int = msgspec.field(name="_version")
    id: str = msgspec.field(name="_id", default="")
    routing: str | None = msgspec.field(name="_routing", default=None)
    source: msgspec.Raw = msgspec.field(name="_source", default=msgspec.Raw(b"{}"))
    matched_queries: tuple[str, ...] = ()


class _Hits(msgspec.Struct):
    hits: list[Hit]


class _Shards(msgspec.Struct):
    total: int
    successful: int


class _Answer(msgspec.Struct):
    timed_out: bool
    hits: _Hits
    shards: _Shards = msgspec.field(name="_shards")
    aggregations: dict[str, Any] = {}


_decode = msgspec.json.Decoder(_Answer).decode


class Span(msgspec.Struct, frozen=True):
    """The documents of an index that pass `filters` and have `after < _seq_no <= until`."""

    index: Index
    shard: int | None = None  # None for all of them.
    after: int = -1
    until: int | None = None
    filters: tuple[Mapping[str, Any], ...] = ()
    through: str | None = None  # An alias or pattern to search in place of the index.

    def narrowed(self, query: Mapping[str, Any]) -> "Span":
        return msgspec.structs.replace(self, filters=(*self.filters, query))


def page_size_for(hits: list[Hit]) -> int:
    """How many documents like these to ask for next."""
    fitting = PAGE_BYTES * len(hits) // sum(len(hit.source) for hit in hits)
    return max(1, min(fitting, _PAGE_GROWTH * max(len(hits), FIRST_PAGE)))


def pages(
    cluster: Cluster,
    span: Span,
    body: Mapping[str, Any],
    *,
    size: int = FIRST_PAGE,
    max_size: int = 10_000,
    flagged_by: Mapping[str, Any] | None = None,
) -> Iterator[list[Hit]]:
    """Every hit of the span. One that also matches `flagged_by` has `matched_queries`."""
    max_size = min(max_size, int(span.index.settings.get("index.max_result_window", max_size)))
    size = min(size, max_size)
    body = {**body, "sort": "_seq_no", "seq_no_primary_term": True, "version": True}
    while True:
        hits = _search(cluster, span, {**body, "size": size}, flagged_by).hits.hits
        if len(hits) < size:
            if hits:
                yield hits
            return
        if span.shard is None:
            # Shards share sequence numbers: the last one may go on in the next page.
            hits = [hit for hit in hits if hit.seq_no < hits[-1].seq_no]
            if not hits:
                size *= 2
                continue
        yield hits
        span = msgspec.structs.replace(span, after=hits[-1].seq_no)
        size = min(page_size_for(hits), max_size)


def histogram(cluster: Cluster, span: Span) -> list[tuple[int, int]]:
    """Where the span's documents lie: the last `_seq_no` and the count of each of many parts."""
    until = span.until
    if until is None:
        last = _aggregate(cluster, span, {"max": {"field": "_seq_no"}}).get("value")
        until = -1 if last is None else int(last)
    if until <= span.after:
        return []
    width = (until - span.after) // _BUCKETS + 1
    parts = {"histogram": {"field": "_seq_no", "interval": width, "min_doc_count": 1}}
    buckets = _aggregate(cluster, msgspec.structs.replace(span, until=until), parts)["buckets"]
    return [(min(int(bucket["key"]) + width - 1, until), bucket["doc_count"]) for bucket in buckets]


def count(cluster: Cluster, span: Span) -> int:
    return int(_aggregate(cluster, span, {"filter": {"match_all": {}}}).get("doc_count", 0))


def _aggregate(cluster: Cluster, span: Span, aggregation: dict[str, Any]) -> Any:
    answer = _search(cluster, span, {"size": 0, "aggs": {"it": aggregation}})
    return answer.aggregations.get("it", {})


def _search(
    cluster: Cluster,
    span: Span,
    body: Mapping[str, Any],
    flagged_by: Mapping[str, Any] | None = None,
) -> _Answer:
    bounds = {"gt": span.after} | ({} if span.until is None else {"lte": span.until})
    filters = [{"range": {"_seq_no": bounds}}, *span.filters]
    if span.through:
        filters.append({"term": {"_index": span.index.name}})
    query = {"bool": {"filter": filters, "should": [flagged_by] if flagged_by else []}}
    request = {**body, "query": query, "track_total_hits": False}
    path = path_of(span.through or span.index.name, "_search")
    # No filter_path: the cluster would parse each `_source` and respell its numbers.
    params = {"allow_partial_search_results": False, "preference": _preference(span)}

    def search() -> _Answer:
        answer = _parse(cluster.client.request("POST", path, request, params=params), span.index)
        if answer.timed_out or answer.shards.successful < answer.shards.total:
            raise ClusterError(
                f"A shard of '{span.index.name}' failed or timed out, so documents would be "
                "missed. Check the cluster's health and run again.",
                503,
            )
        return answer

    return cluster.persist(search)


def _preference(span: Span) -> str | None:
    parts = [] if span.shard is None else [f"_shards:{span.shard}"]
    # Only OpenSearch has this setting and `_primary`. Its replicas may lag even after a refresh.
    if "index.replication.type" in span.index.settings:
        parts.append("_primary")
    return "|".join(parts) or None


def _parse(answer: bytes, index: Index) -> _Answer:
    try:
        return _decode(answer)
    except msgspec.DecodeError:
        try:
            return _decode(as_strict_json(answer))
        except msgspec.DecodeError as error:
            raise EsKwError(
                f"A search of '{index.name}' gave an answer that is not valid JSON ({error}). "
                "Check any proxy in front of the cluster."
            ) from error
