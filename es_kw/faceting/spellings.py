"""What a click searches the text for: a key's inflections, as the standard analyser reads them."""

import re
from functools import lru_cache

from es_kw.languages import LANGUAGES, PROFILES
from es_kw.languages.lookup import profile_of
from es_kw.languages.morphology import inflections, is_function_word, traits, zipf

# An analyser drops these, and would find "C" for "C++" and "net" for ".NET".
_LOST_SYMBOL = re.compile(r"\w[+#]+(?:\s|$)|(?:^|\s)[.#@$]\w")
_APOSTROPHES = "'’"
_POSSESSIVE = "s"
_OWNERS = ("proper", "person", "group", "place")
_SELDOM = 25  # Percent of a word's uses.
_TAKES_ELISION = re.compile("[aeiouyhàâèéêîôœ]")
_FAMILIAR_ZIPF = 4.5
_COMMONEST_ELISIONS = 2  # A profile lists its article and its "of" first.


def plain_spellings(key: str, language: str) -> list[str]:
    """Those that a search can tell from other words: not "who" for WHO, nor a single character."""
    if len(key.strip()) < 2 or _LOST_SYMBOL.search(key):
        return []
    # An analyser reads a hyphen as a space, so one of the two spellings is enough.
    spellings = dict.fromkeys(one.replace("-", " ") for one in inflections(key, language))
    return [one for one in spellings if not is_function_word(one, language)]


@lru_cache(maxsize=1 << 14)
def searched_spellings(key: str, language: str) -> tuple[str, ...]:
    """With "Japan's" and "l'énergie" too, each of which is one word to the analyser."""
    if not (plain := plain_spellings(key, language)):
        return ()
    base = plain[0].removesuffix(".")
    joined = [(word, base) for word in _elisions(key, language)]
    if _may_own(key, language):
        joined.append((base, _POSSESSIVE))
    return (*plain, *(apostrophe.join(pair) for pair in joined for apostrophe in _APOSTROPHES))


def _may_own(key: str, language: str) -> bool:
    """Whether to look for its possessive. For a phrase that is costly, so it must be likely."""
    if _POSSESSIVE not in profile_of(key, language).clitics.split():
        return False
    *modifiers, last = key.split()
    head = traits(last, language)
    return not modifiers or not head["senses"] or any(head[kind] > _SELDOM for kind in _OWNERS)


def _elisions(key: str, language: str) -> list[str]:
    """The words that may be joined to its front, in the languages that it may be in."""
    if not _TAKES_ELISION.match(key):
        return []
    if language in LANGUAGES:
        profiles = [profile_of(key, language)]
    else:
        first = key.split()[0]
        if zipf(first, None) >= _FAMILIAR_ZIPF and first.isascii():
            return []  # English, so the other languages' tables need not be loaded.
        eliding = (one for one in PROFILES if one.elisions)
        profiles = [one for one in eliding if zipf(first, one.code) > zipf(first, None)]
    words = (word for one in profiles for word in one.elisions.split()[:_COMMONEST_ELISIONS])
    return list(dict.fromkeys(words))
