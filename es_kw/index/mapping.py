"""Our fields and our settings in an index's mapping."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from es_kw.errors import EsKwError
from es_kw.fields import Definition, definition_of, mapped_fields, values_at
from es_kw.index.cluster import Cluster
from es_kw.index.indices import Index
from es_kw.index.reader import Span, pages
from es_kw.index.source import parse
from es_kw.index.transport import path_of
from es_kw.settings import DEFAULT_TARGET, META_KEY, Settings
from es_kw.stored import field_names, marks_field, packed_fields, stored_in_source

MAX_KEY_CHARS = 256  # The customary ignore_above; a longer key is not stored.
# In format 1, and under OpenSearch's derived source, the packed field is not binary.
_PACKED_AS_KEYWORD = {"type": "keyword", "index": False}
_WITHOUT_EFFECT = {"eager_global_ordinals", "meta", "norms", "store"}
_DEFAULTS = {"keyword": {"index": True, "doc_values": True}}


@cache
def _shipped_fields() -> dict[str, Any]:
    # Inside the package once installed; beside it in a checkout.
    package = Path(__file__).parents[1]
    folder = package / "mappings"
    if not folder.is_dir():
        folder = package.parent / "mappings"
    return dict(msgspec.json.decode((folder / "fields.json").read_bytes())["properties"])


def _definitions(target: str) -> dict[str, Any]:
    """Every field that es-kw may have mapped for this target, in any format."""
    shipped, packed = _shipped_fields(), packed_fields(target)
    return {
        target: shipped[DEFAULT_TARGET],
        marks_field(target): shipped[marks_field(DEFAULT_TARGET)],
        packed.binary: shipped[packed_fields(DEFAULT_TARGET).binary],
        packed.hidden: _PACKED_AS_KEYWORD,
        packed.format_1: _PACKED_AS_KEYWORD,
    }


def packed_field_for(index: Index, target: str) -> str:
    packed = packed_fields(target)
    return packed.hidden if index.has_derived_source else packed.binary


def our_fields(index: Index, target: str) -> dict[str, Any]:
    """What this index needs in today's format. A derived source takes no ignore_above."""
    names = (target, packed_field_for(index, target), marks_field(target))
    fields = {name: _definitions(target)[name] for name in names}
    return fields | {target: {"type": "keyword"}} if index.has_derived_source else fields


def missing_fields(index: Index, target: str) -> dict[str, Any]:
    wanted = our_fields(index, target).items()
    return {name: ours for name, ours in wanted if not definition_of(index.mappings, name)}


def is_ours(mapping: Definition, target: str, name: str) -> bool:
    """Whether one of the target's fields is mapped, and as es-kw would map it."""
    found = definition_of(mapping, name)
    return found is not None and _serves(found, _definitions(target)[name])


def packed_field_in(mappings: Sequence[Definition], target: str) -> str | None:
    """The packed field that all these mappings have beside the target, in the latest format."""
    for name in packed_fields(target):
        if all(is_ours(one, target, field) for one in mappings for field in (target, name)):
            return name
    return None


def component_template(index: Index, settings: Settings) -> dict[str, Any]:
    """What gives each new index like this one the fields and these settings."""
    meta = {META_KEY: {settings.target: settings.to_meta()}}
    properties = our_fields(index, settings.target)
    return {"template": {"mappings": {"_meta": meta, "properties": properties}}}


def check_mapping(index: Index, target: str) -> None:
    """Refuse a target that is mapped for another purpose."""
    mapping = index.mappings
    computed = mapping.get("runtime", {}) | mapping.get("derived", {})
    for name, ours in our_fields(index, target).items():
        found = computed.get(name) or definition_of(mapping, name)
        if found and (name in computed or not _serves(found, ours)):
            raise _taken(index, name, f"is mapped as {msgspec.json.encode(found).decode()}")
        for other, definition in mapped_fields(mapping):
            if name in definition.get("copy_to", ()):
                raise _taken(index, name, f"is filled by copy_to from '{other}'")
    parent = target
    while parent := parent.rpartition(".")[0]:
        found = definition_of(mapping, parent) or {}
        if found.get("type", "object") != "object" or found.get("enabled") is False:
            raise _taken(index, target, f"is inside '{parent}', which is not an ordinary object")


