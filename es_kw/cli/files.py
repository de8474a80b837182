"""Reading the user's text files, with errors that name the file and the line."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

import click

from es_kw.errors import EsKwError, TooLargeError
from es_kw.keywords.types import MAX_DOCUMENT_CHARS

STDIN = Path("-")
# JSON may spend six characters on one.
MAX_LINE_CHARS = 7 * MAX_DOCUMENT_CHARS
# An undecodable byte arrives as a surrogate; NUL means UTF-16 or a file that is not text.
_NOT_TEXT = re.compile(r"[\x00\udc80-\udcff]")


def name_of(path: Path) -> str:
    return "standard input" if path == STDIN else str(path)


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    number = 0
    try:
        with click.open_file(str(path), encoding=encoding, errors="surrogateescape") as file:
            while line := file.readline(MAX_LINE_CHARS):
                number += 1
                if len(line) == MAX_LINE_CHARS:
                    raise TooLargeError(
                        f"{name_of(path)}, line {number}: longer than {MAX_LINE_CHARS:,} "
                        "characters. Split the document."
                    )
                if _NOT_TEXT.search(line):
                    raise _not_text(path, number, encoding)
                yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise _not_text(path, number + 1, encoding) from error
    except OSError as error:
        raise EsKwError(f"Cannot read {name_of(path)}: {error.strerror}.") from error


def _not_text(path: Path, line: int, encoding: str) -> EsKwError:
    return EsKwError(
        f"{name_of(path)}, line {line}: not {codecs.lookup(encoding).name} text. Save it as UTF-8 "
        "or name its encoding with `es-kw extract --encoding` (utf-16, cp1252, cp932, ...)."
    )
