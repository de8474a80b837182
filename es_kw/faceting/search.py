"""`es_kw.facets`: the requests of one call, and a client to carry them."""

from collections.abc import Collection, Iterable
from typing import Any

from es_kw.errors import EsKwError, UsageError
from es_kw.faceting.catalog import (
    Catalog,
    Catalogs,
    Scope,
    catalog_for,
    catalog_requests,
    catalogs_of,
)
from es_kw.faceting.options import DEFAULT_HITS, DEFAULT_SIZE, FacetOptions, check_name, strings
from es_kw.faceting.requests import Requests, carry, sent_to
from es_kw.faceting.result import Facets
from es_kw.faceting.searches import FacetQuery, facet_searches
from es_kw.index.layout import Layout
from es_kw.index.query import Dsl, Query
from es_kw.index.transport import AnyClient, Client, as_client


def facets(
    client: AnyClient,
    index: str,
    query: Query,
    hits: int = DEFAULT_HITS,
    size: int = DEFAULT_SIZE,
    selected: Collection[str | Collection[str]] = (),
    *,
    from_text: bool = False,
    target: str | None = None,
    fields: Iterable[str] = (),
    title_field: str | None = None,
    **options: Any,
) -> Facets:
    """Facets for a person's text or a query clause, from the keywords of its top `hits`.

    A hit must have every key in `selected`, or one of a list among them, and none in `excluded`.
    `options` are `excluded`, `group_by`, `method`, `similarity`, `raw`, `block` and `weights`:
    see `FacetOptions`.
    `from_text` analyses the hits' text now, so the index need not be enriched.
    `target`, `fields` and `title_field` replace the index's recorded settings.
    """
    options.update(from_text=from_text, target=target, fields=fields, title_field=title_field)
    scope, asked = checked_call(index, query, hits, size=size, selected=selected, **options)
    return _facets(as_client(client), scope, asked)


def _facets(client: Client, scope: Scope, asked: FacetQuery) -> Facets:
    known = catalogs_of(client)
    if scope not in known:
        catalog_for(client, scope)
    return carry(client, facet_requests(known, scope, asked))


def checked_call(
    index: str,
    query: Query,
    hits: int,
    *,
    from_text: bool = False,
    target: str | None = None,
    fields: Iterable[str] = (),
    title_field: str | None = None,
    **options: Any,
) -> tuple[Scope, FacetQuery]:
    check_index(index)
    check_name("target", target)
    check_name("title_field", title_field)
    scope = Scope(index, target, strings("fields", fields), title_field)
    return scope, FacetQuery(query, hits, FacetOptions.given(options), from_text)


def check_index(index: object) -> None:
    if not isinstance(index, str) or not index.strip():
        raise UsageError(f"index must be the name of an index or an alias, not {index!r:.60}.")


def facet_requests(known: Catalogs, scope: Scope, asked: FacetQuery) -> Requests[Facets]:
    """All of one call, with no I/O. `known` keeps what was learnt for this caller's next."""

    def searches(catalog: Catalog) -> Requests[Facets]:
        return sent_to(scope.name, facet_searches(asked, catalog.layout, catalog.background))

    catalog = yield from catalog_requests(known, scope)
    if asked.from_text or catalog.layout.enriched:
        result = yield from searches(catalog)
        if result.sampled:
            return result
    # Nothing to go on may mean that the index has changed in the last moment.
    current = yield from catalog_requests(known, scope, reread=True)
    if not (asked.from_text or current.layout.enriched):
        raise EsKwError(
            f"'{scope.name}' has no keywords in '{current.layout.settings.target}'. "
            f"Run es-kw reindex {scope.name} first, or use --from-text."
        )
    return result if current is catalog else (yield from searches(current))


class FacetSearch:
    """One call through one client, for a caller that also sends searches of its own."""

    def __init__(
        self,
        client: Client,
        scope: Scope,
        query: Query,
        hits: int,
        options: FacetOptions,
        from_text: bool = False,
    ) -> None:
        self.client, self.scope, self.query = client, scope, query
        self._asked = FacetQuery(query, hits, options, from_text)

    def run(self) -> Facets:
        return _facets(self.client, self.scope, self._asked)

    def narrowed_dsl(self, layout: Layout) -> Dsl:
        return self._asked.narrowed_dsl(layout)
