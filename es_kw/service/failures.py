"""Errors as HTTP answers. What the cluster said goes to the log, not to the caller."""

import logging
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError

from es_kw.errors import EsKwError, TooLargeError, UsageError
from es_kw.index.failures import ClusterError
from es_kw.service.client import UnavailableError
from es_kw.service.guard import refusal
from es_kw.terminal import printable

log = logging.getLogger("es_kw.service")


async def _unavailable(_: Request, error: UnavailableError) -> Response:
    log.warning("%s", printable(str(error)))
    return refusal(503, "The cluster is not available. Try again.", {"retry-after": "1"})


async def _cluster_failed(_: Request, error: ClusterError) -> Response:
    log.warning("%s", printable(str(error)))
    if error.status == 404:
        return refusal(404, "The cluster has no such index.")
    return refusal(502, "The cluster refused the request. The service's log says why.")


async def _refused(_: Request, error: EsKwError) -> Response:
    status = (
        413 if isinstance(error, TooLargeError) else 400 if isinstance(error, UsageError) else 409
    )
    return refusal(status, str(error))


async def _invalid(_: Request, error: RequestValidationError) -> Response:
    # FastAPI's own answer repeats the input, however large.
    faults = (f"{'.'.join(map(str, one['loc'])):.100}: {one['msg']}." for one in error.errors()[:4])
    return refusal(422, " ".join(faults))


HANDLERS: dict[Any, Any] = {
    UnavailableError: _unavailable,
    ClusterError: _cluster_failed,
    EsKwError: _refused,
    RequestValidationError: _invalid,
}
