"""The packed field: one string that holds a document's keywords and what they were made from.

Format 1 is `eskw1:` and, in Base64, a zlib stream of a JSON array: revision, hash, keys by rank,
their counts, their labels. A label that equals its key is stored as "".

It is compressed for speed. To read one doc value, Lucene unpacks a block of 64 with LZ4; that takes
a few microseconds if LZ4 found nothing to compress, and about sixty for plain JSON.
"""

import re
import zlib
from binascii import a2b_base64, b2a_base64
from collections.abc import Sequence

import msgspec

from es_kw.errors import StoredFormatError
from es_kw.keywords.types import Keyword
from es_kw.options import REVISION

PREFIX = "eskw1:"
MAX_BYTES = 32766  # Lucene rejects a longer term or doc value.
_MAX_JSON_BYTES = 1 << 20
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
    # Fixed codes are the quickest to read back, and a small window the quickest to set up.
    compressor = zlib.compressobj(level=1, wbits=10, memLevel=3, strategy=zlib.Z_FIXED)
    compressed = compressor.compress(encoded) + compressor.flush()
    packed = PREFIX + b2a_base64(compressed, newline=False).decode()
    if len(packed) > MAX_BYTES or len(encoded) >= _MAX_JSON_BYTES:
        return pack(keywords[: len(keywords) * 9 // 10], content_hash)
    return keys, packed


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
        compressed = a2b_base64(value[len(PREFIX) :])
        stored = _decode(zlib.decompressobj().decompress(compressed, _MAX_JSON_BYTES))
    except (msgspec.DecodeError, ValueError, zlib.error):
        return None
    return stored if len(stored.keys) == len(stored.counts) == len(stored.labels) else None
