"""Texts as flat sequences of stems. Tags are found in these, and learnt from them."""

import unicodedata
from typing import NamedTuple

import numpy as np

from es_kw.hashing import EMPTY, SLOT, extend, slot_count, slot_of
from es_kw.jit import Array, allocating, compiled, kernel
from es_kw.languages.words import LINK, NUMBER, STOP
from es_kw.text import tokens as tok

BREAK = np.uint64(0)  # Punctuation between two stems.
SPAN = np.dtype([("start", np.int64), ("title_end", np.int64), ("end", np.int64)])
# What a text holds, as bits.
HAS_CONTENT_WORD, HAS_USERS_STOP_WORD = 1, 2

_TITLE_WEIGHT = 3  # A word in the title counts as this many in the text.
# Thai, Lao and Tibetan; Burmese; Khmer; kana and Han. With no segmenter, each sign is a word.
_UNSPACED = ((0x0E00, 0x0FFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3040, 0x9FFF))
_PUNCTUATION, _JOINT = 0, 1


def _folded_code(character: str) -> int:
    if character.isalnum() or unicodedata.category(character).startswith("M"):
        return ord(character.lower()[0])
    return _JOINT if character.isspace() or character in "-'’" else _PUNCTUATION


_FOLDED = np.array([_folded_code(chr(code)) for code in range(0x10000)], np.uint16)


class Stems(NamedTuple):
    hashes: Array
    spans: Array  # One for each text.
    holds: Array


@kernel
def stems_of(codes: Array, documents: Array, tokens: Array, words: Array, plain: bool) -> Stems:
    """In a language that es-kw cannot analyse, and with `plain`, each word stands for itself."""
    room = 2 * len(tokens)
    for document in documents:
        room += (document["end"] - document["start"]) * (plain or document["language"] < 0)
    hashes, size = np.empty(room, np.uint64), 0
    spans, holds = np.empty(len(documents), SPAN), np.zeros(len(documents), np.int64)
    for number in range(len(documents)):
        document, span = documents[number], spans[number]
        span["start"] = span["title_end"] = size
        if plain or document["language"] < 0:
            size += _add_words(hashes[size:], codes[document["start"] : document["title_end"]])
            span["title_end"] = size
            size += _add_words(hashes[size:], codes[document["title_end"] : document["end"]])
            span["end"], holds[number] = size, HAS_CONTENT_WORD * (size > span["start"])
            continue
        for at in range(document["first_token"], document["end_token"]):
            token = tokens[at]
            if token["gap"] > tok.LINE and size > span["start"]:
                hashes[size] = BREAK
                size += 1
            word = words[token["word"]]
            if token["word"] <= tok.ANY_NUMBER:
                hashes[size] = token["hash"]
                holds[number] |= HAS_CONTENT_WORD
            else:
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


@compiled
def _add_words(hashes: Array, codes: Array) -> int:
    """Hash each run of letters and digits in lower case. Returns how many hashes that wrote."""
    size, is_in_word = 0, False
    for code in codes:
        folded = _FOLDED[code] if code < len(_FOLDED) else code
        if folded > _JOINT:
            is_sign = False
            for first, last in _UNSPACED:
                is_sign |= first <= code <= last
            if is_sign or not is_in_word:
                hashes[size] = EMPTY
                size += 1
            hashes[size - 1], is_in_word = extend(hashes[size - 1], folded), not is_sign
            continue
        is_in_word = False
        if folded == _PUNCTUATION and size and hashes[size - 1] != BREAK:
            hashes[size] = BREAK
            size += 1
    return size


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
