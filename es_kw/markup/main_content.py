"""The part of a web page that a visitor came for."""

import re
from collections import Counter
from functools import lru_cache
from itertools import accumulate, pairwise

from selectolax.lexbor import LexborHTMLParser, LexborNode

from es_kw.markup.blocks import Role
from es_kw.markup.html_text import Attributes, Container, Layout, Paragraph

_MAIN = "main, [role=main]"
_ARTICLE_BODY = "[itemprop=articleBody], .article-body, .entry-content, .post-body, .post-content"
_FURNITURE_TAGS = frozenset(["aside", "button", "dialog", "footer", "menu", "nav", "select"])
_FURNITURE_ROLE_NAMES = """alertdialog banner complementary contentinfo dialog menu menubar
    navigation search toolbar"""
_FURNITURE_ROLES = frozenset(_FURNITURE_ROLE_NAMES.split())
# Words of a class or an id. The first kind names the element itself; the second is also found on
# wrappers around the article ("content-sidebar-wrap").
_FURNITURE_NAMES = """breadcrumb breadcrumbs comments commentlist consent cookieconsent disqus gdpr
    navfooter navheader onetrust outbrain taboola"""
_DOUBTFUL_NAMES = """ad ads advert advertisement adverts author banner bio byline caption comment
    cookie cookies copyright credit cta dateline disclaimer dropdown footer gallery login masthead
    menu meta modal nav navbar navigation newsletter notification overlay pager pagination popular
    popup promo recirc recommended related share sharedaddy sharing sidebar signup skip social
    sphinxsidebar sponsored subscribe subscription tags timestamp toc toolbar topbar trending
    widget"""
_FURNITURE_WORDS = frozenset(_FURNITURE_NAMES.split())
_DOUBTFUL_WORDS = frozenset(_DOUBTFUL_NAMES.split())
_DOUBTFUL_TAGS = frozenset(["figcaption", "form", "header", "textarea"])
_CONTENT, _DOUBTFUL, _FURNITURE = range(3)
_WORD = re.compile(r"[A-Z]?[a-z]+")
_STATE_CLASS = re.compile(
    r"(?<![a-z])(?:category|tag|has|with|no|is)[-_]\S*"
)  # As in "tag-social-media".
_COOKIE_NOTICE = re.compile(r"cookies?[-_]?(?:ba[nr]|notice|popup|law|message|modal)", re.I)
_USES_COOKIES = re.compile(r"(?:^We|This (?:web ?)?site|Our (?:web ?)?site) uses? cookies")
_NOTE_CLASS = re.compile(r"admonition|callout|footnote|\b(?:note|tip|topic|warning)\b")
_SECTION_CLASS = re.compile(r"^(?:(?:ref|simple)?sect(?:\d|ion)?|chapter|refentry)(?: |$)")
_TAGS_NAMED_BY_ID = frozenset(["div", "ul", "ol", "table", "td", "p"])
# The parts of one text, which is never narrowed to just one of them.
_PART_NAMES = "blockquote dd dl li ol p section table tbody tr ul"
_PARTS = frozenset(_PART_NAMES.split())

_ARTICLE_CHARS = 300  # With less text, an element with a doubtful name is not the article.
_DOUBTFUL_WEIGHT = 0.3
_LINK_SHARE = 0.7  # A paragraph with more of its text in links is navigation.
_LABEL_CHARS = 25  # So much of each paragraph does not count, as a label or a date is that long.
_SENTENCE_CHARS, _SHORT_TEXT_CHARS = 60, 1000
_MAIN_SHARE = 0.8  # The main content is the smallest element with this share of the page's prose.
_CANDIDATES = 5  # For the article, and for its headline.
_MAX_CACHED_CHARS = 200


