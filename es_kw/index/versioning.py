"""Keeping a document's version, in case the application sets it. No setting shows if it does.

An update would take version 1 to 2, and the application's own version 2 would then be refused. A
request cannot carry both an external version and `if_seq_no`, but an ingest pipeline can set the
version on a request that has `if_seq_no`. The cluster then checks both.
"""

from contextlib import suppress

from es_kw.index.cluster import Cluster
from es_kw.index.failures import ClusterError
from es_kw.index.indices import Index
from es_kw.index.reader import Hit, Span, pages
from es_kw.index.shards import all_primaries
from es_kw.index.transport import path_of

PIPELINE = "es-kw-keep-version"
VERSION_CARRIER = "_es_kw_version"  # A field that takes the version into the pipeline.
# A pipeline takes a top-level field with one of these names for the request's own metadata.
PIPELINE_METADATA = frozenset(
    {VERSION_CARRIER, "_version_type", "_if_seq_no", "_if_primary_term", "_op_type"}
    | {"_type", "_dynamic_templates"}
)
_DEFINITION = {
    "description": "Lets es-kw add keywords to a document without changing its version.",
    "processors": [
        {"convert": {"field": VERSION_CARRIER, "target_field": "_version", "type": "long"}},
        {"remove": {"field": VERSION_CARRIER}},
        {"set": {"field": "_version_type", "value": "external_gte"}},
    ],
}
_UNREACHED_SEQ_NO = 2**62
_CLOSED_TO_WRITES = ("cluster_block_exception", "index_closed_exception")


def has_pipeline(cluster: Cluster, index: Index) -> bool:
    """Whether writes to the index can go through the pipeline. It is installed if need be."""
    if _passes_pipeline(cluster, index):
        return True
    with suppress(ClusterError):
        cluster.json("PUT", path_of("_ingest", "pipeline", PIPELINE), _DEFINITION)
    return _passes_pipeline(cluster, index)


def _passes_pipeline(cluster: Cluster, index: Index) -> bool:
    """Try a write that its guard must stop. Only past the pipeline can the index refuse it."""
    path = path_of(index.name, "_doc", PIPELINE)
    guard = {"if_seq_no": _UNREACHED_SEQ_NO, "if_primary_term": 1}
    params = {**guard, "pipeline": PIPELINE, "routing": PIPELINE}

    def attempt() -> bool:
        try:
            cluster.client.request("PUT", path, {VERSION_CARRIER: 1}, params=params)
        except ClusterError as error:
            if "no ingest nodes" in error.reason:
                return False
            if error.status == 409 or error.kind in _CLOSED_TO_WRITES:
                return True
            if error.status in (400, 403, 404, 405):
                return False
            raise
        return False

    return cluster.persist(attempt)


def outruns_operations(hit: Hit) -> bool:
    """An internal version rises by one with an operation on the shard, and no faster."""
    return hit.version > hit.seq_no + 1


def detect_versioning(cluster: Cluster, index: Index) -> str | None:
    """Gives "external" if the versions prove it, "fresh" if none was overwritten, else None."""
    shards = all_primaries(cluster, index)
    spans = [Span(index, shard, until=seen.max_seq_no) for shard, seen in shards.items()]
    overwritten = False
    for span in spans or [Span(index)]:
        total = 0
        for hits in pages(cluster, span, {"stored_fields": "_none_"}, size=10_000):
            versions = [hit.version for hit in hits]
            total += sum(versions)
            # Only an application can give a version 0.
            if 0 in versions or any(map(outruns_operations, hits)):
                return "external"
            if span.until is not None and total > span.until + 1:
                return "external"
            overwritten = overwritten or max(versions) > 1
    return None if overwritten else "fresh"
