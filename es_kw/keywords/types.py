"""What goes into the extractor and what comes out."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

# For the title and the text together; a long novel has about 3 million.
MAX_DOCUMENT_CHARS = 12_000_000


class Document(NamedTuple):
    title: str
    texts: Sequence[str]  # The values of the analysed fields. No phrase spans two.


class Keyword(msgspec.Struct, frozen=True, gc=False):
    key: str  # The same in every document: NFKC, lower case, singular.
    label: str  # A spelling that occurs in this document.
    score: float
    count: int


class Extraction(msgspec.Struct, frozen=True, gc=False):
    keywords: list[Keyword]  # Best first.
    language: str | None  # None for a language that es-kw cannot analyse.
    truncated: bool  # Only the first MAX_DOCUMENT_CHARS were read.
