"""Which candidate language best explains some tokens: naive Bayes on their words and letters.

Scores, leads and head starts are ten times the log10 of odds: 10 is ten to one, 20 a hundred.
"""

from typing import NamedTuple

import numpy as np

from es_kw.hashing import ABSENT, EMPTY, Hash, extend, look_up
from es_kw.jit import Array, Record, allocating, compiled, inlined
from es_kw.languages import DEFAULT, PROFILES
from es_kw.languages.lexicon import EN_DASH, HYPHENS
from es_kw.text import characters as chars
from es_kw.text import tokens as tok
from es_kw.text.common_words import LONGEST_RUN, RUN_MARK, UNKNOWN_WORD, WORD_EDGE, CommonWords

_SAMPLED_WORDS = 160  # Of a longer text, about this many are read, at even steps.
_MOST_SAMPLED = 2 * _SAMPLED_WORDS
_COUNTED_SLOTS = np.uint64(256)
_LONGEST_WITH_NAMES = 40  # The small table judges a text of more tokens by its plain words alone.
_SURE_LEAD = 90  # If whole words give a language this lead, letters are not read.
_MAIN_HEAD_START = 90  # A sentence is in its document's language, unless it clearly is not.

# How much a witness counts, where an ordinary word counts 1.
_LETTERS_WEIGHT = 0.8  # The letters of an unknown word.
_NAME_WEIGHT = 0.35  # A word with a capital, or the "de" between two, may be a foreign name.
_LONGEST_NAME_PARTICLE = 2

# A text is prose if this many of its words, and this share, are in lower case and follow a space.
# Only prose may be in a language that es-kw lacks: names, lists and code keep their keywords.
_LEAST_PROSE_WORDS, _LEAST_PROSE_SHARE = 2, 0.3
# In a close call, English keeps this share of its prior: little, given prose or an accent.
_DEFAULT_PRIOR_IN_PROSE, _DEFAULT_PRIOR_ELSEWHERE = 0.3, 0.85
# Jargon is full of unknown words too. So each word counts this much against a language that es-kw
# lacks, unless the text has an accent or one of that language's function words.
_JARGON_COST = 7

# A word shows a second language if it is a function word there, and this much rarer in the first.
_FUNCTION_ZIPF, _FOREIGN_MARGIN = 60, 17
# It takes two such words, and one more for every 60 tokens, up to five.
_LEAST_FOREIGN_WORDS, _TOKENS_PER_FOREIGN_WORD, _ENOUGH_FOREIGN_WORDS = 2, 60, 5

_DEFAULT = PROFILES.index(DEFAULT)
_NO_WORD = tok.HAS_DIGIT | tok.INNER_CAPITAL | tok.MORPHEME
_NOT_PLAIN = _NO_WORD | tok.CAPITALISED | tok.HYPHENATED
_MARK, _EDGE, _UNKNOWN = map(ord, (RUN_MARK, WORD_EDGE, UNKNOWN_WORD))
_HYPHENS = tuple(map(ord, HYPHENS + EN_DASH))
_LAST_ASCII, _FIRST_PUNCTUATION = 0x7F, 0x2000  # A curly apostrophe is no accent.


class Judge(NamedTuple):
    """What it takes to judge tokens of one batch, with room to work in."""

    codes: Array
    script_table: Array
    common: CommonWords
    scores: Array  # For each candidate.
    rows: Array  # The table's row for each word of the last sample; ABSENT if it added none.
    counted: Array  # Hashes of the sample's words. One that needs another's slot takes it.
    unknown: Array  # The places of the sample's unknown words.


@allocating
def new_judge(codes: Array, script_table: Array, common: CommonWords) -> Judge:
    return Judge(
        codes,
        script_table,
        common,
        np.zeros(len(common.candidates), np.float32),
        np.empty(_MOST_SAMPLED, np.int32),
        np.empty(_COUNTED_SLOTS, np.uint64),
        np.empty(_MOST_SAMPLED, np.int32),
    )


