"""`es-kw remove`"""

from typing import Any

import click

import es_kw
from es_kw.cli import runs
from es_kw.cli.connection import connection_options
from es_kw.cli.output import format_option
from es_kw.errors import UsageError
from es_kw.terminal import printable


@click.command()
@click.argument("index")
@runs.write_options
@format_option
@connection_options
def remove(yes: bool, output_format: str, **options: Any) -> None:
    """Take es-kw's values out of the documents of INDEX again.

    The recorded settings go too, and a running `es-kw watch` stops. The fields stay in the mapping.

    \b
    Example:
      es-kw remove news --yes
    """
    if not yes:
        action = f"This rewrites every enriched document of '{options['index']}' without keywords."
        if not runs.at_terminal():
            raise UsageError(f"{action} Add --yes to go on.")
        click.confirm(f"{printable(action)} Go on?", abort=True, err=True)
    with runs.progress_bar("Documents") as progress:
        report = runs.asking(es_kw.remove, progress=progress, **options)
    runs.finish(report, output_format)
