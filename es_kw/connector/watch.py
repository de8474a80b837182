"""`es_kw.watch`: reindex, and then follow the changes until stopped."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from threading import Event
from typing import Any

from msgspec.structs import replace

from es_kw.connector.jobs import Enrich
from es_kw.connector.prepare import first_jobs, plan_jobs, record_jobs
from es_kw.connector.report import Report
from es_kw.connector.sweep import Sweeper, Swept
from es_kw.connector.wishes import Wishes, latest_settings
from es_kw.connector.workers import Workers
from es_kw.errors import EsKwError, UsageError
from es_kw.index.cluster import Cluster, StoppedError
from es_kw.index.indices import Index, describe
from es_kw.index.mapping import was_removed
from es_kw.index.transport import AnyClient, as_client
from es_kw.keywords.types import Document

RETRY_FAILED_S = 300.0
REST_S = 5.0  # After trouble, unless the index's mapping or settings change first.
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
    wishes = Wishes.of(fields=fields, title_field=title_field, **options)
    cluster = Cluster(as_client(client), stop)
    with Workers(cluster, workers, scheduler, rate) as pool:
        sweeper = Sweeper(cluster, index, pool)
        with suppress(StoppedError):
            _Watcher(sweeper, wishes, log).run(interval)
    sweeper.report.seconds = round(time.monotonic() - started, 3)
    return sweeper.report


class _Watcher:
    def __init__(self, sweeper: Sweeper, wishes: Wishes, log: Callable[[str], None]) -> None:
        self._sweeper = sweeper
        self._log = log
        indices = describe(sweeper.cluster, sweeper.name)
        jobs = record_jobs(sweeper, first_jobs(sweeper, indices, wishes))
        if not jobs:
            reasons = sweeper.report.refused.values()
            raise EsKwError("\n".join(reasons) or f"'{sweeper.name}' has no fields to analyse.")
        self._settings = jobs[-1].settings
        # From here on the recorded settings rule: another command may change them.
        self._wishes = Wishes(query=wishes.query)
        self._followed = {job.index.uuid for job in jobs}
        self._resting: dict[str, tuple[Index, float]] = {}
        self._retry_due = 0.0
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
        indices = describe(sweeper.cluster, sweeper.name)
        if any(one.uuid in self._followed and was_removed(one.mappings, target) for one in indices):
            return None
        self._settings = latest_settings(indices, target) or self._settings
        resting = {
            index.name: rest
            for index in indices
            if (rest := self._resting.get(index.name)) and rest[0] == index and now < rest[1]
        }
        refused = sweeper.report.refused = {name: sweeper.report.refused[name] for name in resting}
        jobs = [job for one in indices if one.name not in resting for job in self._jobs_for(one)]
        self._followed.update(job.index.uuid for job in jobs)
        self._resting = resting
        swept = sweeper.sweep(jobs, retry=now >= self._retry_due)
        if now >= self._retry_due:
            self._retry_due = now + RETRY_FAILED_S
        until = time.monotonic() + REST_S
        self._resting = {one.name: (one, until) for one in indices if one.name in refused} | resting
        return swept

    def _jobs_for(self, index: Index) -> list[Enrich]:
        # A new index belongs to the same application, so it needs no question of its own.
        inherited = replace(self._settings, versioning=self._settings.versioning or "internal")
        return record_jobs(
            self._sweeper, plan_jobs(self._sweeper, [index], self._wishes, inherited)
        )

    def _say_what_is_new(self, lines: list[str]) -> None:
        for line in lines:
            if line not in self._said:
                self._log(line)
        self._said = set(lines)


def _problems(report: Report) -> Iterator[str]:
    yield from report.notes
    yield from report.refused.values()
    yield from map(str, report.failures)
