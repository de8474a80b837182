"""The part of a web page that a visitor came for."""

import re
from collections import Counter
from functools import lru_cache
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from es_kw.markup.blocks import Role
from es_kw.markup.html_text import Attributes, Container, Layout, Paragraph

_MAIN = "main, [role=main]"
_FURNITURE_TAGS = frozenset(["aside", "button", "dialog", "footer", "menu", "nav", "select"])
_FURNITURE_ROLE_NAMES = """alertdialog banner complementary contentinfo dialog menu menubar
    navigation search toolbar"""
_FURNITURE_ROLES = frozenset(_FURNITURE_ROLE_NAMES.split())
# Words of a class or an id. The first kind names the element itself; the second is also found on
# wrappers around the article ("content-sidebar-wrap").
_FURNITURE_NAMES = """breadcrumb breadcrumbs comments commentlist consent cookiebanner cookiebar
    cookieconsent cookienotice disqus gdpr navfooter navheader onetrust outbrain taboola"""
_DOUBTFUL_NAMES = """ad ads advert advertisement adverts author banner bio byline caption comment
    cookie cookies copyright credit cta dateline disclaimer dropdown footer login masthead menu meta
    modal nav navbar navigation newsletter pager pagination popular popup promo recirc recommended
    related share sharedaddy sharing sidebar signup skip social sphinxsidebar sponsored subscribe
    subscription tags timestamp toc toolbar topbar trending widget"""
_FURNITURE_WORDS = frozenset(_FURNITURE_NAMES.split())
_DOUBTFUL_WORDS = frozenset(_DOUBTFUL_NAMES.split())
_DOUBTFUL_TAGS = frozenset(["figcaption", "form", "header", "textarea"])
_CONTENT, _DOUBTFUL, _FURNITURE = range(3)
_WORD = re.compile(r"[A-Z]?[a-z]+")
_STATE_CLASS = re.compile(r"\b(?:category|tag|has|with|no|is)-\S*")  # As in "tag-social-media".
_SECTION_CLASS = re.compile(r"sect|chapter|refentry")  # Its id is made from its heading.
_TAGS_NAMED_BY_ID = frozenset(["div", "ul", "ol", "table", "td", "p"])
# The parts of one text, which is never narrowed to just one of them.
_PART_NAMES = "blockquote dd dl li ol p section table tbody tr ul"
_PARTS = frozenset(_PART_NAMES.split())

_ARTICLE_CHARS = 400  # With less text, an element with a doubtful name is not the article.
_DOUBTFUL_WEIGHT = 0.3
_LINK_SHARE = 0.7  # A paragraph with more of its text in links is navigation.
_LABEL_CHARS = 25  # So much of each paragraph does not count, as a label or a date is that long.
_MAIN_SHARE = 0.8  # The main content is the smallest element with this share of the page's prose.
_INDEX_PAGE_CHARS = 100  # With less prose than this, a page's links are its content.
_MAX_CACHED_CHARS = 200


def main_paragraphs(tree: LexborHTMLParser, body: LexborNode, is_page: bool) -> list[Paragraph]:
    """The paragraphs of the main content. A fragment loses only what is plainly furniture."""
    main = next((node for node in body.css(_MAIN)[:3] if _is_filled(node)), None)
    root = main or body
    kept = _around_the_article(root)

    def is_left_out(node: LexborNode, tag: str, attributes: Attributes) -> bool:
        if not is_page and tag in _DOUBTFUL_TAGS:
            return False
        return _kind(tag, attributes) != _CONTENT and node.mem_id not in kept

    layout = Layout(root, is_left_out)
    if not is_page and not main:
        return layout.paragraphs
    paragraphs = _densest(layout)
    prose = [paragraph for paragraph in paragraphs if not _is_navigation(paragraph)]
    if sum(len(paragraph.text) for paragraph in prose) * 10 < sum(
        paragraph.link_chars for paragraph in paragraphs
    ) and all(len(paragraph.text) < _INDEX_PAGE_CHARS for paragraph in prose):
        prose = paragraphs
    return prose and _with_headline(prose, tree, main)


