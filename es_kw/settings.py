"""What the first reindex records in the mapping's `_meta`, so later commands need only a name."""

from collections.abc import Mapping
from typing import Any

import msgspec

from es_kw.errors import StoredFormatError
from es_kw.options import Options

META_KEY = "es_kw"
FORMAT = 1
DEFAULT_TARGET = "keywords"
STORED_KEYWORDS = 20


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    fields: tuple[str, ...]
    title_field: str | None = None
    target: str = DEFAULT_TARGET
    options: Options = Options(top=STORED_KEYWORDS)
    versioning: str | None = None  # "internal" or "external", once the user has been asked.

    def to_meta(self) -> dict[str, Any]:
        return {"format": FORMAT, **msgspec.json.decode(msgspec.json.encode(self))}


def recorded_settings(mapping: Mapping[str, Any]) -> dict[str, Settings]:
    """The settings in one index's mapping, by target field."""
    recorded = mapping.get("_meta", {}).get(META_KEY, {})
    return {target: _from_meta(entry) for target, entry in recorded.items()}


def _from_meta(entry: Mapping[str, Any]) -> Settings:
    if entry.get("format") != FORMAT:
        raise StoredFormatError(
            f"The index's es-kw settings are in format {entry.get('format')}, and this release "
            f"reads format {FORMAT}. Upgrade es-kw."
        )
    return msgspec.convert(entry, Settings)
