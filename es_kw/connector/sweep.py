"""The one loop behind reindex, watch, status and remove.

For each shard: read its checkpoint, then refresh, then work through the documents between the
cursor and the checkpoint. The order matters: a refresh before the checkpoint would miss writes.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing
from copy import copy
from dataclasses import dataclass, field
from itertools import chain, zip_longest

import msgspec
from msgspec.structs import replace

from es_kw.connector.jobs import Job
from es_kw.connector.report import Failure, Report
from es_kw.connector.shard_scan import ShardScan, Step
from es_kw.connector.task import Task
from es_kw.connector.workers import Workers
from es_kw.index.cluster import Cluster
from es_kw.index.reader import Span, histogram
from es_kw.index.shards import Checkpoints, View, caught_up, read_checkpoints, read_views, refresh
from es_kw.index.state import MAX_FAILURES, Cursor, State, key_of

Progress = Callable[[int, int], None]  # Documents read, and found so far.

MAX_SWEEPS = 5  # Then a one-off run stops following a busy index.
MIN_TASK, MAX_TASK = 50, 2000  # Documents. The cursor is saved after each task.
TASKS_PER_WORKER = 12
# With the clock or a second document in a filter, a document can enter it without changing.
_DRIFTING = re.compile(rb'"(now\b|(has_child|has_parent|script|wrapper|index)":)')


@dataclass
class Swept:
    """What one sweep met."""

    counts: Counter[str] = field(default_factory=Counter)
    conflicts: set[tuple[str, str]] = field(default_factory=set)
    scanned: int = 0  # Documents read without a cursor.
    unsettled: bool = False  # Documents may have changed under it.
    # For each index whose cursors reached them, the checkpoints that the sweep began with.
    reached: dict[str, Checkpoints] = field(default_factory=dict)


class Sweeper:
    def __init__(
        self,
        cluster: Cluster,
        name: str,
        workers: Workers,
        progress: Progress | None = None,
    ) -> None:
        self.cluster = cluster
        self.name = name
        self.report = Report(index=name)
        self.state = State(cluster)
        self._workers = workers
        self._progress = progress
        self._found = 0
        self._cursors: dict[str, Cursor] = {}
        self._scans: dict[str, list[ShardScan]] = {}  # Each index's latest.

    def settle(self, jobs: Sequence[Job]) -> None:
        """Sweep, and again for the documents that changed meanwhile."""
        swept = self.sweep(jobs, retry=True)
        unchanged, always_changing = self.report.unchanged, swept.conflicts
        for _ in range(MAX_SWEEPS - 1):
            if swept.unsettled:
                swept = self.sweep(jobs, retry=False)
                always_changing &= swept.conflicts
        self.report.unchanged = unchanged
        if swept.unsettled:
            self.report.note("Documents are still changing. es-kw watch keeps up with them.")
            reason = "It changed each time before it could be written."
            self.report.failures += [Failure(*found, reason) for found in sorted(always_changing)]
            self.report.failed += len(always_changing)

    def sweep(self, jobs: Sequence[Job], *, retry: bool, idle: Collection[str] = ()) -> Swept:
        """Do what has changed since the cursors; with `retry`, what failed before as well.

        The failures of the `idle` indices, which have no job this time, stay in the report.
        """
        swept, report = Swept(), self.report
        if not jobs:
            return swept
        checkpoints = read_checkpoints(self.cluster, self.name)
        views = read_views(self.cluster, self.name, [job.index for job in jobs]) or {}
        self._scans = {name: self._scans[name] for name in idle if name in self._scans}
        for job in jobs:
            name = job.index.name
            with report.refusing(name):
                seen = None if checkpoints is None else checkpoints.get(name, {})
                own = self._scans[name] = self._shard_scans(job, seen, views.get(name), retry)
                self._work(job, own, swept)
                if seen and all(scan.has_caught_up for scan in own):
                    swept.reached[name] = seen
        scans = list(chain(*self._scans.values()))
        self._cursors = {scan.key: self._cursors[scan.key] for scan in scans}
        report.failed = sum(scan.cursor.failed for scan in scans)
        report.failures = [
            Failure(scan.span.index.name, *failure)
            for scan in scans
            for failure in scan.cursor.failures
        ]
        if swept.counts["tasks_withheld"]:
            report.note(
                "This user may not list the cluster's tasks, so es-kw cannot hold its writes back "
                "while your application runs an update or delete by query."
            )
        if self.state.trouble:
            report.note(f"The next run will read everything again, because {self.state.trouble}")
        return swept

    def _shard_scans(
        self, job: Job, seen: Checkpoints | None, view: View | None, retry: bool
    ) -> list[ShardScan]:
        """The job's scans, with every write that they cover made searchable."""
        whole = Span(job.index, filters=job.filters)
        if view and view.filter:
            whole = whole.narrowed(view.filter)
        if view and seen is not None and not _DRIFTING.search(msgspec.json.encode(whole.filters)):
            spans = {
                key_of(job.index.uuid, at.history, shard, job.identity, whole.filters): replace(
                    whole, shard=shard, until=at.seq_no
                )
                for shard, at in sorted(caught_up(self.cluster, job.index, seen).items())
                if view.shards is None or shard in view.shards
            }
            scans = self._load(job, spans, retry)
            idle = all(scan.span.after == scan.span.until for scan in scans)
            if idle or refresh(self.cluster, job.index):
                return scans
        else:
            refresh(self.cluster, job.index)
        self.report.note(
            "Every document is read each time: a cursor needs the privileges for shard statistics "
            "and refresh, and a filter that depends on the document alone."
        )
        span = Span(job.index, filters=job.filters, through=self.name)
        key = key_of(job.index.uuid, job.identity, self.name, job.filters)
        return self._load(job, {key: span}, retry)

    def _load(self, job: Job, spans: Mapping[str, Span], retry: bool) -> list[ShardScan]:
        if unknown := [key for key in spans if key not in self._cursors]:
            saved = self.state.load(unknown)
            for key in unknown:
                self._cursors[key] = msgspec.convert(saved.get(key, {"owner": job.owner}), Cursor)
        return [
            ShardScan(key, copy(self._cursors[key]), span, retry) for key, span in spans.items()
        ]

    def _work(self, job: Job, scans: list[ShardScan], swept: Swept) -> None:
        steps = self._plan(scans)
        moving = scans if job.writes else []
        for scan in moving:
            scan.begin()
        counts = self._run(job, steps, swept) if steps else Counter()
        for scan in moving:
            scan.finish()
            self._save(scan)
        if counts["written"]:
            refresh(self.cluster, job.index)
        swept.counts.update(counts)
        swept.unsettled |= bool(counts["written"] or counts["conflicts"])
        if any(scan.is_full for scan in scans):
            swept.scanned += counts["read"]
        else:
            # A document that was counted may have changed, and so moved on, before it was read.
            swept.unsettled |= any(step.documents for step in steps)

    def _plan(self, scans: list[ShardScan]) -> list[Step]:
        """Cut the scans into steps of like size, dealt so that all shards share the load."""
        parts = [histogram(self.cluster, scan.span) for scan in scans]
        total = sum(count for _, count in chain(*parts))
        size = min(max(total // (TASKS_PER_WORKER * self._workers.count), MIN_TASK), MAX_TASK)
        steps = [scan.steps(own, size) for scan, own in zip(scans, parts, strict=True)]
        return [step for step in chain(*zip_longest(*steps)) if step]

    def _run(self, job: Job, steps: list[Step], swept: Swept) -> Counter[str]:
        """Run the steps. After an error no more are started, and those under way are counted."""
        counts: Counter[str] = Counter()
        error = None
        documents = sum(step.documents for step in steps)
        self._found += documents

        def tasks() -> Iterator[Task]:
            for step in steps:
                if not error:
                    yield Task(self.cluster, job, step.span, self._workers.rate)

        with closing(self._workers.run(tasks(), documents)) as outcomes:
            for outcome, step in zip(outcomes, steps, strict=False):
                error = error or outcome.error
                counts.update(outcome.counts)
                self.report.add(outcome.counts)
                if len(swept.conflicts) < MAX_FAILURES:
                    swept.conflicts.update((job.index.name, id_) for id_ in outcome.conflicts)
                if job.writes:
                    step.scan.advance(step, outcome)
                    if not step.scan.is_full:
                        self._save(step.scan)
                if self._progress:
                    self._progress(self.report.read, max(self._found, self.report.read))
        if error:
            raise error
        return counts

    def _save(self, scan: ShardScan) -> None:
        if scan.cursor != self._cursors[scan.key]:
            self._cursors[scan.key] = copy(scan.cursor)
            self.state.save(scan.key, scan.cursor)
