"""The two requests around the ranking: the top hits' keywords, then exact counts of the chosen."""

import threading
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from es_kw.errors import EsKwError, UsageError
from es_kw.faceting.catalog import Catalog, Layout, Scope, catalog_for
from es_kw.faceting.choice import Context
from es_kw.faceting.from_hits import hit_weights, key_filter, stored_keywords, summarise
from es_kw.faceting.from_text import analysed_keywords
from es_kw.faceting.options import (
    DEFAULT_HITS,
    DEFAULT_SIZE,
    MAX_HITS,
    FacetOptions,
    check_count,
    strings,
)
from es_kw.faceting.result import Bucket, Facets
from es_kw.index.query import (
    Dsl,
    Query,
    check_query,
    phrase_query,
    takes_nearest,
    text_of,
    text_query,
)
from es_kw.index.transport import AnyClient, Client, as_client, path_of
from es_kw.settings import DEFAULT_TARGET
from es_kw.stored import meta_field

# A facet with fewer matches than both of these is minor.
MINOR_COUNT, MINOR_SHARE = 5, 1 / 60
# Threads that rank at once spend most of their time handing over the interpreter lock.
_ONE_AT_A_TIME = threading.Lock()


def facets(
    client: AnyClient,
    index: str,
    query: Query,
    hits: int = DEFAULT_HITS,
    size: int = DEFAULT_SIZE,
    selected: Collection[str] = (),
    *,
    from_text: bool = False,
    target: str | None = None,
    fields: Iterable[str] = (),
    title_field: str | None = None,
    **options: Any,
) -> Facets:
    """Facets for a person's text or a query clause, from the keywords of its top `hits`.

    `options` are `method`, `similarity`, `raw`, `block` and `weights`: see `FacetOptions`.
    `from_text` analyses the hits' text now, so the index need not be enriched.
    `target`, `fields` and `title_field` replace the index's recorded settings.
    """
    if not isinstance(index, str) or not index.strip():
        raise UsageError(f"index must be the name of an index or an alias, not {index!r:.60}.")
    scope = Scope(index, target, strings("fields", fields), title_field)
    chosen = FacetOptions(size=size, selected=selected, **options)
    return FacetSearch(as_client(client), scope, query, hits, chosen, from_text).run()


def search_fragment(target: str = DEFAULT_TARGET) -> Dsl:
    """What to add to a search request, so that its hits can go to `facets_from_hits`."""
    return {"docvalue_fields": [meta_field(target)]}


@dataclass(slots=True)
class FacetSearch:
    """One call. Every request names `scope.name`, so an alias's filter always applies."""

    client: Client
    scope: Scope
    query: Query
    hits: int
    options: FacetOptions
    from_text: bool = False

    def __post_init__(self) -> None:
        check_query(self.query)
        check_count("hits", self.hits, MAX_HITS)
        if not isinstance(self.options.weights, str):
            self.options = replace(
                self.options, weights=hit_weights(self.options.weights, self.hits)
            )

    def run(self) -> Facets:
        catalog = catalog_for(self.client, self.scope)
        if self.from_text or catalog.layout.enriched:
            result = self._facets(catalog)
            if result.sampled:
                return result
        # Nothing to go on may mean that the index has changed in the last moment.
        current = catalog_for(self.client, self.scope, reread=True)
        if not (self.from_text or current.layout.enriched):
            raise EsKwError(
                f"'{self.scope.name}' has no keywords in '{current.layout.settings.target}'. "
                f"Run es-kw reindex {self.scope.name} first, or use --from-text."
            )
        return result if current is catalog else self._facets(current)

    def narrowed_dsl(self, layout: Layout) -> Dsl:
        """The query and the selected keys."""
        query = text_query(self.query, layout.groups) if isinstance(self.query, str) else self.query
        filters = [self._filter(layout, key) for key in self.options.selected]
        return {"bool": {"must": query, "filter": filters}} if filters else dict(query)

    def send(self, body: Dsl) -> dict[str, Any]:
        answer: dict[str, Any] = self.client.json("POST", path_of(self.scope.name, "_search"), body)
        return answer

    def _filter(self, layout: Layout, key: str) -> Dsl:
        if self.from_text:
            return phrase_query(key, layout.groups)
        return key_filter(layout.settings.target, key)

    def _facets(self, catalog: Catalog) -> Facets:
        layout, options = catalog.layout, self.options
        target, query = layout.settings.target, self.narrowed_dsl(layout)
        # Without "_none_" the server decompresses each hit's whole source.
        fetch = {"stored_fields": "_none_", **search_fragment(target)}
        if self.from_text:
            fetch = {"_source": layout.title_paths + layout.text_paths}
        answer = self.send({"query": query, "size": self.hits, "track_total_hits": True, **fetch})
        top, total = answer["hits"]["hits"], answer["hits"]["total"]["value"]
        analysed = analysed_keywords(top, layout) if self.from_text else None
        if not isinstance(options.weights, str):
            options = replace(options, weights=list(options.weights)[: len(top)])
        lang = layout.settings.options.lang
        context = Context(text_of(self.query), lang, total, catalog.background)
        # The counts may show some of the chosen keys to be poor.
        spares = 0 if options.raw or total <= len(top) else options.size // 2
        with _ONE_AT_A_TIME:
            stored = analysed or stored_keywords(top, target)
            result = summarise(stored, context, options, target, spares)
        for bucket in result.buckets:
            bucket.filter = self._filter(layout, bucket.key)
        buckets, partly_counted = self._counted(query, result.buckets, total)
        partial = partly_counted or is_partial(answer)
        exact = not partial and not takes_nearest(self.query)
        return replace(result, buckets=buckets, exact=exact, partial=partial)

    def _counted(self, query: Dsl, buckets: list[Bucket], total: int) -> tuple[list[Bucket], bool]:
        """The buckets with their counts over all the matches, and whether a shard was missing."""
        selected = [replace(bucket, doc_count=total) for bucket in buckets if bucket.selected]
        offered = buckets[len(selected) :]
        if not offered:
            return selected, False
        filters = [bucket.filter for bucket in offered]
        if not takes_nearest(self.query):
            # Visits only the matches that hold one of the keys, and scores none.
            query = {"bool": {"filter": [query, {"bool": {"should": filters}}]}}
        counts = {"counts": {"filters": {"filters": filters}}}
        answer = self.send({"query": query, "size": 0, "track_total_hits": False, "aggs": counts})
        for bucket, found in zip(offered, answer["aggregations"]["counts"]["buckets"], strict=True):
            bucket.doc_count = found["doc_count"]
        if not self.options.raw:
            offered = _worth_a_click(offered, total)[: max(0, self.options.size - len(selected))]
        return selected + offered, is_partial(answer)


def _worth_a_click(buckets: list[Bucket], total: int) -> list[Bucket]:
    """Those that narrow the matches, the minor ones last."""
    narrowing = (bucket for bucket in buckets if 0 < bucket.doc_count < total)
    return sorted(
        narrowing, key=lambda bucket: bucket.doc_count < min(MINOR_COUNT, MINOR_SHARE * total)
    )


def is_partial(answer: Mapping[str, Any]) -> bool:
    # A shard that is not assigned counts neither as failed nor as successful.
    shards = answer["_shards"]
    return bool(answer["timed_out"] or shards["successful"] < shards["total"])
