"""What goes into the extractor and what comes out."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from es_kw.errors import TooLargeError, UsageError
from es_kw.markup.blocks import Block

# For the title and the text together; a long novel has about 3 million.
MAX_DOCUMENT_CHARS = 12_000_000
_TEXT_NAMES = ("text", "content", "contents", "body", "description", "abstract", "summary", "html")
_LEAST_SPACES_OF_PROSE = 5  # More than a name or a date has.


class Document(NamedTuple):
    title: str
    texts: Sequence[str]  # The values of the analysed fields. No phrase spans two.


class Keyword(msgspec.Struct, frozen=True, gc=False):
    key: str  # The same in every document: NFKC, lower case, singular, in one spelling.
    label: str  # A spelling that occurs in this document, or the user's spelling of a tag.
    score: float
    count: int  # 0 for a tag that a model gives although the text does not spell it.


class Extraction(msgspec.Struct, frozen=True, gc=False):
    keywords: list[Keyword]  # Best first.
    language: str | None  # None for a language that es-kw cannot analyse.
    truncated: bool  # Only the first MAX_DOCUMENT_CHARS were read.
    blocks: Sequence[Block] = ()  # All that a reader sees, with the code.

    @property
    def text(self) -> str:
        return "\n\n".join(block.text for block in self.blocks)


def as_document(doc: object) -> Document:
    if isinstance(doc, str):
        return checked_document("", doc)
    if not isinstance(doc, Mapping):
        raise UsageError(
            f'A document is a string or {{"title", "text"}}, not {type(doc).__name__}.'
        )
    if "text" not in doc and "title" not in doc:
        found = ", ".join(map(repr, list(doc)[:10])) or "nothing"
        raise UsageError(f"A document needs 'text' or 'title'; this one has {found}.")
    if "text" not in doc and (others := _text_fields(doc)):
        raise UsageError(
            f"The document has no 'text', and its {', '.join(map(repr, others[:10]))} would not be "
            "read. Rename the field to 'text', or add an empty 'text' to read the title alone."
        )
    return checked_document(doc.get("title"), doc.get("text"))


def _text_fields(doc: Mapping[Any, object]) -> list[object]:
    """The fields besides the title that look like a document's text, by name or by their words."""
    return [
        name
        for name, value in doc.items()
        if name not in ("id", "title") and (str(name).lower() in _TEXT_NAMES or _is_prose(value))
    ]


def _is_prose(value: object) -> bool:
    values = value if isinstance(value, list | tuple) else [value]
    return any(isinstance(one, str) and one.count(" ") >= _LEAST_SPACES_OF_PROSE for one in values)


def checked_document(title: object, text: object) -> Document:
    """`text` may also be a list, like a field with several values. None counts as empty."""
    values = [title, *text] if isinstance(text, list | tuple) else [title, text]
    strings: list[Any] = ["" if value is None else value for value in values]
    if not all(isinstance(value, str) for value in strings):
        found = next(type(value).__name__ for value in strings if not isinstance(value, str))
        raise UsageError(f"A title or text must be a string, not {found}.")
    if (size := sum(map(len, strings))) > MAX_DOCUMENT_CHARS:
        raise TooLargeError(
            f"The document has {size:,} characters, and the limit is {MAX_DOCUMENT_CHARS:,}. "
            "Split it."
        )
    return Document(strings[0], strings[1:])
