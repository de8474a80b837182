"""Request bodies as JSON text."""

import asyncio
import zlib
from collections.abc import AsyncIterator

from es_kw.errors import UsageError
from es_kw.proxy.headers import value_of
from es_kw.proxy.request import Request
from es_kw.web.bodies import within

_PIECE_BYTES = 64 * 1024
_GZIP = 16 + zlib.MAX_WBITS


def is_json(request: Request) -> bool:
    """False for CBOR, Smile and YAML, and for any compression but gzip."""
    media_type = value_of(request.headers, b"content-type").partition(b";")[0]
    return b"json" in media_type.lower() and _encoding(request) in (b"", b"identity", b"gzip")


def is_gzip(request: Request) -> bool:
    return _encoding(request) == b"gzip"


def plain_body(request: Request, limit: int) -> AsyncIterator[bytes]:
    return within(limit, _inflated(request.body)) if is_gzip(request) else request.body


async def resumed(start: bytearray, rest: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """A body again, after its start has been read."""
    yield bytes(start)
    start.clear()
    async for chunk in rest:
        yield chunk


def _encoding(request: Request) -> bytes:
    return value_of(request.headers, b"content-encoding").lower()


async def _inflated(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """In small pieces, because a chunk can grow a thousandfold."""
    member = None
    async for chunk in chunks:
        while chunk:
            if member is None or member.eof:
                member = zlib.decompressobj(_GZIP)
            try:
                yield member.decompress(chunk, _PIECE_BYTES)
            except zlib.error as error:
                raise UsageError(f"The body is not valid gzip: {error}.") from error
            chunk = member.unused_data if member.eof else member.unconsumed_tail
            await asyncio.sleep(0)  # Other requests get their turn.
    if member and not member.eof:
        raise UsageError("The body is not valid gzip: it ends too soon.")
