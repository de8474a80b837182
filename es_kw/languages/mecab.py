"""Korean through MeCab-ko: cutting particles and endings off, and describing what is left."""

import re
from typing import Any

import mecab_ko
import numpy as np
from numpy.typing import NDArray

from es_kw.languages import words
from es_kw.languages.lexicon import lexicon_of
from es_kw.languages.profile import Profile
from es_kw.languages.segmenting import morphemes, numbered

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
_TAGS = numbered(_TRAITS)
_OTHER = 0
_NOUN, _NAME, _SUFFIX, _MAKES_VERB = (_TAGS.numbers[tag] for tag in ("NNG", "NNP", "XSN", "XSV"))
# The suffixes that are no part of a term: the plural, and those like "each" and "Mr".
_LOOSE_SUFFIXES = "들님씩쯤끼째별간상"
_ADJECTIVE_SUFFIX = "적"


class _TagNumbers(dict[str, int]):
    def __missing__(self, tag: str) -> int:
        """Morphemes that have fused, as in "XSV+ETM", count as the first."""
        self[tag] = _TAGS.numbers.get(tag.partition("+")[0], _OTHER)
        return self[tag]


class Mecab:
    """A `Segmenter`. It is not thread-safe."""

    def __init__(self, profile: Profile) -> None:
        self._tagger = mecab_ko.Tagger(_FORMAT)
        self._lexicon = lexicon_of(profile)
        self._numbers = _TagNumbers()

    def cut(self, texts: list[str], offsets: list[int]) -> NDArray[Any]:
        pieces = {
            offset + piece.start(): self._words(piece[0])
            for text, offset in zip(texts, offsets, strict=True)
            for piece in _PIECE.finditer(text)
        }
        ends, tags = zip(*pieces.values(), strict=True)
        return morphemes(list(pieces), [*map(len, ends)], *map(np.concatenate, (ends, tags)))

    def shortest_words(self, text: str) -> list[str]:
        found: list[str] = []
        for piece in _PIECE.findall(text):
            starts, ends, _ = self._morphemes(piece)
            found += map(piece.__getitem__, map(slice, starts.tolist(), ends.tolist()))
        return found

    def describe(self, spellings: str, contexts: NDArray[Any]) -> words.Descriptions:
        forms = spellings.lower()
        lines, traits = forms.split("\n"), _TAGS.traits[contexts]
        is_adjective = [len(form) > 2 and form[-1] == _ADJECTIVE_SUFFIX for form in lines]
        traits[(contexts == _NOUN) & is_adjective] = words.traits_row(adjective=100)
        zipfs, is_stop = self._lexicon.look_up(lines)
        traits[is_stop] = _TAGS.traits[_OTHER]
        traits[:, words.ZIPF_COLUMN] = zipfs
        return words.Descriptions.of(traits, forms)

    def _words(self, piece: str) -> tuple[NDArray[Any], NDArray[Any]]:
        """Their ends and tags. The nouns that are written together become one: 국립중앙박물관."""
        starts, ends, tags = self._morphemes(piece)
        if not len(tags):
            return ends, tags
        suffixes = np.flatnonzero(tags == _SUFFIX).tolist()
        tags[[at for at in suffixes if piece[starts[at]] in _LOOSE_SUFFIXES]] = _OTHER
        touches, is_nominal = ends[:-1] == starts[1:], (tags >= _NOUN) & (tags <= _SUFFIX)
        goes_on = np.concatenate([[False], touches & is_nominal[:-1] & is_nominal[1:], [False]])
        is_verb = np.concatenate([touches & (tags[1:] == _MAKES_VERB), [False]])
        tags[goes_on[:-1] & (tags != _NAME)] = _NOUN
        tags[is_verb] = _OTHER
        return ends[~goes_on[1:]], tags[~goes_on[1:]]

    def _morphemes(self, piece: str) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """Where each starts and ends, in characters, and the number of its tag."""
        fields = self._tagger.parse(piece.replace("\0", " ")).split()  # NUL would end the text.
        ends = np.fromiter(map(int, fields[::3]), np.intp)
        starts = ends - np.fromiter(map(int, fields[1::3]), np.intp)
        # In UTF-8, only a character's later bytes start with the bits 10.
        firsts = np.flatnonzero(np.frombuffer(piece.encode(), np.uint8) >> 6 != 0b10)
        tags = np.fromiter(map(self._numbers.__getitem__, fields[2::3]), np.int32)
        return firsts.searchsorted(starts), firsts.searchsorted(ends), tags
