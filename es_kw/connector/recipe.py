"""From a document's source to the values of our two fields, and whether those are current."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any, Self

import msgspec

from es_kw.errors import StoredFormatError
from es_kw.index.fields import Definition, field_values, source_paths
from es_kw.index.mapping import MAX_KEY_CHARS
from es_kw.keywords.types import Document, Extraction
from es_kw.options import REVISION
from es_kw.settings import Settings
from es_kw.stored import meta_field, pack, unpack

Source = Mapping[str, Any]


class Content(msgspec.Struct, gc=False):
    document: Document
    hash: str


class Recipe(msgspec.Struct, frozen=True):
    """The settings, resolved against one index's mapping."""

    settings: Settings
    fingerprint: bytes
    title_paths: tuple[str, ...]
    text_paths: tuple[str, ...]

    @classmethod
    def resolve(cls, settings: Settings, mapping: Definition) -> Self:
        def paths(fields: Sequence[str]) -> tuple[str, ...]:
            # A field that no document has had yet may not be mapped yet.
            found = (path for field in fields for path in source_paths(mapping, field) or [field])
            return tuple(dict.fromkeys(found))

        title = paths([settings.title_field] if settings.title_field else [])
        texts = tuple(path for path in paths(settings.fields) if path not in title)
        return cls(settings, settings.options.fingerprint(), title, texts)

    def read(self, source: Source) -> Content:
        """The text, and the one hash of text, settings and revision that all commands use."""
        title = "\n".join(
            [text for path in self.title_paths for text in field_values(source, path)]
        )
        texts = [text for path in self.text_paths for text in field_values(source, path) if text]
        text = "\0".join([title, *texts]).encode(errors="surrogatepass")
        digest = hashlib.sha256(self.fingerprint + text).hexdigest()
        return Content(Document(title, texts), digest[:20])

    def is_current(self, source: Source, content: Content) -> bool:
        target = self.settings.target
        stored = unpack(source.get(meta_field(target)))
        if stored is None:
            return False
        if stored.revision > REVISION:
            raise StoredFormatError("A newer release of es-kw wrote its keywords. Upgrade es-kw.")
        # As sets, because a rebuilt source sorts them.
        return stored.hash == content.hash and {*stored.keys} == {*field_values(source, target)}

    def extract(self, contents: Sequence[Content]) -> list[Extraction]:
        if not contents:
            return []
        # Slow to load, and a run that finds nothing to do never gets here.
        from es_kw.keywords.extractor import extractor_for

        return extractor_for(self.settings.options).run([content.document for content in contents])

    def values(self, content: Content, extraction: Extraction) -> dict[str, Any]:
        keywords = [keyword for keyword in extraction.keywords if len(keyword.key) <= MAX_KEY_CHARS]
        keys, packed = pack(keywords, content.hash)
        return {self.settings.target: keys, meta_field(self.settings.target): packed}
