"""When a keyword matches a tag, by the rule that published figures use."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

# NLTK's stemmer for each language. Published English figures use Porter's original.
_STEMMERS = {
    "ar": "arabic",
    "de": "german",
    "en": "porter",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "it": "italian",
    "nl": "dutch",
    "pt": "portuguese",
    "ru": "russian",
}
_WORD = re.compile(r"\w+")
_STEMS_REMEMBERED = 200_000


def matching_form(phrase: str, language: str | None) -> str:
    """Equal for two phrases that count as the same keyword.

    That is the stems of its words or, in a language with no stemmer (Japanese, Chinese, Korean),
    its case-folded characters without spaces.
    """
    phrase = unicodedata.normalize("NFKC", phrase)
    if language not in _STEMMERS:
        return "".join(phrase.casefold().split())
    return " ".join(map(_stemmer(language), _WORD.findall(phrase.lower())))


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    # Importing NLTK takes about a second.
    from nltk.stem import SnowballStemmer  # type: ignore[import-untyped]

    return lru_cache(_STEMS_REMEMBERED)(SnowballStemmer(_STEMMERS[language]).stem)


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

    def f1(self, labels: Sequence[str], top: int = 10) -> float:
        """F1@top: 2 · matches / (top + tags). A list shorter than `top` gains nothing by it."""
        return 2 * len(self.found_by(labels[:top])) / (top + len(self.tags))
