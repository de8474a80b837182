"""Click F, and the sets that it is measured on.

A facet stands for the documents that a click on it returns. Each subtopic of two documents or more
takes its best F1 among the first ten facets; these are averaged by subtopic size.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from statistics import fmean

from scripts.datasets import read

HIT_SETS = ("facets-ambient", "facets-reuters", "facets-semeval2013")  # Each query has 50 hits.
CORPORA = ("corpus-en-reuters", "corpus-en-cooking")  # Every match that has topics is judged.
_COOKING_QUERIES = """chicken oil pan sugar oven water cake sauce egg temperature meat dough milk
    salt fresh freeze recipe cream cheese heat"""


def corpus_queries(data: Path, corpus: str) -> list[str]:
    if corpus == "corpus-en-cooking":
        return _COOKING_QUERIES.split()
    return [line["query"] for line in read(data, "facets-reuters")]


def subtopics_of(labels: Mapping[int, Iterable[str]]) -> list[set[int]]:
    """The documents of each subtopic, given the subtopics of each document."""
    holders = defaultdict(set)
    for document, subtopics in labels.items():
        for subtopic in subtopics:
            holders[subtopic].add(document)
    return [documents for documents in holders.values() if len(documents) > 1]


def f1(wanted: set[int], found: set[int]) -> float:
    return 2 * len(wanted & found) / (len(wanted) + len(found))


def click_f(subtopics: Collection[set[int]], clicks: Collection[set[int]]) -> float:
    best = [max((f1(wanted, found) for found in clicks), default=0) for wanted in subtopics]
    return fmean(best, list(map(len, subtopics)))
