"""`es-kw keywords`"""

from itertools import groupby, islice
from typing import TYPE_CHECKING, Any

import click

from es_kw.cli.connection import connection_options
from es_kw.cli.output import format_option, print_json, print_table
from es_kw.faceting.options import MAX_SIZE
from es_kw.terminal import printable

if TYPE_CHECKING:
    from es_kw.curation.suggestions import Suggestion
    from es_kw.curation.survey import Survey

SHOWN_OF_A_KIND = 5


@click.command()
@click.argument("index")
@click.argument("query", default="")
@click.option("--since", metavar="TIME", help="From 2024-05, 2024-05-31, or 7d for a week ago.")
@click.option("--until", metavar="TIME", help="Up to and including this.")
@click.option("--time-field", metavar="F", help="Date field, if the index has several.")
@click.option(
    "--size",
    type=click.IntRange(1, MAX_SIZE),
    default=20,
    show_default=True,
    help="Keywords to print.",
)
@click.option("--suggest", is_flag=True, help="Print only the suggestions, as a file for curate.")
@click.option("--target", metavar="F", help="Keyword field, if the index has several.")
@format_option
@connection_options
def keywords(suggest: bool, output_format: str, **options: Any) -> None:
    """Print the main keywords of INDEX, and rules that would mend its facets.

    With QUERY or a time range, print the keywords that stand out there.
    The exit status is 1 if some shards did not answer.

    \b
    Example:
      es-kw keywords news --since 7d
      es-kw keywords news --suggest > rules.txt
    """
    from es_kw.curation.survey import index_keywords

    survey = index_keywords(**options)
    if output_format == "json":
        print_json(survey.to_dict())
    elif suggest:
        _print_rules(survey.suggestions, "")
        for note in survey.notes:
            click.echo(note, err=True)
    else:
        _print_keywords(survey)
        if survey.suggestions and survey.total == survey.documents:
            count = len(survey.suggestions)
            click.echo(f"\nSuggested rules: {count}. --suggest prints them all, for curate --file.")
            _print_rules(_first_of_each_kind(survey.suggestions), "  ")
    if survey.partial:
        raise SystemExit(1)


def _print_keywords(survey: "Survey") -> None:
    if survey.total == survey.documents:
        click.echo(f"Documents: {survey.total:,}; keywords from {survey.sampled:,}")
        headers = ["Keyword", "Documents", "Key"]
        rows = [[one.label, one.doc_count, one.key] for one in survey.keywords]
    else:
        matches = f"{survey.total:,} of {survey.documents:,}"
        click.echo(f"Hits: {matches}; keywords from {survey.sampled:,}")
        headers = ["Keyword", "Hits", "In index", "Lift", "Key"]
        rows = [
            [one.label, one.doc_count, one.index_count, one.lift, one.key]
            for one in survey.keywords
        ]
    if rows:
        print_table(headers, rows)
    for note in survey.notes:
        click.echo(note)


def _first_of_each_kind(suggestions: list["Suggestion"]) -> list["Suggestion"]:
    kinds = groupby(suggestions, lambda one: one.kind)
    return [one for _, some in kinds for one in islice(some, SHOWN_OF_A_KIND)]


def _print_rules(suggestions: list["Suggestion"], indent: str) -> None:
    for one in suggestions:
        click.echo(printable(f"{indent}{one.rule}  # {one.reason}"))
