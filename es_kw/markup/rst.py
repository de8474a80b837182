"""reStructuredText, as far as READMEs and manuals use it."""

import re
from collections.abc import Iterator

from es_kw.markup.blocks import Block, Role, merged, titled
from es_kw.markup.signs import shows

_DIRECTIVE_SIGN = re.compile(r":(?<=\w:):(?: \S++\n|\n\n? ++\S)")
_MARKED_LINE = re.compile(r"(?m)^\.\. (?:[\w|][^\n]{0,80}?::|_[^\n:]++:)")
_INLINE_SIGN = re.compile(r"`(?:(?<=>`)_|(?<=[a-z]{3}:`)[^`\s][^`]{0,80}+`)")
_RULE = re.compile(r"""([-=~^*#+"'`_.:])\1{2,}+""")
_TABLE_RULE = re.compile(r"[-=+ |]{4,}+")
_DIRECTIVE = re.compile(r"\.\.(?: ++(?:(?P<name>[\w:-]+?)::(?: |$)|\[[^\]]++\])?(?P<rest>.*))?")
_OPTION = re.compile(r":[\w -]++:(?: |$)")
_BULLET = re.compile(r"(?:[-*+•|]|(?:\d++|#)[.)]) ++")
_LISTINGS = ("code", "code-block", "sourcecode", "doctest", "testcode", "parsed-literal")
_NOTES = ("note", "warning", "tip", "important", "caution", "attention", "hint", "admonition")
_UNSEEN = ("image", "figure", "raw", "math", "toctree", "contents", "index", "include", "meta")
_INLINE = re.compile(
    r"""``(?P<literal>[^`]++)``
    |(?::[\w:-]{1,30}:)?`[~!]?(?P<label>[^`<]*+)(?:<[^`<>]*+>)?`_{0,2}
    |(?<![\w*])\*\*?(?P<stressed>[^\s*][^*]*+)(?<!\s)\*\*?(?![\w*])
    |(?<!\S)\|[^\s|][^|]*+(?<!\s)\|_{0,2}|\[[\w\#*]++\]_|(?<=[^\W_])_(?![\w*])""",
    re.VERBOSE,
)


def looks_like_rst(value: str) -> bool:
    if "`" in value and shows(value, "`", _INLINE_SIGN):
        return "```" not in value or bool(_MARKED_LINE.search(value))
    return "\n" in value and shows(value, ":", _DIRECTIVE_SIGN) and bool(_MARKED_LINE.search(value))


def read_rst(value: str) -> list[Block]:
    paragraphs = _paragraphs(value.expandtabs().split("\n"))
    return merged(
        titled((role, _text(role, lines), role is Role.HEADING) for role, lines in paragraphs)
    )


def _text(role: Role, lines: list[str]) -> str:
    if role is Role.CODE:
        return "\n".join(lines).strip("\n")
    return " ".join(_INLINE.sub(_shown, " ".join(lines)).split())


def _shown(inline: re.Match[str]) -> str:
    return inline["literal"] or inline["stressed"] or (inline["label"] or "").rstrip()


def _paragraphs(lines: list[str]) -> Iterator[tuple[Role, list[str]]]:
    paragraph: list[str] = []
    at = 0
    while at < len(lines):
        line, indent = lines[at].strip(), _indent(lines[at])
        at += 1
        if _RULE.fullmatch(line):
            yield Role.HEADING if len(paragraph) == 1 else Role.PROSE, paragraph
            paragraph = []
            continue
        directive, bullet = _DIRECTIVE.fullmatch(line), _BULLET.match(line)
        is_layout = _TABLE_RULE.fullmatch(line) or _OPTION.match(line)
        if directive or bullet or is_layout or not line:
            yield Role.CODE if paragraph and paragraph[0][:3] == ">>>" else Role.PROSE, paragraph
            paragraph = []
        if directive:
            name = directive["name"]
            if name in _NOTES or line.startswith(".. ["):
                paragraph = [directive["rest"]]
            elif not name or name in _UNSEEN or name in _LISTINGS:
                start, at = at, _end_of_body(lines, at, indent)
                if name in _LISTINGS:
                    yield Role.CODE, [x for x in lines[start:at] if not _OPTION.match(x.strip())]
        elif line.endswith("::"):
            yield Role.PROSE, [*paragraph, line[:-1]]
            paragraph, start, at = (
                [],
                at,
                _end_of_body(lines, at, indent + len(bullet[0] if bullet else "")),
            )
            yield Role.CODE, lines[start:at]
        elif is_layout:
            paragraph = [line[is_layout.end() :]]
        elif line:
            paragraph.append(line[bullet.end() :] if bullet else line)
    yield Role.CODE if paragraph and paragraph[0][:3] == ">>>" else Role.PROSE, paragraph


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _end_of_body(lines: list[str], at: int, indent: int) -> int:
    while at < len(lines) and (not lines[at].strip() or _indent(lines[at]) > indent):
        at += 1
    return at
