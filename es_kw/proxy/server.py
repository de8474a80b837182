"""Starting the proxy."""

from collections.abc import Callable
from functools import partial

from es_kw.errors import MissingExtraError
from es_kw.languages import LANGUAGES
from es_kw.languages.morphology import load_tables
from es_kw.proxy.config import ProxyConfig
from es_kw.warm_up import warm_faceting

try:
    from uvicorn import Server

    from es_kw.proxy.app import ProxyApp
    from es_kw.proxy.upstream import Upstream
    from es_kw.web.connections import ConnectionLimits, bounded_server
    from es_kw.web.processes import run_server
except ModuleNotFoundError as error:
    raise MissingExtraError("serve") from error

# Applications keep pools of idle connections, and may produce a bulk body as they send it.
LIMITS = ConnectionLimits(idle_s=600, stall_s=60, min_bytes_per_s=100)


def run_proxy(config: ProxyConfig, on_ready: Callable[[str], object] | None = None) -> None:
    """Until Ctrl-C. `on_ready` is given the proxy's URL."""
    # A wrong option is told here, not by a dying worker.
    Upstream(config.url, config.ca_file, config.fingerprint)
    run_server(partial(_warm_server, config), config, config.workers, on_ready)


def proxy_server(app: ProxyApp) -> Server:
    return bounded_server(app, LIMITS, server_header=False, date_header=False)


def _warm_server(config: ProxyConfig) -> Server:
    app = ProxyApp(config)
    app.ingest.warm_up()
    load_tables(*LANGUAGES)  # A click's filter may need any of them.
    warm_faceting()
    return proxy_server(app)
