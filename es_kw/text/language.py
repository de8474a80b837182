"""Which language a document is in: first by its script, then by its commonest words."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from es_kw.jit import Array, allocating, kernel
from es_kw.options import LANGUAGES
from es_kw.text import characters as chars
from es_kw.text import tokens as tok
from es_kw.text.hashing import ABSENT, EMPTY, extend, look_up, phrase_table
from es_kw.text.lexicon import DATA, read_strings

_LETTERS_PER_SIGN = 3  # A kanji says about as much as three letters.
_LONGEST_TEXT_WITHOUT_KANA = 40
# Chinese function words and traditional forms that Japanese does not use.
_CHINESE = re.compile(
    "[這们們嗎吗呢麼么沒没說说與於將從裡很你妳您哪臺灣學國會體發對]|.的.{0,12}[是了在和]|[是了在].{0,12}的."
)
_SAMPLED_WORDS = 160
# In the unit of the zipf column: 10 is odds of ten to one.
_RARE_ZIPF = 25
_ENGLISH_PRIOR, _UNSUPPORTED_PRIOR = 35, -20


class Telltales(NamedTuple):
    table: Array  # From a word, in lower case or in capitals, to its row of `zipfs`.
    zipfs: Array  # A column for each language.
    languages: Array
    priors: Array


def language_by_script(text: str, classes: Array) -> tuple[int, bool]:
    """The language, as far as the script decides it, and whether there is Japanese to cut."""
    counts = _count_classes(classes).tolist()
    kana, han = counts[chars.KANA], counts[chars.HAN]
    latin = counts[chars.LOWER] + counts[chars.UPPER]
    foreign = 2 * (counts[chars.FOREIGN] + counts[chars.GREEK])
    has_japanese = kana * 20 > han if kana else han > 0 and _could_be_japanese(text, han)
    japanese = _LETTERS_PER_SIGN * (kana + han) * has_japanese
    foreign += _LETTERS_PER_SIGN * han * (not has_japanese)
    if foreign > latin + japanese:
        return tok.UNSUPPORTED, False
    return tok.JAPANESE if japanese > latin else tok.UNDECIDED, has_japanese


def _could_be_japanese(text: str, han: int) -> bool:
    """A short title may be all kanji: 東京都知事選挙."""
    if han > _LONGEST_TEXT_WITHOUT_KANA or _CHINESE.search(text):
        return False
    signs = "".join(re.findall("[\u3400-\u9fff]", text))
    return b"?" not in signs.encode("cp932", "replace")


@kernel
def _count_classes(classes: Array) -> Array:
    counts = np.zeros(chars.CLASSES, np.int64)
    for kind in classes:
        counts[kind] += 1
    return counts


@cache
def telltales() -> Telltales:
    with np.load(DATA / "telltales.npz") as data:
        words, codes = read_strings(data["words"]), read_strings(data["languages"])
        zipfs = np.maximum(data["zipfs"].T, _RARE_ZIPF).copy()
    table = phrase_table([*words, *map(str.upper, words)], np.tile(np.arange(len(words)), 2))
    languages = np.array([LANGUAGES.index(c) if c in LANGUAGES else tok.UNSUPPORTED for c in codes])
    priors = _ENGLISH_PRIOR * (languages == tok.ENGLISH) + _UNSUPPORTED_PRIOR * (languages < 0)
    return Telltales(table, zipfs, languages, priors)


@kernel
def choose_languages(
    documents: Array, tokens: Array, table: Array, zipfs: Array, languages: Array, priors: Array
) -> None:
    """Settle what the script left open, by naive Bayes over words spread through the text."""
    for document in documents:
        if document["language"] == tok.UNDECIDED:
            own = tokens[document["first_token"] : document["end_token"]]
            document["language"] = languages[_likeliest(own, table, zipfs, priors)]
        if document["language"] == tok.UNSUPPORTED:
            document["end_token"] = document["first_token"]
        is_latin = document["language"] not in (tok.JAPANESE, tok.UNSUPPORTED)
        document["latin_language"] = document["language"] if is_latin else tok.ENGLISH


@allocating
def _likeliest(tokens: Array, table: Array, zipfs: Array, priors: Array) -> int:
    scores = priors.copy()
    seen = np.zeros(_SAMPLED_WORDS * 4, np.int32)  # A word counts once: a table repeats its units.
    # An odd stride, so that it does not keep step with a table's columns.
    for at in range(0, len(tokens), len(tokens) // _SAMPLED_WORDS | 1):
        token = tokens[at]
        is_acronym = token["flags"] & tok.ALL_CAPITALS and not token["context"]
        row = look_up(table, extend(EMPTY, token["hash"]))
        if row != ABSENT and not is_acronym and seen[row % len(seen)] != row + 1:
            seen[row % len(seen)] = row + 1
            for language in range(len(scores)):
                scores[language] += zipfs[row, language]
    return int(scores.argmax())
