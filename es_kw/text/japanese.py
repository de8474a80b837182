"""Japanese through Sudachi: cutting text into morphemes, and describing them."""

import re

import numpy as np
import sudachipy
from sudachipy.errors import SudachiError

from es_kw.errors import UsageError
from es_kw.text import words
from es_kw.text.lexicon import lexicon_for

NOT_JAPANESE = -1  # In place of a part of speech, for a stretch that Sudachi did not see.

# Far below Sudachi's limit of 49,149 bytes, and cut at the end of a sentence where there is one.
_PIECE = re.compile(r".{1,2000}(?:[。\n]|\Z)|.{1,2000}[、 をは]|.{1,2000}", re.DOTALL)
_JAPANESE = re.compile("[\u3005-\u9fff\uf900-\ufaff\U00020000-\U000323ff]")
_KATAKANA = re.compile("[ァ-ー]+")
_HIRAGANA = re.compile("[ぁ-ゟー]+")
# Suffixes and formal nouns that no keyword holds.
_DEPENDENT = frozenset(
    ["さん", "様", "ちゃん", "君", "氏", "殿", "達", "等", "毎", "頃", "目", "方", "事", "物", "為", "所", "時", "際", "他", "訳", "筈", "内", "上", "中", "下", "後", "前", "間", "以上", "以下", "以外", "以降", "以前", "以内", "場合", "御", "各", "同", "約", "第", "当", "本", "両", "計", "共", "的な", "自身", "自体", "辺り", "通り", "振り", "程", "度", "今回", "今", "私", "皆", "皆さん"]
)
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


class Japanese:
    """An `Analyzer` whose context is Sudachi's part of speech. It is not thread-safe."""

    def __init__(self, user_dictionary: str | None) -> None:
        user = [user_dictionary] if user_dictionary else []
        try:
            self._dictionary = sudachipy.Dictionary(sudachipy.Config(user=user))
        except SudachiError as error:
            raise UsageError(
                f"Sudachi cannot load the user dictionary {user_dictionary}: {error}. Compile it "
                "for the installed system dictionary with 'sudachipy ubuild'."
            ) from error
        self._tokenizer = self._dictionary.tokenizer(sudachipy.SplitMode.C, fields={"pos"})
        self._lexicon = lexicon_for("ja")

    def cut(self, text: str, offset: int, ends: list[int], parts_of_speech: list[int]) -> None:
        """Append each morpheme's end, counted from `offset`, and its part of speech."""
        for piece in _PIECE.finditer(text):
            if _JAPANESE.search(piece[0]):
                start = offset + piece.start()
                ends.append(start)
                parts_of_speech.append(NOT_JAPANESE)
                morphemes = list(self._tokenizer.tokenize(piece[0]))
                ends += [start + end for end in map(sudachipy.Morpheme.end, morphemes)]
                parts_of_speech += map(sudachipy.Morpheme.part_of_speech_id, morphemes)

    def describe(self, spellings: list[str], contexts: list[int]) -> words.Descriptions:
        forms = list(map(self._form, spellings, contexts))
        traits = np.array(list(map(self._traits, spellings, forms, contexts)), np.uint8)
        return words.Descriptions(forms, forms, forms, traits)

    def _form(self, spelling: str, part_of_speech: int) -> str:
        """The spelling that its variants share: 問合せ and 問い合わせ, サーバ and サーバー."""
        for entry in self._dictionary.lookup(spelling):
            if entry.part_of_speech_id() == part_of_speech:
                normal = entry.normalized_form()
                # Some names are normalised into the Latin script, and some into other words.
                return normal.lower() if _JAPANESE.match(normal) else spelling.lower()
        return spelling.lower()

    def _traits(self, spelling: str, form: str, part_of_speech: int) -> list[int]:
        tags = (self._dictionary.pos_of(part_of_speech) or ())[:3]
        traits = {name: value for tag in tags for name, value in _TRAITS.get(tag, {}).items()}
        kind = words.CONTENT if traits else words.STOP
        for tag in tags:
            kind = _KINDS.get(tag, kind)
        if spelling == "・":
            kind, traits = words.SUFFIX, {"adjective": 100}
        elif kind == words.PREPOSITION:
            kind = _PARTICLES.get(spelling, kind)
        elif kind <= words.SUFFIX and self._is_stop(spelling, form):
            kind = words.STOP
        zipf = 10 * max(self._lexicon.zipf(spelling), self._lexicon.zipf(form))
        traits["katakana"] = bool(_KATAKANA.fullmatch(spelling))
        traits["hiragana"] = bool(_HIRAGANA.fullmatch(spelling))
        return words.traits_row(kind=kind, zipf=zipf, **traits)

    def _is_stop(self, spelling: str, form: str) -> bool:
        is_one_kana = len(spelling) == 1 and spelling < "\u3100" and spelling > "\u3040"
        return is_one_kana or form in _DEPENDENT or self._lexicon.is_stop(spelling)
