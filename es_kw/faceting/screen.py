"""Keeping out what is asked for or blocked, an echo of the query, and a repeat."""

from collections.abc import Callable
from typing import NamedTuple

from es_kw.curation.rules import Rules
from es_kw.faceting.options import FacetOptions
from es_kw.faceting.wording import Wording, blocker, wording


class _InLanguage(NamedTuple):
    asked: dict[str, Wording]
    is_blocked: Callable[[Wording], bool] | None


class Screen:
    """For one list of facets. Words are compared in the language of the hit that holds the key."""

    def __init__(self, query: str, options: FacetOptions, rules: Rules) -> None:
        self._given = [one for key in options.given_keys for one in rules.merged_with(key)]
        self._asked = [query, *self._given, " ".join([query, *options.selected_keys])]
        self._blocked_keys = rules.blocked
        self._blocked_phrases = (*options.block, *rules.block_containing)
        self._languages: dict[str | None, _InLanguage] = {}
        self._admitted: list[Wording] = []

    def is_blocked(self, key: str, language: str | None) -> bool:
        holds_phrase = self._in(language).is_blocked
        return key in self._blocked_keys or bool(
            holds_phrase and holds_phrase(wording(key, language))
        )

    def allows(self, key: str, language: str | None) -> bool:
        return key not in self._given and not self.is_blocked(key, language)

    def echoed(self, words: Wording, language: str | None) -> str | None:
        """The query or the given key to which these words add nothing."""
        # "export licence" narrows the query "export", but beside the facet "export" it repeats.
        for text, asked in self._in(language).asked.items():
            if asked.covers(words):
                return text
        return None

    def admit(self, key: str, language: str | None) -> bool:
        """Whether the key may join those admitted so far. If so, it does."""
        words = wording(key, language)
        if self.echoed(words, language) is not None:
            return False
        for other in self._admitted:
            if not words.clues.isdisjoint(other.clues) and words.repeats(other):
                return False
        if not self.allows(key, language):
            return False
        self._admitted.append(words)
        return True

    def _in(self, language: str | None) -> _InLanguage:
        if language not in self._languages:
            self._languages[language] = _InLanguage(
                {text: wording(text, language) for text in self._asked},
                blocker(self._blocked_phrases, language) if self._blocked_phrases else None,
            )
        return self._languages[language]