@compiled
def likeliest(judge: Judge, tokens: Array, main: int) -> int:
    """The best candidate's column. For a sentence, `main` is its document's; else it is ABSENT."""
    scores, candidates = judge.scores, judge.common.candidates
    for column in range(len(scores)):
        prior = candidates[column]["prior"]
        if main != ABSENT:
            prior = _MAIN_HEAD_START if column == main else min(prior, 0)
        scores[column] = prior
    unknown_count = _score_words(judge, tokens)
    best, lead = _leader(scores)
    if lead >= _SURE_LEAD and candidates[best]["language"] != tok.UNSUPPORTED:
        return best
    for at in judge.unknown[:unknown_count]:
        _score_letters(judge, tokens[at], _LETTERS_WEIGHT * _weight(tokens, at))
    _score_kind_of_text(judge, tokens, main)
    return _leader(scores)[0]


@compiled
def has_second_language(judge: Judge, tokens: Array, main: int) -> bool:
    """Whether the tokens just judged have enough function words of another language."""
    zipfs, found = judge.common.zipfs, 0
    for number, at in enumerate(_sample(tokens)):
        row = judge.rows[number]
        if row != ABSENT and zipfs[row, main] < _FUNCTION_ZIPF and is_plain(tokens[at]):
            highest = 0
            for column in range(len(judge.scores)):
                highest = max(highest, int(zipfs[row, column]))
            found += int(highest >= max(_FUNCTION_ZIPF, int(zipfs[row, main]) + _FOREIGN_MARGIN))
    needed = _LEAST_FOREIGN_WORDS + len(tokens) // _TOKENS_PER_FOREIGN_WORD
    return found >= min(needed, _ENOUGH_FOREIGN_WORDS)


@inlined
def is_plain(token: Record) -> bool:
    """Whether it is all small letters."""
    return not token["flags"] & _NOT_PLAIN


