"""Chinese through jieba-rs: cutting text into words, and describing them."""

from collections.abc import Iterator
from itertools import repeat
from operator import itemgetter
from typing import Any

import numpy as np
import rjieba
from numpy.typing import NDArray

from es_kw.languages import words
from es_kw.languages.chinese import CHINESE
from es_kw.languages.han import simplified
from es_kw.languages.lexicon import lexicon_for

# By jieba's tags. A tag is the dictionary's and ignores the context, so a verb may be a noun here.
_TRAITS: dict[str, dict[str, int]] = {
    "": {"kind": words.STOP},
    "n ng g x": {"noun": 100},
    "l i": {"noun": 100, "idea": 100},
    "nz j": {"noun": 100, "thing": 100},
    "nr nrt nrfg": {"noun": 100, "proper": 100, "person": 100},
    "ns": {"noun": 100, "proper": 100, "place": 100},
    "nt": {"noun": 100, "proper": 100, "group": 100},
    "vn an": {"noun": 100, "action": 100},
    "v vg": {"noun": 50, "finite": 50, "action": 100},
    "a ag ad z": {"noun": 30, "adjective": 50},
    "b h": {"noun": 30, "adjective": 70},
    "s": {"noun": 60, "place": 100},
    "k": {"kind": words.SUFFIX, "noun": 100},
    "m q mq t": {"kind": words.NUMBER},
    "uj": {"kind": words.LINK},
    "p f": {"kind": words.PREPOSITION},
    "c": {"kind": words.CONJUNCTION},
    "r": {"kind": words.DETERMINER},
    "ul uz ug": {"kind": words.AUXILIARY},
}
_NUMBERS = {tag: number for number, tags in enumerate(_TRAITS) for tag in tags.split()}
_ROWS = np.array([words.traits_row(**traits) for traits in _TRAITS.values()], np.uint8)
_ZIPF = words.TRAIT_NAMES.index("zipf")
_EVERYDAY_ZIPF = 5.0  # A verb of one character that is as common as this is no part of a term.


class Jieba:
    """A `Segmenter`. Its dictionary is simplified, so traditional text is cut as if it were too."""

    def __init__(self) -> None:
        self._lexicon = lexicon_for(CHINESE.code)

    def cut(self, text: str, offset: int) -> Iterator[NDArray[Any]]:
        tagged = rjieba.tag(simplified(text))
        rows = np.empty(len(tagged), words.MORPHEME)
        lengths = np.fromiter(map(len, map(itemgetter(0), tagged)), np.int32, len(tagged))
        rows["end"] = offset + lengths.cumsum()
        numbers = map(_NUMBERS.get, map(itemgetter(1), tagged), repeat(0))
        rows["part_of_speech"] = np.fromiter(numbers, np.int32, len(tagged))
        yield rows

    def shortest_words(self, text: str) -> list[str]:
        found, start = [], 0
        for word in rjieba.cut(simplified(text)):
            for part in _parts(word):
                found.append(text[start : start + len(part)])
                start += len(part)
        return found

    def describe(self, spellings: list[str], contexts: list[int]) -> words.Descriptions:
        forms = "\n".join(spellings).lower().split("\n")
        stems = simplified("\n".join(forms)).split("\n")
        traits, zipfs = _ROWS[contexts], list(map(self._lexicon.zipf, stems))
        traits[:, _ZIPF] = np.rint(10 * np.array(zipfs))
        for at, stem in enumerate(stems):
            is_light = len(stem) == 1 and contexts[at] == _NUMBERS["v"]
            if (is_light and zipfs[at] >= _EVERYDAY_ZIPF) or self._lexicon.is_stop(stem):
                traits[at] = _ROWS[0]
        return words.Descriptions(forms, forms, stems, traits)


def _parts(word: str) -> list[str]:
    """A long entry of the dictionary as the shorter ones that it is made of: 控制, 系统."""
    for cut in range(2, len(word)):
        if rjieba.has_word(word[:cut]):
            return [word[:cut], *_parts(word[cut:])]
    if len(word) > 2 and rjieba.has_word(word[1:]):
        return [word[0], *_parts(word[1:])]
    return [word]
