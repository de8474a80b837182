"""One `request()` over es-kw's own connection, an `Elasticsearch` client or an `OpenSearch` one.

The official clients parse every answer and retry on their own. Parsing changes a document's
numbers and a retry can repeat a write, so requests go straight to the clients' connections.
"""

import re
import ssl
import sys
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias
from urllib.parse import quote, urlencode
from weakref import WeakKeyDictionary

import msgspec
from elastic_transport import NodeConfig, NodePool, TransportError, Urllib3HttpNode
from elastic_transport.client_utils import parse_cloud_id, url_to_node_config

from es_kw.errors import EsKwError, UsageError

if TYPE_CHECKING:
    from elasticsearch import Elasticsearch
    from opensearchpy import OpenSearch

AnyClient: TypeAlias = "Client | Elasticsearch | OpenSearch"
Body: TypeAlias = bytes | Mapping[str, Any] | None

DEFAULT_URL = "http://localhost:9200"
DEFAULT_TIMEOUT_S = 60.0
# Opened on demand. Above the service's 40 threads, so that none waits for a connection.
MAX_CONNECTIONS = 64

_JSON = {"accept": "application/json", "content-type": "application/json"}
_NDJSON = {**_JSON, "content-type": "application/x-ndjson"}
_ADVICE = {
    401: "Give a valid --user and --password, or --api-key.",
    403: "Use credentials with the privilege for this.",
}


class ClusterError(EsKwError):
    """A request failed. `kind` and `reason` are the cluster's error type and explanation."""

    def __init__(
        self, message: str, status: int | None = None, kind: str = "", reason: str = ""
    ) -> None:
        super().__init__(message)
        self.status = status
        self.kind = kind
        self.reason = reason


class UnreachableError(ClusterError):
    """No answer came, so the request may or may not have been carried out.

    `kind` is "timeout", "tls" or "connection".
    """


class Client(ABC):
    """A cluster. Safe to share between threads."""

    address: str  # Without credentials.
    portable = False  # Whether it can be pickled, credentials included, for a worker process.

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
        """Send one request, once, and return the answer's JSON exactly as the cluster wrote it."""
        target = f"{path}?{_query_string(params)}" if params else path
        content = body if body is None or isinstance(body, bytes) else msgspec.json.encode(body)
        status, answer = self._send(
            method, target, content, _NDJSON if ndjson else _JSON, timeout_s
        )
        if status >= 300:
            raise _refusal(self.address, f"{method} {path}", status, answer)
        if answer[:1] not in b"{[":
            raise _not_a_cluster(self.address, status)
        return answer

    def json(self, method: str, path: str, body: Body = None, **options: Any) -> Any:
        """`request`, decoded."""
        try:
            return msgspec.json.decode(self.request(method, path, body, **options))
        except msgspec.DecodeError as error:
            raise _not_a_cluster(self.address, 200) from error

    @cached_property
    def is_opensearch(self) -> bool:
        try:
            # The tagline stays when OpenSearch is set to pose as Elasticsearch 7.10.
            return "OpenSearch" in self._about.get("tagline", "")
        except ClusterError as error:
            if error.status != 403:
                raise
            # A user without cluster privileges: the two products word the refusal differently.
            return error.reason.startswith("no permissions for")

    @property
    def version(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall(r"\d+", self._about["version"]["number"])[:3]))

    @cached_property
    def _about(self) -> dict[str, Any]:
        match about := self.json("GET", "/"):
            case {"version": {"number": str()}}:
                return dict(about)
        raise _not_a_cluster(self.address, 200)

    @abstractmethod
    def _send(
        self,
        method: str,
        target: str,
        body: bytes | None,
        headers: Mapping[str, str],
        timeout_s: float | None,
    ) -> tuple[int, bytes]: ...


class _ElasticClient(Client):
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
            raise _unreachable(node.base_url, error) from error
        self._pool.mark_live(node)
        return meta.status, answer


