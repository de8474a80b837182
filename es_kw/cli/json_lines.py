"""Reading a file of JSON lines, with errors that name the line."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from es_kw.cli.files import name_of, read_lines
from es_kw.errors import EsKwError

Entry = TypeVar("Entry")


def read_json_lines(
    path: Path, convert: Callable[[object, int], Entry], encoding: str = "utf-8"
) -> Iterator[Entry]:
    """`convert` gets each line's value and its number."""
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        place = f"{name_of(path)}, line {number}"
        try:
            entry = convert(json.loads(line.strip()), number)
        except EsKwError as error:
            raise EsKwError(f"{place}: {error}") from error
        except (ValueError, RecursionError) as error:
            raise EsKwError(
                f"{place}: not JSON ({getattr(error, 'msg', error)}). Each line must be "
                'one object such as {"id": 1, "title": "...", "text": "..."}.'
            ) from error
        yield entry
