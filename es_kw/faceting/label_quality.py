"""What a key's own words say of it as a label, by its language's word frequencies and traits."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from es_kw.faceting.sample import Floats
from es_kw.languages.morphology import is_date, is_function_word, is_unspaced, traits, zipf

# Zipf frequencies: "turbine" has 3.6, "report" 5.3 and "people" 6.2.
COMMON = 4.5
USUAL_DEPTH = 6  # In WordNet. A shallower word is vaguer than its frequency says.
ZIPF_PER_LEVEL = 0.15  # What each level of shallowness adds to a word's commonness.
ZIPF_OF_A_THING = -0.5  # What it adds that the word names something concrete.
NEARLY_ALWAYS = 80  # Percent of a word's uses.


class LabelTraits(NamedTuple):
    """Shares are of the uses of the key's last word."""

    commonness: float = 0  # A single word's Zipf frequency, more if vague and less if a name.
    is_phrase: float = 0
    thing: float = 0
    idea: float = 0
    role: float = 0  # A kind of person, as against a name.
    proper: float = 0
    not_a_noun: float = 0
    is_date: float = 0


def label_traits(keys: list[str], languages: list[str | None]) -> dict[str, Floats]:
    """A column for each of `LabelTraits`."""
    rows = np.frombuffer(b"".join(map(_row, keys, languages)))
    return dict(zip(LabelTraits._fields, rows.reshape(len(keys), -1).T, strict=True))


@lru_cache(maxsize=1 << 16)
def _row(key: str, language: str | None) -> bytes:
    return np.array(_traits_of(key, language), np.float64).tobytes()


def _is_noun(word: str, language: str | None) -> bool:
    return traits(word, language)["noun"] > NEARLY_ALWAYS and not is_date(word, language)


def _traits_of(key: str, language: str | None) -> LabelTraits:
    if is_unspaced(key):
        frequency = zipf(key, language)
        return LabelTraits(frequency, is_phrase=not frequency, is_date=is_date(key, language))
    *modifiers, last = words = key.split() or ["-"]
    # "Monday" and "last year" are dates; "Jurassic period" and "response time" are not.
    is_common = min(zipf(word, language) for word in words) >= COMMON
    if (
        is_common
        and is_date(last, language)
        and not any(_is_noun(word, language) for word in modifiers)
    ):
        return LabelTraits(is_date=True)
    if not modifiers and is_function_word(last, language):
        return LabelTraits(proper=1)  # It can only have become a key as an acronym: "WHO".
    known = traits(last, language)
    share = {name: percent / 100 for name, percent in known.items()}
    vagueness = ZIPF_PER_LEVEL * (USUAL_DEPTH - (known["depth"] or USUAL_DEPTH))
    commonness = known["zipf"] / 10 + vagueness + ZIPF_OF_A_THING * share["thing"]
    return LabelTraits(
        commonness=0 if modifiers else commonness * (1 - share["proper"]),
        is_phrase=bool(modifiers),
        thing=share["thing"],
        idea=share["idea"] * (1 - share["proper"]),
        role=share["person"] * (1 - share["proper"]),
        proper=share["proper"],
        not_a_noun=(1 - share["noun"]) * (1 - share["proper"]),
    )
