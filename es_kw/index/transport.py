"""One `request()` over es-kw's own connection, an `Elasticsearch` client or an `OpenSearch` one.

The official clients parse every answer and retry on their own. Parsing changes a document's
numbers and a retry can repeat a write, so requests go straight to the clients' connections.
"""

import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias
from urllib.parse import quote, urlencode
from weakref import WeakKeyDictionary

import msgspec
from elastic_transport import NodeConfig, NodePool, TransportError, Urllib3HttpNode

from es_kw.errors import EsKwError, UsageError
from es_kw.index.failures import UnreachableError, not_a_cluster, refusal, unreachable

if TYPE_CHECKING:
    from elasticsearch import Elasticsearch
    from opensearchpy import OpenSearch

AnyClient: TypeAlias = "Client | Elasticsearch | OpenSearch"
Body: TypeAlias = bytes | Mapping[str, Any] | None

DEFAULT_TIMEOUT_S = 60.0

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
        target, content = with_query(path, params), encoded(body)
        # The writer sends a bulk request again by itself, after checking the index.
        for spare_nodes in reversed(range(1 if ndjson else self.nodes)):
            try:
                status, answer = self._send(
                    method, target, content, _NDJSON if ndjson else JSON_HEADERS, timeout_s
                )
            except UnreachableError as error:
                if not spare_nodes or error.kind == "timeout":
                    raise
            else:
                if status not in NODE_IN_TROUBLE:
                    break
        return accepted(self.address, f"{method} {path}", status, answer)

    def json(self, method: str, path: str, body: Body = None, **options: Any) -> Any:
        """`request`, decoded."""
        answer = self.request(method, path, body, **options)
        return decoded(self.address, f"{method} {path}", answer)

    @abstractmethod
    def _send(
        self,
        method: str,
        target: str,
        body: bytes | None,
        headers: Mapping[str, str],
        timeout_s: float | None,
    ) -> tuple[int, bytes]: ...


class ElasticClient(Client):
    """Over elastic-transport's nodes, which unlike `Elasticsearch` accept any server."""

    def __init__(self, pool: NodePool, headers: Mapping[str, str], timeout_s: float) -> None:
        self._pool = pool
        self._headers = dict(headers)
        self._timeout_s = timeout_s
        self.address = next(iter(pool.all())).base_url
        self.portable = all(
            type(node) is Urllib3HttpNode and node.config.ssl_context is None for node in pool.all()
        )

    @classmethod
    def open(
        cls, configs: list[NodeConfig], headers: Mapping[str, str], timeout_s: float
    ) -> Client:
        return cls(NodePool(configs, node_class=Urllib3HttpNode), headers, timeout_s)

    @property
    def nodes(self) -> int:
        return len(self._pool)

    def __reduce__(self) -> tuple[Any, ...]:
        configs = [node.config for node in self._pool.all()]
        return self.open, (configs, self._headers, self._timeout_s)

    def _send(
        self,
        method: str,
        target: str,
        body: bytes | None,
        headers: Any,
        timeout_s: float | None,
    ) -> tuple[int, bytes]:
        node = self._pool.get()
        try:
            meta, answer = node.perform_request(
                method, target, body, self._headers | headers, timeout_s or self._timeout_s
            )
        except TransportError as error:
            self._pool.mark_dead(node)
            raise unreachable(node.base_url, error) from error
        self._pool.mark_live(node)
        return meta.status, answer


class PooledClient(Client):
    """Over the connections of opensearch-py, or of elasticsearch-py 7 that it was forked from.

    They add the credentials or the AWS signature. `no_answer` is the package's ConnectionError.
    """

    def __init__(self, client: Any, no_answer: type[Exception]) -> None:
        self._transport = client.transport
        self._no_answer = no_answer
        self.address = self._transport.get_connection().host

    @property
    def nodes(self) -> int:
        return len(self._transport.connection_pool.connection_opts)

    def _send(
        self,
        method: str,
        target: str,
        body: bytes | None,
        headers: Mapping[str, str],
        timeout_s: float | None,
    ) -> tuple[int, bytes]:
        pool = self._transport.connection_pool
        connection = self._transport.get_connection()
        try:
            status, _, text = connection.perform_request(
                method,
                target,
                body=body,
                headers=dict(headers),
                timeout=timeout_s,
                ignore=range(300, 600),
            )
        except self._no_answer as error:
            pool.mark_dead(connection)
            raise unreachable(connection.host, error) from error
        pool.mark_live(connection)
        # Undoes the connection's own decoding.
        return status, text.encode("utf-8", "surrogatepass")


# One wrapper for each of the caller's clients, so that what it has learnt is asked only once.
_wrappers: WeakKeyDictionary[object, Client] = WeakKeyDictionary()


def as_client(client: AnyClient) -> Client:
    """The result of `connect` as it is, or the caller's own client behind the same interface."""
    if isinstance(client, Client):
        return client
    if client not in _wrappers:
        _wrappers[client] = _wrap(client)
    return _wrappers[client]


def path_of(*segments: str) -> str:
    """A request path in which no segment can add a segment or a parameter."""
    return "/" + "/".join(quote(part, safe=",*", errors="replace") for part in segments)


def _wrap(client: Any) -> Client:
    # Both packages are slow to import, and a caller who has a client has imported its package.
    opensearchpy = sys.modules.get("opensearchpy")
    if opensearchpy and isinstance(client, opensearchpy.OpenSearch):
        return PooledClient(client, opensearchpy.ConnectionError)
    elasticsearch = sys.modules.get("elasticsearch")
    if not elasticsearch or not isinstance(client, elasticsearch.Elasticsearch):
        raise UsageError(
            "The client must be es_kw.connect(url), an Elasticsearch or an OpenSearch, "
            f"not {type(client).__name__}."
        )
    if hasattr(client.transport, "connection_pool"):  # Version 7.
        return PooledClient(client, elasticsearch.ConnectionError)
    return ElasticClient(client.transport.node_pool, *request_options(client))


def request_options(client: Any) -> tuple[Mapping[str, str], float]:
    """An Elasticsearch client passes its credentials and its timeout with each request."""
    timeout = client._request_timeout
    return client._headers, timeout if isinstance(timeout, int | float) else DEFAULT_TIMEOUT_S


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
