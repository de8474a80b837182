"""`es_kw.evaluate`: how well the keywords of some documents agree with their tags."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from os import PathLike
from typing import Any

import msgspec
from msgspec.structs import replace

from es_kw.errors import UsageError
from es_kw.keywords.extractor import extractor_for
from es_kw.keywords.types import Keyword
from es_kw.options import Options, options_from
from es_kw.tagging.model import Model
from es_kw.tuning.matching import Gold, Scores, matching_form
from es_kw.tuning.tagged import TAGS_FIELD, Tagged, all_tagged

BASELINES = ("tf", "chi2")
LISTED = 10  # Of the worst documents, and of the missed tags.
TUNED = "tuned"  # In place of the method's name, with a model.
_DOCUMENTS_PER_BATCH = 100


class DocumentScore(msgspec.Struct, frozen=True):
    id: str
    f1: float
    tags: list[str]
    keywords: list[str]


class MissedTag(msgspec.Struct, frozen=True):
    tag: str
    missed: int  # Of the documents that have it,
    documents: int  # which are this many.


class Evaluation(msgspec.Struct, frozen=True, kw_only=True):
    """Each score is a mean over the documents that have tags."""

    method: str
    top: int
    precision: float
    recall: float
    f1: float
    baselines: dict[str, Scores]
    documents: int
    untagged: int  # Left out of the scores.
    unsupported: int  # In a language that es-kw cannot analyse. They score 0.
    worst: list[DocumentScore]
    most_missed: list[MissedTag]

    def to_dict(self) -> dict[str, Any]:
        return dict(msgspec.to_builtins(self))


def evaluate(
    docs: Iterable[Mapping[str, Any]],
    model: Model | str | PathLike[str] | None = None,
    **options: Any,
) -> Evaluation:
    """Score the keywords of each `{"title", "text", "keywords"}` against its own `keywords`.

    `options` are those of `extract`. With a `model`, plain `blend` is one of the baselines.
    """
    if unknown := options.keys() - {*Options.__struct_fields__}:
        raise UsageError(f"There is no option {min(unknown)!r}.")
    return evaluate_tagged(all_tagged(docs), options_from(model=model, **options))


def evaluate_tagged(
    tagged: Iterable[Tagged], options: Options, tags_field: str = TAGS_FIELD
) -> Evaluation:
    """Reads the documents once, and keeps only counts and the worst few."""
    if options.method == "tfidf":
        raise UsageError("tfidf looks past one document, so it cannot be evaluated. Use blend.")
    tally = _Tally(options)
    for batch in _batches(tagged):
        tally.add(batch)
    if not tally.documents:
        raise UsageError(
            f"None of the {tally.untagged:,} documents has tags in '{tags_field}'. "
            "Check the field's name."
        )
    return tally.evaluation()


def _batches(tagged: Iterable[Tagged]) -> Iterator[list[Tagged]]:
    remaining = iter(tagged)
    while batch := list(islice(remaining, _DOCUMENTS_PER_BATCH)):
        yield batch


class _Tally:
    def __init__(self, options: Options) -> None:
        self.documents = self.untagged = self._unsupported = 0
        self._options = options
        self._name = TUNED if options.model else options.method
        methods = (self._name, options.method, *BASELINES)
        self._sums = {method: Scores(0, 0, 0) for method in methods}
        self._worst: list[DocumentScore] = []
        # By matching form.
        self._spellings: dict[str, str] = {}
        self._given: Counter[str] = Counter()
        self._missed: Counter[str] = Counter()

    def add(self, batch: list[Tagged]) -> None:
        tagged = [one for one in batch if one.tags]
        self.documents += len(tagged)
        self.untagged += len(batch) - len(tagged)
        for method in self._sums:
            changes = {} if method == TUNED else {"method": method, "model": None}
            extractor = extractor_for(replace(self._options, **changes))
            extractions = extractor.run([one.document for one in tagged])
            for one, extraction in zip(tagged, extractions, strict=True):
                gold = Gold(one.tags, extraction.language)
                labels = [_spelling_for(gold, keyword) for keyword in extraction.keywords]
                scores = gold.scores(labels, self._options.top)
                self._sums[method] += scores
                if method == self._name:
                    self._worst.append(DocumentScore(one.id, scores.f1, gold.tags, labels))
                    self._unsupported += extraction.language is None and not labels
                    self._count_misses(gold, labels, extraction.language)
        # Among equals, the document with more tags to find did worse.
        self._worst = heapq.nsmallest(LISTED, self._worst, lambda one: (one.f1, -len(one.tags)))

    def _count_misses(self, gold: Gold, labels: list[str], language: str | None) -> None:
        found = gold.found_by(labels)
        for tag in gold.tags:
            form = matching_form(tag, language)
            self._spellings.setdefault(form, tag)
            self._given[form] += 1
            if tag not in found:
                self._missed[form] += 1

    def evaluation(self) -> Evaluation:
        means = {method: sums / self.documents for method, sums in self._sums.items()}
        return Evaluation(
            method=self._name,
            top=self._options.top,
            **msgspec.structs.asdict(means.pop(self._name)),
            baselines=means,
            documents=self.documents,
            untagged=self.untagged,
            unsupported=self._unsupported,
            worst=self._worst,
            most_missed=[
                MissedTag(self._spellings[form], missed, self._given[form])
                for form, missed in self._missed.most_common(LISTED)
            ],
        )


def _spelling_for(gold: Gold, keyword: Keyword) -> str:
    """The label, unless only the key matches a tag, as it may with synonyms."""
    only_key_matches = gold.tag_for(keyword.key) and not gold.tag_for(keyword.label)
    return keyword.key if only_key_matches else keyword.label
