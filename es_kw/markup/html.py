"""HTML and XML: telling them from text that only mentions a tag, and reading them."""

import re
from collections.abc import Iterable
from html import unescape
from typing import TYPE_CHECKING

from es_kw.errors import UsageError
from es_kw.markup.blocks import BREAK, Block, Role, merged, titled
from es_kw.markup.characters import utf8
from es_kw.markup.html_limits import ELEMENTS, VOID, within_limits
from es_kw.markup.signs import WINDOW_CHARS

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

    from es_kw.markup.html_text import Paragraph

_KNOWN = frozenset(ELEMENTS.split())
_NEED_NO_END = frozenset([*VOID.split(), "p", "li"])
_TAG = re.compile(r"<(/?)([A-Za-z][\w:-]*+)(\s[^<>]*+|/|)>")
_TAG_START = re.compile(r"<(?:/?([A-Za-z][\w:-]*+)(\s++[\w-]++=|(?=[\s/>]))?|\?)")
_END_TAG = re.compile(r"</([A-Za-z][\w:-]*+)")
_CALLED_A_TAG = re.compile(r"""`|["'”’]?[ -](?:tags?|elements?)\b""", re.IGNORECASE)
_PROSE_GOES_ON = re.compile(r" [a-z]|[.,;]")
_IMAGE_SOURCE = re.compile(r"""src=(?:["']|[^\s./]*+[./])""", re.IGNORECASE)
_OPENS_WITH_TAG = re.compile(r"[\s\ufeff]*+<[A-Za-z!?]")
_DOCUMENT = re.compile(
    r"[\s\ufeff]*+<(?:!doctype\s|\?xml\s|(?:html|head|body)(?:>\s*+<|\s\w))", re.I
)
_PAGE = re.compile(r"<(?:!doctype html|html|head|body)[\s>]", re.IGNORECASE)
_XML = re.compile(r"[\s\ufeff]*+<([A-Za-z][\w:-]*+)(?:\s[^<>]*+)?>")
_FEED = re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)?<(?:rss|feed|item|entry|description)[\s>]")
_ENTITY = re.compile(r"&#?\w{2,32};")
_ESCAPED_TAG = re.compile(r"&(?:amp;)?(?:lt|#0?60|#x3[cC]);/?[A-Za-z]")
_BLANK_LINE = re.compile(r"\n[ \t]*+\n")
_BLOCK_TAG = re.compile(r"<(?:p|br|div|li|pre|td|h\d|script|style)\b", re.IGNORECASE)
_LINES_PER_TAG, _FEWEST_LINES = 2, 40


def is_html_document(value: str) -> bool:
    return _DOCUMENT.match(value) is not None


def opens_with_tag(value: str) -> bool:
    return _OPENS_WITH_TAG.match(value) is not None


def looks_like_html(value: str) -> bool:
    """Whether tags are in use. "a < b", "List<T>", a ticker and "the <p> tag" are only text."""
    start = value.find("<")
    root = _XML.match(value)
    if root and value.rstrip().endswith(">") and f"</{root[1]}>" in value:
        return True
    if value.startswith(("<!--", "<![CDATA["), start) and not value[:start].strip():
        return True
    line_breaks = 0
    for tag in _TAG.finditer(value, start, start + WINDOW_CHARS):
        if tag[2].lower() in _KNOWN and not _CALLED_A_TAG.match(value, tag.end()):
            line_breaks += tag[2] == "br" and not value.startswith((".", ","), tag.end())
            if line_breaks > 1 or _is_in_use(tag, value):
                return True
    return False


def _is_in_use(tag: re.Match[str], value: str) -> bool:
    slash, name, rest = tag.groups()
    before = value[tag.start() - 1] if tag.start() else "\n"
    after = value[tag.end() : tag.end() + 1]
    if before in "\"'“‘(" and after in "\"'”’)":
        return False
    if slash:
        is_spaced = before == " " and after in " .,;)"
        return not is_spaced and f"<{name}" in value[: tag.start()]
    if before == " " and _PROSE_GOES_ON.match(value, tag.end()):
        return False
    if name.lower() == "img":
        return _IMAGE_SOURCE.search(rest) is not None
    if rest.endswith("/"):
        return True
    if "=" in rest:
        return before != " " or after not in " .,;)"
    touches = after.isalnum() or after == "<"
    if before in "\n>" and (touches or after == "\n") and name.islower():
        return True
    if name in ("br", "hr", "p", "li"):
        return touches or before not in " \n" or after == "\n"
    return name in ("BR", "P", "LI") and before != " " and (touches or after == "\n")


def is_mostly_text(value: str) -> bool:
    """Whether tags are rare among the lines, as in a paper that quotes some HTML."""
    lines = value.count("\n")
    return lines >= max(_LINES_PER_TAG * value.count("<"), _FEWEST_LINES)


