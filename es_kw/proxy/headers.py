"""Which headers travel on, and which of them say who is calling."""

import re
from hashlib import sha256

Headers = list[tuple[bytes, bytes]]  # Names are in lower case.

# These describe one connection (RFC 9110, section 7.6.1), or are answered by the proxy itself.
_OF_ONE_HOP = frozenset(
    (
        b"connection",
        b"keep-alive",
        b"proxy-connection",
        b"te",
        b"trailer",
        b"transfer-encoding",
        b"upgrade",
        b"expect",
        b"host",
    )
)
# These describe a body or trace a request. Any other header may be a credential of some gateway.
_OF_ONE_REQUEST = re.compile(
    rb"content-.*|accept.*|x-opaque-id|x-request-id|x-elastic-client-meta|x-amzn-trace-id"
    rb"|trace(parent|state)|elastic-apm-traceparent|baggage|sentry-trace|b3|x-b3-.*|x-datadog-.*"
)


def value_of(headers: Headers, name: bytes) -> bytes:
    return next((value for found, value in headers if found == name), b"")


def end_to_end(headers: Headers) -> Headers:
    named = value_of(headers, b"connection").lower().replace(b",", b" ").split()
    dropped = _OF_ONE_HOP.union(named) if named else _OF_ONE_HOP
    return [header for header in headers if header[0] not in dropped]


def identifying(headers: Headers) -> Headers:
    return [header for header in headers if not _OF_ONE_REQUEST.fullmatch(header[0])]


def caller_of(headers: Headers) -> bytes:
    """What to remember a caller by. It keeps no password."""
    return sha256(repr(identifying(headers)).encode()).digest()
