"""What a facets call must know about an index, kept briefly so that a call is two requests."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from es_kw.connector.wishes import Wishes
from es_kw.errors import EsKwError
from es_kw.faceting.choice import Background
from es_kw.index.fields import Definition, mapped_fields, source_paths
from es_kw.index.indices import Index
from es_kw.index.mapping import has_our_fields
from es_kw.index.query import FieldGroup
from es_kw.index.transport import Client, path_of
from es_kw.settings import Settings, recorded_settings

FRESH_S = 1.0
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


class Layout(NamedTuple):
    """Where the text and the keywords are, in all the indices behind a name."""

    indices: tuple[str, ...]
    settings: Settings
    enriched: bool
    groups: tuple[FieldGroup, ...]
    title_paths: tuple[str, ...]
    text_paths: tuple[str, ...]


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
        layout = _read_layout(client, scope)
        if not catalog or catalog.layout != layout:
            catalog = Catalog(layout)
        if layout.enriched and now >= catalog.background_due:
            catalog.background = _read_background(client, scope.name, layout.settings.target)
            age = catalog.background.documents / DOCUMENTS_PER_FRESH_S
            catalog.background_due = now + min(age, MAX_BACKGROUND_AGE_S)
    except EsKwError:
        known.pop(scope, None)
        raise
    catalog.layout_due = time.monotonic() + FRESH_S
    if len(known) >= MAX_ENTRIES:
        known.clear()
    known[scope] = catalog
    return catalog


def _read_layout(client: Client, scope: Scope) -> Layout:
    answer = client.json("GET", path_of(scope.name, "_mapping"))
    indices = [Index(name, answer[name]["mappings"], {}) for name in sorted(answer)]
    if not indices:
        raise EsKwError(f"No index matches '{scope.name}'. Check the name.")
    settings = _settings(scope, indices)
    mappings = [index.mappings for index in indices]
    titles = [settings.title_field] if settings.title_field else []
    return Layout(
        indices=tuple(sorted(answer)),
        settings=settings,
        enriched=any(has_our_fields(mapping, settings.target) for mapping in mappings),
        groups=_groups(mappings, [*titles, *settings.fields]),
        title_paths=_paths(mappings, titles),
        text_paths=_paths(mappings, settings.fields),
    )


def _settings(scope: Scope, indices: Sequence[Index]) -> Settings:
    """The last index's settings over the fields of all, or else what reindex would assume."""
    wishes = Wishes(fields=scope.fields, title_field=scope.title_field, target=scope.target)
    wishes.check_fields(scope.name, indices)
    target = wishes.target_in(indices)
    recorded = [one for index in indices if (one := recorded_settings(index.mappings).get(target))]
    if not recorded:
        return wishes.applied_to(wishes.first_settings(scope.name, indices, target))
    fields = tuple(name for one in recorded for name in one.fields)
    return wishes.applied_to(replace(recorded[-1], fields=fields))


def _paths(mappings: Sequence[Definition], fields: Sequence[str]) -> tuple[str, ...]:
    paths = (
        path for mapping in mappings for name in fields for path in source_paths(mapping, name)
    )
    return tuple(dict.fromkeys(paths))


def _groups(mappings: Sequence[Definition], fields: Sequence[str]) -> tuple[FieldGroup, ...]:
    """The fields by nested object and analyser: a multi_match needs all its words in one group."""
    defined = {name: one for mapping in mappings for name, one in mapped_fields(mapping)}
    for name, parent in list(defined.items()):
        defined |= {f"{name}.{leaf}": one for leaf, one in parent.get("fields", {}).items()}
    nested = [name for name, one in defined.items() if one.get("type") == "nested"]
    groups: dict[tuple[str | None, object], list[str]] = {}
    for name in dict.fromkeys(fields):
        real = defined.get(name, {}).get("path", name)
        path = max((one for one in nested if real.startswith(f"{one}.")), key=len, default=None)
        groups.setdefault((path, _analysis(defined.get(real, {}))), []).append(name)
    return tuple(FieldGroup(tuple(names), path) for (path, _), names in groups.items())


def _analysis(definition: Mapping[str, Any]) -> object:
    return definition.get("type"), definition.get("search_analyzer", definition.get("analyzer"))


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
