"""Reading documents in `_seq_no` order. With no search context, any page can be retried."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import msgspec

from es_kw.errors import EsKwError
from es_kw.index.cluster import Cluster
from es_kw.index.failures import ClusterError
from es_kw.index.indices import Index
from es_kw.index.source import as_strict_json, without_deep_sources
from es_kw.index.transport import path_of

PAGE_BYTES = 4_000_000
MAX_PAGE = 1000
UNMEASURED_PAGE = 4  # Documents, where the cluster runs no script to measure them.
# The cluster parses each source to measure it, and should do about this much in one request.
_MEASURED_BYTES = 200_000_000
_FIRST_MEASURED = 100
_MEASURE = {
    "stored_fields": "_none_",
    "script_fields": {"length": {"script": "params._source.toString().length()"}},
}
_BUCKETS = 5000  # Well below search.max_buckets.


class Hit(msgspec.Struct, gc=False):
    seq_no: int = msgspec.field(name="_seq_no")
    primary_term: int = msgspec.field(name="_primary_term")
    version: int = msgspec.field(name="_version")
    id: str = msgspec.field(name="_id", default="")
    routing: str | None = msgspec.field(name="_routing", default=None)
    source: msgspec.Raw = msgspec.field(name="_source", default=msgspec.Raw(b"{}"))
    matched_queries: tuple[str, ...] = ()
    fields: dict[str, list[Any]] | None = None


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


def pages(
    cluster: Cluster,
    span: Span,
    body: Mapping[str, Any],
    *,
    size: int = MAX_PAGE,
    next_size: Callable[[list[Hit]], int] | None = None,
    flagged_by: Mapping[str, Any] | None = None,
) -> Iterator[list[Hit]]:
    """Every hit of the span. One that also matches `flagged_by` has `matched_queries`."""
    window = int(span.index.settings.get("index.max_result_window", 10_000))
    body = {**body, "sort": "_seq_no", "seq_no_primary_term": True, "version": True}
    asked = min(size, window)
    while span.after != span.until:
        hits = _search(cluster, span, {**body, "size": asked}, flagged_by).hits.hits
        if len(hits) < asked:
            if hits:
                yield hits
            return
        if span.shard is None:
            # Shards share sequence numbers: the last one may go on in the next page.
            hits = [hit for hit in hits if hit.seq_no < hits[-1].seq_no]
            if not hits:
                asked *= 2
                continue
        yield hits
        span = msgspec.structs.replace(span, after=hits[-1].seq_no)
        asked = min(next_size(hits) if next_size else size, window)


def source_pages(
    cluster: Cluster,
    span: Span,
    *,
    max_size: int = MAX_PAGE,
    flagged_by: Mapping[str, Any] | None = None,
) -> Iterator[list[Hit]]:
    """Every hit with its whole source, in pages of about PAGE_BYTES or of one document.

    A node holds a whole page in its heap, and small documents say nothing of the next ones. So the
    cluster first measures the sources, one at a time.
    """
    for part, size in _measured_parts(cluster, span, max_size):
        yield from pages(cluster, part, {}, size=min(size, max_size), flagged_by=flagged_by)


def _measured_parts(cluster: Cluster, span: Span, max_size: int) -> Iterator[tuple[Span, int]]:
    """The span in parts, each with the page size that suits it."""

    def next_size(hits: list[Hit]) -> int:
        return max(1, min(MAX_PAGE, _MEASURED_BYTES * len(hits) // sum(map(_length, hits))))

    after = last = span.after
    documents = length = 0
    try:
        for hits in pages(cluster, span, _MEASURE, size=_FIRST_MEASURED, next_size=next_size):
            for hit in hits:
                is_full = documents >= max_size or length + _length(hit) > PAGE_BYTES
                if documents and is_full and hit.seq_no > last:
                    yield msgspec.structs.replace(span, after=after, until=last), documents
                    after, documents, length = last, 0, 0
                last, documents, length = hit.seq_no, documents + 1, length + _length(hit)
    except ClusterError as error:
        if error.status != 400:
            raise
        yield msgspec.structs.replace(span, after=after), UNMEASURED_PAGE
    else:
        if documents:
            yield msgspec.structs.replace(span, after=after, until=last), documents


def _length(hit: Hit) -> int:
    return int(hit.fields["length"][0]) if hit.fields else PAGE_BYTES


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
    if span.index.takes_search_pipelines:
        params["search_pipeline"] = "_none"  # The index's default one may drop or rewrite hits.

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
    except (msgspec.DecodeError, RecursionError):
        try:
            return _decode(without_deep_sources(as_strict_json(answer)))
        except msgspec.DecodeError as error:
            raise EsKwError(
                f"A search of '{index.name}' gave an answer that is not valid JSON ({error}). "
                "Check any proxy in front of the cluster."
            ) from error
