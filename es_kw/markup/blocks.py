"""A stretch of visible text, and the part that it plays in its document."""

from collections.abc import Iterable
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

MARKUPS = ("auto", "text", "html", "markdown", "latex", "rst")
BREAK = "\n\n"


class Role(IntEnum):
    TITLE = 0
    HEADING = 1
    PROSE = 2
    QUOTATION = 3
    CODE = 4


class Block(NamedTuple):
    role: Role
    text: str  # No phrase spans two blocks, or a blank line inside one.


def merged(paragraphs: Iterable[tuple[Role, str]]) -> list[Block]:
    """One block for each run of paragraphs that have the same role. Blank ones are left out."""
    filled = (paragraph for paragraph in paragraphs if paragraph[1].strip())
    return [
        Block(role, BREAK.join([text for _, text in run]))
        for role, run in groupby(filled, key=lambda paragraph: paragraph[0])
    ]
