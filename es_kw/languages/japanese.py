"""Japanese. Its segmenter is in sudachi.py."""

import re
from collections.abc import Mapping

from es_kw.languages.profile import Profile, Segmentation, Segmenter
from es_kw.languages.scripts import HAN, HIRAGANA, KATAKANA, Script

_MOST_KANJI_PER_KANA = 20
_LONGEST_TEXT_WITHOUT_KANA = 40  # A short title may be all kanji: 東京都知事選挙.


def _is_japanese(text: str, counts: Mapping[Script, int]) -> bool:
    kana, kanji = counts[HIRAGANA] + counts[KATAKANA], counts[HAN]
    if kana:
        return kana * _MOST_KANJI_PER_KANA > kanji
    if not 0 < kanji <= _LONGEST_TEXT_WITHOUT_KANA:
        return False
    from es_kw.languages.han import looks_japanese  # Imports NumPy.

    return looks_japanese(" ".join(re.findall(f"[{HAN.characters}]+", text)))


def _load_sudachi(profile: Profile, user_dictionary: str | None) -> Segmenter:
    from es_kw.languages.sudachi import Sudachi

    return Sudachi(profile, user_dictionary)


_FUNCTION_WORDS = {
    "stop": """こと もの ため よう ところ とき うち ほか ほど ほう わけ はず
        まま たび ごと など たち さん とも これ それ あれ ここ そこ
        あそこ こちら そちら だれ なに なん どこ いつ すべて それぞれ おり あり
        なし でき いい かつて さらに ほとんど ぜんぶ 私 我々 貴方 何 特に
        及び""",
}

JAPANESE = Profile(
    code="ja",
    name="Japanese",
    scripts=(HIRAGANA, KATAKANA, HAN),
    segmentation=Segmentation(_load_sudachi, _is_japanese, takes_user_dictionary=True),
    model="japanese",
    relative_dates="[一昨今来去毎先翌本前]+[年月週日]度?|年度|.曜日?|[今前次]回|最近|現在",
    function_words=_FUNCTION_WORDS,
)
