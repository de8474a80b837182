"""The routes, and the queue in which each request waits."""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, get_origin

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel

from es_kw.errors import EsKwError
from es_kw.faceting.result import Facets
from es_kw.index.transport import Client
from es_kw.service import schemas
from es_kw.service.calls import Calls
from es_kw.service.config import MAX_BODY_BYTES, Config
from es_kw.service.failures import HANDLERS
from es_kw.service.guard import Guard
from es_kw.service.hits import ShownDocument
from es_kw.service.validation import InvalidRequestError, check_parameters
from es_kw.terminal import printable
from es_kw.web.bodies import SMALL_BODY_BYTES, BodyBudget, chunks_of, within
from es_kw.web.metrics import Metrics
from es_kw.web.queues import ProcessQueue, WorkQueue

STATIC = Path(__file__).with_name("static")
SEARCH_THREADS = 40  # They mostly wait for the cluster.
TEXT_THREADS = 4  # They mostly compute.
MAX_WAITING_ORDINARY = 500

log = logging.getLogger("es_kw.service")
router = APIRouter()


def create_app(client: Client, config: Config) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from a CDN.
    app = FastAPI(
        title="es-kw",
        summary="Keywords and keyword facets for Elasticsearch and OpenSearch.",
        version=version("es-kw"),
        docs_url=None,
        redoc_url=None,
        exception_handlers=HANDLERS,
        lifespan=_close_queues,
    )
    calls = Calls(client, config)
    app.state.config = config
    app.state.searches = WorkQueue(calls, width=SEARCH_THREADS, max_waiting=MAX_WAITING_ORDINARY)
    app.state.texts = WorkQueue(calls, width=TEXT_THREADS, max_waiting=MAX_WAITING_ORDINARY)
    app.state.heavy = ProcessQueue(Calls(client, config)) if client.portable else WorkQueue(calls)
    app.state.budget = BodyBudget()
    app.state.metrics = Metrics()
    app.include_router(router)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.add_middleware(Guard, config, app.state.metrics)
    return app


@asynccontextmanager
async def _close_queues(app: FastAPI) -> AsyncIterator[None]:
    yield
    for queue in (app.state.searches, app.state.texts, app.state.heavy):
        queue.close()


def _takes(model: type[BaseModel] | None = None) -> list[Any]:
    """A route's check that it is sent no parameters but the model's."""
    fields = model.model_fields if model else {}
    repeatable = [name for name, field in fields.items() if get_origin(field.annotation) is list]

    async def check(request: Request) -> None:
        check_parameters(request.scope["query_string"], fields, repeatable)

    return [Depends(check)]


async def _served(request: Request, index: str) -> str:
    if index not in request.app.state.config.indices:
        raise HTTPException(
            404, "That index is not served here. GET /indices lists those that are."
        )
    return index


ServedIndex = Annotated[str, Depends(_served)]


@router.get(
    "/indices/{index}/facets", response_model=Facets, dependencies=_takes(schemas.FacetParams)
)
async def facets(
    request: Request, name: ServedIndex, params: Annotated[schemas.FacetParams, Query()]
) -> Response:
    """The keywords that narrow a query's hits, with exact counts."""
    queue = request.app.state.heavy if params.is_heavy() else request.app.state.searches
    return await _answer(request, queue, Calls.facets, name, params)


@router.get(
    "/indices/{index}/search",
    response_model=schemas.SearchAnswer,
    dependencies=_takes(schemas.SearchParams),
)
async def search(
    request: Request, name: ServedIndex, params: Annotated[schemas.SearchParams, Query()]
) -> Response:
    """A page of ten hits with highlighted snippets, and the query's facets."""
    queue = request.app.state.heavy if params.is_heavy() else request.app.state.searches
    return await _answer(request, queue, Calls.search, name, params)


@router.get(
    "/indices/{index}/document",
    response_model=ShownDocument,
    dependencies=_takes(schemas.DocumentParams),
)
async def document(
    request: Request, name: ServedIndex, params: Annotated[schemas.DocumentParams, Query()]
) -> Response:
    """One hit in full, as a reader would see it."""
    return await _answer(request, request.app.state.texts, Calls.document, name, params)


@router.post(
    "/indices/{index}/enrich",
    response_model=dict[str, list[str] | str],
    dependencies=_takes(),
    openapi_extra=schemas.request_body(),
)
async def enrich(request: Request, name: ServedIndex) -> Response:
    """The stored fields for a document, under this index's settings. Add them and index it."""
    return await _answer_to_body(request, Calls.enrich, name)


@router.post(
    "/extract",
    response_model=schemas.Extracted | schemas.ManyExtracted,
    dependencies=_takes(),
    openapi_extra=schemas.request_body(schemas.OneDocument, schemas.ManyDocuments),
)
async def extract(request: Request) -> Response:
    """The keywords of one document, or of each of `documents`, in order."""
    return await _answer_to_body(request, Calls.extract)


@router.get("/indices", dependencies=_takes())
async def indices(request: Request) -> list[str]:
    """The names that this service answers for."""
    return list(request.app.state.config.indices)


@router.get("/healthz", dependencies=_takes())
async def healthz(request: Request) -> dict[str, str]:
    """200 while every call can be answered for every served index, otherwise 503."""
    for index in request.app.state.config.indices:
        try:
            await request.app.state.searches.run(Calls.check_ready, index)
        except EsKwError as error:
            # This route needs no token, so it names no index.
            log.warning("Not ready: %s", printable(str(error)))
            raise HTTPException(503, "Not ready. The service's log says why.") from error
    return {"status": "ok"}


@router.get("/metrics", response_class=Response, dependencies=_takes())
async def metrics(request: Request) -> Any:
    """Request counts and latencies, for Prometheus."""
    return request.app.state.metrics.response()


@router.get("/", include_in_schema=False)
async def search_page() -> FileResponse:
    return FileResponse(STATIC / "search.html")


@router.get("/docs", include_in_schema=False)
async def docs_page() -> FileResponse:
    return FileResponse(STATIC / "docs.html")


async def _answer_to_body(request: Request, call: Callable[..., bytes], *given: str) -> Response:
    # Another site's page can post a form or plain text here, but not JSON.
    media_type = request.headers.get("content-type", "application/json").partition(";")[0]
    if not media_type.strip().lower().endswith(("/json", "+json")):
        raise InvalidRequestError("body: send it with 'Content-Type: application/json'.")
    state, body = request.app.state, bytearray()
    async with state.budget.share() as hold:
        async for chunk in within(MAX_BODY_BYTES, chunks_of(request.receive)):
            body += chunk
            await hold(len(body))
        queue = state.texts if len(body) <= SMALL_BODY_BYTES else state.heavy
        return await _answer(request, queue, call, *given, body)


async def _answer(
    request: Request, queue: WorkQueue, call: Callable[..., bytes], *arguments: object
) -> Response:
    answer = await queue.run(call, *arguments, abandoned=request.is_disconnected)
    return Response(answer, media_type="application/json")
