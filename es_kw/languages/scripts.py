"""Writing systems, and the characters of each."""

from typing import NamedTuple


class Script(NamedTuple):
    name: str
    ranges: tuple[tuple[int, int], ...]  # The first and last code point of each.
    letters_per_sign: int = 1  # How many Latin letters say as much as one of its characters.
    has_spaces: bool = True
    has_dotted_names: bool = False  # A middle dot joins the parts of a name: ジョン・レノン.

    @property
    def characters(self) -> str:
        """Its ranges, as they stand between the brackets of a regular expression."""
        return "".join(f"{chr(first)}-{chr(last)}" for first, last in self.ranges)


LATIN = Script("Latin", ((0x41, 0x5A), (0x61, 0x7A), (0xAA, 0x2AF), (0x1E00, 0x1EFF)))
# These count double, since their texts often quote Latin letters, and the reverse is rare.
GREEK = Script("Greek", ((0x370, 0x3FF),), letters_per_sign=2)
CYRILLIC = Script("Cyrillic", ((0x400, 0x52F),), letters_per_sign=2)
ARABIC = Script("Arabic", ((0x600, 0x6FF),), letters_per_sign=2)
DEVANAGARI = Script("Devanagari", ((0x900, 0x97F),), letters_per_sign=2)
HANGUL = Script("Hangul", ((0xAC00, 0xD7A3),), letters_per_sign=3)
HIRAGANA = Script(
    "Hiragana", ((0x3041, 0x3096), (0x309D, 0x309E)), letters_per_sign=3, has_spaces=False
)
KATAKANA = Script(
    "Katakana",
    ((0x30A1, 0x30FA), (0x30FC, 0x30FE)),
    letters_per_sign=3,
    has_spaces=False,
    has_dotted_names=True,
)
HAN = Script(
    "Han",
    ((0x3005, 0x3007), (0x3400, 0x4DBF), (0x4E00, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x323FE)),
    letters_per_sign=3,
    has_spaces=False,
)
