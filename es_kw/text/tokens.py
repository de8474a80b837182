"""The arrays that a batch of documents becomes."""

from typing import NamedTuple

import numpy as np

from es_kw.jit import Array
from es_kw.options import LANGUAGES
from es_kw.text.words import TRAIT_NAMES

ENGLISH, JAPANESE, GERMAN = (LANGUAGES.index(code) for code in ("en", "ja", "de"))
UNDECIDED, UNSUPPORTED = -1, -2

# What stands between a token and the one before it. A phrase spans only JOINED.
JOINED, LINE, SYMBOL, QUOTE, BRACKET, COMMA, SENTENCE = range(7)

# A token's flags.
CAPITALISED = 1
ALL_CAPITALS = 2
HYPHENATED = 4
HAS_DIGIT = 8
IN_HEADLINE = 16  # Its sentence capitalises every word, so capitals say nothing.
NAMELIKE = 32  # Capitalised where only a name would be.
POSSESSIVE = 64
MORPHEME = 128  # Cut by Sudachi.
IN_JAPANESE = 256  # Its sentence has morphemes.
PROTECTED = 512
IN_LIST = 1024  # In a run of nouns too long to be one phrase.
NO_LETTER = 2048

TOKEN = np.dtype(
    [
        ("hash", np.uint64),  # Of its characters as written.
        ("start", np.int32),
        ("end", np.int32),
        ("word", np.int32),  # Its row in the vocabulary.
        ("sentence", np.int32),
        # A morpheme's part of speech; for another word, 1 if its sentence is all capitals.
        ("context", np.uint16),
        ("flags", np.uint16),
        ("gap", np.uint8),
        ("kind", np.uint8),  # The word's kind, as used here.
        ("nominal", np.uint8),  # The chance, in percent, that it is part of a noun phrase,
        ("noun", np.uint8),  # and that it can be the head of one.
    ],
    align=True,
)

WORD = np.dtype(
    [
        ("form", np.uint64),  # Hashes of the strings in `Descriptions`.
        ("singular", np.uint64),
        ("stem", np.uint64),
        ("form_start", np.int32),  # In `Batch.spellings`; a newline ends each.
        ("singular_start", np.int32),
        *((name, np.uint8) for name in TRAIT_NAMES),
    ],
    align=True,
)

MORPHEME_ROW = np.dtype([("end", np.int32), ("part_of_speech", np.int32)])
NOT_CUT = -1  # In place of a part of speech, for a stretch that Sudachi did not see.

DOCUMENT = np.dtype(
    [
        ("start", np.int64),  # In characters.
        ("title_end", np.int64),
        ("end", np.int64),
        ("language", np.int64),
        ("latin_language", np.int64),  # Of its words in the Latin script.
        ("first_token", np.int64),
        (
            "end_token",
            np.int64,
        ),  # A closing token of kind STOP stands here, and one before the first.
    ]
)


class Batch(NamedTuple):
    codes: Array  # The characters of all documents.
    documents: Array
    tokens: Array
    words: Array
    spellings: Array
