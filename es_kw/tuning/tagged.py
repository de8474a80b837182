"""Documents with the tags that people gave them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from es_kw.errors import EsKwError, UsageError
from es_kw.keywords.types import Document, as_document

TAGS_FIELD = "keywords"
_SEMICOLON, _COMMA = re.compile("[;；]"), re.compile("[,，、]")


class Tagged(NamedTuple):
    id: str
    document: Document
    tags: list[str]


def clean_tags(value: object) -> list[str]:
    """From a list, or from one string of several tags. None and empty tags are dropped.

    Semicolons win over commas, which a tag such as "Diabetes Mellitus, Type 2" may hold.
    """
    if isinstance(value, str):
        value = (_SEMICOLON if _SEMICOLON.search(value) else _COMMA).split(value)
    tags = value if isinstance(value, list | tuple) else [value]
    cleaned = []
    for tag in tags:
        if isinstance(tag, bool) or not isinstance(tag, str | int | None):
            raise UsageError(f"Tags must be a string or a list of strings, not {value!r:.60}.")
        # Half a surrogate pair could not be printed.
        words = [] if tag is None else str(tag).encode(errors="replace").decode().split()
        if words:
            cleaned.append(" ".join(words))
    return cleaned


def as_tagged(doc: object, number: int, tags_field: str = TAGS_FIELD) -> Tagged:
    """`number` stands in for a missing id."""
    if not isinstance(doc, Mapping):
        raise UsageError(
            f'A tagged document is {{"title", "text", "{tags_field}"}}, not {type(doc).__name__}.'
        )
    name = str(doc.get("id", number)).encode(errors="replace").decode()
    return Tagged(name, as_document(doc), clean_tags(doc.get(tags_field)))


def all_tagged(docs: Iterable[object]) -> Iterator[Tagged]:
    if isinstance(docs, str | Mapping) or not isinstance(docs, Iterable):
        raise UsageError(f"Give a list of tagged documents, not {type(docs).__name__}.")
    for number, doc in enumerate(docs, 1):
        try:
            yield as_tagged(doc, number)
        except EsKwError as error:
            raise type(error)(f"Document {number}: {error}") from error
