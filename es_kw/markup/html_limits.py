"""Markup that the HTML parser can read in linear time.

The parser compares each attribute with the tag's others, searches the open elements at each tag,
copies unclosed formatting into each later block, and keeps names in a table that does not grow.
So it is given only tags that were checked here. No visible text is lost on the way.
"""

import re
from collections import Counter

MAX_ATTRIBUTES = 40  # Of one tag.
MAX_DEPTH = 120
MAX_NAMES = 1000  # Distinct names of elements and attributes.
MAX_OPEN_FORMATTING = 6
# Under these sizes the parser's worst case is short, so the page is not rebuilt tag by tag.
_FEW_TAGS = 4000
_FEW_BYTES = 300_000
_FEW_COPIES = 100_000

ELEMENTS = """a abbr address article aside b blockquote body br button caption center cite code dd
    del details div dl dt em figcaption figure font footer form h1 h2 h3 h4 h5 h6 head header hr
    html i iframe img ins kbd li link main mark meta nav ol option p pre q s script section small
    span strong style sub summary sup table tbody td th title tr tt u ul"""
_USUAL_NAMES = f"{ELEMENTS} class hidden href id role".encode().split()
VOID = "area base br col embed hr img input link meta param source track wbr"
_VOID = frozenset(VOID.encode().split())
_FORMATTING = b"b big code em font i nobr s small strike strong tt u"
_COPIED = frozenset([b"a", *_FORMATTING.split()])
# The open elements that a tag ends, where HTML lets their end tags be left out.
_ENDS = {
    name: frozenset(ended.split())
    for names, ended in [
        (b"p", b"p"),
        (b"li", b"p li"),
        (b"dd dt", b"p dd dt"),
        (b"td th", b"p td th"),
        (b"tr", b"p td th tr"),
        (b"option", b"option"),
    ]
    for name in names.split()
}

_SPACE = rb"\t\n\f\r "
_NAME = rb"[A-Za-z][^%b/<>]*+" % _SPACE
# The form that nearly all tags have. It holds no "<", so no tag can hide inside another.
_PLAIN_TAG = rb"""/?[A-Za-z][\w:-]*+
    (?:[%b]++[\w:.@-]++(?:="[^"<]*+"|='[^'<]*+'|=[\w/#.:%%-]++|)){0,%d}+[%b]*+/?>""" % (
    _SPACE,
    MAX_ATTRIBUTES,
    _SPACE,
)
_VALUE = rb"""(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+)"""
_ATTRIBUTES = rb"(?:[^>=]++|=\s*+%b)*+" % _VALUE
_UNSEEN_OR_ODD = re.compile(
    rb"""<(?:
        (?=[sS])(?P<raw>(?i:script|style))(?=[\s/>])
            (?:[^<>]*+(?<=/)>|[^<]*+(?:<(?!/(?i:(?P=raw)))[^<]*+)*+[^>]*+>?)
        |(?!%b)(?:
            !--(?:-?>|[^-]*+(?:-(?!-!?>)[^-]*+)*+(?:--!?>)?)
            |(?P<name>/?%b)(?P<attributes>%b)>?
        )
    )"""
    % (_PLAIN_TAG, _NAME, _ATTRIBUTES),
    re.VERBOSE,
)
_ATTRIBUTE = re.compile(rb"([^\s/=]++)(?:\s*+=\s*+(%b))?" % _VALUE)
_PLAIN_NAME = re.compile(rb"[\w:.@-]+")
_TAG = re.compile(rb"<(/?)(%b)(%b)>" % (_NAME, _ATTRIBUTES))
# The parser keeps only three copies of a formatting element that has the same attributes.
_FORMATTING_TAG = re.compile(rb"<((?i:%b)\s[^>]*+)" % _FORMATTING.replace(b" ", b"|"))
_NOTHING = b"<!>"  # An empty comment, so that the text on its two sides cannot join into a tag.


def within_limits(markup: bytes) -> bytes:
    """The markup without its scripts, styles and comments, and within the limits above."""
    markup = _UNSEEN_OR_ODD.sub(_plain_tag, markup)
    tags = markup.count(b"<")
    if tags <= _FEW_TAGS and len(markup) <= _FEW_BYTES:
        formatting = Counter(_FORMATTING_TAG.findall(markup))
        if tags * sum(min(count, 3) for count in formatting.values()) <= _FEW_COPIES:
            return markup
    return _TAG.sub(_Nesting().rebuilt, markup)


def _plain_tag(found: re.Match[bytes]) -> bytes:
    if not found["name"]:
        return _NOTHING
    attributes = [
        b' %b="%b"' % (name, _escaped(value))
        for name, value in _ATTRIBUTE.findall(found["attributes"])[:MAX_ATTRIBUTES]
        if _PLAIN_NAME.fullmatch(name)
    ]
    end = b"/>" if found["attributes"].endswith(b"/") else b">"
    return b"<" + found["name"] + b"".join(attributes) + end


def _escaped(value: bytes) -> bytes:
    value = value.strip(b"\"'").replace(b'"', b"&quot;")
    return value.replace(b"<", b"&lt;").replace(b">", b"&gt;")


class _Nesting:
    """Rewrites tags so that each end tag closes the innermost element, at a bounded depth."""

    def __init__(self) -> None:
        self._open: list[bytes] = []
        self._written: list[bytes] = []  # The names that the open elements were given.
        self._formatting = 0
        self._names = set(_USUAL_NAMES)

    def rebuilt(self, tag: re.Match[bytes]) -> bytes:
        slash, name, attributes = tag.groups()
        name = name.lower()
        if not self._admits(name):
            name = b"div"
        if slash:
            return self._end(name)
        if attributes and not all(self._admits(key) for key, _ in _ATTRIBUTE.findall(attributes)):
            attributes = b""
        if name in _VOID:
            return b"<%b%b />" % (name, attributes)
        ends = b""
        while self._open and (self._open[-1] in _ENDS.get(name, ()) or len(self._open) > MAX_DEPTH):
            ends += self._close()
        if attributes.endswith((b'"/', b" /")) or attributes == b"/":
            return b"%b<%b%b></%b>" % (ends, name, attributes[:-1], name)
        is_surplus = name in _COPIED and self._formatting == MAX_OPEN_FORMATTING
        written = b"span" if is_surplus else name
        self._formatting += written in _COPIED
        self._open.append(name)
        self._written.append(written)
        return b"%b<%b%b>" % (ends, written, attributes)

    def _admits(self, name: bytes) -> bool:
        if len(self._names) < MAX_NAMES:
            self._names.add(name)
        return name in self._names

    def _end(self, name: bytes) -> bytes:
        if name not in self._open:
            return _NOTHING
        ends = b""
        while self._open[-1] != name:
            ends += self._close()
        return ends + self._close()

    def _close(self) -> bytes:
        self._open.pop()
        name = self._written.pop()
        self._formatting -= name in _COPIED
        return b"</%b>" % name
