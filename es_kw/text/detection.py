"""Which language a document is in: first by its script, then by its commonest words."""

from functools import cache
from typing import NamedTuple

import numpy as np

from es_kw.jit import Array, Record, allocating, compiled, kernel
from es_kw.languages import DEFAULT, LANGUAGES, PROFILES
from es_kw.languages.tables import DATA, read_strings
from es_kw.text import characters as chars
from es_kw.text import tokens as tok
from es_kw.text.hashing import ABSENT, EMPTY, extend, look_up, phrase_table

_LETTERS_PER_UNKNOWN_LETTER = 2
_SAMPLED_WORDS = 160
# In the unit of the zipf column: 10 is odds of ten to one.
_RARE_ZIPF = 25
_UNSUPPORTED_PRIOR = -20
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
    return CommonWords(table, zipfs, candidates)


@kernel
def choose_languages(
    codes: Array,
    script_table: Array,
    documents: Array,
    tokens: Array,
    table: Array,
    zipfs: Array,
    candidates: Array,
) -> None:
    """Settle what the scripts left open, and give each token its language."""
    common = CommonWords(table, zipfs, candidates)
    for document in documents:
        own = tokens[document["first_token"] : document["end_token"]]
        if document["language"] == tok.UNDECIDED:
            document["language"] = _likeliest(own, document["script"], common)
        if document["language"] == tok.UNSUPPORTED:
            document["end_token"] = document["first_token"]
        else:
            _assign_languages(codes, script_table, document, own)


@allocating
def _likeliest(tokens: Array, script: int, common: CommonWords) -> int:
    """Naive Bayes over words spread through the text."""
    table, zipfs, candidates = common
    scores = np.zeros(len(candidates), np.int64)
    seen = np.zeros(_SAMPLED_WORDS * 4, np.int32)  # A word counts once: a table repeats its units.
    # An odd stride, so that it does not keep step with a table's columns.
    for at in range(0, len(tokens), len(tokens) // _SAMPLED_WORDS | 1):
        token = tokens[at]
        is_acronym = token["flags"] & tok.ALL_CAPITALS and token["context"] != tok.SHOUTED
        row = look_up(table, extend(EMPTY, token["hash"]))
        if row != ABSENT and not is_acronym and seen[row % len(seen)] != row + 1:
            seen[row % len(seen)] = row + 1
            for column in range(len(scores)):
                scores[column] += zipfs[row, column]
    language, highest = _FIRST_LANGUAGES[script], -np.inf
    for column in range(len(scores)):
        candidate = candidates[column]
        if candidate["script"] == script and scores[column] + candidate["prior"] > highest:
            language, highest = candidate["language"], scores[column] + candidate["prior"]
    return int(language)


@compiled
def _assign_languages(codes: Array, script_table: Array, document: Record, tokens: Array) -> None:
    main_script, main = document["script"], document["language"]
    if main == document["segmented_language"]:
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
