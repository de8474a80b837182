"""What facets and queries ask about a word. Each function takes any language, or None.

A word in a script that the language does not use, such as an English word in a Japanese text, is
answered for by the first language of that script.
"""

import re
import threading
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from es_kw.languages import profile_for
from es_kw.languages.lookup import SCRIPTS, lexicon_for, profile_of
from es_kw.languages.profile import Profile, Segmenter

if TYPE_CHECKING:
    from es_kw.languages.lemmas import LemmaTable
    from es_kw.languages.lexicon import Lexicon

# The characters of the scripts that are written without spaces, for a pattern's brackets.
UNSPACED_CHARACTERS = "".join(script.characters for script in SCRIPTS if not script.has_spaces)
UNSPACED_RUN = re.compile(f"[{UNSPACED_CHARACTERS}]+")
_segmenting = threading.Lock()
_MOSTLY = 50  # Percent of a word's uses.


def is_unspaced(text: str) -> bool:
    """Whether some of the text is in a script that is written without spaces."""
    return not text.isascii() and UNSPACED_RUN.search(text) is not None


def singular(word: str, language: str | None) -> str:
    """Like the other functions, it takes a word in lower case."""
    return _lexicon_of(word, language).singular(word)


def stem(word: str, language: str | None) -> str:
    """The same for a word's inflections. It is for comparing, and not for showing."""
    lexicon = _lexicon_of(word, language)
    return lexicon.stem(lexicon.singular(word))


def is_function_word(word: str, language: str | None) -> bool:
    return _lexicon_of(word, language).is_stop(word)


def zipf(word: str, language: str | None) -> float:
    """log10 of the word's uses per billion words; 0 for a rare one."""
    return _lexicon_of(word, language).zipf(word)


@lru_cache(maxsize=1 << 13)
def traits(word: str, language: str | None) -> dict[str, int]:
    """Its value for each of `words.TRAIT_NAMES`. Only some tables know meanings."""
    from es_kw.languages.words import TRAIT_NAMES, ordinary_contexts

    line = word.replace("\n", " ")
    [row] = _lexicon_of(word, language).describe(line, ordinary_contexts(1)).traits.tolist()
    return dict(zip(TRAIT_NAMES, row, strict=True))


def is_date(word: str, language: str | None) -> bool:
    """Whether it names a time: "monday", "year", 来年."""
    from es_kw.languages.words import DATE_IF_CAPITALISED

    if pattern := profile_of(word, language).relative_dates:
        return re.fullmatch(pattern, word) is not None
    known = traits(word, language)
    return known["time"] > _MOSTLY or known["kind"] == DATE_IF_CAPITALISED


def segment(text: str, language: str | None) -> list[str]:
    """The shortest words of a text: by its language's segmenter, or else by its spaces."""
    profile = profile_of(text, language)
    if not profile.segmentation or profile.missing_extra:
        return text.split()
    with _segmenting:
        return [word for word in _segmenter(profile).shortest_words(text) if word.strip()]


@cache
def _segmenter(profile: Profile) -> Segmenter:
    assert profile.segmentation is not None
    return profile.segmentation.load(profile, None)


def inflections(key: str, language: str | None) -> list[str]:
    """How running text spells a key: itself, its plural, then its other spellings."""
    from es_kw.languages.inflection import spellings_of

    return list(spellings_of(key, language))


def load_tables(*languages: str | None) -> None:
    """Load these languages' tables now, and not while a first caller waits.

    The general profile's tables are large and many, so they and the extras' wait for their use.
    """
    for profile in map(profile_for, languages):
        if not profile.has_lemmas and not (profile.segmentation and profile.segmentation.extra):
            lexicon_for(profile.code)


def _lexicon_of(word: str, language: str | None) -> "Lexicon | LemmaTable":
    return lexicon_for(profile_of(word, language).code)
