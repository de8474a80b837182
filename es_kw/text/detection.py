"""Which language a document is in: first by its script, then by its commonest words."""

from functools import cache
from typing import NamedTuple

import numpy as np

from es_kw.jit import Array, Record, allocating, compiled, inlined, kernel
from es_kw.languages import DEFAULT, LANGUAGES, PROFILES
from es_kw.languages.tables import DATA, read_strings
from es_kw.text import characters as chars
from es_kw.text import tokens as tok
from es_kw.text.hashing import ABSENT, EMPTY, Hash, extend, look_up, phrase_table

# The table ends with rows for runs of three letters: "#_ki", "#kin".
TRIGRAM_MARK, WORD_EDGE = "#", "_"

_LETTERS_PER_UNKNOWN_LETTER = 2
_SAMPLED_WORDS = 160
# In the unit of the zipf column: 10 is odds of ten to one.
_RARE_ZIPF = 25
_UNSUPPORTED_PRIOR = -20
_MAIN_LANGUAGE_PRIOR = 40  # For one sentence of a document in two languages.
# A word shows a second language if it is this common there, and this much rarer in the first.
_FUNCTION_ZIPF, _FOREIGN_MARGIN = 60, 17
_TOKENS_PER_FOREIGN_WORD, _LEAST_FOREIGN_WORDS, _ENOUGH_FOREIGN_WORDS = 60, 2, 5
_LONGEST_SPELLED_OUT = 12  # A text of no more words has too few common ones, so letters count too.
_SPELLED_OUT_PRIOR = 0.5  # Such a text needs only this share of a language's head start.
_TRIGRAM_WEIGHT = 0.45  # They overlap, so each is less than a witness of its own.
_NAME_WEIGHT = 0.5  # A word with a capital may be a foreign name.
_PARTICLE_WEIGHT, _PARTICLE_LETTERS = 0.3, 2  # So may the "de" between two such words.
_TO_LOWER_CASE = 0x20  # Right for the commonest Latin, Greek and Cyrillic letters.
_MARK, _EDGE = ord(TRIGRAM_MARK), ord(WORD_EDGE)
_CANDIDATE = np.dtype([("language", np.int64), ("script", np.int64), ("prior", np.int64)])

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


class CommonWords(NamedTuple):
    table: Array  # From a word, in lower case or in capitals, to its row of `zipfs`.
    zipfs: Array  # A column for each candidate.
    candidates: Array  # The languages that can be told apart, unsupported ones among them.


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
    language = segmented_language if segmented > letters[main] else tok.UNDECIDED
    return ScriptReading(language, _SPACED_SCRIPTS[main], segmented_language)


def given_language(language: int, reading: ScriptReading) -> ScriptReading:
    """The reading of a text whose language the user has named."""
    if language in _SEGMENTATIONS:
        return ScriptReading(language, reading.script, language)
    script = _SPACED_SCRIPTS[PROFILES[language].scripts[0]]
    return ScriptReading(language, script, reading.segmented_language)


@cache
def common_words() -> CommonWords:
    with np.load(DATA / "common_words.npz") as data:
        words, codes = read_strings(data["words"]), read_strings(data["languages"])
        scripts = read_strings(data["scripts"])
        zipfs = np.maximum(data["zipfs"].T, _RARE_ZIPF).copy()
    table = phrase_table([*words, *map(str.upper, words)], np.tile(np.arange(len(words)), 2))
    numbers = {script.name: number for number, script in enumerate(chars.SCRIPTS)}
    known = {code: (at, PROFILES[at].prior) for at, code in enumerate(LANGUAGES)}
    candidates = np.empty(len(codes), _CANDIDATE)
    for at, (code, script) in enumerate(zip(codes, scripts, strict=True)):
        language, prior = known.get(code, (tok.UNSUPPORTED, _UNSUPPORTED_PRIOR))
        candidates[at] = language, numbers.get(script, chars.UNKNOWN_SCRIPT), prior
    # An odd name must not cost a text its keywords, so letters never speak for a missing language.
    trigrams = zipfs[next(at for at, word in enumerate(words) if word[0] == TRIGRAM_MARK) :]
    trigrams[:, candidates["language"] == tok.UNSUPPORTED] = trigrams[
        :, [codes.index(DEFAULT.code)]
    ]
    return CommonWords(table, zipfs, candidates)


