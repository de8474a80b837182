"""The packed field: one string that holds a document's keywords and what they were made from.

Format 1 is `eskw1:` and a JSON array: revision, hash, keys by rank, their counts, their labels.
A label that equals its key is stored as "".
"""

import re
from collections.abc import Sequence

import msgspec

from es_kw.errors import StoredFormatError
from es_kw.keywords.options import REVISION
from es_kw.keywords.types import Keyword

PREFIX = "eskw1:"
MAX_BYTES = 32766  # Lucene rejects a longer term or doc value.
_ANY_FORMAT = re.compile(r"eskw(\d{1,6}):")


class Stored(msgspec.Struct, array_like=True, frozen=True, gc=False):
    revision: int
    hash: str
    keys: list[str]
    counts: list[int]
    labels: list[str]


_decode = msgspec.json.Decoder(Stored).decode


def meta_field(target: str) -> str:
    return f"{target}_meta"


def pack(keywords: Sequence[Keyword], content_hash: str) -> tuple[list[str], str]:
    """The values of the target and of its packed field. Keywords that do not fit are dropped."""
    keys = [keyword.key for keyword in keywords]
    counts = [keyword.count for keyword in keywords]
    labels = ["" if keyword.label == keyword.key else keyword.label for keyword in keywords]
    encoded = msgspec.json.encode(Stored(REVISION, content_hash, keys, counts, labels))
    if len(PREFIX) + len(encoded) > MAX_BYTES:
        return pack(keywords[: len(keywords) * 9 // 10], content_hash)
    return keys, PREFIX + encoded.decode()


def unpack(value: object) -> Stored | None:
    """Read a packed value; None if es-kw did not write it."""
    if not isinstance(value, str):
        return None
    if not value.startswith(PREFIX):
        if other := _ANY_FORMAT.match(value):
            raise StoredFormatError(
                f"These keywords are stored in format {other[1]}, and this release reads "
                "format 1. Upgrade es-kw."
            )
        return None
    try:
        stored = _decode(value[len(PREFIX) :])
    except (msgspec.DecodeError, UnicodeError):
        return None
    return stored if len(stored.keys) == len(stored.counts) == len(stored.labels) else None
