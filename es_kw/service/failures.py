"""Errors as HTTP answers. What the cluster said goes to the log, not to the caller."""

import logging
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.requests import ClientDisconnect

from es_kw.errors import EsKwError, TooLargeError, UsageError
from es_kw.index.failures import ClusterError
from es_kw.service.guard import refusal
from es_kw.service.hits import NoDocumentError
from es_kw.service.validation import InvalidRequestError, described
from es_kw.terminal import printable
from es_kw.web.client import UnavailableError
from es_kw.web.queues import BusyError

log = logging.getLogger("es_kw.service")

_STATUSES = (
    (InvalidRequestError, 422),
    (TooLargeError, 413),
    (NoDocumentError, 404),
    (UsageError, 400),
    (ClientDisconnect, 499),  # As nginx records a caller that left. Only /metrics sees it.
    (EsKwError, 409),
)


async def _unavailable(_: Request, error: UnavailableError) -> Response:
    log.warning("%s", printable(str(error)))
    return refusal(503, "The cluster is not available. Try again.", {"retry-after": "1"})


async def _cluster_failed(_: Request, error: ClusterError) -> Response:
    log.warning("%s", printable(str(error)))
    if error.status == 404:
        return refusal(404, "The cluster has no such index.")
    return refusal(502, "The cluster refused the request. The service's log says why.")


async def _busy(_: Request, error: BusyError) -> Response:
    return refusal(503, str(error), {"retry-after": "1"})


async def _refused(_: Request, error: Exception) -> Response:
    return refusal(next(code for kind, code in _STATUSES if isinstance(error, kind)), str(error))


async def _invalid(_: Request, error: RequestValidationError) -> Response:
    return refusal(422, described(error.errors()))


HANDLERS: dict[Any, Any] = {
    UnavailableError: _unavailable,
    ClusterError: _cluster_failed,
    BusyError: _busy,
    EsKwError: _refused,
    ClientDisconnect: _refused,
    RequestValidationError: _invalid,
}
