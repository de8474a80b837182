"""Guarded bulk writes. Every item of every answer is read."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import Any

import msgspec

from es_kw.errors import EsKwError
from es_kw.index.cluster import Cluster, is_transient
from es_kw.index.failures import ClusterError
from es_kw.index.reader import Hit
from es_kw.index.source import appended, nested, one_line, splice
from es_kw.index.transport import path_of
from es_kw.index.versioning import PIPELINE, VERSION_CARRIER

_WHOLE_INDEX = {"cluster_block_exception", "index_closed_exception", "index_not_found_exception"}
_ITEM_FIELDS = ("status", "_seq_no", "_primary_term", "error.type", "error.reason")
_PARAMS = {"filter_path": ",".join(f"items.*.{field}" for field in _ITEM_FIELDS)}
# Each change is a field's path as a list, and its value. A null value takes the field out.
_SET_AND_DROP = """
for (def change : params.changes) {
  def parent = ctx._source;
  for (def name : change.parents) {
    if (parent[name] == null) { parent[name] = [:] }
    parent = parent[name]
  }
  parent[change.name] = change.value;
  if (change.value == null) { parent.remove(change.name) }
}"""
_encode = msgspec.json.Encoder().encode


class Method(Enum):
    """How a change is sent. All but the last are guarded by the hit's sequence number."""

    UPDATE = auto()  # Only our fields. The version rises.
    SCRIPT = auto()  # The same by a script, which can also take fields out.
    EXACT = auto()  # The whole source, byte for byte. The version rises.
    SAME_VERSION = auto()  # The whole source, through the pipeline that keeps the version.
    EXACT_SAME_VERSION = auto()  # Byte for byte, guarded by the version alone.

    @property
    def is_whole(self) -> bool:
        return self not in (Method.UPDATE, Method.SCRIPT)

    @property
    def is_exact(self) -> bool:
        return self in (Method.EXACT, Method.EXACT_SAME_VERSION)


class Change(msgspec.Struct, gc=False):
    hit: Hit
    source: Mapping[str, Any]  # The hit's, parsed.
    values: Mapping[str, object]  # By field; a dotted name is a field inside an object.
    dropped: Collection[str] = ()  # Fields that the source has and must lose.
    method: Method = Method.UPDATE
    tags: tuple[str, ...] = ()  # For the caller's counts.


class Problem(msgspec.Struct, frozen=True, gc=False):
    type: str = ""
    reason: str | None = None


class Item(msgspec.Struct, frozen=True, gc=False):
    status: int | None
    seq_no: int = msgspec.field(name="_seq_no", default=-1)
    primary_term: int = msgspec.field(name="_primary_term", default=0)
    error: Problem = Problem()

    @property
    def is_written(self) -> bool:
        return self.status == 200

    @property
    def is_deleted(self) -> bool:
        """Whether the document has gone since it was read. A moving shard gives a 404 too."""
        if self.status == 409:
            return "no document was found" in (self.error.reason or "")
        return self.status == 404 and self.error.type in ("", "document_missing_exception")

    @property
    def is_conflict(self) -> bool:
        return self.status == 409 and not self.is_deleted

    @property
    def is_transient(self) -> bool:
        return not self.is_written and is_transient(self.status, self.error.type)


class _Answer(msgspec.Struct):
    items: list[dict[str, Item]]


_decode = msgspec.json.Decoder(_Answer).decode


