"""Plain text, mended of what printing, mailing and posting have done to it.

Most text needs no mending, so each repair stands behind a test that costs next to nothing.
"""

import re

from es_kw.markup.blocks import BREAK, Block, Role
from es_kw.markup.broken_words import HYPHEN_AND_GAP, Lexicons, join_hyphenated, join_unspaced
from es_kw.markup.citations import has_citations, without_citations
from es_kw.markup.mail import PHONES, is_mail, read_mail
from es_kw.markup.running_heads import has_pages, without_running_heads
from es_kw.markup.signs import WINDOW_CHARS, shows

_HASHTAGS = re.compile(r"#(?<![\w&/#]#)[^\W\d]\w*+(?:[ ,\u3000]*+#[^\W\d]\w*+)++")
_PROSE = Role.PROSE  # Looking up a member of an enum is slow.
_KEPT_HASHTAGS = 5  # More of a run would crowd out the post's own words.


def read_plain(text: str, lexicons: Lexicons) -> list[Block]:
    has_lines = "\n" in text
    if (has_lines or "\f" in text) and has_pages(text):
        text = without_running_heads(text)
    if (has_lines or ":" in text or ("P" in text and text.endswith(PHONES))) and is_mail(text):
        return [Block(role, mended(part, lexicons)) for role, part in read_mail(text)]
    return [Block(_PROSE, mended(text, lexicons))]


def mended(text: str, lexicons: Lexicons) -> str:
    """The repairs that prose needs in any format."""
    is_ascii = text.isascii()
    is_long = len(text) > WINDOW_CHARS  # Then the test would cost as much as the repair.
    if not is_ascii or ("-" in text and (is_long or HYPHEN_AND_GAP.search(text))):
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