def main_paragraphs(tree: LexborHTMLParser, body: LexborNode, is_page: bool) -> list[Paragraph]:
    """The paragraphs of the main content. A fragment loses only what is plainly furniture."""
    main = next((node for node in body.css(_MAIN)[:3] if _is_filled(node)), None)
    root = main or body
    kept = _around_the_article(root)

    def is_furniture(node: LexborNode, tag: str, attributes: Attributes) -> bool:
        if tag == "figure":
            return is_page and not node.css_first("pre, table, blockquote")
        kind = _kind(tag, attributes)
        if kind == _CONTENT or node.mem_id in kept:
            return False
        if kind == _FURNITURE:
            return True
        if tag == "header" and node.parent and node.parent.tag in ("article", "main", "section"):
            return False
        if tag == "form" and is_page:  # Some frameworks put the whole page in one.
            return not (node.parent and node.parent.tag == "body")
        # In a fragment, a "menu" may be a restaurant's: only links give furniture away.
        return is_page or node.css_first("a[href]") is not None

    # Where a rule would leave nothing, a milder one takes over.
    for is_left_out in (is_furniture, _has_furniture_tag, None):
        layout = Layout(root, is_left_out)
        if layout.paragraphs:
            break
    else:
        return []
    if not is_page and not main:
        return layout.paragraphs
    return _with_headline(_tidied(_without_navigation(_densest(layout))), tree, main)


def _has_furniture_tag(_node: LexborNode, tag: str, _attributes: Attributes) -> bool:
    return tag in _FURNITURE_TAGS


def _is_filled(node: LexborNode) -> bool:
    return "hidden" not in node.attributes and bool(node.text_lexbor().strip())


def _kind(tag: str, attributes: Attributes) -> int:
    if tag in _FURNITURE_TAGS:
        is_note = tag == "aside" and _NOTE_CLASS.search(attributes.get("class") or "")
        return _CONTENT if is_note else _FURNITURE
    kind = _DOUBTFUL if tag in _DOUBTFUL_TAGS else _CONTENT
    if not attributes:
        return kind
    if attributes.get("role") in _FURNITURE_ROLES:
        return _FURNITURE
    names = attributes.get("class") or ""
    # A section's id is made from its heading, and says nothing of its kind.
    if "id" in attributes and tag in _TAGS_NAMED_BY_ID and not _SECTION_CLASS.search(names):
        names = f"{names} {attributes['id']}"
    return _kind_by_name(names[:_MAX_CACHED_CHARS]) or kind


@lru_cache(maxsize=8192)
def _kind_by_name(names: str) -> int:
    words = " ".join(_WORD.findall(_STATE_CLASS.sub("", names))).lower().split()
    if not _FURNITURE_WORDS.isdisjoint(words) or _COOKIE_NOTICE.search(names):
        return _FURNITURE
    if "embed" in words:  # A quoted post, as in "social-embed".
        return _CONTENT
    return _CONTENT if _DOUBTFUL_WORDS.isdisjoint(words) else _DOUBTFUL


def _around_the_article(root: LexborNode) -> set[int]:
    """The element with the most text in paragraphs of its own, and its ancestors."""
    chars: Counter[int] = Counter()
    parents = {}
    for node in root.css("p, br"):
        if parent := node.parent:
            parents[parent.mem_id] = parent
            after = node.next if node.tag == "br" else None
            own = node.text_lexbor() if node.first_child else after and after.text_content
            chars[parent.mem_id] += len(own.strip()) if own else 0
    best: tuple[float, set[int]] = (0, set())
    for candidate, count in chars.most_common(_CANDIDATES):
        line, kind = _lineage(parents[candidate], root)
        weight = count if kind == _CONTENT else count * _DOUBTFUL_WEIGHT
        if kind != _FURNITURE and count >= _ARTICLE_CHARS and weight > best[0]:
            best = weight, line
    articles = root.css("article")
    named = root.css_first(_ARTICLE_BODY) or (articles[0] if len(articles) == 1 else None)
    line, kind = _lineage(named, root)
    return best[1] if kind == _FURNITURE else best[1] | line


def _lineage(node: LexborNode | None, root: LexborNode) -> tuple[set[int], int]:
    """An element and its ancestors below the root, and the worst kind among them."""
    line, kind = set(), _CONTENT
    while node and node.mem_id != root.mem_id:
        line.add(node.mem_id)
        kind = max(kind, _kind(node.tag or "", node.attributes))
        node = node.parent
    return line, kind


