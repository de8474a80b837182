"""How far each shard's writes have come, and what part of an index a name shows."""

from typing import Any, NamedTuple

from es_kw.errors import EsKwError
from es_kw.index.cluster import Cluster
from es_kw.index.indices import Index
from es_kw.index.transport import path_of

_RECOVERY_S = 5.0
_STATISTICS = ",".join(
    f"indices.*.shards.*.{part}"
    for part in ("routing.primary", "seq_no", "commit.user_data.history_uuid")
)


class Checkpoint(NamedTuple):
    seq_no: int  # Every copy of the shard holds every operation up to here, on disk.
    max_seq_no: int
    history: str  # A restored snapshot starts a new one.


Checkpoints = dict[int, Checkpoint]


class View(NamedTuple):
    """What an alias lets through."""

    filter: dict[str, Any] | None = None
    shards: frozenset[int] | None = None  # An alias with a routing reaches only some.


def read_checkpoints(cluster: Cluster, name: str) -> dict[str, Checkpoints] | None:
    """The primaries' checkpoints by index and shard; None if statistics are withheld."""
    answer = cluster.unless_withheld(
        "GET",
        path_of(name, "_stats", "docs"),
        level="shards",
        forbid_closed_indices=False,
        filter_path=_STATISTICS,
    )
    if answer is None:
        return None
    return {
        index: {
            int(shard): Checkpoint(
                copy["seq_no"]["global_checkpoint"],
                copy["seq_no"]["max_seq_no"],
                copy["commit"]["user_data"]["history_uuid"],
            )
            for shard, copies in statistics["shards"].items()
            for copy in copies
            if copy["routing"]["primary"] and "seq_no" in copy and "commit" in copy
        }
        for index, statistics in answer.get("indices", {}).items()
    }


def all_primaries(cluster: Cluster, index: Index, seen: Checkpoints | None = None) -> Checkpoints:
    """A checkpoint for every shard, or an error; none at all if statistics are withheld."""
    shards = range(int(index.settings.get("index.number_of_shards", 0)))
    for _ in cluster.attempts(_RECOVERY_S):
        if not seen or len(seen) < len(shards):
            if (statistics := read_checkpoints(cluster, index.name)) is None:
                return {}
            seen = statistics.get(index.name, {})
        if len(seen) >= len(shards):
            return seen
    missing = ", ".join(str(shard) for shard in shards if shard not in (seen or ()))
    raise EsKwError(
        f"Index '{index.name}' has no active primary for shard {missing}, so documents would be "
        "missed. Run again when the index is no longer red."
    )


def caught_up(cluster: Cluster, index: Index, seen: Checkpoints) -> Checkpoints:
    """Checkpoints that cover every operation so far. That may mean waiting for the translog."""

    def covers(now: Checkpoints) -> bool:
        return all(
            shard in now and now[shard].seq_no >= at.max_seq_no for shard, at in seen.items()
        )

    if covers(seen := all_primaries(cluster, index, seen)):
        return seen
    for _ in cluster.attempts():
        if covers(now := all_primaries(cluster, index)):
            return now
        # An idle shard would take 30 s to notice that its asynchronous translog has been synced.
        refresh(cluster, index)
    raise EsKwError(
        f"The latest writes to '{index.name}' are not yet on disk in every copy. Run again later, "
        "or shorten index.translog.sync_interval."
    )


def read_views(cluster: Cluster, name: str, indices: list[Index]) -> dict[str, View] | None:
    """The alias filter and routing for each index; None if they are withheld."""
    if [index.name for index in indices] == [name]:
        return {name: View()}
    answer = cluster.unless_withheld(
        "GET",
        path_of(name, "_search_shards"),
        filter_path="indices,shards.index,shards.shard",
    )
    if answer is None:
        return None
    shards: dict[str, set[int]] = {}
    for copy, *_ in answer.get("shards", ()):
        shards.setdefault(copy["index"], set()).add(copy["shard"])
    return {
        index: View(answer.get("indices", {}).get(index, {}).get("filter"), frozenset(numbers))
        for index, numbers in shards.items()
    }


def refresh(cluster: Cluster, index: Index) -> bool:
    """Make all writes so far searchable. False if that is withheld, or keeps failing in a copy."""
    for _ in cluster.attempts(_RECOVERY_S):
        answer = cluster.unless_withheld("POST", path_of(index.name, "_refresh"))
        if answer is None or not answer["_shards"]["failed"]:
            return answer is not None
    return False
