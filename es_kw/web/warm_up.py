"""Compiling and loading the extractor before a first caller has to wait for it."""

from es_kw.keywords.api import extract
from es_kw.warm_up import warm_extraction


def load_extractor() -> None:
    extract("温泉旅館の露天風呂に入った。")
    warm_extraction()
