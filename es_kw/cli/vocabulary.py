"""Reading a controlled vocabulary: a term a line, followed by its synonyms."""

import csv
from pathlib import Path

import click

from es_kw.cli.extraction_options import read_list


def read_vocabulary(
    context: click.Context, parameter: click.Parameter, path: Path | None
) -> list[list[str]] | None:
    lines = read_list(context, parameter, path)
    if lines is None:
        return None
    lines = [line for line in lines if not line.startswith("sep=")]  # A spreadsheet's hint.
    separator = next((mark for mark in "\t;" if any(mark in line for line in lines)), ",")
    return [_phrases(line, separator) for line in lines]


def _phrases(line: str, separator: str) -> list[str]:
    term_first = separator.join(part.strip() for part in reversed(line.split("=>")))
    if separator == ",":
        term_first = term_first.replace("、", ",").replace("，", ",")
    elif "," in line and separator not in line and not line.startswith('"'):
        raise click.BadParameter(
            f"Other lines put {separator!r} between synonyms, so the comma in {line!r:.60} is "
            "unclear. Use one separator, and put a term that has a comma in double quotes."
        )
    try:
        [phrases] = csv.reader(
            [term_first], delimiter=separator, skipinitialspace=True, strict=True
        )
    except csv.Error as error:
        raise click.BadParameter(f"Check the quotes in {line!r:.60}: {error}.") from error
    return phrases
