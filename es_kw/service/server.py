"""Listening for requests."""

import socket
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from es_kw.errors import EsKwError, MissingExtraError, UsageError
from es_kw.faceting.from_hits import facets_from_hits
from es_kw.index.transport import AnyClient, as_client
from es_kw.keywords.types import Keyword
from es_kw.service.config import Config
from es_kw.service.processes import serve_in_processes
from es_kw.settings import DEFAULT_TARGET
from es_kw.stored import meta_field, pack
from es_kw.text.lexicon import lexicon_for

try:
    import uvicorn

    from es_kw.service.app import create_app
except ModuleNotFoundError as error:
    raise MissingExtraError("serve") from error

MAX_CONNECTIONS = 1000  # Past it, a 503 at once is kinder than a growing queue.


def serve(
    client: AnyClient,
    indices: Sequence[str],
    *,
    on_ready: Callable[[str], object] | None = None,
    **settings: Any,
) -> None:
    """Serve until Ctrl-C. `settings` are the fields of `Config`; `on_ready` is given the URL."""
    config = Config(indices=indices, **settings)
    client = as_client(client)
    if config.workers > 1 and not client.portable:
        raise UsageError("This client cannot be sent to other processes. Use es_kw.connect().")
    with listen(config) as listener, suppress(KeyboardInterrupt):

        def announce() -> None:
            if on_ready:
                on_ready(url_of(listener))

        if config.workers > 1:
            serve_in_processes(client, config, listener, announce)
        else:
            server = http_server(client, config)
            announce()
            server.run([listener])


def http_server(client: AnyClient, config: Config) -> uvicorn.Server:
    warm_up()
    return uvicorn.Server(
        uvicorn.Config(
            create_app(client, config),
            log_level="warning",
            access_log=False,  # It would record what people search for.
            ws="none",
            limit_concurrency=MAX_CONNECTIONS,
            timeout_graceful_shutdown=5,
        )
    )


def warm_up() -> None:
    """Load the word tables and compile the ranking now, and not while the first callers wait."""
    lexicon_for("ja")
    values = (pack([Keyword(key, key, 1, 1)], "")[1] for key in ("tide", "tide", "wind"))
    facets_from_hits([{"fields": {meta_field(DEFAULT_TARGET): [value]}} for value in values])


def listen(config: Config) -> socket.socket:
    family = socket.AF_INET6 if ":" in config.host else socket.AF_INET
    try:
        listener = socket.create_server((config.host, config.port), family=family)
    except (OSError, OverflowError) as error:
        raise EsKwError(
            f"Cannot listen on {config.host} port {config.port}: {error}. "
            "Choose another --port or --host."
        ) from error
    # Connections inherit it. Without it, a body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
