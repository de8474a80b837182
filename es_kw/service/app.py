"""The routes."""

from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Body, FastAPI, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest

from es_kw.connector.enrich import enrich as enrich_actions
from es_kw.errors import UsageError
from es_kw.faceting.catalog import Scope, catalog_for
from es_kw.faceting.options import FacetOptions
from es_kw.faceting.result import Facets
from es_kw.faceting.search import FacetSearch
from es_kw.index.transport import AnyClient, as_client
from es_kw.service import schemas
from es_kw.service.client import ImpatientClient
from es_kw.service.config import Config
from es_kw.service.failures import HANDLERS
from es_kw.service.guard import Guard
from es_kw.service.hits import page_of_hits
from es_kw.service.metrics import Metrics
from es_kw.stored import meta_field

STATIC = Path(__file__).with_name("static")
_EXAMPLE = {"title": "Heat pumps", "text": "A heat pump warms the house with little power."}

router = APIRouter()


def create_app(client: AnyClient, config: Config) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from a CDN.
    app = FastAPI(
        title="es-kw",
        summary="Keywords and keyword facets for Elasticsearch and OpenSearch.",
        version=version("es-kw"),
        docs_url=None,
        redoc_url=None,
        exception_handlers=HANDLERS,
    )
    app.state.config = config
    app.state.client = ImpatientClient(as_client(client), config.timeout_s)
    app.state.registry = CollectorRegistry()
    app.include_router(router)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.add_middleware(Guard, config)
    app.add_middleware(Metrics, app.state.registry)
    return app


@router.get("/indices/{index}/facets", response_model=Facets)
def facets(
    request: Request, index: str, params: Annotated[schemas.FacetParams, Query()]
) -> Response:
    """The keywords that narrow a query's hits, with exact counts."""
    return _json(_facet_search(request, index, params).run())


@router.get("/indices/{index}/search", response_model=schemas.SearchAnswer)
def search(
    request: Request, index: str, params: Annotated[schemas.SearchParams, Query()]
) -> Response:
    """A page of ten hits with highlighted snippets, and the query's facets."""
    facet_search = _facet_search(request, index, params)
    found = facet_search.run()
    hits, partial = page_of_hits(facet_search, params.page, request.app.state.config.show)
    found = replace(found, partial=True, exact=False) if partial else found
    return _json(schemas.SearchAnswer(found.total, hits, found))


@router.post("/indices/{index}/enrich", response_model=dict[str, list[str] | str])
def enrich(
    request: Request, index: str, document: Annotated[dict[str, Any], Body(examples=[_EXAMPLE])]
) -> Response:
    """Both stored fields for a document, under this index's settings. Add them and index it."""
    client, scope = request.app.state.client, _scope(request, index)
    target = catalog_for(client, scope).layout.settings.target
    [action] = enrich_actions(client, index, [{"_source": document}], target=target)
    return _json({field: action["_source"][field] for field in (target, meta_field(target))})


@router.post("/extract", response_model=schemas.Extracted | schemas.ManyExtracted)
def extract(
    body: Annotated[schemas.OneDocument | schemas.ManyDocuments, Body(examples=[_EXAMPLE])],
) -> Response:
    """The keywords of one document, or of each of `documents`, in order."""
    from es_kw.keywords.api import extract_many  # Imports Numba.

    given = [body] if isinstance(body, schemas.OneDocument) else body.documents
    documents = [schemas.DocumentIn(text=one) if isinstance(one, str) else one for one in given]
    texts = [{"title": one.title, "text": one.text} for one in documents]
    found = extract_many(texts, top=body.top, method=body.method, lang=body.lang)
    answers = [{"id": one.id, "keywords": its} for one, its in zip(documents, found, strict=True)]
    return _json(answers[0] if isinstance(body, schemas.OneDocument) else {"documents": answers})


@router.get("/indices")
async def indices(request: Request) -> list[str]:
    """The names that this service answers for."""
    return list(request.app.state.config.indices)


@router.get("/healthz")
def healthz(request: Request) -> dict[str, str]:
    """200 while the cluster answers, otherwise 503."""
    with suppress(UsageError):  # An index that awaits its first reindex is no outage.
        catalog_for(request.app.state.client, _scope(request, request.app.state.config.indices[0]))
    return {"status": "ok"}


@router.get("/metrics", response_class=Response)
async def metrics(request: Request) -> Response:
    """Request counts and latencies, for Prometheus."""
    return Response(generate_latest(request.app.state.registry), media_type=CONTENT_TYPE_LATEST)


@router.get("/", include_in_schema=False)
async def search_page() -> FileResponse:
    return FileResponse(STATIC / "search.html")


@router.get("/docs", include_in_schema=False)
async def docs_page() -> FileResponse:
    return FileResponse(STATIC / "docs.html")


def _scope(request: Request, index: str) -> Scope:
    config: Config = request.app.state.config
    if index not in config.indices:
        raise HTTPException(
            404, "That index is not served here. GET /indices lists those that are."
        )
    return Scope(index, config.target)


def _facet_search(request: Request, index: str, params: schemas.FacetParams) -> FacetSearch:
    options = FacetOptions(
        size=params.size,
        selected=params.select,
        method=params.method,
        similarity=params.similarity,
        weights=params.weights,
        raw=params.raw,
        block=request.app.state.config.block,
    )
    scope = _scope(request, index)
    return FacetSearch(request.app.state.client, scope, params.q, params.hits, options)


def _json(value: object) -> Response:
    # FastAPI would first validate and copy the answer.
    return Response(msgspec.json.encode(value), media_type="application/json")
