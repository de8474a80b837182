"""Plain text, mended of what printing, mailing and posting have done to it.

Most text needs no mending, so each repair stands behind a test that costs next to nothing.
"""

import re

from es_kw.markup.blocks import BREAK, Block, Role
from es_kw.markup.broken_words import Lexicons, join_hyphenated, join_unspaced
from es_kw.markup.citations import has_citations, without_citations
from es_kw.markup.mail import MAIL_SIGN, is_flattened_mail, read_mail
from es_kw.markup.running_heads import PAGE_SIGN, has_page_marks, without_running_heads
from es_kw.markup.signs import shows

_LINE_SIGN = re.compile(rf"\n(?:(?:{MAIL_SIGN})(?P<mail>)|{PAGE_SIGN})")
_MAIL_SIGN = re.compile(rf"\n{MAIL_SIGN}")
_HEAD_CHARS = 5000  # More than a printed page holds.
_TAIL_CHARS = 600  # More than a signature holds.
_HASHTAGS = re.compile(r"#(?<![\w&/#]#)[^\W\d]\w*+(?:[ ,\u3000]*+#[^\W\d]\w*+)++")
_KEPT_HASHTAGS = 5  # More of a run would crowd out the post's own words.


def line_sign(text: str) -> str | None:
    """Whether the lines show the text to be "mail", or to have "pages"."""
    if "\n" not in text:
        return "mail" if is_flattened_mail(text) else None
    if sign := _LINE_SIGN.search(text, 0, _HEAD_CHARS):
        return sign.lastgroup or "pages"
    if len(text) > _HEAD_CHARS and _MAIL_SIGN.search(text, len(text) - _TAIL_CHARS):
        return "mail"
    return "pages" if has_page_marks(text) else None


def read_plain(text: str, sign: str | None, lexicons: Lexicons) -> list[Block]:
    if sign == "pages" or "\f" in text:
        text = without_running_heads(text)
    if sign == "mail":
        return [Block(role, mended(part, lexicons)) for role, part in read_mail(text)]
    return [Block(Role.PROSE, mended(text, lexicons))]


def mended(text: str, lexicons: Lexicons) -> str:
    """The repairs that prose needs in any format."""
    is_ascii = text.isascii()
    if "-" in text or not is_ascii:
        text = join_hyphenated(text, lexicons)
    if not is_ascii and ("。" in text or "．" in text):
        text = join_unspaced(text)
    if ")" in text and has_citations(text):
        text = without_citations(text)
    if "#" in text and shows(text, "#", _HASHTAGS):
        text = _HASHTAGS.sub(_parted, text)
    return text


def _parted(run: re.Match[str]) -> str:
    tags = run[0].replace(",", "").replace("#", " #").split()[:_KEPT_HASHTAGS]
    return BREAK.join(["", *tags, ""])
