"""es-kw demo"""

import shlex
import signal
import sys
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

import click

import es_kw
from es_kw.cli.facets import print_facets
from es_kw.cli.output import format_option, print_json
from es_kw.errors import MissingExtraError
from es_kw.service.config import DEFAULT_PORT, Config

if TYPE_CHECKING:
    from es_kw.index.transport import Client

INDEX = "demo"
QUERIES = ("thread", "発電")


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    help="For the search page. 0 takes a free port.",
)
@click.option("--no-serve", is_flag=True, help="Stop after printing the facets.")
@format_option
def demo(port: int, no_serve: bool, output_format: str) -> None:
    """Try es-kw on a throw-away OpenSearch: a sample, its facets, and a search page.

    Needs neither Docker nor Java. The first run downloads OpenSearch and a JDK from conda-forge
    into ~/.cache/es-kw (for root, /var/cache/es-kw), or into ES_KW_CACHE_DIR. The server listens
    on loopback, and it and its data are gone when the command ends.

    \b
    Example:
      es-kw demo --port 8080
    """
    if not find_spec("rattler"):
        raise MissingExtraError("demo")
    from es_kw.demo.server import LocalOpenSearch
    from es_kw.service.server import serve
    from es_kw.web.address import listen

    if not no_serve:
        listen(Config(indices=[INDEX], port=port)).close()  # If it is taken, say so now.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    click.echo("Starting OpenSearch. The first run downloads it.", err=True)
    with LocalOpenSearch() as server:
        client = es_kw.connect(server.url)
        summary = _tour(client, aloud=output_format == "table")

        def announce(url: str) -> None:
            if output_format == "json":
                print_json({**summary, "opensearch_url": server.url, "url": url})
            else:
                click.echo(_next_steps(url, server.url))

        if not no_serve:
            serve(client, [INDEX], port=port, on_ready=announce)
        elif output_format == "json":
            print_json(summary)


def _tour(client: "Client", aloud: bool) -> dict[str, Any]:
    from es_kw.demo.sample import load_sample

    click.echo("Loading Python's own docstrings and some articles in Japanese.", err=True)
    load_sample(client, INDEX)
    click.echo("Extracting keywords. The first run also compiles the extractor.", err=True)
    report = es_kw.reindex(client, INDEX, fields=["text"], title_field="title", workers=1)
    results = {query: es_kw.facets(client, INDEX, query) for query in QUERIES}
    if aloud:
        click.echo(f"Wrote the keywords of {report.written:,} documents into the index.")
        for query, result in results.items():
            click.secho(f"\n$ es-kw facets {INDEX} {query}", bold=True)
            print_facets(result)
    facets = {query: result.to_dict() for query, result in results.items()}
    return {"index": INDEX, "reindex": report.to_dict(), "facets": facets}


def _next_steps(page_url: str, cluster_url: str) -> str:
    # As it was typed, because a virtual environment's commands may not be on the PATH.
    program = shlex.quote(sys.argv[0]) if sys.argv[0].endswith("es-kw") else "es-kw"
    return f"""
Open {page_url}/?q={QUERIES[0]} and click a facet. Then try: socket, header, 発酵, 火山.
The HTTP API is described at {page_url}/docs.

In another terminal:
  {program} facets {INDEX} archive --url {cluster_url}
  {program} status {INDEX} --url {cluster_url}

Ctrl-C stops both servers and deletes the data."""