def check_values(cluster: Cluster, index: Index, target: str, *, is_recorded: bool) -> None:
    """Refuse a field, not yet recorded as ours, in which any document has a value of its own."""
    names, span = list((missing_fields if is_recorded else our_fields)(index, target)), Span(index)
    # Where new fields are not indexed, only `_source` shows their values.
    if _indexes_new_fields(index.mappings, target):
        span = span.narrowed({"bool": {"should": [{"exists": {"field": name}} for name in names]}})
    for hits in pages(cluster, span, {"_source": field_names(target)}):
        for hit in hits:
            source = parse(hit.source)
            held = [name for name in names if holds_values(source, name)]
            if held and not stored_in_source(source, target):
                raise _taken(index, held[0], f"holds your own data (in document '{hit.id}')")


def holds_values(source: Mapping[str, Any], field: str) -> bool:
    """A value under a longer dotted key, such as "keywords.tag", counts too."""
    if any(key.startswith(f"{field}.") for key in source):
        return True
    return any(value not in (None, []) for value in values_at(source, field))


def record(cluster: Cluster, index: Index, target: str, settings: Settings | None) -> None:
    """Map the fields and record the settings; with None, take the settings out."""
    path = path_of(index.name, "_mapping")
    # `_meta` is replaced whole, so read it as late as possible.
    mapping = cluster.json("GET", path)[index.name]["mappings"]
    meta = mapping.get("_meta", {})
    entries = {name: entry for name, entry in meta.get(META_KEY, {}).items() if name != target}
    missing = {}
    if settings:
        entries[target] = settings.to_meta()
        missing = missing_fields(msgspec.structs.replace(index, mappings=mapping), target)
        if "index.mapping.ignore_above" in index.settings and target not in missing:
            # Elasticsearch applies that limit to a keyword field that has none of its own.
            missing[target] = {
                "ignore_above": MAX_KEY_CHARS,
                **(definition_of(mapping, target) or {}),
            }
    cluster.json("PUT", path, {"_meta": {**meta, META_KEY: entries}, "properties": missing})


def was_removed(mapping: Definition, target: str) -> bool:
    """`remove` leaves our key in `_meta`. An application that replaces `_meta` does not."""
    meta = mapping.get("_meta", {})
    return META_KEY in meta and target not in meta[META_KEY]


def _indexes_new_fields(mapping: Definition, field: str) -> bool:
    """The nearest object around the field that sets `dynamic` decides."""
    while field := field.rpartition(".")[0]:
        if "dynamic" in (parent := definition_of(mapping, field) or {}):
            mapping = parent
            break
    return str(mapping.get("dynamic")).lower() not in ("false", "false_allow_templates")


def _serves(definition: Definition, ours: Definition) -> bool:
    """Whether a field that is already mapped does what our definition would."""
    found, wanted = _essentials(definition), _essentials(ours)
    if wanted.get("index") is False:
        found["index"] = False
    is_long_enough = definition.get("ignore_above", MAX_KEY_CHARS) >= MAX_KEY_CHARS
    is_cut = "ignore_above" in definition and "ignore_above" not in ours
    return found == wanted and is_long_enough and not is_cut


def _essentials(definition: Definition) -> dict[str, Any]:
    whole = _DEFAULTS.get(definition.get("type", ""), {}) | dict(definition)
    return {name: whole[name] for name in whole.keys() - _WITHOUT_EFFECT - {"ignore_above"}}


def _taken(index: Index, field: str, how: str) -> EsKwError:
    return EsKwError(
        f"The field '{field}' of index '{index.name}' {how:.200}, so es-kw will not write to it. "
        "Choose another name with --target, such as --target auto_keywords."
    )
