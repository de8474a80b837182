"""Our two fields and our settings in an index's mapping."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from es_kw.errors import EsKwError
from es_kw.index.cluster import Cluster
from es_kw.index.fields import Definition, mapped_fields
from es_kw.index.indices import Index
from es_kw.index.reader import Span, pages
from es_kw.index.source import parse
from es_kw.index.transport import path_of
from es_kw.settings import DEFAULT_TARGET, META_KEY, Settings
from es_kw.stored import meta_field, unpack

MAX_KEY_CHARS = 256  # The customary ignore_above; a longer key is not stored.
_HARMLESS = {"eager_global_ordinals", "meta", "norms", "store"}
_KEYWORD_DEFAULTS = {"index": True, "doc_values": True}


@cache
def _shipped_fields() -> dict[str, Any]:
    # Inside the package once installed; beside it in a checkout.
    package = Path(__file__).parents[1]
    folder = package / "mappings"
    if not folder.is_dir():
        folder = package.parent / "mappings"
    return dict(msgspec.json.decode((folder / "fields.json").read_bytes())["properties"])


def our_fields(target: str) -> dict[str, Any]:
    fields = _shipped_fields()
    return {target: fields[DEFAULT_TARGET], meta_field(target): fields[meta_field(DEFAULT_TARGET)]}


def component_template(settings: Settings) -> dict[str, Any]:
    """What gives each new index the fields and these settings."""
    meta = {META_KEY: {settings.target: settings.to_meta()}}
    return {"template": {"mappings": {"_meta": meta, "properties": our_fields(settings.target)}}}


def has_our_fields(mapping: Definition, target: str) -> bool:
    properties = mapping.get("properties", {})
    return all(
        name in properties and _serves(properties[name], ours)
        for name, ours in our_fields(target).items()
    )


def check_mapping(index: Index, target: str) -> None:
    """Refuse a target that is mapped for another purpose."""
    mapping = index.mappings
    mapped = mapping.get("properties", {}) | mapping.get("runtime", {}) | mapping.get("derived", {})
    for name, ours in our_fields(target).items():
        if name in mapped and not _serves(mapped[name], ours):
            raise _taken(index, name, f"is mapped as {msgspec.json.encode(mapped[name]).decode()}")
        for other, definition in mapped_fields(mapping):
            if name in definition.get("copy_to", ()):
                raise _taken(index, name, f"is filled by copy_to from '{other}'")


def check_values(cluster: Cluster, index: Index, target: str) -> None:
    """Refuse a target, not yet recorded as ours, in which any document has a value of its own."""
    names = list(our_fields(target))
    span = Span(index)
    # Where new fields are not indexed, only `_source` shows their values.
    if str(index.mappings.get("dynamic")).lower() not in ("false", "false_allow_templates"):
        span = span.narrowed({"bool": {"should": [{"exists": {"field": name}} for name in names]}})
    for hits in pages(cluster, span, {"_source": names}):
        for hit in hits:
            source = parse(hit.source)
            if holds_values(source) and not unpack(source.get(meta_field(target))):
                raise _taken(index, min(source), f"holds your own data (in document '{hit.id}')")


def holds_values(fields: Mapping[str, object]) -> bool:
    return any(value not in (None, []) for value in fields.values())


def record(cluster: Cluster, index: Index, target: str, settings: Settings | None) -> None:
    """Map the fields and record the settings; with None, take the settings out."""
    path = path_of(index.name, "_mapping")
    # `_meta` is replaced whole, so read it as late as possible.
    mapping = cluster.json("GET", path)[index.name]["mappings"]
    meta, properties = mapping.get("_meta", {}), mapping.get("properties", {})
    entries = {name: entry for name, entry in meta.get(META_KEY, {}).items() if name != target}
    missing = {}
    if settings:
        entries[target] = settings.to_meta()
        missing = {
            name: ours for name, ours in our_fields(target).items() if name not in properties
        }
    cluster.json("PUT", path, {"_meta": {**meta, META_KEY: entries}, "properties": missing})


def was_removed(mapping: Definition, target: str) -> bool:
    """`remove` leaves our key in `_meta`. An application that replaces `_meta` does not."""
    meta = mapping.get("_meta", {})
    return META_KEY in meta and target not in meta[META_KEY]


def _serves(definition: Definition, ours: Definition) -> bool:
    """Whether a field that is already mapped does what our definition would."""
    found, wanted = _KEYWORD_DEFAULTS | dict(definition), _KEYWORD_DEFAULTS | dict(ours)
    if not wanted["index"]:
        found["index"] = False
    elif found.get("ignore_above", 0) >= MAX_KEY_CHARS:
        del found["ignore_above"]
    return {name: value for name, value in found.items() if name not in _HARMLESS} == wanted


def _taken(index: Index, field: str, how: str) -> EsKwError:
    return EsKwError(
        f"The field '{field}' of index '{index.name}' {how:.200}, so es-kw will not write to it. "
        "Choose another name with --target, such as --target auto_keywords."
    )
