"""Choosing the best candidates so that none repeats another."""

import math

import numpy as np

from es_kw.hashing import EMPTY, Hash, extend
from es_kw.jit import Array, Record, allocating, compiled
from es_kw.keywords.phrases import Phrases, is_compound, tokens_of
from es_kw.text.tokens import ALL_CAPITALS, MORPHEME, NAMELIKE

_PENALTY_INSIDE_CHOSEN = 0.15  # In log odds: enough to break a near tie in favour of variety.
# A segmenter cuts a compound into many pieces, and people seldom choose both a piece and the whole.
# The value scored best on the Japanese set.
_PENALTY_NESTED_MORPHEMES = 0.8
# If a longer phrase accounts for this share of a phrase's uses, only one of the two is kept.
_SAME_MENTIONS = 0.8
_NEAR_TIE = 1.0  # In log odds. Up to this, held-out F1 is the same whichever is taken.
_LIKELY_PERCENT = 50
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
    signatures = np.zeros((top, 2), np.uint64)
    # One of 64 bits for each stem. A phrase can hold another only if it has all of the other's.
    stem_bits = np.zeros(len(rows), np.uint64)
    for at in range(len(rows)):
        phrase = table[rows[at]]
        for place in tokens_of(phrase):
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
            if may_hold and _completes(
                table[rows[at]], table[rows[leader]], highest - logits[at], tokens, words
            ):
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
    for place in tokens_of(phrase):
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
    """Whether the outer phrase has every stem of the inner one."""
    for place in tokens_of(inner):
        stem, is_shared = words[tokens[place]["word"]]["stem"], False
        for other in tokens_of(outer):
            is_shared |= words[tokens[other]["word"]]["stem"] == stem
        if not is_shared:
            return False
    return True


@compiled
def _completes(outer: Record, inner: Record, lead: float, tokens: Array, words: Array) -> bool:
    """Whether the outer phrase is what the inner one stands for, and so takes its place.

    `lead` is the log odds by which the inner one is ahead.
    """
    if outer["length"] <= inner["length"] or not _holds(outer, inner, tokens, words):
        return False
    # One shared mention is weak evidence, so then the two must be nearly tied: "harbour seal".
    is_tied_word = inner["length"] == 1 and lead < _NEAR_TIE and is_compound(outer)
    if outer["count"] >= inner["count"] and (outer["count"] > 1 or is_tied_word):
        return True
    return _is_full_name(outer, inner, tokens, words)


@compiled
def _is_full_name(outer: Record, inner: Record, tokens: Array, words: Array) -> bool:
    """Whether the outer phrase is a person's given name and surname, and the inner the surname."""
    first, last = tokens[outer["start"]], tokens[outer["start"] + 1]
    given, family = words[first["word"]], words[last["word"]]
    is_surname = (
        outer["length"] == 2 and words[tokens[inner["start"]]["word"]]["form"] == family["form"]
    )
    is_given = given["proper"] or not given["senses"]
    is_name = is_given and (family["proper"] or not family["senses"])
    is_person = (
        int(given["place"]) + int(given["adjective"]) + int(family["place"]) < _LIKELY_PERCENT
    )
    are_capitalised = first["flags"] & last["flags"] & NAMELIKE
    are_plain_words = not (first["flags"] | last["flags"]) & (MORPHEME | ALL_CAPITALS)
    return bool(is_surname and is_name and is_person and are_capitalised and are_plain_words)


@compiled
def _penalty(phrase: Record, chosen: Record, tokens: Array, words: Array) -> float:
    """The log odds that a phrase loses for holding a chosen one, or for being inside it."""
    inner, outer = (phrase, chosen) if phrase["length"] < chosen["length"] else (chosen, phrase)
    if not _holds(outer, inner, tokens, words):
        return 0.0
    if outer["count"] >= _SAME_MENTIONS * inner["count"]:
        return np.inf
    first, last = tokens[outer["start"]], tokens[outer["start"] + outer["length"] - 1]
    is_name = first["flags"] & last["flags"] & NAMELIKE and is_compound(outer)
    if is_name and outer["start"] <= inner["start"] < outer["start"] + outer["length"]:
        return np.inf  # "Taylor", first met in "Elizabeth Taylor".
    if first["flags"] & MORPHEME:
        return _PENALTY_NESTED_MORPHEMES
    return _PENALTY_INSIDE_CHOSEN if phrase["length"] < chosen["length"] else 0.0
