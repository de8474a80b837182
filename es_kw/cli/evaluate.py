"""`es-kw evaluate`."""

from typing import TYPE_CHECKING, Any

import click
from msgspec.structs import astuple

from es_kw.cli.connection import connection_options
from es_kw.cli.extraction_options import extraction_options
from es_kw.cli.output import format_option, print_json, print_table
from es_kw.cli.tagged_input import tagged_input, tagged_input_options
from es_kw.options import METHODS

if TYPE_CHECKING:
    from es_kw.tuning.evaluation import Evaluation

_SHOWN_PHRASES = 4  # Of a document's tags and keywords, in the table.


@click.command()
@tagged_input_options
@extraction_options([method for method in METHODS if method != "tfidf"], top=10)
@format_option
@connection_options
def evaluate(output_format: str, **arguments: Any) -> None:
    """Extract keywords from the tagged documents of INDEX or of a file, and compare with the tags.

    Tags are a list, or one string with commas or semicolons. The settings that INDEX has recorded
    apply, apart from --top. Nothing is written.

    \b
    Examples:
      es-kw evaluate news --tags-field tags
      es-kw evaluate --jsonl articles.jsonl --model news.model
    """
    given = tagged_input(**arguments)
    from es_kw.tuning.evaluation import evaluate_tagged

    found = evaluate_tagged(*given)
    if output_format == "json":
        print_json(found.to_dict())
    else:
        _print_evaluation(found)


def _print_evaluation(found: "Evaluation") -> None:
    click.echo(f"The top {found.top} keywords of {found.documents:,} tagged documents.")
    if found.untagged:
        click.echo(f"Left out for having no tags: {found.untagged:,}.")
    if found.unsupported:
        click.echo(f"Scored 0 for a language that es-kw cannot analyse: {found.unsupported:,}.")
    click.echo()
    baselines = [(method, *astuple(scores)) for method, scores in found.baselines.items()]
    own = (found.method, found.precision, found.recall, found.f1)
    print_table(("method", "precision", "recall", "F1"), [own, *baselines])
    if found.most_missed:
        click.echo()
        print_table(("most missed tag", "missed", "of"), map(astuple, found.most_missed))
    click.echo()
    print_table(
        ("worst document", "F1", "tags", "keywords"),
        [(one.id, one.f1, _first_few(one.tags), _first_few(one.keywords)) for one in found.worst],
    )


def _first_few(phrases: list[str]) -> str:
    return "; ".join(phrases[:_SHOWN_PHRASES]) + ("; …" if len(phrases) > _SHOWN_PHRASES else "")
