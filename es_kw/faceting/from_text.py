"""Keywords for hits that have none stored, made from their text at query time."""

from collections.abc import Sequence

from msgspec.structs import replace

from es_kw.faceting.from_hits import Hit
from es_kw.faceting.options import fold
from es_kw.faceting.sample import commonest
from es_kw.index.layout import Layout
from es_kw.keywords.types import Keyword
from es_kw.options import REVISION
from es_kw.stored import Stored


def analysed_keywords(hits: Sequence[Hit], layout: Layout) -> list[Stored | None]:
    """A key here is its phrase as most hits spell it, because its filter is a phrase query."""
    from es_kw.keywords.extractor import extractor_for  # Slow to load.

    documents = [layout.document(hit.get("_source", {})) for hit in hits]
    # Without the model, which can assign a tag that the text does not spell.
    extractions = extractor_for(replace(layout.settings.options, model=None)).run(documents)
    keywords = (keyword for one in extractions for keyword in one.keywords)
    spelling = commonest((keyword.key, fold(keyword.label)) for keyword in keywords)
    spelling |= {key: key for key in spelling if layout.rules.names(key)}
    return [
        _stored({spelling[keyword.key]: keyword for keyword in one.keywords}, one.language)
        for one in extractions
    ]


def _stored(keywords: dict[str, Keyword], language: str | None) -> Stored:
    counts = [keyword.count for keyword in keywords.values()]
    labels = [keyword.label for keyword in keywords.values()]
    return Stored(REVISION, "", list(keywords), counts, labels, language)