class _OpenSearchClient(Client):
    """Over opensearch-py's connections, which add the credentials or the AWS signature."""

    def __init__(self, client: "OpenSearch") -> None:
        self._transport = client.transport
        self.address = self._transport.get_connection().host

    def _send(
        self,
        method: str,
        target: str,
        body: bytes | None,
        headers: Mapping[str, str],
        timeout_s: float | None,
    ) -> tuple[int, bytes]:
        from opensearchpy import ConnectionError as NoAnswerError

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
        except NoAnswerError as error:
            pool.mark_dead(connection)
            raise _unreachable(connection.host, error) from error
        pool.mark_live(connection)
        # Undoes the connection's own decoding.
        return status, text.encode("utf-8", "surrogatepass")


def connect(
    url: str | None = None,
    *,
    user: str | None = None,
    password: str | None = None,
    api_key: str | None = None,
    cloud_id: str | None = None,
    ca_file: str | Path | None = None,
    fingerprint: str | None = None,
    timeout_s: float = DEFAULT_TIMEOUT_S,
) -> Client:
    """A client for Elasticsearch or OpenSearch. Nothing is sent until it is used.

    `url` may hold credentials and a path prefix. TLS is always verified: against the public
    authorities, against `ca_file`, or by the SHA-256 `fingerprint` of a certificate.
    """
    config = _locate(url, cloud_id).replace(connections_per_node=MAX_CONNECTIONS)
    config = _with_trust(config, ca_file, fingerprint)
    return _ElasticClient.open([config], _credentials(user, password, api_key), timeout_s)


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
        return _OpenSearchClient(client)
    from elasticsearch import Elasticsearch

    if not isinstance(client, Elasticsearch):
        raise UsageError(
            "The client must be es_kw.connect(url), an Elasticsearch or an OpenSearch, "
            f"not {type(client).__name__}."
        )
    # The client keeps its credentials and timeout to itself and passes them with each request.
    timeout = client._request_timeout
    timeout_s = timeout if isinstance(timeout, int | float) else DEFAULT_TIMEOUT_S
    return _ElasticClient(client.transport.node_pool, client._headers, timeout_s)


def _locate(url: str | None, cloud_id: str | None) -> NodeConfig:
    # No message here repeats its input, which may hold a password.
    if url and cloud_id:
        raise UsageError("Give --url (ES_KW_URL) or --cloud-id (ES_KW_CLOUD_ID), not both.")
    try:
        if not cloud_id:
            config = url_to_node_config(url or DEFAULT_URL, use_default_ports_for_scheme=True)
            # An "@" after the host means that a password's "/", "?" or "#" ended the host early.
            if not url or re.fullmatch(r"(?i)https?://[^/?#]+(/[^@?#]*)?", url):
                return config
        elif address := parse_cloud_id(cloud_id).es_address:
            return NodeConfig("https", *address)
    except ValueError:
        pass
    if cloud_id:
        raise UsageError("That is not a cloud id. Copy it from the deployment's page.")
    raise UsageError(
        "The URL must look like https://host:9200. Percent-encode a password inside it, "
        "or use --user and --password."
    )


def _with_trust(
    config: NodeConfig, ca_file: str | Path | None, fingerprint: str | None
) -> NodeConfig:
    if not ca_file and not fingerprint:
        return config
    if config.scheme != "https":
        raise UsageError("--ca-file and --fingerprint need a URL that starts with https://.")
    if not ca_file:
        if not re.fullmatch(r"([0-9a-fA-F]{2}:?){32}", fingerprint or ""):
            raise UsageError("--fingerprint must be a certificate's SHA-256: 64 hex digits.")
        return config.replace(ssl_assert_fingerprint=fingerprint)
    if fingerprint:
        raise UsageError("Give --ca-file or --fingerprint, not both.")
    try:
        ssl.create_default_context(cafile=ca_file)
    except OSError as error:
        raise UsageError(
            f"Cannot read a PEM certificate from {ca_file}. Check --ca-file."
        ) from error
    return config.replace(ca_certs=str(Path(ca_file).resolve()))


