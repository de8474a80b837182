"""The paragraphs of a parsed HTML element, as a browser lays them out."""

import re
from collections.abc import Callable
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from es_kw.markup.blocks import Role
from es_kw.markup.characters import UNSPACED

Attributes = dict[str, str | None]
IsLeftOut = Callable[[LexborNode, str, Attributes], bool]

_INLINE_NAMES = """a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd label mark
    nobr q rb ruby s samp small span strike strong sub sup time tt u var wbr
    bold emphasis italic literal sc"""
_UNSEEN_NAMES = """-comment -doctype audio canvas datalist head iframe img input link meta noembed
    noframes noscript object picture rp rt source svg template video"""
_INLINE = frozenset(_INLINE_NAMES.split())
_UNSEEN = frozenset(_UNSEEN_NAMES.split())
_ROLES = {
    "title": Role.TITLE,
    "blockquote": Role.QUOTATION,
    **{f"h{level}": Role.HEADING for level in range(1, 7)},
}
_HIDING_STYLE = re.compile(r"display:\s*none|visibility:\s*hidden", re.IGNORECASE)
# Text for screen readers, the link beside a heading, and a formula's source.
_UNSEEN_CLASS = re.compile(
    r"admonition-title|sr-only|off-?screen|visually-?hidden|screen-reader|headerlink|editsection|katex|MathJax|^math\b"
)
_LISTING_CLASS = re.compile(r"\b(?:sig-object|(?:cmd|func)?synopsis|highlighttable|blob-code)\b")
_LINE_END_IN_WORD = re.compile(rf"\n(?<=[{UNSPACED}]\n)\s*+(?=[{UNSPACED}])")
_PLAIN_WORD = re.compile(r"""(?<!\S)[("“]?[^\W\d_]++(?:[-'’][^\W\d_]++)?[.,:!?)"”]{0,2}(?!\S)""")
_SENTENCE_END = re.compile(r"[a-z][.?!](?:\s|$)")
_COMMENT_MARK = re.compile(r"(?m)^[ \t]*+(?:#|//|/?\*|--) ")
# Preformatted text is prose when it has this many words, and this share of them are plain words.
_PROSE_WORDS, _PROSE_SHARE = 12, 0.85
_MAX_RECURSION = 150  # Deeper elements are read without their structure.


class Paragraph(NamedTuple):
    role: Role
    text: str
    link_chars: int
    tag: str  # Of the innermost block element around it.


class Container(NamedTuple):
    """An element, and the range of the paragraphs inside it."""

    node: LexborNode
    start: int
    end: int


class Layout:
    def __init__(self, root: LexborNode, is_left_out: IsLeftOut | None = None) -> None:
        self.paragraphs: list[Paragraph] = []
        self.containers: list[Container] = []  # Inner ones come first.
        self._is_left_out = is_left_out
        self._pieces: list[str] = []
        self._link_chars = 0
        self._add_block(root, root.tag or "", root.attributes, Role.PROSE, False, 0)

    def _add_block(
        self, node: LexborNode, tag: str, attributes: Attributes, role: Role, link: bool, depth: int
    ) -> None:
        classes = attributes.get("class") or ""
        if tag == "pre" or (classes and _LISTING_CLASS.search(classes)):
            self._add_listing(node, tag, role)
            return
        start, role = len(self.paragraphs), _ROLES.get(tag, role)
        self._add_children(node, tag, role, link, depth)
        if self._pieces:
            self._end_paragraph(role, tag)
        if len(self.paragraphs) > start + 1:
            self.containers.append(Container(node, start, len(self.paragraphs)))

    def _add_children(
        self, parent: LexborNode, block: str, role: Role, link: bool, depth: int
    ) -> None:
        pieces = self._pieces
        if depth > _MAX_RECURSION:
            parent.strip_tags(["[hidden]", "noscript", "svg"])
            pieces.append(parent.text(separator=" "))
            return
        previous = ""
        for node in parent.iter(include_text=True):
            tag = node.tag or "-comment"
            # Two names side by side, such as a column and its type, are no phrase.
            if tag == "code" and previous == "code":
                self._end_paragraph(role, block)
            if tag != "-text" or (previous == "code" and node.text_content != " "):
                previous = tag
            if tag == "-text":
                text = node.text_content or ""
                if pieces or not text.isspace():
                    pieces.append(text)
                    if link:
                        self._link_chars += len(text.strip())
            elif tag not in _UNSEEN:
                attributes = node.attributes
                if attributes and _is_hidden(attributes):
                    continue
                if tag in _INLINE:
                    inside = link or (tag == "a" and _leads_away(attributes, role))
                    self._add_children(node, block, role, inside, depth + 1)
                    continue
                if pieces:
                    self._end_paragraph(role, block)
                if tag == "math":
                    continue
                if not (self._is_left_out and self._is_left_out(node, tag, attributes)):
                    self._add_block(node, tag, attributes, role, link, depth + 1)

    def _end_paragraph(self, role: Role, tag: str) -> None:
        text = "".join(self._pieces)
        if "\n" in text and not text.isascii():
            text = _LINE_END_IN_WORD.sub("", text)
        if text := " ".join(text.split()):
            self.paragraphs.append(Paragraph(role, text, self._link_chars, tag))
        self._pieces.clear()
        self._link_chars = 0

    def _add_listing(self, node: LexborNode, tag: str, role: Role) -> None:
        for line_break in node.css("br"):
            line_break.replace_with("\n")
        text = node.text().strip("\n")
        # Mail archives and poems use <pre> too, and an indented paragraph becomes one in Markdown.
        is_prose = _reads_as_prose(text) and not node.css_first("code[class], span[class]")
        if text.strip():
            self.paragraphs.append(Paragraph(role if is_prose else Role.CODE, text, 0, tag))


def _is_hidden(attributes: Attributes) -> bool:
    if "hidden" in attributes:
        return attributes["hidden"] != "until-found"
    if (style := attributes.get("style")) and _HIDING_STYLE.search(style):
        return True
    return bool((classes := attributes.get("class")) and _UNSEEN_CLASS.search(classes))


def _leads_away(attributes: Attributes, role: Role) -> bool:
    """Whether an <a> is a link, and not a mere anchor or a heading's link to itself."""
    target = attributes.get("href")
    return target is not None and not (role is Role.HEADING and target.startswith("#"))


def _reads_as_prose(text: str) -> bool:
    if not _SENTENCE_END.search(text) or _COMMENT_MARK.search(text):
        return False
    words = len(text.split()) - text.count("> ")
    return words >= _PROSE_WORDS and len(_PLAIN_WORD.findall(text)) >= _PROSE_SHARE * words
