"""Keywords on the way in. A document that cannot have them goes on as it came, and is counted."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace
from enum import StrEnum
from functools import lru_cache
from itertools import chain
from math import ceil

from es_kw.connector.enricher import Enricher
from es_kw.cores import usable_cores
from es_kw.errors import EsKwError, NotEnrichedError
from es_kw.index.failures import ClusterError
from es_kw.index.transport import Client
from es_kw.proxy.bulk import BulkReader, DocumentReader, Part, Write
from es_kw.proxy.config import ProxyConfig
from es_kw.proxy.documents import with_keywords
from es_kw.proxy.encoding import is_gzip, is_json, plain_body
from es_kw.proxy.headers import Headers, value_of
from es_kw.proxy.lookups import Lookups
from es_kw.proxy.request import Kind, Request
from es_kw.terminal import printable
from es_kw.warm_up import load_extractor
from es_kw.web.bodies import SMALL_BODY_BYTES
from es_kw.web.metrics import Metrics
from es_kw.web.queues import BusyError, ProcessQueue, WorkQueue

BATCH_BYTES = 500_000
MAX_INDICES = 100  # Looked up for one request.
_THREADS = 2
_MOST_HELPERS = 2  # Processes, of a few hundred megabytes each.
_NO_PIPELINE = "_none"

log = logging.getLogger("es_kw.proxy")


class Outcome(StrEnum):
    ENRICHED = "enriched"
    NO_SETTINGS = "no_settings"
    PIPELINE = "pipeline"
    TOO_LARGE = "too_large"
    LOOKUP_FAILED = "lookup_failed"
    FAILED = "failed"


Found = dict[str, Enricher | Outcome]  # By the name that a request writes to.


class Ingest:
    def __init__(self, config: ProxyConfig, lookups: Lookups, metrics: Metrics) -> None:
        self._config = config
        self._lookups = lookups
        self._small = WorkQueue(width=_THREADS)
        self._helpers = min(usable_cores(), _MOST_HELPERS)
        self._large = ProcessQueue(width=self._helpers)
        self._documents = metrics.counter(
            "es_kw_proxy_documents", "Whole documents on their way in.", ["outcome"]
        )
        self._unread = metrics.counter(
            "es_kw_proxy_unread_bodies", "Writes in a form that es-kw does not read.", []
        )
        for outcome in Outcome:
            self._documents.labels(outcome)

    def warm_up(self) -> None:
        load_extractor()
        self._large.start(load_extractor)

    def close(self) -> None:
        self._small.close()
        self._large.close()

    def enriched(self, request: Request, hold: Callable[[int], Awaitable[None]]) -> Request:
        """The request with a body that is enriched as it is read. `hold` is its memory share."""
        if not is_json(request):
            self._unread.inc()
            return request
        outdated = (b"content-length", b"content-encoding")
        headers = [header for header in request.headers if header[0] not in outdated]
        return replace(request, headers=headers, body=self._body(request, hold))

    async def _body(
        self, request: Request, hold: Callable[[int], Awaitable[None]]
    ) -> AsyncIterator[bytes]:
        reader_class = BulkReader if request.kind is Kind.BULK else DocumentReader
        reader = reader_class(request.index, request.parameters().get("pipeline") or None)
        limit = self._config.max_body_bytes
        declared = 0 if is_gzip(request) else int(value_of(request.headers, b"content-length") or 0)
        found: Found = {}
        parts: list[Part] = []
        read = taken = added = 0

        async def batch() -> bytes:
            nonlocal taken, added
            # Our fields must not push a body that the cluster would take past its limit.
            room = limit - max(declared, read) - added
            pieces, growth = await self._enrich(request.headers, parts, found, room)
            parts.clear()
            taken, added = read - reader.held_bytes, added + growth
            return b"".join(pieces)

        async for chunk in plain_body(request, limit):
            read += len(chunk)
            await hold(read - taken)
            parts += reader.feed(chunk)
            if read - taken - reader.held_bytes >= BATCH_BYTES:
                yield await batch()
        parts += reader.end()
        yield await batch()
        if isinstance(reader, BulkReader) and reader.lost:
            self._unread.inc()

    async def _enrich(
        self, headers: Headers, parts: list[Part], found: Found, room: int
    ) -> tuple[list[bytes], int]:
        """The bytes of each part, and by how many they have grown in all."""
        pieces = [part.source or b"" if isinstance(part, Write) else part for part in parts]
        places: dict[tuple[str, str | None], list[int]] = defaultdict(list)
        for at, part in enumerate(parts):
            if isinstance(part, Write) and part.source is None:
                self._documents.labels(Outcome.TOO_LARGE).inc()
            elif isinstance(part, Write):
                places[part.index, part.pipeline].append(at)
        growth = 0
        for (name, pipeline), ats in places.items():
            enricher = await self._enricher(headers, name, pipeline, found)
            if isinstance(enricher, Outcome):
                self._documents.labels(enricher).inc(len(ats))
                continue
            sources = await self._extract(enricher, [pieces[at] for at in ats])
            for at, source in zip(ats, sources, strict=True):
                if source is None:
                    outcome = Outcome.FAILED
                elif growth + len(source) - len(pieces[at]) > room:
                    outcome = Outcome.TOO_LARGE
                else:
                    outcome = Outcome.ENRICHED
                    growth += len(source) - len(pieces[at])
                    pieces[at] = source
                self._documents.labels(outcome).inc()
        return pieces, growth

    async def _enricher(
        self, headers: Headers, name: str, pipeline: str | None, found: Found
    ) -> Enricher | Outcome:
        if name not in found:
            if len(found) >= MAX_INDICES:
                return Outcome.LOOKUP_FAILED
            try:
                found[name] = await self._lookups.get(headers, _look_up, name, self._config.target)
            except BusyError:
                found[name] = Outcome.LOOKUP_FAILED
        enricher = found[name]
        if isinstance(enricher, Enricher) and _runs_pipeline(enricher, pipeline):
            return Outcome.PIPELINE
        return enricher

    async def _extract(self, enricher: Enricher, sources: list[bytes]) -> list[bytes | None]:
        if sum(map(len, sources)) <= SMALL_BODY_BYTES:
            return await _extract_in(self._small, enricher, sources)
        # The cluster starts on a body only when it has all of it, so its cores are free till then.
        size = ceil(len(sources) / self._helpers)
        shares = (sources[at : at + size] for at in range(0, len(sources), size))
        calls = (_extract_in(self._large, enricher, share) for share in shares)
        return list(chain.from_iterable(await asyncio.gather(*calls)))


async def _extract_in(
    queue: WorkQueue, enricher: Enricher, sources: list[bytes]
) -> list[bytes | None]:
    try:
        return await queue.run(with_keywords, enricher, sources)
    except BusyError:
        return [None] * len(sources)


def _look_up(client: Client, name: str, target: str | None) -> Enricher | Outcome:
    try:
        return Enricher.of(client, name, target=target)
    except Exception as error:  # Whatever it is, the documents must still arrive.
        absent = isinstance(error, ClusterError) and error.status == 404
        if absent or isinstance(error, NotEnrichedError):
            return Outcome.NO_SETTINGS
        _warn_once(f"{name:.255}", str(error) if isinstance(error, EsKwError) else repr(error))
        return Outcome.LOOKUP_FAILED


@lru_cache(maxsize=256)
def _warn_once(name: str, reason: str) -> None:
    log.warning("%s", printable(f"Documents for '{name}' pass without keywords: {reason}"))


def _runs_pipeline(enricher: Enricher, requested: str | None) -> bool:
    """Any pipeline may change the text, take secrets out of it, or send it to another index."""
    settings = enricher.index.settings
    first = requested or settings.get("index.default_pipeline", _NO_PIPELINE)
    return {first, settings.get("index.final_pipeline", _NO_PIPELINE)} != {_NO_PIPELINE}
