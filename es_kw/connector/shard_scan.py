"""One shard's share of a sweep, and the rules by which its cursor moves."""

from typing import NamedTuple

from msgspec.structs import replace

from es_kw.connector.jobs import Outcome
from es_kw.index.reader import Span
from es_kw.index.state import Cursor


class Step(NamedTuple):
    scan: "ShardScan"
    span: Span
    documents: int
    is_retry: bool = False


class ShardScan:
    """A shard from its cursor to its checkpoint; or, with no checkpoint, a whole index."""

    def __init__(self, key: str, cursor: Cursor, span: Span, retry: bool) -> None:
        self.key = key
        self.cursor = cursor
        self._retry = retry
        too_many_to_name = retry and cursor.failed > len(cursor.failures)
        if span.until is None or cursor.seq_no > span.until or too_many_to_name:
            cursor.seq_no = -1
        self.span = replace(span, after=cursor.seq_no)
        self._held = False  # The cursor goes no further in this sweep.
        self._written = 0
        self._last_write = -1

    @property
    def is_full(self) -> bool:
        return self.span.until is None

    @property
    def has_caught_up(self) -> bool:
        return self.span.until is not None and self.cursor.seq_no >= self.span.until

    def steps(self, parts: list[tuple[int, int]], size: int) -> list[Step]:
        """The failed documents, then the parts of a histogram joined to about `size` documents."""
        steps, after, documents = [], self.span.after, 0
        if self._retry and after > -1 and (ids := [id_ for id_, _ in self.cursor.failures]):
            passed = replace(self.span, after=-1, until=after).narrowed({"ids": {"values": ids}})
            steps.append(Step(self, passed, 0, is_retry=True))
        for last, count in parts:
            documents += count
            if documents >= size or last == parts[-1][0]:
                steps.append(Step(self, replace(self.span, after=after, until=last), documents))
                after, documents = last, 0
        return steps

    def begin(self) -> None:
        if self.span.after == -1:
            self.cursor.forget_failures()

    def advance(self, step: Step, outcome: Outcome) -> None:
        """Take in the steps' outcomes, in order. The cursor holds the failures that it passes."""
        if step.is_retry and not outcome.error:
            self.cursor.forget_failures()
        self.cursor.add_failures(outcome.counts["failed"], outcome.failures)
        self._written += outcome.counts["written"]
        self._last_write = max(self._last_write, outcome.last_write)
        # A crash can lose a write that an asynchronous translog has acknowledged: look again later.
        durability = self.span.index.settings.get("index.translog.durability", "request")
        self._held |= bool(outcome.error or (self._written and durability.lower() == "async"))
        if not self._held and not self.is_full and step.span.until is not None:
            self.cursor.seq_no = step.span.until

    def finish(self) -> None:
        if self._held or self.span.until is None:
            return
        # Our writes are numbered past the checkpoint. If there are as many as the numbers up to the
        # last of them, nobody else wrote in between, and they need not be read back.
        only_ours = self._written and self._written == self._last_write - self.span.until
        self.cursor.seq_no = self._last_write if only_ours else self.span.until
