"""Japanese through Sudachi: cutting text into morphemes, and describing them."""

import re
from array import array
from functools import cache
from typing import Any

import numpy as np
import sudachipy
from numpy.typing import NDArray
from sudachipy.errors import SudachiError

from es_kw.errors import UsageError
from es_kw.hashing import code_points
from es_kw.languages import words
from es_kw.languages.lexicon import lexicon_of
from es_kw.languages.profile import Profile
from es_kw.languages.scripts import HAN, HIRAGANA, KATAKANA
from es_kw.languages.segmenting import morphemes

# A few sentences, which Sudachi cuts quicker than a long text. One that is too long is broken far
# below Sudachi's limit of 49,149 bytes.
_PIECE = re.compile(
    r".{1,300}(?:[。\n]|\Z)|[^。\n]{1,2000}+(?:[。\n]|\Z)|.{1,2000}[、 をは]|.{1,2000}", re.DOTALL
)
_JAPANESE = re.compile(f"[{HIRAGANA.characters}{KATAKANA.characters}{HAN.characters}]")
_KATAKANA = re.compile(f"[{KATAKANA.characters}・]+")
_HIRAGANA = re.compile(f"[{HIRAGANA.characters}ー]+")
_OKURIGANA = re.compile(f"[{HIRAGANA.characters}]")
_TO_HIRAGANA = {code: code - ord("ァ") + ord("ぁ") for code in range(ord("ァ"), ord("ヶ") + 1)}
_RARE_ZIPF = 4
# Suffixes and formal nouns that no keyword holds.
_DEPENDENT = """さん 様 ちゃん 君 氏 殿 達 等 毎 頃 目 方 事 物 為 所 時 際 他 訳 筈 内 上 中 下
    後 前 間 以上 以下 以外 以降 以前 以内 場合 御 各 同 約 第 当 本 両 計 共 自身 自体 辺り 通り
    振り 程 度 今回 今 本作 本当 同誌 同社 当社 仮名 一人 二人 皆 皆さん 自分"""
# Words that are often written in kana, and that Sudachi does not join with their kanji.
_KANJI_SPELLINGS = {"がん": "癌", "うつ": "鬱", "ぜんそく": "喘息", "かぜ": "風邪", "せき": "咳"}
_PARTICLES = {
    "の": words.LINK,
    "は": words.TOPIC_MARKER,
    "が": words.TOPIC_MARKER,
    "を": words.OBJECT_MARKER,
    "と": words.CONJUNCTION,
    "や": words.CONJUNCTION,
}
_KINDS = {
    "助詞": words.PREPOSITION,
    "助動詞": words.AUXILIARY,
    "非自立可能": words.AUXILIARY,
    "助動詞語幹": words.AUXILIARY,
    "連体詞": words.DETERMINER,
    "数詞": words.NUMBER,
    "助数詞": words.NUMBER,
    "接頭辞": words.PREFIX,
    "名詞的": words.SUFFIX,
    "形状詞的": words.SUFFIX,
}
_TRAITS = {
    "名詞": {"noun": 100},
    "名詞的": {"noun": 100},
    "接頭辞": {"adjective": 100},
    "形状詞": {"adjective": 100},
    "形状詞的": {"adjective": 100},
    "動詞": {"finite": 100},
    "形容詞": {"finite": 100},
    "副詞": {"adverb": 100},
    "固有名詞": {"proper": 100},
    "人名": {"person": 100},
    "地名": {"place": 100},
    "副詞可能": {"time": 100},
    "助数詞可能": {"quantity": 100},
    "サ変可能": {"action": 100},
    "形状詞可能": {"idea": 100},
    "サ変形状詞可能": {"action": 100, "idea": 100},
}


@cache
def _system_dictionary() -> sudachipy.Dictionary:
    """Shared, since each one that is opened takes about 80 MB."""
    return sudachipy.Dictionary()


def _added_spaces(text: str, spaced: str) -> NDArray[np.intp]:
    """Where in the text `spaced` has added a space, taken to be before any that was there."""
    ours, theirs = (np.flatnonzero(code_points(f".{one}.") != ord(" ")) for one in (text, spaced))
    return np.repeat(ours[:-1], np.diff(theirs - ours))


