"""`es-kw curate`"""

from pathlib import Path
from typing import Any

import click

from es_kw.cli.connection import connection_options
from es_kw.cli.extraction_options import read_list
from es_kw.cli.files import name_of, read_lines
from es_kw.cli.output import format_option, print_json
from es_kw.curation.rule_file import parse_rules, rule_lines
from es_kw.curation.rules import NO_RULES
from es_kw.errors import UsageError
from es_kw.terminal import printable

_FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)


@click.command()
@click.argument("index")
@click.option("--block", metavar="PHRASE", multiple=True, help="Never offer exactly this key.")
@click.option(
    "--block-containing", metavar="PHRASE", multiple=True, help="Offer no key that holds this."
)
@click.option("--block-file", type=_FILE, callback=read_list, help="Keys to block, one a line.")
@click.option(
    "--merge", metavar="'KEY, OTHER'", multiple=True, help="Offer these as one facet, the first."
)
@click.option("--label", metavar="'KEY=LABEL'", multiple=True, help="Show a key in this way.")
@click.option("--file", type=_FILE, help="Add the rules in this file; - for standard input.")
@click.option("--undo", metavar="KEY", multiple=True, help="Drop the rules about this key.")
@click.option("--clear", is_flag=True, help="Drop all the rules. With --file, replace them.")
@click.option("--export", is_flag=True, help="Print all the rules, as a file for --file.")
@click.option("--dry-run", is_flag=True, help="Print what would change, and record nothing.")
@click.option("--target", metavar="F", help="Keyword field, if the index has several.")
@format_option
@connection_options
def curate(
    block: tuple[str, ...],
    block_file: list[str] | None,
    file: Path | None,
    export: bool,
    output_format: str,
    **options: Any,
) -> None:
    """Block, merge and relabel the facets of INDEX. With no option, list its rules.

    The rules are recorded in the index and apply within seconds. No document is rewritten.

    \b
    Example:
      es-kw curate news --block "press release" --merge "united states, usa" --label "opec=OPEC"
      es-kw curate news --export > rules.txt
    """
    from es_kw.curation.curate import curate as change

    rules = parse_rules(read_lines(file), name_of(file)) if file else NO_RULES
    if file and options["clear"] and not rules:  # As a failed export leaves it.
        raise UsageError(f"{name_of(file)} has no rules. To drop them all, use --clear alone.")
    result = change(block=[*block, *(block_file or ())], rules=rules, **options)
    if output_format == "json":
        print_json(result.to_dict())
        return
    changes = [f"- {line}" for line in result.removed] + [f"+ {line}" for line in result.added]
    for line in rule_lines(result.rules) if export or not changes else changes:
        click.echo(printable(line))
    if not changes:
        summary = f"'{options['index']}' has {len(result.rules):,} rules; nothing changed."
    elif options["dry_run"]:
        summary = "This was a dry run, so nothing is recorded."
    else:
        summary = f"Recorded. '{options['index']}' has {len(result.rules):,} rules."
    for note in (*result.notes, summary):
        click.echo(printable(note), err=True)
