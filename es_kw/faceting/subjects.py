"""The hits' subjects, with none given: which hits are alike, and which mention each key.

Both go by words, because "soft wheat" and "wheat export" are alike, and both mention "wheat".
"""

from typing import NamedTuple

import numpy as np

from es_kw.faceting.sample import Floats, Ints, Sample
from es_kw.hashing import SLOT, code_points, hash_span, slot_count, slot_of
from es_kw.jit import Array, allocating, compiled, kernel

# Two hits are copies if they share this much of the longer one's keys, and at least this many.
COPY_SHARE, COPY_KEYS = 0.7, 6
_SPACE, _HYPHEN, _END, _PLURAL = map(ord, " -\0s")
_SHORTEST_PLURAL = 4


class Mentions(NamedTuple):
    """Of the terms that several hits mention. A hit does if one of its keys contains the term."""

    terms: Ints
    hits: Floats  # A row of 0 and 1 for each of those terms.
    in_one_phrase: Floats  # The largest share of those hits that one longer key has.
    words: Floats  # A row for each word that several hits share: its weight in each hit.


def mentions(sample: Sample, place_weights: Floats) -> Mentions:
    """`place_weights` has each entry's weight in its hit."""
    codes = code_points("\0".join([*sample.keys, ""]))
    entries = sample.hit, sample.term, place_weights
    return Mentions(*_mentions(codes, entries, sample.df, sample.hits))


def likeness(words: Floats) -> Floats:
    """Between each two hits: the mean of how alike their words are, and their neighbours.

    Two snippets on one subject may share no word, yet resemble the same other snippets.
    """
    hits = words.shape[1]
    weighted = words * np.log((hits + 1) / (words > 0).sum(axis=1))[:, np.newaxis]
    by_words = _cosines(weighted)
    return (by_words + _cosines(by_words) ** 2) / 2


def _cosines(columns: Floats) -> Floats:
    products: Floats = columns.T.dot(columns)
    _normalise(products)
    return products


@kernel
def _normalise(products: Array) -> None:
    """Turn inner products into cosines. A hit with no shared word is like itself alone."""
    scales = np.zeros(len(products))
    for row in range(len(products)):
        if products[row, row]:
            scales[row] = 1 / np.sqrt(products[row, row])
    for row in range(len(products)):
        for column in range(len(products)):
            products[row, column] *= scales[row] * scales[column]
        products[row, row] = 1


@kernel
def copies(hit: Array, term: Array, lengths: Array, terms: int) -> Array:
    """For each hit, the number of hits that are nearly the same text, itself included."""
    shared = np.zeros((len(lengths), len(lengths)))
    latest, earlier = np.full(terms, -1), np.empty(len(hit), np.int64)  # Entries of the same term.
    for entry in range(len(hit)):
        other = earlier[entry] = latest[term[entry]]
        latest[term[entry]] = entry
        while other >= 0:
            shared[hit[entry], hit[other]] += 1
            other = earlier[other]
    found = np.ones(len(lengths))
    for one in range(len(lengths)):
        for other in range(one):
            if shared[one, other] >= max(COPY_SHARE * max(lengths[one], lengths[other]), COPY_KEYS):
                found[one] += 1
                found[other] += 1
    return found


@kernel
def _mentions(
    codes: Array, entries: tuple[Array, ...], df: Array, hits: int
) -> tuple[Array, Array, Array, Array]:
    hit, term, weight = entries
    words, offsets, distinct = _words(codes, len(df))
    # The keys that begin with each word, as a linked list.
    first_key, next_key = np.full(distinct, -1), np.empty(len(df), np.int64)
    for key in range(len(df)):
        next_key[key], first_key[words[offsets[key]]] = first_key[words[offsets[key]]], key
    is_mentioned, word_weights = (
        np.zeros((len(df), hits), np.bool_),
        np.zeros((distinct, hits), np.float32),
    )
    mentioners, word_df = np.zeros(len(df)), np.zeros(distinct)
    longer_df = np.zeros(len(df))
    for entry in range(len(hit)):
        one, end = hit[entry], offsets[term[entry] + 1]
        for at in range(offsets[term[entry]], end):
            word_df[words[at]] += word_weights[words[at], one] == 0
            word_weights[words[at], one] = max(word_weights[words[at], one], weight[entry])
            key = first_key[words[at]]
            while key >= 0:
                if _stands_at(words, offsets[key], offsets[key + 1], at, end):
                    mentioners[key] += not is_mentioned[key, one]
                    is_mentioned[key, one] = True
                    if offsets[key + 1] - offsets[key] < end - offsets[term[entry]]:
                        longer_df[key] = max(longer_df[key], df[term[entry]])
                key = next_key[key]
    terms = np.flatnonzero(mentioners > 1)
    shares = np.empty(len(terms))
    for row in range(len(terms)):
        shares[row] = longer_df[terms[row]] / mentioners[terms[row]]
    return (
        terms,
        _rows(is_mentioned, terms),
        shares,
        _rows(word_weights, np.flatnonzero(word_df > 1)),
    )


@compiled
def _stands_at(words: Array, start: int, end: int, at: int, limit: int) -> bool:
    """Whether `words[start:end]` come again at `at`, and before `limit`."""
    is_same = at + end - start <= limit
    for step in range(end - start):
        is_same = is_same and words[start + step] == words[at + step]
    return is_same


@allocating
def _rows(matrix: Array, wanted: Array) -> Array:
    rows = np.empty((len(wanted), matrix.shape[1]))
    for row in range(len(wanted)):
        for column in range(matrix.shape[1]):
            rows[row, column] = matrix[wanted[row], column]
    return rows


@allocating
def _words(codes: Array, keys: int) -> tuple[Array, Array, int]:
    """Key k has the words `words[offsets[k]:offsets[k + 1]]`, numbered from 0."""
    total = 0
    for code in codes:
        total += code in (_SPACE, _HYPHEN, _END)
    words, offsets = np.empty(total, np.int64), np.zeros(keys + 1, np.int64)
    table = np.zeros(slot_count(total), SLOT)
    start = count = distinct = key = 0
    for at in range(len(codes)):
        if codes[at] in (_SPACE, _HYPHEN, _END):
            # A modifier or a name keeps its plural in a key: "exports office".
            is_plural = at - start >= _SHORTEST_PLURAL and codes[at - 1] == _PLURAL
            hashed = hash_span(codes, start, at - is_plural)
            slot = slot_of(table, hashed)
            if not slot["hash"]:
                slot["hash"], slot["value"], distinct = hashed, distinct, distinct + 1
            words[count], count, start = slot["value"], count + 1, at + 1
            if codes[at] == _END and key < keys:
                key += 1
                offsets[key] = count
    return words, offsets, distinct
