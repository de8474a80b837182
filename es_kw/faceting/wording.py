"""Whether one phrase repeats or holds another."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from es_kw.faceting.options import fold
from es_kw.languages.morphology import UNSPACED_RUN, is_function_word, stem

_WORD = re.compile(rf"{UNSPACED_RUN.pattern}|(?:(?!{UNSPACED_RUN.pattern})[^\W_])+[+#]*")
# "edit" and "editor" are one family: a stem of four letters or more, and up to three after it.
_SHORTEST_ROOT, _LONGEST_SUFFIX = 4, 3


class Wording(NamedTuple):
    stems: frozenset[str]  # Of its words in scripts with spaces.
    runs: tuple[str, ...]  # Of the scripts without.
    letters: frozenset[str]  # The same for "e-mail" and "email", "time zones" and "timezone".
    acronyms: frozenset[str]  # What it may be shortened to.
    joined: frozenset[str]  # Each two neighbouring words, written as one.
    clues: frozenset[
        str
    ]  # Two phrases that share none of these have nothing to do with each other.

    def holds(self, other: "Wording") -> bool:
        """Whether all of `other` is in this."""
        if not other.stems <= self.stems:
            return False
        return all(run in " ".join(self.runs) for run in other.runs)

    def covers(self, other: "Wording") -> bool:
        """Whether `other` says nothing more: it is a part, a spelling, an acronym or a relative."""
        if self.clues.isdisjoint(other.clues):
            return False
        if other.letters & (self.letters | self.acronyms | self.joined):
            return True
        if other.acronyms & self.letters:
            return True
        related = all(any(_are_related(one, own) for own in self.stems) for one in other.stems)
        return related and all(run in " ".join(self.runs) for run in other.runs)

    def repeats(self, other: "Wording") -> bool:
        return self.covers(other) or other.covers(self)


def _are_related(one: str, other: str) -> bool:
    short, long = (one, other) if len(one) < len(other) else (other, one)
    is_derived = len(short) >= _SHORTEST_ROOT and len(long) - len(short) <= _LONGEST_SUFFIX
    return long.startswith(short) if is_derived else one == other


@lru_cache(maxsize=1 << 15)
def wording(text: str, language: str | None) -> Wording:
    folded = fold(text)
    words = _WORD.findall(folded.replace(".", ""))
    runs = tuple(filter(UNSPACED_RUN.match, words))
    spaced = [word for word in words if word not in runs]
    stems = frozenset(stem(word, language) for word in spaced)
    whole = "".join(words)
    letters = frozenset({whole, stem(whole, language)} if spaced and not runs else {whole})
    joined = frozenset(stem(first + second, language) for first, second in pairwise(spaced))
    # Each letter of "U.S." is an initial, and so, sometimes, is that of "of".
    parts = [word for word in _WORD.findall(folded) if word not in runs]
    content = [word for word in parts if len(word) == 1 or not is_function_word(word, language)]
    acronyms = frozenset(
        "".join(word[0] for word in some) for some in (parts, content) if len(some) > 1
    )
    beginnings = {one[:_SHORTEST_ROOT] for one in stems | letters | acronyms | joined}
    return Wording(stems, runs, letters, acronyms, joined, frozenset(beginnings.union(*runs)))


@lru_cache(maxsize=32)
def blocker(phrases: tuple[str, ...], language: str | None) -> Callable[[Wording], bool]:
    """Tells whether a key holds one of the phrases, without reading a long list for each key."""
    by_part = defaultdict(list)
    for phrase in phrases:
        words = wording(phrase, language)
        by_part[min(_parts(words), default=None)].append(words)
    return lambda key: any(key.holds(one) for part in _parts(key) for one in by_part.get(part, ()))


def _parts(words: Wording) -> frozenset[str]:
    return words.stems.union(*words.runs)
