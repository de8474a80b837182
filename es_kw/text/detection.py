"""Which language a document is in: first by its script, then by its commonest words."""

from functools import partial
from typing import NamedTuple

import numpy as np

from es_kw.jit import Array, Record, allocating, compiled, inlined, kernel
from es_kw.languages import DEFAULT, PROFILES
from es_kw.text import characters as chars
from es_kw.text import tokens as tok
from es_kw.text.common_words import TRIGRAM_MARK, WORD_EDGE, CommonWords, all_words, common_words
from es_kw.text.hashing import ABSENT, EMPTY, Hash, extend, look_up

_LETTERS_PER_UNKNOWN_LETTER = 2
_SAMPLED_WORDS = 160
# In the unit of the zipf column: 10 is odds of ten to one.
_MAIN_LANGUAGE_PRIOR = 40  # For one sentence of a document in two languages.
_FULL_TABLE_FACTOR = 2  # It counts more words, so that head start must be longer.
# A word shows a second language if it is this common there, and this much rarer in the first.
_FUNCTION_ZIPF, _FOREIGN_MARGIN = 60, 17
_TOKENS_PER_FOREIGN_WORD, _LEAST_FOREIGN_WORDS, _ENOUGH_FOREIGN_WORDS = 60, 2, 5
_LONGEST_SPELLED_OUT = 12  # A text of no more words has too few common ones, so letters count too.
_SPELLED_OUT_PRIOR = 0.5  # Such a text needs only this share of a language's head start.
_TRIGRAM_WEIGHT = 0.45  # They overlap, so each is less than a witness of its own.
_NAME_WEIGHT = 0.5  # A word with a capital may be a foreign name.
_PARTICLE_WEIGHT, _PARTICLE_LETTERS = 0.3, 2  # So may the "de" between two such words.
_LONGEST_FULLY_SPELLED_OUT = 60  # With a full table, which must tell close relatives apart.
_NOT_PLAIN = tok.CAPITALISED | tok.HAS_DIGIT | tok.INNER_CAPITAL | tok.HYPHENATED | tok.MORPHEME
_LEAST_PLAIN_ASCII, _TOKENS_PER_TELLING_WORD = 4, 32
_KNOWN_ZIPF, _LEAST_JUDGED, _LEAST_KNOWN_SHARE = 35, 15, 0.25
_LETTERS_PER_SIGN_OF_EXTRA = 4  # With more, the signs are a quoted name, and not worth a segmenter.
_DEFAULT = PROFILES.index(DEFAULT)
_MARK, _EDGE = ord(TRIGRAM_MARK), ord(WORD_EDGE)

_SEGMENTATIONS = {at: one.segmentation for at, one in enumerate(PROFILES) if one.segmentation}
# The language of each script's words, where the document is mainly in another script.
_FIRST_LANGUAGES = np.array(
    [
        next(PROFILES.index(one) for one in (DEFAULT, *PROFILES) if script in one.scripts)
        for script in chars.SCRIPTS
    ]
)
_SPACED_SCRIPTS = {
    script: number
    for number, script in enumerate(chars.SCRIPTS)
    if not PROFILES[_FIRST_LANGUAGES[number]].segmentation
}


class ScriptReading(NamedTuple):
    language: int  # As far as the scripts decide it.
    script: int  # The commonest of those that need no segmenter.
    segmented_language: int


PLAIN_READING = ScriptReading(tok.UNDECIDED, chars.DEFAULT_SCRIPT, tok.UNSUPPORTED)


