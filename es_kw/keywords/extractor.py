"""The batch pipeline from documents to keywords."""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from es_kw.hashing import SLOT, table_of, text_of
from es_kw.jit import Array
from es_kw.keywords import blend
from es_kw.keywords.network import fitted_weights
from es_kw.keywords.spelling import Chosen
from es_kw.keywords.types import MAX_DOCUMENT_CHARS, Document, Extraction, Keyword
from es_kw.languages import DEFAULT, LANGUAGES, PROFILES
from es_kw.languages.lookup import lexicon_for
from es_kw.languages.profile import Profile
from es_kw.markup.blocks import Block, Role
from es_kw.markup.broken_words import KnownWords
from es_kw.markup.reading import read_blocks
from es_kw.options import METHODS, Options
from es_kw.text.analysis import TextAnalysis
from es_kw.text.compounds import compound_nouns
from es_kw.text.tokens import Batch

if TYPE_CHECKING:
    from es_kw.tagging.tagger import Tagger, Texts

# Enough to spread the cost of a call, and little enough to stay in the processor's cache.
_BATCH_CHARS = 250_000
_CHARS_PER_DOCUMENT = 200  # What a document costs beyond its text.


def _zipf(language: str, word: str) -> float:
    return lexicon_for(language).zipf(word)


def _known_words(profile: Profile) -> KnownWords:
    """For joining broken words. The default language's table is nearly always loaded anyway."""
    listed = "" if profile is DEFAULT else " ".join(profile.function_words.values())
    return KnownWords(
        partial(_zipf, profile.code), profile.closes_compounds, frozenset(listed.split())
    )


_LEXICONS = tuple(
    _known_words(one) for one in PROFILES if not one.has_lemmas and not one.segmentation
)


class Text(NamedTuple):
    visible: list[Block]
    blocks: list[Block]  # Those that give keywords.
    length: int
    truncated: bool


class _Collection(NamedTuple):
    document_counts: Array
    size: int


_NO_COLLECTION = _Collection(np.zeros(8, SLOT), 0)


class Extractor:
    """Thread-safe. A document's keywords depend on it and the options alone, except by `tfidf`."""

    def __init__(self, options: Options, weights: Array | None = None) -> None:
        self._options = options
        self._weights = fitted_weights() if weights is None else weights
        self._analysis = TextAnalysis(options)
        self._lock = threading.RLock()
        self._tagger: Tagger | None = None
        if options.model and (model := options.model.load()).weights:
            from es_kw.tagging import tagger

            self._tagger = tagger.Tagger(model, options)

    def run(self, documents: Sequence[Document]) -> list[Extraction]:
        # Threads that took turns by batch would finish together, then all wait for I/O together.
        with self._lock:
            return list(self.stream(documents))

    def stream(self, documents: Iterable[Document]) -> Iterator[Extraction]:
        """Lazy, except that `tfidf` must first see every document."""
        batches: Iterable[list[Text]] = _batches(documents, self._options)
        collection = _NO_COLLECTION
        if self._options.method == "tfidf":
            batches = list(batches)
            collection = self._count_documents(batches)
        for texts in batches:
            with self._lock:
                batch = self._analyse(texts)
                if self._tagger:
                    keywords = self._tagger.keywords(self._for_model(batch))
                else:
                    keywords = _keywords(self._rank(batch, collection))
            yield from _extractions(keywords, batch, texts)

    def for_tuning(self, document: Document) -> tuple["Texts", Extraction]:
        """What a model would be shown of the document, and its keywords without a model."""
        texts = [read_text(document, self._options)]
        with self._lock:
            batch = self._analyse(texts)
            [extraction] = _extractions(_keywords(self._rank(batch, _NO_COLLECTION)), batch, texts)
            return self._for_model(batch), extraction

    def _for_model(self, batch: Batch) -> "Texts":
        from es_kw.tagging.tagger import KEYWORDS_CONSIDERED, texts_of

        top = max(self._options.top, KEYWORDS_CONSIDERED)
        return texts_of(batch, blend.rank_candidates(*batch, compound_nouns(), top, self._weights))

    def _analyse(self, texts: list[Text]) -> Batch:
        return self._analysis.analyse([text.blocks for text in texts])

    def _rank(self, batch: Batch, collection: _Collection) -> Chosen:
        method, top = self._options.method, self._options.top
        if method == "blend":
            return blend.rank_candidates(*batch, compound_nouns(), top, self._weights)
        from es_kw.keywords.paper_methods import rank_terms

        return rank_terms(*batch, compound_nouns(), top, METHODS.index(method), *collection)

    def _count_documents(self, batches: list[list[Text]]) -> _Collection:
        from es_kw.keywords.paper_methods import distinct_terms

        found = [np.empty(0, np.uint64)]
        for texts in batches:
            with self._lock:
                batch = self._analyse(texts)
                found.append(distinct_terms(batch.documents, batch.tokens, batch.words).copy())
        hashes, counts = np.unique(np.concatenate(found), return_counts=True)
        return _Collection(table_of(hashes, counts, len(hashes)), sum(map(len, batches)))


