"""es-kw proxy"""

import signal
from typing import Any

import click

from es_kw.cli.listening import listening_options
from es_kw.cli.output import format_option, print_json
from es_kw.proxy.config import DEFAULT_MAX_BODY_MIB, DEFAULT_PORT, ProxyConfig


@click.command(context_settings={"show_default": True})
@click.option(
    "--url",
    envvar="ES_KW_URL",
    show_envvar=True,
    required=True,
    multiple=True,
    help="A node of the cluster; repeat it for several. No credentials: each caller sends its own.",
)
@click.option(
    "--ca-file",
    envvar="ES_KW_CA_FILE",
    show_envvar=True,
    help="PEM file of the authority that signed the cluster's certificate.",
)
@click.option(
    "--fingerprint",
    envvar="ES_KW_FINGERPRINT",
    show_envvar=True,
    help="SHA-256 of the cluster's or its authority's certificate.",
)
@listening_options(DEFAULT_PORT, host_help="Whoever can reach it can reach the cluster.")
@click.option("--target", metavar="F", help="Keyword field, if an index has several.")
@click.option(
    "--max-body",
    "max_body_mib",
    metavar="MIB",
    type=click.IntRange(1),
    default=DEFAULT_MAX_BODY_MIB,
    help="The cluster's http.max_content_length, in MiB.",
)
@format_option
def proxy(output_format: str, **settings: Any) -> None:
    """Stand in for the cluster, with facets in searches and keywords on the way in.

    Point your application at the proxy. All other requests and their answers pass through.

    \b
    Example:
      es-kw proxy --url http://localhost:9200
    """
    from es_kw.proxy.server import run_proxy

    def announce(url: str) -> None:
        if output_format == "json":
            print_json({"url": url})
        else:
            click.echo(f"Point your application at {url}  Stop with Ctrl-C.")

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    run_proxy(ProxyConfig(**settings), announce)
