"""The signals that come from a candidate's occurrences: where they are, and between what."""

import math

import numpy as np

from es_kw.hashing import ABSENT
from es_kw.jit import Array, Record, compiled, inlined
from es_kw.keywords.phrases import Phrases, log_count, occurrences_of
from es_kw.keywords.signal_names import SIGNAL_COUNT, SIGNAL_NAMES
from es_kw.languages import words as kinds
from es_kw.text import tokens as tok

PERCENT = 0.01
POSITION_OFFSET = 5  # Added before taking the logarithm, so that the first few places are alike.
_OPENING_TOKENS = 250  # About an abstract, or the lead of an article.
_HALF_EARLINESS_TOKENS = 100
_FRAGMENT_EARLINESS = 0.5  # What an occurrence adds to `early` even inside a longer phrase.
_LEAST_WHOLE_COUNT, _LEAST_EARLY = 0.5, 0.02  # They keep the logarithms finite.
_EVEN_ODDS = 0.5
_NO_WORD = 0
_MOST_VALUES = 256  # Of a kind or a gap, which are bytes.


def _columns(**values_by_signal: tuple[int, ...]) -> Array:
    """For each kind of word or gap, the column of the signal that counts it, or ABSENT."""
    columns = np.full(_MOST_VALUES, ABSENT, np.int16)
    for name, values in values_by_signal.items():
        columns[list(values)] = SIGNAL_NAMES.index(name)
    return columns


_AFTER_WORD = _columns(
    after_determiner=(kinds.DETERMINER, kinds.ARTICLE),
    after_preposition=(kinds.PREPOSITION, kinds.TO),
    after_link=(kinds.LINK,),
    after_number=(kinds.NUMBER,),
    after_verb=(kinds.AUXILIARY, kinds.MODAL, kinds.PRONOUN),
    after_comma=(kinds.CONJUNCTION,),
)
_AFTER_GAP = _columns(
    after_comma=(tok.COMMA,),
    after_quote=(tok.QUOTE,),
    after_bracket=(tok.BRACKET,),
    starts_sentence=(tok.SENTENCE,),
)
_BEFORE_WORD = _columns(
    before_link=(kinds.LINK,),
    before_verb=(kinds.AUXILIARY, kinds.MODAL),
    before_preposition=(kinds.PREPOSITION, kinds.TO),
    before_comma=(kinds.CONJUNCTION,),
    before_topic=(kinds.TOPIC_MARKER,),
    before_object=(kinds.OBJECT_MARKER,),
)
_BEFORE_GAP = _columns(
    before_comma=(tok.COMMA,), before_bracket=(tok.BRACKET,), ends_sentence=(tok.SENTENCE,)
)


@inlined
def openness(before: Record, first: Record, following: Record) -> tuple[float, float]:
    """The chances that the noun phrase begins earlier, and that it ends later."""
    left = before["nominal"] * PERCENT if first["gap"] == tok.JOINED else 0.0
    right = following["nominal"] * PERCENT if following["gap"] == tok.JOINED else 0.0
    return left, right


@inlined
def earliness(token: int) -> float:
    """1 at the document's start, and falling towards 0."""
    return _HALF_EARLINESS_TOKENS / (_HALF_EARLINESS_TOKENS + token)


@compiled
def measure_uses(
    signals: Array, cells: Array, rows: Array, candidates: Phrases, tokens: Array
) -> None:
    """`cells` is `signals` seen as one flat array."""
    table, starts = candidates.table, candidates.starts
    for at in range(len(rows)):
        signal, phrase = signals[at], table[rows[at]]
        share, start = 1 / phrase["count"], 0
        left_word = right_word = _NO_WORD
        left_votes = right_votes = 0
        for occurrence in occurrences_of(phrase):
            start = starts[occurrence]
            before, first = tokens[start - 1], tokens[start]
            following = tokens[start + phrase["length"]]
            left, right = openness(before, first, following)
            whole = (1 - left) * (1 - right)
            signal["whole_count"] += whole
            signal["whole_best"] = max(signal["whole_best"], whole)
            signal["open_left"] += share * left
            signal["open_right"] += share * right
            signal["early"] += earliness(start) * (_FRAGMENT_EARLINESS + whole)
            signal["opening"] += start < _OPENING_TOKENS
            left_word, left_votes = _vote(left_word, left_votes, before, left)
            right_word, right_votes = _vote(right_word, right_votes, following, right)
            for column in _neighbour_columns(before, first, following):
                if column != ABSENT:
                    cells[at * SIGNAL_COUNT + column] += share
            _add_use(signal, share, first, tokens[start + phrase["head"]], following)
        left_votes = 0 if left_word == _NO_WORD else left_votes
        right_votes = 0 if right_word == _NO_WORD else right_votes
        signal["nested_left"], signal["nested_right"] = share * left_votes, share * right_votes
        signal["extension"] = log_count(1 + max(left_votes, right_votes))
        signal["count"], signal["once"] = log_count(phrase["count"]), phrase["count"] == 1
        signal["whole_share"] = share * signal["whole_count"]
        signal["whole_count"] = math.log(_LEAST_WHOLE_COUNT + signal["whole_count"])
        signal["early"] = math.log(_LEAST_EARLY + signal["early"])
        signal["opening"] = log_count(1 + int(signal["opening"]))
        signal["first"] = log_count(POSITION_OFFSET + phrase["start"])
        signal["first_share"] = phrase["start"] / len(tokens)
        signal["spread"] = (start - phrase["start"]) / len(tokens)


@inlined
def _vote(leader: int, lead: int, neighbour: Record, chance_of_joining: float) -> tuple[int, int]:
    """One step of Boyer and Moore's majority vote on the word that extends the phrase."""
    word = int(neighbour["word"]) if chance_of_joining > _EVEN_ODDS else _NO_WORD
    if lead == 0 or word == leader:
        return word, lead + 1
    return leader, lead - 1


@inlined
def _neighbour_columns(before: Record, first: Record, following: Record) -> tuple[int, int]:
    """On each side, a mark counts if there is one, and the neighbouring word otherwise."""
    gap = first["gap"]
    left = _AFTER_WORD[before["kind"]] if gap == tok.JOINED else _AFTER_GAP[gap]
    gap = following["gap"]
    right = _BEFORE_WORD[following["kind"]] if gap == tok.JOINED else _BEFORE_GAP[gap]
    return int(left), int(right)


@inlined
def _add_use(signal: Record, share: float, first: Record, head: Record, following: Record) -> None:
    signal["nominal"] += share * first["nominal"] * PERCENT
    signal["head_noun"] += share * head["noun"] * PERCENT
    signal["namelike"] += share * (head["flags"] & tok.NAMELIKE != 0)
    signal["capitalised"] += share * (first["flags"] & head["flags"] & tok.CAPITALISED != 0)
    if _is_in_heading(first):
        signal["in_heading"] = 1
    if following["gap"] == tok.BRACKET and following["flags"] & tok.ALL_CAPITALS:
        signal["before_acronym"] = following["end"] - following["start"] > 1


@inlined
def _is_in_heading(token: Record) -> bool:
    """Plain text has no markup, so there a heading is known by its capitals."""
    is_headline = token["role"] == tok.PROSE and token["flags"] & tok.IN_HEADLINE != 0
    return bool(token["role"] == tok.HEADING or is_headline)
