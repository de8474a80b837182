"""Counting phrases. Token numbers here and in the other kernels count from a document's start."""

from typing import NamedTuple

import numpy as np

from es_kw.jit import Array, Record, allocating, compiled
from es_kw.text.hashing import Hash, slot_count

OCCURRENCE = np.dtype(
    [
        ("hash", np.uint64),
        ("start", np.int32),
        ("length", np.int16),
        ("head", np.int16),  # The word, counted from its start, that takes the plural.
    ]
)
PHRASE = np.dtype([("count", np.int32), ("first_occurrence", np.int32), *OCCURRENCE.descr])


class Phrases(NamedTuple):
    table: Array  # In the order of first occurrence.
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


@allocating
def best(scores: Array, table: Array, limit: int) -> Array:
    """The rows of the highest scores, best first. Ties go to the more frequent, then the earlier.

    A row whose score is minus infinity is never chosen.
    """
    rows = np.empty(limit + 1, np.int64)
    size = 0
    for row in range(len(scores)):
        score, count = scores[row], table[row]["count"]
        if score == -np.inf:
            continue
        at = size
        while at and (
            score > scores[rows[at - 1]]
            or (score == scores[rows[at - 1]] and count > table[rows[at - 1]]["count"])
        ):
            rows[at] = rows[at - 1]
            at -= 1
        rows[at] = row
        size = min(size + 1, limit)
    return rows[:size]
