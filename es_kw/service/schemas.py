"""The requests that the service takes and the answers that it gives."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from es_kw.faceting import options as limits
from es_kw.faceting.result import Facets
from es_kw.index.query import MAX_QUERY_CHARS
from es_kw.options import LANGUAGES, MAX_TOP, METHODS
from es_kw.service.config import MAX_DOCUMENTS, MAX_PAGE
from es_kw.service.hits import ShownHit


def _one_of(choices: tuple[str, ...]) -> Any:
    """Lists the choices in the OpenAPI document. The options' own classes enforce them."""
    return Field(choices[0], json_schema_extra={"enum": list(choices)})


class FacetParams(BaseModel):
    q: str = Field(
        "",
        max_length=MAX_QUERY_CHARS,
        description="Plain text, never query syntax. Empty matches everything.",
    )
    select: list[str] = Field(
        [], max_length=limits.MAX_SELECTED, description="A key that hits must hold. Repeatable."
    )
    hits: int = Field(limits.DEFAULT_HITS, ge=1, le=limits.MAX_HITS, description="Hits to rank.")
    size: int = Field(limits.DEFAULT_SIZE, ge=1, le=limits.MAX_SIZE, description="Facets wanted.")
    method: str = _one_of(limits.METHODS)
    similarity: str = _one_of(limits.SIMILARITIES)
    weights: str = _one_of(limits.WEIGHTS)
    raw: bool = Field(False, description="Return the ranking itself, not a choice from it.")


class SearchParams(FacetParams):
    page: int = Field(1, ge=1, le=MAX_PAGE)


@dataclass(slots=True)
class SearchAnswer:
    total: int
    hits: list[ShownHit]
    facets: Facets


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class DocumentIn(_Strict):
    id: str | int | None = None
    title: str = ""
    text: str


class _ExtractOptions(_Strict):
    top: int = Field(10, ge=1, le=MAX_TOP)
    method: str = _one_of(METHODS)
    lang: str = _one_of(("auto", *LANGUAGES))


class OneDocument(DocumentIn, _ExtractOptions):
    pass


class ManyDocuments(_ExtractOptions):
    documents: Annotated[list[DocumentIn | str], Field(max_length=MAX_DOCUMENTS)]


class KeywordOut(BaseModel):
    key: str
    label: str
    score: float
    count: int


class Extracted(BaseModel):
    id: str | int | None
    keywords: list[KeywordOut]


class ManyExtracted(BaseModel):
    documents: list[Extracted]
