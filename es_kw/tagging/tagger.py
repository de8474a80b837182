"""From blend's keywords and a model to a batch's keywords."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from es_kw.hashing import text_of
from es_kw.jit import Array
from es_kw.keywords.spelling import Chosen
from es_kw.keywords.types import Keyword
from es_kw.markup.characters import normalised
from es_kw.options import Options
from es_kw.tagging.model import Model, Tag
from es_kw.tagging.patterns import Patterns, key_table, patterns_of
from es_kw.tagging.ranking import keyword_rows, rank
from es_kw.tagging.signals import knowledge_of
from es_kw.tagging.stems import stems_of
from es_kw.text.tokens import Batch

KEYWORDS_CONSIDERED = 12  # Of blend's, at least: the model may prefer one from below the top ten.


class Texts(NamedTuple):
    """All that a model needs to know of some documents."""

    stems: Array
    spans: Array
    keywords: Array  # Blend's,
    per_document: Array
    lines: list[str]  # with each one's key and label.


def texts_of(batch: Batch, chosen: Chosen) -> Texts:
    length, count = chosen.ends.tolist()
    stems = stems_of(batch.codes, batch.documents, batch.tokens, batch.words, False)
    keywords = keyword_rows(chosen.text, chosen.scores[:count], chosen.counts[:count])
    lines = text_of(chosen.text[:length]).split("\n")[:-1]
    return Texts(stems.hashes, stems.spans, keywords, chosen.per_document, lines)


def folded(phrase: str) -> str:
    return " ".join(normalised(phrase).lower().split())


class Tagger:
    """Not thread-safe."""

    def __init__(self, model: Model, options: Options, patterns: Patterns | None = None) -> None:
        self._top, self._has_synonyms = options.top, bool(options.synonyms)
        self._tags = _with_synonyms(model.tags, options.synonyms)
        self._patterns = patterns or patterns_of(self._tags, model.languages, options)
        counts, cues, links, self._weights = model.arrays()
        in_vocabulary = np.array([tag.in_vocabulary for tag in model.tags], bool)
        self._known = knowledge_of(
            counts,
            cues,
            links,
            model.documents,
            in_vocabulary,
            self._patterns.is_stopped,
            model.closed,
        )
        protected = [Tag(folded(phrase), phrase) for phrase in options.protected_phrases]
        self._protected = key_table(
            [(one.key, 0) for one in _with_synonyms(protected, options.synonyms)]
        )

    def keywords(self, texts: Texts) -> list[list[Keyword]]:
        choices, scores, counts, sizes = rank(
            *texts[:4], self._patterns, self._known, self._weights, self._protected, self._top
        )
        tags, lines = self._tags, texts.lines
        found = (
            Keyword(tags[at].key, tags[at].label, score, count)
            if at >= 0
            else Keyword(lines[2 * ~at], lines[2 * ~at + 1], score, count)
            for at, score, count in zip(
                choices.tolist(), scores.tolist(), counts.tolist(), strict=True
            )
        )
        by_document = [list(islice(found, size)) for size in sizes.tolist()]
        return list(map(_one_per_key, by_document)) if self._has_synonyms else by_document


def _with_synonyms(tags: Sequence[Tag], groups: Sequence[Sequence[str]]) -> Sequence[Tag]:
    """A tag that the options list as a synonym gets its group's key."""
    if not groups:
        return tags
    keys = {folded(phrase): folded(group[0]) for group in groups for phrase in group}
    renamed = []
    for tag in tags:
        names = (tag.key, *tag.spellings)
        key = next((keys[name] for name in names if name in keys), None)
        renamed.append(Tag(key, tag.label, names, tag.in_vocabulary) if key else tag)
    return renamed


def _one_per_key(keywords: list[Keyword]) -> list[Keyword]:
    first: dict[str, Keyword] = {}
    for keyword in keywords:
        first.setdefault(keyword.key, keyword)
    return list(first.values())
