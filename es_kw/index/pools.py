"""The official clients' pools of nodes, behind one interface for blocking and for async code.

The clients themselves parse every answer and retry on their own. Parsing changes a document's
numbers and a retry can repeat a write, so requests go straight to their nodes.
"""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from types import ModuleType
from typing import Any, NamedTuple, Self

from elastic_transport import NodeConfig, NodePool, TransportError, Urllib3HttpNode

from es_kw.index.failures import unreachable

DEFAULT_TIMEOUT_S = 60.0


class HttpRequest(NamedTuple):
    method: str
    target: str  # The path and the query.
    body: bytes | None
    headers: Mapping[str, str]
    timeout_s: float | None = None  # None for the client's own.


class Pool(ABC):
    address: str  # Of one node, without credentials.
    portable = False  # Whether it can be pickled, credentials included.

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def next_node(self) -> AbstractContextManager[Any]:
        """If the node gives no answer within the block, the pool rests it for a while."""

    @abstractmethod
    def send(self, node: Any, request: HttpRequest) -> Any:
        """The node's response, which must be awaited if the client is async."""

    @abstractmethod
    def status_and_body(self, response: Any) -> tuple[int, bytes]: ...


class ElasticPool(Pool):
    """Of elastic-transport's nodes, which unlike `Elasticsearch` accept any server."""

    def __init__(self, nodes: NodePool, headers: Mapping[str, str], timeout_s: float) -> None:
        self._nodes = nodes
        self._headers = dict(headers)
        self._timeout_s = timeout_s
        self.address = next(iter(nodes.all())).base_url
        self.portable = all(
            type(one) is Urllib3HttpNode and one.config.ssl_context is None for one in nodes.all()
        )

    @classmethod
    def open(cls, configs: list[NodeConfig], headers: Mapping[str, str], timeout_s: float) -> Self:
        return cls(NodePool(configs, node_class=Urllib3HttpNode), headers, timeout_s)

    def __reduce__(self) -> tuple[Any, ...]:
        configs = [node.config for node in self._nodes.all()]
        return self.open, (configs, self._headers, self._timeout_s)

    def __len__(self) -> int:
        return len(self._nodes)

    def next_node(self) -> AbstractContextManager[Any]:
        node = self._nodes.get()
        return _watched(self._nodes, node, node.base_url, TransportError)

    def send(self, node: Any, request: HttpRequest) -> Any:
        method, target, body, headers, timeout_s = request
        headers = {**self._headers, **headers}
        return node.perform_request(method, target, body, headers, timeout_s or self._timeout_s)

    def status_and_body(self, response: Any) -> tuple[int, bytes]:
        return response.meta.status, response.body


class ConnectionPool(Pool):
    """Of the connections of opensearch-py, or of elasticsearch-py 7 that it was forked from.

    They add the credentials or the AWS signature. `no_answer` is the package's ConnectionError.
    """

    def __init__(self, transport: Any, no_answer: type[Exception]) -> None:
        self._transport = transport  # Not its pool, which it replaces when it looks for new nodes.
        self._no_answer = no_answer
        self.address = transport.get_connection().host

    def __len__(self) -> int:
        return len(self._transport.connection_pool.connection_opts)

    def next_node(self) -> AbstractContextManager[Any]:
        node = self._transport.get_connection()
        return _watched(self._transport.connection_pool, node, node.host, self._no_answer)

    def send(self, node: Any, request: HttpRequest) -> Any:
        return node.perform_request(
            request.method,
            request.target,
            body=request.body,
            headers=dict(request.headers),
            timeout=request.timeout_s,
            ignore=range(300, 600),
        )

    def status_and_body(self, response: Any) -> tuple[int, bytes]:
        status, _, text = response
        return status, text.encode("utf-8", "surrogatepass")  # Undoes the connection's decoding.


def package_of(client: object, elastic_class: str, opensearch_class: str) -> ModuleType | None:
    """None if the client is of neither class."""
    # Both packages are slow to import, and a caller who has a client has imported its package.
    for name, class_name in (("elasticsearch", elastic_class), ("opensearchpy", opensearch_class)):
        if isinstance(client, getattr(sys.modules.get(name), class_name, ())):
            return sys.modules[name]
    return None


def pool_of(client: Any, package: ModuleType) -> Pool:
    if not hasattr(client.transport, "node_pool"):
        return ConnectionPool(client.transport, package.ConnectionError)
    # From version 8, the client passes its credentials and its timeout with each request.
    timeout = client._request_timeout
    timeout_s = timeout if isinstance(timeout, int | float) else DEFAULT_TIMEOUT_S
    return ElasticPool(client.transport.node_pool, client._headers, timeout_s)


@contextmanager
def _watched(pool: Any, node: Any, address: str, no_answer: type[Exception]) -> Iterator[Any]:
    try:
        yield node
    except no_answer as error:
        pool.mark_dead(node)
        raise unreachable(address, error) from error
    pool.mark_live(node)
