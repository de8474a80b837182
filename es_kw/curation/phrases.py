"""From the phrases in a person's rules to the index's keys: "Oil prices" is the key "oil price"."""

import unicodedata
from collections.abc import Collection, Mapping
from itertools import chain

from es_kw.curation.rules import Rules
from es_kw.errors import UsageError
from es_kw.faceting.options import fold
from es_kw.index.cluster import Cluster
from es_kw.index.mapping import MAX_KEY_CHARS
from es_kw.index.transport import path_of
from es_kw.settings import Settings
from es_kw.terminal import printable

# A phrase means its usual key as well, if that is this many times as common as its very spelling.
FAR_COMMONER = 10


def phrases_of(rules: Rules) -> list[str]:
    """Those that must be keys."""
    return [*rules.block, *chain.from_iterable(rules.merge), *(key for key, _ in rules.label)]


def check_phrases(rules: Rules) -> None:
    for text in (*phrases_of(rules), *rules.block_containing, *(one for _, one in rules.label)):
        spaced = " ".join(text.split())
        if not 0 < len(spaced) <= MAX_KEY_CHARS or printable(spaced) != spaced:
            raise UsageError(
                f"A key or a label has 1 to {MAX_KEY_CHARS} printable characters, not {text!r:.60}."
            )
    for phrase in rules.block_containing:
        if not any(map(str.isalnum, phrase)):
            raise UsageError(f"{phrase!r:.60} has no word for a key to contain.")
    for keys in rules.merge:
        if len(set(map(fold, keys))) < 2:
            raise UsageError(
                f"A merge needs two different keys, not {', '.join(keys)!r:.60}. Keys have no "
                "case; to change how one is shown, give it a label."
            )


class KeyFinder:
    """Asks the index, once, which keys the phrases stand for."""

    def __init__(
        self, cluster: Cluster, index: str, settings: Settings, phrases: Collection[str]
    ) -> None:
        self._usual: dict[str, str] = {}
        self._holders: Mapping[str, int] = {}
        if phrases:
            from es_kw.keywords.keys import key_of  # Loads the extractor.

            self._usual = {phrase: key_of(phrase, settings.options.lang) for phrase in phrases}
            keys = sorted({*self._usual.values(), *map(fold, phrases)})
            self._holders = _holders(cluster, index, settings.target, keys)

    def spellings(self, phrase: str) -> set[str]:
        return {fold(phrase), self._usual[phrase]}

    def is_held(self, phrase: str) -> bool:
        return not self.spellings(phrase).isdisjoint(self._holders)

    def keys(self, phrase: str) -> tuple[str, ...]:
        typed, usual = fold(phrase), self._usual[phrase]
        as_typed, as_usual = self._holders.get(typed, 0), self._holders.get(usual, 0)
        if typed == usual or as_typed * FAR_COMMONER > as_usual:
            return (typed,)
        if not as_usual:  # Either may come with a later document.
            return typed, usual
        return (usual, typed) if as_typed else (usual,)

    def keyed(self, rules: Rules) -> Rules:
        def keys(phrases: Collection[str]) -> tuple[str, ...]:
            return tuple(chain.from_iterable(map(self.keys, phrases)))

        return Rules(
            block=keys(rules.block),
            block_containing=tuple(map(fold, rules.block_containing)),
            merge=tuple(map(keys, rules.merge)),
            label=tuple(
                (key, unicodedata.normalize("NFC", " ".join(label.split())))
                for phrase, label in rules.label
                for key in self.keys(phrase)
            ),
        )


def _holders(cluster: Cluster, index: str, target: str, keys: list[str]) -> dict[str, int]:
    # "map" spares the cluster from numbering every key of the index for this one request.
    terms = {"field": target, "include": keys, "size": len(keys), "execution_hint": "map"}
    body = {"size": 0, "query": {"terms": {target: keys}}, "aggs": {"keys": {"terms": terms}}}
    answer = cluster.json("POST", path_of(index, "_search"), body)
    return {one["key"]: one["doc_count"] for one in answer["aggregations"]["keys"]["buckets"]}
