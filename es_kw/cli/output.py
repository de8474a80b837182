"""Results on standard output: JSON for a program, a table for a person."""

from collections.abc import Iterable, Sequence

import click
import msgspec

from es_kw.terminal import printable

format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "json"]),
    default="table",
    show_default=True,
    help="A table for a person, or JSON for a program.",
)


def print_json(value: object) -> None:
    click.echo(msgspec.json.encode(value))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns, numbers to the right. No cell is cut, so a key can be copied."""
    from rich.cells import cell_len

    values: list[list[object]] = [list(headers), *map(list, rows)]
    cells = [[_cell(value) for value in row] for row in values]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    numeric = [isinstance(value, int | float) for value in values[-1]]
    for line in cells:
        padded = []
        for cell, width, to_right in zip(line, widths, numeric, strict=True):
            padding = " " * (width - cell_len(cell))
            padded.append(padding + cell if to_right else cell + padding)
        click.echo("  ".join(padded).rstrip())


def _cell(value: object) -> str:
    return f"{value:.3f}" if isinstance(value, float) else printable(str(value))
