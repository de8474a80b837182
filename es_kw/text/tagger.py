"""How likely each token is to belong to a noun phrase, from its word and its two neighbours."""

import numpy as np

from es_kw.jit import Array, Record, compiled, kernel
from es_kw.text import tokens as tok
from es_kw.text import words as kinds

# Neighbours beyond the kinds of word.
_EDGE, _ADJECTIVE, _ADVERB, _VERB, _PLURAL = range(kinds.KINDS, kinds.KINDS + 5)
_BASE_FORM, _S_FORM, _PAST, _GERUND = range(4)


def _odds(rows: dict[int, tuple[float, float, float, float]]) -> Array:
    table = np.ones((_PLURAL + 1, 4))
    table[list(rows)] = list(rows.values())
    return table


# How a neighbour changes the odds that a word is a verb: base form, -s form, past, gerund.
_VERB_AFTER = _odds(
    {
        kinds.CONTENT: (0.12, 1.2, 5, 0.4),
        _PLURAL: (4, 0.7, 10, 6),
        _ADJECTIVE: (0.05, 0.05, 0.3, 0.08),
        _ADVERB: (8, 20, 1, 4),
        _VERB: (0.1, 0.05, 0.5, 0.7),
        _EDGE: (0.4, 0.3, 1, 0.8),
        kinds.ARTICLE: (0.03, 0.02, 0.05, 0.05),
        kinds.DETERMINER: (0.02, 0.02, 0.05, 0.05),
        kinds.NUMBER: (0.1, 0.05, 0.5, 0.3),
        kinds.LINK: (0.02, 0.02, 0.05, 0.8),
        kinds.PREPOSITION: (0.03, 0.03, 0.15, 1.5),
        kinds.PRONOUN: (30, 40, 20, 3),
        kinds.MODAL: (80, 2, 20, 5),
        kinds.TO: (8, 0.02, 0.1, 1),
        kinds.AUXILIARY: (0.1, 0.05, 20, 8),
        kinds.STOP: (2, 3, 3, 2),
    }
)
_VERB_BEFORE = _odds(
    {
        _EDGE: (0.4, 0.25, 30, 0.15),
        kinds.ARTICLE: (10, 10, 30, 20),
        kinds.DETERMINER: (12, 15, 30, 30),
        kinds.PRONOUN: (2, 2, 30, 3),
        kinds.NUMBER: (2, 3, 20, 4),
        kinds.LINK: (0.08, 0.05, 20, 0.08),
        kinds.PREPOSITION: (0.6, 0.5, 40, 0.6),
        kinds.TO: (1, 1, 40, 2),
        kinds.CONJUNCTION: (0.5, 0.3, 10, 0.25),
        kinds.MODAL: (0.05, 0.03, 10, 0.1),
        kinds.AUXILIARY: (0.05, 0.03, 10, 0.1),
        kinds.STOP: (1, 1, 20, 1),
    }
)
_VERB_IF_NAMELIKE = 0.01
_HEAD_IF_NO_NOUN = 0.03  # The tables are not complete.


@kernel
def tag(documents: Array, tokens: Array, words: Array) -> None:
    for document in documents:
        first, end = document["first_token"], document["end_token"]
        _read_capitals(tokens[first : end + 1], words, document["language"] == tok.GERMAN)
        before = _EDGE
        for at in range(first, end):
            token, following = tokens[at], tokens[at + 1]
            if token["gap"] != tok.JOINED:
                before = kinds.DETERMINER if tokens[at - 1]["flags"] & tok.POSSESSIVE else _EDGE
            if token["flags"] & tok.MORPHEME:
                _tag_morpheme(token, words[token["word"]], before)
                before = token["kind"]
            elif token["kind"] > kinds.SUFFIX:
                before = token["kind"]
            else:
                after = following["kind"] if following["gap"] == tok.JOINED else _EDGE
                before = _tag_word(token, words[token["word"]], before, after)
        if document["language"] == tok.GERMAN:
            _keep_capitalised_nouns(tokens[first:end])


