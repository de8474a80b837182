"""How likely each token is to belong to a noun phrase, from its word and its two neighbours."""

from typing import NamedTuple

import numpy as np

from es_kw.jit import Array, Record, compiled, inlined, kernel
from es_kw.languages import words as kinds
from es_kw.text import tokens as tok
from es_kw.text.compounds import (
    PAIR_COUNT,
    PAIRS_REMEMBERED,
    count_pair,
    is_compound,
    pair_count,
    pair_hash,
)
from es_kw.text.grammar import GRAMMAR, is_function_word
from es_kw.text.names import MOSTLY, read_names
from es_kw.text.terms import Context, read_terms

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
        kinds.CONTENT: (1, 60, 1, 1),  # A plural seldom modifies a noun.
        _VERB: (0.5, 0.15, 1, 0.6),
        _ADVERB: (1, 0.7, 20, 1),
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
# A name or an adjective seldom stands inside a compound, so the word before it may be a verb.
_GERUND_BEFORE_NAME = 30  # "a library wrapping OpenSSL"
_VERB_BEFORE_ADJECTIVE = 8  # "queries access multiple tables"
_TECHNICAL_ZIPF = 36
# In percent of a word's uses.
_NOUN_ANYWAY = 0.5  # The tables are not complete.
_NOUN_IF_NAMELIKE = 40
_SOMETIMES = 20
# The share of each verb form's uses that serve as a noun or a modifier.
_NOUN_PER_GERUND, _NOUN_PER_COMMON_GERUND = 0.6, 0.02
_MODIFIER_PER_PAST, _MODIFIER_PER_GERUND = 0.5, 0.2
_NOUN_PER_HYPHENATED_VERB = 0.5
_VERB_AFTER_AUXILIARY = 10  # Times its uses as a noun.
# Chances of a token, in percent.
_SURE, _LIKELY, _CERTAIN = 75, 90, 100
_SMALL_LETTER_DISCOUNT = 4  # Where nouns have capitals, it divides the chance of one without.


class _Before(NamedTuple):
    """What the last token is to the next one."""

    likely: int
    otherwise: int
    doubt: float  # The chance of the second reading.


@compiled
def _surely(kind: int) -> _Before:
    return _Before(np.int64(kind), np.int64(kind), 0.0)  # type: ignore[arg-type]


@compiled
def _verb_odds(form: int, before: _Before, after: int) -> float:
    likely, otherwise = _VERB_AFTER[before.likely, form], _VERB_AFTER[before.otherwise, form]
    return float((likely + before.doubt * (otherwise - likely)) * _VERB_BEFORE[after, form])


@kernel
def tag(codes: Array, documents: Array, all_tokens: Array, words: Array, compounds: Array) -> None:
    pair_counts = np.zeros(PAIRS_REMEMBERED, PAIR_COUNT)
    doubtful = np.empty(len(all_tokens), np.int32)
    for number in range(len(documents)):
        document = documents[number]
        tokens = all_tokens[document["first_token"] : document["end_token"] + 1]
        if len(tokens) > 1:
            read_names(tokens, words)
            # The two counts of pairs share a table, each under its own number.
            read_terms(Context(codes, tokens, words, compounds, pair_counts, -1 - number), doubtful)
            _tag_tokens(tokens, words, compounds)
            if GRAMMAR[document["language"]]["verbs_look_like_nouns"]:
                _keep_repeated_compounds(tokens, words, pair_counts, number)


