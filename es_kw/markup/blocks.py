"""A stretch of visible text, and the part that it plays in its document."""

from enum import IntEnum
from typing import NamedTuple

MARKUPS = ("auto", "text", "html", "markdown")


class Role(IntEnum):
    TITLE = 0
    HEADING = 1
    PROSE = 2
    QUOTATION = 3
    CODE = 4


class Block(NamedTuple):
    role: Role
    text: str  # In NFKC. No phrase spans two blocks, or a blank line inside one.
