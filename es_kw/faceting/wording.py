"""Whether one phrase repeats or holds another."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from es_kw.faceting.options import fold
from es_kw.index.query import JAPANESE
from es_kw.text.lexicon import Lexicon, lexicon_for

_WORD = re.compile(rf"{JAPANESE.pattern}|(?:(?!{JAPANESE.pattern})[^\W_])+[+#]*")


class Wording(NamedTuple):
    stems: frozenset[str]  # Of its words outside Japanese.
    runs: tuple[str, ...]  # Of Japanese, which has no spaces to split at.
    letters: str  # The same for "e-mail" and "email".
    initials: str | None

    def holds(self, other: "Wording") -> bool:
        """Whether all of `other` is in this."""
        if not other.stems <= self.stems:
            return False
        return all(run in " ".join(self.runs) for run in other.runs)

    def covers(self, other: "Wording") -> bool:
        """Whether `other` says nothing more than this: it is a part, a spelling or an acronym."""
        same = other.letters in (self.letters, self.initials) or other.initials == self.letters
        return same or self.holds(other)


@lru_cache(maxsize=1 << 15)
def wording(text: str, lang: str) -> Wording:
    words = _WORD.findall(fold(text).replace(".", ""))
    runs = tuple(filter(JAPANESE.match, words))
    others = [word for word in words if word not in runs]
    lexicon = latin_lexicon(lang)
    stems = frozenset(lexicon.stem(lexicon.singular(word)) for word in others)
    content = [word for word in others if not lexicon.is_stop(word)]
    initials = "".join(word[0] for word in content) if len(content) > 1 else None
    return Wording(stems, runs, "".join(words), initials)


def latin_lexicon(lang: str) -> Lexicon:
    return lexicon_for("en" if lang in ("auto", "ja") else lang)


@lru_cache(maxsize=8)
def blocker(phrases: tuple[str, ...], lang: str) -> Callable[[Wording], bool]:
    """Tells whether a key holds one of the phrases, without reading a long list for each key."""
    by_part = defaultdict(list)
    for phrase in phrases:
        words = wording(phrase, lang)
        by_part[min(_parts(words), default=None)].append(words)
    return lambda key: any(key.holds(one) for part in _parts(key) for one in by_part.get(part, ()))


def _parts(words: Wording) -> frozenset[str]:
    return words.stems.union(*words.runs)
