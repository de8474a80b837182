"""`es_kw.extract` and `es_kw.extract_many`."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from es_kw.errors import UsageError
from es_kw.keywords.extractor import extractor_for
from es_kw.keywords.types import Keyword, as_document, checked_document
from es_kw.options import options_from


def extract(
    text: str, title: str = "", top: int = 10, method: str = "blend", **options: Any
) -> list[Keyword]:
    """The keywords of one document, best first.

    `options` are `lang`, `markup`, `selector`, `stop_words`, `protected_phrases`, `synonyms`,
    `user_dictionary` and `model`, which is what `tune` returned, or its path.
    """
    document = checked_document(title, text)
    extractor = extractor_for(options_from(top=top, method=method, **options))
    return extractor.run([document])[0].keywords


def extract_many(
    docs: Iterable[str | Mapping[str, Any]], top: int = 10, method: str = "blend", **options: Any
) -> Iterator[list[Keyword]]:
    """The keywords of each text or `{"title", "text"}`, lazily and in order."""
    if isinstance(docs, str | Mapping):
        raise UsageError("extract_many takes a list of documents; for one, call extract.")
    if isinstance(docs, bytes) or not isinstance(docs, Iterable):
        raise UsageError(f"extract_many takes a list of documents, not {type(docs).__name__}.")
    extractor = extractor_for(options_from(top=top, method=method, **options))
    return (extraction.keywords for extraction in extractor.stream(map(as_document, docs)))
