"""WordNet 3.0, read from its database files (Debian: wordnet-base and wordnet-sense-index)."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

_PARTS = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
_ENDINGS = {
    "noun": "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y oes:o",
    "verb": "s: ies:y es: ed:e ed: ing:e ing:",
    "adj": "er: est: er:e est:e",
    "adv": "",
}


class Sense(NamedTuple):
    uses: int  # In the tagged corpus.
    topic: int  # The number of the lexicographer's file.
    depth: int
    spelling: str
    synset: str


class WordNet:
    def __init__(self, folder: Path) -> None:
        self._hypernyms: dict[str, str] = {}
        spellings = {}
        for offset, _, _, count, *rest in _rows(folder / "data.noun"):
            for spelling in rest[: 2 * int(count, 16) : 2]:
                spellings[offset, spelling.lower()] = spelling
            pointers = rest[: rest.index("|")]
            for at, pointer in enumerate(pointers):
                if pointer in ("@", "@i"):
                    self._hypernyms.setdefault(offset, pointers[at + 1])
        self._depth = cache(self._count_ancestors)
        self.senses: dict[str, dict[str, list[Sense]]] = {p: defaultdict(list) for p in _ENDINGS}
        for key, offset, _, uses in _rows(folder / "index.sense"):
            lemma, code = key.split("%")
            part, topic = _PARTS[code[0]], int(code[2:4])
            spelling = spellings[offset, lemma] if part == "noun" else lemma
            depth = self._depth(offset) if part == "noun" else 0
            self.senses[part][lemma].append(Sense(int(uses), topic, depth, spelling, part + offset))
        self._irregular = {
            part: {row[0]: row[1:] for row in _rows(folder / f"{part}.exc")} for part in _ENDINGS
        }

    def bases(self, word: str, part: str) -> list[str]:
        """The lemmas, other than itself, of which the word may be an inflection."""
        rules = (rule.split(":") for rule in _ENDINGS[part].split())
        regular = [word.removesuffix(old) + new for old, new in rules if word.endswith(old)]
        found = dict.fromkeys([*self._irregular[part].get(word, []), *regular])
        return [base for base in found if base != word and base in self.senses[part]]

    def _count_ancestors(self, offset: str) -> int:
        return 1 + self._depth(self._hypernyms[offset]) if offset in self._hypernyms else 0


def _rows(path: Path) -> Iterator[list[str]]:
    return (line.split() for line in path.read_text().splitlines() if not line.startswith(" "))
