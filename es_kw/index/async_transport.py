"""`transport`'s `request()` over an `AsyncElasticsearch` client or an `AsyncOpenSearch` one."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, TypeAlias

from es_kw.errors import UsageError
from es_kw.index.pools import HttpRequest, Pool, package_of, pool_of
from es_kw.index.transport import (
    JSON_HEADERS,
    NODE_IN_TROUBLE,
    Body,
    accepted,
    encoded,
    failing_over,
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
        request = HttpRequest(method, target, encoded(body), JSON_HEADERS)
        for spare_nodes in reversed(range(self.nodes)):
            with failing_over(spare_nodes):
                status, answer = await self.send(request)
                if status not in NODE_IN_TROUBLE:
                    break
        return accepted(self.address, f"{method} {target.partition('?')[0]}", status, answer)

    @abstractmethod
    async def send(self, request: HttpRequest) -> tuple[int, bytes]: ...


class _PoolClient(AsyncClient):
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self.address, self.nodes = pool.address, len(pool)

    async def send(self, request: HttpRequest) -> tuple[int, bytes]:
        with self._pool.next_node() as node:
            return self._pool.status_and_body(await self._pool.send(node, request))


async def as_async_client(client: Any) -> AsyncClient:
    if not (package := package_of(client, "AsyncElasticsearch", "AsyncOpenSearch")):
        raise UsageError(
            "The client must be an AsyncElasticsearch or an AsyncOpenSearch, "
            f"not {type(client).__name__}."
        )
    if not hasattr(client.transport, "node_pool"):
        await client.transport._async_call()  # Makes the connections, on first use.
    return _PoolClient(pool_of(client, package))
