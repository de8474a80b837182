"""Keeping out what is asked for or blocked, an echo of the query, and a repeat."""

from collections.abc import Sequence

from es_kw.faceting.options import FacetOptions
from es_kw.faceting.wording import Wording, blocker, wording


class Screen:
    """For one list of facets. Words are compared in the language of the hit that holds the key."""

    def __init__(self, query: str, options: FacetOptions) -> None:
        self._options = options
        self._given = options.given_keys
        asked = [query, *options.selected_keys]
        self._asked = {*asked, " ".join(asked), *options.excluded}
        self._asked_in: dict[str | None, Sequence[Wording]] = {}
        self._admitted: list[Wording] = []

    def allows(self, key: str, language: str | None) -> bool:
        if key in self._given:
            return False
        block = tuple(self._options.block)
        return not block or not blocker(block, language)(wording(key, language))

    def admit(self, key: str, language: str | None) -> bool:
        """Whether the key may join those admitted so far. If so, it does."""
        if language not in self._asked_in:
            self._asked_in[language] = [wording(text, language) for text in self._asked]
        words = wording(key, language)
        # "export licence" narrows the query "export", but beside the facet "export" it repeats.
        for asked in self._asked_in[language]:
            if asked.covers(words):
                return False
        for other in self._admitted:
            if not words.clues.isdisjoint(other.clues) and words.repeats(other):
                return False
        if not self.allows(key, language):
            return False
        self._admitted.append(words)
        return True