def read_scripts(text: str, codes: Array) -> ScriptReading:
    """Each script counts for as many letters as it takes to say the same."""
    numbers = chars.count_scripts(codes)
    if numbers[chars.DEFAULT_SCRIPT] + numbers[chars.NO_SCRIPT] == len(codes):
        return PLAIN_READING
    counts = dict(zip(chars.SCRIPTS, numbers, strict=False))
    letters = {script: count * script.letters_per_sign for script, count in counts.items()}
    segmented_language, segmented = tok.UNSUPPORTED, 0
    for language, segmentation in _SEGMENTATIONS.items():
        if segmentation.recognises(text, counts):
            segmented_language = language
            segmented = sum(letters[script] for script in PROFILES[language].scripts)
            break
    main = max(_SPACED_SCRIPTS, key=letters.__getitem__)
    readable = segmented + sum(letters[script] for script in _SPACED_SCRIPTS)
    total = sum(letters.values()) + _LETTERS_PER_UNKNOWN_LETTER * numbers[chars.UNKNOWN_SCRIPT]
    if total - readable > readable:
        return ScriptReading(tok.UNSUPPORTED, chars.DEFAULT_SCRIPT, tok.UNSUPPORTED)
    if segmented > letters[main]:
        return ScriptReading(segmented_language, chars.DEFAULT_SCRIPT, segmented_language)
    is_quoted = segmented * _LETTERS_PER_SIGN_OF_EXTRA < letters[main]
    if segmented and is_quoted and _SEGMENTATIONS[segmented_language].extra:
        segmented_language = tok.UNSUPPORTED
    return ScriptReading(tok.UNDECIDED, _SPACED_SCRIPTS[main], segmented_language)


def given_language(language: int, reading: ScriptReading) -> ScriptReading:
    """The reading of a text whose language the user has named."""
    if language in _SEGMENTATIONS:
        return ScriptReading(language, reading.script, language)
    script = _SPACED_SCRIPTS[PROFILES[language].scripts[0]]
    return ScriptReading(language, script, reading.segmented_language)


def as_installed(reading: ScriptReading) -> ScriptReading:
    """Without its extra, a language is not cut, and a text that is mainly in it is not read."""
    segmented = reading.segmented_language
    if segmented == tok.UNSUPPORTED or not PROFILES[segmented].missing_extra:
        return reading
    language = tok.UNSUPPORTED if reading.language == segmented else reading.language
    return ScriptReading(language, reading.script, tok.UNSUPPORTED)


def choose_languages(codes: Array, documents: Array, tokens: Array) -> None:
    """Settle what the scripts left open, and give each token its language."""
    choose = partial(_choose_languages, codes, chars.SCRIPT_TABLE, documents, tokens)
    if choose(*common_words()):
        for script in set(documents["script"][documents["language"] == tok.UNDECIDED].tolist()):
            choose(*all_words(script))


class _Text(NamedTuple):
    codes: Array
    common: CommonWords
    scores: Array  # For each candidate, ten times log10 of its odds.
    seen: Array  # The rows of the common words met, plus one.


