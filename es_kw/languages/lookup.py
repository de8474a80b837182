"""Which profile and which word table answer for a word."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from es_kw.languages import DEFAULT, PROFILES, profile_for
from es_kw.languages.profile import Profile
from es_kw.languages.scripts import GREEK, Script

if TYPE_CHECKING:
    from es_kw.languages.lemmas import LemmaTable
    from es_kw.languages.lexicon import Lexicon

SCRIPTS = tuple(dict.fromkeys(script for profile in PROFILES for script in profile.scripts))
_MOST_SYMBOLS = 2


@lru_cache(maxsize=1 << 13)
def profile_of(word: str, language: str | None) -> Profile:
    """The language's profile, unless the word is in another script."""
    profile = profile_for(language)
    counts = {} if word.isascii() else _count_scripts(word)
    for script, count in counts.items():
        # A Greek letter or two are symbols: "α-helix".
        if script not in DEFAULT.scripts and count > (_MOST_SYMBOLS if script == GREEK else 0):
            if script in profile.scripts:
                return profile
            first = next(one for one in PROFILES if script in one.scripts)
            return (first.segmentation and segmented_profile(word)) or first
    return profile if profile.scripts == DEFAULT.scripts else DEFAULT


def segmented_profile(text: str) -> Profile | None:
    """The language of the part of a text that needs a segmenter, if it has such a part."""
    counts = _count_scripts(text)
    found = (
        one for one in PROFILES if one.segmentation and one.segmentation.recognises(text, counts)
    )
    return next(found, None)


def _count_scripts(text: str) -> dict[Script, int]:
    return {script: sum(map(len, run.findall(text))) for script, run in _script_runs().items()}


@cache
def _script_runs() -> dict[Script, re.Pattern[str]]:
    return {script: re.compile(f"[{script.characters}]+") for script in SCRIPTS}


@cache
def lexicon_for(language: str) -> "Lexicon | LemmaTable":
    # These import NumPy and Numba, which a command's start does not need.
    profile = profile_for(language)
    if profile.has_lemmas:
        from es_kw.languages.lemmas import LemmaTable

        return LemmaTable(profile)
    from es_kw.languages.lexicon import lexicon_of

    return lexicon_of(profile)