class _Text(NamedTuple):
    codes: Array
    classes: Array
    common: CommonWords
    scores: Array  # For each candidate, ten times log10 of its odds.
    seen: Array  # The rows of the common words met, plus one.


@kernel
def choose_languages(
    codes: Array,
    classes: Array,
    script_table: Array,
    documents: Array,
    tokens: Array,
    table: Array,
    zipfs: Array,
    candidates: Array,
) -> None:
    """Settle what the scripts left open, and give each token its language."""
    common = CommonWords(table, zipfs, candidates)
    seen = np.zeros(_SAMPLED_WORDS * 4, np.int32)
    text = _Text(codes, classes, common, np.zeros(len(candidates), np.float32), seen)
    for document in documents:
        own = tokens[document["first_token"] : document["end_token"]]
        main = ABSENT
        if document["language"] == tok.UNDECIDED:
            _score(text, own)
            main = _likeliest(text, document["script"], ABSENT, len(own))
            language = _FIRST_LANGUAGES[document["script"]]
            document["language"] = language if main == ABSENT else candidates[main]["language"]
        _assign_languages(codes, script_table, document, own)
        if main != ABSENT and _has_second_language(text, main, len(own)):
            document["language"] = _assign_by_sentence(text, own, main)
        if document["language"] == tok.UNSUPPORTED:
            document["end_token"] = document["first_token"]


@compiled
def _score(text: _Text, tokens: Array) -> None:
    """Naive Bayes over words spread through the text. Each counts once, as tables repeat units."""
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
        row = look_up(text.common.table, extend(EMPTY, token["hash"]))
        if row != ABSENT and seen[row % len(seen)] != row + 1:
            seen[row % len(seen)] = row + 1
            _add(text, row, _PARTICLE_WEIGHT if _is_inside_name(tokens, at) else 1.0)
        elif row == ABSENT and len(tokens) <= _LONGEST_SPELLED_OUT:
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
    word: Hash = EMPTY
    for at in range(token["start"], token["end"]):
        word = extend(word, _letter(text, token, at))
    row = look_up(text.common.table, extend(EMPTY, word))
    if row != ABSENT and _highest_zipf(text, row) >= _FUNCTION_ZIPF:
        _add(text, row, weight)  # A function word with a capital.
        return
    for middle in range(token["start"], token["end"]):
        trigram = extend(EMPTY, _MARK)
        for at in range(middle - 1, middle + 2):
            trigram = extend(trigram, _letter(text, token, at))
        _add(text, look_up(text.common.table, extend(EMPTY, trigram)), weight * _TRIGRAM_WEIGHT)


@inlined
def _letter(text: _Text, token: Record, at: int) -> int:
    if not token["start"] <= at < token["end"]:
        return _EDGE
    return int(text.codes[at]) + (_TO_LOWER_CASE if text.classes[at] == chars.UPPER else 0)


@compiled
def _likeliest(text: _Text, script: int, main: int, tokens: int) -> int:
    """The best candidate in this script. Inside a document, its `main` one has the head start."""
    candidates = text.common.candidates
    best, highest = ABSENT, -np.inf
    for column in range(len(candidates)):
        prior = float(candidates[column]["prior"])
        if main != ABSENT:
            prior = float(_MAIN_LANGUAGE_PRIOR) if column == main else min(prior, 0.0)
        elif tokens <= _LONGEST_SPELLED_OUT and prior > 0:
            prior *= _SPELLED_OUT_PRIOR
        if candidates[column]["script"] == script and text.scores[column] + prior > highest:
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
        main_language = _FIRST_LANGUAGES[candidates[main]["script"]]
    for end in range(1, len(tokens) + 1):
        if end < len(tokens) and tokens[end]["gap"] != tok.SENTENCE:
            continue
        _score(text, tokens[first:end])
        own = _likeliest(text, candidates[main]["script"], main, end - first)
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
        elif not document["is_ascii"] or main_script != chars.DEFAULT_SCRIPT:
            # A word with two scripts, such as "α-helix", goes with the document.
            first = chars.entry_for(script_table, codes[token["start"]])
            last = chars.entry_for(script_table, codes[token["end"] - 1])
            if main_script not in (first, last) and first < len(_FIRST_LANGUAGES):
                token["language"] = _FIRST_LANGUAGES[first]
