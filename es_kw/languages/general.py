"""The languages of the general profile. Their function words are in their tables.

scripts/tables/general_languages.toml holds those words, and all else that a table is built from.
"""

from typing import Any

from es_kw.languages.profile import Profile
from es_kw.languages.scripts import ARABIC, CYRILLIC, DEVANAGARI, GREEK

_PRIOR = -8  # A text that may as well be in a larger language probably is.
_ARABIC_VOWEL_MARKS = "\u0640\u064b\u064c\u064d\u064e\u064f\u0650\u0651\u0652"


def general(code: str, name: str, **grammar: Any) -> Profile:
    grammar = {"prior": _PRIOR} | grammar
    return Profile(code=code, name=name, has_lemmas=True, modifiers_agree=True, **grammar)


def _head_first(code: str, name: str, endings: str = "", **grammar: Any) -> Profile:
    return general(code, name, head_comes_first=True, adjective_endings=endings, **grammar)


RUSSIAN = _head_first(
    "ru",
    "Russian",
    """ийся,аяся,ееся,иеся кий,кая,кое,кие гий,гая,гое,гие хий,хая,хое,хие ний,няя,нее,ние
    ий,ая,ее,ие ый,ая,ое,ые кой,кая,кое,кие гой,гая,гое,гие хой,хая,хое,хие шой,шая,шое,шие
    жой,жая,жое,жие ой,ая,ое,ые ов,ова,ово,овы ев,ева,ево,евы ин,ина,ино,ины""",
    scripts=(CYRILLIC,),
    model="russian",
    prior=10,
    knows_genders=True,
    folded_letters={"ё": "е", "Ё": "Е", "\u0301": ""},
)
GENERAL = (
    general("sv", "Swedish", closes_compounds=True),
    general("da", "Danish", closes_compounds=True),
    general("no", "Norwegian", closes_compounds=True),
    general("is", "Icelandic", closes_compounds=True),
    general("fi", "Finnish", closes_compounds=True),
    general("hu", "Hungarian", closes_compounds=True),
    general("lt", "Lithuanian"),
    general("lv", "Latvian"),
    general("tr", "Turkish", folded_letters={"I": "ı", "İ": "i"}, has_suffix_apostrophe=True),
    general("hi", "Hindi", scripts=(DEVANAGARI,)),
    _head_first("pl", "Polish", "ki,ka,kie gi,ga,gie ni,nia,nie y,a,e", adjectives_follow=True),
    _head_first("cs", "Czech", "ý,á,é"),
    _head_first("sk", "Slovak", "ý,á,é y,a,e í,ia,ie"),
    _head_first("sl", "Slovene", "ki,ka,ko en,na,no i,a,o v,va,vo"),
    _head_first("hr", "Croatian", "an,na,no i,a,o v,va,vo"),
    _head_first("uk", "Ukrainian", "ий,а,е ій,я,є", scripts=(CYRILLIC,)),
    _head_first("bg", "Bulgarian", "ен,на,но и,а,о в,ва,во", scripts=(CYRILLIC,)),
    _head_first("sr", "Serbian", "ан,на,но и,а,о в,ва,во", scripts=(CYRILLIC,)),
    _head_first("mk", "Macedonian", "ен,на,но и,а,о в,ва,во", scripts=(CYRILLIC,)),
    _head_first("el", "Greek", "ός,ή,ό ιος,ια,ιο έος,έα,έο ος,η,ο", scripts=(GREEK,)),
    _head_first(
        "ro",
        "Romanian",
        adjectives_follow=True,
        folded_letters=dict(zip("şţŞŢ", "șțȘȚ", strict=True)),
    ),
    _head_first("ca", "Catalan", adjectives_follow=True),
    _head_first("id", "Indonesian", adjectives_follow=True),
    _head_first(
        "ar",
        "Arabic",
        scripts=(ARABIC,),
        adjectives_follow=True,
        folded_letters=dict.fromkeys(_ARABIC_VOWEL_MARKS, ""),
        joined_articles=("وبال", "وال", "بال", "كال", "فال", "ولل", "لل", "ال"),
    ),
)
