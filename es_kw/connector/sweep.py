"""The one loop behind reindex, watch, status and remove.

For each shard: read its checkpoint, then refresh, then work through the documents between the
cursor and the checkpoint. The order matters: a refresh before the checkpoint would miss writes.
"""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from copy import copy
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from es_kw.connector.jobs import Job, Outcome
from es_kw.connector.report import Failure, Report
from es_kw.connector.task import MAX_BATCH, Task
from es_kw.connector.workers import Workers
from es_kw.errors import EsKwError
from es_kw.index.cluster import Cluster
from es_kw.index.reader import FIRST_PAGE, Span, histogram
from es_kw.index.shards import Checkpoints, View, caught_up, read_checkpoints, read_views, refresh
from es_kw.index.state import Cursor, State, key_of

Progress = Callable[[int, int], None]  # Documents read, and found so far.

MAX_SWEEPS = 5  # Then a one-off run stops following a busy index.
MIN_TASK = 50
TASKS_PER_WORKER = 12
# With the clock or a second document in a filter, a document can enter it without changing.
_DRIFTING = re.compile(rb'"(now\b|(has_child|has_parent|script|wrapper|index)":)')


@dataclass
class Lane:
    """One shard and its cursor; or, where no cursor can be kept, a whole index."""

    key: str
    cursor: Cursor
    span: Span
    held: bool = False  # The cursor goes no further in this sweep.
    written: int = 0
    last_write: int = -1


class Step(NamedTuple):
    lane: Lane
    span: Span
    documents: int
    is_retry: bool = False


