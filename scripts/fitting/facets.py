"""Fit the constants of the facets' choice to click F, and score each set with it held out.

No server is needed: the sets are plain text, in which a click is a search for the key's spellings.
The search is an evolution strategy that starts from PRIOR and is drawn back to it.
"""

import argparse
import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from es_kw.curation.rules import NO_RULES
from es_kw.faceting.background import BACKGROUND_DOCUMENTS, background_of
from es_kw.faceting.candidates import SIGNALS, Context, find_candidates
from es_kw.faceting.choice import COUNT_SIGNALS, SHAPES, WEIGHTS_FILE, Choice, Weights
from es_kw.faceting.offer import SPARES
from es_kw.faceting.options import DEFAULT_HITS, DEFAULT_SIZE, FacetOptions
from es_kw.faceting.ranking import rank
from es_kw.faceting.sample import Sample
from es_kw.faceting.screen import Screen
from es_kw.faceting.spellings import searched_spellings
from es_kw.keywords.extractor import extractor_for
from es_kw.keywords.types import Document
from es_kw.options import REVISION
from es_kw.settings import Settings
from es_kw.stored import Stored
from scripts.click_f import CORPORA, HIT_SETS, corpus_queries, f1, subtopics_of
from scripts.datasets import read
from scripts.markdown import print_markdown

NAMES = (*SIGNALS, *COUNT_SIGNALS, *SHAPES)
# Click F does not punish a dull label, so the search is drawn back to what makes a good one.
PRIOR = {
    "rank": 0.3,
    "repeats": 0.15,
    "leads": 0.15,
    "commonness": -0.5,
    "thing": 0.2,
    "not_a_noun": -0.6,
    "as_common_elsewhere": -0.4,
    "unseen_share": 0.2,
    "served": 0.3,
}
PULL = 0.01  # The click F that a squared distance of 1 from the prior must earn.
ROUNDS, PAIRS, NOISE, RATE = 50, 8, 0.18, 2.0
K1, B = 1.2, 0.75  # Lucene's BM25.
_TOKEN = re.compile(r"\w+(?:[.']\w+)*")  # Close to the standard analyser.


class Corpus:
    """What the server would hold."""

    def __init__(self, documents: Sequence[dict[str, Any]]) -> None:
        extractor = extractor_for(Settings(fields=()).options)
        found = extractor.run([Document(one["title"], [one["text"]]) for one in documents])
        self.stored = [
            Stored(
                REVISION,
                "",
                [keyword.key for keyword in one.keywords],
                [keyword.count for keyword in one.keywords],
                [keyword.label for keyword in one.keywords],
                one.language,
            )
            for one in found
        ]
        self._fields = [
            [_TOKEN.findall(one[name].lower()) for one in documents] for name in ("title", "text")
        ]
        self._texts = [
            f" {' '.join(title)} | {' '.join(text)} "
            for title, text in zip(*self._fields, strict=True)
        ]
        self._with_word, self._with_key = defaultdict(set), defaultdict(set)
        for number, (text, stored) in enumerate(zip(self._texts, self.stored, strict=True)):
            for word in set(text.split()):
                self._with_word[word].add(number)
            for key in stored.keys:
                self._with_key[key].add(number)
        sampled = np.random.default_rng(0).permutation(len(found))[:BACKGROUND_DOCUMENTS]
        self.background = background_of([self.stored[at] for at in sampled], len(found))
        self.clicked = cache(self._clicked)

    def _clicked(self, key: str) -> set[int]:
        found = set(self._with_key[key])
        for spelling in searched_spellings(key, "auto"):
            words = _TOKEN.findall(spelling) or [spelling]
            holders = set.intersection(*(self._with_word[word] for word in words))
            phrase = f" {' '.join(words)} "
            found |= {at for at in holders if len(words) == 1 or phrase in self._texts[at]}
        return found

    def search(self, word: str) -> list[int]:
        """Best first, by the better of the two fields."""
        scores: Counter[int] = Counter()
        for field in self._fields:
            counts = {
                at: tf for at in sorted(self._with_word[word]) if (tf := field[at].count(word))
            }
            idf = math.log(1 + (len(field) - len(counts) + 0.5) / (len(counts) + 0.5))
            usual = fmean(map(len, field))
            for at, tf in counts.items():
                score = idf * tf / (tf + K1 * (1 - B + B * len(field[at]) / usual))
                scores[at] = max(scores[at], score)
        return [at for at, _ in scores.most_common()]


