"""`es_kw.tune`: learn from tagged documents, and measure whether that helps."""

import math
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from es_kw.errors import UsageError
from es_kw.jit import Array
from es_kw.keywords.extractor import Extractor
from es_kw.keywords.types import Document
from es_kw.languages import DEFAULT
from es_kw.options import Options, options_from
from es_kw.tagging.model import Model, Validation
from es_kw.tuning.learner import Analysed, Learner
from es_kw.tuning.tag_set import LONGEST_TAG, Vocabulary, term_groups
from es_kw.tuning.tagged import TAGS_FIELD, Tagged, all_tagged

Progress = Callable[[str, int, int | None], None]  # The stage, what is done, and of how many.

LEAST_DOCUMENTS = 20
_SCORED_KEYWORDS = 10
_FOLDS = 5
_ENOUGH_HELD_OUT = 500
_LEAST_GAIN = 1.0  # In standard errors.
_MOST_OVERLONG_TAGS = 0.05  # As a share. A few are slips; many were not split as the user meant.
_TERMS_FOR_DETECTION = 2000


def tune(
    docs: Iterable[Mapping[str, Any]] = (),
    *,
    vocabulary: Vocabulary | None = None,
    closed: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Model:
    """A model of how each `{"title", "text", "keywords"}` is tagged. See its `validation`.

    `vocabulary` lists terms, or maps each to its synonyms; with it, `docs` may be empty. A `closed`
    model assigns only those terms or, without a vocabulary, only the documents' tags. `options` are
    those of `extract`.
    """
    return tune_tagged(all_tagged(docs), options_from(**options), vocabulary, closed, progress)


def tune_tagged(
    tagged: Iterable[Tagged],
    options: Options,
    vocabulary: Vocabulary | None = None,
    closed: bool = False,
    progress: Progress | None = None,
    tags_field: str = TAGS_FIELD,
) -> Model:
    if options.method != "blend" or options.model:
        raise UsageError("tune starts from the default keywords. Leave out `method` and `model`.")
    progress = progress or (lambda *_: None)
    options = replace(options, top=_SCORED_KEYWORDS)
    terms = [] if vocabulary is None else term_groups(vocabulary)
    _check_lengths([term for group in terms for term in group])
    documents, untagged = _analysed(tagged, options, progress)
    _check_lengths([tag for one in documents for tag in one.tags], _MOST_OVERLONG_TAGS)
    if len(documents) < LEAST_DOCUMENTS and (documents or untagged or not terms):
        raise UsageError(
            f"{len(documents)} of the {len(documents) + untagged:,} documents have tags in "
            f"'{tags_field}'. tune needs {LEAST_DOCUMENTS}, and does better from 50 up. "
            + ("Tag some more." if documents else "Check the field's name.")
        )
    languages = Counter(one.language for one in documents) or _language_of(terms, options)
    learner = Learner(documents, terms, languages, closed, options)
    if not documents:
        return learner.untrained()

    rows = np.arange(len(documents))
    folds = np.array_split(rows, _FOLDS)
    folds = folds[: math.ceil(_ENOUGH_HELD_OUT / len(folds[0]))]
    scores: list[tuple[float, float]] = []
    for done, fold in enumerate(folds):
        progress("Fitting", done, len(folds) + 1)
        scores += _held_out_scores(learner, documents, fold)
    validation = _validation(scores)
    progress("Fitting", len(folds), len(folds) + 1)
    if validation.beats_default or closed:
        model = learner.model(rows)
    else:
        model = learner.untrained() if terms else Model()
    progress("Fitting", len(folds) + 1, len(folds) + 1)
    return replace(model, validation=validation)


def _analysed(
    tagged: Iterable[Tagged], options: Options, progress: Progress
) -> tuple[list[Analysed], int]:
    """The documents that have tags, and the number of the others.

    They are sorted by a hash of the text. So the order of the input has no say, and copies of a
    document stand together, and are held out together.
    """
    extractor, found, untagged = Extractor(options), [], 0
    for read, one in enumerate(tagged, 1):
        if one.tags:
            text, extraction = extractor.for_tuning(one.document)
            default = [keyword.label for keyword in extraction.keywords]
            analysed = Analysed(text, extraction.language, one.tags, default)
            found.append((zlib.crc32(text.stems.tobytes()), analysed))
        else:
            untagged += 1
        progress("Reading", read, None)
    return [one for _, one in sorted(found, key=lambda pair: pair[0])], untagged


def _check_lengths(tags: list[str], tolerated_share: float = 0) -> None:
    overlong = [tag for tag in tags if len(tag) > LONGEST_TAG]
    if len(overlong) > tolerated_share * len(tags):
        raise UsageError(
            f"{len(overlong):,} of {len(tags):,} tags or terms have over {LONGEST_TAG} characters, "
            f"such as {overlong[0][:60]!r}. Give them as a list, or with commas or semicolons."
        )


def _language_of(terms: list[list[str]], options: Options) -> Counter[str | None]:
    text = ", ".join(group[0] for group in terms[:_TERMS_FOR_DETECTION])
    detected = Extractor(options).run([Document("", [text])])[0].language
    # Terms say little about the texts: an English site may list "pizza, pasta, risotto".
    return Counter([detected, DEFAULT.code] if options.lang == "auto" else [detected])


def _held_out_scores(
    learner: Learner, documents: Sequence[Analysed], fold: Array
) -> Iterator[tuple[float, float]]:
    """Each document's F1 without a model, and with one that was fitted on the other folds."""
    model = learner.model(np.setdiff1d(np.arange(len(documents)), fold))
    for row, keywords in zip(fold, learner.keywords(model, fold), strict=True):
        gold = learner.gold(row)
        yield gold.scores(documents[row].default).f1, gold.scores([k.label for k in keywords]).f1


def _validation(scores: list[tuple[float, float]]) -> Validation:
    before, after = np.transpose(scores)
    gains = after - before
    beats_default = gains.mean() > _LEAST_GAIN * gains.std(ddof=1) / np.sqrt(len(gains))
    return Validation(len(gains), float(before.mean()), float(after.mean()), bool(beats_default))
