"""Fitting a model to any part of a collection that was analysed once."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from es_kw.jit import Array
from es_kw.keywords.types import Keyword
from es_kw.options import Options
from es_kw.tagging.model import SIGNAL_COUNT, SIGNAL_NAMES, TAG_COUNTS, UNITS, Model
from es_kw.tagging.patterns import NO_TAG, patterns_of
from es_kw.tagging.signals import knowledge_of, measured_candidates, mentioned_tags
from es_kw.tagging.stems import stem_counts
from es_kw.tagging.tagger import Tagger, Texts
from es_kw.tuning.fitting import Examples, Floats, Hyperparameters, TrainingSet, fit
from es_kw.tuning.matching import Gold
from es_kw.tuning.statistics import Observations, matrix_of, statistics_of
from es_kw.tuning.tag_set import TagSet

_INNER_FOLDS = 10
_MOST_DOCUMENTS_FITTED = 5000  # The network has few weights. The statistics use every document.
_SETTINGS = Hyperparameters(steps=400, hidden_units=UNITS - 3)
_LEAST_SHARE_OF_A_LANGUAGE = 0.02
# For a vocabulary with no tagged documents to learn from. Blend's keywords keep their log odds, a
# term among them gains 1, and a term that is only mentioned starts at about the tenth keyword's.
_UNTRAINED = {"keyword_log_odds": 1, "is_keyword": 3.5, "is_tag": 1, "tf_idf": 1, "in_title": 1}
_UNTRAINED_BIAS = -3.5


class Analysed(NamedTuple):
    """One tagged document."""

    text: Texts
    language: str | None
    tags: list[str]
    default: list[str]  # The labels of its keywords without a model.

    @property
    def title_length(self) -> int:
        return int(self.text.spans[0]["title_end"])


class Learner:
    def __init__(
        self,
        documents: Sequence[Analysed],
        terms: list[list[str]],
        languages: Counter[str | None],
        closed: bool,
        options: Options,
    ) -> None:
        self._documents, self._options = documents, options
        least = _LEAST_SHARE_OF_A_LANGUAGE * languages.total()
        common = tuple(code for code, count in languages.most_common() if count >= least)
        tag_set = TagSet({key for one in documents for key in one.text.lines[::2]})
        tag_set.add_vocabulary(terms, common[0])
        only_terms = closed and bool(terms)
        self._given = [tag_set.add(one.tags, one.language, only_terms) for one in documents]
        self._blank = Model(languages=common, closed=closed, tags=tag_set.tags())
        self._in_vocabulary = np.array([tag.in_vocabulary for tag in self._blank.tags], bool)
        self._patterns = patterns_of(self._blank.tags, common, options)
        if documents:
            self._seen = self._observe()

    def untrained(self) -> Model:
        """A model of the vocabulary alone."""
        weights = np.zeros((SIGNAL_COUNT + 2, UNITS), np.float32)
        weights[:-1, 0] = [*(_UNTRAINED.get(name, 0) for name in SIGNAL_NAMES), _UNTRAINED_BIAS]
        weights[:, 1] = -weights[:, 0]  # As x = relu(x) - relu(-x).
        weights[-1, :2] = 1, -1
        tags = tuple(tag for tag in self._blank.tags if tag.in_vocabulary)
        counts = np.zeros(len(tags), TAG_COUNTS).tobytes()
        return replace(self._blank, tags=tags, counts=counts, weights=weights.tobytes())

    def model(self, rows: Array) -> Model:
        counts, cues, links = statistics_of(self._seen, rows)
        return replace(
            self._blank,
            documents=len(rows),
            counts=counts.tobytes(),
            cues=cues.tobytes(),
            links=links.tobytes(),
            weights=self._weights(rows).tobytes(),
        )

    def keywords(self, model: Model, rows: Array) -> list[list[Keyword]]:
        """By a model that `model` made."""
        tagger = Tagger(model, self._options, self._patterns)
        return [tagger.keywords(self._documents[row].text)[0] for row in rows]

    def gold(self, row: int) -> Gold:
        """The document's tags, with the vocabulary's term in place of a synonym."""
        one, tags = self._documents[row], self._blank.tags
        terms = [(tags[at].label, *tags[at].spellings) for at in self._given[row]]
        return Gold(one.tags, one.language, terms)

    def _observe(self) -> Observations:
        documents, tags = self._documents, len(self._blank.tags)
        mentioned = [np.unique(mentioned_tags(one.text.stems, self._patterns)) for one in documents]
        counted = [stem_counts(one.text.stems, one.title_length) for one in documents]
        stems = np.unique(np.concatenate([own for own, _ in counted]))
        columns = [np.searchsorted(stems, own).astype(np.int32) for own, _ in counted]
        return Observations(
            matrix_of([np.array(given, np.int32) for given in self._given], tags),
            matrix_of(mentioned, tags),
            matrix_of(columns, len(stems), np.concatenate([counts for _, counts in counted])),
            stems,
        )

    def _weights(self, rows: Array) -> Floats:
        """Each document is measured by the statistics of the other folds, as a new one would be."""
        parts = []
        for fold in np.array_split(rows, _INNER_FOLDS):
            others = np.setdiff1d(rows, fold)
            counts, cues, links = statistics_of(self._seen, others)
            known = knowledge_of(
                counts,
                cues,
                links,
                len(others),
                self._in_vocabulary,
                self._patterns.is_stopped,
                self._blank.closed,
            )
            for row in fold[: _MOST_DOCUMENTS_FITTED // _INNER_FOLDS]:
                one = self._documents[row]
                candidates, signals = measured_candidates(
                    one.text.stems, one.title_length, one.text.keywords, self._patterns, known
                )
                inputs = signals.view(np.float32).reshape(-1, SIGNAL_COUNT)
                parts.append((inputs, self._are_given(row, candidates), np.full(len(inputs), row)))
        examples = Examples(*map(np.concatenate, zip(*parts, strict=True)))
        if not examples.is_key.any():
            return self.untrained().arrays()[-1]
        weights = fit([TrainingSet(examples)], _SETTINGS)
        return weights[:, [*range(UNITS - 1), -1]]  # The units between are empty.

    def _are_given(self, row: int, candidates: Array) -> Array:
        """A tag must be the very one. A keyword counts if it has a tag's stems."""
        one = self._documents[row]
        gold, labels = Gold(one.tags, one.language), one.text.lines[1::2]
        is_given = np.isin(candidates["tag"], self._given[row])
        for at in np.flatnonzero(candidates["tag"] == NO_TAG):
            is_given[at] = gold.tag_for(labels[candidates[at]["keyword"]]) is not None
        return is_given
