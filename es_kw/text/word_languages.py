"""Giving a language to each document that its script leaves open, and to every token."""

import numpy as np

from es_kw.hashing import ABSENT
from es_kw.jit import Array, Record, allocating, compiled, kernel
from es_kw.languages import DEFAULT, PROFILES
from es_kw.text import characters as chars
from es_kw.text import tokens as tok
from es_kw.text.common_words import CommonWords
from es_kw.text.language_odds import Judge, has_second_language, is_plain, likeliest, new_judge

_DEFAULT = PROFILES.index(DEFAULT)
# A shorter sentence is a title or a greeting, and is not worth loading a language's table for.
_LEAST_WORDS_FOR_NEW_LANGUAGE = 5

# The language of each script's words, where the document is mainly in another script.
FIRST_LANGUAGES = np.array(
    [
        next(PROFILES.index(one) for one in (DEFAULT, *PROFILES) if script in one.scripts)
        for script in chars.SCRIPTS
    ]
)


@kernel
def assign_languages(
    codes: Array,
    script_table: Array,
    documents: Array,
    tokens: Array,
    table: Array,
    zipfs: Array,
    candidates: Array,
    script: int,
    is_full: bool,
) -> int:
    """Return how many documents this table leaves undecided."""
    judge = new_judge(codes, script_table, CommonWords(table, zipfs, candidates, script, is_full))
    undecided = 0
    for document in documents:
        own = tokens[document["first_token"] : document["end_token"]]
        if document["language"] != tok.UNDECIDED:
            if is_full:
                continue  # The small table has seen to it.
            _assign_by_script(judge, document, own)
        elif document["script"] == script:
            _assign_by_words(judge, document, own)
        undecided += int(document["language"] == tok.UNDECIDED)
        if document["language"] == tok.UNSUPPORTED:
            document["end_token"] = document["first_token"]
    return undecided


@allocating
def _assign_by_words(judge: Judge, document: Record, tokens: Array) -> None:
    main = likeliest(judge, tokens, ABSENT)
    language = judge.common.candidates[main]["language"]
    if language != _DEFAULT and not judge.common.is_full:
        return
    is_mixed = has_second_language(judge, tokens, main)
    if is_mixed and not judge.common.is_full:
        return
    document["language"] = language
    _assign_by_script(judge, document, tokens)
    if is_mixed:
        document["language"] = _assign_by_sentence(judge, tokens, main)


@allocating
def _assign_by_sentence(judge: Judge, tokens: Array, main: int) -> int:
    """Give each sentence its own language, and return the one with the most plain words."""
    candidates = judge.common.candidates
    sizes = np.zeros(len(candidates), np.int64)
    sizes[main] = 1  # It wins if there are none.
    main_language, first = candidates[main]["language"], 0
    if main_language == tok.UNSUPPORTED:
        main_language = FIRST_LANGUAGES[judge.common.script]
    for end in range(1, len(tokens) + 1):
        if end < len(tokens) and tokens[end]["gap"] != tok.SENTENCE:
            continue
        sentence, first = tokens[first:end], end
        own, plain_words = likeliest(judge, sentence, main), 0
        for token in sentence:
            plain_words += int(is_plain(token) and token["language"] == main_language)
        is_new = not sizes[own] and candidates[own]["language"] != _DEFAULT
        if is_new and plain_words < _LEAST_WORDS_FOR_NEW_LANGUAGE:
            own = main
        sizes[own] += plain_words
        for token in sentence:
            if token["language"] != main_language:
                continue  # It is in another script.
            if candidates[own]["language"] == tok.UNSUPPORTED:
                token["flags"] |= tok.FOREIGN
            else:
                token["language"] = candidates[own]["language"]
    return int(candidates[sizes.argmax()]["language"])


@compiled
def _assign_by_script(judge: Judge, document: Record, tokens: Array) -> None:
    main_script, main = document["script"], document["language"]
    if main in (document["segmented_language"], tok.UNSUPPORTED):
        main = FIRST_LANGUAGES[main_script]
    for token in tokens:
        token["language"] = main
        if token["flags"] & tok.MORPHEME:
            token["language"] = document["segmented_language"]
        elif main_script != chars.DEFAULT_SCRIPT:
            # A word with two scripts, such as "IT-компания", goes with the document.
            first = chars.entry_for(judge.script_table, judge.codes[token["start"]])
            last = chars.entry_for(judge.script_table, judge.codes[token["end"] - 1])
            if main_script not in (first, last) and first < len(FIRST_LANGUAGES):
                token["language"] = FIRST_LANGUAGES[first]
