"""Texts as flat sequences of stems. Tags are found in these, and learnt from them."""

from typing import NamedTuple

import numpy as np

from es_kw.jit import Array, allocating, kernel
from es_kw.languages.words import LINK, NUMBER, STOP
from es_kw.text import tokens as tok
from es_kw.text.hashing import EMPTY, SLOT, extend, slot_count, slot_of

BREAK = np.uint64(0)  # Punctuation between two stems.
SPAN = np.dtype([("start", np.int64), ("title_end", np.int64), ("end", np.int64)])
# What a text holds, as bits.
HAS_CONTENT_WORD, HAS_USERS_STOP_WORD = 1, 2

_TITLE_WEIGHT = 3  # A word in the title counts as this many in the text.
_LOWER = np.array([ord(chr(code).lower()[0]) for code in range(0x2000)], np.uint32)


class Stems(NamedTuple):
    hashes: Array
    spans: Array  # One for each text.
    holds: Array


@kernel
def stems_of(codes: Array, documents: Array, tokens: Array, words: Array, plain: bool) -> Stems:
    """A word that no table describes stands for itself, in lower case. With `plain`, all do."""
    hashes, size = np.empty(2 * len(tokens), np.uint64), 0
    spans, holds = np.empty(len(documents), SPAN), np.zeros(len(documents), np.int64)
    for number in range(len(documents)):
        document, span = documents[number], spans[number]
        span["start"] = span["title_end"] = size
        is_plain = plain or document["language"] < 0
        for at in range(document["first_token"], document["end_token"]):
            token = tokens[at]
            if token["gap"] > tok.LINE and size > span["start"]:
                hashes[size] = BREAK
                size += 1
            if is_plain or token["word"] <= tok.ANY_NUMBER:
                hashed = EMPTY
                for code in codes[token["start"] : token["end"]]:
                    hashed = extend(hashed, _LOWER[code] if code < len(_LOWER) else code)
                hashes[size] = hashed
                holds[number] |= HAS_CONTENT_WORD
            else:
                word = words[token["word"]]
                hashes[size] = word["stem"]
                if word["kind"] == STOP and token["flags"] & tok.LISTED:
                    holds[number] |= HAS_USERS_STOP_WORD
                if not LINK <= word["kind"] < NUMBER:
                    holds[number] |= HAS_CONTENT_WORD
            size += 1
            if token["role"] == tok.TITLE:
                span["title_end"] = size
        span["end"] = size
    return Stems(hashes[:size].copy(), spans, holds)


@allocating
def count_stems(text: Array, title_length: int) -> tuple[Array, Array]:
    """A table of each stem's count, and the distinct stems in the order of the text."""
    counts = np.zeros(slot_count(len(text)), SLOT)
    distinct, size = np.empty(len(text), np.uint64), 0
    for at in range(len(text)):
        if text[at] == BREAK:
            continue
        slot = slot_of(counts, text[at])
        if not slot["value"]:
            slot["hash"] = distinct[size] = text[at]
            size += 1
        slot["value"] += _TITLE_WEIGHT if at < title_length else 1
    return counts, distinct[:size]


@kernel
def stem_counts(text: Array, title_length: int) -> tuple[Array, Array]:
    """The distinct stems, and the count of each."""
    table, distinct = count_stems(text, title_length)
    counts = np.empty(len(distinct), np.float32)
    for at in range(len(distinct)):
        counts[at] = slot_of(table, distinct[at])["value"]
    return distinct.copy(), counts
