"""An index's documents with their tags."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from es_kw.errors import UsageError
from es_kw.fields import source_paths, values_at
from es_kw.index.cluster import Cluster
from es_kw.index.indices import describe
from es_kw.index.layout import shared_layout
from es_kw.index.models import with_model
from es_kw.index.overrides import SettingsOverrides, newest_settings, text_fields
from es_kw.index.reader import Span, source_pages
from es_kw.index.source import parse
from es_kw.index.transport import Client
from es_kw.options import Options
from es_kw.tuning.tagged import Tagged, clean_tags


def read_tagged(
    client: Client, name: str, tags_field: str, arguments: Mapping[str, Any]
) -> tuple[Iterator[Tagged], Options]:
    """The documents, lazily, and the options that reindex would use."""
    cluster = Cluster(client)
    indices = describe(cluster, name)
    paths = {path for index in indices for path in source_paths(index.mappings, tags_field)}
    if not paths:
        raise UsageError(f"'{name}' has no field '{tags_field}'. Check --tags-field.")
    overrides = SettingsOverrides.of(**arguments)
    if not overrides.fields and not newest_settings(indices, overrides.target_in(indices)):
        # Dynamic mapping makes the tags a text field too, which would stop reindex from guessing.
        others = {*text_fields(indices)} - paths - {overrides.title_field or "title"}
        if len(others) == 1:
            overrides = replace(overrides, fields=list(others))
    layout = shared_layout(name, overrides, indices)
    if paths & {*layout.title_paths, *layout.text_paths}:
        raise UsageError(
            f"'{tags_field}' holds the answers, so it cannot be analysed too. Name the text's "
            "fields with --field."
        )

    def documents() -> Iterator[Tagged]:
        for index in indices:
            for hits in source_pages(cluster, Span(index, through=name)):
                for hit in hits:
                    source = parse(hit.source)
                    values = (value for path in sorted(paths) for value in values_at(source, path))
                    tags = [tag for value in values for tag in clean_tags(value)]
                    yield Tagged(hit.id, layout.document(source), tags)

    return documents(), with_model(cluster, layout.settings).options
