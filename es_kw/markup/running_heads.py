"""The heads, feet and numbers that repeat on each page of a printed document."""

import re
from collections import Counter
from itertools import pairwise

_PAGE_WORD = r"(?:Page|PAGE|page|Seite|Página|Pagina|Pág\.|p\.)"
_NUMBERED = (
    rf"(?:{_PAGE_WORD} \d{{1,4}}(?: ?(?:of|/|von|de|sur|di|van) ?\d{{1,4}})?|[-–] ?\d{{1,4}} ?[-–])"
)
_PAGE_SIGN = re.compile(rf"\n(?:{_NUMBERED} *+\n|\d{{1,3}}(?: ?/ ?\d{{1,3}})?\n\n)")
_PAGE_NUMBER = rf"[ \t]*+(?:{_NUMBERED}|\d{{1,4}}(?: ?/ ?\d{{1,4}})?)[ \t]*+"
_IS_PAGE_NUMBER = re.compile(_PAGE_NUMBER)
_NUMBER_LINE = re.compile(rf"\n(?=[-– \t\dPpS])({_PAGE_NUMBER})(?![^\n])")
# Matched against the end of a text, backwards: a number alone on its line, or after "Page".
_LAST_FOOT = re.compile(r"[-–\s]*+\d++(?:[-–/ \d]*+\n|[ /\da-z]{0,12}?egaP)")
_NUMBER = re.compile(r"\d+")
_FOOT_CHARS = 30
_EDGE_LINES = 4  # How far from a page's top or bottom a running head can stand.
_LONGEST_HEAD, _SHORTEST_HEAD = 120, 12
_SHORTEST_PAGE = 100  # In characters. Numbers that come more often are a table or a list.
_ONE_PAGE_CHARS, _LONG_TEXT_CHARS, _FIRST_PAGES_CHARS = 5000, 8000, 15_000
_FEWEST_PAGES = 3  # For a first line that repeats to count as a running head.
_SHARE_OF_PAGES = 0.3  # Left and right pages may have different heads.


def has_pages(text: str) -> bool:
    """Text that has lost its form feeds shows its pages by a foot, a head or a page number."""
    if "\f" in text or _LAST_FOOT.match(text[:-_FOOT_CHARS:-1]):
        return True
    if len(text) > _LONG_TEXT_CHARS and _PAGE_SIGN.search(text, 0, _ONE_PAGE_CHARS):
        return True
    head = text[:_LONGEST_HEAD].partition("\n")[0]
    if not _SHORTEST_HEAD <= len(head) < _LONGEST_HEAD:
        return False
    # The last characters may be a page number.
    return text.find(f"\n{head[:-2]}", len(head), _FIRST_PAGES_CHARS) > 0


def without_running_heads(text: str) -> str:
    pages = [stripped for page in _pages(text) if (stripped := page.strip())]
    if len(pages) < 2:
        return text.replace("\f", "\n\n")
    edges = [_edges(page) for page in pages]
    forms = {line: _form(line) for line in {line for top, _, end in edges for line in top + end}}
    counts = Counter(form for top, _, end in edges for form in {*map(forms.get, top + end)})
    least = max(2, _SHARE_OF_PAGES * len(pages))

    def own(lines: list[str]) -> list[str]:
        return [line for line in lines if not is_running(line)]

    def is_running(line: str) -> bool:
        form = forms[line]
        return bool(_IS_PAGE_NUMBER.fullmatch(line) or (form and counts[form] >= least))

    kept: list[str] = []
    for top, middle, end in edges:
        page = "\n".join([*own(top), *middle, *own(end)]).strip()
        # A sentence, or even a word, may go on over the page.
        kept += "\n" if page[:1].islower() else "\n\n", page
    return "".join(kept).strip() or text


def _pages(text: str) -> list[str]:
    if "\f" in text:
        return text.split("\f")
    parts = _NUMBER_LINE.split(text)
    numbers = [int(_NUMBER.findall(line)[0]) for line in parts[1::2]]
    in_turn = len(set(numbers) & {number + 1 for number in numbers})
    if in_turn and len(text) >= _SHORTEST_PAGE * len(numbers) and 2 * in_turn >= len(numbers):
        return parts[::2]
    first_line = text.partition("\n")[0]
    start = text[:_FIRST_PAGES_CHARS]
    if "Page 2" not in start and start.count(f"\n{first_line[:-2]}") < _FEWEST_PAGES - 1:
        return [text]
    lines = text.split("\n")
    numbered = next((line for line in lines if "Page 2" in line), "")
    for sample, least in ((numbered, 2), (first_line, _FEWEST_PAGES)):
        if not (head := _form(sample)):
            continue
        word = max(head.split(), key=len)
        starts = [at for at, line in enumerate(lines) if word in line and _form(line) == head]
        if least <= len(starts) <= len(text) // _SHORTEST_PAGE:
            return ["\n".join(lines[a:b]) for a, b in pairwise([0, *starts, len(lines)])]
    return [text]


def _edges(page: str) -> tuple[list[str], list[str], list[str]]:
    """The lines at a page's top, the rest of it if there is any, and the lines at its end."""
    lines = page.split("\n", _EDGE_LINES)
    if len(lines) <= _EDGE_LINES:
        return lines, [], []
    rest = lines.pop().rsplit("\n", _EDGE_LINES)
    return lines, rest[:-_EDGE_LINES], rest[-_EDGE_LINES:]


def _form(line: str) -> str:
    """A line without its page number. Nothing for one that is too long to be a running head."""
    return " ".join(_NUMBER.sub("", line).split()) if len(line.strip()) <= _LONGEST_HEAD else ""
