"""`es_kw.reindex`: bring every document's keywords up to date, once."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from es_kw.connector.jobs import Enrich
from es_kw.connector.prepare import first_jobs, record_jobs
from es_kw.connector.report import Report, Sample
from es_kw.connector.resolved import Content
from es_kw.connector.sweep import Progress, Sweeper
from es_kw.connector.workers import Workers
from es_kw.errors import EsKwError
from es_kw.index.cluster import Cluster
from es_kw.index.indices import describe
from es_kw.index.overrides import SettingsOverrides
from es_kw.index.reader import Hit, Span, count, source_pages
from es_kw.index.rules import inherit_rules
from es_kw.index.source import UnreadableSourceError, parse
from es_kw.index.transport import AnyClient, as_client

SAMPLES = 8


def reindex(
    client: AnyClient,
    index: str,
    fields: Sequence[str] | None = None,
    title_field: str | None = None,
    *,
    target: str | None = None,
    query: str | Mapping[str, Any] | None = None,
    versioning: str | None = None,
    yes: bool = False,
    dry_run: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    rate: float | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Report:
    """Write the keywords of each document of an index, alias, pattern or data stream.

    The arguments are the command's options. `options` are `method`, `top`, `lang`, `stop_words`,
    `protected_phrases`, `synonyms`, `user_dictionary` and `model` ("" for none). One that is not
    given is as recorded in the index, or else the default. `progress` is called with the documents
    read and found.

    Raises EsKwError if no index can be worked on. Otherwise see the report's `ok`.
    """
    started = time.monotonic()
    overrides = SettingsOverrides.of(
        fields=fields,
        title_field=title_field,
        target=target,
        query=query,
        versioning=versioning,
        yes=yes,
        **options,
    )
    cluster = Cluster(as_client(client))
    with Workers(cluster, workers, scheduler, rate) as pool:
        sweeper = Sweeper(cluster, index, pool, progress)
        report = sweeper.report
        report.dry_run = dry_run
        indices = describe(cluster, index)
        jobs = first_jobs(sweeper, indices, overrides)
        if dry_run:
            _sample(sweeper, jobs)
        else:
            inherit_rules(cluster, indices, overrides.target_in(indices))
            if recorded := record_jobs(sweeper, jobs):
                sweeper.settle(recorded)
            elif report.refused:
                raise EsKwError("\n".join(report.refused.values()))
    report.seconds = round(time.monotonic() - started, 3)
    return report


def _sample(sweeper: Sweeper, jobs: Sequence[Enrich]) -> None:
    cluster, report, documents = sweeper.cluster, sweeper.report, 0
    for job in jobs:
        span = Span(job.index, filters=job.filters, through=sweeper.name)
        documents += count(cluster, span)
        found = list(islice(_readable(cluster, span, job), SAMPLES - len(report.samples)))
        extractions = job.resolved.extract([content for _, content in found])
        for (hit, content), made in zip(found, extractions, strict=True):
            title = content.document.title[:200].encode(errors="replace").decode()
            keys = job.resolved.values(content, made)[job.target]
            report.samples.append(Sample(job.index.name, hit.id, title, keys))
    report.read = len(report.samples)
    report.note(f"Nothing was written. A real run would cover {documents:,} documents.")


def _readable(cluster: Cluster, span: Span, job: Enrich) -> Iterator[tuple[Hit, Content]]:
    for hit in chain.from_iterable(source_pages(cluster, span, max_size=SAMPLES)):
        with suppress(UnreadableSourceError):
            yield hit, job.resolved.read(parse(hit.source))
