"""es-kw demo"""

import shlex
import signal
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import click

import es_kw
from es_kw.cli.facets import print_facets
from es_kw.cli.files import read_lines
from es_kw.cli.json_lines import read_json_lines
from es_kw.cli.output import format_option, print_json
from es_kw.demo import sample
from es_kw.errors import EsKwError, MissingExtraError, TooLargeError, UsageError
from es_kw.keywords.types import as_document
from es_kw.service.config import DEFAULT_PORT, Config
from es_kw.terminal import printable

if TYPE_CHECKING:
    from es_kw.index.transport import Client

INDEX = "demo"
SUFFIXES = (".txt", ".md", ".markdown", ".rst", ".tex", ".html", ".htm", ".eml")
MAX_CHARS = 500_000_000  # They are all read before the server starts, and it has 1 GB.
Documents = list[dict[str, Any]]


@click.command()
@click.argument("path", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--query", "queries", multiple=True, help="Print this query's facets. Repeatable.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    help="For the search page. 0 takes a free port.",
)
@click.option("--no-serve", is_flag=True, help="Stop after printing the facets.")
@format_option
def demo(
    path: Path | None, queries: tuple[str, ...], port: int, no_serve: bool, output_format: str
) -> None:
    """Try es-kw on a throw-away OpenSearch: a sample, its facets, and a search page.

    PATH replaces the sample with your own documents: a folder of text, Markdown, HTML, LaTeX or
    mail files, or a file of {"title", "text"} JSON lines. They never leave this machine.

    Needs neither Docker nor Java. The first run downloads OpenSearch and a JDK from conda-forge
    into ~/.cache/es-kw (for root, /var/cache/es-kw), or into ES_KW_CACHE_DIR. The server listens
    on loopback, and it and its data are gone when the command ends.

    \b
    Examples:
      es-kw demo
      es-kw demo ~/notes --query budget
    """
    if not find_spec("rattler"):
        raise MissingExtraError("demo")
    from es_kw.demo.server import LocalOpenSearch
    from es_kw.service.server import serve
    from es_kw.web.address import listen

    documents = _read_documents(path) if path else list(sample.articles())
    # With no query, the facets are the main subjects of all the documents.
    queries = queries or (("",) if path else sample.QUERIES)
    if not no_serve:
        listen(Config(indices=[INDEX], port=port)).close()  # If it is taken, say so now.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    click.echo("Starting OpenSearch. The first run downloads it.", err=True)
    with LocalOpenSearch() as server:
        client = es_kw.connect(server.url)
        summary = _tour(client, documents, queries, aloud=output_format == "table")

        def announce(url: str) -> None:
            if output_format == "json":
                print_json({**summary, "opensearch_url": server.url, "url": url})
            else:
                click.echo(_next_steps(url, server.url, queries[0]))

        if not no_serve:
            serve(client, [INDEX], port=port, on_ready=announce)
        elif output_format == "json":
            print_json(summary)


def _read_documents(path: Path) -> Documents:
    documents, size = [], 0
    for document in _files_in(path) if path.is_dir() else read_json_lines(path, _title_and_text):
        documents.append(document)
        if (size := size + sum(map(len, document["text"]))) > MAX_CHARS:
            raise TooLargeError(f"{path} has over {MAX_CHARS:,} characters. Try a part of it.")
    if not documents:
        hint = f" A folder needs {', '.join(SUFFIXES)} files." if path.is_dir() else ""
        raise UsageError(f"{path} has no documents.{hint}")
    return documents


def _title_and_text(record: object, _line: int = 0) -> dict[str, Any]:
    document = as_document(record)
    return {"title": document.title, "text": document.texts}


def _files_in(folder: Path) -> Iterator[dict[str, Any]]:
    other_kinds: Counter[str] = Counter()
    for path in sorted(folder.rglob("*")):
        is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if is_hidden or not path.is_file():
            continue
        if path.suffix.lower() not in SUFFIXES:
            other_kinds[path.suffix.lower() or "no suffix"] += 1
            continue
        try:
            yield _title_and_text("".join(read_lines(path)))
        except EsKwError as error:
            click.echo(printable(f"Left out {path.name}: {error}"), err=True)
    if other_kinds:
        kinds = ", ".join(f"{kind} ({files:,})" for kind, files in other_kinds.most_common())
        click.echo(printable(f"Left out the files of other kinds: {kinds}."), err=True)


def _tour(
    client: "Client", documents: Documents, queries: Sequence[str], aloud: bool
) -> dict[str, Any]:
    from es_kw.demo.loading import load

    click.echo(f"Loading {len(documents):,} documents and extracting their keywords.", err=True)
    load(client, INDEX, documents)
    report = es_kw.reindex(client, INDEX, fields=["text"], title_field="title", workers=1)
    results = {query: es_kw.facets(client, INDEX, query) for query in queries}
    if aloud:
        click.echo(f"Wrote the keywords of {report.written:,} documents into the index.")
        for query, result in results.items():
            click.secho(f"\n$ es-kw facets {INDEX} {printable(shlex.quote(query))}", bold=True)
            print_facets(result)
    facets = {query: result.to_dict() for query, result in results.items()}
    return {"index": INDEX, "reindex": report.to_dict(), "facets": facets}


def _next_steps(page_url: str, cluster_url: str, query: str) -> str:
    # As it was typed, because a virtual environment's commands may not be on the PATH.
    program = shlex.quote(sys.argv[0]) if sys.argv[0].endswith("es-kw") else "es-kw"
    return f"""
Open {page_url}/?q={quote(query)} and click a facet.
The HTTP API is described at {page_url}/docs.

In another terminal:
  {program} facets {INDEX} {printable(shlex.quote(query))} --url {cluster_url}
  {program} status {INDEX} --url {cluster_url}

Ctrl-C stops both servers and deletes the data."""
