"""What a key's words say about it as a facet: whether it repeats another, or is dull."""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from es_kw.faceting.options import fold
from es_kw.faceting.query import JAPANESE
from es_kw.text.lexicon import lexicon_for
from es_kw.text.words import SUFFIX, TRAIT_NAMES

# Zipf frequencies: "turbine" has 3.6, "report" 5.3 and "people" 6.2.
COMMON, GENERIC = 4.5, 5.7
USUAL_DEPTH = 6  # In WordNet. A shallower word is vaguer than its frequency says.
# What each trait adds to the logarithm of a key's appeal.
PER_ZIPF, THING, UNIT, NOT_A_NOUN = -0.45, 0.25, -0.25, -0.4

_WORD = re.compile(rf"{JAPANESE.pattern}|(?:(?!{JAPANESE.pattern})[^\W_])+[+#]*")
_JAPANESE_DATE = re.compile(
    r"[一昨今来去毎先翌本前]+[年月週日]度?|年度|.曜日?|[今前次]回|最近|現在"
)


class Wording(NamedTuple):
    stems: frozenset[str]  # Of its words outside Japanese.
    runs: tuple[str, ...]  # Of Japanese, which has no spaces to split at.
    letters: str  # The same for "e-mail" and "email".
    initials: str | None
    appeal: float  # About 1; 0 for a generic word or a date.

    def holds(self, other: "Wording") -> bool:
        """Whether all of `other` is in this."""
        if not other.stems <= self.stems:
            return False
        return all(run in " ".join(self.runs) for run in other.runs)

    def covers(self, other: "Wording") -> bool:
        """Whether `other` says nothing more than this: it is a part, a spelling or an acronym."""
        same = other.letters in (self.letters, self.initials) or other.initials == self.letters
        return same or self.holds(other)


@lru_cache(maxsize=1 << 15)
def wording(text: str, lang: str) -> Wording:
    words = _WORD.findall(fold(text).replace(".", ""))
    runs = tuple(filter(JAPANESE.match, words))
    others = [word for word in words if word not in runs]
    lexicon = lexicon_for("en" if lang in ("auto", "ja") else lang)
    stems = frozenset(lexicon.stem(lexicon.singular(word)) for word in others)
    content = [word for word in others if not lexicon.is_stop(word)]
    initials = "".join(word[0] for word in content) if len(content) > 1 else None
    if runs:
        appeal = _japanese_appeal("".join(words))
    elif others:
        traits = lexicon.describe(others, [0] * len(others)).traits.tolist()
        appeal = _appeal([dict(zip(TRAIT_NAMES, row, strict=True)) for row in traits])
    else:
        appeal = 0
    return Wording(stems, runs, "".join(words), initials, appeal)


def _appeal(words: list[dict[str, int]]) -> float:
    """From the lexicon's traits, which are percentages, and ten times the Zipf frequency."""
    head = words[-1]
    if head["time"] > 50 and min(word["zipf"] for word in words) >= 10 * COMMON:
        return 0  # "Monday", "last year"; not "Jurassic period".
    if len(words) > 1 or head["kind"] > SUFFIX:
        return 1  # A function word can only have become a key as an acronym: "WHO", "U.S."
    vagueness = 0.15 * (USUAL_DEPTH - (head["depth"] or USUAL_DEPTH)) - head["thing"] / 200
    zipf = (head["zipf"] / 10 + vagueness) * (1 - head["proper"] / 100)
    traits = THING * head["thing"] + UNIT * head["quantity"] + NOT_A_NOUN * (100 - head["noun"])
    return _rarity(zipf) * math.exp(traits / 100)


def _japanese_appeal(key: str) -> float:
    return 0 if _JAPANESE_DATE.fullmatch(key) else _rarity(lexicon_for("ja").zipf(key))


def _rarity(zipf: float) -> float:
    return 0 if round(zipf, 2) >= GENERIC else math.exp(PER_ZIPF * max(zipf - COMMON, 0))


@lru_cache(maxsize=8)
def blocker(phrases: tuple[str, ...], lang: str) -> Callable[[Wording], bool]:
    """Tells whether a key holds one of the phrases, without reading a long list for each key."""
    by_part = defaultdict(list)
    for phrase in phrases:
        words = wording(phrase, lang)
        by_part[min(_parts(words), default=None)].append(words)
    return lambda key: any(key.holds(one) for part in _parts(key) for one in by_part.get(part, ()))


def _parts(words: Wording) -> frozenset[str]:
    return words.stems.union(*words.runs)