@compiled
def _tag_tokens(tokens: Array, words: Array, compounds: Array) -> None:
    before = _surely(_EDGE)
    for at in range(len(tokens) - 1):
        token, following = tokens[at], tokens[at + 1]
        if tokens[at - 1]["flags"] & tok.POSSESSIVE:
            before = _surely(kinds.DETERMINER)
        elif token["gap"] != tok.JOINED:
            before = _surely(_EDGE)
        if token["kind"] == kinds.INFIX:
            token["nominal"], before = _CERTAIN, _surely(_EDGE)
        elif is_function_word(token["kind"]):
            before = _surely(token["kind"])
        elif token["flags"] & tok.MORPHEME:
            _tag_morpheme(token, words[token["word"]], before.likely)
            before = _surely(token["kind"])
        elif token["flags"] & tok.DESIGNATION:
            token["nominal"] = token["noun"] = _CERTAIN
            # It ends its phrase about as often as a plural does.
            before = _Before(np.int64(kinds.CONTENT), np.int64(_PLURAL), 0.5)  # type: ignore[arg-type]
        else:
            word = words[token["word"]]
            before = _tag_word(token, word, before, following, words[following["word"]])
            is_adverb_or_noun = word["adverb"] > MOSTLY and word["noun"]
            if is_adverb_or_noun and is_compound(tokens, at, words, compounds):
                token["nominal"], before = _LIKELY, _surely(_ADJECTIVE)  # "back end"
            elif (
                token["noun"] < MOSTLY
                and word["noun"]
                and _ends_compound(tokens, at, words, compounds)
            ):
                token["nominal"] = token["noun"] = _LIKELY  # "data set"
                before = _surely(_PLURAL if word["plural"] else kinds.CONTENT)
            if GRAMMAR[token["language"]]["capitalises_nouns"]:
                _trust_capital(token)
            elif GRAMMAR[token["language"]]["has_lemmas"]:
                _read_inflection(tokens[at - 1], words[tokens[at - 1]["word"]], token, word)


@inlined
def _ends_compound(tokens: Array, at: int, words: Array, compounds: Array) -> bool:
    is_after_noun = tokens[at - 1]["noun"] >= MOSTLY
    return bool(is_after_noun and is_compound(tokens, at - 1, words, compounds))


@compiled
def _as_next(token: Record, word: Record) -> int:
    """What a token that is not yet tagged is to the one before it."""
    if token["gap"] != tok.JOINED:
        return _EDGE
    if token["kind"] != kinds.CONTENT or token["flags"] & (tok.NAMELIKE | tok.HYPHENATED):
        return int(token["kind"])
    if word["adverb"] > MOSTLY:
        return _ADVERB
    return _VERB if word["finite"] + word["past"] > MOSTLY else kinds.CONTENT


@inlined
def _tag_word(
    token: Record, word: Record, before: _Before, following: Record, next_word: Record
) -> _Before:
    after = _as_next(following, next_word)
    has_bare_verbs = GRAMMAR[token["language"]]["verbs_look_like_nouns"]
    # A common -ing form is a noun only if the lexicon says so; a technical one may be anyway.
    may_be_noun = word["noun"] or word["zipf"] < _TECHNICAL_ZIPF
    noun_per_gerund = _NOUN_PER_GERUND if may_be_noun else _NOUN_PER_COMMON_GERUND
    noun = _NOUN_ANYWAY + word["noun"] + noun_per_gerund * word["gerund"]
    modifier = word["adjective"] + _MODIFIER_PER_PAST * word["past"]
    modifier += _MODIFIER_PER_GERUND * word["gerund"]
    if (
        has_bare_verbs
        and before.likely == kinds.CONTENT
        and word["noun"]
        and after != kinds.CONTENT
    ):
        noun += word["adjective"]  # An adjective does not follow its noun: "password prompt".
    verb, adverb = 0.0, float(word["adverb"])
    if token["flags"] & tok.HYPHENATED:
        noun += _NOUN_PER_HYPHENATED_VERB * word["finite"]
        modifier, adverb = modifier + adverb, 0.0
    elif word["finite"] or word["past"] or word["gerund"]:
        finite = _BASE_FORM if has_bare_verbs and not word["plural"] else _S_FORM
        verb += word["finite"] * _verb_odds(finite, before, after)
        verb += word["past"] * _verb_odds(_PAST, before, after)
        gerund = word["gerund"] * _verb_odds(_GERUND, before, after)
        is_before_name = after == kinds.CONTENT and following["flags"] & tok.NAMELIKE != 0
        verb += gerund * _GERUND_BEFORE_NAME if is_before_name else gerund
        is_before_adjective = after == kinds.CONTENT and next_word["adjective"] > _SURE
        if has_bare_verbs and is_before_adjective and not word["past"]:
            verb *= _VERB_BEFORE_ADJECTIVE
    if token["flags"] & (tok.NAMELIKE | tok.LISTED | tok.INNER_CAPITAL):
        noun += _NOUN_IF_NAMELIKE
        verb, adverb = verb * _VERB_IF_NAMELIKE, adverb * _VERB_IF_NAMELIKE
    elif not has_bare_verbs and before.likely == kinds.AUXILIARY:
        verb += _VERB_AFTER_AUXILIARY * noun  # A noun would have an article here.
    head = noun
    if (
        after != kinds.CONTENT
        and before.likely not in (kinds.AUXILIARY, _ADVERB)
        and word["noun"] > _SOMETIMES
    ):
        head += modifier  # With nothing left to modify, it is the noun.
    elif after == kinds.CONTENT and token["flags"] & tok.HYPHENATED:
        head /= 2  # "cone-beam scanner"
    percent = 100 / (noun + modifier + verb + adverb)
    token["nominal"], token["noun"] = percent * (noun + modifier) + 0.5, percent * head + 0.5
    as_nominal = _ADJECTIVE if modifier > noun else _PLURAL if word["plural"] else kinds.CONTENT
    as_other, chance = _VERB if verb > adverb else _ADVERB, token["nominal"] / 100
    if chance < 0.5:
        return _Before(as_other, as_nominal, chance)
    return _Before(as_nominal, as_other, 1 - chance)


