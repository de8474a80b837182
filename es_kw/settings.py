"""What the first reindex records in the mapping's `_meta`, so later commands need only a name."""

from collections.abc import Mapping
from typing import Any

import msgspec

from es_kw.errors import StoredFormatError
from es_kw.options import Options

META_KEY = "es_kw"
FORMAT = 2
DEFAULT_TARGET = "keywords"
STORED_KEYWORDS = 20
# Who numbers a document's versions: the cluster; the application, always upwards; or the
# application, which may also write the same version again.
VERSIONINGS = ("internal", "external", "external_gte")


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    fields: tuple[str, ...]
    title_field: str | None = None
    target: str = DEFAULT_TARGET
    options: Options = Options(top=STORED_KEYWORDS)
    versioning: str | None = None  # One of VERSIONINGS, if the user has said.
    # The analysed fields in which a phrase query cannot find whole words.
    unsearchable: tuple[str, ...] = ()

    def fingerprint(self) -> bytes:
        """All that decides a document's stored values, apart from its text."""
        return self.options.fingerprint() + "\0".join(self.unsearchable).encode()

    def to_meta(self) -> dict[str, Any]:
        return {"format": FORMAT, **msgspec.json.decode(msgspec.json.encode(self))}


def recorded_settings(mapping: Mapping[str, Any]) -> dict[str, Settings]:
    """The settings in one index's mapping, by target field."""
    recorded = mapping.get("_meta", {}).get(META_KEY, {})
    return {target: _from_meta(entry) for target, entry in recorded.items()}


def is_recorded(mapping: Mapping[str, Any], settings: Settings) -> bool:
    """Whether the mapping has these very settings, in today's format."""
    entry = mapping.get("_meta", {}).get(META_KEY, {}).get(settings.target, {})
    return bool(entry.get("format") == FORMAT and _from_meta(entry) == settings)


def _from_meta(entry: Mapping[str, Any]) -> Settings:
    if entry.get("format") not in range(1, FORMAT + 1):
        raise StoredFormatError(
            f"The index's es-kw settings are in format {entry.get('format')}, and this release "
            f"reads formats up to {FORMAT}. Upgrade es-kw."
        )
    if entry["format"] == 1 and entry.get("versioning") == "external":
        # Format 1 did not ask whether external versions always rise.
        entry = {**entry, "versioning": "external_gte"}
    return msgspec.convert(entry, Settings)
