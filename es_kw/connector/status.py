"""`es_kw.status`: an index's settings, and how many documents are in each state."""

from typing import Any

import msgspec

from es_kw.connector.jobs import Inspect
from es_kw.connector.report import Failure
from es_kw.connector.resolved import ResolvedSettings
from es_kw.connector.sweep import Sweeper
from es_kw.connector.workers import Workers
from es_kw.errors import EsKwError, NotEnrichedError
from es_kw.index.cluster import Cluster
from es_kw.index.indices import Index, describe
from es_kw.index.mapping import component_template
from es_kw.index.overrides import SettingsOverrides, newest_settings
from es_kw.index.reader import Span, count
from es_kw.index.shards import refresh
from es_kw.index.transport import AnyClient, as_client
from es_kw.settings import Settings, recorded_settings

_STATES = ("documents", "enriched", "empty", "pending", "failed")


class IndexStatus(msgspec.Struct, kw_only=True):
    """Each document is in one of four states."""

    index: str
    settings: Settings | None  # None before the first reindex.
    documents: int = 0
    enriched: int = 0
    empty: int = 0  # Current, with no keywords: no text, or a language that es-kw cannot analyse.
    pending: int = 0  # New, or changed since its keywords were made.
    failed: int = 0
    failures: list[Failure] = []


class Status(IndexStatus):
    """The sums over all the indices behind the name, with the newest one's settings."""

    indices: list[IndexStatus]

    def to_dict(self) -> dict[str, Any]:
        return dict(msgspec.json.decode(msgspec.json.encode(self)))


def status(client: AnyClient, index: str, *, target: str | None = None) -> Status:
    """Count the documents by state. It reads those that changed since the last run."""
    cluster = Cluster(as_client(client))
    indices = describe(cluster, index)
    target = SettingsOverrides(target=target).target_in(indices)
    parts = [_status_of(cluster, index, one, target) for one in indices]
    sums: dict[str, Any] = {name: sum(getattr(part, name) for part in parts) for name in _STATES}
    return Status(
        index=index,
        settings=newest_settings(indices, target),
        failures=[failure for part in parts for failure in part.failures],
        indices=parts,
        **sums,
    )


def template_for(client: AnyClient, index: str, *, target: str | None = None) -> dict[str, Any]:
    """The component template that gives new indices the fields and settings of the newest one."""
    indices = describe(Cluster(as_client(client)), index)
    settings = newest_settings(indices, SettingsOverrides(target=target).target_in(indices))
    if not settings:
        raise NotEnrichedError(index)
    return component_template(indices[-1], settings)


def _status_of(cluster: Cluster, name: str, index: Index, target: str) -> IndexStatus:
    span = Span(index, through=name)
    settings = recorded_settings(index.mappings).get(target)
    if not settings:
        refresh(cluster, index)
        documents = count(cluster, span)
        return IndexStatus(index=index.name, settings=None, documents=documents, pending=documents)
    sweeper = Sweeper(cluster, name, Workers(cluster, 1))
    job = Inspect(index, target, settings.versioning, (), ResolvedSettings.of(settings, index))
    seen, report = sweeper.sweep([job], retry=True).counts, sweeper.report
    if report.refused:
        raise EsKwError(report.refused[index.name])
    documents = count(cluster, span)
    with_keys = count(cluster, span.narrowed({"exists": {"field": target}}))
    enriched = max(with_keys - seen["stale_with_keys"], 0)
    undone = seen["stale"] + seen["failed"]
    failed = min(report.failed, undone)
    return IndexStatus(
        index=index.name,
        settings=settings,
        documents=documents,
        enriched=enriched,
        empty=max(documents - enriched - undone, 0),
        pending=undone - failed,
        failed=failed,
        failures=report.failures if failed else [],
    )