class Sudachi:
    """A `Segmenter`. It is not thread-safe."""

    def __init__(self, profile: Profile, user_dictionary: str | None) -> None:
        try:
            self._dictionary = (
                sudachipy.Dictionary(sudachipy.Config(user=[user_dictionary]))
                if user_dictionary
                else _system_dictionary()
            )
        except SudachiError as error:
            raise UsageError(
                f"Sudachi cannot load the user dictionary {user_dictionary}: {error}. Compile it "
                "for the installed system dictionary with 'sudachipy ubuild'."
            ) from error
        self._tokenizer = self._dictionary.tokenizer(sudachipy.SplitMode.C, fields={"pos"})
        self._lexicon = lexicon_of(profile)
        self._traits_of = cache(self._look_up_traits)
        self._dependent = frozenset(_DEPENDENT.split())

    def cut(self, texts: list[str], offsets: list[int]) -> NDArray[Any]:
        starts, pieces, counts, tags = [], [], [], array("i")
        spaced: list[str] = []
        for text, offset in zip(texts, offsets, strict=True):
            for piece in _PIECE.finditer(text):
                pieces.append(piece[0] if _JAPANESE.search(piece[0]) else "")
                found = self._tokenizer.tokenize(pieces[-1])
                starts.append(offset + piece.start())
                counts.append(len(found))
                tags.fromlist(list(map(sudachipy.Morpheme.part_of_speech_id, found)))
                if found:
                    # Asking each morpheme for its end would take several times as long.
                    spaced += str(found), " "
        before = np.repeat(np.cumsum([0, *map(len, pieces[:-1])]), counts)
        ends = np.maximum(_added_spaces("".join(pieces), "".join(spaced)) - before, 0)
        return morphemes(starts, counts, ends, np.asarray(tags))

    def shortest_words(self, text: str) -> list[str]:
        pieces = (
            self._tokenizer.tokenize(one, sudachipy.SplitMode.A) for one in _PIECE.findall(text)
        )
        return [morpheme.surface() for found in pieces for morpheme in found]

    def describe(self, spellings: str, contexts: NDArray[Any]) -> words.Descriptions:
        written, parts_of_speech = spellings.split("\n"), contexts.tolist()
        forms = list(map(self._form, written, parts_of_speech))
        traits = np.array(list(map(self._traits_of, parts_of_speech)), np.uint8)
        column = dict(zip(words.TRAIT_NAMES, traits.T, strict=True))
        zipfs, is_stop = self._lexicon.look_up(written)
        usual = np.where(is_stop & words.IS_NOMINAL[column["kind"]], words.STOP, column["kind"])
        column["kind"][:] = list(map(self._kind, written, forms, usual.tolist()))
        column["zipf"][:] = np.maximum(zipfs, self._lexicon.look_up(forms)[0])
        column["katakana"][:] = list(map(bool, map(_KATAKANA.fullmatch, written)))
        column["hiragana"][:] = list(map(bool, map(_HIRAGANA.fullmatch, written)))
        return words.Descriptions.of(traits, "\n".join(forms))

    def _form(self, spelling: str, part_of_speech: int) -> str:
        """The spelling that its variants share: 問合せ and 問い合わせ, サーバ and サーバー."""
        spelling = _KANJI_SPELLINGS.get(spelling, spelling)
        for entry in self._dictionary.lookup(spelling):
            if entry.part_of_speech_id() == part_of_speech:
                return self._normal_form(spelling, entry).lower()
        return spelling.lower()

    def _normal_form(self, spelling: str, entry: sudachipy.Morpheme) -> str:
        normal: str = entry.normalized_form()
        if _KATAKANA.fullmatch(normal) or (
            normal == spelling and not _OKURIGANA.search(normal) and normal[0] != "御"
        ):
            return normal
        # Normalising would turn 澤 into 沢, which is another name, and some words into English.
        if entry.part_of_speech()[1] == "固有名詞" or not _JAPANESE.match(normal):
            return spelling
        zipf = self._lexicon.zipf(normal)
        if zipf > _RARE_ZIPF:
            return normal
        # Sudachi prefers kanji that people do not write: 纏め for まとめ, 御店 for お店.
        kana: str = entry.normalized_form_morpheme().reading_form().translate(_TO_HIRAGANA)
        if _OKURIGANA.search(normal) and self._lexicon.zipf(kana) > max(zipf + 1, _RARE_ZIPF):
            return kana
        return kana[0] + normal[1:] if normal[0] == "御" and kana[:1] in ("お", "ご") else normal

    def _look_up_traits(self, part_of_speech: int) -> NDArray[np.uint8]:
        tags = (self._dictionary.pos_of(part_of_speech) or ())[:3]
        traits = {name: value for tag in tags for name, value in _TRAITS.get(tag, {}).items()}
        kind = words.CONTENT if traits else words.STOP
        for tag in tags:
            kind = _KINDS.get(tag, kind)
        return np.array(words.traits_row(kind=kind, **traits), np.uint8)

    def _kind(self, spelling: str, form: str, usual: int) -> int:
        """The word's kind, given the usual one for its part of speech."""
        if spelling == "・":
            return words.INFIX
        if usual not in words.NOMINAL_KINDS:
            return _PARTICLES.get(spelling, usual) if usual == words.PREPOSITION else usual
        is_one_kana = len(spelling) == 1 and bool(
            _HIRAGANA.match(spelling) or _KATAKANA.match(spelling)
        )
        return words.STOP if is_one_kana or form in self._dependent else usual
