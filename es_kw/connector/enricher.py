"""What it takes to give a document its keywords before it is indexed under some name."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

import msgspec

from es_kw.connector.resolved import ResolvedSettings, Source
from es_kw.errors import EsKwError, NotEnrichedError
from es_kw.fields import Definition, values_at
from es_kw.index.cluster import Cluster
from es_kw.index.failures import ClusterError
from es_kw.index.indices import Index, describe
from es_kw.index.mapping import component_template, packed_field_in
from es_kw.index.models import with_model
from es_kw.index.overrides import SettingsOverrides, newest_settings
from es_kw.index.source import has_room_for
from es_kw.index.transport import Client, path_of
from es_kw.settings import Settings, recorded_settings


class Enricher(msgspec.Struct, frozen=True):
    """Only `of` sends requests. The result can be kept for a while, and pickled."""

    index: Index  # The one that takes the name's writes.
    resolved: ResolvedSettings

    @classmethod
    def of(
        cls, client: Client, name: str, *, target: str | None = None, check_rollover: bool = True
    ) -> Self:
        cluster = Cluster(client)
        indices = _indices_or_template(cluster, name)
        target = SettingsOverrides(target=target).target_in(indices)
        index = _write_index(indices, name)
        settings = recorded_settings(index.mappings).get(target) or newest_settings(indices, target)
        if not settings:
            raise NotEnrichedError(name)
        mappings: list[Definition] = [index.mappings]
        if check_rollover and (after := _mapping_after_rollover(cluster, index, name)) is not None:
            mappings.append(after)
        # An older format serves until both the index and its template have the new one.
        packed_field = packed_field_in(mappings, target)
        if not packed_field and len(mappings) > 1:
            _check_template(index, name, settings, mappings[1])
        if not packed_field:
            raise EsKwError(f"'{index.name}' lacks our fields. First run: es-kw reindex {name}")
        return cls(index, ResolvedSettings.of(with_model(cluster, settings), index, packed_field))

    @property
    def paths(self) -> tuple[str, ...]:
        """Where a source has the text that is analysed."""
        return self.resolved.layout.title_paths + self.resolved.layout.text_paths

    def has_text_field(self, source: Source) -> bool:
        return any(values_at(source, path) for path in self.paths)

    def values(self, sources: Sequence[Source]) -> list[dict[str, Any]]:
        """The fields to add to each source; none where the target's parent is not an object."""
        resolved, target = self.resolved, self.resolved.settings.target
        contents = [resolved.read(source) for source in sources]
        return [
            resolved.values(content, extraction) if has_room_for(source, target) else {}
            for source, content, extraction in zip(
                sources, contents, resolved.extract(contents), strict=True
            )
        ]


def _indices_or_template(cluster: Cluster, name: str) -> list[Index]:
    try:
        return describe(cluster, name)
    except ClusterError as error:
        planned = _simulate(cluster, "_simulate_index", name) if error.status == 404 else None
        if not planned or not recorded_settings(planned.mappings):
            raise
        return [planned]


def _write_index(indices: Sequence[Index], name: str) -> Index:
    marked = (one for one in indices if one.aliases.get(name, {}).get("is_write_index"))
    return next(marked, indices[-1])


def _mapping_after_rollover(cluster: Cluster, current: Index, name: str) -> Definition | None:
    """None if the name cannot be rolled over."""
    if current.data_stream:
        [stream] = cluster.json("GET", path_of("_data_stream", current.data_stream))["data_streams"]
        return _simulate(cluster, "_simulate", stream["template"]).mappings
    numbered = re.fullmatch(r"(.*-)(\d+)", current.name)
    if not numbered or name not in current.aliases:
        return None
    return _simulate(cluster, "_simulate_index", f"{numbered[1]}{int(numbered[2]) + 1:06}").mappings


def _simulate(cluster: Cluster, endpoint: str, name: str) -> Index:
    """The index that the templates would make."""
    answer = cluster.json("POST", path_of("_index_template", endpoint, name))
    template = answer.get("template", {})
    return Index(name, template.get("mappings", {}), dict(_flat(template.get("settings", {}))))


def _flat(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in settings.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _check_template(index: Index, name: str, settings: Settings, mapping: Definition) -> None:
    if not packed_field_in([mapping], settings.target):
        body = json.dumps(component_template(index, settings), ensure_ascii=False)
        raise EsKwError(
            f"After a rollover, '{name}' would not have es-kw's mappings, and the first enriched "
            "document would fix its fields as text. Create this component template, and add "
            f"'es-kw' to composed_of in the index template:\nPUT _component_template/es-kw\n{body}"
        )
