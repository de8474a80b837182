"""What each call does, as blocking functions that a thread or the helper process can run."""

import time
from dataclasses import replace

import msgspec

from es_kw.connector.enricher import Enricher
from es_kw.errors import NotEnrichedError
from es_kw.faceting.catalog import Scope, catalog_for
from es_kw.faceting.options import FacetOptions
from es_kw.faceting.search import FacetSearch
from es_kw.index.layout import Layout
from es_kw.index.transport import Client, path_of
from es_kw.keywords.api import extract_many
from es_kw.keywords.extractor import extractor_for
from es_kw.keywords.types import Document
from es_kw.languages import LANGUAGES
from es_kw.languages.morphology import load_tables
from es_kw.service import schemas
from es_kw.service.config import Config
from es_kw.service.hits import HitReader
from es_kw.service.validation import InvalidRequestError, json_object, validated
from es_kw.warm_up import load_extractor, warm_faceting
from es_kw.web.client import ImpatientClient

ENRICHER_FRESH_S = 60.0  # It is made again sooner if the index's layout changes.


def warm_up() -> None:
    """Compile the extractor and the ranking and load their tables now, not while callers wait."""
    load_extractor()
    load_tables(*LANGUAGES)  # A key's filter may need any of them.
    warm_faceting()


class Calls:
    """Each answers with encoded JSON."""

    def __init__(self, client: Client, config: Config) -> None:
        self._client = ImpatientClient(client, config.timeout_s)
        self._config = config
        self._hits = HitReader(self._client, config.show)
        self._enrichers: dict[str, tuple[Enricher, Layout, float]] = {}

    def facets(self, index: str, params: schemas.FacetParams) -> bytes:
        return msgspec.json.encode(self._facet_search(index, params).run())

    def search(self, index: str, params: schemas.SearchParams) -> bytes:
        search = self._facet_search(index, params)
        found = search.run()
        hits, partial = self._hits.page(search, self._layout(index), params.page)
        found = replace(found, partial=True, exact=False) if partial else found
        return msgspec.json.encode(schemas.SearchAnswer(found.total, hits, found))

    def document(self, index: str, params: schemas.DocumentParams) -> bytes:
        found = self._hits.document(index, self._layout(index), params.id, params.within)
        return msgspec.json.encode(found)

    def enrich(self, index: str, body: bytes) -> bytes:
        enricher, source = self._enricher(index), json_object(body, spelled_numbers=True)
        if not enricher.has_text_field(source):
            paths = ", ".join(enricher.paths)
            raise InvalidRequestError(f"body: it has none of the analysed fields ({paths}).")
        [values] = enricher.values([source])
        # The caller only adds fields, so those of an earlier text are emptied.
        emptied = dict.fromkeys(enricher.resolved.outdated(source, values), ())
        return msgspec.json.encode(emptied | values)

    def extract(self, body: bytes) -> bytes:
        given = json_object(body)
        if "documents" in given:
            many = validated(schemas.ManyDocuments, given)
            return msgspec.json.encode({"documents": _extracted(many.documents, many)})
        one = validated(schemas.OneDocument, given)
        return msgspec.json.encode(_extracted([one], one)[0])

    def check_ready(self, index: str) -> None:
        """Raise what a search of this index, or enriching for it, would raise."""
        layout = self._layout(index)
        if not layout.enriched:
            raise NotEnrichedError(index)
        extractor_for(msgspec.structs.replace(layout.settings.options, model=None)).run(
            [Document("", ["ready"])]
        )
        # A closed index still has a mapping.
        self._client.request("POST", path_of(index, "_search"), {"query": {"match_none": {}}})

    def _enricher(self, index: str) -> Enricher:
        layout, now = self._layout(index), time.monotonic()
        enricher, made_for, due = self._enrichers.get(index, (None, None, now))
        if enricher is None or made_for != layout or now >= due:
            enricher = Enricher.of(self._client, index, target=self._config.target)
            self._enrichers[index] = enricher, layout, now + ENRICHER_FRESH_S
        return enricher

    def _layout(self, index: str) -> Layout:
        return catalog_for(self._client, Scope(index, self._config.target)).layout

    def _facet_search(self, index: str, params: schemas.FacetParams) -> FacetSearch:
        options = FacetOptions(
            size=params.size,
            selected=[*params.select, params.any] if params.any else params.select,
            excluded=params.exclude,
            group_by=self._config.group_by,
            method=params.method,
            similarity=params.similarity,
            weights=params.weights,
            raw=params.raw,
            block=self._config.block,
        )
        scope = Scope(index, self._config.target)
        return FacetSearch(self._client, scope, params.q, params.hits, options)


def _extracted(
    documents: list[schemas.DocumentIn], options: schemas.ExtractOptions
) -> list[dict[str, object]]:
    texts = [{"title": one.title, "text": one.text} for one in documents]
    chosen = options.model_dump(include=set(schemas.ExtractOptions.model_fields))
    found = extract_many(texts, **chosen)
    return [{"id": one.id, "keywords": its} for one, its in zip(documents, found, strict=True)]
