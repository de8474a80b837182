"""One span, read, worked on and written back. A thread, a process or a Dask worker runs this."""

import time
from collections.abc import Iterator

import msgspec

from es_kw.connector.jobs import Job, Outcome
from es_kw.connector.write_method import UnsafeWriteError, WriteMethods
from es_kw.errors import EsKwError
from es_kw.index.by_query import wait_for_by_query
from es_kw.index.cluster import Cluster
from es_kw.index.mapping import packed_field_for, was_removed
from es_kw.index.reader import Hit, Span, source_pages
from es_kw.index.source import UnreadableSourceError, parse
from es_kw.index.state import MAX_FAILURES
from es_kw.index.transport import path_of
from es_kw.index.versioning import has_pipeline
from es_kw.index.writer import Change, Writer
from es_kw.settings import recorded_settings

MAX_BATCH = 1000


class Task(msgspec.Struct, frozen=True):
    cluster: Cluster
    job: Job
    span: Span
    rate: float | None  # Documents written a second, at most.

    def __repr__(self) -> str:
        return f"<es-kw task for {self.job.index.name}, shard {self.span.shard}>"


def run_task(task: Task) -> Outcome:
    run = _Run(task)
    try:
        run.work()
    except EsKwError as error:
        run.outcome.error = error
    return run.outcome


class _Run:
    def __init__(self, task: Task) -> None:
        self.outcome = Outcome()
        self._task = task
        self._job = job = task.job
        self._methods = WriteMethods(job.index, job.versioning, self._has_pipeline)
        self._writer = Writer(task.cluster, job.index.name, self._before_writing)

    def work(self) -> None:
        task, counts = self._task, self.outcome.counts
        self._job.check_worker()
        packed = packed_field_for(self._job.index, self._job.target)
        for hits in source_pages(
            task.cluster,
            task.span,
            max_size=max(1, int(min(MAX_BATCH, task.rate or MAX_BATCH))),
            flagged_by={"exists": {"field": packed, "_name": "indexed"}},
        ):
            started, written = time.monotonic(), counts["written"]
            counts["read"] += len(hits)
            if changes := self._job.changes(list(self._parsed(hits)), self.outcome):
                self._write(changes)
            due_s = (counts["written"] - written) / task.rate if task.rate else 0
            task.cluster.pause(started + due_s - time.monotonic())

    def _parsed(self, hits: list[Hit]) -> Iterator[tuple[Hit, dict[str, object]]]:
        for hit in hits:
            try:
                yield hit, parse(hit.source)
            except UnreadableSourceError as error:
                self.outcome.fail(hit, str(error))

    def _with_methods(self, changes: list[Change]) -> Iterator[Change]:
        for change in changes:
            try:
                change.method = self._methods.choose(change)
            except (UnsafeWriteError, UnreadableSourceError) as error:
                self.outcome.fail(change.hit, str(error))
            else:
                yield change

    def _write(self, changes: list[Change]) -> None:
        outcome, counts = self.outcome, self.outcome.counts
        for change, item in self._writer.write(list(self._with_methods(changes))):
            if item.is_written:
                counts["written"] += 1
                counts["byte_exact"] += change.method.is_exact
                for tag in change.tags:
                    counts[tag] += 1
                outcome.last_write = max(outcome.last_write, item.seq_no)
            elif item.is_deleted:
                counts["deleted"] += 1
            elif item.is_conflict:
                # It has a later sequence number now, so the next sweep reads it again.
                counts["conflicts"] += 1
                if len(outcome.conflicts) < MAX_FAILURES:
                    outcome.conflicts.append(change.hit.id)
            else:
                outcome.fail(change.hit, item.error.reason or f"Status {item.status}.")

    def _has_pipeline(self) -> bool:
        self._check_index()  # Trying the pipeline is a write too.
        return has_pipeline(self._task.cluster, self._job.index)

    def _before_writing(self) -> None:
        if not wait_for_by_query(self._task.cluster, self._job.index):
            self.outcome.counts["tasks_withheld"] += 1
        self._check_index()

    def _check_index(self) -> None:
        """A write would create a deleted index, and its guard can pass in a recreated one."""
        job, name = self._job, self._job.index.name
        now = self._task.cluster.json(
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
