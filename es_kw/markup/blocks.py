"""A stretch of visible text, and the part that it plays in its document."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

MARKUPS = ("auto", "text", "html", "markdown", "latex", "rst")
BREAK = "\n\n"
_CHARS_BEFORE_TITLE = 150  # Room for a date, a byline or a tagline.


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


def titled(paragraphs: Iterable[tuple[Role, str, bool]]) -> Iterator[tuple[Role, str]]:
    """The first paragraph marked as a top heading is the title, if it comes near the start."""
    room = _CHARS_BEFORE_TITLE
    for role, text, is_top_heading in paragraphs:
        yield Role.TITLE if is_top_heading and room > 0 else role, text
        room = 0 if is_top_heading or role is Role.TITLE else room - len(text)
