"""The arrays that a batch of documents becomes."""

from typing import NamedTuple

import numpy as np

from es_kw.jit import Array, Record, inlined
from es_kw.languages.words import TRAIT_NAMES
from es_kw.markup.blocks import Role

UNDECIDED, UNSUPPORTED = -1, -2  # In place of a language.

# A token's role is that of its block.
TITLE, HEADING, PROSE = int(Role.TITLE), int(Role.HEADING), int(Role.PROSE)
QUOTATION, CODE = int(Role.QUOTATION), int(Role.CODE)

# What stands between a token and the one before it. A phrase spans only JOINED.
JOINED, LINE, SYMBOL, QUOTE, BRACKET, COMMA, SENTENCE = range(7)
_WEAKEST_GAP_FIRST = (JOINED, LINE, SYMBOL, QUOTE, BRACKET, COMMA, SENTENCE)
_GAP_STRENGTHS = np.argsort(_WEAKEST_GAP_FIRST)

SHOUTED = 1  # The context of a word whose sentence is all capitals.

# A token's flags.
CAPITALISED = 1 << 0
ALL_CAPITALS = 1 << 1
HYPHENATED = 1 << 2
HAS_DIGIT = 1 << 3
IN_HEADLINE = 1 << 4  # Its sentence capitalises every word, so capitals say nothing.
NAMELIKE = 1 << 5  # Capitalised where only a name would be.
POSSESSIVE = 1 << 6
MORPHEME = 1 << 7  # Cut by a segmenter.
IN_SEGMENTED = 1 << 8  # Its sentence has morphemes.
PROTECTED = 1 << 9  # One of the user's protected phrases.
IN_LIST = 1 << 10  # In a run of nouns too long to be one phrase.
NO_LETTER = 1 << 11
LISTED = 1 << 12  # On any of the user's lists.
INNER_CAPITAL = 1 << 13  # "iPhone", "TrueType"
DESIGNATION = 1 << 14  # The number or letter in "Boeing 737" and "vitamin A".
SMALL_ENDING = 1 << 15  # After its last hyphen comes a small letter: "C-extensions".
FOREIGN = 1 << 16  # Its sentence is in a language that has no profile.

# Two rows of the vocabulary stand for many tokens. The first is also the closing token's.
NO_WORD, ANY_NUMBER = 0, 1

TOKEN = np.dtype(
    [
        ("hash", np.uint64),  # Of its characters as written.
        ("start", np.int32),
        ("end", np.int32),
        ("word", np.uint32),  # Its row in the vocabulary. Unsigned, so that it indexes faster.
        ("sentence", np.int32),
        ("flags", np.int32),
        ("context", np.uint16),  # A morpheme's part of speech; for another word, SHOUTED or 0.
        ("language", np.uint8),  # Whose table describes it.
        ("role", np.uint8),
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

BLOCK = np.dtype([("start", np.int64), ("end", np.int64), ("role", np.int64)])

DOCUMENT = np.dtype(
    [
        ("start", np.int64),  # In characters.
        ("title_end", np.int64),
        ("end", np.int64),
        ("is_ascii", np.int64),
        ("language", np.int64),
        ("script", np.int64),  # The commonest of those that need no segmenter.
        ("segmented_language", np.int64),  # Of its morphemes; UNSUPPORTED if it has none.
        # A closing token of kind STOP stands before the first token, and another at the end.
        ("first_token", np.int64),
        ("end_token", np.int64),
    ]
)


class Batch(NamedTuple):
    codes: Array  # The characters of all documents.
    documents: Array
    tokens: Array
    words: Array
    spellings: Array


@inlined
def stronger(gap: int, other: int) -> int:
    """Where several marks stand between two tokens, the strongest counts."""
    return int(gap) if _GAP_STRENGTHS[gap] >= _GAP_STRENGTHS[other] else int(other)


@inlined
def sentence_language(token: Record, document: Record) -> int:
    """A word in another script is ranked with the morphemes around it."""
    is_segmented = token["flags"] & IN_SEGMENTED
    return int(document["segmented_language"]) if is_segmented else int(token["language"])
