"""A document's candidates: the tags that it mentions or hints at, and blend's keywords.

Matching a known vocabulary and ranking the matches follows Maui (Medelyan 2009) and Annif's MLLM.
The hints are a pruned Rocchio classifier.
"""

from typing import NamedTuple

import numpy as np

from es_kw.hashing import ABSENT, EMPTY, extend, look_up
from es_kw.jit import Array, Record, allocating, compiled, inlined
from es_kw.tagging.patterns import NO_TAG, Patterns, may_hold
from es_kw.tagging.stems import BREAK

CUES_PER_DOCUMENT = 60
_ASSOCIATED_TAGS = 12
NO_KEYWORD = -1

KEYWORD = np.dtype(
    [
        ("key", np.uint64),  # Its hash.
        ("score", np.float64),
        ("count", np.int64),
        ("length", np.int64),  # In words.
    ]
)
CANDIDATE = np.dtype(
    [
        ("tag", np.int32),
        ("keyword", np.int32),  # Its rank among blend's.
        ("count", np.int32),  # Of the tag's mentions,
        ("first", np.int32),  # and their places.
        ("last", np.int32),
        ("association", np.float32),
    ]
)


class Knowledge(NamedTuple):
    """A model's statistics, ready for look-ups."""

    tags: Array  # A TAG_SIGNALS for each.
    commonest: Array  # The tags that are candidates for every document.
    cue_table: Array  # From a stem to its cue.
    idf: Array
    link_starts: Array  # By cue, with one more at the end.
    links: Array
    closed: bool
    # Room to work in, by tag. Each is all zeros between two documents.
    row_of: Array  # A candidate's row, plus one.
    association: Array


@allocating
def find_candidates(
    text: Array,
    counts: Array,
    distinct: Array,
    keywords: Array,
    patterns: Patterns,
    known: Knowledge,
) -> Array:
    mentions = find_mentions(text, patterns)
    hinted = _associate(counts, distinct, known)
    room = min(len(mentions), len(known.tags)) + len(keywords)
    found, size = np.empty(room + _ASSOCIATED_TAGS + len(known.commonest), CANDIDATE), 0
    for at in range(len(mentions)):
        tag, place = mentions[at, 0], mentions[at, 1]
        if known.tags[tag]["is_tag"]:
            size = _add(found, size, tag, known.row_of)
            one = found[known.row_of[tag] - 1]
            if not one["count"]:
                one["first"] = place
            one["count"] += not one["count"] or place != one["last"]
            one["last"] = place
    for rank in range(len(keywords)):
        tag = look_up(patterns.by_key, keywords[rank]["key"])
        if tag != ABSENT and known.tags[tag]["is_tag"]:
            size = _add(found, size, tag, known.row_of)
            one = found[known.row_of[tag] - 1]
            if one["keyword"] == NO_KEYWORD:
                one["keyword"] = rank
        elif not known.closed:
            _start(found[size], NO_TAG, rank)
            size += 1
    for tag in hinted[highest(known.association[hinted], _ASSOCIATED_TAGS)]:
        if known.tags[tag]["is_tag"]:
            size = _add(found, size, tag, known.row_of)
    for tag in known.commonest[: len(hinted)]:  # A text with no cue at all is unlike the others.
        size = _add(found, size, tag, known.row_of)
    for one in found[:size]:
        if one["tag"] != NO_TAG:
            one["association"] = known.association[one["tag"]]
            known.row_of[one["tag"]] = 0
    for tag in hinted:
        known.association[tag] = 0
    return found[:size]


@inlined
def _add(found: Array, size: int, tag: int, row_of: Array) -> int:
    """Give the tag a row unless it has one. Returns the new size."""
    if row_of[tag]:
        return size
    _start(found[size], tag, NO_KEYWORD)
    row_of[tag] = size + 1
    return size + 1


@inlined
def _start(candidate: Record, tag: int, keyword: int) -> None:
    candidate["tag"], candidate["keyword"] = tag, keyword
    candidate["count"] = candidate["first"] = candidate["last"] = 0
    candidate["association"] = 0


@allocating
def find_mentions(text: Array, patterns: Patterns) -> Array:
    """A row of the tag and its place for each mention, in the order of the text."""
    mentions = np.empty((len(text), 2), np.int32)
    size = _fill_mentions(mentions, text, patterns)
    if size > len(mentions):
        mentions = np.empty((size, 2), np.int32)
        _fill_mentions(mentions, text, patterns)
    return mentions[:size]


@compiled
def _fill_mentions(mentions: Array, text: Array, patterns: Patterns) -> int:
    """Returns how many there are, even if they do not all fit."""
    size, rows = 0, patterns.rows
    for start in range(len(text)):
        if text[start] == BREAK:
            continue
        hashed = EMPTY
        for at in range(start, len(text)):
            hashed = extend(hashed, text[at])
            row = look_up(patterns.table, hashed) if may_hold(patterns.sieve, hashed) else ABSENT
            if row == ABSENT:
                break
            goes_on = rows[row]["tag"] == NO_TAG
            row += int(goes_on)
            while row < len(rows) and rows[row]["hash"] == hashed:
                if size < len(mentions):
                    mentions[size, 0], mentions[size, 1] = rows[row]["tag"], start
                size, row = size + 1, row + 1
            if not goes_on:
                break
    return size


@allocating
def _associate(counts: Array, distinct: Array, known: Knowledge) -> Array:
    """Add up what the text's best cues say for each tag. Returns the tags that got anything."""
    cues, weights, size = np.empty(len(distinct), np.int64), np.empty(len(distinct), np.float32), 0
    for stem in distinct:
        cue = look_up(known.cue_table, stem)
        if cue != ABSENT:
            cues[size], weights[size] = cue, np.sqrt(look_up(counts, stem)) * known.idf[cue]
            size += 1
    used = (
        np.arange(size) if size <= CUES_PER_DOCUMENT else highest(weights[:size], CUES_PER_DOCUMENT)
    )
    square, room = 0.0, 0
    for at in used:
        square += float(weights[at]) ** 2
        room += known.link_starts[cues[at] + 1] - known.link_starts[cues[at]]
    hinted, size = np.empty(room + 1, np.int64), 0
    association, links = known.association, known.links
    for at in used:
        weight = np.float32(weights[at] / np.sqrt(square))
        for link in links[known.link_starts[cues[at]] : known.link_starts[cues[at] + 1]]:
            tag = hinted[size] = np.uint32(link["tag"])
            size += int(association[tag] == 0)
            association[tag] += weight * link["weight"]
    return hinted[:size]


@allocating
def highest(values: Array, limit: int) -> Array:
    """The places of the highest values, best first. Ties go to the earlier."""
    places, best = np.empty(limit + 1, np.int64), np.empty(limit + 1, values.dtype)
    size, one = np.uint64(0), np.uint64(1)  # Unsigned, so that they index faster.
    for place in range(len(values)):
        value, at = values[place], size
        if size < limit:
            size += one
        elif value <= best[size - one]:
            continue
        while at and value > best[at - one]:
            places[at], best[at] = places[at - one], best[at - one]
            at -= one
        places[at], best[at] = place, value
    return places[:size]
