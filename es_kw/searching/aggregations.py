"""Which of a search's aggregations es-kw can answer, and which documents each of them sees."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from es_kw.faceting.options import MAX_SIZE
from es_kw.index.query import Dsl, as_list
from es_kw.searching.clicks import AGGREGATIONS, MATCH_ALL

# These decide which documents match, or how they rank, so es-kw's searches have them too.
SHARED_SECTIONS = {"runtime_mappings", "derived", "indices_boost", "search_pipeline", "timeout"}
SHARED_PARAMETERS = {
    *("routing", "preference", "search_type", "search_pipeline", "timeout", "request_cache"),
    *("expand_wildcards", "ignore_unavailable", "allow_no_indices", "ignore_throttled"),
    *("allow_partial_search_results", "cancel_after_time_interval"),
}
# These only order, page or describe the hits. With any that is unknown, the cluster answers.
_OF_HITS = {
    *("from", "size", "sort", "track_scores", "track_total_hits", "explain", "version", "stats"),
    *("_source", "stored_fields", "docvalue_fields", "seq_no_primary_term"),
    "include_named_queries_score",
}
_KNOWN_SECTIONS = {
    *(*SHARED_SECTIONS, *_OF_HITS, *AGGREGATIONS),
    *("query", "min_score", "collapse", "post_filter", "search_after", "rescore"),
    *("highlight", "fields", "script_fields", "suggest", "profile", "ext"),
}
_KNOWN_PARAMETERS = {
    *(*SHARED_PARAMETERS, *_OF_HITS),
    *("_source_includes", "_source_excludes", "typed_keys", "rest_total_hits_as_int"),
    *("pretty", "human", "error_trace", "phase_took", "ccs_minimize_roundtrips"),
    *("batched_reduce_size", "pre_filter_shard_size"),
    *("max_concurrent_searches", "max_concurrent_shard_requests"),
}
_TERMS_OPTIONS = {
    *("field", "size", "order", "min_doc_count"),
    *("shard_size", "execution_hint", "collect_mode"),
}
_TERMS_DEFAULT_SIZE = 10
_BY_COUNT, _BY_KEY = {"_count": "desc"}, {"_key": "asc"}
# Front ends spell out the cluster's default order, so that stands for es-kw's own.
_DEFAULT_ORDERS = ([_BY_COUNT], [_BY_COUNT, _BY_KEY])
_KEY_ORDERS = ([_BY_KEY], [{"_key": "desc"}])


class FacetAggregation(NamedTuple):
    path: tuple[str, ...]  # Its place in the body.
    definition: Dsl
    query: Dsl
    filters: tuple[Dsl, ...]  # Of the aggregations around it.

    @property
    def target(self) -> str:
        return str(self.definition["terms"]["field"])

    @property
    def size(self) -> int:
        return int(self.definition["terms"].get("size", _TERMS_DEFAULT_SIZE))

    @property
    def key_order(self) -> str | None:
        """The direction, if the buckets are wanted by key."""
        order: str | None = _order(self.definition["terms"])[0].get("_key")
        return order


def facet_aggregations(
    body: Dsl, parameters: Mapping[str, str], targets: Collection[str]
) -> list[FacetAggregation]:
    if body.keys() - _KNOWN_SECTIONS or parameters.keys() - _KNOWN_PARAMETERS:
        return []
    query = body.get("query", MATCH_ALL)
    if "min_score" in body:
        query = {"function_score": {"query": query, "min_score": body["min_score"]}}
    read_by_pipelines = set(_names_in_buckets_paths([body.get(name) for name in AGGREGATIONS]))

    def within(
        parent: Dsl, path: tuple[str, ...], query: Dsl, filters: tuple[Dsl, ...]
    ) -> Iterator[FacetAggregation]:
        for section in AGGREGATIONS:
            children = parent.get(section)
            for name, child in children.items() if isinstance(children, dict) else ():
                place = (*path, section, name)
                match child:
                    case {"filter": dict(clause)}:
                        yield from within(child, place, query, (*filters, clause))
                    case {"global": _} if "min_score" not in body:
                        yield from within(child, place, MATCH_ALL, ())
                    case {"terms": {"field": str(field)}} if field in targets:
                        if _is_plain(child) and name not in read_by_pipelines:
                            yield FacetAggregation(place, child, query, filters)

    return list(within(body, (), query, ()))


def _is_plain(definition: Dsl) -> bool:
    """Whether it asks only for some keys and their counts."""
    terms = definition["terms"]
    size = terms.get("size", _TERMS_DEFAULT_SIZE)
    return (
        definition.keys() <= {"terms", "meta"}
        and isinstance(definition.get("meta", {}), dict)
        and terms.keys() <= _TERMS_OPTIONS
        and type(size) is int
        and 1 <= size <= MAX_SIZE
        and terms.get("min_doc_count", 1) in (0, 1)
        and _order(terms) in _DEFAULT_ORDERS + _KEY_ORDERS
    )


def _order(terms: Dsl) -> list[Any]:
    return list(as_list(terms.get("order", _BY_COUNT)))


def _names_in_buckets_paths(node: object, is_path: bool = False) -> Iterator[str]:
    if isinstance(node, dict):
        for name, value in node.items():
            yield from _names_in_buckets_paths(value, is_path or name == "buckets_path")
    elif isinstance(node, list):
        for value in node:
            yield from _names_in_buckets_paths(value, is_path)
    elif is_path and isinstance(node, str):
        for step in re.split(r"[>\[]", node):
            yield from (step, step.rpartition(".")[0])  # A metric's name may follow a dot.
