"""From a field's name in the mapping to its values in `_source`."""

from collections.abc import Iterator, Mapping
from typing import Any

Definition = Mapping[str, Any]


def mapped_fields(mapping: Definition, prefix: str = "") -> Iterator[tuple[str, Definition]]:
    """Every object and field with its full name. Multi-fields stay inside their parent."""
    for name, definition in mapping.get("properties", {}).items():
        yield prefix + name, definition
        yield from mapped_fields(definition, f"{prefix}{name}.")


def definition_of(mapping: Definition, field: str) -> Definition | None:
    properties = mapping.get("properties", {})
    if field in properties:  # With `subobjects: false`, a name keeps its dots.
        return dict(properties[field])
    parent, _, rest = field.partition(".")
    return definition_of(properties[parent], rest) if parent in properties else None


def source_paths(mapping: Definition, field: str) -> list[str]:
    """The `_source` paths that feed a field; none if it is not mapped or is an object.

    A multi-field, an alias and the target of `copy_to` have no values under their own name.
    """
    fields = dict(mapped_fields(mapping))
    field = fields.get(field, {}).get("path", field)
    parent, _, leaf = field.rpartition(".")
    if leaf in fields.get(parent, {}).get("fields", {}):
        field = parent
    if fields.get(field, {}).get("type", "object") in ("object", "nested"):
        return []
    copied = (name for name, other in fields.items() if field in other.get("copy_to", ()))
    return [field, *copied]


def field_values(source: Mapping[str, Any], path: str) -> list[str]:
    """The values at a path as text, through dotted keys, objects and arrays of any depth."""
    if "." not in path:
        if type(value := source.get(path)) is str:
            return [value]
        if value is None:
            return []
    return [
        str(item).lower() if isinstance(item, bool) else str(item)
        for item in _flattened(values_at(source, path))
        if item is not None and not isinstance(item, Mapping)
    ]


def values_at(source: Mapping[str, Any], path: str) -> list[Any]:
    """What stands at a path, once for each place where the source has it."""
    if "." not in path:
        return [source[path]] if path in source else []
    values = []
    for key, value in source.items():
        if key == path:
            values.append(value)
        elif path.startswith(f"{key}."):
            for child in _flattened(value):
                if isinstance(child, Mapping):
                    values += values_at(child, path[len(key) + 1 :])
    return values


def _flattened(value: object) -> Iterator[object]:
    """A loop and not a recursion, because the cluster takes deeper arrays than Python's stack."""
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, list | tuple):
            waiting += reversed(item)
        else:
            yield item
