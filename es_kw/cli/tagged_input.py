"""What `evaluate` and `tune` share: tagged documents from an index or a file."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click
from msgspec.structs import replace

from es_kw.cli.json_lines import read_json_lines
from es_kw.cli.stacking import stacked
from es_kw.errors import UsageError
from es_kw.options import Options
from es_kw.tuning.tagged import TAGS_FIELD, Tagged, as_tagged

if TYPE_CHECKING:
    from es_kw.index.transport import Client

tagged_input_options = stacked(
    click.argument("index", required=False),
    click.option(
        "--jsonl",
        type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path),
        help='Read {"id", "title", "text", "keywords"} lines in place of an index.',
    ),
    click.option("--tags-field", help="The field with the tags. [default with --jsonl: keywords]"),
    click.option("--field", "fields", multiple=True, help="A field to analyse. May be repeated."),
    click.option("--title-field", help="The title, or '' for none. [default: title, if it exists]"),
    click.option("--target", help="The keyword field whose recorded settings apply."),
    click.option("--limit", type=click.IntRange(1), help="Read only the first so many documents."),
)


class TaggedInput(NamedTuple):
    documents: Iterator[Tagged]
    options: Options
    tags_field: str


def tagged_input(
    client: "Client",
    index: str | None,
    jsonl: Path | None,
    tags_field: str | None,
    limit: int | None,
    **arguments: Any,
) -> TaggedInput:
    given = {name: value for name, value in arguments.items() if value not in (None, ())}
    if index is not None and jsonl is None:
        from es_kw.cli.tagged_index import read_tagged

        if not tags_field:
            raise UsageError(f"Say which field of '{index}' holds the tags, with --tags-field.")
        tagged, recorded = read_tagged(client, index, tags_field, given)
        options = replace(recorded, top=given.get("top", Options().top))
        return TaggedInput(islice(tagged, limit), options, tags_field)
    if index is not None or jsonl is None:
        raise UsageError("Give either an INDEX or --jsonl FILE.")
    if given.keys() & {"fields", "title_field", "target"}:
        raise UsageError(
            "--field, --title-field and --target are for an index. With --jsonl, each line "
            'has "title" and "text".'
        )
    tags_field = tags_field or TAGS_FIELD
    tagged = read_json_lines(jsonl, partial(as_tagged, tags_field=tags_field))
    return TaggedInput(islice(tagged, limit), Options(**given), tags_field)