def without_tags(text: str) -> str:
    """Text without the odd HTML tag in it. All that stands between tags is kept."""

    def gap(tag: re.Match[str]) -> str:
        if tag[2].lower() not in _KNOWN or _CALLED_A_TAG.match(text, tag.end()):
            return tag[0]
        return BREAK if _BLOCK_TAG.match(f"<{tag[2]}") else ""

    return _TAG.sub(gap, text)


def without_entities(text: str) -> str:
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text)


def unescaped_html(value: str) -> str | None:
    """The HTML in a value that a feed has escaped once or twice, if it is such a value."""
    if not _ESCAPED_TAG.search(value):
        return None
    value = without_entities(value)
    if "<" not in value:
        value = without_entities(value)
    return value if "<" in value and looks_like_html(value) else None


def escape_stray_tags(text: str) -> str:
    """In text with some HTML in it, keep "List<T>" and "<name>" from being taken for tags."""
    names = _NEED_NO_END | {name.lower() for name in _END_TAG.findall(text)}

    def escaped(tag: re.Match[str]) -> str:
        is_tag = tag[2] or (tag[2] is not None and tag[1].lower() in names)
        return tag[0] if is_tag else f"&lt;{tag[0][1:]}"

    return _TAG_START.sub(escaped, text)


def check_selector(selector: str) -> None:
    from selectolax.lexbor import SelectolaxError

    try:
        _parsed("").css(selector)
    except (SelectolaxError, UnicodeError) as error:
        raise UsageError(
            f"{selector!r} is not a CSS selector. Give one such as 'main' or 'div.article'."
        ) from error


def read_html(value: str, selector: str | None = None) -> list[Block]:
    """What the selector matches or, if that is nothing, the main content."""
    from es_kw.markup.html_text import Layout
    from es_kw.markup.main_content import main_paragraphs

    is_page = _PAGE.search(value, 0, WINDOW_CHARS) is not None
    tree = _parsed(value if is_page else _fragment(value))
    if selector:
        roots = _outermost(tree.css(selector))
        if blocks := _blocks(p for root in roots for p in Layout(root).paragraphs):
            return blocks
    paragraphs = []
    if body := tree.body:
        paragraphs = main_paragraphs(tree, body, is_page) or Layout(body).paragraphs
    if not is_page and (title := tree.css_first("head > title")):
        paragraphs = Layout(title).paragraphs + paragraphs
    return _blocks(paragraphs) or _description(tree)


def read_rendered(markup: str) -> list[Block]:
    """All the text of HTML that was made from another format."""
    from es_kw.markup.html_text import Layout

    body = _parsed(markup).body
    paragraphs = Layout(body).paragraphs if body else []
    return _blocks([p for p in paragraphs if not _is_link_bar(p)] or paragraphs)


def _is_link_bar(paragraph: "Paragraph") -> bool:
    """As in a README's "Docs | Chat | Changelog"."""
    _, text, link_chars, _ = paragraph
    bars = link_chars and sum(map(text.count, "|•·"))
    return bars > 1 and link_chars >= len(text) - len(" | ") * (bars + 1)


def _fragment(value: str) -> str:
    if _FEED.match(value):
        value = without_entities(value)
    if "<![CDATA[" in value:
        value = value.replace("<![CDATA[", "").replace("]]>", "")
    # Text with only inline tags in it parts its paragraphs as plain text does.
    return value if _BLOCK_TAG.search(value) else _BLANK_LINE.sub("<br>", value)


def _parsed(markup: str) -> "LexborHTMLParser":
    from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

    limited = within_limits(utf8(markup.removeprefix("\ufeff")))
    # With events, each <option> makes the parser search its whole <select>.
    return LexborHTMLParser(limited, options=LexborDocumentOptions.WO_EVENTS)


def _outermost(nodes: "list[LexborNode]") -> "Iterable[LexborNode]":
    seen: set[int] = set()
    for node in nodes:
        if node.mem_id not in seen:
            seen.update(inner.mem_id for inner in node.traverse())
            yield node


def _blocks(paragraphs: "Iterable[Paragraph]") -> list[Block]:
    return merged(titled((p.role, p.text, p.tag == "h1") for p in paragraphs))


def _description(tree: "LexborHTMLParser") -> list[Block]:
    """What a page that shows no text says of itself, as one that a script fills in does."""
    parts = [(Role.TITLE, node.text()) for node in tree.css("title")[:1]]
    for node in tree.css("meta[name=description], img[alt]"):
        parts.append(
            (Role.PROSE, node.attributes.get("content") or node.attributes.get("alt") or "")
        )
    return merged(parts or [(Role.PROSE, node.text()) for node in tree.css("noscript")[:1]])
