"""Moved to es_kw.languages.lexicon."""

from es_kw.languages.lexicon import Lexicon as Lexicon
from es_kw.languages.lexicon import lexicon_for as lexicon_for
