"""What to do with each document: enrich it, clear it, or only see whether it is current."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

import msgspec

from es_kw.connector.recipe import Content, Recipe
from es_kw.errors import EsKwError
from es_kw.index.indices import Index
from es_kw.index.mapping import holds_values, our_fields
from es_kw.index.reader import Hit
from es_kw.index.state import MAX_FAILURES, key_of
from es_kw.index.writer import Change
from es_kw.settings import Settings
from es_kw.stored import meta_field, unpack

Page = Sequence[tuple[Hit, dict[str, Any]]]  # Each hit with its parsed source.


class Outcome(msgspec.Struct):
    """What became of the documents of one span."""

    counts: Counter[str] = msgspec.field(default_factory=Counter)
    failures: list[tuple[str, str]] = []
    conflicts: list[str] = []  # Ids of documents that changed between the read and the write.
    last_write: int = -1  # The highest `_seq_no` among our writes.
    page_size: int | None = None  # What suits these documents.
    error: EsKwError | None = None  # The span was not finished.

    def fail(self, hit: Hit, reason: str) -> None:
        self.counts["failed"] += 1
        if len(self.failures) < MAX_FAILURES:
            self.failures.append((hit.id, reason[:300]))


class Job(msgspec.Struct, frozen=True):
    writes: ClassVar[bool] = True

    index: Index
    target: str
    versioning: str | None
    filters: tuple[Mapping[str, Any], ...]

    @property
    def owner(self) -> str:
        return key_of(self.index.uuid, self.target)

    @property
    def settings(self) -> Settings | None:
        """What the mapping must still record when a write is sent."""
        raise NotImplementedError

    @property
    def identity(self) -> object:
        """Whatever, once it changes, makes a cursor worthless."""
        return self.target

    def check_worker(self) -> None:
        """Raise if this process would not do what the one that made the job would."""

    def changes(self, page: Page, outcome: Outcome) -> list[Change]:
        raise NotImplementedError


class Clear(Job, frozen=True):
    recorded: bool  # The field is ours, whatever it holds.
    kept: Settings | None  # They stay recorded when only part of the index is cleared.

    @property
    def settings(self) -> Settings | None:
        return self.kept

    def changes(self, page: Page, outcome: Outcome) -> list[Change]:
        nulls = dict.fromkeys(our_fields(self.target))
        return [Change(hit, nulls) for hit, source in page if self._is_ours(source)]

    def _is_ours(self, source: dict[str, Any]) -> bool:
        if self.recorded:
            return holds_values({name: source.get(name) for name in our_fields(self.target)})
        return unpack(source.get(meta_field(self.target))) is not None


class Enrich(Job, frozen=True):
    recipe: Recipe

    @property
    def settings(self) -> Settings:
        return self.recipe.settings

    @property
    def identity(self) -> object:
        recipe = self.recipe
        return self.target, recipe.fingerprint, recipe.title_paths, recipe.text_paths

    def check_worker(self) -> None:
        if self.settings.options.fingerprint() != self.recipe.fingerprint:
            raise EsKwError(
                "A worker has another release of es-kw or another user dictionary than the run "
                "began with. Make them the same everywhere and run again."
            )

    def changes(self, page: Page, outcome: Outcome) -> list[Change]:
        stale = list(self.stale(page, outcome))
        extractions = self.recipe.extract([content for _, _, content in stale])
        changes = []
        for (hit, _, content), extraction in zip(stale, extractions, strict=True):
            tags: tuple[str, ...] = ("truncated",) if extraction.truncated else ()
            if not extraction.keywords:
                has_text = extraction.language is None and any(content.document)
                tags += ("unsupported_language" if has_text else "empty",)
            changes.append(Change(hit, self.recipe.values(content, extraction), tags=tags))
        return changes

    def stale(self, page: Page, outcome: Outcome) -> Iterator[tuple[Hit, dict[str, Any], Content]]:
        for hit, source in page:
            content = self.recipe.read(source)
            try:
                # Values that were stored before their fields were mapped are not indexed.
                if self.recipe.is_current(source, content) and hit.matched_queries:
                    outcome.counts["unchanged"] += 1
                else:
                    yield hit, source, content
            except EsKwError as error:
                outcome.fail(hit, str(error))


class Inspect(Enrich, frozen=True):
    """Reads what `Enrich` would, from its cursors, and writes nothing."""

    writes: ClassVar[bool] = False

    def changes(self, page: Page, outcome: Outcome) -> list[Change]:
        for _, source, _ in self.stale(page, outcome):
            outcome.counts["stale"] += 1
            outcome.counts["stale_with_keys"] += bool(source.get(self.target))
        return []
