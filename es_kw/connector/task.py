"""One span, read, worked on and written back. A thread, a process or a Dask worker runs this."""

import time
from functools import partial

import msgspec

from es_kw.connector.jobs import Job, Outcome
from es_kw.errors import EsKwError
from es_kw.index.cluster import Cluster
from es_kw.index.mapping import was_removed
from es_kw.index.reader import Hit, Span, page_size_for, pages
from es_kw.index.source import NumberCheck, parse
from es_kw.index.state import MAX_FAILURES
from es_kw.index.transport import path_of
from es_kw.index.versioning import outruns_operations
from es_kw.index.writer import Change, Writer
from es_kw.settings import recorded_settings
from es_kw.stored import meta_field

MAX_BATCH = 1000


class Task(msgspec.Struct, frozen=True):
    cluster: Cluster
    job: Job
    span: Span
    page_size: int
    rate: float | None  # Documents written a second, at most.

    def __repr__(self) -> str:
        return f"<es-kw task for {self.job.index.name}, shard {self.span.shard}>"


def run_task(task: Task) -> Outcome:
    outcome = Outcome()
    try:
        task.job.check_worker()
        for hits in pages(
            task.cluster,
            task.span,
            {},
            size=task.page_size,
            max_size=max(1, int(min(MAX_BATCH, task.rate or MAX_BATCH))),
            flagged_by={"exists": {"field": meta_field(task.job.target), "_name": "indexed"}},
        ):
            started, written = time.monotonic(), outcome.counts["written"]
            _work_on(task, hits, outcome)
            due_s = (outcome.counts["written"] - written) / task.rate if task.rate else 0
            task.cluster.pause(started + due_s - time.monotonic())
    except EsKwError as error:
        outcome.error = error
    return outcome


def _work_on(task: Task, hits: list[Hit], outcome: Outcome) -> None:
    job = task.job
    outcome.counts["read"] += len(hits)
    outcome.page_size = page_size_for(hits)
    page = []
    for hit in hits:
        try:
            page.append((hit, parse(hit.source)))
        except (ValueError, RecursionError) as error:
            outcome.fail(hit, f"Its _source cannot be read: {error}.")
    changes = job.changes(page, outcome)
    sources = {id(hit): source for hit, source in page}
    if safe := _harmless(job, changes, sources, outcome):
        _write(task, safe, outcome)


def _harmless(
    job: Job, changes: list[Change], sources: dict[int, dict[str, object]], outcome: Outcome
) -> list[Change]:
    """Give each change a write that leaves the rest of its document as it is, or fail it."""
    numbers, hazard = NumberCheck(job.index.mappings), job.index.exact_write_hazard()
    # The user's word counts for more than the versions only where it is the one way to write.
    surely_internal = job.versioning == "internal" and hazard
    safe = []
    for change in changes:
        hit = change.hit
        if job.versioning == "external" or (outruns_operations(hit) and not surely_internal):
            change.method, harm = "external", "its external version"
        elif number := numbers.first_altered(sources[id(hit)]):
            change.method, harm = "exact", number
        if change.method != "update" and hazard:
            reason = f"An update would change {harm}, and it cannot be indexed again: {hazard}."
            outcome.fail(hit, reason)
        else:
            safe.append(change)
    return safe


def _write(task: Task, changes: list[Change], outcome: Outcome) -> None:
    writer = Writer(task.cluster, task.job.index.name, partial(_check_index, task))
    counts = outcome.counts
    for change, item in writer.write(changes):
        if item.status == 200:
            counts["written"] += 1
            counts["byte_exact"] += change.method != "update"
            for tag in change.tags:
                counts[tag] += 1
            outcome.last_write = max(outcome.last_write, item.seq_no)
        elif item.status == 404:
            counts["deleted"] += 1
        elif item.status == 409:
            # It has a later sequence number now, so the next sweep reads it again.
            counts["conflicts"] += 1
            if len(outcome.conflicts) < MAX_FAILURES:
                outcome.conflicts.append(change.hit.id)
        else:
            outcome.fail(change.hit, item.error.reason or f"Status {item.status}.")


def _check_index(task: Task) -> None:
    """A write would create a deleted index, and its guard can pass in a recreated one."""
    job, name = task.job, task.job.index.name
    now = task.cluster.json(
        "GET", path_of(name), filter_path="*.settings.index.uuid,*.mappings._meta"
    ).get(name, {})
    if now.get("settings", {}).get("index", {}).get("uuid", "") != job.index.uuid:
        raise EsKwError(f"Index '{name}' was replaced during the run. Run again.")
    mapping = now.get("mappings", {})
    unrecorded = None if was_removed(mapping, job.target) else job.settings
    if recorded_settings(mapping).get(job.target, unrecorded) != job.settings:
        raise EsKwError(
            f"Another es-kw command changed or removed the settings of '{name}' during the run."
        )
