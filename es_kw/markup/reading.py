"""A field's value as the blocks that a reader would see."""

import re

from es_kw.errors import UsageError
from es_kw.markup import html
from es_kw.markup.blocks import BREAK, MARKUPS, Block, Role
from es_kw.markup.broken_words import IsWord
from es_kw.markup.characters import normalised
from es_kw.markup.html import check_selector
from es_kw.markup.latex import looks_like_latex, read_latex, without_formulas
from es_kw.markup.markdown import looks_like_markdown, may_be_markdown, read_markdown
from es_kw.markup.plain import line_sign, mended, read_plain
from es_kw.markup.rst import looks_like_rst, read_rst

__all__ = ["check_selector", "read_blocks", "visible_text"]

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*+[A-Za-z]")  # As in a terminal's log.
_HTML_THROUGHOUT = re.compile(r"<(?:pre|script|style|body)[\s>]")
_READERS = {"markdown": read_markdown, "latex": read_latex, "rst": read_rst}


def read_blocks(
    value: str,
    markup: str = "auto",
    selector: str | None = None,
    *,
    normalise: bool = True,
    is_word: IsWord | None = None,
) -> list[Block]:
    """What a reader sees of a value, in NFKC unless `normalise` is false.

    `selector` picks the content of HTML. `is_word` tells whether a string in lower case is a word,
    which helps to join words that were broken at a line's end.
    """
    if not value:
        return []
    if "\r" in value:
        value = value.replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in value:
        value = _COLOUR_CODE.sub("", value)
    blocks = _read(value.removeprefix("\ufeff") or " ", markup, selector, is_word)
    if normalise and (len(blocks) != 1 or not blocks[0].text.isascii()):
        return [Block(role, normalised(text)) for role, text in blocks]
    return blocks


def visible_text(
    value: str, markup: str = "auto", selector: str | None = None, *, normalise: bool = True
) -> str:
    """The text of all the blocks, with a blank line between them."""
    blocks = read_blocks(value, markup, selector, normalise=normalise)
    return BREAK.join([block.text for block in blocks])


def _read(value: str, markup: str, selector: str | None, is_word: IsWord | None) -> list[Block]:
    is_guessed = markup == "auto"
    if is_guessed:
        markup = _guess(value)
        if markup == "html" and not html.opens_with_tag(value) and html.is_mostly_text(value):
            value, markup = html.without_tags(value), "text"
    if "&" in value and (is_guessed or markup == "html") and (markup == "text" or "<" not in value):
        if unescaped := html.unescaped_html(value):
            value, markup = unescaped, "html"
        elif markup == "text":
            value = html.without_entities(value)
    if markup == "text":
        sign = line_sign(value) if "\n" in value else None
        if sign or not is_guessed or "\f" in value or not may_be_markdown(value):
            return read_plain(value, sign, is_word)
        markup = "markdown"
    if markup not in MARKUPS:
        raise UsageError(f"markup must be one of {', '.join(MARKUPS)}, not {markup!r}.")
    blocks = html.read_html(value, selector) if markup == "html" else _READERS[markup](value)
    return [part for block in blocks for part in _mended(block, is_word)]


def _guess(value: str) -> str:
    has_tags = "<" in value
    if has_tags and html.is_html_document(value):
        return "html"
    if ("`" in value or ":" in value) and looks_like_rst(value):
        return "rst"
    is_latex = "\\" in value and looks_like_latex(value)
    if is_latex and value.lstrip().startswith(("\\", "%")):
        return "latex"
    is_html = has_tags and html.looks_like_html(value)
    # A README may open with HTML, and HTML may show a listing that looks like Markdown.
    if (
        is_html
        and html.opens_with_tag(value)
        and _HTML_THROUGHOUT.search(value)
        and "\n```" not in value
    ):
        return "html"
    if looks_like_markdown(value) and "\f" not in value:
        return "markdown"
    if is_html:
        return "html"
    return "latex" if is_latex else "text"


def _mended(block: Block, is_word: IsWord | None) -> list[Block]:
    """Mail, posts and converted PDFs come as HTML and Markdown too."""
    role, text = block
    if role is Role.CODE:
        return [block]
    if "\\" in text:
        text = without_formulas(text)
    if role is Role.PROSE and line_sign(text) == "mail":
        return read_plain(text, "mail", is_word)
    return [Block(role, mended(text, is_word))]
