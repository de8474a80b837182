"""`es-kw extract`."""

import json
from collections.abc import Iterator
from itertools import tee
from pathlib import Path
from typing import Any

import click
import msgspec

from es_kw.cli.extraction_options import extraction_options
from es_kw.cli.files import STDIN, name_of, read_lines
from es_kw.cli.json_lines import read_json_lines
from es_kw.cli.output import format_option, print_json, print_table
from es_kw.errors import TooLargeError
from es_kw.keywords.types import MAX_DOCUMENT_CHARS, Document, Keyword, as_document
from es_kw.languages import PROFILES
from es_kw.languages.extras import extra_for, install_advice
from es_kw.options import METHODS, Options
from es_kw.terminal import printable


def _text_encoding(_: click.Context, __: click.Parameter, name: str) -> str:
    try:
        "".encode(name)
    except LookupError as error:
        raise click.BadParameter(f"{name!r} is not a text encoding.") from error
    return name


@click.command()
@click.argument(
    "files", nargs=-1, type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
)
@click.option("--jsonl", is_flag=True, help='Read {"id", "title", "text"} lines; answer in kind.')
@click.option(
    "--encoding", default="utf-8", show_default=True, callback=_text_encoding, help="Of the files."
)
@extraction_options(METHODS, top=10)
@format_option
def extract(
    files: tuple[Path, ...], jsonl: bool, encoding: str, output_format: str, **options: Any
) -> None:
    """Print the keywords of each FILE, or of standard input.

    \b
    Examples:
      es-kw extract article.txt
      es-kw extract --jsonl --method chi2 articles.jsonl
    """
    from es_kw.keywords.extractor import extractor_for

    extractor = extractor_for(Options(**{k: v for k, v in options.items() if v is not None}))
    read = _read_json_lines if jsonl else _read_text
    for_ids, for_text = tee(entry for path in files or [STDIN] for entry in read(path, encoding))
    extractions = extractor.stream(document for _, document in for_text)
    unsupported, missing_extras = 0, set()
    for extraction, (name, _) in zip(extractions, for_ids, strict=True):
        if extraction.language is None:
            unsupported += 1
            if (extra := extra_for(extraction.text)) and not extra.is_installed:
                missing_extras.add(extra.name)
        if jsonl or output_format == "json":
            print_json({"id": _as_json(name), "keywords": extraction.keywords})
        else:
            _print_keywords(str(name) if len(files) > 1 else None, extraction.keywords)
    if unsupported:
        click.echo(
            f"{unsupported} document(s) have no keywords because their language is none of "
            f"{', '.join(one.code for one in PROFILES if not one.missing_extra)}.",
            err=True,
        )
    for missing in sorted(missing_extras):
        click.echo(install_advice(missing), err=True)


def _read_text(path: Path, encoding: str) -> Iterator[tuple[object, Document]]:
    lines, size = [], 0
    for line in read_lines(path, encoding):
        lines.append(line)
        if (size := size + len(line)) > MAX_DOCUMENT_CHARS:
            raise TooLargeError(
                f"{name_of(path)} has more than {MAX_DOCUMENT_CHARS:,} characters, the limit for "
                "a document. Split it, or pass --jsonl if each line is a document."
            )
    yield str(path), Document("", ["".join(lines)])


def _read_json_lines(path: Path, encoding: str) -> Iterator[tuple[object, Document]]:
    return read_json_lines(path, _identified, encoding)


def _identified(record: object, line: int) -> tuple[object, Document]:
    return record.get("id", line) if isinstance(record, dict) else line, as_document(record)


def _as_json(name: object) -> msgspec.Raw:
    # An id or a file name may hold a lone surrogate, which JSON can carry only as an escape.
    return msgspec.Raw(json.dumps(name, ensure_ascii=False).encode(errors="backslashreplace"))


def _print_keywords(heading: str | None, keywords: list[Keyword]) -> None:
    if heading is not None:
        click.echo(f"==> {printable(heading)} <==")
    if keywords:
        print_table(("key", "label", "score", "count"), map(msgspec.structs.astuple, keywords))
    else:
        click.echo("No keywords.", err=True)
