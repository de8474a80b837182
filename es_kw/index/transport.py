"""One `request()` over es-kw's own connection, an `Elasticsearch` client or an `OpenSearch` one."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias
from urllib.parse import quote, urlencode
from weakref import WeakKeyDictionary

import msgspec

from es_kw.errors import EsKwError, UsageError
from es_kw.index.failures import UnreachableError, not_a_cluster, refusal
from es_kw.index.pools import HttpRequest, Pool, package_of, pool_of

if TYPE_CHECKING:
    from elasticsearch import Elasticsearch
    from opensearchpy import OpenSearch

AnyClient: TypeAlias = "Client | Elasticsearch | OpenSearch"
Body: TypeAlias = bytes | Mapping[str, Any] | None

NODE_IN_TROUBLE = (502, 503, 504)
JSON_HEADERS = {"accept": "application/json", "content-type": "application/json"}
_NDJSON = {**JSON_HEADERS, "content-type": "application/x-ndjson"}


class Client(ABC):
    """A cluster. Safe to share between threads."""

    address: str  # Without credentials.
    portable = False  # Whether it can be pickled, credentials included, for a worker process.

    @property
    def nodes(self) -> int:
        return 1

    def __repr__(self) -> str:
        return f"<es_kw client for {self.address}>"

    def request(
        self,
        method: str,
        path: str,
        body: Body = None,
        *,
        params: Mapping[str, object] | None = None,
        ndjson: bool = False,
        timeout_s: float | None = None,
    ) -> bytes:
        """Return the answer's JSON exactly as the cluster wrote it.

        A request that a node fails goes to another, if there is one, but is never waited out.
        """
        headers = _NDJSON if ndjson else JSON_HEADERS
        request = HttpRequest(method, with_query(path, params), encoded(body), headers, timeout_s)
        # The writer sends a bulk request again by itself, after checking the index.
        for spare_nodes in reversed(range(1 if ndjson else self.nodes)):
            with failing_over(spare_nodes):
                status, answer = self.send(request)
                if status not in NODE_IN_TROUBLE:
                    break
        return accepted(self.address, f"{method} {path}", status, answer)

    def json(self, method: str, path: str, body: Body = None, **options: Any) -> Any:
        """`request`, decoded."""
        answer = self.request(method, path, body, **options)
        return decoded(self.address, f"{method} {path}", answer)

    @abstractmethod
    def send(self, request: HttpRequest) -> tuple[int, bytes]:
        """One attempt, at one node. Return the status and the body."""


class PoolClient(Client):
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self.address, self.portable = pool.address, pool.portable

    @property
    def nodes(self) -> int:
        return len(self._pool)

    def send(self, request: HttpRequest) -> tuple[int, bytes]:
        with self._pool.next_node() as node:
            return self._pool.status_and_body(self._pool.send(node, request))


@contextmanager
def failing_over(spare_nodes: int) -> Iterator[None]:
    """Ignore a node that cannot be reached while there is another. A timeout is never repeated."""
    try:
        yield
    except UnreachableError as error:
        if not spare_nodes or error.kind == "timeout":
            raise


# One wrapper for each of the caller's clients, so that what it has learnt is asked only once.
_wrappers: WeakKeyDictionary[object, Client] = WeakKeyDictionary()


def as_client(client: AnyClient) -> Client:
    """The result of `connect` as it is, or the caller's own client behind the same interface."""
    if isinstance(client, Client):
        return client
    if client not in _wrappers:
        if not (package := package_of(client, "Elasticsearch", "OpenSearch")):
            raise UsageError(
                "The client must be es_kw.connect(url), an Elasticsearch or an OpenSearch, "
                f"not {type(client).__name__}."
            )
        _wrappers[client] = PoolClient(pool_of(client, package))
    return _wrappers[client]


def path_of(*segments: str) -> str:
    """A request path in which no segment can add a segment or a parameter."""
    return "/" + "/".join(quote(part, safe=",*", errors="replace") for part in segments)


def encoded(body: Body) -> bytes | None:
    return body if body is None or isinstance(body, bytes) else msgspec.json.encode(body)


def accepted(address: str, request: str, status: int, answer: bytes) -> bytes:
    if status >= 300:
        raise refusal(address, request, status, answer)
    if answer[:1] not in b"{[":
        raise not_a_cluster(address, status)
    return answer


def decoded(address: str, request: str, answer: bytes) -> Any:
    try:
        return msgspec.json.decode(answer)
    except msgspec.DecodeError as error:
        raise not_a_cluster(address, 200) from error
    except RecursionError as error:
        raise EsKwError(f"The answer to {request} is nested too deeply.") from error


def with_query(path: str, params: Mapping[str, object] | None) -> str:
    if not params:
        return path
    values = {name: parameter_text(value) for name, value in params.items() if value is not None}
    return f"{path}?{urlencode(values, quote_via=quote, safe=',*')}"


def parameter_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(parameter_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
