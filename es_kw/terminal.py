"""Text that is safe to print or log."""

import re

# Control characters and direction overrides in a document must not steer the terminal.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str, *, keep_lines: bool = False) -> str:
    lines = text.split("\n") if keep_lines else [text]
    return "\n".join(_UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], line) for line in lines)
