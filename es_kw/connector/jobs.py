"""What to do with each document: enrich it, clear it, or only see whether it is current."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

import msgspec

from es_kw.connector.report import NEEDS_EXTRA
from es_kw.connector.resolved import Content, ResolvedSettings
from es_kw.errors import EsKwError
from es_kw.fields import field_values, values_at
from es_kw.index.indices import Index
from es_kw.index.reader import Hit
from es_kw.index.state import MAX_FAILURES, key_of
from es_kw.index.writer import Change
from es_kw.languages.extras import extra_for, installed_extras
from es_kw.languages.profile import Extra
from es_kw.settings import FORMAT, Settings
from es_kw.stored import looks_packed, packed_fields, stored_in_source

Page = Sequence[tuple[Hit, dict[str, Any]]]  # Each hit with its parsed source.


class Outcome(msgspec.Struct):
    """What became of the documents of one span."""

    counts: Counter[str] = msgspec.field(default_factory=Counter)
    failures: list[tuple[str, str]] = []
    conflicts: list[str] = []  # Ids of documents that changed between the read and the write.
    last_write: int = -1  # The highest `_seq_no` among our writes.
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
        return FORMAT, self.target

    def check_worker(self) -> None:
        """Raise if this process would not do what the one that made the job would."""

    def changes(self, page: Page, outcome: Outcome) -> list[Change]:
        raise NotImplementedError


class Clear(Job, frozen=True):
    fields: tuple[str, ...]  # Those of the target that are mapped as ours.
    recorded: bool  # The field is ours, whatever it holds.
    kept: Settings | None  # They stay recorded when only part of the index is cleared.

    @property
    def settings(self) -> Settings | None:
        return self.kept

    def changes(self, page: Page, outcome: Outcome) -> list[Change]:
        changes = []
        for hit, source in page:
            if dropped := self._ours_in(source):
                changes.append(Change(hit, source, {}, dropped))
        return changes

    def _ours_in(self, source: dict[str, Any]) -> list[str]:
        held = {name: found for name in self.fields if (found := values_at(source, name))}
        # Only format 1 claimed this name, so it may be the application's by now.
        old = packed_fields(self.target).format_1
        if any(value is not None and not looks_packed(value) for value in held.get(old, ())):
            del held[old]
        if all(found == [None] for found in held.values()):
            # What an update leaves. Where only an update is possible, it would leave it again.
            return list(held) if self.index.takes_scripts else []
        return list(held) if self.recorded or stored_in_source(source, self.target) else []


class Enrich(Job, frozen=True):
    resolved: ResolvedSettings
    extras: tuple[str, ...] = msgspec.field(default_factory=installed_extras)

    @property
    def settings(self) -> Settings:
        return self.resolved.settings

    @property
    def identity(self) -> object:
        layout = self.resolved.layout
        paths = layout.title_paths, layout.text_paths
        return FORMAT, self.target, self.resolved.fingerprint, *paths, self.extras

    def check_worker(self) -> None:
        if missing := sorted(set(self.extras) - set(installed_extras())):
            raise EsKwError(
                f"A worker lacks an extra. Run pip install '.[{','.join(missing)}]' there."
            )
        if self.settings.fingerprint() != self.resolved.fingerprint:
            raise EsKwError(
                "A worker has another release of es-kw or another user dictionary than the run "
                "began with. Make them the same everywhere and run again."
            )

    def changes(self, page: Page, outcome: Outcome) -> list[Change]:
        stale = list(self.stale(page, outcome))
        extractions = self.resolved.extract([content for _, _, content in stale])
        changes = []
        for (hit, source, content), extraction in zip(stale, extractions, strict=True):
            tags: tuple[str, ...] = ("truncated",) if extraction.truncated else ()
            if not extraction.keywords:
                has_text = extraction.language is None and any(content.document)
                tags += ("unsupported_language" if has_text else "empty",)
                if has_text and (extra := _extra_for(content)) and not extra.is_installed:
                    tags += (NEEDS_EXTRA + extra.name,)
            values = self.resolved.values(content, extraction)
            dropped = self.resolved.outdated(source, values)
            changes.append(Change(hit, source, values, dropped, tags=tags))
        return changes

    def stale(self, page: Page, outcome: Outcome) -> Iterator[tuple[Hit, dict[str, Any], Content]]:
        for hit, source in page:
            content = self.resolved.read(source)
            try:
                # Values that were stored before their fields were mapped are not indexed.
                is_current = self.resolved.is_current(source, content) and hit.matched_queries
                if is_current and not self._waited_for_extra(source, content):
                    outcome.counts["unchanged"] += 1
                else:
                    yield hit, source, content
            except EsKwError as error:
                outcome.fail(hit, str(error))

    def _waited_for_extra(self, source: dict[str, Any], content: Content) -> bool:
        """Extras stay out of the hash, so that installing one rewrites only what it improves."""
        if not self.extras or field_values(source, self.target):
            return False
        extra = _extra_for(content)
        return bool(extra and extra.is_installed and self.resolved.extract([content])[0].keywords)


def _extra_for(content: Content) -> Extra | None:
    return extra_for(" ".join([content.document.title, *content.document.texts]))


class Inspect(Enrich, frozen=True):
    """Reads what `Enrich` would, from its cursors, and writes nothing."""

    writes: ClassVar[bool] = False

    def changes(self, page: Page, outcome: Outcome) -> list[Change]:
        for _, source, _ in self.stale(page, outcome):
            outcome.counts["stale"] += 1
            outcome.counts["stale_with_keys"] += bool(field_values(source, self.target))
        return []
