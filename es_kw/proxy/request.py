"""A caller's request, and what kind of call to the cluster it is."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import parse_qsl, unquote

from starlette.types import Scope

from es_kw.proxy.headers import Headers, end_to_end


class Kind(StrEnum):
    BULK = "bulk"
    WRITE = "write"  # One whole document.
    SEARCH = "search"
    MSEARCH = "msearch"
    COUNT = "count"
    INDEX_CHANGE = "index_change"  # May change what a name stands for, or its settings.
    OTHER = "other"


_SEARCHES = {"_search": Kind.SEARCH, "_msearch": Kind.MSEARCH, "_count": Kind.COUNT}


@dataclass(slots=True)
class Request:
    method: str
    target: bytes  # The path and the query, exactly as they came.
    headers: Headers
    body: AsyncIterator[bytes]
    kind: Kind
    index: str | None

    @classmethod
    def of(cls, scope: Scope, body: AsyncIterator[bytes]) -> "Request":
        method, path, query = scope["method"], scope["raw_path"], scope["query_string"]
        segments = path.decode().strip("/").split("/")
        index = None if segments[0].startswith("_") else unquote(segments.pop(0))
        target = b"%b?%b" % (path, query) if query else path
        kind = _kind(method, index, segments)
        return cls(method, target, end_to_end(scope["headers"]), body, kind, index)

    def parameters(self) -> dict[str, str]:
        # The cluster takes a semicolon for an ampersand.
        query = self.target.partition(b"?")[2].decode(errors="replace").replace(";", "&")
        return dict(parse_qsl(query, keep_blank_values=True))


def _kind(method: str, index: str | None, segments: list[str]) -> Kind:
    match method, segments:
        case "GET" | "POST", [endpoint] if endpoint in _SEARCHES:
            return _SEARCHES[endpoint]
        case "POST" | "PUT", ["_bulk"]:
            return Kind.BULK
        case "POST" | "PUT", ["_doc"] | ["_doc" | "_create", _] if index:
            return Kind.WRITE
        case "DELETE", ["_doc" | "_search" | "_pit", *_]:
            return Kind.OTHER
        case ("PUT" | "DELETE", _) | ("POST", ["_aliases" | "_mapping" | "_rollover", *_]):
            return Kind.INDEX_CHANGE
    return Kind.OTHER