def _is_navigation(paragraph: Paragraph) -> bool:
    chars = len(paragraph.text)
    return paragraph.link_chars > max(_LINK_SHARE * chars, chars - _SENTENCE_CHARS)


def _is_cookie_notice(text: str) -> bool:
    return "ookies" in text and len(text) < _ARTICLE_CHARS and bool(_USES_COOKIES.search(text))


def _without_navigation(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Links are content only on a page that has little else, such as an index."""
    prose = [p for p in paragraphs if not _is_navigation(p) and not _is_cookie_notice(p.text)]
    has_body = any(p.role is not Role.HEADING and len(p.text) > _LABEL_CHARS for p in prose)
    return prose if has_body else paragraphs


def _tidied(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Labels such as "Note" and "Advertisement" count once, and a heading over nothing goes."""
    firsts: dict[str | int, Paragraph] = {}
    for place, paragraph in enumerate(paragraphs):
        is_label = len(paragraph.text) <= 2 * _LABEL_CHARS and paragraph.tag not in ("h1", "li")
        firsts.setdefault(paragraph.text if is_label else place, paragraph)
    distinct = list(firsts.values())
    if any(paragraph.role is not Role.HEADING for paragraph in distinct):
        while distinct[-1].role is Role.HEADING and distinct[-1].tag != "h1":
            distinct.pop()
    return distinct


def _weight(paragraph: Paragraph) -> int:
    """How much prose a paragraph holds. Items of a list or a table are short by nature."""
    label = 0 if paragraph.tag in ("li", "td", "dd") else _LABEL_CHARS
    return max(len(paragraph.text) - 2 * paragraph.link_chars - label, 0)


def _densest(layout: Layout) -> list[Paragraph]:
    """The paragraphs of the smallest element that holds most of the prose, and is a whole text."""
    before = [0, *accumulate(map(_weight, layout.paragraphs))]

    def weight(container: Container) -> int:
        return before[container.end] - before[container.start]

    # Each of these lies inside the next.
    chain = [one for one in layout.containers if weight(one) >= _MAIN_SHARE * before[-1]]
    if before[-1] < _ARTICLE_CHARS or not chain:
        return layout.paragraphs
    best = chain[0]
    for inner, outer in pairwise(chain):
        if _is_part(inner.node):
            best = outer
        elif weight(outer) - weight(best) > _SENTENCE_CHARS:
            break
    return layout.paragraphs[best.start : best.end]


def _is_part(node: LexborNode) -> bool:
    """Whether an element is a list, a table or a section, or has prose right beside it."""
    if node.tag in _PARTS or _SECTION_CLASS.search(node.attributes.get("class") or ""):
        return True
    siblings = node.parent.iter() if node.parent else ()
    return any(one.tag == "p" and len(one.text_lexbor()) > _SENTENCE_CHARS for one in siblings)


def _with_headline(
    paragraphs: list[Paragraph], tree: LexborHTMLParser, main: LexborNode | None
) -> list[Paragraph]:
    """A short text needs the headline that stands apart from it. A long one says it all again."""
    if any(paragraph.tag == "h1" for paragraph in paragraphs):
        return paragraphs
    title = tree.css_first("title")
    page_title = " ".join(title.text().split()) if title else ""
    is_short = sum(len(paragraph.text) for paragraph in paragraphs) < _SHORT_TEXT_CHARS
    for node in (main or tree).css("h1")[:_CANDIDATES] if is_short else ():
        for headline in Layout(node).paragraphs:
            # An <h1> may also be the site's name.
            fills_title = headline.text in page_title and 2 * len(headline.text) > len(page_title)
            if main or fills_title or _heads_an_article(node):
                return [headline, *paragraphs]
    if paragraphs[0].role is Role.HEADING:
        paragraphs[0] = paragraphs[0]._replace(tag="h1")
    return paragraphs


def _heads_an_article(heading: LexborNode) -> bool:
    header = heading.parent
    return bool(header and header.parent and "article" in (header.tag, header.parent.tag))
