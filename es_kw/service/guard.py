"""The checks that every request passes before a route sees it, and the record of its answer."""

import time
from hmac import compare_digest

from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from es_kw.service.config import MAX_BODY_BYTES, Config
from es_kw.web.address import UNKNOWN_HOST
from es_kw.web.bodies import too_large
from es_kw.web.metrics import Metrics

# These hold nothing from the cluster, and a browser must load the page to ask for the token.
_OPEN_PATHS = {"/", "/docs", "/openapi.json", "/healthz"}
_SAFE_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
]


def refusal(status: int, detail: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse(
        {"detail": detail.encode(errors="backslashreplace").decode()}, status, headers
    )


class Guard:
    def __init__(self, app: ASGIApp, config: Config, metrics: Metrics) -> None:
        self._app = app
        self._config = config
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started = time.perf_counter()

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_SAFE_HEADERS]
                route = getattr(scope.get("route"), "path", "other")
                self._metrics.record(route, message["status"], time.perf_counter() - started)
            await send(message)

        app = self._refusal(scope["path"], Headers(scope=scope)) or self._app
        await app(scope, receive, send_safely)

    def _refusal(self, path: str, headers: Headers) -> Response | None:
        if not self._config.accepts_host(headers.get("host", "")):
            return refusal(400, UNKNOWN_HOST)
        is_open = path in _OPEN_PATHS or path.startswith("/static/")
        if not is_open and not self._is_authorised(headers.get("authorization", "")):
            detail = "Send the service's token as 'Authorization: Bearer TOKEN'."
            return refusal(401, detail, {"www-authenticate": "Bearer"})
        if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return refusal(413, str(too_large(MAX_BODY_BYTES)))
        return None

    def _is_authorised(self, header: str) -> bool:
        if self._config.token is None:
            return True
        scheme, _, token = header.partition(" ")
        matches = compare_digest(token.strip().encode(), self._config.token.encode())
        return matches and scheme.lower() == "bearer"
