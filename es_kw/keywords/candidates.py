"""The noun phrases that `blend` ranks. Two are the same phrase if they have the same key."""

import numpy as np

from es_kw.hashing import EMPTY, extend
from es_kw.jit import Array, Record, allocating, compiled
from es_kw.keywords.phrases import OCCURRENCE, Phrases, group, note
from es_kw.languages.words import ARTICLE, CONTENT, INFIX, LETTER, LINK, SUFFIX
from es_kw.text import tokens as tok
from es_kw.text.grammar import GRAMMAR

LONGEST_CANDIDATE = 5
_LEAST_PERCENT = 25  # Below even odds: the ranking can still reject what the tagger doubts.
_EVEN_PERCENT = 50
_LONGEST_BEFORE_LINK = 2
_LONGEST_IN_LIST = 2
_LONGEST_RUN = 10  # A longer run of nouns is a list, and gives no long phrases.


@allocating
def find_candidates(tokens: Array, words: Array) -> Phrases:
    found = np.empty(LONGEST_CANDIDATE * len(tokens), OCCURRENCE)
    size = run_end = longest = 0
    for start in range(len(tokens)):
        if not _can_start(tokens[start]):
            continue
        if start >= run_end:
            run_end = start + 1
            while continues(tokens[run_end]):
                run_end += 1
            longest = LONGEST_CANDIDATE if run_end - start <= _LONGEST_RUN else _LONGEST_IN_LIST
            if run_end - start > LONGEST_CANDIDATE:
                for at in range(start, run_end):
                    tokens[at]["flags"] |= tok.IN_LIST
        inside = as_key = EMPTY
        agree = GRAMMAR[tokens[start]["language"]]["modifiers_agree"]
        for at in range(start, min(run_end, start + longest)):
            word = words[tokens[at]["word"]]
            as_key = extend(inside, word["singular"])
            inside = as_key if agree else extend(inside, word["form"])
            if _can_end(tokens[at]) and (at > start or tokens[at]["kind"] == CONTENT):
                note(found[size], as_key, start, at - start + 1, at - start)
                size += 1
        if (
            _is_link(tokens[run_end])
            and run_end - start <= _LONGEST_BEFORE_LINK
            and _can_end(tokens[run_end - 1])
        ):
            end = _end_of_complement(tokens, run_end)
            if run_end < end <= start + longest:
                for at in range(run_end, end):
                    as_key = extend(as_key, words[tokens[at]["word"]]["form"])
                note(found[size], as_key, start, end - start, run_end - start - 1)
                size += 1
    return group(found[:size])


@compiled
def continues(token: Record) -> bool:
    """Whether the token may go on the noun phrase before it."""
    return bool((token["gap"] == tok.JOINED) & _is_nominal(token))


@compiled
def _is_nominal(token: Record) -> bool:
    return bool(token["nominal"] >= _LEAST_PERCENT)


@compiled
def _can_start(token: Record) -> bool:
    is_bound = token["kind"] in (INFIX, SUFFIX) or token["flags"] & tok.DESIGNATION
    return _is_nominal(token) and not is_bound


@compiled
def _can_end(token: Record) -> bool:
    is_initial = (
        token["kind"] == LETTER
        and token["flags"] & (tok.IN_HEADLINE | tok.DESIGNATION) == tok.IN_HEADLINE
    )
    return bool(token["noun"] >= _LEAST_PERCENT and not is_initial)


@compiled
def _is_link(token: Record) -> bool:
    return bool(
        token["kind"] == LINK and token["gap"] == tok.JOINED and not token["flags"] & tok.MORPHEME
    )


@compiled
def _end_of_complement(tokens: Array, link: int) -> int:
    """Where "of return" or "de la presse" ends; 0 if no noun phrase follows the link."""
    start = link + 1
    start += tokens[start]["kind"] == ARTICLE and tokens[start]["gap"] == tok.JOINED
    end = 0
    for at in range(start, start + LONGEST_CANDIDATE):
        if not continues(tokens[at]) or (end and tokens[at]["nominal"] < _EVEN_PERCENT):
            break
        if _can_end(tokens[at]) and tokens[at]["kind"] == CONTENT:
            end = at + 1
    return end
