"""`es_kw.enrich`: add the keywords to bulk actions, so that documents arrive with them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from es_kw.connector.enricher import Enricher
from es_kw.connector.resolved import Source
from es_kw.errors import UsageError
from es_kw.index.reader import PAGE_BYTES
from es_kw.index.source import UnreadableSourceError, merged, one_line, parse, splice
from es_kw.index.transport import AnyClient, as_client

BATCH = 500  # As helpers.bulk sends them.


def enrich(
    client: AnyClient,
    index: str,
    actions: Iterable[Any],
    *,
    target: str | None = None,
    check_rollover: bool = True,
) -> Iterator[Any]:
    """The `helpers.bulk` actions, lazily and in order, with our fields added to whole documents.

    Partial updates, scripts, deletes and actions for another index pass through untouched; the
    caller's actions are never changed. The index is checked at once, and so is the template of
    the index that a rollover would make, unless `check_rollover` is false.
    """
    if isinstance(actions, Mapping | str | bytes):
        raise UsageError("actions must be a list or an iterator of bulk actions, not one action.")
    enricher = Enricher.of(as_client(client), index, target=target, check_rollover=check_rollover)
    return _enriched(enricher, {index, enricher.index.name}, actions)


def _enriched(enricher: Enricher, names: set[str], actions: Iterable[Any]) -> Iterator[Any]:
    batch: list[tuple[Any, Source | None]] = []
    characters = 0
    for action in actions:
        source = _source_of(action, names)
        batch.append((action, source))
        if source:
            characters += sum(map(len, enricher.resolved.layout.document(source).texts))
        if len(batch) == BATCH or characters > PAGE_BYTES:
            yield from _with_keywords(enricher, batch)
            batch, characters = [], 0
    yield from _with_keywords(enricher, batch)


def _source_of(action: Any, names: set[str]) -> Source | None:
    """The whole document that an action writes to this index, if it writes one."""
    source = action
    if isinstance(action, Mapping):
        whole = action.get("_op_type", "index") in ("index", "create")
        if not whole or ("_index" in action and action["_index"] not in names):
            return None
        source = action.get("_source", action)
    try:
        source = parse(_as_bytes(source)) if isinstance(source, str | bytes) else source
    except UnreadableSourceError as error:
        raise UsageError(f"A bulk action is not valid JSON. {error}") from error
    return source if isinstance(source, Mapping) else None


def _with_keywords(enricher: Enricher, batch: Sequence[tuple[Any, Source | None]]) -> Iterator[Any]:
    found = iter(enricher.values([source for _, source in batch if source is not None]))
    for action, source in batch:
        if source is None or not (values := next(found)):
            yield action
            continue
        dropped = enricher.resolved.outdated(source, values)
        if isinstance(action, Mapping) and "_source" in action:
            yield {**action, "_source": _with_values(action["_source"], values, dropped)}
        else:
            yield _with_values(action, values, dropped)


def _with_values(
    source: Source | str | bytes, values: Mapping[str, object], dropped: Sequence[str]
) -> Source | str | bytes:
    if isinstance(source, Mapping):
        return merged(source, values, dropped)
    spliced = one_line(splice(_as_bytes(source), values, dropped))
    return spliced if isinstance(source, bytes) else spliced.decode(errors="surrogatepass")


def _as_bytes(source: str | bytes) -> bytes:
    return (source if isinstance(source, bytes) else source.encode(errors="surrogatepass")).strip()
