"""Broader terms from inside the best phrases, so that a filter on "wheat" finds "soft wheat" too.

They take every other place past the tenth, and the places that a short text leaves empty. A common
noun alone says little, so it is added only to a list of more than ten.
"""

import math

import numpy as np

from es_kw.hashing import ABSENT, look_up
from es_kw.jit import Array, Record, allocating, compiled
from es_kw.keywords.phrases import Phrases, best, occurrences_of
from es_kw.keywords.word_signals import in_one_name
from es_kw.languages.words import CONTENT
from es_kw.text import tokens as tok

LEADING = 10  # The phrases that are searched for broader terms.
# A noun's worth falls from the first of these general frequencies to nothing at the second.
_RARE_ZIPF, _GENERIC_ZIPF = 35, 56
_LIKELY_PERCENT = 50
_NOT_A_TERM, _NOUN, _PHRASE_OR_NAME = range(3)


@allocating
def with_broader_terms(
    rows: Array,
    scores: Array,
    candidates: Phrases,
    tokens: Array,
    words: Array,
    compounds: Array,
    top: int,
) -> tuple[Array, Array]:
    """Each added term takes the score of the keyword before it."""
    if len(rows) == top <= LEADING:
        return rows, scores
    worth = _worth(rows[:LEADING], scores, candidates, tokens, words, compounds, top > LEADING)
    terms = best(worth, candidates.table, top)
    merged, merged_scores = np.empty(top, np.int64), np.empty(top)
    is_listed = np.zeros(len(candidates.table), np.bool_)
    size = rows_taken = terms_taken = 0
    while size < top:
        is_terms_turn = (size >= LEADING and size % 2 == 0) or rows_taken == len(rows)
        if is_terms_turn and terms_taken < len(terms):
            row, score = terms[terms_taken], merged_scores[size - 1]
            terms_taken += 1
        elif rows_taken < len(rows):
            row, score = rows[rows_taken], scores[rows_taken]
            rows_taken += 1
        else:
            break
        if not is_listed[row]:
            merged[size], merged_scores[size], is_listed[row] = row, score, True
            size += 1
    return merged[:size], merged_scores[:size]


@allocating
def _worth(
    leading: Array,
    scores: Array,
    candidates: Phrases,
    tokens: Array,
    words: Array,
    compounds: Array,
    with_nouns: bool,
) -> Array:
    """Each candidate's worth as a broader term. Phrases and names come before nouns."""
    table, starts = candidates.table, candidates.starts
    holders = np.zeros(len(tokens), np.int64)  # For each token, a bit for each leading phrase.
    for rank in range(len(leading)):
        for occurrence in occurrences_of(table[leading[rank]]):
            for place in range(table[leading[rank]]["length"]):
                holders[starts[occurrence] + place] |= 1 << rank
    worth = np.full(len(table), -np.inf)
    for row in range(len(table)):
        phrase = table[row]
        kind, counted, held_score = _NOT_A_TERM, 0, 0.0
        for occurrence in occurrences_of(phrase):
            start = starts[occurrence]
            held_by = holders[start] & holders[start + phrase["length"] - 1]
            if not held_by:
                continue
            for rank in range(len(leading)):
                outer, bit = table[leading[rank]], 1 << rank
                if held_by & bit and outer["length"] > phrase["length"]:
                    found = _kind_of_term(phrase, start, outer, tokens, words, compounds)
                    if found != _NOT_A_TERM and not counted & bit:
                        counted, held_score = counted | bit, held_score + scores[rank]
                    kind = max(kind, found)
        weight = held_score * math.sqrt(phrase["count"])
        if kind == _PHRASE_OR_NAME:
            worth[row] = weight
        elif kind == _NOUN and with_nouns:
            zipf = max(int(words[tokens[phrase["start"]]["word"]]["zipf"]), _RARE_ZIPF)
            if zipf < _GENERIC_ZIPF:
                worth[row] = -1 / (weight * (_GENERIC_ZIPF - zipf))  # Below 0, in the same order.
    return worth


@compiled
def _kind_of_term(
    phrase: Record, start: int, outer: Record, tokens: Array, words: Array, compounds: Array
) -> int:
    """What the phrase is, where it stands inside the outer one."""
    end = start + phrase["length"]
    if _is_modifying_name(start, end, tokens, words):
        return _PHRASE_OR_NAME
    if phrase["length"] == 1:
        is_noun = phrase["count"] > 1 and _stands_alone(tokens[start], words[tokens[start]["word"]])
        return _NOUN if is_noun else _NOT_A_TERM
    # "Text editor" is a term of its own, and "vector machine" is not.
    is_term = phrase["count"] > outer["count"] or look_up(compounds, phrase["hash"]) != ABSENT
    cuts_name = in_one_name(tokens[start - 1], tokens[start]) or in_one_name(
        tokens[end - 1], tokens[end]
    )
    head, outer_head = tokens[start + phrase["head"]], tokens[outer["start"] + outer["head"]]
    shares_head = words[head["word"]]["stem"] == words[outer_head["word"]]["stem"]
    return _PHRASE_OR_NAME if is_term and shares_head and not cuts_name else _NOT_A_TERM


@compiled
def _is_modifying_name(start: int, end: int, tokens: Array, words: Array) -> bool:
    """Whether these tokens are a whole name before a common noun, as in "TrueType fonts"."""
    for place in range(start, end):
        flags = tokens[place]["flags"]
        if not flags & (tok.NAMELIKE | tok.INNER_CAPITAL) or flags & (
            tok.POSSESSIVE | tok.MORPHEME
        ):
            return False
    before, first, last, following = tokens[start - 1], tokens[start], tokens[end - 1], tokens[end]
    if last["kind"] != CONTENT or words[last["word"]]["adjective"] >= _LIKELY_PERCENT:
        return False
    if not _is_common_word(following):
        return False
    if first["gap"] != tok.JOINED or not before["flags"] & tok.CAPITALISED or not before["nominal"]:
        return True
    # A capital before it is part of the name ("American Airlines"), unless the name is coined.
    is_coined = not words[first["word"]]["senses"]
    return bool(is_coined and words[before["word"]]["adjective"] >= _LIKELY_PERCENT)


@compiled
def _is_common_word(token: Record) -> bool:
    is_plain = not token["flags"] & (tok.CAPITALISED | tok.HAS_DIGIT)
    return bool(token["gap"] == tok.JOINED and token["kind"] == CONTENT and is_plain)


@compiled
def _stands_alone(token: Record, word: Record) -> bool:
    """Half a name does not, unless it is a place; nor does an adjective or one character."""
    is_noun = token["kind"] == CONTENT and token["noun"] >= _LIKELY_PERCENT
    is_place = word["place"] > _LIKELY_PERCENT and word["proper"]
    is_half_a_name = token["flags"] & tok.NAMELIKE and not is_place
    return bool(is_noun and token["end"] - token["start"] > 1 and not is_half_a_name)
