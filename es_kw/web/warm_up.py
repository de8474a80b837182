"""Compiling and loading the extractor before a first caller has to wait for it."""

from es_kw.keywords.api import extract_many
from es_kw.options import METHODS

_TEXTS = ("A heat pump warms the house.", "温泉旅館の露天風呂に入った。")


def load_extractor() -> None:
    for method in METHODS:
        list(extract_many(_TEXTS, method=method))