@kernel
def _choose_languages(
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
    common = CommonWords(table, zipfs, candidates, script, is_full)
    seen = np.zeros(_SAMPLED_WORDS * 4, np.int32)
    text = _Text(codes, common, np.zeros(len(candidates), np.float32), seen)
    undecided = 0
    for document in documents:
        own = tokens[document["first_token"] : document["end_token"]]
        main = ABSENT
        if document["language"] == tok.UNDECIDED:
            main = _main_candidate(text, document, own)
            if main == ABSENT:
                undecided += 1
                continue
            document["language"] = candidates[main]["language"]
        elif is_full:
            continue
        _assign_languages(codes, script_table, document, own)
        if main != ABSENT and is_full and _is_unfamiliar(text, own, main):
            document["language"] = tok.UNSUPPORTED
        elif main != ABSENT and _has_second_language(text, main, len(own)):
            document["language"] = _assign_by_sentence(text, own, main)
        if document["language"] == tok.UNSUPPORTED:
            document["end_token"] = document["first_token"]
    return undecided


@compiled
def _main_candidate(text: _Text, document: Record, tokens: Array) -> int:
    """ABSENT if it takes another table to tell."""
    if document["script"] != text.common.script:
        return ABSENT
    _score(text, tokens)
    main = _likeliest(text, ABSENT, len(tokens))
    if text.common.is_full:
        return main
    is_default = text.common.candidates[main]["language"] == _DEFAULT
    return main if is_default and not _lacks_words_of(text, document, tokens, main) else ABSENT


@compiled
def _lacks_words_of(text: _Text, document: Record, tokens: Array, main: int) -> bool:
    """Whether a text that won by its head start has plain words, but few of that language's."""
    plain, wanted = 0, 1 + min(len(tokens), _SAMPLED_WORDS) // _TOKENS_PER_TELLING_WORD
    for token in tokens[:_SAMPLED_WORDS]:
        row = look_up(text.common.table, extend(EMPTY, token["hash"]))
        is_telling = row != ABSENT and token["end"] - token["start"] > _PARTICLE_LETTERS
        if is_telling and text.common.zipfs[row, main] == _highest_zipf(text, row):
            wanted -= 1
            if not wanted:
                return False
        plain += int(not token["flags"] & _NOT_PLAIN)
    return plain >= (_LEAST_PLAIN_ASCII if document["is_ascii"] else 1)


@compiled
def _is_unfamiliar(text: _Text, tokens: Array, main: int) -> bool:
    """Whether even the likeliest language knows too few of the words to be the text's own."""
    plain = known = 0
    for at in range(0, len(tokens), len(tokens) // _SAMPLED_WORDS | 1):
        token = tokens[at]
        if not token["flags"] & _NOT_PLAIN and token["language"] != _DEFAULT:
            row = look_up(text.common.table, extend(EMPTY, token["hash"]))
            plain += 1
            known += int(row != ABSENT and text.common.zipfs[row, main] >= _KNOWN_ZIPF)
    return plain >= _LEAST_JUDGED and known < _LEAST_KNOWN_SHARE * plain


@compiled
def _score(text: _Text, tokens: Array) -> None:
    """Naive Bayes over words spread through the text. Each counts once, as tables repeat units."""
    is_full = text.common.is_full
    is_spelled_out = len(tokens) <= (
        _LONGEST_FULLY_SPELLED_OUT if is_full else _LONGEST_SPELLED_OUT
    )
    seen = text.seen
    for column in range(len(text.scores)):
        text.scores[column] = 0
    for slot in range(len(seen)):
        seen[slot] = 0
    # An odd stride, so that it does not keep step with a table's columns.
    for at in range(0, len(tokens), len(tokens) // _SAMPLED_WORDS | 1):
        token = tokens[at]
        if token["flags"] & tok.ALL_CAPITALS and token["context"] != tok.SHOUTED:
            continue  # An acronym.
        word, weight = token["hash"], 1.0
        if is_full and token["flags"] & tok.CAPITALISED:
            word = _in_lower_case(text, token)
            is_name = token["gap"] != tok.SENTENCE and token["context"] != tok.SHOUTED
            weight = _NAME_WEIGHT if is_name else 1.0
        row = look_up(text.common.table, extend(EMPTY, word))
        if row != ABSENT and seen[row % len(seen)] != row + 1:
            seen[row % len(seen)] = row + 1
            _add(text, row, _PARTICLE_WEIGHT if _is_inside_name(tokens, at) else weight)
        elif row == ABSENT and is_spelled_out:
            _score_letters(text, token)


@inlined
def _is_inside_name(tokens: Array, at: int) -> bool:
    if not 0 < at < len(tokens) - 1 or tokens[at]["end"] - tokens[at]["start"] > _PARTICLE_LETTERS:
        return False
    return bool(tokens[at - 1]["flags"] & tokens[at + 1]["flags"] & tok.CAPITALISED)


@inlined
def _highest_zipf(text: _Text, row: int) -> int:
    highest = 0
    for column in range(len(text.scores)):
        highest = max(highest, int(text.common.zipfs[row, column]))
    return highest


@inlined
def _add(text: _Text, row: int, weight: float) -> None:
    scores, zipfs = text.scores, text.common.zipfs
    for column in range(len(scores) if row != ABSENT else 0):
        scores[column] += np.float32(weight) * np.float32(zipfs[row, column])


@compiled
def _score_letters(text: _Text, token: Record) -> None:
    if token["flags"] & (tok.HAS_DIGIT | tok.INNER_CAPITAL | tok.MORPHEME):
        return
    weight = _NAME_WEIGHT if token["flags"] & tok.CAPITALISED else 1.0
    row = look_up(text.common.table, extend(EMPTY, _in_lower_case(text, token)))
    if row != ABSENT and _highest_zipf(text, row) >= _FUNCTION_ZIPF:
        _add(text, row, weight)  # A function word with a capital.
        return
    for middle in range(token["start"], token["end"]):
        trigram = extend(EMPTY, _MARK)
        for at in range(middle - 1, middle + 2):
            trigram = extend(trigram, _letter(text, token, at))
        _add(text, look_up(text.common.table, extend(EMPTY, trigram)), weight * _TRIGRAM_WEIGHT)


@compiled
def _in_lower_case(text: _Text, token: Record) -> Hash:
    word: Hash = EMPTY
    for at in range(token["start"], token["end"]):
        word = extend(word, _letter(text, token, at))
    return word


@inlined
def _letter(text: _Text, token: Record, at: int) -> int:
    if not token["start"] <= at < token["end"]:
        return _EDGE
    code = text.codes[at]
    return int(chars.LOWER_CASE[code] if code < chars.CASE_TABLE_SIZE else code)


@compiled
def _likeliest(text: _Text, main: int, tokens: int) -> int:
    """The best candidate. Inside a document, its `main` one has the head start."""
    candidates = text.common.candidates
    head_start = _MAIN_LANGUAGE_PRIOR * (_FULL_TABLE_FACTOR if text.common.is_full else 1.0)
    best, highest = ABSENT, -np.inf
    for column in range(len(candidates)):
        prior = float(candidates[column]["prior"])
        if main != ABSENT:
            prior = head_start if column == main else min(prior, 0.0)
        elif tokens <= _LONGEST_SPELLED_OUT and prior > 0:
            prior *= _SPELLED_OUT_PRIOR
        if text.scores[column] + prior > highest:
            best, highest = column, float(text.scores[column] + prior)
    return best


@compiled
def _has_second_language(text: _Text, main: int, tokens: int) -> bool:
    """Whether enough of the words just scored are another language's function words."""
    zipfs, found = text.common.zipfs, 0
    for entry in text.seen:
        if entry and zipfs[entry - 1, main] < _FUNCTION_ZIPF:
            least = max(_FUNCTION_ZIPF, int(zipfs[entry - 1, main]) + _FOREIGN_MARGIN)
            found += int(_highest_zipf(text, entry - 1) >= least)
    needed = min(_LEAST_FOREIGN_WORDS + tokens // _TOKENS_PER_FOREIGN_WORD, _ENOUGH_FOREIGN_WORDS)
    return found >= needed


@allocating
def _assign_by_sentence(text: _Text, tokens: Array, main: int) -> int:
    """Give each sentence its own language, and return the one with the most words."""
    candidates = text.common.candidates
    sizes = np.zeros(len(candidates), np.int64)
    main_language, first = candidates[main]["language"], 0
    if main_language == tok.UNSUPPORTED:
        main_language = _FIRST_LANGUAGES[text.common.script]
    for end in range(1, len(tokens) + 1):
        if end < len(tokens) and tokens[end]["gap"] != tok.SENTENCE:
            continue
        _score(text, tokens[first:end])
        own = _likeliest(text, main, end - first)
        sizes[own] += end - first
        for token in tokens[first:end]:
            if token["language"] != main_language:
                continue  # It is in another script.
            if candidates[own]["language"] == tok.UNSUPPORTED:
                token["flags"] |= tok.FOREIGN
            else:
                token["language"] = candidates[own]["language"]
        first = end
    return int(candidates[sizes.argmax()]["language"])


@compiled
def _assign_languages(codes: Array, script_table: Array, document: Record, tokens: Array) -> None:
    main_script, main = document["script"], document["language"]
    if main in (document["segmented_language"], tok.UNSUPPORTED):
        main = _FIRST_LANGUAGES[main_script]
    for token in tokens:
        token["language"] = main
        if token["flags"] & tok.MORPHEME:
            token["language"] = document["segmented_language"]
        elif main_script != chars.DEFAULT_SCRIPT:
            # A word with two scripts, such as "IT-компания", goes with the document.
            first = chars.entry_for(script_table, codes[token["start"]])
            last = chars.entry_for(script_table, codes[token["end"] - 1])
            if main_script not in (first, last) and first < len(_FIRST_LANGUAGES):
                token["language"] = _FIRST_LANGUAGES[first]
