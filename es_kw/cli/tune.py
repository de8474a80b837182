"""`es-kw tune`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from es_kw.cli.connection import connection_options
from es_kw.cli.extraction_options import EXISTING_FILE, text_options
from es_kw.cli.output import format_option, print_json
from es_kw.cli.tagged_input import TaggedInput, tagged_input, tagged_input_options
from es_kw.cli.vocabulary import read_vocabulary
from es_kw.errors import UsageError
from es_kw.options import Options
from es_kw.terminal import printable
from es_kw.tuning.tagged import TAGS_FIELD

if TYPE_CHECKING:
    from es_kw.tagging.model import Model

_DOCUMENTS_PER_LINE = 2000


@click.command()
@tagged_input_options
@click.option(
    "--out",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    required=True,
    help="Where to write the model.",
)
@click.option(
    "--vocabulary",
    type=EXISTING_FILE,
    callback=read_vocabulary,
    help="Your terms, one a line, each followed by any synonyms: 'term, other, other'.",
)
@click.option(
    "--closed", is_flag=True, help="Assign only the vocabulary's terms, or else only known tags."
)
@text_options
@format_option
@connection_options
def tune(
    out: Path,
    vocabulary: list[list[str]] | None,
    closed: bool,
    output_format: str,
    **arguments: Any,
) -> None:
    """Learn which keywords people give the tagged documents of INDEX or of a file.

    It prints the score of held-out documents before and after. Pass the model to extract, evaluate,
    reindex or watch with --model. With --vocabulary, the documents may be left out.

    \b
    Examples:
      es-kw tune news --tags-field tags --out news.model
      es-kw tune --vocabulary terms.txt --closed --out terms.model
    """
    if not out.parent.is_dir():
        raise UsageError(f"There is no directory {out.parent}. Check --out.")
    if arguments["jsonl"] and out.resolve() == arguments["jsonl"].resolve():
        raise UsageError("The model would overwrite the documents. Check --out.")
    if vocabulary is not None and not arguments["index"] and not arguments["jsonl"]:
        given = {name: arguments[name] for name in Options.__struct_fields__ if arguments.get(name)}
        tagged, options, tags_field = TaggedInput(iter(()), Options(**given), TAGS_FIELD)
    else:
        tagged, options, tags_field = tagged_input(**arguments, method="blend", model="")
    from es_kw.tuning.tune import tune_tagged

    with _progress() as progress:
        model = tune_tagged(tagged, options, vocabulary, closed, progress, tags_field)
    model.save(out)
    if output_format == "json":
        sizes = {"documents": model.documents, "tags": len(model.tags), "bytes": len(model.content)}
        print_json(sizes | {"validation": model.validation})
    else:
        click.echo("\n".join([*_verdict(model), printable(f"Wrote {out}.")]))


@contextmanager
def _progress() -> Iterator[Callable[[str, int, int | None], None]]:
    """One changing line at a terminal, and a line now and then in a log."""
    from rich.console import Console

    console = Console(stderr=True, highlight=False)
    with console.status("Starting") as status:

        def show(stage: str, done: int, total: int | None) -> None:
            line = f"{stage}: {done:,} of {total:,}" if total else f"{stage}: {done:,} documents"
            if console.is_terminal:
                status.update(line)
            elif total or done % _DOCUMENTS_PER_LINE == 0:
                console.print(line)

        yield show


def _verdict(model: "Model") -> Iterator[str]:
    if found := model.validation:
        yield (
            f"F1 of the top 10 on {found.held_out:,} held-out documents: "
            f"{found.before:.3f} before, {found.after:.3f} after."
        )
        if not found.beats_default:
            yield "Tuning cannot beat the default on these documents by more than chance would."
    if model.documents:
        yield f"The model knows {len(model.tags):,} tags from {model.documents:,} documents."
    elif model.tags:
        yield f"The model holds the vocabulary's {len(model.tags):,} terms, and nothing learnt."
    else:
        yield "The model leaves the default keywords as they are. More tagged documents may help."
