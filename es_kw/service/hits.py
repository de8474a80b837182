"""One page of hits, cut down to what the service was told to show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from es_kw.faceting.catalog import Layout, catalog_for
from es_kw.faceting.from_hits import Hit
from es_kw.faceting.search import FacetSearch, is_partial
from es_kw.index.fields import field_values
from es_kw.index.query import FieldGroup, text_of, text_query
from es_kw.markup.reading import visible_text
from es_kw.service.config import PAGE_HITS

SNIPPET_CHARS = 200
MAX_TITLE_CHARS = 500
# The server refuses to highlight a longer text unless it is told to stop early.
HIGHLIGHTED_CHARS = 100_000
# Private-use characters, so that no markup is made that a document could forge.
_OPEN, _CLOSE = "\ue000", "\ue001"
_MARK = re.compile(f"[{_OPEN}{_CLOSE}]")


@dataclass(slots=True)
class Span:
    text: str  # Plain text, never markup.
    match: bool


@dataclass(slots=True)
class ShownHit:
    id: str
    title: str
    snippet: list[Span]
    fields: dict[str, list[str]]  # The other fields named with --show.


def page_of_hits(
    search: FacetSearch, page: int, show: Sequence[str]
) -> tuple[list[ShownHit], bool]:
    """The hits, and whether a shard was missing."""
    layout = catalog_for(search.client, search.scope).layout
    analysed, title = layout.settings.fields, layout.settings.title_field
    title_paths = layout.title_paths if not show or title in show else ()
    # A copy_to target has no text of its own to quote.
    quoted = (
        [name for name in analysed if name in show] if show else [*analysed, *layout.text_paths]
    )
    others = [name for name in show if name != title and name not in analysed]
    answer = search.send(
        {
            "query": search.narrowed_dsl(layout),
            "from": (page - 1) * PAGE_HITS,
            "size": PAGE_HITS,
            "track_total_hits": False,
            "_source": [*title_paths, *others] or False,
            "highlight": _highlight(search, layout, quoted),
        }
    )
    return [_shown(hit, title_paths, others) for hit in answer["hits"]["hits"]], is_partial(answer)


def _highlight(search: FacetSearch, layout: Layout, fields: Sequence[str]) -> dict[str, Any]:
    limit = "max_analyzer_offset" if search.client.is_opensearch else "max_analyzed_offset"
    # The words alone: neither a selected key nor an alias's filter is to be marked.
    unnested = [FieldGroup(group.names, None) for group in layout.groups]
    return {
        "fields": {name: {} for name in fields},
        "highlight_query": text_query(text_of(search.query), unnested),
        "require_field_match": False,
        "pre_tags": [_OPEN],
        "post_tags": [_CLOSE],
        "fragment_size": SNIPPET_CHARS,
        "number_of_fragments": 1,
        "no_match_size": SNIPPET_CHARS,
        limit: HIGHLIGHTED_CHARS,
    }


def _shown(hit: Hit, title_paths: Sequence[str], others: Sequence[str]) -> ShownHit:
    source = hit.get("_source", {})
    title = " ".join(value for path in title_paths for value in field_values(source, path))
    fragments = [found[0] for found in hit.get("highlight", {}).values()]
    best = max(fragments, key=lambda fragment: fragment.count(_OPEN), default="")
    fields = {name: field_values(source, name) for name in others}
    return ShownHit(hit["_id"], title[:MAX_TITLE_CHARS], _spans(best), fields)


def _spans(fragment: str) -> list[Span]:
    # The standard analyser marks each Japanese character apart.
    text = " ".join(visible_text(fragment).replace(_CLOSE + _OPEN, "").split())
    return [Span(part, at % 2 == 1) for at, part in enumerate(_MARK.split(text)) if part]
