"""Korean. Its segmenter is in mecab.py."""

from collections.abc import Mapping

from es_kw.languages.profile import Extra, Profile, Segmentation, Segmenter
from es_kw.languages.scripts import HAN, HANGUL, HIRAGANA, KATAKANA, Script

_MOST_HANJA_PER_SYLLABLE = 3


def _is_korean(_text: str, counts: Mapping[Script, int]) -> bool:
    others = counts[HIRAGANA] + counts[KATAKANA] + counts[HAN] / _MOST_HANJA_PER_SYLLABLE
    return counts[HANGUL] > others


def _load_mecab(profile: Profile, _user_dictionary: str | None) -> Segmenter:
    from es_kw.languages.mecab import Mecab

    return Mecab(profile)


_FUNCTION_WORDS = {
    "stop": """경우 때 때문 위 후 전 중 내 간 속 뒤 앞 안 밖 데 바 점 측 이상 이하 이후 이전 다음
        정도 가지 대부분 여부 자신 자체 가운데 동안 이번 지난 관련 통해 대상 각각 모두 일부 본고""",
}

KOREAN = Profile(
    code="ko",
    name="Korean",
    scripts=(HANGUL,),
    segmentation=Segmentation(_load_mecab, _is_korean, extra=Extra("ko", "mecab_ko")),
    model="korean",
    relative_dates="오늘|어제|내일|올해|작년|내년|지난[해달주]|.요일|최근|현재",
    function_words=_FUNCTION_WORDS,
    particles="""의 을 를 이 가 은 는 에 과 와 로 으로 에서 도 에는 에서는 만 이다
        들 들이 들은 들의 들을""",
)