@compiled
def _read_capitals(tokens: Array, words: Array, nouns_are_capitalised: bool) -> None:
    """Set each token's kind, and whether its capital letter marks a name."""
    first = lower_case = capitalised = 0
    for at in range(len(tokens)):
        token = tokens[at]
        if token["gap"] == tok.SENTENCE:
            is_headline = capitalised > 4 * lower_case and capitalised > 1
            for other in range(first, at if capitalised else first):
                _read_capital(tokens[other], is_headline, nouns_are_capitalised)
            first, lower_case, capitalised = at, 0, 0
        token["kind"] = words[token["word"]]["kind"]
        if token["flags"] & tok.CAPITALISED:
            capitalised += 1
        elif token["kind"] in (kinds.CONTENT, kinds.AUXILIARY):
            lower_case += 1


@compiled
def _read_capital(token: Record, is_headline: bool, nouns_are_capitalised: bool) -> None:
    if is_headline:
        token["flags"] |= tok.IN_HEADLINE
    elif token["flags"] & tok.CAPITALISED and token["gap"] not in (tok.SENTENCE, tok.LINE):
        if not nouns_are_capitalised:
            token["flags"] |= tok.NAMELIKE
        if token["kind"] == kinds.STOP_UNLESS_NAME and token["gap"] == tok.JOINED:
            token["kind"] = kinds.CONTENT


@compiled
def _tag_word(token: Record, word: Record, before: int, after: int) -> int:
    """Tag the token, and return what it is to the next one."""
    noun = word["noun"] + 0.6 * word["gerund"]
    modifier = word["adjective"] + 0.5 * word["past"] + 0.2 * word["gerund"]
    verb, adverb = 0.0, float(word["adverb"])
    finite = _S_FORM if word["plural"] else _BASE_FORM
    if token["flags"] & tok.HYPHENATED:
        noun, modifier, adverb = noun + 0.5 * word["finite"], modifier + adverb, 0.0
    else:
        verb += word["finite"] * _VERB_AFTER[before, finite] * _VERB_BEFORE[after, finite]
        verb += word["past"] * _VERB_AFTER[before, _PAST] * _VERB_BEFORE[after, _PAST]
        verb += word["gerund"] * _VERB_AFTER[before, _GERUND] * _VERB_BEFORE[after, _GERUND]
    noun += _HEAD_IF_NO_NOUN * 100
    if token["flags"] & tok.NAMELIKE:
        noun, verb, adverb = noun + 40, verb * _VERB_IF_NAMELIKE, adverb * _VERB_IF_NAMELIKE
    if after == kinds.CONTENT or word["adjective"] < 50:
        head = noun + modifier * (after != kinds.CONTENT and word["noun"] > 20)
    else:
        head = noun * (0.3 if before in (kinds.AUXILIARY, _ADVERB, _VERB) else 1.5)
        head = min(head, noun + modifier)
    total = noun + modifier + verb + adverb
    token["nominal"], token["noun"] = 100 * (noun + modifier) / total, 100 * head / total
    if verb + adverb > noun + modifier:
        return _VERB if verb > adverb else _ADVERB
    if modifier > noun:
        return _ADJECTIVE
    return _PLURAL if word["plural"] else kinds.CONTENT


@compiled
def _tag_morpheme(token: Record, word: Record, before: int) -> None:
    is_counter = token["kind"] == kinds.SUFFIX or word["quantity"] > 0
    if before == kinds.NUMBER and is_counter:
        token["kind"] = kinds.NUMBER
    elif token["kind"] <= kinds.SUFFIX:
        token["nominal"], token["noun"] = word["noun"] + word["adjective"], word["noun"]


@compiled
def _keep_capitalised_nouns(tokens: Array) -> None:
    for token in tokens:
        if not token["flags"] & (tok.CAPITALISED | tok.MORPHEME | tok.PROTECTED):
            token["noun"] = token["noun"] // 4
        elif token["kind"] == kinds.CONTENT and token["gap"] != tok.SENTENCE:
            token["nominal"] = token["noun"] = 100
