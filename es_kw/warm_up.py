"""Calling each kernel once, so that it is compiled or loaded before a caller has to wait for it."""

from es_kw.faceting.from_hits import facets_from_hits
from es_kw.keywords.api import extract
from es_kw.keywords.keys import current_keys
from es_kw.keywords.types import Keyword
from es_kw.languages import DEFAULT
from es_kw.languages.morphology import zipf
from es_kw.options import METHODS
from es_kw.settings import DEFAULT_TARGET
from es_kw.stored import pack, packed_fields

_TEXT = "A heat pump warms the café."
_JAPANESE = "温泉旅館の露天風呂に入った。"
_LEMMA = "ऊर्जा"  # Hindi has the smallest table of lemmas.


def warm_extraction() -> None:
    for method in METHODS:
        extract(_TEXT, method=method)
    extract(_TEXT, protected_phrases=["heat pump"])
    current_keys("heat-pumps", DEFAULT.code)
    extract(_LEMMA)
    zipf(_LEMMA, None)


def load_extractor() -> None:
    """For a server. A build has no Sudachi, and needs none to compile."""
    extract(_JAPANESE)
    warm_extraction()


def warm_faceting() -> None:
    values = (pack([Keyword(key, key, 1, 1)], "")[1] for key in ("tide", "tide", "wind"))
    field = packed_fields(DEFAULT_TARGET).binary
    facets_from_hits([{"fields": {field: [value]}} for value in values])


def _warm_tuning() -> None:
    from es_kw.tuning.tune import tune  # Only a build needs this.

    extract(_TEXT, model=tune([{"text": _TEXT, "keywords": ["heat pump", "energy"]}] * 20))


if __name__ == "__main__":
    warm_extraction()
    warm_faceting()
    _warm_tuning()
