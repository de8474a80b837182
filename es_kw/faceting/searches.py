"""The searches that a query's facets take, and what is made of their answers. No I/O."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

from es_kw.faceting.background import BACKGROUND_DOCUMENTS, Background, background_of
from es_kw.faceting.candidates import Context
from es_kw.faceting.click import click_filter, given_filters, text_filter
from es_kw.faceting.explain import explained
from es_kw.faceting.from_hits import stored_keywords
from es_kw.faceting.from_text import analysed_keywords
from es_kw.faceting.merging import merged
from es_kw.faceting.offer import Offer, hit_weights
from es_kw.faceting.options import DEFAULT_HITS, MAX_HITS, FacetOptions, check_count, check_flag
from es_kw.faceting.requests import Searches
from es_kw.faceting.result import Facets
from es_kw.index.layout import Layout
from es_kw.index.query import (
    Dsl,
    Query,
    check_query,
    is_cheap,
    is_unranked,
    narrowed,
    searched_text,
    takes_nearest,
    text_query,
)
from es_kw.settings import DEFAULT_TARGET
from es_kw.stored import packed_fields

# With no best hits to go by, the subjects come from this many random matches.
RANDOM_HITS = 400
MANY_MATCHES = 6000  # In each shard. Past about this, counting by separate searches is quicker.
BACKGROUND_TIMEOUT = "300ms"  # The documents seen by then are sample enough.
_RANDOM_SCORE = {"random_score": {"seed": 0, "field": "_seq_no"}, "boost_mode": "replace"}


@dataclass(frozen=True, slots=True)
class FacetQuery:
    """What a caller asks, checked before any request."""

    query: Query
    hits: int
    options: FacetOptions
    from_text: bool = False

    def __post_init__(self) -> None:
        check_query(self.query)
        check_count("hits", self.hits, MAX_HITS)
        check_flag("from_text", self.from_text)
        if not isinstance(self.options.weights, str):
            weights = hit_weights(self.options.weights, self.hits)
            object.__setattr__(self, "options", replace(self.options, weights=weights))

    def filter_of(self, layout: Layout, key: str) -> Dsl:
        return (text_filter if self.from_text else click_filter)(key, layout)

    def narrowed_dsl(self, layout: Layout) -> Dsl:
        """The query, with the selected and excluded keys."""
        query = text_query(self.query, layout.groups) if isinstance(self.query, str) else self.query
        filters = {key: self.filter_of(layout, key) for key in self.options.given_keys}
        return narrowed(dict(query), given_filters(self.options, filters))


def search_fragment(target: str = DEFAULT_TARGET) -> Dsl:
    """What to add to a search request, so that its hits can go to `facets_from_hits`."""
    return {"docvalue_fields": list(packed_fields(target))}


def facet_searches(asked: FacetQuery, layout: Layout, background: Background) -> Searches[Facets]:
    """The top hits' keywords, then exact counts of a shortlist."""
    options, query = asked.options, asked.narrowed_dsl(layout)
    answer = yield _top_hits_search(asked, layout, query)
    top, total = answer["hits"]["hits"], answer["hits"]["total"]["value"]
    if asked.from_text:
        stored = analysed_keywords(top, layout)
    else:
        stored = stored_keywords(top, layout.settings.target, layout.settings.options.lang)
    if not isinstance(options.weights, str):
        options = replace(options, weights=list(options.weights)[: len(top)])
    context = Context(searched_text(asked.query), total, background, layout.rules)
    offer = Offer(merged(stored, layout.rules), context, options)

    # Every match has a key that is selected by itself, and none has an excluded key.
    counts = {key: total for group in options.selected if len(group) == 1 for key in group}
    counts |= dict.fromkeys(options.excluded, 0)
    uncounted = [key for key in (*options.selected_keys, *offer.shortlist) if key not in counts]
    filter_of, is_incomplete = cache(partial(asked.filter_of, layout)), is_partial(answer)
    if uncounted:
        is_broad = total > MANY_MATCHES * answer["_shards"]["total"]
        found, is_short = yield from _counts(asked, query, [*map(filter_of, uncounted)], is_broad)
        counts |= zip(uncounted, found, strict=True)
        is_incomplete |= is_short
    unenriched = stored.count(None)
    facets = Facets(
        total=total,
        sampled=len(top) - unenriched,
        buckets=offer.buckets(counts, filter_of),
        unenriched=unenriched,
        exact=not is_incomplete and not takes_nearest(asked.query),
        partial=is_incomplete,
        hit_weights=offer.hit_weights,
    )
    facets = explained(facets, offer, counts)
    facets.note_unread(stored)
    return facets


