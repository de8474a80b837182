"""A field's value as the text that a reader would see."""

import html
import re
import unicodedata
from collections import defaultdict

from es_kw.errors import UsageError
from es_kw.markup.blocks import Block, Role

_BLOCKS = """address article aside blockquote br button caption dd details div dl dt figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol option p pre section summary table
    td th title tr ul"""
_INLINE = "a b body code em font html i img mark script small span strong style sub sup u"
_FORMATTING = "a b big code em font i nobr s small strike strong tt u"
# Under their own names, the parser would copy each unclosed one into every later block.
_RENAMED = {name: f"{name}-" for name in _FORMATTING.split()}
_BLOCK_SELECTOR = ",".join(_BLOCKS.split())
_HIDDEN_SELECTOR = "script,style,noscript,template,svg,iframe,rt,rp,[hidden]"
_TAG = f"(?i:{'|'.join(f'{_BLOCKS} {_INLINE}'.split())})"
# "a < b", "List<T>" and a ticker such as "<BR>" are not HTML. Nor is a text that quotes some XML.
_HTML = re.compile(rf"<(?:/{_TAG}>|(?:br|hr|p|li) ?/?>|!--|(?i:!doctype html)|{_TAG} [\w-]+=)")
_XML = re.compile(r"\s*<[^<>]+>.*</[\w:-]+>\s*", re.DOTALL)
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")  # As in a terminal's log.
_ENTITY = re.compile(r"&#?\w{2,32};")
# Soft hyphens, zero-width marks and variation selectors.
_INVISIBLE = re.compile(r"[\xad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]")
_NOT_TEXT = re.compile(r"[™℠\ud800-\udfff]")  # NFKC would glue ™ to its word as "TM".
# NFKC is slow, so it is kept away from the common characters that it would leave alone.
_UNCOMMON = re.compile(r"[^\0-\x7f·À-ıΑ-ω–—‘-”•←-∫∱-⋿、。「-】ぁ-ゖァ-ー一-鿿]+")
# Normalising sorts a letter's marks in quadratic time, so an absurd pile is broken up.
_PILE_OF_MARKS = re.compile(r"[\W\uff9e\uff9f]{64}")
_TAG_START = re.compile(r"<(/?)([A-Za-z][\w:-]*)")
_PARAGRAPH = "\u2029"
MAX_NESTING = 128  # Of elements with one name.


def read_blocks(
    value: str, markup: str = "auto", selector: str | None = None, *, normalise: bool = True
) -> list[Block]:
    """What a reader sees of a value. `normalise=False` keeps its characters as they are."""
    if "\x1b" in value:
        value = _COLOUR_CODE.sub("", value)
    if markup == "html" or (
        markup == "auto" and "<" in value and (_HTML.search(value) or _XML.fullmatch(value))
    ):
        value = _html_text(_NOT_TEXT.sub(" ", value), selector)
    elif "&" in value:
        value = _ENTITY.sub(lambda entity: html.unescape(entity[0]), value)
    if normalise and not value.isascii():
        value = "\n".join([line if line.isascii() else _nfkc(line) for line in value.split("\n")])
    return [Block(Role.PROSE, value)]


def visible_text(
    value: str, markup: str = "auto", selector: str | None = None, *, normalise: bool = True
) -> str:
    """The text of all the blocks, with a blank line between them."""
    blocks = read_blocks(value, markup, selector, normalise=normalise)
    return "\n\n".join([block.text for block in blocks])


def check_selector(selector: str) -> None:
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    try:
        LexborHTMLParser("").css(selector)
    except (SelectolaxError, UnicodeError) as error:
        raise UsageError(
            f"{selector!r} is not a CSS selector. Give one such as 'main' or 'div.article'."
        ) from error


def _nfkc(line: str) -> str:
    line, runs = _UNCOMMON.subn(_compatible, line)
    return unicodedata.normalize("NFC", line) if runs else line


def _compatible(run: re.Match[str]) -> str:
    text = _NOT_TEXT.sub(" ", _INVISIBLE.sub("", run[0]))
    return unicodedata.normalize("NFKC", _PILE_OF_MARKS.sub(_ended, text))


def _ended(pile: re.Match[str]) -> str:
    goes_on = unicodedata.combining(unicodedata.normalize("NFKD", pile[0][-1])[0])
    return f"{pile[0]} " if goes_on else pile[0]


def _html_text(markup: str, selector: str | None) -> str:
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(_flattened(markup))
    # Innermost first, since removing a node frees those inside it.
    for node in reversed(tree.css(_HIDDEN_SELECTOR)):
        node.decompose()
    for node in tree.css(_BLOCK_SELECTOR):
        node.insert_before(_PARAGRAPH)
        node.insert_after(_PARAGRAPH)
    roots = (selector and tree.css(selector)) or tree.css("html")
    blocks = _PARAGRAPH.join(root.text() for root in roots).split(_PARAGRAPH)
    if len(blocks) == 1:
        return blocks[0]  # Plain text with some inline tags keeps its lines.
    return "\n\n".join(" ".join(block.split()) for block in blocks if block.strip())


def _flattened(markup: str) -> str:
    """Past a depth, elements become siblings: the parser searches all the open ones at each tag."""
    depths: dict[str, int] = defaultdict(int)

    def within_depth(tag: re.Match[str]) -> str:
        slash, name = tag[1], tag[2].lower()
        name = _RENAMED.get(name, name)
        depths[name] = depth = max(depths[name] + (-1 if slash else 1), 0)
        return f"<{slash}{name}" if slash or depth <= MAX_NESTING else f"</{name}><{name}"

    return _TAG_START.sub(within_depth, markup) if markup.count("<") > MAX_NESTING else markup
