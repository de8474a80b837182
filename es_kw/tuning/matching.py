"""When a keyword matches a tag, by the rule that published figures use."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, partial

import msgspec

from es_kw.languages import profile_for
from es_kw.languages.morphology import singular

# NLTK's stemmer for each language. Published English figures use Porter's original.
_STEMMERS = {
    "ar": "arabic",
    "da": "danish",
    "de": "german",
    "en": "porter",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hu": "hungarian",
    "it": "italian",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sv": "swedish",
}
_WORD = re.compile(r"\w+")
_STEMS_REMEMBERED = 200_000


def matching_form(phrase: str, language: str | None) -> str:
    """Equal for two phrases that count as the same keyword.

    That is the stems of its words, or their lemmas where NLTK has no stemmer. In Japanese,
    Chinese and Korean it is its case-folded characters without spaces.
    """
    phrase = unicodedata.normalize("NFKC", phrase)
    if language is None or profile_for(language).segmentation:
        return "".join(phrase.casefold().split())
    return " ".join(map(_stemmer(language), _WORD.findall(phrase.lower())))


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    if language not in _STEMMERS:
        return lru_cache(_STEMS_REMEMBERED)(partial(singular, language=language))
    # Importing NLTK takes about a second.
    from nltk.stem import SnowballStemmer  # type: ignore[import-untyped]

    return lru_cache(_STEMS_REMEMBERED)(SnowballStemmer(_STEMMERS[language]).stem)


class Scores(msgspec.Struct, frozen=True):
    precision: float
    recall: float
    f1: float

    def __add__(self, other: "Scores") -> "Scores":
        return Scores(
            self.precision + other.precision, self.recall + other.recall, self.f1 + other.f1
        )

    def __truediv__(self, count: int) -> "Scores":
        return Scores(self.precision / count, self.recall / count, self.f1 / count)


class Gold:
    """One document's tags. Each counts once, whichever of its variants is found."""

    def __init__(
        self, tags: Iterable[str], language: str | None, variants: Iterable[Sequence[str]] = ()
    ) -> None:
        self._language = language
        self._tag_by_form: dict[str, str] = {}
        for tag in tags:
            self._tag_by_form.setdefault(matching_form(tag, language), tag)
        self.tags = list(self._tag_by_form.values())
        for spellings in variants:
            tag = next(filter(None, map(self.tag_for, spellings)), spellings[0])
            for spelling in spellings:
                self._tag_by_form.setdefault(matching_form(spelling, language), tag)

    def tag_for(self, label: str) -> str | None:
        return self._tag_by_form.get(matching_form(label, self._language))

    def found_by(self, labels: Iterable[str]) -> set[str]:
        return set(filter(None, map(self.tag_for, labels)))

    def scores(self, labels: Sequence[str], top: int = 10) -> Scores:
        """Of the first `top` labels. Precision is over `top`, so a shorter list gains nothing."""
        matches, tags = len(self.found_by(labels[:top])), len(self.tags)
        return Scores(matches / top, matches / max(tags, 1), 2 * matches / (top + tags))