def _is_filled(node: LexborNode) -> bool:
    return "hidden" not in node.attributes and bool(node.text_lexbor().strip())


def _kind(tag: str, attributes: Attributes) -> int:
    if tag in _FURNITURE_TAGS:
        return _FURNITURE
    kind = _DOUBTFUL if tag in _DOUBTFUL_TAGS else _CONTENT
    if not attributes:
        return kind
    if attributes.get("role") in _FURNITURE_ROLES:
        return _FURNITURE
    names = attributes.get("class") or ""
    if "id" in attributes and tag in _TAGS_NAMED_BY_ID and not _SECTION_CLASS.search(names):
        names = f"{names} {attributes['id']}"
    return _kind_by_name(names[:_MAX_CACHED_CHARS]) or kind


@lru_cache(maxsize=8192)
def _kind_by_name(names: str) -> int:
    words = " ".join(_WORD.findall(_STATE_CLASS.sub("", names))).lower().split()
    if not _FURNITURE_WORDS.isdisjoint(words):
        return _FURNITURE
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
    for candidate, count in chars.most_common(5):
        line, kind = set(), _CONTENT
        ancestor: LexborNode | None = parents[candidate]
        while ancestor and ancestor.mem_id != root.mem_id:
            line.add(ancestor.mem_id)
            kind = max(kind, _kind(ancestor.tag or "", ancestor.attributes))
            ancestor = ancestor.parent
        weight = count if kind == _CONTENT else count * _DOUBTFUL_WEIGHT
        if kind != _FURNITURE and count >= _ARTICLE_CHARS and weight > best[0]:
            best = weight, line
    return best[1]


def _is_navigation(paragraph: Paragraph) -> bool:
    return paragraph.link_chars > _LINK_SHARE * len(paragraph.text)


def _densest(layout: Layout) -> list[Paragraph]:
    """The paragraphs of the smallest element that holds most of the prose."""
    weights = (max(len(p.text) - 2 * p.link_chars - _LABEL_CHARS, 0) for p in layout.paragraphs)
    before = [0, *accumulate(weights)]
    if before[-1] >= _ARTICLE_CHARS:
        for container in layout.containers:
            holds = before[container.end] - before[container.start]
            if holds >= _MAIN_SHARE * before[-1] and not _is_part(container):
                return layout.paragraphs[container.start : container.end]
    return layout.paragraphs


def _is_part(container: Container) -> bool:
    """Whether an element is a list, a table or a section, or lies just inside one."""
    node = container.node
    if node.tag in _PARTS or _SECTION_CLASS.match(node.attributes.get("class") or ""):
        return True
    return node.parent is not None and node.parent.tag in ("dd", "li")


def _with_headline(
    paragraphs: list[Paragraph], tree: LexborHTMLParser, main: LexborNode | None
) -> list[Paragraph]:
    """A headline often stands apart from its article. An <h1> may also be the site's name."""
    if any(paragraph.tag == "h1" for paragraph in paragraphs):
        return paragraphs
    title = tree.css_first("title")
    page_title = " ".join(title.text().split()) if title else ""
    for node in (main or tree).css("h1")[:5]:
        for headline in Layout(node).paragraphs:
            fills_title = headline.text in page_title and 2 * len(headline.text) > len(page_title)
            if main or fills_title or _heads_an_article(node):
                return [headline, *paragraphs]
    if paragraphs[0].role is Role.HEADING:
        paragraphs[0] = paragraphs[0]._replace(tag="h1")
    return paragraphs


def _heads_an_article(heading: LexborNode) -> bool:
    header = heading.parent
    return bool(header and header.parent and "article" in (header.tag, header.parent.tag))