class Writer:
    """Writes to one concrete index. `check` runs before each attempt, and may wait or raise."""

    def __init__(self, cluster: Cluster, index: str, check: Callable[[], None]) -> None:
        self._cluster = cluster
        self._index = index
        self._check = check
        self._may_update = False

    def write(self, changes: Sequence[Change]) -> Iterator[tuple[Change, Item]]:
        """Each change with its result. Only those that met a passing error are sent again."""
        waiting = changes
        for _ in self._cluster.attempts():
            self._check()
            rejected = []
            for change, item in self._attempt(waiting):
                if item.is_transient:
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
        may_be_partial = not self._sees_whole_sources(changes)
        ready: list[Change] = []
        doubtful: list[Change] = []
        for change in changes:
            is_unguarded = change.method is Method.EXACT_SAME_VERSION
            needs_probe = is_unguarded or (may_be_partial and change.method.is_whole)
            (doubtful if needs_probe else ready).append(change)
        passed = []
        for change, item in zip(doubtful, self._probe(doubtful), strict=True):
            if item.is_written:
                passed.append(change)
            else:
                yield change, item
        # The probed ones go first, to follow their probes closely.
        ready = passed + ready
        for change, item in zip(ready, self._send([*map(_action, ready)]), strict=True):
            yield change, self._delete_again(change.hit, item) if item.status == 201 else item

    def _sees_whole_sources(self, changes: Sequence[Change]) -> bool:
        """Under field-level security a hit lacks fields. The cluster then refuses any update."""
        guarded = (one for one in changes if one.method in (Method.EXACT, Method.SAME_VERSION))
        if not self._may_update and (first := next(guarded, None)):
            [item] = self._probe([first])
            self._may_update = item.is_written or item.is_conflict or item.is_deleted
        return self._may_update

    def _probe(self, changes: Sequence[Change]) -> list[Item]:
        """An empty update changes nothing, and fails if the document has changed or gone."""
        return self._send([_update(change.hit, {"doc": {}}) for change in changes])

    def _delete_again(self, hit: Hit, created: Item) -> Item:
        """Undo a write that came just after a delete which the index had already forgotten."""
        guard = {"if_seq_no": created.seq_no, "if_primary_term": created.primary_term}
        for _ in self._cluster.attempts():
            [item] = self._send([_header("delete", hit, **guard) + b"\n"])
            if item.is_written or item.is_conflict or item.is_deleted:
                return Item(404)
            if not item.is_transient:
                break
        reason = f"It was deleted during the write, and is back: delete it. {item.error.reason}"
        return Item(400, error=Problem("revived", reason))

    def _send(self, actions: Sequence[bytes]) -> list[Item]:
        if not actions:
            return []
        # A cluster may forbid naming the index in each action.
        path = path_of(self._index, "_bulk")
        try:
            answer = self._cluster.client.request(
                "POST", path, b"".join(actions), params=_PARAMS, ndjson=True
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


def _action(change: Change) -> bytes:
    hit, values = change.hit, change.values
    if not change.method.is_whole:
        return _update(hit, _partial(change))
    parameters: dict[str, object] = {"pipeline": "_none"}
    if change.method is Method.EXACT_SAME_VERSION:
        parameters |= {"version": hit.version, "version_type": "external_gte"}
    else:
        parameters |= {"if_seq_no": hit.seq_no, "if_primary_term": hit.primary_term}
    if change.method is Method.SAME_VERSION:
        parameters["pipeline"], values = PIPELINE, {**values, VERSION_CARRIER: hit.version}
    if change.source and not change.dropped and all(_is_new(name, change) for name in values):
        source = appended(hit.source, values)
    else:
        source = splice(hit.source, values, change.dropped)
    return b"%b\n%b\n" % (_header("index", hit, **parameters), one_line(source))


def _is_new(field: str, change: Change) -> bool:
    return field not in change.source and "." not in field


def _partial(change: Change) -> dict[str, object]:
    values = dict.fromkeys(change.dropped) | dict(change.values)
    if change.method is Method.UPDATE:
        # The stored values may be equal and yet not indexed.
        return {"doc": nested(values), "detect_noop": False}
    changes = []
    for field, value in values.items():
        *parents, name = [field] if field in change.source else field.split(".")
        changes.append({"parents": parents, "name": name, "value": value})
    return {"script": {"source": _SET_AND_DROP, "params": {"changes": changes}}}


def _update(hit: Hit, body: Mapping[str, object]) -> bytes:
    header = _header("update", hit, if_seq_no=hit.seq_no, if_primary_term=hit.primary_term)
    return b"%b\n%b\n" % (header, _encode(body))


def _header(operation: str, hit: Hit, **parameters: Any) -> bytes:
    parameters["_id"] = hit.id
    if hit.routing is not None:
        parameters["routing"] = hit.routing
    return _encode({operation: parameters})
