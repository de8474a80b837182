"""es-kw serve"""

import signal
from typing import TYPE_CHECKING, Any

import click

from es_kw.cli.connection import connection_options
from es_kw.cli.facets import block_options
from es_kw.cli.listening import listening_options
from es_kw.cli.output import format_option, print_json
from es_kw.service.config import DEFAULT_PORT, DEFAULT_TIMEOUT_S, Config
from es_kw.terminal import printable

if TYPE_CHECKING:
    from es_kw.index.transport import Client


@click.command(context_settings={"show_default": True})
@click.argument("indices", metavar="INDEX...", nargs=-1, required=True)
@listening_options(DEFAULT_PORT, host_help="Any but loopback needs --token or --public.")
@click.option(
    "--token", envvar="ES_KW_TOKEN", show_envvar=True, help="Bearer token that callers must send."
)
@click.option("--public", is_flag=True, help="Let anyone who can reach --host search.")
@click.option(
    "--show",
    metavar="FIELD",
    multiple=True,
    help="Show only these fields of a hit, not the title and a snippet of each analysed field.",
)
@block_options
@click.option("--group-by", metavar="F", help="Keyword field that the chunks of a document share.")
@click.option("--target", metavar="F", help="Keyword field, if the indices have several.")
@click.option(
    "--timeout",
    "timeout_s",
    type=click.FloatRange(0, 3600, min_open=True),
    default=DEFAULT_TIMEOUT_S,
    help="Seconds to wait for the cluster before answering 503.",
)
@format_option
@connection_options
def serve(
    client: "Client",
    output_format: str,
    block: tuple[str, ...],
    block_file: list[str] | None,
    **settings: Any,
) -> None:
    """Serve facets, search and extraction over HTTP, with a search page at /.

    Callers can reach only the indices or aliases named here. /docs describes the API.

    \b
    Example:
      es-kw serve news blog --port 8000
    """
    from es_kw.service.server import serve as run

    def announce(url: str) -> None:
        if output_format == "json":
            print_json({"url": url})
        else:
            click.echo(f"Search page: {url}/  API: {url}/docs  Stop with Ctrl-C.")

    _check_indices(client, Config(**settings))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    run(client, on_ready=announce, block=[*block, *(block_file or ())], **settings)


def _check_indices(client: "Client", config: Config) -> None:
    """Stop at a wrong name or password. A cluster that is still starting is no reason to."""
    from es_kw.index.failures import ClusterError
    from es_kw.index.transport import path_of

    try:
        for index in config.indices:
            client.request("GET", path_of(index, "_mapping"), timeout_s=config.timeout_s)
    except ClusterError as error:
        if error.status is not None and error.status < 429:
            raise
        click.echo(f"Warning: {printable(str(error))} Answering 503 until then.", err=True)
