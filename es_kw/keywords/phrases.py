"""Counting phrases. Token numbers here and in the other kernels count from a document's start."""

import math
from typing import NamedTuple

import numpy as np

from es_kw.hashing import Hash, slot_count
from es_kw.jit import Array, Record, allocating, compiled, inlined

OCCURRENCE = np.dtype(
    [
        ("hash", np.uint64),
        ("start", np.int32),
        ("length", np.int16),
        ("head", np.int16),  # The word, counted from its start, that takes the plural.
    ]
)
PHRASE = np.dtype([("count", np.int32), ("first_occurrence", np.int32), *OCCURRENCE.descr])
_LOGS = np.log(np.maximum(np.arange(4096), 1))


class Phrases(NamedTuple):
    table: Array  # A PHRASE each, which describes its first occurrence.
    starts: Array  # The first token of each occurrence: by phrase, then in text order.
    phrase_of: Array  # For each occurrence as given.


@compiled
def note(occurrence: Record, hashed: Hash, start: int, length: int, head: int) -> None:
    occurrence["hash"], occurrence["start"] = hashed, start
    occurrence["length"], occurrence["head"] = length, head


@allocating
def group(occurrences: Array) -> Phrases:
    slots = np.zeros(slot_count(len(occurrences)), np.uint32)  # A phrase's row, plus one.
    mask, one = np.uint64(len(slots) - 1), np.uint64(1)
    table = np.empty(len(occurrences), PHRASE)
    phrase_of = np.empty(len(occurrences), np.uint32)
    distinct = 0
    for at in range(len(occurrences)):
        found = occurrences[at]
        slot = found["hash"] & mask
        while slots[slot] and table[slots[slot] - one]["hash"] != found["hash"]:
            slot = (slot + one) & mask
        if not slots[slot]:
            note(table[distinct], found["hash"], found["start"], found["length"], found["head"])
            table[distinct]["count"] = 0
            distinct += 1
            slots[slot] = distinct
        phrase_of[at] = slots[slot] - one
        table[phrase_of[at]]["count"] += 1
    end = 0
    for row in range(distinct):
        end += table[row]["count"]
        table[row]["first_occurrence"] = end
    starts = np.empty(len(occurrences), np.int32)
    for at in range(len(occurrences) - 1, -1, -1):
        phrase = table[phrase_of[at]]
        phrase["first_occurrence"] -= 1
        starts[phrase["first_occurrence"]] = occurrences[at]["start"]
    return Phrases(table[:distinct], starts, phrase_of)


@compiled
def occurrences_of(phrase: Record) -> range:
    """Its places in `Phrases.starts`."""
    return range(phrase["first_occurrence"], phrase["first_occurrence"] + phrase["count"])


@compiled
def tokens_of(phrase: Record) -> range:
    """The tokens of its first occurrence."""
    return range(phrase["start"], phrase["start"] + phrase["length"])


@inlined
def is_compound(phrase: Record) -> bool:
    """Whether it has several words and ends in its head, unlike "rate of return"."""
    return bool(phrase["length"] > 1 and phrase["head"] == phrase["length"] - 1)


@compiled
def log_count(count: int) -> float:
    """The logarithm, from a table if it can be; 0 for a count of 0."""
    return float(_LOGS[count]) if count < len(_LOGS) else math.log(count)


@allocating
def best(scores: Array, table: Array, limit: int) -> Array:
    """The rows of the highest scores, best first. Ties go to the more frequent, then the earlier.

    A row whose score is minus infinity is never chosen.
    """
    rows = np.empty(limit + 1, np.int64)
    size = 0
    for row in range(len(scores)):
        if scores[row] == -np.inf:
            continue
        at = size
        while at and _outranks(row, rows[at - 1], scores, table):
            rows[at] = rows[at - 1]
            at -= 1
        rows[at] = row
        size = min(size + 1, limit)
    return rows[:size]


@inlined
def _outranks(row: int, other: int, scores: Array, table: Array) -> bool:
    if scores[row] != scores[other]:
        return bool(scores[row] > scores[other])
    if table[row]["count"] != table[other]["count"]:
        return bool(table[row]["count"] > table[other]["count"])
    return bool(table[row]["start"] < table[other]["start"])