def _credentials(user: str | None, password: str | None, api_key: str | None) -> dict[str, str]:
    if api_key and (user or password):
        raise UsageError("Give --api-key or --user and --password, not both.")
    if api_key:
        key = _base64(api_key.strip()) if ":" in api_key else api_key.strip()
        # http.client would quote a bad header value in its error.
        if not re.fullmatch(r"[!-~]+", key):
            raise UsageError("--api-key must be the encoded key, or ID:KEY.")
        return {"authorization": f"ApiKey {key}"}
    if bool(user) != bool(password):
        raise UsageError("Give both --user (ES_KW_USER) and --password (ES_KW_PASSWORD).")
    return {"authorization": "Basic " + _base64(f"{user}:{password}")} if user else {}


def _base64(text: str) -> str:
    return b64encode(text.encode(errors="surrogateescape")).decode()


def _query_string(params: Mapping[str, object]) -> str:
    values = {
        name: str(value).lower() if isinstance(value, bool) else value
        for name, value in params.items()
        if value is not None
    }
    return urlencode(values, quote_via=quote, safe=",*")


def _unreachable(address: str, error: Exception) -> UnreachableError:
    # Both libraries name their errors alike.
    reason = str(error.args[-1]) if error.args else ""
    if type(error).__name__ == "ConnectionTimeout":
        kind, message = "timeout", f"{address} did not answer in time. Check the cluster's load."
    elif type(error).__name__ in ("TlsError", "SSLError"):
        kind = "tls"
        message = (
            f"TLS with {address} failed: {reason}. If the cluster has its own authority, give "
            "--ca-file or --fingerprint. If it has no TLS, use http://."
        )
    else:
        kind = "connection"
        message = (
            f"Cannot reach {address}. Check that the cluster is running, and that --url "
            "(ES_KW_URL) has its host, its port and https:// if it uses TLS."
        )
    return UnreachableError(message, None, kind, reason)


def _refusal(address: str, request: str, status: int, answer: bytes) -> ClusterError:
    error = _error_in(answer)
    kind, reason = str(error.get("type", "")), str(error.get("reason", ""))
    if kind == "index_not_found_exception":
        message = f"There is no index '{error.get('index')}' at {address}. Check the name."
    elif error or status in (401, 403, 413, 429) or status >= 500 or request.startswith("HEAD"):
        cause = f": {reason}" if reason else ""
        advice = "" if kind == "cluster_block_exception" else _ADVICE.get(status, "")
        message = f"{address} answered {request} with {status}{cause.rstrip('.')}. {advice}"
    else:
        return _not_a_cluster(address, status)
    return ClusterError(message.rstrip(), status, kind, reason)


def _error_in(answer: bytes) -> dict[str, Any]:
    try:
        body = msgspec.json.decode(answer)
    except (msgspec.DecodeError, UnicodeError):
        return {}
    match body:
        # The outer reason of a failed search is only "all shards failed".
        case {"error": {"root_cause": [{"reason": str(reason)}, *_]} as error}:
            return {**error, "reason": reason}
        case {"error": dict(error)}:
            return error
        # A plain refusal; a gateway's (AWS); a document that is not there.
        case {"error": str(reason)} | {"message": str(reason)} | {"Message": str(reason)}:
            return {"reason": reason}
        case {"_index": _}:
            return {"reason": "no such document"}
    return {}


def _not_a_cluster(address: str, status: int) -> ClusterError:
    return ClusterError(
        f"{address} does not answer like Elasticsearch or OpenSearch (status {status}). "
        "Check --url (ES_KW_URL): it takes the cluster's HTTP port, not Kibana's or Dashboards'.",
        status,
    )
