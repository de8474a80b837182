"""Blocks in a form that is short to write in a test."""

from functools import partial

from es_kw.languages.lookup import lexicon_for
from es_kw.markup.broken_words import KnownWords
from es_kw.markup.reading import read_blocks


def _zipf(code, word):
    return lexicon_for(code).zipf(word)


LEXICONS = [KnownWords(partial(_zipf, "en")), KnownWords(partial(_zipf, "de"), True)]


def read(value, *arguments):
    """Each paragraph, after the initial of its role: "T Pumps", "P A pump moves water."."""
    return [
        f"{block.role.name[0]} {paragraph.strip()}"
        for block in read_blocks(value, *arguments, lexicons=LEXICONS)
        for paragraph in block.text.split("\n\n")
        if paragraph.strip()
    ]