@dataclass
class Swept:
    """What one sweep met."""

    counts: Counter[str] = field(default_factory=Counter)
    conflicts: set[tuple[str, str]] = field(default_factory=set)
    scanned: int = 0  # Documents read without a cursor.
    unsettled: bool = False  # Documents may have changed under it.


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

    def sweep(self, jobs: Sequence[Job], *, retry: bool) -> Swept:
        """Do what has changed since the cursors; with `retry`, what failed before as well."""
        swept, report = Swept(), self.report
        if not jobs:
            return swept
        checkpoints = read_checkpoints(self.cluster, self.name)
        views = read_views(self.cluster, self.name, [job.index for job in jobs]) or {}
        lanes: list[Lane] = []
        for job in jobs:
            name = job.index.name
            with report.refusing(name):
                seen = None if checkpoints is None else checkpoints.get(name, {})
                own = self._lanes(job, seen, views.get(name), retry)
                lanes += own
                self._work(job, own, retry, swept)
        self._cursors = {lane.key: self._cursors[lane.key] for lane in lanes}
        report.failed = sum(lane.cursor.failed for lane in lanes)
        report.failures = [
            Failure(lane.span.index.name, *failure)
            for lane in lanes
            for failure in lane.cursor.failures
        ]
        if self.state.trouble:
            report.note(f"The next run will read everything again, because {self.state.trouble}")
        return swept

    def _lanes(
        self, job: Job, seen: Checkpoints | None, view: View | None, retry: bool
    ) -> list[Lane]:
        """The job's lanes, with every write that they cover made searchable."""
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
            lanes = [_from_cursor(lane, retry) for lane in self._load(job, spans)]
            idle = all(lane.span.after == lane.span.until for lane in lanes)
            if idle or refresh(self.cluster, job.index):
                return lanes
        else:
            refresh(self.cluster, job.index)
        self.report.note(
            "Every document is read each time: a cursor needs the privileges for shard statistics "
            "and refresh, and a filter that depends on the document alone."
        )
        span = Span(job.index, filters=job.filters, through=self.name)
        return self._load(job, {key_of(job.index.uuid, job.identity, self.name, job.filters): span})

    def _load(self, job: Job, spans: Mapping[str, Span]) -> list[Lane]:
        if unknown := [key for key in spans if key not in self._cursors]:
            saved = self.state.load(unknown)
            fresh = {"owner": job.owner}
            self._cursors |= {
                key: msgspec.convert(saved.get(key, fresh), Cursor) for key in unknown
            }
        return [Lane(key, copy(self._cursors[key]), span) for key, span in spans.items()]

    def _work(self, job: Job, lanes: list[Lane], retry: bool, swept: Swept) -> None:
        steps = self._plan(lanes, retry)
        documents = sum(step.documents for step in steps)
        self._found += documents
        for lane in lanes:
            if job.writes and lane.span.after == -1:
                lane.cursor.failed, lane.cursor.failures = 0, []
        counts, error = self._run(job, steps, documents, swept) if steps else (Counter(), None)
        if error:
            raise error
        swept.counts.update(counts)
        if any(lane.span.shard is None for lane in lanes):
            swept.scanned += counts["read"]
            swept.unsettled |= bool(counts["written"] or counts["conflicts"])
        else:
            swept.unsettled |= bool(documents or counts["conflicts"])
        if job.writes:
            for lane in lanes:
                _finish(lane)
                self._save(lane)
        if counts["written"]:
            refresh(self.cluster, job.index)

    def _plan(self, lanes: list[Lane], retry: bool) -> list[Step]:
        """Cut the lanes into steps of like size, dealt so that all shards share the load."""
        parts = [histogram(self.cluster, lane.span) for lane in lanes]
        total = sum(count for _, count in chain(*parts))
        size = min(max(total // (TASKS_PER_WORKER * self._workers.count), MIN_TASK), 2 * MAX_BATCH)
        steps = [_steps(lane, own, size, retry) for lane, own in zip(lanes, parts, strict=True)]
        return [step for step in chain(*zip_longest(*steps)) if step]

    def _run(
        self, job: Job, steps: list[Step], documents: int, swept: Swept
    ) -> tuple[Counter[str], EsKwError | None]:
        """Run the steps. After an error no more are started, and those under way are counted."""
        counts: Counter[str] = Counter()
        page_size, error = FIRST_PAGE, None

        def tasks() -> Iterator[Task]:
            for step in steps:
                if not error:
                    yield Task(self.cluster, job, step.span, page_size, self._workers.rate)

        waiting = deque(steps)
        with closing(self._workers.run(tasks(), documents)) as outcomes:
            for outcome in outcomes:
                step = waiting.popleft()
                page_size, error = outcome.page_size or page_size, error or outcome.error
                counts.update(outcome.counts)
                self.report.add(outcome.counts)
                swept.conflicts.update((job.index.name, id_) for id_ in outcome.conflicts[:100])
                if job.writes:
                    _advance(step, outcome)
                    if step.span.shard is not None:
                        self._save(step.lane)
                if self._progress:
                    self._progress(self.report.read, max(self._found, self.report.read))
        return counts, error

    def _save(self, lane: Lane) -> None:
        if lane.cursor != self._cursors[lane.key]:
            self._cursors[lane.key] = copy(lane.cursor)
            self.state.save(lane.key, lane.cursor)


def _from_cursor(lane: Lane, retry: bool) -> Lane:
    cursor = lane.cursor
    too_many_to_name = retry and cursor.failed > len(cursor.failures)
    if too_many_to_name or cursor.seq_no > (lane.span.until or 0):
        cursor.seq_no = -1
    lane.span = replace(lane.span, after=cursor.seq_no)
    return lane


def _steps(lane: Lane, parts: list[tuple[int, int]], size: int, retry: bool) -> list[Step]:
    steps, after, documents = [], lane.span.after, 0
    if retry and after > -1 and (ids := [id_ for id_, _ in lane.cursor.failures]):
        passed = replace(lane.span, after=-1, until=after).narrowed({"ids": {"values": ids}})
        steps.append(Step(lane, passed, 0, is_retry=True))
    for last, count in parts:
        documents += count
        if documents >= size or last == parts[-1][0]:
            steps.append(Step(lane, replace(lane.span, after=after, until=last), documents))
            after, documents = last, 0
    return steps


def _advance(step: Step, outcome: Outcome) -> None:
    """Take in a step's outcome. The failures and the cursor that passes them are saved as one."""
    lane, cursor = step.lane, step.lane.cursor
    if step.is_retry and not outcome.error:
        cursor.failed, cursor.failures = 0, []
    cursor.add_failures(outcome.counts["failed"], outcome.failures)
    lane.written += outcome.counts["written"]
    lane.last_write = max(lane.last_write, outcome.last_write)
    # A crash can lose a write that an asynchronous translog has acknowledged: look again later.
    durability = step.span.index.settings.get("index.translog.durability", "request")
    lane.held |= bool(outcome.error or (lane.written and durability.lower() == "async"))
    if not lane.held and step.span.shard is not None and step.span.until is not None:
        cursor.seq_no = step.span.until


def _finish(lane: Lane) -> None:
    if lane.held or lane.span.until is None:
        return
    # Our writes are numbered past the checkpoint. If there are as many as the numbers up to the
    # last of them, nobody else wrote in between, and they need not be read back.
    only_ours = lane.written == lane.last_write - lane.span.until
    lane.cursor.seq_no = lane.last_write if only_ours and lane.written else lane.span.until
