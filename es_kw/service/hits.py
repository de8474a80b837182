"""Hits and whole documents as a reader sees them, cut down to what the service was told to show."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from es_kw.errors import EsKwError
from es_kw.faceting.from_hits import Hit
from es_kw.faceting.search import FacetSearch
from es_kw.faceting.searches import is_partial
from es_kw.fields import field_values
from es_kw.index.failures import ClusterError
from es_kw.index.layout import Layout
from es_kw.index.query import FieldGroup, searched_text, text_query
from es_kw.index.transport import Client, path_of
from es_kw.markup.blocks import Block
from es_kw.markup.reading import read_blocks, visible_text
from es_kw.service.config import PAGE_HITS
from es_kw.service.snippets import Span, best_passage, marked, shortened

MAX_TITLE_CHARS = 500
OPENING_CHARS = 80  # Of the text, in place of a title.
SNIPPET_SOURCE_CHARS = 200_000  # Read from each hit, markup included.
DOCUMENT_CHARS = 1_000_000
# The server refuses to highlight a longer text unless it is told to stop early.
HIGHLIGHTED_CHARS = 100_000
_LIMIT_NAMES = ("max_analyzer_offset", "max_analyzed_offset")  # OpenSearch's; Elasticsearch's.
# Private-use characters, so that no markup is made that a document could forge.
_OPEN, _CLOSE = "\ue000", "\ue001"
_MARKED = re.compile(f"{_OPEN}([^{_OPEN}{_CLOSE}]{{1,200}}){_CLOSE}")
_LINK = re.compile(r"(?i)https?://[^\s/]\S*")


class NoDocumentError(EsKwError):
    def __str__(self) -> str:
        return "There is no such document."


@dataclass(slots=True)
class ShownHit:
    id: str
    within: str  # The concrete index: behind an alias, two documents may share an id.
    title: str
    title_spans: list[Span]
    link: str | None
    snippet: list[Span]
    fields: dict[str, list[str]]  # The other fields named with --show.


@dataclass(slots=True)
class ShownBlock:
    role: str
    text: str


@dataclass(slots=True)
class ShownDocument:
    id: str
    title: str
    link: str | None
    blocks: list[ShownBlock]
    truncated: bool
    fields: dict[str, list[str]]


class _Paths(NamedTuple):
    """The parts of `_source` that callers may see."""

    title: Sequence[str]
    text: Sequence[str]
    others: Sequence[str]

    def source_filter(self) -> list[str] | bool:
        return [*self.title, *self.text, *self.others] or False


class HitReader:
    def __init__(self, client: Client, show: Sequence[str]) -> None:
        self._client = client
        self._show = show
        self._limit_name = _LIMIT_NAMES[0]

    def page(self, search: FacetSearch, layout: Layout, page: int) -> tuple[list[ShownHit], bool]:
        """The hits, and whether a shard was missing."""
        paths = self._paths(layout)
        body = {
            "query": search.narrowed_dsl(layout),
            "from": (page - 1) * PAGE_HITS,
            "size": PAGE_HITS,
            "track_total_hits": False,
            "_source": paths.source_filter(),
        }
        text = searched_text(search.query)
        if text.strip():
            answer = self._highlighted(search.scope.name, body, _highlight(text, layout, paths))
        else:
            answer = self._search(search.scope.name, body)
        return [_hit(hit, paths, layout) for hit in answer["hits"]["hits"]], is_partial(answer)

    def document(self, name: str, layout: Layout, id_: str, within: str) -> ShownDocument:
        paths = self._paths(layout)
        # By a search, because getting a document by its id ignores an alias's filter.
        filters = [{"ids": {"values": [id_]}}, *([{"term": {"_index": within}}] if within else [])]
        body = {"query": {"bool": {"filter": filters}}, "size": 1, "_source": paths.source_filter()}
        hits = self._search(name, body)["hits"]["hits"]
        if not hits:
            raise NoDocumentError
        return _read(hits[0], paths, layout, DOCUMENT_CHARS)

    def _paths(self, layout: Layout) -> _Paths:
        show, title, analysed = self._show, layout.settings.title_field, layout.settings.fields
        texts: Sequence[str] = layout.text_paths
        if not show:
            return _Paths(layout.title_paths, texts, ())
        if not set(analysed) - {title} <= set(show):
            # A multi-field such as body.en has its text under body.
            texts = [
                path for path in texts if any(f"{name}.".startswith(f"{path}.") for name in show)
            ]
        others = [name for name in show if name not in (title, *analysed, *texts)]
        return _Paths(layout.title_paths if title in show else (), texts, others)

    def _search(self, name: str, body: dict[str, Any]) -> Any:
        return self._client.json("POST", path_of(name, "_search"), body)

    def _highlighted(self, name: str, body: dict[str, Any], highlight: dict[str, Any]) -> Any:
        """Hosted clusters may not say which product they are, so a refusal has to tell."""

        def attempt(limit_name: str) -> Any:
            limited = {**highlight, limit_name: HIGHLIGHTED_CHARS}
            answer = self._search(name, {**body, "highlight": limited})
            self._limit_name = limit_name
            return answer

        tried = self._limit_name
        try:
            return attempt(tried)
        except ClusterError as error:
            if error.status != 400 or tried not in error.reason:
                raise
            return attempt(next(other for other in _LIMIT_NAMES if other != tried))


def _highlight(text: str, layout: Layout, paths: _Paths) -> dict[str, Any]:
    """Asks only which words matched, stems and synonyms included: a fragment may cut a tag."""
    searched = [name for group in layout.groups for name in group.names]
    # The words alone: neither a selected key nor an alias's filter is to be marked.
    unnested = [FieldGroup(group.names, None) for group in layout.groups]
    return {
        "fields": {name: {} for name in (*searched, *paths.title, *paths.text)},
        "highlight_query": text_query(text, unnested),
        "require_field_match": False,
        "pre_tags": [_OPEN],
        "post_tags": [_CLOSE],
    }


def _hit(hit: Hit, paths: _Paths, layout: Layout) -> ShownHit:
    document = _read(hit, paths, layout, SNIPPET_SOURCE_CHARS)
    fragments = " ".join(one for found in hit.get("highlight", {}).values() for one in found)
    # The standard analyser marks each Japanese character apart.
    words = set(_MARKED.findall(fragments.replace(_CLOSE + _OPEN, "")))
    passage = best_passage(_one_line(block.text for block in document.blocks), words)
    return ShownHit(
        id=document.id,
        within=hit["_index"],
        title=document.title,
        title_spans=marked(document.title, words),
        link=document.link,
        snippet=marked(passage, words),
        fields=document.fields,
    )


def _read(hit: Hit, paths: _Paths, layout: Layout, room: int) -> ShownDocument:
    source, options = hit.get("_source", {}), layout.settings.options
    blocks: list[Block] = []
    for value in (value for path in paths.text for value in field_values(source, path)):
        if room > 0:
            blocks += read_blocks(value[:room], options.markup, options.selector, normalise=False)
        room -= len(value)
    shown = [ShownBlock(role.name.lower(), text) for role, text in blocks if text.strip()]
    titles = " ".join(value for path in paths.title for value in field_values(source, path))
    title = _title(titles) or shortened(_one_line(one.text for one in shown[:1]), OPENING_CHARS)
    fields = {name: field_values(source, name) for name in paths.others}
    addresses = [*(value for values in fields.values() for value in values), hit["_id"]]
    link = next(filter(_LINK.fullmatch, addresses), None)
    return ShownDocument(hit["_id"], title, link, shown, room < 0, fields)


def _title(value: str) -> str:
    value = value[: 2 * MAX_TITLE_CHARS]
    visible = _one_line([visible_text(value, normalise=False)])
    return shortened(visible or _one_line([value]), MAX_TITLE_CHARS)


def _one_line(texts: Iterable[str]) -> str:
    return " ".join(" ".join(texts).split())
