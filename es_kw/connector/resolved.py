"""From a document's source to the values of our fields, and whether those are current."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, Self

import msgspec

from es_kw.errors import StoredFormatError
from es_kw.fields import field_values, values_at
from es_kw.index.indices import Index
from es_kw.index.layout import Layout, layout_of
from es_kw.index.mapping import MAX_KEY_CHARS, packed_field_for
from es_kw.keywords.types import Document, Extraction
from es_kw.marks import marks
from es_kw.options import REVISION
from es_kw.settings import Settings
from es_kw.stored import (
    FORMAT_1_PREFIX,
    PREFIX,
    looks_packed,
    marks_field,
    pack,
    packed_fields,
    stored_in_source,
)

Source = Mapping[str, Any]
_HASH_DIGITS = 20


class Content(msgspec.Struct, gc=False):
    document: Document
    hash: str


class ResolvedSettings(msgspec.Struct, frozen=True):
    """The settings, resolved against one index's mapping."""

    layout: Layout
    fingerprint: bytes
    packed_field: str

    @classmethod
    def of(cls, settings: Settings, index: Index, packed_field: str | None = None) -> Self:
        return cls(
            layout_of(settings, [index]),
            settings.fingerprint(),
            packed_field or packed_field_for(index, settings.target),
        )

    @property
    def settings(self) -> Settings:
        return self.layout.settings

    def read(self, source: Source) -> Content:
        """The text, and the one hash of text, settings and revision that all commands use."""
        document = self.layout.document(source)
        text = "\0".join([document.title, *document.texts]).encode(errors="surrogatepass")
        return Content(document, hashlib.sha256(self.fingerprint + text).hexdigest()[:_HASH_DIGITS])

    def is_current(self, source: Source, content: Content) -> bool:
        target = self.settings.target
        stored = stored_in_source(source, target)
        if stored is None:
            return False
        if stored.revision > REVISION:
            raise StoredFormatError("A newer release of es-kw wrote its keywords. Upgrade es-kw.")
        # As sets, because a rebuilt source sorts them.
        has_its_keys = {*stored.keys} == {*field_values(source, target)}
        return stored.hash == content.hash and has_its_keys and not self.leftovers(source)

    def extract(self, contents: Sequence[Content]) -> list[Extraction]:
        if not contents:
            return []
        # Slow to load, and a run that finds nothing to do never gets here.
        from es_kw.keywords.extractor import extractor_for

        return extractor_for(self.settings.options).run([content.document for content in contents])

    def values(self, content: Content, extraction: Extraction) -> dict[str, Any]:
        target = self.settings.target
        keywords = [keyword for keyword in extraction.keywords if len(keyword.key) <= MAX_KEY_CHARS]
        is_format_1 = self.packed_field == packed_fields(target).format_1
        prefix = FORMAT_1_PREFIX if is_format_1 else PREFIX
        keys, packed = pack(keywords, content.hash, extraction.language, prefix)
        values = {target: keys, self.packed_field: packed}
        # An index in format 1 has no marks field in its mapping.
        if not is_format_1 and (found := marks(content.document, extraction, self.settings)):
            values[marks_field(target)] = found
        return values

    def outdated(self, source: Source, values: Mapping[str, Any]) -> list[str]:
        """The fields to take out of the source when these values are written."""
        field = marks_field(self.settings.target)
        has_old_marks = field not in values and any(field_values(source, field))
        return [*self.leftovers(source), *[field] * has_old_marks]

    def leftovers(self, source: Source) -> list[str]:
        """The source's packed values in other fields than today's."""
        others = (name for name in packed_fields(self.settings.target) if name != self.packed_field)
        return [name for name in others if any(map(looks_packed, values_at(source, name)))]
