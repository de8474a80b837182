"""`es_kw.enrich`: add the keywords to bulk actions, so that documents arrive with them."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from es_kw.connector.recipe import Content, Recipe, Source
from es_kw.connector.wishes import Wishes, latest_settings
from es_kw.errors import EsKwError, UsageError
from es_kw.index.cluster import Cluster
from es_kw.index.failures import ClusterError
from es_kw.index.fields import Definition
from es_kw.index.indices import Index, describe
from es_kw.index.mapping import component_template, has_our_fields
from es_kw.index.reader import PAGE_BYTES
from es_kw.index.source import parse, splice
from es_kw.index.transport import AnyClient, as_client, path_of
from es_kw.settings import Settings, recorded_settings

BATCH = 500  # As helpers.bulk sends them.


def enrich(
    client: AnyClient,
    index: str,
    actions: Iterable[Any],
    *,
    target: str | None = None,
    check_rollover: bool = True,
) -> Iterator[Any]:
    """The `helpers.bulk` actions, lazily and in order, with both fields added to whole documents.

    Partial updates, scripts, deletes and actions for another index pass through untouched; the
    caller's actions are never changed. The index is checked at once, and so is the template of
    the index that a rollover would make, unless `check_rollover` is false.
    """
    if isinstance(actions, Mapping | str | bytes):
        raise UsageError("actions must be a list or an iterator of bulk actions, not one action.")
    cluster = Cluster(as_client(client))
    indices = _indices_or_template(cluster, index)
    target = Wishes(target=target).target_in(indices)
    current = _write_index(indices, index)
    settings = recorded_settings(current.mappings).get(target) or latest_settings(indices, target)
    if not settings:
        raise EsKwError(f"'{index}' has no es-kw settings. First run: es-kw reindex {index}")
    if check_rollover:
        _check_rollover(cluster, current, index, settings)
    if not has_our_fields(current.mappings, target):
        raise EsKwError(f"'{current.name}' lacks our fields. First run: es-kw reindex {index}")
    recipe = Recipe.resolve(settings, current.mappings)
    return _enriched(recipe, {index, current.name}, actions)


def _indices_or_template(cluster: Cluster, name: str) -> list[Index]:
    try:
        return describe(cluster, name)
    except ClusterError as error:
        mapping = _simulate(cluster, "_simulate_index", name) if error.status == 404 else {}
        if not recorded_settings(mapping):
            raise
        return [Index(name, mapping, {})]


def _write_index(indices: Sequence[Index], name: str) -> Index:
    marked = (one for one in indices if one.aliases.get(name, {}).get("is_write_index"))
    return next(marked, indices[-1])


def _mapping_after_rollover(cluster: Cluster, current: Index, name: str) -> Definition | None:
    """None if the name cannot be rolled over."""
    if current.data_stream:
        [stream] = cluster.json("GET", path_of("_data_stream", current.data_stream))["data_streams"]
        return _simulate(cluster, "_simulate", stream["template"])
    numbered = re.fullmatch(r"(.*-)(\d+)", current.name)
    if not numbered or name not in current.aliases:
        return None
    return _simulate(cluster, "_simulate_index", f"{numbered[1]}{int(numbered[2]) + 1:06}")


def _simulate(cluster: Cluster, endpoint: str, name: str) -> dict[str, Any]:
    answer = cluster.json("POST", path_of("_index_template", endpoint, name))
    return dict(answer.get("template", {}).get("mappings", {}))


def _check_rollover(cluster: Cluster, current: Index, name: str, settings: Settings) -> None:
    mapping = _mapping_after_rollover(cluster, current, name)
    if mapping is not None and not has_our_fields(mapping, settings.target):
        body = json.dumps(component_template(settings), ensure_ascii=False)
        raise EsKwError(
            f"After a rollover, '{name}' would not have es-kw's mappings, and the first enriched "
            "document would fix both fields as text. Create this component template, and add "
            f"'es-kw' to composed_of in the index template:\nPUT _component_template/es-kw\n{body}"
        )


def _enriched(recipe: Recipe, names: set[str], actions: Iterable[Any]) -> Iterator[Any]:
    batch: list[tuple[Any, Content | None]] = []
    characters = 0
    for action in actions:
        source = _source_of(action, names)
        content = None if source is None else recipe.read(source)
        batch.append((action, content))
        characters += sum(map(len, content.document.texts)) if content else 0
        if len(batch) == BATCH or characters > PAGE_BYTES:
            yield from _with_keywords(recipe, batch)
            batch, characters = [], 0
    yield from _with_keywords(recipe, batch)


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
    except ValueError as error:
        raise UsageError(f"A bulk action is not valid JSON: {error}.") from error
    return source if isinstance(source, Mapping) else None


def _with_keywords(recipe: Recipe, batch: Sequence[tuple[Any, Content | None]]) -> Iterator[Any]:
    extractions = iter(recipe.extract([content for _, content in batch if content]))
    for action, content in batch:
        if not content:
            yield action
            continue
        values = recipe.values(content, next(extractions))
        if isinstance(action, Mapping) and "_source" in action:
            yield {**action, "_source": _merged(action["_source"], values)}
        else:
            yield _merged(action, values)


def _merged(source: Source | str | bytes, values: Mapping[str, object]) -> Source | str | bytes:
    if isinstance(source, Mapping):
        return {**source, **values}
    merged = splice(_as_bytes(source), values)
    return merged if isinstance(source, bytes) else merged.decode(errors="surrogatepass")


def _as_bytes(source: str | bytes) -> bytes:
    return (source if isinstance(source, bytes) else source.encode(errors="surrogatepass")).strip()
