"""The concrete indices behind a name, and which writes are safe in each."""

from collections.abc import Iterable
from typing import Any

import msgspec

from es_kw.errors import EsKwError, UsageError
from es_kw.fields import mapped_fields
from es_kw.index.cluster import Cluster
from es_kw.index.state import OWN_INDICES
from es_kw.index.transport import path_of

_BLOCKS = ("index.blocks.write", "index.blocks.read_only", "index.blocks.read_only_allow_delete")
_NO_UPDATES = {
    ("index.verified_before_close", "true"): "is closed. Open it first",
    ("index.mode", "time_series"): "is a time series, which takes no updates",
    ("index.disable_sequence_numbers", "true"): "has no sequence numbers to guard an update with",
    ("index.append_only.enabled", "true"): "is append-only, so it takes no updates",
}
# A search may leave these out of `_source` or rebuild them, depending on the index.
_VECTORS = {"dense_vector", "sparse_vector", "rank_vectors"}
_INFERRED = {"semantic_text", "semantic"}  # Indexing one again runs its model again.
# Values of index.version.created.
_OPENSEARCH_BIT = 0x08000000
_FIRST_WITH_SEARCH_PIPELINES = _OPENSEARCH_BIT ^ 2_09_00_99
_FIRST_WITH_INFERENCE_METADATA = 8_524_000  # Elasticsearch 8.18
_FIRST_OF_ELASTICSEARCH_9 = 9_000_000


class Index(msgspec.Struct, frozen=True):
    name: str
    mappings: dict[str, Any]
    settings: dict[str, Any]  # Flat: {"index.uuid": ...}.
    aliases: dict[str, Any] = {}
    data_stream: str | None = None

    @property
    def uuid(self) -> str:
        return str(self.settings.get("index.uuid", ""))

    @property
    def takes_search_pipelines(self) -> bool:
        is_set = "index.search.default_pipeline" in self.settings
        return is_set or self._created_by >= _FIRST_WITH_SEARCH_PIPELINES

    @property
    def takes_scripts(self) -> bool:
        """Whether a bulk update may use a script."""
        return not any(
            one.get("type") == "semantic_text" for _, one in mapped_fields(self.mappings)
        )

    @property
    def has_derived_source(self) -> bool:
        return self.settings.get("index.derived_source.enabled") == "true"

    @property
    def _created_by(self) -> int:
        return int(self.settings.get("index.version.created", _FIRST_OF_ELASTICSEARCH_9))

    @property
    def source_mode(self) -> str:
        """Whether `_source` is stored, synthetic (rebuilt from the fields) or disabled."""
        source = self.mappings.get("_source", {})
        if source.get("enabled") is False:
            return "disabled"
        if self.has_derived_source:
            return "synthetic"
        default = "synthetic" if self.settings.get("index.mode") == "logsdb" else "stored"
        mode = source.get("mode") or self.settings.get("index.mapping.source.mode", default)
        return str(mode).lower()

    def check_updatable(self) -> None:
        """Refuse an index in which an update would fail or would lose data."""
        source = self.mappings.get("_source", {})
        if self.source_mode == "disabled":
            raise EsKwError(
                f"Index '{self.name}' has _source disabled, so its text cannot be read. "
                "Load the documents into an index that keeps its whole _source."
            )
        if source.get("includes") or source.get("excludes"):
            raise EsKwError(
                f"Index '{self.name}' has a filtered _source (includes or excludes), so an update "
                "would erase the fields that it leaves out. Load the documents into an index that "
                "keeps its whole _source."
            )
        for (setting, value), problem in _NO_UPDATES.items():
            if self.settings.get(setting) == value:
                raise EsKwError(f"Index '{self.name}' {problem}.")
        if field := self._legacy_semantic_target():
            raise EsKwError(
                f"Index '{self.name}' copies text into the semantic_text field '{field}' in the "
                "format of Elasticsearch 8.15 to 8.17, so it refuses a partial update. Load the "
                "documents into an index made by Elasticsearch 8.18 or later."
            )

    def _legacy_semantic_target(self) -> str | None:
        is_chosen = self.settings.get("index.mapping.semantic_text.use_legacy_format") == "true"
        if not is_chosen and self._created_by >= _FIRST_WITH_INFERENCE_METADATA:
            return None
        fields = dict(mapped_fields(self.mappings))
        targets = (name for one in fields.values() for name in one.get("copy_to", ()))
        return next((one for one in targets if fields.get(one, {}).get("type") in _INFERRED), None)

    def check_unblocked(self) -> None:
        for block in _BLOCKS:
            if self.settings.get(block) == "true":
                raise EsKwError(f"Index '{self.name}' is blocked by {block}. Lift the block first.")

    def whole_write_hazard(self) -> str | None:
        """Why a fetched `_source` must not be indexed again here, if it must not."""
        if self.settings.get("index.final_pipeline", "_none") != "_none":
            return "the index's final pipeline would run again"
        if self.source_mode != "stored":
            return "the index rebuilds _source from its fields"
        altered = set(_INFERRED)
        if self.settings.get("index.knn.derived_source.enabled") == "true":
            altered.add("knn_vector")
        by_default = str(self._created_by >= _FIRST_OF_ELASTICSEARCH_9).lower()
        if self.settings.get("index.mapping.exclude_source_vectors", by_default) == "true":
            altered |= _VECTORS
        for name, definition in mapped_fields(self.mappings):
            if (kind := definition.get("type")) in altered:
                return f"the {kind} field '{name}' would not survive it unchanged"
        return None


def describe(cluster: Cluster, name: str) -> list[Index]:
    """The indices behind a name, alias, pattern or data stream, oldest first."""
    if not isinstance(name, str) or not name.strip() or name.startswith("_"):
        raise UsageError(f"Name an index, an alias, a pattern or a data stream, not {name!r}.")
    found = cluster.json("GET", path_of(name), flat_settings=True)
    indices = [
        msgspec.convert({**body, "name": index}, Index)
        for index, body in found.items()
        if index not in OWN_INDICES
    ]
    if not indices:
        raise EsKwError(f"No index matches '{name}' at {cluster.client.address}. Check the name.")
    return oldest_first(indices)


def oldest_first(indices: Iterable[Index]) -> list[Index]:
    return sorted(
        indices, key=lambda index: (int(index.settings.get("index.creation_date", 0)), index.name)
    )
