"""Fit blend's weights on the labelled sets, and write es_kw/keywords/weights.npy."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np
from datasets import ENGLISH_SETS, FRENCH_SET, JAPANESE_SET, TRAINING_ONLY_SETS, Gold, read
from ranker import HIDDEN, Example, Floats, TrainingSet, fit

from es_kw.keywords import blend, network
from es_kw.keywords.candidates import find_candidates
from es_kw.keywords.extractor import Extractor, read_text
from es_kw.keywords.signals import SIGNAL_NAMES, measure
from es_kw.keywords.spelling import compound_nouns
from es_kw.keywords.types import Keyword, as_document
from es_kw.options import Options
from es_kw.text.analysis import TextAnalysis
from es_kw.text.hashing import text_of

FOLDS = 5
DECAY = 0.005
# Abstracts by indexers, abstracts by authors, news and papers count about alike.
SET_WEIGHTS = {
    "en-inspec-dev": 0.33,
    "en-inspec-train": 0.67,
    "en-www": 1,
    "en-duc2001": 1,
    "en-semeval2010-train": 0.7,
    "en-krapivin": 0.7,
    "en-kpcrowd": 0.5,
}
PAPER_SETS = ("en-semeval2010-train", "en-krapivin")
OPENINGS_WEIGHT = 0.5
NOISY_SET = "en-kpcrowd"  # Its 49 keys an article include verbs and stray words.


class Corpus:
    """The labelled sets, measured once, from which any of the models can be fitted."""

    def __init__(self, data_dir: Path) -> None:
        names = (*ENGLISH_SETS, *TRAINING_ONLY_SETS, JAPANESE_SET, FRENCH_SET)
        self.documents = {name: read(data_dir, name) for name in names}
        analysis = TextAnalysis(Options())
        self._examples = {
            name: [_example(analysis, document, Gold(name, document)) for document in documents]
            for name, documents in self.documents.items()
        }
        self._openings = {
            name: [
                _example(analysis, _opening(paper), Gold(name, paper))
                for paper in self.documents[name]
            ]
            for name in PAPER_SETS
        }

    def weights(self) -> Floats:
        return np.stack([self._english(), self._european(), self._japanese()])

    def held_out(
        self, name: str, top: int = 10, ignored: Sequence[str] = (), also_without: str = ""
    ) -> list[list[Keyword]]:
        """Blend's keywords for each document, by weights that were fitted without it."""
        columns = [SIGNAL_NAMES.index(signal) for signal in ignored]
        documents = [as_document(document) for document in self.documents[name]]
        results: list[list[Keyword]] = [[] for _ in documents]
        for members, model in self._held_out_models(name, columns, also_without):
            extractor = Extractor(Options(top=top), np.stack([model] * 3))
            results[members] = [found.keywords for found in extractor.run(documents[members])]
        return results

    def _held_out_models(
        self, name: str, ignored: list[int], also_without: str
    ) -> Iterator[tuple[slice, Floats]]:
        if name in ENGLISH_SETS:
            yield slice(None), self._english((name, also_without), ignored)
        else:
            fit_model = self._japanese if name == JAPANESE_SET else self._european
            for fold in range(FOLDS):
                yield slice(fold, None, FOLDS), fit_model(fold, ignored)

    def _english(self, without: Sequence[str] = (), ignored: Sequence[int] = ()) -> Floats:
        return fit(self._english_sets(without), DECAY, HIDDEN, ignored)

    def _european(self, fold: int | None = None, ignored: Sequence[int] = ()) -> Floats:
        """French stands for six languages, so the English sets steady it."""
        french = TrainingSet(self._outside(FRENCH_SET, fold), 5, 10)
        return fit([french, *self._english_sets(())], DECAY, HIDDEN, ignored)

    def _japanese(self, fold: int | None = None, ignored: Sequence[int] = ()) -> Floats:
        """Fifty documents are too few for hidden units."""
        return fit([TrainingSet(self._outside(JAPANESE_SET, fold), 1, 10)], 0.1, 0, ignored)

    def _english_sets(self, without: Sequence[str]) -> list[TrainingSet]:
        whole = [
            TrainingSet(self._examples[name], weight, 0.002 if name == NOISY_SET else 0.1)
            for name, weight in SET_WEIGHTS.items()
            if name not in without
        ]
        return whole + [
            TrainingSet(self._openings[name], OPENINGS_WEIGHT, 0.1)
            for name in PAPER_SETS
            if name not in without
        ]

    def _outside(self, name: str, fold: int | None) -> list[Example]:
        return [example for at, example in enumerate(self._examples[name]) if at % FOLDS != fold]


def _opening(paper: dict[str, Any]) -> dict[str, Any]:
    """About its abstract: a short text labelled by its authors, of which the sets have few."""
    return paper | {"text": paper["text"][:1300].rpartition(". ")[0]}


def _example(analysis: TextAnalysis, document: dict[str, Any], gold: Gold) -> Example:
    text = read_text(as_document(document), Options())
    batch = analysis.analyse([text.blocks])
    place = batch.documents[0]
    tokens = batch.tokens[place["first_token"] : place["end_token"] + 1]
    candidates = find_candidates(tokens, batch.words)
    rows = blend.shortlist(candidates, tokens, blend.SHORTLIST)
    signals = measure(rows, candidates, tokens, batch.words, place["title_end"], compound_nouns())
    phrases = candidates.table[rows]
    starts = tokens["start"][phrases["start"]]
    ends = tokens["end"][phrases["start"] + phrases["length"] - 1]
    labels = [text_of(batch.codes[start:end]) for start, end in zip(starts, ends, strict=True)]
    inputs = signals.view(np.float32).reshape(len(rows), network.SIGNAL_COUNT)
    return Example(inputs, np.array(list(map(gold.holds, labels)), bool))


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
def main(data: Path) -> None:
    np.save(network.WEIGHTS_FILE, Corpus(data).weights())


if __name__ == "__main__":
    main()
