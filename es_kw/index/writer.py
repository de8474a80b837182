"""Guarded bulk writes. Every item of every answer is read."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal, TypeAlias

import msgspec

from es_kw.errors import EsKwError
from es_kw.index.cluster import Cluster, is_transient
from es_kw.index.failures import ClusterError
from es_kw.index.reader import Hit
from es_kw.index.source import splice

# An update is the normal write. The other two send the whole source again, byte for byte:
# "exact" as the next version, "external" as the same version.
Method: TypeAlias = Literal["update", "exact", "external"]

_WHOLE_INDEX = {"cluster_block_exception", "index_closed_exception", "index_not_found_exception"}
_ITEM_FIELDS = ("status", "_seq_no", "_primary_term", "error.type", "error.reason")
_PARAMS = {"filter_path": ",".join(f"items.*.{field}" for field in _ITEM_FIELDS)}
_encode = msgspec.json.Encoder().encode


class Change(msgspec.Struct, gc=False):
    hit: Hit
    values: Mapping[str, object]
    method: Method = "update"
    tags: tuple[str, ...] = ()  # For the caller's counts.


class Problem(msgspec.Struct, frozen=True, gc=False):
    type: str = ""
    reason: str | None = None


class Item(msgspec.Struct, frozen=True, gc=False):
    """200: written. 404: deleted since it was read. 409: changed since it was read."""

    status: int | None
    seq_no: int = msgspec.field(name="_seq_no", default=-1)
    primary_term: int = msgspec.field(name="_primary_term", default=0)
    error: Problem = Problem()


class _Answer(msgspec.Struct):
    items: list[dict[str, Item]]


_decode = msgspec.json.Decoder(_Answer).decode


class Writer:
    """Writes to one concrete index. `check` runs before each attempt, and may raise."""

    def __init__(self, cluster: Cluster, index: str, check: Callable[[], None]) -> None:
        self._cluster = cluster
        self._index = index
        self._check = check

    def write(self, changes: Sequence[Change]) -> Iterator[tuple[Change, Item]]:
        """Each change with its result. Only those that met a passing error are sent again."""
        waiting = changes
        for _ in self._cluster.attempts():
            self._check()
            rejected = []
            for change, item in self._attempt(waiting):
                if item.status != 200 and is_transient(item.status, item.error.type):
                    rejected.append((change, item))
                elif item.error.type in _WHOLE_INDEX:
                    raise self._refusal(item)
                else:
                    yield change, item
            if not rejected:
                return
            waiting = [change for change, _ in rejected]
        if len(rejected) == len(changes):
            raise self._refusal(rejected[0][1])
        yield from rejected

    def _attempt(self, changes: Sequence[Change]) -> Iterator[tuple[Change, Item]]:
        ready = [change for change in changes if change.method == "update"]
        whole = [change for change in changes if change.method != "update"]
        # An empty update changes nothing. It fails if the document has changed or gone, which a
        # write with an external version cannot ask, and if field-level security hides any of it.
        probes = [self._update(change.hit, {"doc": {}}) for change in whole]
        passed = []
        for change, item in zip(whole, self._send(probes), strict=True):
            if item.status == 200:
                passed.append(change)
            else:
                yield change, item
        # The probed ones go first, to follow their probes closely.
        ready = passed + ready
        for change, item in zip(ready, self._send([*map(self._action, ready)]), strict=True):
            yield change, self._delete_again(change.hit, item) if item.status == 201 else item

    def _action(self, change: Change) -> bytes:
        hit = change.hit
        if change.method == "update":
            # The stored values may be equal and yet not indexed.
            return self._update(hit, {"doc": change.values, "detect_noop": False})
        guard: dict[str, object] = (
            {"version": hit.version, "version_type": "external_gte"}
            if change.method == "external"
            else {"if_seq_no": hit.seq_no, "if_primary_term": hit.primary_term}
        )
        header = self._header("index", hit, pipeline="_none", **guard)
        return b"%b\n%b\n" % (header, splice(hit.source, change.values))

    def _update(self, hit: Hit, body: Mapping[str, object]) -> bytes:
        header = self._header("update", hit, if_seq_no=hit.seq_no, if_primary_term=hit.primary_term)
        return b"%b\n%b\n" % (header, _encode(body))

    def _delete_again(self, hit: Hit, created: Item) -> Item:
        """Undo a write that came just after a delete which the index had already forgotten."""
        guard = {"if_seq_no": created.seq_no, "if_primary_term": created.primary_term}
        for _ in self._cluster.attempts():
            [item] = self._send([self._header("delete", hit, **guard) + b"\n"])
            if item.status in (200, 404, 409):
                return Item(404)
            if not is_transient(item.status, item.error.type):
                break
        reason = f"It was deleted during the write, and is back: delete it. {item.error.reason}"
        return Item(500, error=Problem("revived", reason))

    def _header(self, operation: str, hit: Hit, **parameters: Any) -> bytes:
        parameters["_index"], parameters["_id"] = self._index, hit.id
        if hit.routing is not None:
            parameters["routing"] = hit.routing
        return _encode({operation: parameters})

    def _send(self, actions: Sequence[bytes]) -> list[Item]:
        if not actions:
            return []
        try:
            answer = self._cluster.client.request(
                "POST", "/_bulk", b"".join(actions), params=_PARAMS, ndjson=True
            )
        except ClusterError as error:
            # Too large, or one action spoils the request.
            if error.status in (400, 413) and len(actions) > 1:
                half = len(actions) // 2
                return self._send(actions[:half]) + self._send(actions[half:])
            if error.status in (400, 413) or is_transient(error.status, error.kind):
                return [Item(error.status, error=Problem(error.kind, str(error)))] * len(actions)
            raise
        return [item for action in _decode(answer).items for item in action.values()]

    def _refusal(self, item: Item) -> EsKwError:
        return EsKwError(
            f"Index '{self._index}' takes no writes now: {item.error.reason} ({item.error.type}). "
            "Run again when it does."
        )
