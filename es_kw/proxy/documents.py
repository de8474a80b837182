"""From a document's bytes to the same bytes with our fields among them. No I/O."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from es_kw.connector.enricher import Enricher
from es_kw.index.source import Number, nested, splice

log = logging.getLogger("es_kw.proxy")

# Strict, so that a source with a comment or a stray byte is left for the cluster to judge.
_decode = msgspec.json.Decoder(dict[str, Any], float_hook=Number).decode


def with_keywords(enricher: Enricher, sources: Sequence[bytes]) -> list[bytes | None]:
    """None for a document that cannot be enriched."""
    try:
        parsed = [_decode(source) for source in sources]
        return [
            with_values(raw, source, values, enricher.resolved.outdated(source, values))
            for raw, source, values in zip(sources, parsed, enricher.values(parsed), strict=True)
        ]
    except Exception as error:  # Whatever it is, the documents must still arrive.
        if len(sources) > 1:
            half = len(sources) // 2
            return with_keywords(enricher, sources[:half]) + with_keywords(enricher, sources[half:])
        log.debug("A document for '%s' was not enriched: %r", enricher.index.name, error)
        return [None]


def with_values(
    raw: bytes, source: Mapping[str, Any], values: Mapping[str, object], dropped: Sequence[str]
) -> bytes | None:
    if not values:
        return None
    start, end = raw.index(b"{"), raw.rindex(b"}")
    fields = nested(values)
    if dropped or not source or any(name in source for name in (*fields, *values)):
        return raw[:start] + splice(raw[start : end + 1], values, dropped) + raw[end + 1 :]
    return b"%b,%b%b" % (raw[:end], msgspec.json.encode(fields)[1:-1], raw[end:])