@inlined
def _sample(tokens: Array) -> range:
    # An odd step, so that it does not keep to one column of a table in the text.
    return range(0, len(tokens), len(tokens) // _SAMPLED_WORDS | 1)


@compiled
def _leader(scores: Array) -> tuple[int, float]:
    """The best column, and how far it is ahead of the next."""
    best, second = 0, -np.inf
    for column in range(1, len(scores)):
        second = max(second, min(scores[column], scores[best]))
        if scores[column] > scores[best]:
            best = column
    return best, scores[best] - second


@compiled
def _score_words(judge: Judge, tokens: Array) -> int:
    """Each word counts once, as tables repeat their units. Return how many are unknown."""
    table, counted = judge.common.table, judge.counted
    for slot in range(len(counted)):
        counted[slot] = 0
    sampled, unknown_count, unknown_weight = 0, 0, 0.0
    skips_names = not judge.common.is_full and len(tokens) > _LONGEST_WITH_NAMES
    for at in _sample(tokens):
        token = tokens[at]
        judge.rows[sampled] = ABSENT
        sampled += 1
        word = token["hash"]
        if not is_plain(token):
            is_acronym = token["flags"] & tok.ALL_CAPITALS and not token["flags"] & tok.SMALL_ENDING
            if (skips_names or is_acronym) and token["context"] != tok.SHOUTED:
                continue
            word = _hash_of_letters(judge, token)
        if counted[word % _COUNTED_SLOTS] == word:
            continue
        counted[word % _COUNTED_SLOTS] = word
        row = look_up(table, word)
        if row == ABSENT:
            if _is_spelled_in_script(judge, token):
                judge.unknown[unknown_count] = at
                unknown_count += 1
                unknown_weight += _weight(tokens, at)
        else:
            judge.rows[sampled - 1] = row
            _add(judge, row, _weight(tokens, at))
    _add(judge, look_up(table, extend(EMPTY, _UNKNOWN)), unknown_weight)
    return unknown_count


@compiled
def _score_letters(judge: Judge, token: Record, weight: float) -> None:
    """Each letter, and the word's end, counts by the longest run that the table has for it."""
    start, end = _start_of_last_part(judge, token), token["end"]
    for last in range(start, end + 1):
        for first in range(max(last + 1 - LONGEST_RUN, start - 1), last + 2):
            if first > last and _script_at(judge, last) == chars.NO_SCRIPT:
                break  # An apostrophe, say, is not an unknown letter.
            run = extend(EMPTY, _MARK)
            for at in range(first, last + 1):
                run = extend(run, _small_letter(judge, at) if start <= at < end else _EDGE)
            row = look_up(judge.common.table, run)
            if row != ABSENT:
                _add(judge, row, weight)
                break


@compiled
def _score_kind_of_text(judge: Judge, tokens: Array, main: int) -> None:
    """Correct the priors by whether the tokens are prose, and whether they are in ASCII."""
    sampled = prose_words = 0
    is_ascii = True
    for at in _sample(tokens):
        token = tokens[at]
        sampled += 1
        if is_plain(token) and token["gap"] == tok.JOINED:
            prose_words += int(_weight(tokens, at) != _NAME_WEIGHT)
        if is_plain(token) or token["gap"] in (tok.COMMA, tok.SENTENCE):  # A surname tells nothing.
            for code in judge.codes[token["start"] : token["end"]]:
                is_ascii &= code <= _LAST_ASCII or code >= _FIRST_PUNCTUATION
    is_prose = prose_words >= max(_LEAST_PROSE_WORDS, _LEAST_PROSE_SHARE * sampled)
    for column, candidate in enumerate(judge.common.candidates):
        if column == main:
            continue
        if candidate["language"] == tok.UNSUPPORTED and not is_prose:
            judge.scores[column] = -np.inf
        elif candidate["language"] == tok.UNSUPPORTED:
            if is_ascii and not _has_function_word(judge, sampled, column):
                judge.scores[column] -= _JARGON_COST * sampled
        elif candidate["language"] == _DEFAULT and main == ABSENT:
            kept = _DEFAULT_PRIOR_IN_PROSE if is_prose or not is_ascii else _DEFAULT_PRIOR_ELSEWHERE
            judge.scores[column] -= (1 - kept) * candidate["prior"]


@inlined
def _has_function_word(judge: Judge, sampled: int, column: int) -> bool:
    is_any_other = column == len(judge.scores) - 1
    found = False
    for row in judge.rows[:sampled]:
        found |= row != ABSENT and judge.common.zipfs[row, column] >= _FUNCTION_ZIPF
    return found and not is_any_other


@inlined
def _add(judge: Judge, row: int, weight: float) -> None:
    scores, zipfs = judge.scores, judge.common.zipfs
    for column in range(len(scores)):
        scores[column] += np.float32(weight) * np.float32(zipfs[row, column])


@inlined
def _weight(tokens: Array, at: int) -> float:
    token = tokens[at]
    if token["flags"] & tok.CAPITALISED:
        is_explained = token["gap"] == tok.SENTENCE or token["context"] == tok.SHOUTED
        return 1.0 if is_explained or token["flags"] & tok.SMALL_ENDING else _NAME_WEIGHT
    if token["end"] - token["start"] > _LONGEST_NAME_PARTICLE or not 0 < at < len(tokens) - 1:
        return 1.0
    is_inside_name = tokens[at - 1]["flags"] & tokens[at + 1]["flags"] & tok.CAPITALISED
    return _NAME_WEIGHT if is_inside_name else 1.0


@inlined
def _is_spelled_in_script(judge: Judge, token: Record) -> bool:
    if token["flags"] & _NO_WORD and not token["flags"] & tok.SMALL_ENDING:
        return False
    return _script_at(judge, _start_of_last_part(judge, token)) == judge.common.script


@compiled
def _hash_of_letters(judge: Judge, token: Record) -> Hash:
    word: Hash = EMPTY
    for at in range(_start_of_last_part(judge, token), token["end"]):
        word = extend(word, _small_letter(judge, at))
    return word


@inlined
def _start_of_last_part(judge: Judge, token: Record) -> int:
    """In "PNG-billede", only what follows the hyphen is in the text's language."""
    if token["flags"] & tok.SMALL_ENDING:
        for at in range(token["end"] - 1, token["start"], -1):
            if judge.codes[at - 1] in _HYPHENS:
                return at
    return int(token["start"])


@inlined
def _small_letter(judge: Judge, at: int) -> int:
    code = judge.codes[at]
    return int(chars.LOWER_CASE[code] if code < chars.CASE_TABLE_SIZE else code)


@inlined
def _script_at(judge: Judge, at: int) -> int:
    return chars.entry_for(judge.script_table, judge.codes[at])