def extractor_for(options: Options) -> Extractor:
    """A shared extractor, which remembers the words that it has seen."""
    # The file at a dictionary's path may have been replaced.
    return _cached_extractor(options, options.user_dictionary and options.fingerprint())


@lru_cache(maxsize=16)
def _cached_extractor(options: Options, _dictionary_contents: object) -> Extractor:
    return Extractor(options)


if hasattr(os, "register_at_fork"):
    # Another thread may have held an extractor's lock at the fork.
    os.register_at_fork(after_in_child=_cached_extractor.cache_clear)


def _batches(documents: Iterable[Document], options: Options) -> Iterator[list[Text]]:
    batch: list[Text] = []
    size = 0
    for document in documents:
        batch.append(read_text(document, options))
        size += batch[-1].length + _CHARS_PER_DOCUMENT
        if size >= _BATCH_CHARS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def read_text(document: Document, options: Options) -> Text:
    """The blocks of the title and the values, up to the size limit. Code is a last resort."""
    blocks: list[Block] = []
    room, length, has_code = MAX_DOCUMENT_CHARS, 0, False
    for place, value in enumerate((document.title, *document.texts)):
        if not value:
            continue
        is_title, left = place == 0, room
        selector = None if is_title else options.selector
        for block in read_blocks(value[:room], options.markup, selector, lexicons=_LEXICONS):
            has_code |= block.role is Role.CODE
            # Cut again after normalising, which can lengthen a text.
            if is_title or len(block.text) > left:
                block = Block(Role.TITLE if is_title else block.role, block.text[: max(left, 0)])
            blocks.append(block)
            left -= len(block.text)
        length += room - left
        room = min(room - len(value), left)
        if room < 0:
            break
    if has_code:
        others = [one for one in blocks if one.role is not Role.CODE and one.text.strip()]
        return Text(blocks, others or blocks, length, room < 0)
    return Text(blocks, blocks, length, room < 0)


def _keywords(chosen: Chosen) -> list[list[Keyword]]:
    length, count = chosen.ends.tolist()
    lines = text_of(chosen.text[:length]).split("\n")
    scores, counts = chosen.scores[:count].tolist(), chosen.counts[:count].tolist()
    keywords = map(Keyword, lines[::2], lines[1::2], scores, counts)
    return [list(islice(keywords, size)) for size in chosen.per_document.tolist()]


def _extractions(
    keywords: list[list[Keyword]], batch: Batch, texts: list[Text]
) -> list[Extraction]:
    languages = batch.documents["language"].tolist()
    return [
        Extraction(
            own,
            LANGUAGES[language] if language >= 0 else None,
            text.truncated,
            text.visible,
        )
        for own, language, text in zip(keywords, languages, texts, strict=True)
    ]
