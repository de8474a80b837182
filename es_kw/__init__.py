"""Keywords and keyword facets for Elasticsearch and OpenSearch."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from es_kw.connector.enrich import enrich as enrich
    from es_kw.connector.reindex import reindex as reindex
    from es_kw.connector.remove import remove as remove
    from es_kw.connector.status import status as status
    from es_kw.connector.watch import watch as watch
    from es_kw.curation.curate import curate as curate
    from es_kw.curation.survey import index_keywords as index_keywords
    from es_kw.errors import EsKwError as EsKwError
    from es_kw.faceting.from_hits import facets_from_hits as facets_from_hits
    from es_kw.faceting.search import facets as facets
    from es_kw.faceting.searches import search_fragment as search_fragment
    from es_kw.index.connect import connect as connect
    from es_kw.keywords.api import extract as extract
    from es_kw.keywords.api import extract_many as extract_many
    from es_kw.keywords.types import Keyword as Keyword
    from es_kw.searching.calls import async_facets as async_facets
    from es_kw.searching.calls import async_search as async_search
    from es_kw.searching.calls import search as search
    from es_kw.tagging.model import Model as Model
    from es_kw.tuning.evaluation import evaluate as evaluate
    from es_kw.tuning.tune import tune as tune

# Loaded on first use, so that `es-kw --help` need not import Numba.
_HOMES = {
    "EsKwError": "errors",
    "Keyword": "keywords.types",
    "Model": "tagging.model",
    "async_facets": "searching.calls",
    "async_search": "searching.calls",
    "connect": "index.connect",
    "curate": "curation.curate",
    "enrich": "connector.enrich",
    "evaluate": "tuning.evaluation",
    "extract": "keywords.api",
    "extract_many": "keywords.api",
    "facets": "faceting.search",
    "facets_from_hits": "faceting.from_hits",
    "index_keywords": "curation.survey",
    "reindex": "connector.reindex",
    "remove": "connector.remove",
    "search": "searching.calls",
    "search_fragment": "faceting.searches",
    "status": "connector.status",
    "tune": "tuning.tune",
    "watch": "connector.watch",
}
__all__ = [*_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'es_kw' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"es_kw.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
