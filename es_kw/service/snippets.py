"""A text's best passage, with the matching words marked."""

import re
from bisect import bisect_left
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

SNIPPET_CHARS = 200
ELLIPSIS = "…"
_LEAD_CHARS = 50  # Shown before the first match.
_MATCHES_WEIGHED = 200
_LONGEST_WORD = 30  # A cut moves this far to fall between words.
# A letter of a script that puts spaces after whole words: not Thai, Chinese, Japanese or Korean.
_SPACED = r"[^\W_\u0e00-\u0e7f\u3005-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f]"
_WORD_EDGE = rf"(?!(?<={_SPACED}){_SPACED})"
_AT_WORD_EDGE = re.compile(_WORD_EDGE)


@dataclass(slots=True)
class Span:
    text: str  # Plain text, never markup.
    match: bool


def marked(text: str, words: Collection[str]) -> list[Span]:
    spans, position = [], 0
    for start, end in _matches(text, words):
        spans += [Span(text[position:start], False), Span(text[start:end], True)]
        position = end
    return [span for span in [*spans, Span(text[position:], False)] if span.text]


def best_passage(text: str, words: Collection[str]) -> str:
    """The stretch with the most different words, or else the start."""
    matches = _matches(text, words)
    starts = [start for start, _ in matches]

    def variety(first: int) -> int:
        last = bisect_left(starts, starts[first] + SNIPPET_CHARS - _LEAD_CHARS)
        return len({text[start:end].lower() for start, end in matches[first:last]})

    best = starts[max(range(len(starts)), key=variety)] if starts else 0
    start = min(best - _LEAD_CHARS, len(text) - SNIPPET_CHARS)
    if start <= 0:
        return shortened(text, SNIPPET_CHARS)
    start = max(text.find(" ", start - 1, start + _LONGEST_WORD) + 1, start)
    return ELLIPSIS + shortened(text[start : start + SNIPPET_CHARS + 1], SNIPPET_CHARS)


def shortened(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    space = text.rfind(" ", limit - _LONGEST_WORD, limit + 1)
    return text[: space if space > 0 else limit] + ELLIPSIS


def _matches(text: str, words: Collection[str]) -> list[tuple[int, int]]:
    if not words:
        return []
    longest_first = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    found = re.finditer(f"(?:{longest_first}){_WORD_EDGE}", text, re.IGNORECASE)
    whole = (one.span() for one in found if _AT_WORD_EDGE.match(text, one.start()))
    return list(islice(whole, _MATCHES_WEIGHED))
