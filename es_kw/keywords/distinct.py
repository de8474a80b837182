"""Choosing the best candidates so that none repeats another."""

import math

import numpy as np

from es_kw.jit import Array, Record, allocating, compiled
from es_kw.keywords.phrases import Phrases
from es_kw.text.hashing import EMPTY, Hash, extend
from es_kw.text.tokens import ALL_CAPITALS, MORPHEME, NAMELIKE

_PENALTY_INSIDE_CHOSEN = 0.15  # In log odds.
_SAME_MENTIONS = 0.8  # The share of a phrase's uses that make it a fragment of a longer one.
_NEWLINE = ord("\n")
_IGNORED = tuple(map(ord, "-‐.' ・"))


@allocating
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
        for at in range(len(rows)):
            may_hold = (
                stem_bits[at] & stem_bits[leader] == stem_bits[leader] and logits[at] > -np.inf
            )
            if may_hold and _completes(table[rows[at]], table[rows[leader]], tokens, words):
                logits[leader], leader = -np.inf, at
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
def _holds(outer: Record, inner: Record, tokens: Array, words: Array) -> bool:
    for place in range(inner["start"], inner["start"] + inner["length"]):
        stem, is_shared = words[tokens[place]["word"]]["stem"], False
        for other in range(outer["start"], outer["start"] + outer["length"]):
            is_shared |= words[tokens[other]["word"]]["stem"] == stem
        if not is_shared:
            return False
    return True


@compiled
def _completes(outer: Record, inner: Record, tokens: Array, words: Array) -> bool:
    """Whether the outer phrase is what the inner one stands for, and so takes its place."""
    if outer["length"] <= inner["length"] or not _holds(outer, inner, tokens, words):
        return False
    if outer["count"] >= max(inner["count"], 2):
        return True
    first, last = tokens[outer["start"]], tokens[outer["start"] + 1]
    given, family = words[first["word"]], words[last["word"]]
    is_surname = (
        outer["length"] == 2 and words[tokens[inner["start"]]["word"]]["form"] == family["form"]
    )
    is_given = given["proper"] or not given["senses"]
    is_name = is_given and (family["proper"] or not family["senses"])
    is_person = given["place"] + given["adjective"] + family["place"] < 50
    are_capitalised = first["flags"] & last["flags"] & NAMELIKE
    are_plain_words = not (first["flags"] | last["flags"]) & (MORPHEME | ALL_CAPITALS)
    return bool(is_surname and is_name and is_person and are_capitalised and are_plain_words)


@compiled
def _penalty(phrase: Record, chosen: Record, tokens: Array, words: Array) -> float:
    inner, outer = (phrase, chosen) if phrase["length"] < chosen["length"] else (chosen, phrase)
    if not _holds(outer, inner, tokens, words):
        return 0.0
    if outer["count"] >= _SAME_MENTIONS * inner["count"]:
        return np.inf
    first, last = tokens[outer["start"]], tokens[outer["start"] + outer["length"] - 1]
    is_name = first["flags"] & last["flags"] & NAMELIKE and outer["head"] == outer["length"] - 1
    if is_name and outer["start"] <= inner["start"] < outer["start"] + outer["length"]:
        return np.inf  # "Taylor", first met in "Elizabeth Taylor".
    return _PENALTY_INSIDE_CHOSEN if phrase["length"] < chosen["length"] else 0.0
