"""From connection options to a client: the address, the credentials and whom to trust."""

import re
import ssl
from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path

from elastic_transport import NodeConfig
from elastic_transport.client_utils import parse_cloud_id, url_to_node_config

from es_kw.errors import UsageError
from es_kw.index.pools import DEFAULT_TIMEOUT_S, ElasticPool
from es_kw.index.transport import Client, PoolClient

DEFAULT_URL = "http://localhost:9200"
# Opened on demand. Above the service's 40 threads, so that none waits for a connection.
MAX_CONNECTIONS = 64
_BETWEEN_URLS = re.compile(r"(?i),(?=\s*https?://|$)")  # A password may hold a comma too.


def connect(
    url: str | Sequence[str] | None = None,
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

    `url` may hold credentials and a path prefix. Several nodes, as a list or with commas between,
    take requests in turn and stand in for each other. TLS is always verified: against the public
    authorities, against `ca_file`, or by the SHA-256 `fingerprint` of a certificate.
    """
    configs = node_configs(url, cloud_id=cloud_id, ca_file=ca_file, fingerprint=fingerprint)
    return PoolClient(ElasticPool.open(configs, _credentials(user, password, api_key), timeout_s))


def node_configs(
    url: str | Sequence[str] | None,
    *,
    cloud_id: str | None = None,
    ca_file: str | Path | None = None,
    fingerprint: str | None = None,
) -> list[NodeConfig]:
    given = [url] if isinstance(url, str) else url or ()
    urls = [part.strip() for one in given for part in _BETWEEN_URLS.split(one) if part]
    nodes = dict.fromkeys(_locate(one, cloud_id) for one in urls or [""])
    return [
        _with_trust(node.replace(connections_per_node=MAX_CONNECTIONS), ca_file, fingerprint)
        for node in nodes
    ]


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
