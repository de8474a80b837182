"""Telling a format by its signs, without reading the whole of a long text."""

import re

WINDOW_CHARS = 2000


def shows(text: str, mark: str, sign: re.Pattern[str]) -> bool:
    """Whether a sign occurs at the first mark or soon after it.

    A sign's pattern begins with its mark and looks behind for what comes before: `re` skips to a
    first literal character many times faster than it tries a pattern at each position.
    """
    start = text.find(mark)
    return start >= 0 and sign.search(text, start, start + WINDOW_CHARS) is not None
