"""Single nouns of the best phrases, so that a filter on "wheat" finds "soft wheat" too.

A list of more than ten keywords has one at every other place past the tenth.
"""

import math

import numpy as np

from es_kw.jit import Array, Record, allocating, compiled
from es_kw.keywords.candidates import LONGEST_CANDIDATE
from es_kw.languages.words import CONTENT
from es_kw.text.hashing import EMPTY, extend
from es_kw.text.tokens import NAMELIKE

LEADING = 10
_RARE_ZIPF, _GENERIC_ZIPF = 35, 56
_NOUN = np.dtype([("hash", np.uint64), ("worth", np.float64), ("row", np.int64)])


@allocating
def with_broader_words(
    rows: Array, scores: Array, table: Array, tokens: Array, words: Array, top: int
) -> tuple[Array, Array]:
    """Each added word takes the score of the keyword before it."""
    if top <= LEADING:
        return rows, scores
    nouns = _nouns_of(rows[:LEADING], scores, table, tokens, words)
    merged, merged_scores = np.empty(top, np.int64), np.empty(top)
    is_listed = np.zeros(len(table), np.bool_)
    size = taken = 0
    while size < top:
        noun = nouns[0]
        for other in nouns:
            if other["worth"] > noun["worth"]:
                noun = other
        is_due = (size >= LEADING and size % 2 == 0) or taken == len(rows)
        if is_due and noun["worth"] > 0:
            row, score, noun["worth"] = noun["row"], merged_scores[size - 1], 0
        elif taken < len(rows):
            row, score, taken = rows[taken], scores[taken], taken + 1
        else:
            break
        if not is_listed[row]:
            merged[size], merged_scores[size], is_listed[row] = row, score, True
            size += 1
    return merged[:size], merged_scores[:size]


@allocating
def _nouns_of(rows: Array, scores: Array, table: Array, tokens: Array, words: Array) -> Array:
    """The nouns of these phrases that occur more than once, and a last, empty entry."""
    nouns, size = np.zeros(LEADING * LONGEST_CANDIDATE + 1, _NOUN), 0
    for at in range(len(rows)):
        phrase = table[rows[at]]
        for place in range(phrase["start"], phrase["start"] + phrase["length"]):
            word = words[tokens[place]["word"]]
            if phrase["length"] > 1 and _stands_alone(tokens[place], word):
                nouns[size]["hash"] = extend(EMPTY, word["singular"])
                nouns[size]["worth"] = scores[at] * (_GENERIC_ZIPF - max(word["zipf"], _RARE_ZIPF))
                size += 1
    found, distinct = np.zeros(len(nouns), _NOUN), 0
    for row in range(len(table)):
        if table[row]["length"] == 1 and table[row]["count"] > 1:
            worth = 0.0
            for at in range(size):
                if nouns[at]["hash"] == table[row]["hash"]:
                    worth += nouns[at]["worth"]
            if worth > 0:
                found[distinct]["row"] = row
                found[distinct]["worth"] = worth * math.sqrt(table[row]["count"])
                distinct += 1
    return found[: distinct + 1]


@compiled
def _stands_alone(token: Record, word: Record) -> bool:
    """Half a name does not, unless it is a place; nor does an adjective or one kanji."""
    is_noun = token["kind"] == CONTENT and token["noun"] >= 50 and token["end"] - token["start"] > 1
    is_place = word["place"] > 50 and word["proper"]
    return bool(is_noun and (is_place or not token["flags"] & NAMELIKE))
