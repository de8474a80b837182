"""The checks that every request passes before a route sees it."""

from hmac import compare_digest

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from es_kw.service.config import MAX_BODY_BYTES, Config

# These hold nothing from the cluster, and a browser must load the page to ask for the token.
_OPEN_PATHS = {"/", "/docs", "/openapi.json", "/healthz"}
_TOO_LARGE = f"The body is over {MAX_BODY_BYTES:,} bytes. Send fewer or smaller documents."
_SAFE_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
]


def refusal(status: int, detail: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, status, headers)


class Guard:
    def __init__(self, app: ASGIApp, config: Config) -> None:
        self._app = app
        self._config = config

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_BODY_BYTES:  # A chunked body declares no length.
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_SAFE_HEADERS]
            await send(message)

        app = self._refusal(scope["path"], Headers(scope=scope)) or self._app
        await app(scope, receive_within_limit, send_safely)

    def _refusal(self, path: str, headers: Headers) -> Response | None:
        if not self._config.accepts_host(headers.get("host", "")):
            return refusal(400, "Unknown Host header. Start the service with --allow-host NAME.")
        is_open = path in _OPEN_PATHS or path.startswith("/static/")
        if not is_open and not self._is_authorised(headers.get("authorization", "")):
            detail = "Send the service's token as 'Authorization: Bearer TOKEN'."
            return refusal(401, detail, {"www-authenticate": "Bearer"})
        if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return refusal(413, _TOO_LARGE)
        return None

    def _is_authorised(self, header: str) -> bool:
        if self._config.token is None:
            return True
        scheme, _, token = header.partition(" ")
        matches = compare_digest(token.strip().encode(), self._config.token.encode())
        return matches and scheme.lower() == "bearer"
