"""How likely each letter of a word is, given the two before it."""

from collections import Counter
from collections.abc import Iterable

from es_kw.text.common_words import LONGEST_RUN, WORD_EDGE

SMOOTHING = 8  # A fallback counts for as much as this many observations.
UNSEEN_LETTER = 1e-3  # Its chance, before the language's own letters are counted.


class SpellingModel:
    """An interpolated trigram model. With few words, it stays close to `base`."""

    def __init__(self, words: Iterable[str], base: "SpellingModel | None" = None) -> None:
        edged = [f"{WORD_EDGE}{word}{WORD_EDGE}" for word in words]
        self.runs = Counter(
            word[end - length : end]
            for length in range(1, LONGEST_RUN + 1)
            for word in edged
            for end in range(max(length, 2), len(word) + 1)
        )
        self._contexts: Counter[str] = Counter()
        for run, count in self.runs.items():
            self._contexts[run[:-1]] += count
        self._base = base
        self._chances: dict[str, float] = {"": UNSEEN_LETTER}

    def chance(self, run: str) -> float:
        """Of the run's last letter, after the others."""
        if run not in self._chances:
            fallback = self.chance(run[1:])
            if self._base:
                fallback = (fallback + self._base.chance(run)) / 2
            seen = self.runs[run] + SMOOTHING * fallback
            self._chances[run] = seen / (self._contexts[run[:-1]] + SMOOTHING)
        return self._chances[run]

    def word_chance(self, word: str) -> float:
        edged, chance = f"{WORD_EDGE}{word}{WORD_EDGE}", 1.0
        for end in range(2, len(edged) + 1):
            chance *= self.chance(edged[max(end - LONGEST_RUN, 0) : end])
        return chance
