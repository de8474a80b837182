"""Compiling and loading the extractor before a first caller has to wait for it."""

from es_kw.keywords.api import extract
from es_kw.options import METHODS


def load_extractor() -> None:
    extract("温泉旅館の露天風呂に入った。")
    for method in METHODS:
        extract("A heat pump warms the house.", method=method)
