"""The sequences of stems by which a text mentions a tag."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from es_kw.hashing import EMPTY, Hash, code_points, extend, table_of
from es_kw.jit import Array, compiled, inlined, kernel
from es_kw.languages import DEFAULT
from es_kw.markup.blocks import Block, Role
from es_kw.options import Options
from es_kw.tagging.model import Tag
from es_kw.tagging.stems import BREAK, HAS_CONTENT_WORD, HAS_USERS_STOP_WORD, Stems, stems_of
from es_kw.text.analysis import TextAnalysis

NO_TAG = -1
PATTERN = np.dtype([("hash", np.uint64), ("tag", np.int64)])
MOST_WORDS = 4  # Of a tag, that are also looked for one by one.

_LONGEST_PATTERN = 32
_SIEVE_BITS = 21  # 256 KB
_SIEVE_SHIFT = np.uint64(64 - _SIEVE_BITS)
_LONGEST_ACRONYM = 5
_JOINTS = re.compile(r"[-_/\s]+")
_QUALIFIER = re.compile(r"\s*\(.*\)$")  # "Mercury (planet)"
_NEWLINE = ord("\n")
_IGNORED_IN_KEYS = tuple(map(ord, " -_"))


class Patterns(NamedTuple):
    table: Array  # From a hash to its first row.
    sieve: Array  # A bit for each hash in the table, which is too large for the processor's cache.
    rows: Array  # Sorted by hash. The start of a longer pattern has a row with NO_TAG.
    by_key: Array  # From the hash of a keyword's key to the tag that it names.
    words: Array  # For each tag, its first stems and then BREAK.
    is_stopped: Array  # For each tag, whether it holds one of the user's stop words.


def patterns_of(tags: Sequence[Tag], languages: Sequence[str | None], options: Options) -> Patterns:
    names = [(name, at) for at, tag in enumerate(tags) for name in (tag.key, *tag.spellings)]
    variants = [(variant, at) for name, at in names for variant in _variants(name)]
    owners = np.array([at for _, at in variants], np.int64)
    texts = [[Block(Role.PROSE, variant)] for variant, _ in variants]
    words, is_stopped = np.zeros((len(tags), MOST_WORDS), np.uint64), np.zeros(len(tags), bool)
    found = [np.zeros(1, PATTERN)]
    found[0]["tag"] = NO_TAG
    for language in languages if tags else ():
        batch = TextAnalysis(replace(options, lang=language or DEFAULT.code)).analyse(texts)
        stems = stems_of(*batch[:4], language is None)
        is_stopped[owners[stems.holds & HAS_USERS_STOP_WORD > 0]] = True
        found.append(_rows(stems, owners, words))
    rows = np.concatenate(found)
    rows = rows[np.lexsort((rows["tag"], rows["hash"]))]
    rows = rows[np.r_[True, rows[1:] != rows[:-1]]]
    hashes, firsts = np.unique(rows["hash"], return_index=True)
    # Later entries win, and a tag's own key must win over another's synonym.
    names += [(tag.key, at) for at, tag in enumerate(tags)]
    return Patterns(
        table_of(hashes, firsts, len(hashes)),
        _sieve(hashes),
        rows,
        key_table(names),
        words,
        is_stopped,
    )


def _sieve(hashes: Array) -> Array:
    bits = np.zeros(1 << _SIEVE_BITS, bool)
    bits[hashes >> _SIEVE_SHIFT] = True
    return np.packbits(bits, bitorder="little")


@inlined
def may_hold(sieve: Array, hashed: Hash) -> bool:
    bit = hashed >> _SIEVE_SHIFT
    return bool(sieve[bit >> np.uint64(3)] >> (bit & np.uint64(7)) & np.uint64(1))


def _variants(name: str) -> list[str]:
    """The first one has the words apart."""
    parts = _JOINTS.split(_QUALIFIER.sub("", name))
    spaced = " ".join(parts)
    variants = [spaced, name]
    if spaced.count(", ") == 1:  # A thesaurus writes "cells, cultured".
        variants.append(" ".join(reversed(spaced.split(", "))))
    elif len(parts) == 2:
        variants.append("-".join(parts))
    elif len(name) <= _LONGEST_ACRONYM:
        variants.append(name.upper())
    return list(dict.fromkeys(variants))


@kernel
def _rows(stems: Stems, owners: Array, words: Array) -> Array:
    """Also fills in the words of each tag that has none yet."""
    rows, size = np.empty(len(stems.hashes), PATTERN), 0
    for number in range(len(owners)):
        pattern = stems.hashes[stems.spans[number]["start"] : stems.spans[number]["end"]]
        if not stems.holds[number] & HAS_CONTENT_WORD or len(pattern) > _LONGEST_PATTERN:
            continue
        own = words[owners[number]]
        hashed, filled = EMPTY, 0 if own[0] == BREAK else MOST_WORDS
        for stem in pattern:
            hashed = extend(hashed, stem)
            rows[size]["hash"], rows[size]["tag"] = hashed, NO_TAG
            size += 1
            if stem != BREAK and filled < MOST_WORDS:
                own[filled] = stem
                filled += 1
        rows[size - 1]["tag"] = owners[number]
    return rows[:size]


def key_table(entries: Sequence[tuple[str, int]]) -> Array:
    """From the hash of each key to its number."""
    lines = code_points("".join(f"{key}\n" for key, _ in entries))
    numbers = np.array([number for _, number in entries], np.int64)
    return table_of(_line_hashes(lines, len(entries)), numbers, len(entries))


@kernel
def _line_hashes(lines: Array, count: int) -> Array:
    hashes, at = np.empty(count, np.uint64), 0
    for number in range(count):
        hashes[number], at = hash_key(lines, at)
    return hashes


@compiled
def hash_key(lines: Array, at: int) -> tuple[Hash, int]:
    """A hash that "food-safety" and "food safety" share, and where the next line starts."""
    hashed = EMPTY
    while lines[at] != _NEWLINE:
        if lines[at] not in _IGNORED_IN_KEYS:
            hashed = extend(hashed, lines[at])
        at += 1
    return hashed, at + 1
