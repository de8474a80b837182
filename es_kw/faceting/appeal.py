"""How much a key's own words invite a click, by the lexicon's word frequencies and traits."""

import math
import re
from functools import lru_cache

from es_kw.faceting.wording import latin_lexicon
from es_kw.index.query import JAPANESE
from es_kw.text.lexicon import lexicon_for
from es_kw.text.words import DATE_IF_CAPITALISED, SUFFIX, TRAIT_NAMES

# Zipf frequencies: "turbine" has 3.6, "report" 5.3 and "people" 6.2.
COMMON, GENERIC = 4.5, 5.7
USUAL_DEPTH = 6  # In WordNet. A shallower word is vaguer than its frequency says.
# What each trait adds to the logarithm of a key's appeal.
PER_ZIPF, THING, UNIT, NOT_A_NOUN = -0.45, 0.25, -0.25, -0.4

_JAPANESE_DATE = re.compile(
    r"[一昨今来去毎先翌本前]+[年月週日]度?|年度|.曜日?|[今前次]回|最近|現在"
)


@lru_cache(maxsize=1 << 16)
def appeal(key: str, lang: str) -> float:
    """About 1; 0 for a generic word or a date."""
    if JAPANESE.search(key):
        return 0 if _JAPANESE_DATE.fullmatch(key) else _rarity(lexicon_for("ja").zipf(key))
    *modifiers, last = key.split(" ")
    head = _traits(last, lang)
    zipfs = (latin_lexicon(lang).zipf(word) for word in (*modifiers, last))
    is_time = head["time"] > 50 or head["kind"] == DATE_IF_CAPITALISED
    if is_time and min(zipfs) >= COMMON:
        return 0  # "Monday", "last year"; not "Jurassic period".
    if modifiers or head["kind"] > SUFFIX:
        return 1  # A function word can only have become a key as an acronym: "WHO".
    vagueness = 0.15 * (USUAL_DEPTH - (head["depth"] or USUAL_DEPTH)) - head["thing"] / 200
    zipf = (head["zipf"] / 10 + vagueness) * (1 - head["proper"] / 100)
    traits = THING * head["thing"] + UNIT * head["quantity"] + NOT_A_NOUN * (100 - head["noun"])
    return _rarity(zipf) * math.exp(traits / 100)


@lru_cache(maxsize=1 << 13)
def _traits(word: str, lang: str) -> dict[str, int]:
    """Percentages of the word's uses, and ten times its Zipf frequency."""
    [row] = latin_lexicon(lang).describe([word], [0]).traits.tolist()
    return dict(zip(TRAIT_NAMES, row, strict=True))


def _rarity(zipf: float) -> float:
    return 0 if round(zipf, 2) >= GENERIC else math.exp(PER_ZIPF * max(zipf - COMMON, 0))
