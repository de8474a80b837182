"""Rules as text: one a line, typed as `merge: key, other` or saved as a spreadsheet's row."""

import csv
import re
from collections.abc import Iterable, Iterator
from typing import Any

from es_kw.curation.rules import MAX_RULES, Rules
from es_kw.errors import TooLargeError, UsageError

MAX_LINE_CHARS = 10_000
_QUOTED = r'"(?:[^"]|"")*"|“[^“”]*”'
_VERB = re.compile(
    r"(?:--)?(block[-_]containing|block containing(?= *[:：,;\t])|block|merge|label)"
    r"(?: *([,;\t])|\s*[:：=]|\s|$)",
    re.IGNORECASE,
)
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|(?!\s#(?:\s|$)).)*")  # "C#" and "#1" are no comments.
_PHRASE = re.compile(rf"[^\S\t]*+(?:{_QUOTED})\s*(?=[,;，、\t]|$)|[^,;，、\t]+")
_KEY_AND_LABEL = re.compile(rf"\s*+({_QUOTED}|[^=＝]*+)\s*+(?:=>|[=＝])(.*)", re.DOTALL)
_NEEDS_QUOTES = re.compile(r"""[,;，、=＝"“#]|^'""")
_EXCEL_HINT = "sep="  # With the separator after it, a first line that Excel reads.
_FORMS = (
    "A rule is 'block: phrase', 'block-containing: phrase', 'merge: key, other' or "
    "'label: key = Label'. Start a comment with #. For a plain list of phrases, use --block-file."
)


def parse_rules(lines: Iterable[str], name: str = "the rules") -> Rules:
    """The phrases are as written, and not yet keys."""
    found: dict[str, list[Any]] = {field: [] for field in Rules.__struct_fields__}
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_CHARS or sum(map(len, found.values())) > MAX_RULES:
            raise TooLargeError(
                f"{name}, line {number}: a file takes at most {MAX_RULES:,} rules, and a line "
                f"{MAX_LINE_CHARS:,} characters."
            )
        try:
            for field, value in _rules_in(line.removeprefix("\ufeff").strip()):
                found[field].append(value)
        except (UsageError, csv.Error) as error:
            raise UsageError(f"{name}, line {number}: {error}") from error
    return Rules(**{field: tuple(values) for field, values in found.items()})


def parse_merge(text: str) -> tuple[str, ...]:
    """`key, other`, or `other => key` as in a synonym file."""
    keys = _phrases(text if '"' in text else ",".join(reversed(text.split("=>"))))
    if len(keys) < 2:
        raise UsageError(f"A merge needs two keys or more, as in 'key, other', not {text!r:.60}.")
    return keys


def parse_label(text: str) -> tuple[str, str]:
    if found := _KEY_AND_LABEL.fullmatch(text):
        key, label = map(_unquoted, found.groups())
        if key and label:
            return key, label
    raise UsageError(f"A label is written 'key=Label', not {text!r:.60}.")


def rule_lines(rules: Rules) -> list[str]:
    """What `parse_rules` reads back."""
    return [
        *(f"block: {_quoted(key)}" for key in rules.block),
        *(f"block-containing: {_quoted(phrase)}" for phrase in rules.block_containing),
        *(f"merge: {', '.join(map(_quoted, keys))}" for keys in rules.merge),
        *(f"label: {_quoted(key)} = {_quoted(label)}" for key, label in rules.label),
    ]


def _rules_in(line: str) -> Iterator[tuple[str, Any]]:
    line = _as_typed(line.strip(",; \t"))
    if not line or line.startswith("#") or line == _EXCEL_HINT:
        return
    if not (verb := _VERB.match(line)):
        raise UsageError(f"{line!r:.60} is not a rule. {_FORMS}")
    field = re.sub("[- ]", "_", verb[1].lower())
    before_comment = _BEFORE_COMMENT.match(line, verb.end())
    rest = before_comment[0].strip() if before_comment else ""
    if re.fullmatch("'[^']*'", rest):  # As on the command line.
        rest = rest[1:-1]
    if field == "merge":
        yield field, parse_merge(rest)
    elif field == "label":
        yield field, parse_label(rest)
    elif phrases := _phrases(rest):
        yield from ((field, phrase) for phrase in phrases)
    else:
        raise UsageError(f"'{verb[1]}' needs a phrase after it.")


def _as_typed(line: str) -> str:
    """A spreadsheet's row has the whole rule in one cell, or its verb and then its phrases."""
    verb = _VERB.match(line)
    quoted_cell = re.match(r'"(?:[^"]|"")*"([,;\t]?)', line)
    if not quoted_cell and not (verb and verb[2]):
        return line
    delimiter = (quoted_cell[1] if quoted_cell else verb and verb[2]) or ","
    row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    first, *cells = [cell.strip() for cell in row if cell.strip()] or [""]
    cells = [cell for cell in cells if not cell.startswith("# ")]
    if not cells:
        return first
    if first.lower() == "merge" and len(cells) > 1:
        cells = list(map(_quoted, cells))
    elif first.lower() == "label" and len(cells) > 1:
        if len(cells) > 2:
            raise UsageError("A label's row has three cells: label, the key and its label.")
        return f"label: {_quoted(cells[0])} = {_quoted(cells[1])}"
    return f"{first}{':' if _VERB.fullmatch(first) else ','} {', '.join(cells)}"


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(filter(None, (_unquoted(one[0]) for one in _PHRASE.finditer(text))))


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1].replace('""', '"').strip() if re.fullmatch(_QUOTED, text) else text


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
