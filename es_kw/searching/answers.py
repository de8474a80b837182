"""The searches that answer one `terms` aggregation with facets. No I/O."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from es_kw.faceting.catalog import Catalog
from es_kw.faceting.options import DEFAULT_HITS, MAX_SIZE, FacetOptions
from es_kw.faceting.requests import Searches
from es_kw.faceting.result import Bucket
from es_kw.faceting.searches import FacetQuery, facet_searches, is_partial
from es_kw.index.layout import Layout
from es_kw.index.query import Dsl, narrowed, takes_nearest
from es_kw.searching.aggregations import FacetAggregation
from es_kw.searching.clicks import Selection, with_clicks

_MOST_PRECISE = 40_000  # The highest precision_threshold that a cardinality aggregation takes.
_UNKNOWN_ERROR = -1  # As the cluster says that it cannot bound a count's error.


class Question(NamedTuple):
    aggregation: FacetAggregation
    clicked: Sequence[str]  # In the query, the post_filter and the filters around it.
    collapse_field: str | None
    labels_in_meta: bool


def answer_searches(
    question: Question, catalog: Catalog, layouts: Mapping[str, Layout]
) -> Searches[Dsl]:
    """`layouts` has every keyword field that the search clicks on."""
    aggregation, layout = question.aggregation, catalog.layout
    asked = _facet_query(question, layouts)
    found = yield from facet_searches(asked, layout, catalog.background)
    buckets = [bucket for bucket in found.buckets if not bucket.excluded]
    partial = found.partial

    # A ticked box must stay on the page, or the visitor could not untick it.
    shown = {bucket.key for bucket in found.buckets}
    if ticked := [key for key in question.clicked if key not in shown]:
        options = FacetOptions(size=1, selected=[ticked])
        among = FacetQuery(asked.narrowed_dsl(layout), DEFAULT_HITS, options)
        more = yield from facet_searches(among, layout, catalog.background)
        buckets += more.buckets
        partial |= more.partial
    buckets = _within_size(buckets, question)

    if question.collapse_field and buckets:
        answer = yield _rows_search(asked.narrowed_dsl(layout), buckets, question.collapse_field)
        counted = zip(buckets, answer["aggregations"]["counts"]["buckets"], strict=True)
        buckets = [replace(bucket, doc_count=_rows(counts)) for bucket, counts in counted]
        partial |= is_partial(answer)
    if aggregation.key_order:
        buckets.sort(key=lambda bucket: bucket.key, reverse=aggregation.key_order == "desc")
    return _as_terms(buckets, question, partial)


def _facet_query(question: Question, layouts: Mapping[str, Layout]) -> FacetQuery:
    """As `facets` would be asked, so that both offer the same."""
    aggregation = question.aggregation
    selection = Selection(aggregation.target)
    query, *filters = map(selection.take_from, (aggregation.query, *aggregation.filters))
    if not selection.is_valid:
        selection = Selection(aggregation.target)
        query, *filters = aggregation.query, *aggregation.filters
    options = FacetOptions(
        size=min(aggregation.size + len(set(selection.excluded)), MAX_SIZE),
        selected=selection.selected,
        excluded=selection.excluded,
        group_by=question.collapse_field,
    )
    rest = with_clicks({"query": narrowed(query, filters)}, layouts)["query"]
    return FacetQuery(rest, DEFAULT_HITS, options)


def _within_size(buckets: list[Bucket], question: Question) -> list[Bucket]:
    """The last of the offered keys give way to the clicked ones."""
    by_need = sorted(buckets, key=lambda bucket: bucket.key not in question.clicked)
    kept = {bucket.key for bucket in by_need[: question.aggregation.size]}
    return [bucket for bucket in buckets if bucket.key in kept]


def _rows_search(query: Dsl, buckets: Sequence[Bucket], field: str) -> Dsl:
    counts = {
        "filters": {"filters": [bucket.filter for bucket in buckets]},
        "aggs": {
            "groups": {"cardinality": {"field": field, "precision_threshold": _MOST_PRECISE}},
            "ungrouped": {"missing": {"field": field}},
        },
    }
    # A kNN query with no k of its own takes it from `size`.
    size = DEFAULT_HITS if takes_nearest(query) else 0
    return {"query": query, "size": size, "_source": False, "aggs": {"counts": counts}}


def _rows(counts: Dsl) -> int:
    """All the documents without the field collapse into one row."""
    return int(counts["groups"]["value"] + bool(counts["ungrouped"]["doc_count"]))


def _as_terms(buckets: Sequence[Bucket], question: Question, partial: bool) -> Dsl:
    definition = question.aggregation.definition
    answer = {"meta": definition["meta"]} if "meta" in definition else {}
    listed = [{"key": one.key, "doc_count": one.doc_count, "label": one.label} for one in buckets]
    if question.labels_in_meta:
        labels = {one["key"]: one.pop("label") for one in listed}
        answer["meta"] = {**answer.get("meta", {}), "labels": labels}
    return answer | {
        "doc_count_error_upper_bound": _UNKNOWN_ERROR if partial else 0,
        "sum_other_doc_count": 0,
        "buckets": listed,
    }
