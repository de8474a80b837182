"""The requests that the service takes and the answers that it gives."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from es_kw.faceting import options as limits
from es_kw.faceting.result import Facets
from es_kw.index.query import MAX_QUERY_CHARS
from es_kw.languages import LANGUAGES
from es_kw.markup.blocks import MARKUPS
from es_kw.options import MAX_TOP, METHODS
from es_kw.service.config import MAX_DOCUMENTS, MAX_PAGE
from es_kw.service.hits import ShownHit

# Ranking more hits, or choosing more facets from them, takes many times an ordinary call's work.
ORDINARY_HITS = 100
ORDINARY_HITS_TIMES_SIZE = 2500
MAX_SELECTOR_CHARS = 500
_EXAMPLE = {"title": "Heat pumps", "text": "A heat pump warms the house with little power."}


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
    any: list[str] = Field(
        [], max_length=limits.MAX_SELECTED, description="Hits must hold one of these. Repeatable."
    )
    exclude: list[str] = Field(
        [], max_length=limits.MAX_SELECTED, description="A key that no hit may hold. Repeatable."
    )
    hits: int = Field(limits.DEFAULT_HITS, ge=1, le=limits.MAX_HITS, description="Hits to rank.")
    size: int = Field(limits.DEFAULT_SIZE, ge=1, le=limits.MAX_SIZE, description="Facets wanted.")
    method: str = _one_of(limits.METHODS)
    similarity: str = _one_of(limits.SIMILARITIES)
    weights: str = _one_of(limits.WEIGHTS)
    raw: bool = Field(False, description="Return the ranking itself, not a choice from it.")

    def is_heavy(self) -> bool:
        return self.hits > ORDINARY_HITS or self.hits * self.size > ORDINARY_HITS_TIMES_SIZE


class SearchParams(FacetParams):
    page: int = Field(1, ge=1, le=MAX_PAGE)


class DocumentParams(BaseModel):
    id: str = Field(min_length=1, max_length=512, description="A hit's id.")
    within: str = Field("", max_length=255, description="The hit's `within`, behind an alias.")


@dataclass(slots=True)
class SearchAnswer:
    total: int
    hits: list[ShownHit]
    facets: Facets


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class DocumentIn(_Strict):
    id: str | int | None = None
    title: str = ""
    text: str


class ExtractOptions(_Strict):
    top: int = Field(10, ge=1, le=MAX_TOP)
    method: str = _one_of(METHODS)
    lang: str = _one_of(("auto", *LANGUAGES))
    markup: str = _one_of(MARKUPS)
    selector: str | None = Field(None, max_length=MAX_SELECTOR_CHARS)


class OneDocument(DocumentIn, ExtractOptions):
    pass


# Not a union with str, which would report each fault once for each alternative.
_DocumentOrText = Annotated[
    DocumentIn,
    BeforeValidator(
        lambda given: {"text": given} if isinstance(given, str) else given,
        json_schema_input_type=DocumentIn | str,
    ),
]


class ManyDocuments(ExtractOptions):
    documents: Annotated[list[_DocumentOrText], Field(max_length=MAX_DOCUMENTS)]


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


def request_body(*models: type[BaseModel]) -> dict[str, Any]:
    """The OpenAPI entry of a body that its route reads itself: one of `models`, or any object."""
    choices = [model.model_json_schema() for model in models]
    choices = [_inlined(choice, choice.pop("$defs", {})) for choice in choices]
    schema = {"anyOf": choices} if choices else {"type": "object"}
    content = {"application/json": {"schema": {**schema, "examples": [_EXAMPLE]}}}
    return {"requestBody": {"required": True, "content": content}}


def _inlined(schema: Any, definitions: dict[str, Any]) -> Any:
    if isinstance(schema, list):
        return [_inlined(one, definitions) for one in schema]
    if not isinstance(schema, dict):
        return schema
    if "$ref" in schema:
        return definitions[schema["$ref"].rpartition("/")[2]]
    return {name: _inlined(one, definitions) for name, one in schema.items()}
