"""The heads, feet and numbers that repeat on each page of a printed document."""

import re
from collections import Counter
from itertools import pairwise

_PAGE_WORD = r"(?:Page|PAGE|page|Seite|Página|Pagina|Pág\.|p\.)"
_NUMBERED = (
    rf"(?:{_PAGE_WORD} \d{{1,4}}(?: ?(?:of|/|von|de|sur|di|van) ?\d{{1,4}})?|[-–] ?\d{{1,4}} ?[-–])"
)
# What follows a newline in a paged text that has lost its form feeds.
PAGE_SIGN = rf"{_NUMBERED} *+\n|\d{{1,3}}(?: ?/ ?\d{{1,3}})?\n\n"
_NUMBER_LINE = re.compile(rf"(?m)^[ \t]*+(?:{_NUMBERED}|\d{{1,4}}(?: ?/ ?\d{{1,4}})?)[ \t]*+$")
_NUMBER = re.compile(r"\d+")
_EDGE_LINES = 3  # How far from a page's top or bottom a running head can stand.
_LONGEST_HEAD, _SHORTEST_HEAD = 120, 12
_SHORTEST_PAGE = 100  # In characters. Numbers that come more often are a table or a list.
_TWO_PAGES_CHARS = 10_000
_SHARE_OF_PAGES = 0.3  # Left and right pages may have different heads.


def has_page_marks(text: str) -> bool:
    """Whether the first line comes again, as a running head does, or a second page is named."""
    end = text.find("\n", 0, _LONGEST_HEAD)
    if end >= _SHORTEST_HEAD and text.find(f"\n{text[: end - 2]}", end, _TWO_PAGES_CHARS) > 0:
        return True
    return "2" in text and text.find("Page 2", 0, _TWO_PAGES_CHARS) >= 0


def without_running_heads(text: str) -> str:
    pages = [page.strip().split("\n") for page in _pages(text) if page.strip()]
    if len(pages) < 2:
        return text.replace("\f", "\n\n")
    edges = [_edges(lines) for lines in pages]
    counts = Counter(form for page in edges for form in set(page.values()))
    least = max(2, _SHARE_OF_PAGES * len(pages))
    kept: list[str] = []
    for lines, forms in zip(pages, edges, strict=True):
        heads = {
            at
            for at, form in forms.items()
            if counts[form] >= least or _NUMBER_LINE.fullmatch(lines[at])
        }
        page = "\n".join([line for at, line in enumerate(lines) if at not in heads]).strip()
        # A sentence, or even a word, may go on over the page.
        kept += "\n" if page[:1].islower() else "\n\n", page
    return "".join(kept).strip() or text


def _pages(text: str) -> list[str]:
    if "\f" in text:
        return text.split("\f")
    numbers = [int(_NUMBER.findall(line)[0]) for line in _NUMBER_LINE.findall(text)]
    in_turn = len(set(numbers) & {number + 1 for number in numbers})
    if in_turn and 2 * in_turn >= len(numbers) and len(text) >= _SHORTEST_PAGE * len(numbers):
        return _NUMBER_LINE.split(text)
    lines = text.split("\n")
    forms = [_form(line) if len(line) <= _LONGEST_HEAD else "" for line in lines]
    numbered = next((form for line, form in zip(lines, forms, strict=True) if "Page 2" in line), "")
    for head, least in ((numbered, 2), (forms[0], 3)):
        starts = [at for at, form in enumerate(forms) if form and form == head]
        if least <= len(starts) <= len(text) // _SHORTEST_PAGE:
            return ["\n".join(lines[a:b]) for a, b in pairwise([0, *starts, len(lines)])]
    return [text]


def _edges(lines: list[str]) -> dict[int, str]:
    """The short lines at a page's top and bottom, by their place."""
    filled = [at for at, line in enumerate(lines) if line.strip()]
    near = filled[:_EDGE_LINES] + filled[-_EDGE_LINES:]
    return {at: _form(lines[at]) for at in near if len(lines[at].strip()) <= _LONGEST_HEAD}


def _form(line: str) -> str:
    """A line without the page number, which may stand at either end of it."""
    return " ".join(_NUMBER.sub("", line).split())
