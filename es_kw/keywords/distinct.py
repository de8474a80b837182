"""Choosing the best candidates so that none repeats another."""

import math

import numpy as np

from es_kw.jit import Array, Record, compiled
from es_kw.keywords.phrases import Phrases
from es_kw.text.hashing import EMPTY, Hash, extend

# In log odds, for a phrase that holds a chosen one or is held by it.
NESTING_PENALTY = 1.0
_NEWLINE = ord("\n")
_IGNORED = tuple(map(ord, "-‐.' ・"))


@compiled
def choose_distinct(
    rows: Array,
    logits: Array,
    candidates: Phrases,
    tokens: Array,
    words: Array,
    spellings: Array,
    top: int,
) -> tuple[Array, Array]:
    """The chosen rows, best first, and each one's chance of being a keyword."""
    table = candidates.table
    stem_bits, signatures = np.zeros(len(rows), np.uint64), np.zeros((top, 2), np.uint64)
    for at in range(len(rows)):
        phrase = table[rows[at]]
        for place in range(phrase["start"], phrase["start"] + phrase["length"]):
            stem_bits[at] |= np.uint64(1) << (words[tokens[place]["word"]]["stem"] & np.uint64(63))
    chosen, scores = np.empty(top, np.int64), np.empty(top)
    size = 0
    while size < top:
        leader, highest = -1, -np.inf
        for at in range(len(rows)):
            if logits[at] > highest:
                leader, highest = at, logits[at]
        if leader < 0:
            break
        logits[leader] = -np.inf
        phrase = table[rows[leader]]
        stems, letters = _signatures(phrase, tokens, words, spellings)
        is_repeat = False
        for earlier in range(size):
            is_repeat |= signatures[earlier, 0] == stems or signatures[earlier, 1] == letters
        if is_repeat:
            continue
        signatures[size, 0], signatures[size, 1] = stems, letters
        chosen[size], scores[size] = rows[leader], 1 / (1 + math.exp(-highest))
        size += 1
        for at in range(len(rows)):
            shared = stem_bits[at] & stem_bits[leader]
            if shared == stem_bits[at] or shared == stem_bits[leader]:
                logits[at] -= _penalty(table[rows[at]], phrase, tokens, words)
    return chosen[:size], scores[:size]


@compiled
def _signatures(phrase: Record, tokens: Array, words: Array, spellings: Array) -> tuple[Hash, Hash]:
    """Hashes that are equal for the same stems in any order, and for "e-mail" and "email"."""
    stems, letters = np.uint64(0), EMPTY
    for place in range(phrase["start"], phrase["start"] + phrase["length"]):
        word = words[tokens[place]["word"]]
        if tokens[place]["nominal"]:
            stems += word["stem"]
        at = word["singular_start"]
        while spellings[at] != _NEWLINE:
            if spellings[at] not in _IGNORED:
                letters = extend(letters, spellings[at])
            at += 1
    return stems, letters


@compiled
def _penalty(phrase: Record, chosen: Record, tokens: Array, words: Array) -> float:
    inner, outer = (phrase, chosen) if phrase["length"] < chosen["length"] else (chosen, phrase)
    for place in range(inner["start"], inner["start"] + inner["length"]):
        stem, is_shared = words[tokens[place]["word"]]["stem"], False
        for other in range(outer["start"], outer["start"] + outer["length"]):
            is_shared |= words[tokens[other]["word"]]["stem"] == stem
        if not is_shared:
            return 0.0
    # The shorter never stands alone, so the two are one mention.
    return np.inf if inner["count"] <= outer["count"] else NESTING_PENALTY
