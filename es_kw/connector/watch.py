"""`es_kw.watch`: reindex, and then follow the changes until stopped."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from threading import Event
from typing import Any

from es_kw.connector.prepare import first_jobs, plan_jobs, record_jobs
from es_kw.connector.report import Report
from es_kw.connector.sweep import Sweeper, Swept
from es_kw.connector.workers import Workers
from es_kw.errors import EsKwError, UsageError
from es_kw.fields import mapped_fields
from es_kw.index.cluster import Cluster, StoppedError
from es_kw.index.indices import Index, describe
from es_kw.index.mapping import was_removed
from es_kw.index.overrides import SettingsOverrides, newest_settings
from es_kw.index.rules import inherit_rules
from es_kw.index.shards import Checkpoints, read_checkpoints
from es_kw.index.state import OWN_INDICES
from es_kw.index.transport import AnyClient, as_client
from es_kw.keywords.types import Document

RETRY_FAILED_S = 300.0
REST_S = 5.0  # After trouble, unless the index's mapping or settings change first.
# A large mapping takes long to read. With no write to prompt it, it is read again only this often.
MAPPED_FIELDS_PER_REST_S = 1000
NAMES_PER_REQUEST = 15  # Of up to 255 bytes each, and a request line may have 4 KB.
SCANNED_PER_REST_S = 1000  # Without cursors, the pause grows with the index.


def watch(
    client: AnyClient,
    index: str,
    fields: Sequence[str] | None = None,
    title_field: str | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    rate: float | None = None,
    interval: float = 1.0,
    stop: Event | None = None,
    log: Callable[[str], None] = lambda _: None,
    **options: Any,
) -> Report:
    """Keep the keywords current until `stop` is set or `remove` is run; then report.

    `options` are those of `reindex`. It looks for changes every `interval` seconds, and gives
    `log` a line for each piece of news. After the start, an error is logged and waited out.
    """
    if not interval > 0:
        raise UsageError(f"interval must be a number of seconds above 0, not {interval!r}.")
    started = time.monotonic()
    overrides = SettingsOverrides.of(fields=fields, title_field=title_field, **options)
    cluster = Cluster(as_client(client), stop)
    with Workers(cluster, workers, scheduler, rate) as pool:
        sweeper = Sweeper(cluster, index, pool)
        with suppress(StoppedError):
            _Watcher(sweeper, overrides, log).run(interval)
    sweeper.report.seconds = round(time.monotonic() - started, 3)
    return sweeper.report


class _Watcher:
    def __init__(
        self, sweeper: Sweeper, overrides: SettingsOverrides, log: Callable[[str], None]
    ) -> None:
        self._sweeper = sweeper
        self._log = log
        indices = describe(sweeper.cluster, sweeper.name)
        planned = first_jobs(sweeper, indices, overrides)
        inherit_rules(sweeper.cluster, indices, overrides.target_in(indices))
        jobs = record_jobs(sweeper, planned)
        if not jobs:
            reasons = sweeper.report.refused.values()
            raise EsKwError("\n".join(reasons) or f"'{sweeper.name}' has no fields to analyse.")
        self._settings = jobs[-1].settings
        # From here on the recorded settings rule: another command may change them.
        self._overrides = SettingsOverrides(query=overrides.query)
        self._followed = {job.index.uuid for job in jobs}
        self._resting: dict[str, tuple[Index, float]] = {}
        self._reached: dict[str, Checkpoints] = {}  # Of the indices that have nothing to do.
        self._known: set[str] = set()
        self._review_due = self._retry_due = 0.0
        self._said: set[str] = set()

    def run(self, interval_s: float) -> None:
        from es_kw.keywords.extractor import extractor_for

        cluster = self._sweeper.cluster
        # The first new document should not have to wait for the extractor to load.
        extractor_for(self._settings.options).run([Document("", ["Any text."])])
        self._log(f"Watching '{self._sweeper.name}'.")
        while True:
            due, trouble = time.monotonic() + interval_s, []
            try:
                if not (swept := self._cycle()):
                    self._log("The keywords were removed, so there is nothing to watch.")
                    return
                if swept.counts["written"]:
                    self._log(f"Wrote the keywords of {swept.counts['written']:,} documents.")
                if swept.scanned:
                    due = time.monotonic() + interval_s + swept.scanned / SCANNED_PER_REST_S
            except EsKwError as error:
                cluster.pause(0)
                trouble.append(f"{error} Trying again.")
            self._say_what_is_new([*trouble, *_problems(self._sweeper.report)])
            cluster.pause(due - time.monotonic())

    def _cycle(self) -> Swept | None:
        """One sweep under the settings as they now are; None if they were removed."""
        sweeper, target, now = self._sweeper, self._settings.target, time.monotonic()
        checkpoints = read_checkpoints(sweeper.cluster, sweeper.name)
        indices = self._indices_to_look_at(checkpoints, now)
        if any(one.uuid in self._followed and was_removed(one.mappings, target) for one in indices):
            return None
        awake = [index for index in indices if not self._is_resting(index, now)]
        for index in awake:
            sweeper.report.refused.pop(index.name, None)
            self._reached.pop(index.name, None)
        # A new index belongs to the same application, so it needs no question of its own.
        planned = plan_jobs(sweeper, awake, self._overrides, self._settings, may_ask=False)
        if any(job.index.uuid not in self._followed for job in planned):
            inherit_rules(sweeper.cluster, describe(sweeper.cluster, sweeper.name), target)
        jobs = record_jobs(sweeper, planned)
        self._followed.update(job.index.uuid for job in jobs)
        retry = now >= self._retry_due
        swept = sweeper.sweep(jobs, retry=retry, idle=[*self._reached, *self._resting])
        self._reached |= swept.reached
        if retry:
            self._retry_due = now + RETRY_FAILED_S
        with_jobs = {job.index.name for job in jobs}
        for index in awake:
            if index.name in sweeper.report.refused:
                self._resting[index.name] = index, time.monotonic() + REST_S
            elif checkpoints and index.name in checkpoints.keys() - with_jobs:
                self._reached[index.name] = checkpoints[index.name]  # It is empty.
        return swept

    def _indices_to_look_at(
        self, checkpoints: Mapping[str, Checkpoints] | None, now: float
    ) -> list[Index]:
        """Those that were written to, which the checkpoints show; and now and then all of them."""
        cluster, known = self._sweeper.cluster, self._known
        is_review_due = now >= min(self._review_due, self._retry_due)
        if checkpoints is not None and not is_review_due and checkpoints.keys() <= known:
            due = [name for name, at in checkpoints.items() if self._is_due(name, at, now)]
            lists = (
                due[at : at + NAMES_PER_REQUEST] for at in range(0, len(due), NAMES_PER_REQUEST)
            )
            return [index for names in lists for index in describe(cluster, ",".join(names))]
        indices = describe(cluster, self._sweeper.name)
        fields = sum(1 for index in indices for _ in mapped_fields(index.mappings))
        self._review_due = now + fields / MAPPED_FIELDS_PER_REST_S
        self._settings = newest_settings(indices, self._settings.target) or self._settings
        self._known = {index.name for index in indices} | {*OWN_INDICES}
        for by_name in (self._reached, self._resting, self._sweeper.report.refused):
            for name in by_name.keys() - self._known:
                del by_name[name]
        return indices

    def _is_due(self, name: str, checkpoints: Checkpoints, now: float) -> bool:
        if name in self._resting:
            return now >= self._resting[name][1]
        return name not in OWN_INDICES and self._reached.get(name) != checkpoints

    def _is_resting(self, index: Index, now: float) -> bool:
        before, until = self._resting.get(index.name, (None, 0.0))
        if before != index or now >= until:
            self._resting.pop(index.name, None)
        return index.name in self._resting

    def _say_what_is_new(self, lines: list[str]) -> None:
        for line in lines:
            if line not in self._said:
                self._log(line)
        self._said = set(lines)


def _problems(report: Report) -> Iterator[str]:
    yield from report.notes
    yield from report.refused.values()
    yield from map(str, report.failures)
