"""Fit blend's models on the labelled sets, and write es_kw/keywords/weights.npz."""

from collections.abc import Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np

from es_kw.keywords import network
from es_kw.keywords.extractor import Extractor
from es_kw.keywords.signal_names import SIGNAL_NAMES
from es_kw.keywords.types import Keyword, as_document
from es_kw.languages import MODELS, profile_for
from es_kw.options import Options
from es_kw.tuning.examples import examples_of
from es_kw.tuning.fitting import Examples, Floats, Hyperparameters, TrainingSet, fit
from scripts.datasets import (
    CHINESE_SET,
    EUROPEAN_SETS,
    FRENCH_NEWS,
    JAPANESE_SET,
    KOREAN_SET,
    OTHER_DOMAINS,
    PAPER_SETS,
    RUSSIAN_SET,
    SCORED_DOCUMENTS,
    gold_of,
    language_of,
    read,
)

FOLDS = 5
# A paper cut down to about its abstract is a short text tagged by its authors, which are scarce.
OPENINGS, OPENING_CHARS = ":openings", 1300

# Abstracts by indexers, abstracts by authors, news and papers count about alike. The other domains
# prefer single words: more weight there gains on them what it loses on the rest.
ENGLISH_WEIGHTS = {
    "en-inspec-dev": 0.33,
    "en-inspec-train": 0.67,
    "en-www": 1,
    "en-duc2001": 1,
    "en-kpcrowd": 0.5,
    **dict.fromkeys(PAPER_SETS, 0.7),
    **{name + OPENINGS: 0.5 for name in PAPER_SETS},
    **dict.fromkeys(OTHER_DOMAINS, 0.13),
}
NOISY_SET = "en-kpcrowd"  # Its 49 keys an article include verbs and stray words.
NOISY_CORRECTION_DECAY = 0.0003


class Training(NamedTuple):
    set_weights: Mapping[str, float]
    settings: Hyperparameters
    correction_decay: float = 1.0


def _english_support(share: float) -> dict[str, float]:
    """English sets steady a language that has few documents. en-papyrus translates fr-papyrus."""
    return {name: share * ENGLISH_WEIGHTS[name] for name in ENGLISH_WEIGHTS if name != "en-papyrus"}


def _european(own_weights: Mapping[str, float]) -> Training:
    weights = _english_support(0.3) | dict.fromkeys(EUROPEAN_SETS, 0.4) | dict(own_weights)
    return Training(weights, Hyperparameters(steps=1000))


# A language with few documents gets few steps, since a longer fit learns them by heart.
TRAINING = {
    "english": Training(ENGLISH_WEIGHTS, Hyperparameters(linear_decay=0.01), correction_decay=0.01),
    "japanese": Training(
        _english_support(1) | {JAPANESE_SET: 1},
        Hyperparameters(steps=600, linear_decay=0.003),
    ),
    "french": Training(
        _english_support(0.4)
        | dict.fromkeys(EUROPEAN_SETS, 0.1)
        | {FRENCH_NEWS: 4, "fr-taln": 0.3, "fr-papyrus": 0.3, "pt-bn": 0.6},
        Hyperparameters(steps=500, linear_decay=0.003, hidden_decay=0.006),
    ),
    "german": _european({"de-dhd": 3}),
    "spanish": _european({"es-wicc": 3}),
    "portuguese": _european({"pt-bn": 3}),
    "russian": _european({RUSSIAN_SET: 5}),
    "chinese": Training(_english_support(0.1) | {CHINESE_SET: 3}, Hyperparameters(steps=1000)),
    "korean": Training(_english_support(0.3) | {KOREAN_SET: 3}, Hyperparameters(steps=600)),
    "european": _european(dict.fromkeys(EUROPEAN_SETS, 1)),  # For a language with no set.
}
# Each is its language's only set, or its only news. Any other set is left out whole.
CROSS_VALIDATED = (
    JAPANESE_SET,
    FRENCH_NEWS,
    "de-dhd",
    "es-wicc",
    "pt-bn",
    RUSSIAN_SET,
    CHINESE_SET,
    KOREAN_SET,
)


class Corpus:
    """The labelled sets. Each is read and measured once, and each model is fitted once."""

    def __init__(self, data_dir: Path) -> None:
        self.documents = cache(partial(read, data_dir))
        self.examples = cache(self._measure)
        self.model = cache(self._fit)

    def scored_documents(self, name: str) -> list[dict[str, Any]]:
        return self.documents(name)[: SCORED_DOCUMENTS.get(name)]

    def held_out(
        self, name: str, top: int = 10, ignored: tuple[str, ...] = (), without: tuple[str, ...] = ()
    ) -> list[list[Keyword]]:
        """Blend's keywords for each scored document, by weights that were fitted without it."""
        documents = list(map(as_document, self.scored_documents(name)))
        results: list[list[Keyword]] = [[] for _ in documents]
        for members, model in self._held_out_models(name, ignored, without):
            extractor = Extractor(Options(top=top), np.stack([model] * len(MODELS)))
            results[members] = [found.keywords for found in extractor.run(documents[members])]
        return results

    def _held_out_models(
        self, name: str, ignored: tuple[str, ...], without: tuple[str, ...]
    ) -> Iterator[tuple[slice, Floats]]:
        model = profile_for(language_of(name)).model
        if name in CROSS_VALIDATED and name not in without:
            for fold in range(FOLDS):
                yield slice(fold, None, FOLDS), self.model(model, without, (name, fold), ignored)
        else:
            yield slice(None), self.model(model, (name, *without), None, ignored)

    def _fit(
        self,
        model: str,
        without: tuple[str, ...] = (),
        without_fold: tuple[str, int] | None = None,
        ignored: tuple[str, ...] = (),
    ) -> Floats:
        training, sets = TRAINING[model], []
        for name, weight in training.set_weights.items():
            if name.removesuffix(OPENINGS) in without:
                continue
            examples = self.examples(name)
            if without_fold and name == without_fold[0]:
                examples = examples.only(examples.document % FOLDS != without_fold[1])
            decay = NOISY_CORRECTION_DECAY if name == NOISY_SET else training.correction_decay
            sets.append(TrainingSet(examples, weight, decay))
        return fit(sets, training.settings, list(map(SIGNAL_NAMES.index, ignored)))

    def _measure(self, name: str) -> Examples:
        documents = self.documents(name.removesuffix(OPENINGS))
        if name.endswith(OPENINGS):
            documents = list(map(_opening, documents))
        return examples_of(((as_document(one), gold_of(name, one)) for one in documents), Options())


def _opening(paper: dict[str, Any]) -> dict[str, Any]:
    return paper | {"text": paper["text"][:OPENING_CHARS].rpartition(". ")[0]}


def write_weights(corpus: Corpus, refitted: tuple[str, ...]) -> None:
    with np.load(network.WEIGHTS_FILE) as saved:
        models = {name: corpus.model(name) if name in refitted else saved[name] for name in MODELS}
    network.save_models(network.WEIGHTS_FILE, models)


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.argument("models", nargs=-1, type=click.Choice(MODELS))
def main(data: Path, models: tuple[str, ...]) -> None:
    write_weights(Corpus(data), models or MODELS)


if __name__ == "__main__":
    main()
