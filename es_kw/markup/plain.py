"""Plain text, mended of what printing, mailing and posting have done to it.

Most text needs no mending, so each repair stands behind a test that costs next to nothing.
"""

import re

from es_kw.markup.blocks import BREAK, Block, Role
from es_kw.markup.broken_words import IsWord, join_hyphenated, join_unspaced
from es_kw.markup.citations import has_citations, without_citations
from es_kw.markup.mail import MAIL_SIGN, read_mail
from es_kw.markup.running_heads import PAGE_SIGN, repeats_first_line, without_running_heads
from es_kw.markup.signs import shows

_LINE_SIGN = re.compile(rf"\n(?:(?:{MAIL_SIGN})(?P<mail>)|{PAGE_SIGN})")
_MAIL_SIGN = re.compile(rf"\n{MAIL_SIGN}")
_HEAD_CHARS = 5000  # More than a printed page holds.
_TAIL_CHARS = 600  # More than a signature holds.
_HASHTAGS = re.compile(r"#(?<![\w&/#]#)[^\W\d]\w*+(?:[ \u3000]*+#[^\W\d]\w*+)++")
_KEPT_HASHTAGS = 5  # More of a run would crowd out the post's own words.


def line_sign(text: str) -> str | None:
    """ "mail" or "pages", if some line shows that the text is one or has the other."""
    if sign := _LINE_SIGN.search(text, 0, _HEAD_CHARS):
        return sign.lastgroup or "pages"
    if len(text) > _HEAD_CHARS and _MAIL_SIGN.search(text, len(text) - _TAIL_CHARS):
        return "mail"
    return None


def read_plain(text: str, sign: str | None, is_word: IsWord | None) -> list[Block]:
    if sign == "pages" or "\f" in text or repeats_first_line(text):
        text = without_running_heads(text)
    if sign == "mail":
        return [Block(role, mended(part, is_word)) for role, part in read_mail(text)]
    return [Block(Role.PROSE, mended(text, is_word))]


def mended(text: str, is_word: IsWord | None) -> str:
    """The repairs that prose needs in any format."""
    is_ascii = text.isascii()
    if "-" in text or not is_ascii:
        text = join_hyphenated(text, is_word)
    if not is_ascii and ("。" in text or "．" in text):
        text = join_unspaced(text)
    if ")" in text and has_citations(text):
        text = without_citations(text)
    if "#" in text and shows(text, "#", _HASHTAGS):
        text = _HASHTAGS.sub(_parted, text)
    return text


def _parted(run: re.Match[str]) -> str:
    tags = run[0].replace("#", " #").split()[:_KEPT_HASHTAGS]
    return BREAK.join(["", *tags, ""])
