"""What a facets call must know about an index, kept briefly so that a call is two requests."""

import time
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from es_kw.errors import EsKwError
from es_kw.faceting.choice import Background
from es_kw.index.layout import FRESH_S, read_layout
from es_kw.index.layout import Layout as Layout
from es_kw.index.overrides import SettingsOverrides
from es_kw.index.transport import Client, path_of

BACKGROUND_DOCUMENTS = 1000  # From each shard.
BACKGROUND_KEYS = 300
# Each of this many documents keeps the background for a second: a large index drifts slowly.
DOCUMENTS_PER_FRESH_S = 500
MAX_BACKGROUND_AGE_S = 600.0
MAX_ENTRIES = 1024


class Scope(NamedTuple):
    """The name that the caller gave, and whatever of its recorded settings the caller replaced."""

    name: str
    target: str | None = None
    fields: tuple[str, ...] = ()
    title_field: str | None = None


@dataclass(slots=True)
class Catalog:
    layout: Layout
    background: Background = field(default_factory=Background)
    layout_due: float = 0.0
    background_due: float = 0.0


# By client as well as by name: what one user may read, another may not.
_catalogs: WeakKeyDictionary[Client, dict[Scope, Catalog]] = WeakKeyDictionary()


def catalog_for(client: Client, scope: Scope, *, reread: bool = False) -> Catalog:
    known = _catalogs.setdefault(client, {})
    catalog, now = known.get(scope), time.monotonic()
    if catalog and not reread and now < catalog.layout_due:
        return catalog
    if catalog:
        catalog.layout_due = now + FRESH_S  # Other threads need not ask as well.
    try:
        overrides = SettingsOverrides(
            fields=scope.fields, title_field=scope.title_field, target=scope.target
        )
        layout, fresh_s = read_layout(client, scope.name, overrides)
        if not catalog or catalog.layout != layout:
            catalog = Catalog(layout)
        if layout.enriched and now >= catalog.background_due:
            catalog.background = _read_background(client, scope.name, layout.settings.target)
            age = catalog.background.documents / DOCUMENTS_PER_FRESH_S
            catalog.background_due = now + min(age, MAX_BACKGROUND_AGE_S)
    except EsKwError:
        known.pop(scope, None)
        raise
    catalog.layout_due = time.monotonic() + fresh_s
    if len(known) >= MAX_ENTRIES:
        known.clear()
    known[scope] = catalog
    return catalog


def _read_background(client: Client, index: str, target: str) -> Background:
    """The commonest keys of a random sample of the documents, which show a site's boilerplate."""
    # "map" reads the sample alone; the default would first number every key of the index.
    keys = {"terms": {"field": target, "size": BACKGROUND_KEYS, "execution_hint": "map"}}
    body = {
        "size": 0,
        "track_total_hits": True,
        "timeout": "300ms",  # The documents seen by then are sample enough.
        "query": {"function_score": {"random_score": {"seed": 0, "field": "_seq_no"}}},
        "aggs": {"some": {"sampler": {"shard_size": BACKGROUND_DOCUMENTS}, "aggs": {"keys": keys}}},
    }
    answer = client.json("POST", path_of(index, "_search"), body)
    some = answer.get("aggregations", {}).get("some", {})
    buckets = some.get("keys", {}).get("buckets", ())
    shares = {bucket["key"]: bucket["doc_count"] / some["doc_count"] for bucket in buckets}
    return Background(answer["hits"]["total"]["value"], shares)
