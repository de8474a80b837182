"""The cluster as a server sees it: a caller is waiting, so nothing is waited out."""

from typing import Any

from es_kw.errors import EsKwError
from es_kw.index.failures import ClusterError
from es_kw.index.pools import HttpRequest
from es_kw.index.transport import Body, Client


class UnavailableError(EsKwError):
    """The cluster is down, hung or overloaded. Not a ClusterError, which `enrich` would retry."""


class ImpatientClient(Client):
    def __init__(self, client: Client, timeout_s: float) -> None:
        self._client = client
        self._timeout_s = timeout_s
        self.address = client.address

    @property
    def nodes(self) -> int:
        return self._client.nodes

    def request(self, method: str, path: str, body: Body = None, **options: Any) -> bytes:
        try:
            return super().request(method, path, body, **options)
        except ClusterError as error:
            if error.status is None or error.status == 429 or error.status >= 500:
                raise UnavailableError(str(error)) from error
            raise

    def send(self, request: HttpRequest) -> tuple[int, bytes]:
        return self._client.send(request._replace(timeout_s=request.timeout_s or self._timeout_s))
