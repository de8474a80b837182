"""Where an index keeps its text: the settings, resolved against one mapping or several."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import msgspec
from msgspec.structs import replace

from es_kw.curation.rules import NO_RULES, RULES_KEY, Rules, shared_rules
from es_kw.errors import EsKwError
from es_kw.fields import Definition, field_values, mapped_fields, source_paths
from es_kw.index.indices import Index, oldest_first
from es_kw.index.mapping import packed_field_in
from es_kw.index.overrides import SettingsOverrides, newest_settings
from es_kw.index.query import FieldGroup
from es_kw.index.transport import path_of
from es_kw.keywords.types import Document
from es_kw.settings import Settings, recorded_settings

# How long a layout may be kept: a second, and longer for mappings that take long to read.
FRESH_S, MAX_FRESH_S = 1.0, 300.0
MAPPING_BYTES_PER_FRESH_S = 30_000


class Layout(NamedTuple):
    indices: tuple[str, ...]
    settings: Settings
    enriched: bool  # Some index has the keyword fields.
    groups: tuple[FieldGroup, ...]  # The title and the analysed fields, for searching.
    title_paths: tuple[str, ...]  # Their places in `_source`.
    text_paths: tuple[str, ...]
    rules: Rules = NO_RULES  # Only a layout for searching has them.

    def document(self, source: Mapping[str, Any]) -> Document:
        title = [text for path in self.title_paths for text in field_values(source, path)]
        texts = [text for path in self.text_paths for text in field_values(source, path) if text]
        return Document("\n".join(title), texts)


def layout_of(settings: Settings, indices: Sequence[Index]) -> Layout:
    mappings = [index.mappings for index in _distinct(indices)]
    titles = [settings.title_field] if settings.title_field else []
    title_paths = _paths(mappings, titles)
    return Layout(
        indices=tuple(index.name for index in indices),
        settings=settings,
        enriched=any(packed_field_in([mapping], settings.target) for mapping in mappings),
        groups=_groups(mappings, [*titles, *settings.fields]),
        title_paths=title_paths,
        text_paths=tuple(
            path for path in _paths(mappings, settings.fields) if path not in title_paths
        ),
    )


def shared_layout(name: str, overrides: SettingsOverrides, indices: Sequence[Index]) -> Layout:
    """One layout for searching all the indices behind a name, which come oldest first.

    It has the newest recorded settings and the fields of all, or else what reindex would assume.
    """
    if not indices:
        raise EsKwError(f"No index matches '{name}'. Check the name.")
    distinct = _distinct(indices)
    overrides.check_fields(name, distinct)
    target = overrides.target_in(distinct)
    if newest := newest_settings(indices, target):
        each = (recorded_settings(one.mappings).get(target) for one in distinct)
        recorded = list(filter(None, each))
        settings = replace(
            newest,
            fields=tuple(field for one in recorded for field in one.fields),
            unsearchable=tuple(sorted({field for one in recorded for field in one.unsearchable})),
        )
    else:
        settings = overrides.first_settings(name, distinct, target)
    rules = shared_rules((one.mappings for one in distinct), target)
    return layout_of(overrides.applied_to(settings), indices)._replace(rules=rules)


def indices_in(answer: bytes) -> list[Index]:
    """From the answer to `GET _mapping`, by name. Equal mappings are decoded once, and shared."""
    decode = cache(msgspec.json.decode)
    found = msgspec.json.decode(answer, type=dict[str, msgspec.Raw])
    return [Index(name, decode(bytes(found[name]))["mappings"], {}) for name in sorted(found)]


def fresh_s(answer: bytes) -> float:
    return min(max(FRESH_S, len(answer) / MAPPING_BYTES_PER_FRESH_S), MAX_FRESH_S)


def settings_differ(indices: Sequence[Index]) -> bool:
    """Whether it matters which of them is the newest."""
    recorded = [
        (settings, one.mappings["_meta"].get(RULES_KEY))
        for one in _distinct(indices)
        if (settings := recorded_settings(one.mappings))
    ]
    return any(other != recorded[0] for other in recorded)


def creation_dates_path(name: str) -> str:
    return path_of(name, "_settings", "index.creation_date") + "?flat_settings=true"


def by_age(indices: Sequence[Index], dates: Mapping[str, Any]) -> list[Index]:
    """`dates` is the answer to `creation_dates_path`."""
    return oldest_first(
        replace(index, settings=dates.get(index.name, {}).get("settings", {})) for index in indices
    )


def _distinct(indices: Sequence[Index]) -> list[Index]:
    """One index for each mapping that `indices_in` has shared."""
    return list({id(index.mappings): index for index in indices}.values())


def _paths(mappings: Sequence[Definition], fields: Sequence[str]) -> tuple[str, ...]:
    paths = []
    for field in fields:
        mapped = [path for mapping in mappings for path in source_paths(mapping, field)]
        paths += mapped or [field]  # A field that no document has had yet may not be mapped.
    return tuple(dict.fromkeys(paths))


def _groups(mappings: Sequence[Definition], fields: Sequence[str]) -> tuple[FieldGroup, ...]:
    """The fields by nested object and analyser: a multi_match needs all its words in one group."""
    defined = {name: one for mapping in mappings for name, one in mapped_fields(mapping)}
    for name, parent in list(defined.items()):
        for leaf, one in parent.get("fields", {}).items():
            defined[f"{name}.{leaf}"] = one
    nested = [name for name, one in defined.items() if one.get("type") == "nested"]
    groups: dict[tuple[str | None, object], list[str]] = {}
    for name in dict.fromkeys(fields):
        real = defined.get(name, {}).get("path", name)
        path = max((one for one in nested if real.startswith(f"{one}.")), key=len, default=None)
        groups.setdefault((path, _analysis(defined.get(real, {}))), []).append(name)
    return tuple(FieldGroup(tuple(names), path) for (path, _), names in groups.items())


def _analysis(definition: Definition) -> object:
    return definition.get("type"), definition.get("search_analyzer", definition.get("analyzer"))
