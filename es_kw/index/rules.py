"""Writing curation rules to an index's mapping."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from es_kw.curation.rules import Rules, meta_with, recorded_rules, shared_rules
from es_kw.errors import EsKwError
from es_kw.fields import Definition
from es_kw.index.cluster import Cluster
from es_kw.index.failures import ClusterError
from es_kw.index.indices import Index
from es_kw.index.transport import path_of
from es_kw.settings import recorded_settings

_PATIENCE_S = 60.0  # As long as a busy master may take over one change of mapping.


def change_rules(
    cluster: Cluster, name: str, target: str, changed: Callable[[Definition], Rules]
) -> None:
    """Record the rules that `changed` makes of the index's mapping as it is now."""
    path = path_of(name, "_mapping")
    # `_meta` is replaced whole and has no version, so look again in case another write undid ours.
    for _ in cluster.attempts(_PATIENCE_S):
        mapping = cluster.json("GET", path)[name]["mappings"]
        meta = meta_with(mapping, target, changed(mapping))
        if meta == mapping.get("_meta"):
            return
        cluster.json("PUT", path, {"_meta": meta})
    raise EsKwError(f"Something else keeps changing the _meta of index '{name}'. Try again.")


def inherit_rules(cluster: Cluster, indices: Sequence[Index], target: str) -> None:
    """Copy the rules of the indices behind a name to a new one, so that they outlive those.

    `indices` come oldest first. One that only a pattern joins to the others is new until it has
    settings of its own: after that it may be another application's.
    """
    ruled: list[Index] = []
    for index in indices:
        if recorded_rules(index.mappings, target) is not None:
            ruled.append(index)
            continue
        is_new = target not in recorded_settings(index.mappings)
        older = (one.mappings for one in ruled if is_new or _share_a_name(one, index))
        if rules := shared_rules(older, target):
            # A closed or blocked index is reported by the run. The others' rules still cover it.
            with suppress(ClusterError):
                change_rules(cluster, index.name, target, partial(_own_or, rules, target))


def _share_a_name(one: Index, other: Index) -> bool:
    in_one_stream = one.data_stream is not None and one.data_stream == other.data_stream
    return in_one_stream or not one.aliases.keys().isdisjoint(other.aliases)


def _own_or(inherited: Rules, target: str, mapping: Definition) -> Rules:
    own = recorded_rules(mapping, target)
    return inherited if own is None else own
