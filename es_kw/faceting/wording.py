"""What a key's words say about it as a facet: whether it repeats another, and how general it is."""

import re
from functools import lru_cache
from typing import NamedTuple

from es_kw.faceting.options import fold
from es_kw.faceting.query import JAPANESE
from es_kw.text.lexicon import lexicon_for

_WORDS = re.compile(r"[^\W_]+[+#]*")


class Wording(NamedTuple):
    stems: frozenset[str]  # Of its words outside Japanese.
    runs: tuple[str, ...]  # Of Japanese, which has no spaces to split at.
    zipf: float  # General frequency of a single word; 0 for a phrase.

    def holds(self, other: "Wording") -> bool:
        """Whether all of `other` is in this."""
        return other.stems <= self.stems and all(
            any(run in own for own in self.runs) for run in other.runs
        )


@lru_cache(maxsize=1 << 16)
def wording(text: str, lang: str) -> Wording:
    text = fold(text)
    runs = tuple(JAPANESE.findall(text))
    words = _WORDS.findall(JAPANESE.sub(" ", text))
    lexicon = lexicon_for("en" if lang in ("auto", "ja") else lang)
    zipf = 0.0
    if len(runs) + len(words) == 1:
        zipf = lexicon_for("ja").zipf(runs[0]) if runs else lexicon.zipf(words[0])
    return Wording(frozenset(map(lexicon.stem, words)), runs, zipf)
