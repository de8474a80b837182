"""What a run did, and what it left alone."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import msgspec

from es_kw.errors import EsKwError, UsageError
from es_kw.index.cluster import StoppedError
from es_kw.index.failures import UnreachableError
from es_kw.languages.extras import install_advice

NEEDS_EXTRA = "needs_extra:"  # With the extra's name, it is the name of a count.


class Failure(msgspec.Struct, frozen=True):
    index: str
    id: str
    reason: str

    def __str__(self) -> str:
        return f"Document '{self.id}' of '{self.index}' failed: {self.reason}"


class Sample(msgspec.Struct, frozen=True):
    index: str
    id: str
    title: str
    keywords: list[str]


class Report(msgspec.Struct, kw_only=True):
    index: str
    dry_run: bool = False
    read: int = 0
    written: int = 0
    unchanged: int = 0  # Read and found current. What a cursor has passed is not read.
    deleted: int = 0  # Between our read and our write.
    conflicts: int = 0  # Changed between our read and our write, and so read again.
    failed: int = 0
    # Among the written:
    byte_exact: int = 0
    empty: int = 0
    unsupported_language: int = 0
    needs_extra: dict[str, int] = {}  # The unsupported that an extra would read, by its name.
    truncated: int = 0
    seconds: float = 0.0
    failures: list[Failure] = []  # At most 1,000 a shard are named.
    refused: dict[str, str] = {}  # The indices that were left alone or unfinished, and why.
    notes: list[str] = []
    samples: list[Sample] = []  # From a dry run.

    @property
    def ok(self) -> bool:
        return not self.failed and not self.refused

    def to_dict(self) -> dict[str, Any]:
        return dict(msgspec.to_builtins(self))

    def add(self, counts: Mapping[str, int]) -> None:
        for name in counts.keys() & self.__struct_fields__:
            setattr(self, name, getattr(self, name) + counts[name])
        for name, count in counts.items():
            if name.startswith(NEEDS_EXTRA):
                extra = name.removeprefix(NEEDS_EXTRA)
                self.needs_extra[extra] = self.needs_extra.get(extra, 0) + count
                self.note(install_advice(extra))
        if counts.get("unsupported_language"):
            self.note("Some documents got no keywords because es-kw cannot read their language.")

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    @contextmanager
    def refusing(self, index: str) -> Iterator[None]:
        """Trouble with one index is reported, and the others go on."""
        try:
            yield
        except (UsageError, UnreachableError, StoppedError):
            raise
        except EsKwError as error:
            self.refused[index] = str(error)
