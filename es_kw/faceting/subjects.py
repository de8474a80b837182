"""How well a key would serve each hit's subject, with no subjects given.

A hit's subject is taken to be the fuzzy set of the hits that are like it. Likeness goes by words,
because "soft wheat" and "wheat export" are alike, and both mention "wheat".
"""

import math

import numpy as np

from es_kw.faceting.options import SIMILARITIES
from es_kw.faceting.sample import Floats, Ints, Sample
from es_kw.faceting.supermatrix import similarities
from es_kw.jit import Array, allocating, kernel
from es_kw.text.hashing import SLOT, code_points, hash_span, slot_count, slot_of

TELLING_KEYS = 10  # A hit's later keys add work and no accuracy.
FRAGMENT = 0.5  # The share of a word's uses that one phrase must have to stand for it.
_COSINE = SIMILARITIES.index("cosine")
_SPACE, _END = map(ord, " \0")


def subject_fit(sample: Sample, terms: Ints) -> tuple[Floats, Floats]:
    """Each term's F1 against each hit's subject, and the number of hits that mention each term."""
    codes = code_points("\0".join([*sample.keys, ""]))
    entries = sample.hit, sample.term, sample.tf
    return _fit(codes, entries, len(sample.keys), sample.hits, terms)


@kernel
def _fit(
    codes: Array, entries: tuple[Array, ...], keys: int, hits: int, terms: Array
) -> tuple[Array, Array]:
    hit, term, _ = entries
    words, offsets, distinct = _words(codes, keys)
    has_word, has_key = np.zeros((distinct, hits), np.bool_), np.zeros((keys, hits), np.bool_)
    place = 0
    for entry in range(len(hit)):
        place = place + 1 if entry and hit[entry] == hit[entry - 1] else 0
        has_key[term[entry], hit[entry]] = True
        if place < TELLING_KEYS:
            for at in range(offsets[term[entry]], offsets[term[entry] + 1]):
                has_word[words[at], hit[entry]] = True
    alike = _likeness(has_word)
    subject_sizes = alike.sum(axis=1)
    is_fragment = _fragments(entries, has_key, words, offsets)
    fit, mentioned = np.zeros((len(terms), hits)), np.zeros(len(terms))
    for row, key in enumerate(terms):
        first, last = words[offsets[key]], words[offsets[key + 1] - 1]
        for one in range(hits):
            if has_key[key, one] or (has_word[first, one] and has_word[last, one]):
                mentioned[row] += 1
                for other in range(hits):
                    fit[row, other] += alike[one, other]
        for other in range(hits):
            fit[row, other] *= 2 / (mentioned[row] + subject_sizes[other])
        if is_fragment[key]:
            fit[row] = 0
    return fit, mentioned


@allocating
def _fragments(entries: tuple[Array, ...], has_key: Array, words: Array, offsets: Array) -> Array:
    """Marks the single words that their hits mostly use in one phrase, as "palm" in "palm oil"."""
    hit, term, tf = entries
    keys = len(has_key)
    key_of = np.full(len(words), -1)
    for key in range(keys):
        if offsets[key + 1] - offsets[key] == 1:
            key_of[words[offsets[key]]] = key
    uses = np.zeros(len(words))  # Of each word of each key, in the hits that hold that word alone.
    for entry in range(len(hit)):
        for at in range(offsets[term[entry]], offsets[term[entry] + 1]):
            if key_of[words[at]] >= 0 and has_key[key_of[words[at]], hit[entry]]:
                uses[at] += tf[entry]
    is_fragment = np.zeros(keys, np.bool_)
    for at, word in enumerate(words):
        key = key_of[word]
        if key >= 0 and at != offsets[key] and uses[at] >= FRAGMENT * uses[offsets[key]]:
            is_fragment[key] = True
    return is_fragment


@allocating
def _words(codes: Array, keys: int) -> tuple[Array, Array, int]:
    """Key k has the words `words[offsets[k]:offsets[k + 1]]`, numbered from 0."""
    total = 0
    for code in codes:
        total += code in (_SPACE, _END)
    words, offsets = np.empty(total, np.int64), np.zeros(keys + 1, np.int64)
    table = np.zeros(slot_count(total), SLOT)
    start = count = distinct = key = 0
    for at in range(len(codes)):
        if codes[at] in (_SPACE, _END):
            hashed = hash_span(codes, start, at)
            slot = slot_of(table, hashed)
            if not slot["hash"]:
                slot["hash"], slot["value"], distinct = hashed, distinct, distinct + 1
            words[count], count, start = slot["value"], count + 1, at + 1
            if codes[at] == _END and key < keys:
                key += 1
                offsets[key] = count
    return words, offsets, distinct


@allocating
def _likeness(has_word: Array) -> Array:
    """The cosine between each two hits, over the words that several share, weighted by idf."""
    distinct, hits = has_word.shape
    df, entries = np.zeros(distinct), 0
    for word in range(distinct):
        for one in range(hits):
            df[word] += has_word[word, one]
        entries += int(df[word])
    hit, term, idf = np.empty(entries, np.int64), np.empty(entries, np.int64), np.empty(entries)
    size = 0
    for word in range(distinct):
        for one in range(hits if df[word] > 1 else 0):
            if has_word[word, one]:
                hit[size], term[size], idf[size] = one, word, math.log(hits / df[word])
                size += 1
    return similarities(hit[:size], term[:size], idf[:size], hits, distinct, _COSINE)
