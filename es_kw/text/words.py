"""Moved to es_kw.languages.words."""

from es_kw.languages.words import DATE_IF_CAPITALISED as DATE_IF_CAPITALISED
from es_kw.languages.words import SUFFIX as SUFFIX
from es_kw.languages.words import TRAIT_NAMES as TRAIT_NAMES