def background_searches(layout: Layout) -> Searches[Background]:
    """The keywords of a random sample of the whole index."""
    target = layout.settings.target
    search = random_search(layout, {"match_all": {}}, BACKGROUND_DOCUMENTS)
    answer = yield search | {"timeout": BACKGROUND_TIMEOUT}
    stored = stored_keywords(answer["hits"]["hits"], target, layout.settings.options.lang)
    return background_of(
        list(filter(None, merged(stored, layout.rules))), answer["hits"]["total"]["value"]
    )


def random_search(layout: Layout, query: Dsl, size: int) -> Dsl:
    """For the keywords of random matches: the same ones while the index stays the same."""
    shuffled = {"function_score": {"query": query, **_RANDOM_SCORE}}
    return {"query": shuffled, "size": size, "track_total_hits": True, **_only_keywords(layout)}


def is_partial(answer: Mapping[str, Any]) -> bool:
    # A shard that is not assigned counts neither as failed nor as successful.
    shards = answer["_shards"]
    return bool(answer["timed_out"] or shards["successful"] < shards["total"])


def _top_hits_search(asked: FacetQuery, layout: Layout, query: Dsl) -> Dsl:
    body: Dsl = {"query": query, "size": asked.hits, "track_total_hits": True}
    if is_unranked(asked.query) and isinstance(asked.options.weights, str):
        body["query"] = {"function_score": {"query": query, **_RANDOM_SCORE}}
        if asked.hits == DEFAULT_HITS and not asked.from_text:
            body["size"] = RANDOM_HITS
    if asked.options.group_by:
        body["collapse"] = {"field": asked.options.group_by}
    if asked.from_text:
        return body | {"_source": layout.title_paths + layout.text_paths}
    return body | _only_keywords(layout)


def _counts(
    asked: FacetQuery, query: Dsl, filters: Sequence[Dsl], is_broad: bool
) -> Searches[tuple[list[int], bool]]:
    """How many of the query's matches pass each filter, and whether some shard did not say."""
    # An aggregation tries every filter on every match. A search of its own skips to the documents
    # that pass the filter, but it pays again for reaching each shard and for preparing the query.
    if is_broad and is_cheap(asked.query):
        each = {"size": 0, "track_total_hits": True}
        answers = yield [{"query": {"bool": {"filter": [query, one]}}, **each} for one in filters]
        if answers:
            return [one["hits"]["total"]["value"] for one in answers], any(map(is_partial, answers))
    answer = yield _count_search(asked, query, filters)
    buckets = answer["aggregations"]["counts"]["buckets"]
    return [one["doc_count"] for one in buckets], is_partial(answer)


def _count_search(asked: FacetQuery, query: Dsl, filters: Sequence[Dsl]) -> Dsl:
    body = {
        "query": query,
        "track_total_hits": False,
        "aggs": {"counts": {"filters": {"filters": filters}}},
    }
    if takes_nearest(asked.query):
        # A query with no k of its own takes it from `size`.
        return body | {"size": asked.hits, "stored_fields": "_none_"}
    return body | {"size": 0}


def _only_keywords(layout: Layout) -> Dsl:
    # Without "_none_" the server decompresses each hit's whole source.
    return {"stored_fields": "_none_", **search_fragment(layout.settings.target)}
