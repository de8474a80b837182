"""Which language a document is in, as far as its scripts tell. word_languages.py does the rest."""

from functools import partial
from operator import mul
from typing import NamedTuple

from es_kw.jit import Array
from es_kw.languages import PROFILES
from es_kw.text import characters as chars
from es_kw.text import tokens as tok
from es_kw.text.common_words import all_words, common_words
from es_kw.text.word_languages import FIRST_LANGUAGES, assign_languages

# A letter of a script that es-kw lacks counts double, as do Greek and Cyrillic ones.
_LETTERS_PER_UNKNOWN_LETTER = 2
# Amid this many times as much other text, Chinese or Korean is a quoted name and is not cut.
_LETTERS_PER_SIGN_OF_EXTRA = 4

_LETTERS_PER_SIGN = [script.letters_per_sign for script in chars.SCRIPTS]
_SEGMENTATIONS = {at: one.segmentation for at, one in enumerate(PROFILES) if one.segmentation}
# These hold each script's place in SCRIPTS, since a Script is slow to hash.
_SCRIPTS_OF = [[*map(chars.SCRIPTS.index, one.scripts)] for one in PROFILES]
_SPACED = [at for at, language in enumerate(FIRST_LANGUAGES) if language not in _SEGMENTATIONS]
_SEGMENTED = [at for at, language in enumerate(FIRST_LANGUAGES) if language in _SEGMENTATIONS]


class ScriptReading(NamedTuple):
    language: int  # As far as the scripts decide it.
    script: int  # The commonest of those that need no segmenter.
    segmented_language: int


PLAIN_READING = ScriptReading(tok.UNDECIDED, chars.DEFAULT_SCRIPT, tok.UNSUPPORTED)


def read_scripts(text: str, codes: Array) -> ScriptReading:
    """Each script counts for as many letters as it takes to say the same."""
    counts = chars.count_scripts(codes)
    if counts[chars.DEFAULT_SCRIPT] + counts[chars.NO_SCRIPT] == len(codes):
        return PLAIN_READING
    letters = [*map(mul, counts, _LETTERS_PER_SIGN)]
    letters_in = letters.__getitem__
    segmented_language, segmented = _segmented_language(text, counts), 0
    if segmented_language != tok.UNSUPPORTED:
        segmented = sum(map(letters_in, _SCRIPTS_OF[segmented_language]))
    main = max(_SPACED, key=letters_in)
    readable = segmented + sum(map(letters_in, _SPACED))
    total = sum(letters) + _LETTERS_PER_UNKNOWN_LETTER * counts[chars.UNKNOWN_SCRIPT]
    if total - readable > readable:
        return ScriptReading(tok.UNSUPPORTED, chars.DEFAULT_SCRIPT, tok.UNSUPPORTED)
    if segmented > letters[main]:
        return ScriptReading(segmented_language, chars.DEFAULT_SCRIPT, segmented_language)
    is_quoted = segmented * _LETTERS_PER_SIGN_OF_EXTRA < letters[main]
    if segmented and is_quoted and _SEGMENTATIONS[segmented_language].extra:
        segmented_language = tok.UNSUPPORTED
    return ScriptReading(tok.UNDECIDED, main, segmented_language)


def _segmented_language(text: str, counts: list[int]) -> int:
    if any(map(counts.__getitem__, _SEGMENTED)):
        by_script = {chars.SCRIPTS[at]: counts[at] for at in _SEGMENTED}
        for language, segmentation in _SEGMENTATIONS.items():
            if segmentation.recognises(text, by_script):
                return language
    return tok.UNSUPPORTED


def given_language(language: int, reading: ScriptReading) -> ScriptReading:
    """The reading of a text whose language the user has named."""
    if language in _SEGMENTATIONS:
        return ScriptReading(language, reading.script, language)
    script = _SCRIPTS_OF[language][0]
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
    choose = partial(assign_languages, codes, chars.SCRIPT_TABLE, documents, tokens)
    if choose(*common_words()):
        for script in set(documents["script"][documents["language"] == tok.UNDECIDED].tolist()):
            choose(*all_words(script))
