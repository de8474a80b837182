"""`transport`'s `request()` over an `AsyncElasticsearch` client or an `AsyncOpenSearch` one."""

import sys
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, TypeAlias

from elastic_transport import TransportError

from es_kw.errors import UsageError
from es_kw.index.failures import UnreachableError, unreachable
from es_kw.index.transport import (
    JSON_HEADERS,
    NODE_IN_TROUBLE,
    Body,
    accepted,
    encoded,
    request_options,
)

if TYPE_CHECKING:
    from elasticsearch import AsyncElasticsearch
    from opensearchpy import AsyncOpenSearch

AnyAsyncClient: TypeAlias = "AsyncElasticsearch | AsyncOpenSearch"


class AsyncClient(ABC):
    address: str  # Without credentials.
    nodes = 1

    async def request(self, method: str, target: str, body: Body = None) -> bytes:
        """As `Client.request`. Only reads come here, so any of them may go to another node."""
        content = encoded(body)
        for spare_nodes in reversed(range(self.nodes)):
            try:
                status, answer = await self._send(method, target, content)
            except UnreachableError as error:
                if not spare_nodes or error.kind == "timeout":
                    raise
            else:
                if status not in NODE_IN_TROUBLE:
                    break
        return accepted(self.address, f"{method} {target.partition('?')[0]}", status, answer)

    @abstractmethod
    async def _send(self, method: str, target: str, body: bytes | None) -> tuple[int, bytes]: ...


class _ElasticClient(AsyncClient):
    def __init__(self, client: Any) -> None:
        self._pool = client.transport.node_pool
        headers, self._timeout_s = request_options(client)
        self._headers = dict(headers) | JSON_HEADERS
        self.address, self.nodes = next(iter(self._pool.all())).base_url, len(self._pool)

    async def _send(self, method: str, target: str, body: bytes | None) -> tuple[int, bytes]:
        node = self._pool.get()
        try:
            meta, answer = await node.perform_request(
                method, target, body, self._headers, self._timeout_s
            )
        except TransportError as error:
            self._pool.mark_dead(node)
            raise unreachable(node.base_url, error) from error
        self._pool.mark_live(node)
        return meta.status, answer


class _PooledClient(AsyncClient):
    """For opensearch-py and elasticsearch-py 7. `no_answer` is the package's ConnectionError."""

    def __init__(self, client: Any, no_answer: type[Exception]) -> None:
        self._pool = client.transport.connection_pool
        self._no_answer = no_answer
        self.address, self.nodes = self._pool.get_connection().host, len(self._pool.connection_opts)

    async def _send(self, method: str, target: str, body: bytes | None) -> tuple[int, bytes]:
        connection = self._pool.get_connection()
        try:
            status, _, text = await connection.perform_request(
                method, target, body=body, headers=dict(JSON_HEADERS), ignore=range(300, 600)
            )
        except self._no_answer as error:
            self._pool.mark_dead(connection)
            raise unreachable(connection.host, error) from error
        self._pool.mark_live(connection)
        return status, text.encode("utf-8", "surrogatepass")


async def as_async_client(client: Any) -> AsyncClient:
    for package, name in (
        ("opensearchpy", "AsyncOpenSearch"),
        ("elasticsearch", "AsyncElasticsearch"),
    ):
        # A caller who has a client has imported its package.
        client_class: Any = getattr(sys.modules.get(package), name, ())
        if isinstance(client, client_class):
            if hasattr(client.transport, "node_pool"):
                return _ElasticClient(client)
            await client.transport._async_call()  # Makes the connections, on first use.
            return _PooledClient(client, sys.modules[package].ConnectionError)
    raise UsageError(
        "The client must be an AsyncElasticsearch or an AsyncOpenSearch, "
        f"not {type(client).__name__}."
    )
