"""`es-kw evaluate`."""

from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from msgspec.structs import astuple, replace

from es_kw.cli.connection import connection_options
from es_kw.cli.extraction_options import extraction_options
from es_kw.cli.json_lines import read_json_lines
from es_kw.cli.output import format_option, print_json, print_table
from es_kw.errors import UsageError
from es_kw.options import METHODS, Options
from es_kw.tuning.tagged import TAGS_FIELD, as_tagged

if TYPE_CHECKING:
    from es_kw.index.transport import Client
    from es_kw.tuning.evaluation import Evaluation

_SHOWN_PHRASES = 4  # Of a document's tags and keywords, in the table.


@click.command(short_help="Score the keywords against tags that people gave.")
@click.argument("index", required=False)
@click.option(
    "--jsonl",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path),
    help='Read {"id", "title", "text", "keywords"} lines in place of an index.',
)
@click.option("--tags-field", help="The field with the tags. [default with --jsonl: keywords]")
@click.option("--field", "fields", multiple=True, help="A field to analyse. May be repeated.")
@click.option("--title-field", help="The title, or '' for none. [default: title, if it exists]")
@click.option("--target", help="The keyword field whose recorded settings apply.")
@click.option("--limit", type=click.IntRange(1), help="Read only the first so many documents.")
@extraction_options([method for method in METHODS if method != "tfidf"], top=10)
@format_option
@connection_options
def evaluate(
    index: str | None,
    jsonl: Path | None,
    tags_field: str | None,
    limit: int | None,
    output_format: str,
    client: "Client",
    **arguments: Any,
) -> None:
    """Extract keywords from the tagged documents of INDEX or of a file, and compare with the tags.

    Tags are a list, or one string with commas or semicolons. The settings that INDEX has recorded
    apply, apart from --top. Nothing is written.

    \b
    Examples:
      es-kw evaluate news --tags-field tags
      es-kw evaluate --jsonl articles.jsonl
    """
    given = {name: value for name, value in arguments.items() if value not in (None, ())}
    if (index is None) == (jsonl is None):
        raise UsageError("Give either an INDEX or --jsonl FILE.")
    if index is not None:
        from es_kw.cli.tagged_index import read_tagged

        if not tags_field:
            raise UsageError(f"Say which field of '{index}' holds the tags, with --tags-field.")
        tagged, recorded = read_tagged(client, index, tags_field, given)
        options = replace(recorded, top=given.get("top", Options().top))
    elif jsonl is not None:
        if given.keys() & {"fields", "title_field", "target"}:
            raise UsageError(
                "--field, --title-field and --target are for an index. With --jsonl, each line "
                'has "title" and "text".'
            )
        tags_field = tags_field or TAGS_FIELD
        tagged = read_json_lines(jsonl, partial(as_tagged, tags_field=tags_field))
        options = Options(**given)
    from es_kw.tuning.evaluation import evaluate_tagged

    found = evaluate_tagged(islice(tagged, limit), options, str(tags_field))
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
