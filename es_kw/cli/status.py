"""`es-kw status`"""

from typing import Any

import click
import msgspec

import es_kw
from es_kw.cli.connection import connection_options
from es_kw.cli.output import format_option, print_json, print_table
from es_kw.cli.runs import SHOWN_FAILURES, target_option
from es_kw.errors import NotEnrichedError
from es_kw.settings import Settings
from es_kw.terminal import printable

_COLUMNS = ("index", "documents", "enriched", "empty", "pending", "failed")


@click.command()
@click.argument("index")
@target_option
@click.option(
    "--template",
    is_flag=True,
    help="Print instead the component template that gives new indices the fields and settings.",
)
@format_option
@connection_options
def status(template: bool, output_format: str, **options: Any) -> None:
    """Show the settings of INDEX, and how many documents are enriched, empty, pending or failed.

    \b
    Example:
      es-kw status news
    """
    from es_kw.connector.status import template_for

    if template:
        print_json(template_for(**options))
        return
    found = es_kw.status(**options)
    if output_format == "json":
        print_json(found.to_dict())
    else:
        print_table(_COLUMNS, [[getattr(one, name) for name in _COLUMNS] for one in found.indices])
        click.echo()
        if found.settings:
            print_table(["setting", "value"], _rows(found.settings))
        else:
            click.echo(printable(str(NotEnrichedError(found.index))))
        for failure in found.failures[:SHOWN_FAILURES]:
            click.echo(printable(str(failure)))


def _rows(settings: Settings) -> list[tuple[str, str]]:
    values = msgspec.structs.asdict(settings) | msgspec.structs.asdict(settings.options)
    values |= {
        "fields": ", ".join(settings.fields),
        "versioning": settings.versioning or "kept as they are",
    }
    return [
        (
            name.replace("_", " "),
            f"{len(value)} entries" if isinstance(value, tuple) else str(value),
        )
        for name, value in values.items()
        if value and name != "options"
    ]
