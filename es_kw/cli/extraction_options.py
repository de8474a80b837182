"""The options that `extract`, `reindex` and `watch` share, and the word lists that they name."""

from collections.abc import Callable, Sequence
from pathlib import Path

import click

from es_kw.cli.files import read_lines
from es_kw.cli.stacking import Command, stacked
from es_kw.languages import LANGUAGES
from es_kw.markup.blocks import MARKUPS
from es_kw.options import MAX_TOP

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def extraction_options(methods: Sequence[str], top: int) -> Callable[[Command], Command]:
    """Add one option per field of `Options`. One that is not given arrives as None."""
    options = [
        click.option(
            "--method", type=click.Choice(methods), help="How phrases are ranked. [default: blend]"
        ),
        click.option(
            "--top", type=click.IntRange(1, MAX_TOP), help=f"Keywords a document. [default: {top}]"
        ),
        click.option(
            "--model", metavar="FILE", help="A model that `es-kw tune` wrote, or '' for none."
        ),
        text_options,
    ]
    return stacked(*options)


def text_options(command: Command) -> Command:
    """Those that say how a text is read."""
    options = [
        click.option(
            "--lang",
            type=click.Choice(["auto", *LANGUAGES]),
            help="The text's language. [default: auto]",
        ),
        click.option(
            "--stop-words",
            type=EXISTING_FILE,
            callback=read_list,
            help="Words and phrases that no keyword may hold, one a line.",
        ),
        click.option(
            "--protected-phrases",
            type=EXISTING_FILE,
            callback=read_list,
            help="Phrases to keep whole, one a line.",
        ),
        click.option(
            "--synonyms",
            type=EXISTING_FILE,
            callback=_read_synonyms,
            help="One group a line: 'key, other, other' or 'other, other => key'.",
        ),
        click.option(
            "--user-dictionary", type=EXISTING_FILE, help="A compiled Sudachi user dictionary."
        ),
        click.option(
            "--markup", type=click.Choice(MARKUPS), help="The text's format. [default: auto]"
        ),
        click.option("--selector", metavar="CSS", help="Read only these parts of an HTML page."),
    ]
    return stacked(*options)(command)


def read_list(_: click.Context, __: click.Parameter, path: Path | None) -> list[str] | None:
    if path is None:
        return None
    lines = (line.strip() for line in read_lines(path))
    return [line for line in lines if line and not line.startswith("#")]


def _read_synonyms(
    context: click.Context, parameter: click.Parameter, path: Path | None
) -> list[list[str]] | None:
    lines = read_list(context, parameter, path)
    if lines is None:
        return None
    key_first = (",".join(reversed(line.split("=>"))) for line in lines)
    return [line.replace("、", ",").replace("，", ",").split(",") for line in key_first]
