"""The packed field: one string that holds a document's keywords and what they were made from.

Its value is a prefix and, in Base64, a zlib stream of a JSON array with the fields of `Stored`.
Format 1 kept it in a `keyword` field, which a query that names no field can match. Format 2 keeps
it in a `binary` field, so its prefix is Base64 too.
"""

import re
import zlib
from binascii import a2b_base64, b2a_base64
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

import msgspec

from es_kw.errors import StoredFormatError
from es_kw.fields import field_values
from es_kw.keywords.types import Keyword
from es_kw.options import REVISION
from es_kw.settings import FORMAT

PREFIX, FORMAT_1_PREFIX = f"eskw{FORMAT:04}", "eskw1:"
MAX_BYTES = 32766  # Lucene's limit for a keyword field's value.
_MAX_JSON_BYTES, _MAX_COUNT = 1 << 20, 1 << 31
_ANY_PREFIX = re.compile(r"eskw(?:(\d{1,3}):|(\d{4}))")


class Stored(msgspec.Struct, array_like=True, frozen=True, gc=False):
    revision: int
    hash: str
    keys: list[str]  # Best first.
    counts: list[Annotated[int, msgspec.Meta(ge=0, le=_MAX_COUNT)]]
    labels: list[str]  # "" where the label equals the key.
    language: str | None = None  # Unknown in revision 1, and for a language that es-kw lacks.


class PackedFields(NamedTuple):
    """The names that a target's packed field can have. An index uses one of them."""

    binary: str
    # OpenSearch's derived source has no binary type. All-field queries skip a name with "_" first.
    hidden: str
    format_1: str


_decode = msgspec.json.Decoder(Stored).decode


@lru_cache(maxsize=64)
def packed_fields(target: str) -> PackedFields:
    return PackedFields(f"{target}_packed", f"_{target}_packed", f"{target}_meta")


def marks_field(target: str) -> str:
    return f"{target}_marks"


def field_names(target: str) -> tuple[str, ...]:
    """Every field that es-kw may have written for this target."""
    return target, marks_field(target), *packed_fields(target)


def pack(
    keywords: Sequence[Keyword],
    content_hash: str,
    language: str | None = None,
    prefix: str = PREFIX,
) -> tuple[list[str], str]:
    """The values of the target and of its packed field. Keywords that do not fit are dropped."""
    keys = [keyword.key for keyword in keywords]
    counts = [keyword.count for keyword in keywords]
    labels = ["" if keyword.label == keyword.key else keyword.label for keyword in keywords]
    encoded = msgspec.json.encode(Stored(REVISION, content_hash, keys, counts, labels, language))
    # Fixed codes are the quickest to read back, and a small window the quickest to set up.
    compressor = zlib.compressobj(level=1, wbits=10, memLevel=3, strategy=zlib.Z_FIXED)
    compressed = compressor.compress(encoded) + compressor.flush()
    packed = prefix + b2a_base64(compressed, newline=False).decode()
    if len(packed) > MAX_BYTES or len(encoded) >= _MAX_JSON_BYTES:
        return pack(keywords[: len(keywords) * 9 // 10], content_hash, language, prefix)
    return keys, packed


def unpack(value: object) -> Stored | None:
    """Read a packed value; None if es-kw did not write it."""
    if not isinstance(value, str) or not (prefix := _ANY_PREFIX.match(value)):
        return None
    if (found := int(prefix[1] or prefix[2])) > FORMAT:
        raise StoredFormatError(
            f"These keywords are stored in format {found}, and this release reads formats up to "
            f"{FORMAT}. Upgrade es-kw."
        )
    try:
        # A binary doc value comes without its padding, and too much of it is ignored.
        compressed = a2b_base64(value[prefix.end() :] + "==")
        stored = _decode(zlib.decompressobj().decompress(compressed, _MAX_JSON_BYTES))
    except (msgspec.DecodeError, ValueError, zlib.error):
        return None
    if not len(stored.keys) == len(stored.counts) == len(stored.labels):
        return None
    return stored if len({*stored.keys}) == len(stored.keys) else _with_each_key_once(stored)


def _with_each_key_once(stored: Stored) -> Stored:
    """The ranking of facets depends on that."""
    first: dict[str, int] = {}
    for at, key in enumerate(stored.keys):
        first.setdefault(key, at)
    return msgspec.structs.replace(
        stored,
        keys=list(first),
        counts=[stored.counts[at] for at in first.values()],
        labels=[stored.labels[at] for at in first.values()],
    )


def looks_packed(value: object) -> bool:
    return isinstance(value, str) and _ANY_PREFIX.match(value) is not None


def stored_in_hit(hit: Mapping[str, Any], target: str) -> Stored | None:
    """From the hit's doc values if it has them, or else from its source."""
    if fields := hit.get("fields"):
        for name in packed_fields(target):
            if values := fields.get(name):
                return unpack(values[0] if isinstance(values, list) else values)
    return stored_in_source(hit.get("_source") or {}, target)


def stored_in_source(source: Mapping[str, Any], target: str) -> Stored | None:
    for name in packed_fields(target):
        for value in field_values(source, name):
            if stored := unpack(value):
                return stored
    return None
