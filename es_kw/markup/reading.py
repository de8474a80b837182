"""A field's value as the blocks that a reader would see."""

import re

from es_kw.errors import UsageError
from es_kw.markup import html
from es_kw.markup.blocks import BREAK, MARKUPS, Block, Role
from es_kw.markup.broken_words import Lexicons
from es_kw.markup.characters import normalised
from es_kw.markup.latex import looks_like_latex, read_latex, without_formulas
from es_kw.markup.mail import is_mail
from es_kw.markup.markdown import looks_like_markdown, may_be_markdown, read_markdown
from es_kw.markup.plain import mended, read_plain
from es_kw.markup.rst import looks_like_rst, read_rst
from es_kw.markup.running_heads import has_pages

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*+[A-Za-z]")  # As in a terminal's log.
_HTML_THROUGHOUT = re.compile(r"<(?:pre|script|style|body)[\s>]")
# Text with nothing to read or mend: no marks, no loose hyphen, and no phone's signature.
_ONLY_WORDS = re.compile(
    r"[A-Za-z0-9 ,.'?!/]++(?:-[A-Za-z0-9][A-Za-z0-9 ,.'?!/]*+)*+(?<!iPhone)(?<!iPad)"
)
_SHORT_CHARS = 150
_PROSE = Role.PROSE  # Looking up a member of an enum is slow.
_READERS = {"markdown": read_markdown, "latex": read_latex, "rst": read_rst}


def read_blocks(
    value: str,
    markup: str = "auto",
    selector: str | None = None,
    *,
    normalise: bool = True,
    lexicons: Lexicons = (),
) -> list[Block]:
    """What a reader sees of a value, mended and in NFKC.

    `selector` picks the content of HTML. `lexicons` help to join words broken at a line's end.
    With `normalise=False` only the markup is taken away, and the words stay as they were written.
    """
    if len(value) <= _SHORT_CHARS and markup == "auto" and _ONLY_WORDS.fullmatch(value):
        return [Block(_PROSE, value)]  # As most titles are.
    if "\r" in value:
        value = value.replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in value:
        value = _COLOUR_CODE.sub("", value)
    if not value.isascii():
        value = value.removeprefix("\ufeff")
    if not value:
        return []
    if markup == "auto":
        # Every format has one of these marks. A search for one character is as fast as memory,
        # many times faster than a pattern or a loop, and most values go no further.
        is_marked = (
            "<" in value or "&" in value or "[" in value or "#" in value or "*" in value
            or "`" in value or "=" in value or "|" in value or "~" in value or "$" in value
            or "\\" in value or value[0] in "-+."
        )  # fmt: skip
        value, markup = _guess(value) if is_marked else (value, "text")
    if markup == "text":
        blocks = read_plain(value, lexicons) if normalise else [Block(Role.PROSE, value)]
        if value.isascii():
            return blocks
    else:
        blocks = _read_markup(value, markup, selector)
        if normalise:
            blocks = [part for block in blocks for part in _mended(block, lexicons)]
    return [Block(role, normalised(text)) for role, text in blocks] if normalise else blocks


def visible_text(
    value: str, markup: str = "auto", selector: str | None = None, *, normalise: bool = True
) -> str:
    """The text of all the blocks, with a blank line between them."""
    blocks = read_blocks(value, markup, selector, normalise=normalise)
    return BREAK.join([block.text for block in blocks])


def _read_markup(value: str, markup: str, selector: str | None) -> list[Block]:
    if markup == "html":
        return html.read_html(("<" not in value and html.unescaped_html(value)) or value, selector)
    if markup not in _READERS:
        raise UsageError(f"Unknown markup {markup!r}; use one of {', '.join(MARKUPS)}.")
    return _READERS[markup](value)


def _guess(value: str) -> tuple[str, str]:
    """The value, with its escapes as its reader needs them, and its markup."""
    markup = _evident_markup(value)
    if markup == "html" and not html.opens_with_tag(value):
        if not html.is_mostly_text(value):
            return html.escape_stray_tags(value), "html"
        value, markup = html.without_tags(value), "text"
    if markup != "text":
        return value, markup
    if "&" in value:
        if unescaped := html.unescaped_html(value):
            return unescaped, "html"
        value = html.without_entities(value)
    is_markdown = may_be_markdown(value) and not is_mail(value) and not has_pages(value)
    return value, "markdown" if is_markdown else "text"


def _evident_markup(value: str) -> str:
    has_tags = "<" in value
    if has_tags and html.is_html_document(value):
        return "html"
    if ("`" in value or "=" in value or value[0] == ".") and looks_like_rst(value):
        return "rst"
    is_latex = ("\\" in value or "$" in value) and looks_like_latex(value)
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


def _mended(block: Block, lexicons: Lexicons) -> list[Block]:
    """Mail, posts and converted PDFs come as HTML and Markdown too."""
    role, text = block
    if role is Role.CODE:
        return [block]
    if "\\" in text:
        text = without_formulas(text)
    if role is Role.PROSE and is_mail(text):
        return read_plain(text, lexicons)
    return [Block(role, mended(text, lexicons))]
