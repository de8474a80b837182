"""From a key back to the spellings that it stands for."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from es_kw.languages import DEFAULT, LANGUAGES, PROFILES, profile_for
from es_kw.languages.declension import declined
from es_kw.languages.lemmas import LemmaTable, languages_with
from es_kw.languages.lexicon import Lexicon
from es_kw.languages.lookup import lexicon_for, profile_of
from es_kw.languages.profile import Profile

_MOST_SPELLINGS = 8
_FAR_RARER = 1.5  # In Zipf units. "Childs" is no plural that a query needs.
_FAMILIAR_ZIPF = 3.0
_MOST_LANGUAGES = 2  # Related languages share many words.
_PEERS = [one for one in PROFILES if one.scripts == DEFAULT.scripts and not one.has_lemmas]


@lru_cache(maxsize=1 << 12)
def spellings_of(key: str, language: str | None) -> tuple[str, ...]:
    profile = profile_of(key, language)
    if profile.segmentation:
        return (key, *(key + particle for particle in profile.particles.split()))
    words = key.split(" ")
    profiles = [profile]
    if language not in LANGUAGES:
        if profile.has_lemmas:
            profiles = _general_profiles(words, 0) or profiles
        else:
            if _looks_foreign(words, profile):
                profiles = _likeliest_first(words, profile)
            usual = max(sum(map(lexicon_for(one.code).zipf, words)) for one in profiles)
            if (mean := usual / len(words)) < _FAMILIAR_ZIPF:
                profiles += _general_profiles(words, mean + _FAR_RARER * key.isascii())
    found = [key]
    for each in profiles:
        lexicon = lexicon_for(each.code)
        if isinstance(lexicon, LemmaTable):
            found += declined(key, lexicon, each)
        else:
            found += _spellings(words, lexicon, each)
            found = list(islice(dict.fromkeys(found), _MOST_SPELLINGS))
    return tuple(dict.fromkeys(found))


def _general_profiles(words: list[str], least_zipf: float) -> list[Profile]:
    found = languages_with(words)[:_MOST_LANGUAGES]
    return [profile_for(code) for code, zipf in found if zipf >= max(least_zipf, found[0][1] - 1)]


def _looks_foreign(words: list[str], default: Profile) -> bool:
    """Only then are the other languages' tables worth loading."""
    is_linked = any(word in _links(one) for word in words[1:-1] for one in _PEERS if one != default)
    is_familiar = min(map(lexicon_for(default.code).zipf, words)) >= _FAMILIAR_ZIPF
    return (is_linked or not "".join(words).isascii()) and not is_familiar


def _links(profile: Profile) -> list[str]:
    return profile.function_words.get("link", "").split()


def _likeliest_first(words: list[str], default: Profile) -> list[Profile]:
    """The language in which the words are commonest, and the default one if they may be its too."""
    best = max([default, *_PEERS], key=lambda one: min(map(lexicon_for(one.code).zipf, words)))
    return list(dict.fromkeys([best, default] if "".join(words).isascii() else [best]))


def _spellings(words: list[str], lexicon: Lexicon, profile: Profile) -> Iterator[str]:
    links = _links(profile)
    head = next((at for at, word in enumerate(words[1:]) if word in links), len(words) - 1)
    inflected = range(0 if profile.modifiers_agree else head, head + 1)
    plurals = {at: _plurals(words[at], lexicon, profile) for at in inflected}
    phrases = [words]
    for rank in range(max(map(len, plurals.values()))):
        # A word with fewer forms than its neighbour keeps its last.
        forms = {at: found[min(rank, len(found) - 1)] for at, found in plurals.items() if found}
        phrases.append([forms.get(at, word) for at, word in enumerate(words)])
    if profile.has_cases:
        # An adjective shows its case before a noun that does not.
        phrases[2:2] = [[*phrase[:head], *words[head:]] for phrase in phrases[1:]]
    yield from map(" ".join, phrases[:2])
    for phrase in phrases[:2]:
        yield from _respelled(phrase, lexicon, profile)
    yield from map(" ".join, phrases[2:])


def _plurals(word: str, lexicon: Lexicon, profile: Profile) -> list[str]:
    listed = [one for one in lexicon.other_forms(word) if _is_inflection(one, word, lexicon)]
    if listed or lexicon.is_stop(word):
        return [one for one in listed if lexicon.zipf(one) > lexicon.zipf(listed[0]) - _FAR_RARER]
    guesses = (word + ending for ending in profile.plural_endings if ending)
    return [guess for guess in guesses if lexicon.singular(guess) == word]


def _is_inflection(other: str, word: str, lexicon: Lexicon) -> bool:
    return lexicon.form(other) == other and lexicon.singular(other) == word


def _respelled(words: list[str], lexicon: Lexicon, profile: Profile) -> Iterator[str]:
    """The phrase with one word, or one pair, spelled otherwise."""
    for start in range(len(words)):
        for end in range(start + 1, min(start + 2, len(words)) + 1):
            for variant in _variants(" ".join(words[start:end]), lexicon, profile):
                yield " ".join([*words[:start], variant, *words[end:]])


def _variants(form: str, lexicon: Lexicon, profile: Profile) -> Iterator[str]:
    for other in lexicon.other_forms(form):
        if lexicon.form(other) == form and other.replace("-", " ") != form:
            yield other
    if form in profile.dotted_acronyms.split():
        yield "".join(f"{letter}." for letter in form)
    if "'s " in form:
        yield form.replace("'s ", " ")
    yield from lexicon.hyphenations(form)
