"""What a facets call returns: the shape of a terms aggregation, and how far to trust it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import msgspec

from es_kw.languages.extras import EXTRAS
from es_kw.stored import Stored


@dataclass(slots=True)
class Bucket:
    key: str  # Send it back in `selected` to narrow the results.
    label: str  # Its commonest spelling among the hits.
    score: float
    doc_count: int  # Hits after the query is narrowed by `filter`.
    sample_count: int  # Top hits that hold it.
    selected: bool
    filter: dict[str, Any]
    excluded: bool = False


@dataclass(slots=True)
class Facets:
    total: int  # Documents that match the query, as selected and excluded keys narrow it.
    sampled: int  # Top hits whose keywords were read.
    buckets: list[Bucket]
    unenriched: int  # Top hits that have no stored keywords yet.
    exact: bool  # Whether every doc_count is exact.
    partial: bool  # A shard failed or timed out.
    hit_weights: list[float]  # By rank; 0 for a hit without keywords.
    notes: list[str] = field(init=False)  # What a person should know about this result.

    def __post_init__(self) -> None:
        self.notes = notes = []
        if self.partial:
            notes.append("Some shards did not answer, so hits and counts are incomplete.")
        elif not self.exact:
            notes.append("The counts are not exact.")
        if self.unenriched:
            notes.append(
                f"{self.unenriched} of the top {self.sampled + self.unenriched} hits have no "
                "keywords yet. Run es-kw reindex or es-kw watch."
            )
        if not self.total:
            notes.append("No document matches.")
        elif self.total == 1:
            notes.append("One document matches, so there is nothing to narrow.")
        elif self.sampled and all(bucket.selected or bucket.excluded for bucket in self.buckets):
            notes.append("No keyword narrows these hits.")

    def note_unread(self, stored: Iterable[Stored | None]) -> None:
        """Say so if hits were enriched, but in a language that could not be read."""
        if unread := sum(1 for one in stored if one and not one.keys and one.language is None):
            note = f"{unread} of the top hits have no keywords because es-kw lacks their language."
            needs = [
                f"{profile.name} needs the extra '{extra.name}'."
                for profile, extra in EXTRAS.items()
                if not extra.is_installed
            ]
            self.notes.append(" ".join([note, *needs]))

    def to_dict(self) -> dict[str, Any]:
        return dict(msgspec.to_builtins(self))
