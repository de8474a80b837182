"""Starting the service."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from es_kw.errors import MissingExtraError, UsageError
from es_kw.index.transport import AnyClient, as_client
from es_kw.service.config import Config

try:
    from uvicorn import Server

    from es_kw.service.app import create_app
    from es_kw.service.calls import warm_up
    from es_kw.web.connections import ConnectionLimits, bounded_server
    from es_kw.web.processes import run_server
except ModuleNotFoundError as error:
    raise MissingExtraError("serve") from error

LIMITS = ConnectionLimits(idle_s=5, stall_s=10, min_bytes_per_s=10_000)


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
    run_server(partial(http_server, client, config), config, config.workers, on_ready)


def http_server(client: AnyClient, config: Config) -> Server:
    warm_up()
    return bounded_server(create_app(as_client(client), config), LIMITS)
