"""The distinct tags of some documents and of a controlled vocabulary."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping

from es_kw.errors import UsageError
from es_kw.keywords.keys import key_of
from es_kw.tagging.model import Tag
from es_kw.tagging.tagger import folded
from es_kw.tuning.tagged import clean_tags

Vocabulary = Mapping[str, str | Iterable[str]] | Iterable[str | Iterable[str]]
LONGEST_TAG = 200  # In characters.
_JOINTS = re.compile("[ _-]")


def term_groups(vocabulary: Vocabulary) -> list[list[str]]:
    """Each term, followed by its synonyms."""
    if isinstance(vocabulary, str | bytes) or not isinstance(vocabulary, Iterable):
        raise UsageError(
            "vocabulary must be a list of terms, or a dict from each term to its synonyms, not "
            f"{vocabulary!r:.60}."
        )
    if isinstance(vocabulary, Mapping):
        groups = [_phrases(term) + _phrases(others) for term, others in vocabulary.items()]
    else:
        groups = list(map(_phrases, vocabulary))
    if not any(groups):
        raise UsageError("The vocabulary has no terms.")
    return list(filter(None, groups))


def _phrases(value: object) -> list[str]:
    if isinstance(value, set | frozenset):
        return sorted(clean_tags(list(value)))
    return clean_tags(value if isinstance(value, list | tuple) else [value])


class TagSet:
    """Spellings that differ only in case, number, spaces or hyphens are one tag."""

    def __init__(self, keys_in_texts: Container[str]) -> None:
        self._keys_in_texts = keys_in_texts
        self._numbers: dict[str, int] = {}  # By key, without its joints.
        self._keys: dict[str, str] = {}  # By spelling in lower case.
        self._uses: list[Counter[str]] = []
        self._terms: list[list[str]] = []  # The first tags are the vocabulary's.

    def add_vocabulary(self, groups: list[list[str]], language: str | None) -> None:
        """Call it first. A term stays itself even where it is another's synonym."""
        groups = [group for group in groups if self._identity(group[0], language)]
        numbers = [self._number(group[0], language) for group in groups]
        self._terms = [[] for _ in self._uses]
        for number, group in zip(numbers, groups, strict=True):
            self._terms[number] += group
            for synonym in group[1:]:
                self._numbers.setdefault(self._identity(synonym, language), number)

    def add(self, tags: Iterable[str], language: str | None, only_terms: bool) -> list[int]:
        """Count one document's tags, and return their numbers."""
        numbers = set()
        for tag in sorted(tags, key=folded):
            is_wanted = not only_terms or self._identity(tag, language) in self._numbers
            if is_wanted and len(tag) <= LONGEST_TAG and self._identity(tag, language):
                numbers.add(number := self._number(tag, language))
                self._uses[number][tag] += 1
        return sorted(numbers)

    def tags(self) -> tuple[Tag, ...]:
        found = []
        for number, uses in enumerate(self._uses):
            in_vocabulary = number < len(self._terms)
            spellings = self._terms[number] if in_vocabulary else _commonest_first(uses)
            names = {*map(folded, spellings), *(self._keys[folded(one)] for one in spellings)}
            key = self._keys[folded(spellings[0])]
            found.append(Tag(key, spellings[0], tuple(sorted(names - {key, ""})), in_vocabulary))
        return tuple(found)

    def _number(self, tag: str, language: str | None) -> int:
        number = self._numbers.setdefault(self._identity(tag, language), len(self._uses))
        if number == len(self._uses):
            self._uses.append(Counter())
        return number

    def _identity(self, tag: str, language: str | None) -> str:
        if (spelling := folded(tag)) not in self._keys:
            # The texts show that "AIDS" and "Windows" are no plurals. The tag's case may not.
            is_key = spelling in self._keys_in_texts or language is None
            self._keys[spelling] = spelling if is_key else key_of(spelling, language)
        return _JOINTS.sub("", self._keys[spelling])


def _commonest_first(uses: Counter[str]) -> list[str]:
    """Case has no say in which spelling leads, only in how that one is written."""
    totals = Counter[str]()
    for spelling, count in uses.items():
        totals[folded(spelling)] += count
    return sorted(uses, key=lambda one: (-totals[folded(one)], folded(one), -uses[one], one))