class Case:
    """One query, with all that does not depend on the weights worked out."""

    def __init__(
        self, corpus: Corpus, query: str, matches: list[int], labels: dict[int, Any], method: str
    ) -> None:
        top = [corpus.stored[at] for at in matches[:DEFAULT_HITS]]
        sample = Sample([hit for hit in top if hit.keys])
        prior = np.full(sample.hits, 1 / sample.hits)
        context = Context(query, len(matches), corpus.background)
        self.query, self.total = query, len(matches)
        self.found = find_candidates(sample, rank(sample, prior, method, "cosine"), prior, context)
        clicks = [corpus.clicked(key).intersection(matches) for key in self.found.keys]
        subtopics = subtopics_of(labels)
        self.counts = np.array(list(map(len, clicks)))
        judged = [click.intersection(labels) for click in clicks]
        self.f1 = np.array([[f1(wanted, click) for wanted in subtopics] for click in judged])
        self.shares = np.array(list(map(len, subtopics))) / sum(map(len, subtopics))

    def facets(self, weights: Weights, options: FacetOptions = FacetOptions()) -> list[int]:  # noqa: B008
        found, screen = self.found, Screen(self.query, options, NO_RULES)
        choice = Choice(found, weights)
        rows = choice.shortlist(
            lambda row: screen.admit(found.keys[row], found.languages[row]), DEFAULT_SIZE + SPARES
        )
        return list(islice(choice.counted(rows, self.counts[rows], self.total), DEFAULT_SIZE))

    def click_f(self, weights: Weights) -> float:
        return float(self.f1[self.facets(weights)].max(axis=0, initial=0).dot(self.shares))


def read_cases(data: Path, name: str) -> Iterator[tuple[Corpus, str, list[int], dict[int, Any]]]:
    lines = read(data, name)
    if name in HIT_SETS:
        corpus, start = Corpus([one for line in lines for one in line["docs"]]), 0
        for line in lines:
            labels = {at: one["subtopics"] for at, one in enumerate(line["docs"], start)}
            start += len(labels)
            yield corpus, line["query"], list(labels), labels
        return
    corpus = Corpus(lines)
    for query in corpus_queries(data, name):
        matches = corpus.search(query)
        yield (
            corpus,
            query,
            matches,
            {at: lines[at]["topics"] for at in matches if lines[at]["topics"]},
        )


def named(vector: np.ndarray) -> dict[str, float]:
    return dict(zip(NAMES, vector.round(3).tolist(), strict=True))


def score(cases: Sequence[Case], vector: np.ndarray) -> float:
    weights = Weights.named(named(vector))
    return fmean(case.click_f(weights) for case in cases)


def fit(sets: dict[str, list[Case]]) -> np.ndarray:
    """Each set counts by its gain relative to the prior's score, since their scales differ."""
    prior = np.array([PRIOR.get(name, 0.0) for name in NAMES])
    scales = [score(cases, prior) for cases in sets.values()]
    rng, vector, visited = np.random.default_rng(0), prior.copy(), []

    def gain(tried: np.ndarray) -> float:
        return fmean(
            score(one, tried) / scale for one, scale in zip(sets.values(), scales, strict=True)
        )

    for _ in range(ROUNDS):
        steps = NOISE * rng.standard_normal((PAIRS, len(NAMES)))
        slopes = np.array([gain(vector + step) - gain(vector - step) for step in steps])
        gradient = slopes.dot(steps) / (2 * PAIRS * NOISE**2)
        vector = vector + RATE * (gradient - 2 * PULL * (vector - prior))
        visited.append(vector)
    return np.mean(visited[ROUNDS // 2 :], axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="folder of the evaluation sets")
    parser.add_argument("--write", action="store_true", help="replace the shipped weights")
    parser.add_argument(
        "--held-out", type=Path, help="fit without each set; save those weights here"
    )
    parser.add_argument("--method", default="extanp", help="the ranking to fit for")
    arguments = parser.parse_args()
    sets = {
        name: [Case(*case, arguments.method) for case in read_cases(arguments.data, name)]
        for name in (*HIT_SETS, *CORPORA)
    }
    fitted = fit(sets)
    if arguments.write:
        WEIGHTS_FILE.write_text(json.dumps(named(fitted), indent=2) + "\n")
    rows = {"Fitted on all": [f"{score(cases, fitted):.3f}" for cases in sets.values()]}
    if arguments.held_out:
        # The two Reuters sets share their articles and queries, so they are held out together.
        source = {name: name.rpartition("-")[2] for name in sets}
        without = {
            left_out: fit({name: sets[name] for name in sets if source[name] != left_out})
            for left_out in dict.fromkeys(source.values())
        }
        rows["Held out"] = [f"{score(sets[name], without[source[name]]):.3f}" for name in sets]
        arguments.held_out.write_text(json.dumps({n: named(without[source[n]]) for n in sets}))
    print_markdown(["Click F, simulated", *sets], rows)


if __name__ == "__main__":
    main()
