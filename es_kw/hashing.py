"""64-bit hashes that stand for words and phrases, and tables keyed by them.

A hash depends on the characters alone, so no result depends on what a process has seen before.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from es_kw.jit import Array, compiled, inlined, kernel

Hash = Any  # np.uint64
EMPTY = np.uint64(0x243F6A8885A308D3)  # The hash of nothing.
ABSENT = -1
SLOT = np.dtype([("hash", np.uint64), ("value", np.int64)])

_ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)
_NEWLINE = ord("\n")


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


def text_of(codes: Array) -> str:
    return str(codes.data, "utf-32-le")


@compiled
def extend(hashed: Hash, value: Any) -> Hash:
    """The hash of a sequence with one more value at its end."""
    product = (hashed ^ np.uint64(value)) * _ODD
    return product ^ (product >> _HALF)


@inlined
def hash_span(codes: Array, start: int, end: int) -> Hash:
    hashed = EMPTY
    for at in range(start, end):
        hashed = extend(hashed, codes[np.uint64(at)])
    return hashed


@compiled
def slot_count(entries: int) -> int:
    """A power of two that leaves the table at most half full."""
    slots = 8
    while slots < 2 * entries:
        slots *= 2
    return slots


@inlined
def slot_of(table: Array, hashed: Hash) -> Any:
    """The slot that holds the hash, or the free one where it belongs."""
    mask = np.uint64(len(table) - 1)
    at = hashed & mask
    while table[at]["hash"] != hashed and table[at]["hash"] != 0:
        at = (at + np.uint64(1)) & mask
    return table[at]


@inlined
def look_up(table: Array, hashed: Hash) -> int:
    slot = slot_of(table, hashed)
    return int(slot["value"]) if slot["hash"] else ABSENT


@kernel
def table_of(hashes: Array, values: Array, capacity: int) -> Array:
    table = np.zeros(slot_count(capacity), SLOT)
    for at in range(len(hashes)):
        slot = slot_of(table, hashes[at])
        slot["hash"], slot["value"] = hashes[at], values[at]
    return table


@kernel
def line_table(codes: Array) -> tuple[Array, Array]:
    """A table from the hash of each line to its number, and where each line starts."""
    lines = 0
    for code in codes:
        lines += code == _NEWLINE
    table, starts = np.zeros(slot_count(lines), SLOT), np.zeros(lines + 1, np.int32)
    hashed, line = EMPTY, 0
    for at in range(len(codes)):
        if codes[at] == _NEWLINE:
            slot = slot_of(table, hashed)
            slot["hash"], slot["value"] = hashed, line
            hashed, line = EMPTY, line + 1
            starts[line] = at + 1
        else:
            hashed = extend(hashed, codes[at])
    return table, starts


def phrase_table(phrases: Iterable[str], values: Array) -> Array:
    """A table keyed by the hash of each phrase's sequence of word hashes."""
    hashes = _phrase_hashes(code_points("\n".join(phrases) + "\n"), len(values))
    return table_of(hashes, values.astype(np.int64), len(values))


@kernel
def _phrase_hashes(codes: Array, count: int) -> Array:
    hashes = np.empty(count, np.uint64)
    phrase, start, found = EMPTY, 0, 0
    for at in range(len(codes)):
        if codes[at] in (ord(" "), ord("\n")):
            phrase, start = extend(phrase, hash_span(codes, start, at)), at + 1
        if codes[at] == ord("\n") and found < count:
            hashes[found] = phrase
            phrase, found = EMPTY, found + 1
    return hashes
