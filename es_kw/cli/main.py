"""The command group, and the one place where errors become exit statuses."""

import atexit
import gc
from importlib import import_module
from typing import Any

import click

from es_kw.errors import EsKwError
from es_kw.terminal import printable

# Each with its line in --help, which would otherwise have to import every command.
COMMANDS = {
    "demo": "Try es-kw on a throw-away OpenSearch.",
    "extract": "Print the keywords of files or of standard input.",
    "reindex": "Write each document's keywords into an index.",
    "watch": "Reindex, then follow the index's changes until stopped.",
    "facets": "Print the keywords that narrow a query's hits.",
    "keywords": "Print an index's main keywords, and what looks wrong in them.",
    "curate": "Block, merge and relabel an index's facets.",
    "evaluate": "Score the keywords against tags that people gave.",
    "tune": "Learn from your tags, and write a model.",
    "status": "Show an index's settings, and how much of it is done.",
    "remove": "Take es-kw's values out of an index again.",
    "serve": "Serve facets, search and extraction over HTTP.",
    "proxy": "Stand in for the cluster, adding keywords and facets.",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"es_kw.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except EsKwError as error:
            click.echo(f"Error: {printable(str(error), keep_lines=True)}", err=True)
            ctx.exit(error.exit_status)


@click.group("es-kw", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="es-kw")
def main() -> None:
    """Keywords and keyword facets for Elasticsearch and OpenSearch."""
    # Numba's imports make very many objects that never die. Searching them for cycles, while
    # loading and again at exit, would take a third of a short run.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