@compiled
def _tag_morpheme(token: Record, word: Record, before: int) -> None:
    is_counter = token["kind"] == kinds.SUFFIX or word["quantity"] > 0
    if before == kinds.NUMBER and is_counter:
        token["kind"] = kinds.NUMBER
    else:
        token["nominal"], token["noun"] = word["noun"] + word["adjective"], word["noun"]
        if word["proper"]:
            token["flags"] |= tok.NAMELIKE


@compiled
def _keep_repeated_compounds(tokens: Array, words: Array, pair_counts: Array, number: int) -> None:
    """In a text about a heat pump, "heat pumps need power" does not say that heat pumps a need."""
    for at in range(1, len(tokens) - 1):
        if (tokens[at]["noun"] >= _SURE) & _follows_nominal(tokens, at):
            count_pair(pair_counts, pair_hash(tokens, at - 1, words), number)
    for at in range(1, len(tokens) - 2):
        token, following = tokens[at], tokens[at + 1]
        is_verb = (token["nominal"] < MOSTLY) & (token["kind"] == kinds.CONTENT)
        if not is_verb & _follows_nominal(tokens, at):
            continue
        word, next_word = words[token["word"]], words[following["word"]]
        may_be_verb = following["kind"] == kinds.CONTENT and next_word["finite"]
        is_joined = following["gap"] == tok.JOINED
        is_doubtful = word["plural"] and may_be_verb and is_joined and not next_word["plural"]
        if is_doubtful and pair_count(pair_counts, pair_hash(tokens, at - 1, words), number):
            token["nominal"] = token["noun"] = _LIKELY
            following["nominal"] = following["noun"] = _CERTAIN - _LIKELY


@inlined
def _follows_nominal(tokens: Array, at: int) -> bool:
    return bool((tokens[at]["gap"] == tok.JOINED) & (tokens[at - 1]["nominal"] >= MOSTLY))


@compiled
def _trust_capital(token: Record) -> None:
    if not token["flags"] & (tok.CAPITALISED | tok.INNER_CAPITAL | tok.LISTED):
        token["noun"] = token["noun"] // _SMALL_LETTER_DISCOUNT
    elif token["kind"] == kinds.CONTENT and token["gap"] != tok.SENTENCE:
        token["nominal"] = token["noun"] = _CERTAIN


@compiled
def _read_inflection(before: Record, word_before: Record, token: Record, word: Record) -> None:
    """A form shows whether it can end a phrase, and whether it can go on the one before it."""
    if word["adjective"] > MOSTLY and not word["noun"]:
        token["noun"] = 0
    if token["gap"] != tok.JOINED or token["flags"] & tok.LISTED:
        return
    is_apart = word["proclitic"] > 0
    if GRAMMAR[token["language"]]["head_comes_first"] and before["noun"] >= MOSTLY:
        is_name = token["flags"] & tok.CAPITALISED != 0
        if is_name and word_before["person"] and not word_before["proper"] and not word["place"]:
            is_apart = True  # A title and a name.
        elif not (is_name and word_before["proper"] and before["flags"] & tok.CAPITALISED):
            is_apart |= word["cases"] != 0 and not word["cases"] & kinds.GENITIVE
    elif word_before["cases"] == kinds.LOCATIVE and word_before["adjective"] <= MOSTLY:
        is_apart = True  # Where the head comes last, a noun "in" or "to" something ends its phrase.
    if is_apart:
        token["gap"] = tok.LINE
