"""Korean through MeCab-ko: cutting particles and endings off, and describing what is left."""

import re
from collections.abc import Iterator
from itertools import repeat
from typing import Any

import mecab_ko
import numpy as np
from numpy.typing import NDArray

from es_kw.languages import words
from es_kw.languages.korean import KOREAN
from es_kw.languages.lexicon import lexicon_for

# For each morpheme: where it ends and how long it is, in bytes, and its tag.
_FORMAT = '-O "" -F "%pe %pl %f[0] " -U "%pe %pl NNG " -E ""'
_PIECE = re.compile(r".{1,4000}(?:\s|\Z)|.{1,4000}", re.DOTALL)
_TRAITS: dict[str, dict[str, int]] = {
    "": {"kind": words.STOP},
    "NNG SH": {"noun": 100},
    "NNP": {"noun": 100, "proper": 100},
    "XPN": {"kind": words.PREFIX, "adjective": 100},
    "XSN": {"kind": words.SUFFIX, "noun": 100},
    "XSV XSA": {"kind": words.AUXILIARY},
    "JKG": {"kind": words.LINK},
    "JKS JX": {"kind": words.TOPIC_MARKER},
    "JKO": {"kind": words.OBJECT_MARKER},
    "JKB": {"kind": words.PREPOSITION},
    "JC": {"kind": words.CONJUNCTION},
    "MM": {"kind": words.DETERMINER},
    "NR NNBC SN": {"kind": words.NUMBER},
}
_NUMBERS = {tag: number for number, tags in enumerate(_TRAITS) for tag in tags.split()}
_ROWS = np.array([words.traits_row(**traits) for traits in _TRAITS.values()], np.uint8)
_OTHER = 0
_NOUN, _NAME, _SUFFIX, _MAKES_VERB = (_NUMBERS[tag] for tag in ("NNG", "NNP", "XSN", "XSV"))
# The suffixes that are no part of a term: the plural, and those like "each" and "Mr".
_LOOSE_SUFFIXES = np.array(list(map(ord, "들님씩쯤끼째별간상")))
_ADJECTIVE_SUFFIX = "적"
_ZIPF = words.TRAIT_NAMES.index("zipf")


class _TagNumbers(dict[str, int]):
    def __missing__(self, tag: str) -> int:
        """Morphemes that have fused, as in "XSV+ETM", count as the first."""
        self[tag] = _NUMBERS.get(tag.partition("+")[0], _OTHER)
        return self[tag]


class Mecab:
    """A `Segmenter`. It is not thread-safe."""

    def __init__(self) -> None:
        self._tagger = mecab_ko.Tagger(_FORMAT)
        self._lexicon = lexicon_for(KOREAN.code)
        self._numbers = _TagNumbers()

    def cut(self, text: str, offset: int) -> Iterator[NDArray[Any]]:
        """The nouns that are written together become one: 국립중앙박물관."""
        for piece in _PIECE.finditer(text):
            starts, ends, tags = self._morphemes(piece[0])
            if not len(tags):
                continue
            codes = np.frombuffer(piece[0].encode("utf-32-le"), np.uint32)
            suffixes = np.flatnonzero(tags == _SUFFIX)
            tags[suffixes[(codes[starts[suffixes], None] == _LOOSE_SUFFIXES).any(axis=1)]] = _OTHER
            touches, is_nominal = ends[:-1] == starts[1:], (tags >= _NOUN) & (tags <= _SUFFIX)
            lasts = np.flatnonzero(np.append(~(touches & is_nominal[:-1] & is_nominal[1:]), True))
            is_compound = np.diff(lasts, prepend=-1) > 1
            is_verb = np.append(touches & (tags[1:] == _MAKES_VERB), False)
            rows = np.empty(len(lasts), words.MORPHEME)
            rows["end"] = offset + piece.start() + ends[lasts]
            rows["part_of_speech"] = np.where(
                is_compound & (tags[lasts] != _NAME), _NOUN, tags[lasts]
            )
            rows["part_of_speech"][is_verb[lasts]] = _OTHER
            yield rows

    def shortest_words(self, text: str) -> list[str]:
        found: list[str] = []
        for piece in _PIECE.findall(text):
            starts, ends, _ = self._morphemes(piece)
            found += map(piece.__getitem__, map(slice, starts.tolist(), ends.tolist()))
        return found

    def describe(self, spellings: list[str], contexts: list[int]) -> words.Descriptions:
        forms = "\n".join(spellings).lower().split("\n")
        traits = _ROWS[contexts]
        is_adjective = np.array(list(map(str.endswith, forms, repeat(_ADJECTIVE_SUFFIX))))
        is_adjective &= np.array([len(form) > 2 for form in forms]) & (np.array(contexts) == _NOUN)
        traits[is_adjective] = words.traits_row(adjective=100)
        traits[list(map(self._lexicon.is_stop, forms))] = _ROWS[_OTHER]
        traits[:, _ZIPF] = np.rint(10 * np.array(list(map(self._lexicon.zipf, forms))))
        return words.Descriptions(forms, forms, forms, traits)

    def _morphemes(self, piece: str) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """Where each starts and ends, in characters, and the number of its tag."""
        fields = self._tagger.parse(piece.replace("\0", " ")).split()  # NUL would end the text.
        ends = np.fromiter(map(int, fields[::3]), np.intp)
        starts = ends - np.fromiter(map(int, fields[1::3]), np.intp)
        # In UTF-8, only a character's later bytes start with the bits 10.
        firsts = np.flatnonzero(np.frombuffer(piece.encode(), np.uint8) >> 6 != 0b10)
        tags = np.fromiter(map(self._numbers.__getitem__, fields[2::3]), np.int32)
        return firsts.searchsorted(starts), firsts.searchsorted(ends), tags
