"""A field's value as the text that a reader would see."""

import html
import re
import unicodedata

_BLOCKS = """address article aside blockquote br button caption dd details div dl dt figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol option p pre section summary table
    td th title tr ul"""
_BLOCK_SELECTOR = ",".join(_BLOCKS.split())
_HIDDEN_SELECTOR = "script,style,noscript,template,svg,iframe,rt,rp,[hidden]"
# "a < b", "List<T>" and a ticker such as "<BR>" are not HTML.
_HTML = re.compile(
    r"<(?:/[a-zA-Z][a-zA-Z0-9]*>|(?:br|hr|p|li) ?/?>|!--|(?i:!doctype html)"
    r"|[a-zA-Z][a-zA-Z0-9]* [a-zA-Z-]+=[\"'])"
)
_ENTITY = re.compile(r"&#?\w{2,32};")
# Soft hyphens and zero-width marks; also ™, which NFKC would glue to its word as "TM".
_INVISIBLE = re.compile(r"[\xad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]")
_NOT_TEXT = re.compile(r"[™℠\ud800-\udfff]")
_PARAGRAPH = "\u2029"


def visible_text(value: str) -> str:
    """The text of plain text or HTML, in NFKC. A blank line stands for the edge of a block."""
    if "<" in value and _HTML.search(value):
        value = _html_text(_NOT_TEXT.sub(" ", value))
    elif "&" in value:
        value = _ENTITY.sub(lambda entity: html.unescape(entity[0]), value)
    if value.isascii():
        return value
    return unicodedata.normalize("NFKC", _NOT_TEXT.sub(" ", _INVISIBLE.sub("", value)))


def _html_text(markup: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(markup)
    # Innermost first, since removing a node frees those inside it.
    for node in reversed(tree.css(_HIDDEN_SELECTOR)):
        node.decompose()
    for node in tree.css(_BLOCK_SELECTOR):
        node.insert_before(_PARAGRAPH)
        node.insert_after(_PARAGRAPH)
    blocks = (tree.root.text() if tree.root else "").split(_PARAGRAPH)
    return "\n\n".join(" ".join(block.split()) for block in blocks if block.strip())
