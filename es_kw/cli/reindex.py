"""`es-kw reindex`"""

from typing import Any

import click

import es_kw
from es_kw.cli.connection import connection_options
from es_kw.cli.output import format_option
from es_kw.cli.runs import asking, enrich_options, finish, progress_bar


@click.command()
@click.argument("index")
@enrich_options
@click.option(
    "--dry-run", is_flag=True, help="Show the keywords of a few documents; write nothing."
)
@format_option
@connection_options
def reindex(output_format: str, **options: Any) -> None:
    """Write each document's keywords into INDEX.

    INDEX is an index, an alias, a pattern or a data stream. The first run records its settings
    there, so later runs need only the name, and do only what is new, changed or failed. A run that
    was killed goes on where it stopped.

    \b
    Example:
      es-kw reindex news --field text --title-field title
    """
    with progress_bar("Documents") as progress:
        report = asking(es_kw.reindex, progress=progress, **options)
    finish(report, output_format)
