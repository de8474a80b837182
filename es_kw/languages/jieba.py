"""Chinese through jieba-rs: cutting text into words, and describing them."""

from array import array
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import rjieba
from numpy.typing import NDArray

from es_kw.languages import words
from es_kw.languages.han import simplified
from es_kw.languages.lexicon import lexicon_of
from es_kw.languages.profile import Profile
from es_kw.languages.segmenting import morphemes, numbered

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
_TAGS = numbered(_TRAITS)
_EVERYDAY_ZIPF = 50  # In tenths. A verb of one character that is this common is no part of a term.


class Jieba:
    """A `Segmenter`. Its dictionary is simplified, so traditional text is cut as if it were too."""

    def __init__(self, profile: Profile) -> None:
        self._lexicon = lexicon_of(profile)

    def cut(self, texts: list[str], offsets: list[int]) -> NDArray[Any]:
        """A word's tag does not depend on its context, so `describe` looks it up once."""
        joined, edges = simplified("".join(texts)), [0, *accumulate(map(len, texts))]
        counts, lengths = [], array("i")
        for start, end in pairwise(edges):
            found = rjieba.cut(joined[start:end])
            counts.append(len(found))
            lengths.fromlist(list(map(len, found)))
        ends = np.cumsum(lengths) - np.repeat(edges[:-1], counts)
        return morphemes(offsets, counts, ends, words.ordinary_contexts(len(ends)))

    def shortest_words(self, text: str) -> list[str]:
        found, start = [], 0
        for word in rjieba.cut(simplified(text)):
            for part in _parts(word):
                found.append(text[start : start + len(part)])
                start += len(part)
        return found

    def describe(self, spellings: str, contexts: NDArray[Any]) -> words.Descriptions:
        forms = spellings.lower()
        stems = simplified(forms)
        lines = stems.split("\n")
        # Of the few words that jieba cuts further when they stand alone, the last part counts.
        tags = np.array([_TAGS.numbers.get(rjieba.tag(line or " ")[-1][1], 0) for line in lines])
        traits, (zipfs, is_stop) = _TAGS.traits[tags], self._lexicon.look_up(lines)
        traits[:, words.ZIPF_COLUMN] = zipfs
        is_single = np.fromiter(map(len, lines), np.intp, len(lines)) == 1
        is_light = is_single & (tags == _TAGS.numbers["v"]) & (zipfs >= _EVERYDAY_ZIPF)
        traits[is_light | is_stop] = _TAGS.traits[0]
        return words.Descriptions.of(traits, forms, forms, stems)


def _parts(word: str) -> list[str]:
    """A long entry of the dictionary as the shorter ones that it is made of: 控制, 系统."""
    for cut in range(2, len(word)):
        if rjieba.has_word(word[:cut]):
            return [word[:cut], *_parts(word[cut:])]
    if len(word) > 2 and rjieba.has_word(word[1:]):
        return [word[0], *_parts(word[1:])]
    return [word]
