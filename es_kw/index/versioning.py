"""Whether the application numbers its documents' versions itself. No setting shows it."""

from es_kw.index.cluster import Cluster
from es_kw.index.indices import Index
from es_kw.index.reader import Hit, Span, pages
from es_kw.index.shards import all_primaries


def outruns_operations(hit: Hit) -> bool:
    """An internal version rises by one with an operation on the shard, and no faster."""
    return hit.version > hit.seq_no + 1


def detect_versioning(cluster: Cluster, index: Index) -> str | None:
    """External if the versions prove it, internal if nothing was overwritten, or else None."""
    if index.data_stream:
        return "internal"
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
    return None if overwritten else "internal"
