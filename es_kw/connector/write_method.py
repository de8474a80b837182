"""For each change, the write that leaves the rest of its document as it is."""

from collections.abc import Callable
from functools import cache

from es_kw.errors import EsKwError
from es_kw.index.indices import Index
from es_kw.index.source import NumberCheck, has_room_for
from es_kw.index.versioning import PIPELINE, PIPELINE_METADATA, outruns_operations
from es_kw.index.writer import Change, Method


class UnsafeWriteError(EsKwError):
    """Every write would harm the document."""


class WriteMethods:
    def __init__(
        self, index: Index, versioning: str | None, has_pipeline: Callable[[], bool]
    ) -> None:
        self._has_pipeline = cache(has_pipeline)
        self._index = index
        self._versioning = "internal" if index.data_stream else versioning
        self._numbers = NumberCheck(index.mappings)
        self._hazard = index.whole_write_hazard()

    def choose(self, change: Change) -> Method:
        for field in change.values:
            if not has_room_for(change.source, field):
                raise UnsafeWriteError(
                    f"'{field}' cannot be set, because it is not inside one object."
                )
        # The cluster parses and prints the source in an update, and in a pipeline too.
        number = self._numbers.first_altered(change.source)
        if self._hazard:
            return self._partial_write(change, number)
        if self._versioning == "internal" and not outruns_operations(change.hit):
            is_plain = not (number or change.dropped or _has_dotted_key(change))
            return Method.UPDATE if is_plain else Method.EXACT
        return self._same_version_write(change, number)

    def _partial_write(self, change: Change, number: str | None) -> Method:
        is_external = self._versioning != "internal" and outruns_operations(change.hit)
        if harm := number or (is_external and "its external version"):
            raise UnsafeWriteError(
                f"An update would change {harm}, and it cannot be indexed again: {self._hazard}."
            )
        needs_script = change.dropped or _has_dotted_key(change)
        return Method.SCRIPT if needs_script and self._index.takes_scripts else Method.UPDATE

    def _same_version_write(self, change: Change, number: str | None) -> Method:
        if number:
            obstacle = f"a pipeline would change {number}"
        elif not PIPELINE_METADATA.isdisjoint(change.source):
            obstacle = f"a pipeline would take '{min(PIPELINE_METADATA & change.source.keys())}'"
        elif self._has_pipeline():
            return Method.SAME_VERSION
        else:
            obstacle = f"this user cannot install or run the pipeline '{PIPELINE}'"
        # A version guards a write if each of the application's writes raises it. That is taken
        # for granted only for a document that was never overwritten.
        is_fresh = self._versioning is None and change.hit.version == 1
        if self._versioning == "external" or is_fresh:
            return Method.EXACT_SAME_VERSION
        raise UnsafeWriteError(
            f"Its version cannot be kept safely, because {obstacle}. Give --versioning internal "
            "if the application sets no versions, or --versioning external if they always rise."
        )


def _has_dotted_key(change: Change) -> bool:
    """An update would put {"m": {"kw": ...}} beside "m.kw" and not in its place."""
    return any("." in field and field in change.source for field in change.values)
