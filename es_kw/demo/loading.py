"""Putting the demo's documents into its index."""

import json
from collections.abc import Iterable, Mapping

from es_kw.index.failures import ClusterError
from es_kw.index.reader import PAGE_BYTES
from es_kw.index.transport import Client, path_of

_DEFINITION = {
    "settings": {"number_of_replicas": 0},
    "mappings": {"properties": {"title": {"type": "text"}, "text": {"type": "text"}}},
}


def load(client: Client, index: str, documents: Iterable[Mapping[str, object]]) -> None:
    client.request("PUT", path_of(index), _DEFINITION)
    body = bytearray()
    for document in documents:
        body += b'{"index":{}}\n%b\n' % json.dumps(document).encode()
        if len(body) > PAGE_BYTES:
            _send(client, index, bytes(body))
            body.clear()
    if body:
        _send(client, index, bytes(body))


def _send(client: Client, index: str, body: bytes) -> None:
    if client.json("POST", path_of(index, "_bulk"), body, ndjson=True)["errors"]:
        raise ClusterError("OpenSearch rejected some documents. Check memory and disk space.")
