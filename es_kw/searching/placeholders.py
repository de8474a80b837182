"""An empty aggregation that keeps the place of es-kw's facets in the cluster's answer.

Filling it changes no other byte, so the hits keep their numbers and can pass as a stream.
"""

import re
import secrets
from collections.abc import Sequence

from es_kw.index.query import Dsl

# No document can hold it by chance. It stays the same, so that the cluster can cache a search.
_TOKEN = secrets.token_hex(12)
_ANSWERED = re.compile(rb'\{\s*"meta"\s*:\s*\{\s*"%b"\s*:\s*(\d+)\s*\}[^{}]*\}' % _TOKEN.encode())
_MAX_ANSWERED_BYTES = 2048  # With the indentation of ?pretty.

Answers = Sequence[bytes | None]  # By a placeholder's number; None where facets failed.


def placeholder(number: int) -> Dsl:
    """On a field that no index has, which costs nothing and is typed as string terms."""
    return {"terms": {"field": f"es_kw_{_TOKEN}"}, "meta": {_TOKEN: number}}


class Filler:
    def __init__(self, answers: Answers) -> None:
        self._answers = answers
        self._held = b""

    def fill(self, chunk: bytes, is_last: bool = True) -> bytes:
        """The end of a chunk is held back, as a placeholder may go on in the next."""
        text = self._held + chunk
        if _TOKEN.encode() in text:
            text = _ANSWERED.sub(lambda found: self._answers[int(found[1])] or found[0], text)
        if is_last:
            return text
        self._held = text[-_MAX_ANSWERED_BYTES:]
        return text[:-_MAX_ANSWERED_BYTES]
