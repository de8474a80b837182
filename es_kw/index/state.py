"""The state index: how far each shard has been read, and which documents failed.

Losing it costs a rescan and no more, so trouble with it never ends a run.
"""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from es_kw.index.cluster import Cluster
from es_kw.index.failures import ClusterError
from es_kw.index.transport import Body, path_of

STATE_INDEX, MODELS_INDEX = OWN_INDICES = "es-kw-state", "es-kw-models"
MAX_FAILURES = 1000  # Named per shard. With more than these, a retry reads the shard again.

_PATIENCE_S = 2.0
_MAPPINGS = {"dynamic": False, "properties": {"owner": {"type": "keyword"}}}
_SETTINGS = {"hidden": True, "number_of_shards": 1, "auto_expand_replicas": "0-1"}


class Cursor(msgspec.Struct):
    """Every document up to `seq_no` is done, but for the failed ones."""

    owner: str  # The index and the target field.
    seq_no: int = -1
    failed: int = 0
    failures: list[tuple[str, str]] = []  # Id and reason.

    def forget_failures(self) -> None:
        self.failed, self.failures = 0, []

    def add_failures(self, failed: int, failures: Sequence[tuple[str, str]]) -> None:
        named = dict(self.failures)
        self.failed += failed - sum(id_ in named for id_, _ in failures)
        self.failures = [*(named | dict(failures)).items()][:MAX_FAILURES]


def key_of(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts, order="sorted")).hexdigest()[:32]


def create_hidden_index(
    put: Callable[[Body], object],
    mappings: Mapping[str, object],
    settings: Mapping[str, object] = _SETTINGS,
) -> None:
    try:
        put({"settings": settings, "mappings": mappings})
    except ClusterError as error:
        # Someone with more privileges may have made it for us.
        if error.kind != "resource_already_exists_exception" and error.status != 403:
            if error.status != 400 or not settings:
                raise
            create_hidden_index(put, mappings, {})  # A serverless cluster takes no such settings.


class State:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._created = False
        self.trouble: str | None = None  # Why the last save failed.

    def load(self, keys: Sequence[str]) -> dict[str, Any]:
        with suppress(ClusterError):
            docs = self._send("POST", ["_mget"], {"ids": keys})["docs"]
            return {doc["_id"]: doc["_source"] for doc in docs if doc.get("found")}
        return {}

    def save(self, key: str, value: object) -> None:
        try:
            if not self._created:
                self._create()
            self._send("PUT", ["_doc", key], msgspec.json.encode(value), timeout="5s")
        except ClusterError as error:
            self.trouble = str(error)

    def forget(self, owner: str) -> None:
        with suppress(ClusterError):
            self._send("POST", ["_refresh"])
            query = {"query": {"term": {"owner": owner}}}
            self._send("POST", ["_delete_by_query"], query, conflicts="proceed", refresh=True)

    def _create(self) -> None:
        create_hidden_index(lambda body: self._send("PUT", [], body, timeout="5s"), _MAPPINGS)
        self._created = True

    def _send(self, method: str, segments: list[str], body: Body = None, **params: object) -> Any:
        client, path = self._cluster.client, path_of(STATE_INDEX, *segments)
        return self._cluster.persist(
            lambda: client.json(method, path, body, params=params), _PATIENCE_S
        )
