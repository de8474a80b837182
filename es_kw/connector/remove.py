"""`es_kw.remove`: take es-kw's values out of the documents again."""

import shlex
import time

from es_kw.connector.jobs import Clear
from es_kw.connector.report import Report
from es_kw.connector.sweep import Progress, Sweeper
from es_kw.connector.versions import check_versioning, remember_versioning, settle_versioning
from es_kw.connector.workers import Workers
from es_kw.index.cluster import Cluster
from es_kw.index.indices import Index, describe
from es_kw.index.mapping import is_ours, packed_field_in, record
from es_kw.index.overrides import SettingsOverrides
from es_kw.index.shards import read_views
from es_kw.index.transport import AnyClient, as_client
from es_kw.settings import recorded_settings
from es_kw.stored import field_names


def remove(
    client: AnyClient,
    index: str,
    *,
    target: str | None = None,
    versioning: str | None = None,
    workers: int | None = None,
    rate: float | None = None,
    progress: Progress | None = None,
) -> Report:
    """Take our fields out of each document, drop the settings and the cursors, and so stop `watch`.

    The call does not ask first; the command does.
    """
    started = time.monotonic()
    overrides = SettingsOverrides(target=target, versioning=versioning)
    cluster = Cluster(as_client(client))
    sweeper = Sweeper(cluster, index, Workers(cluster, workers, rate=rate), progress)
    report = sweeper.report
    indices = describe(cluster, index)
    target = overrides.target_in(indices)
    jobs = []
    for one in indices:
        with report.refusing(one.name):
            if packed_field_in([one.mappings], target):
                jobs.append(_checked_job(sweeper, one, target, versioning))
    for job in jobs:
        with report.refusing(job.index.name):
            _drop_settings(sweeper, job)
    sweeper.settle([job for job in jobs if job.index.name not in report.refused])
    for job in jobs:
        sweeper.state.forget(job.owner)
        fields = ", ".join(job.fields)
        report.note(f"The cluster cannot unmap a field, so these stay in the mapping: {fields}.")
        if not job.index.takes_scripts:
            report.note(
                f"They stay as nulls in '{job.index.name}', which takes only plain updates."
            )
    if not jobs and not report.refused:
        report.note(f"es-kw has written no '{target}' to '{index}'.")
    report.seconds = round(time.monotonic() - started, 3)
    return report


def _checked_job(sweeper: Sweeper, index: Index, target: str, given: str | None) -> Clear:
    index.check_updatable()
    index.check_unblocked()
    recorded = recorded_settings(index.mappings).get(target)
    if recorded and not given:
        versioning = recorded.versioning
    else:
        command = shlex.join(["es-kw", "remove", sweeper.name, "--target", target, "--yes"])
        versioning = settle_versioning(sweeper, index, given, None, command)
    check_versioning(index, versioning)
    kept = recorded if _is_partial(sweeper, index) else None
    fields = tuple(name for name in field_names(target) if is_ours(index.mappings, target, name))
    return Clear(index, target, versioning, (), fields, recorded is not None, kept)


def _drop_settings(sweeper: Sweeper, job: Clear) -> None:
    """This comes first, so that a `watch` has stopped before the values go."""
    if job.kept:
        sweeper.report.note(
            f"'{sweeper.name}' shows only part of '{job.index.name}', so the settings stay for the "
            "rest, and a watch that covers these documents will write their keywords again."
        )
    elif job.recorded:
        remember_versioning(sweeper, job.index, job.versioning)
        record(sweeper.cluster, job.index, job.target, None)


def _is_partial(sweeper: Sweeper, index: Index) -> bool:
    if sweeper.name == index.name:
        return False
    view = (read_views(sweeper.cluster, sweeper.name, [index]) or {}).get(index.name)
    if view and view.shards:
        return bool(view.filter) or len(view.shards) < int(index.settings["index.number_of_shards"])
    return bool(index.aliases.get(sweeper.name, {}).keys() & {"filter", "search_routing"})
