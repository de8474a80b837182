"""From tagged documents to the rows that a model is fitted on."""

from collections.abc import Iterable

import numpy as np

from es_kw.hashing import text_of
from es_kw.keywords.blend import measure_shortlist
from es_kw.keywords.extractor import read_text
from es_kw.keywords.signal_names import SIGNAL_COUNT
from es_kw.keywords.types import Document
from es_kw.options import Options
from es_kw.text.analysis import TextAnalysis
from es_kw.text.compounds import compound_nouns
from es_kw.tuning.fitting import Examples
from es_kw.tuning.matching import Gold


def examples_of(tagged: Iterable[tuple[Document, Gold]], options: Options) -> Examples:
    """Each shortlisted candidate's signals, and whether it is one of its document's tags."""
    analysis = TextAnalysis(options)
    signals = [np.empty((0, SIGNAL_COUNT), np.float32)]
    is_key: list[bool] = []
    numbers: list[int] = []
    for number, (document, gold) in enumerate(tagged):
        batch = analysis.analyse([read_text(document, options).blocks])
        place = batch.documents[0]
        tokens = batch.tokens[place["first_token"] : place["end_token"] + 1]
        phrases, measured = measure_shortlist(place, tokens, batch.words, compound_nouns())
        starts = tokens["start"][phrases["start"]].tolist()
        ends = tokens["end"][phrases["start"] + phrases["length"] - 1].tolist()
        labels = (text_of(batch.codes[start:end]) for start, end in zip(starts, ends, strict=True))
        signals.append(measured.view(np.float32).reshape(-1, SIGNAL_COUNT))
        is_key += [gold.tag_for(label) is not None for label in labels]
        numbers += [number] * len(phrases)
    return Examples(np.concatenate(signals), np.array(is_key, bool), np.array(numbers, np.intp))
