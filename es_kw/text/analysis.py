"""Documents to one batch of tagged tokens."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from es_kw.hashing import code_points
from es_kw.jit import Array
from es_kw.languages import LANGUAGES, PROFILES, words
from es_kw.languages.lookup import lexicon_for
from es_kw.languages.profile import Analyzer, Segmenter
from es_kw.markup.blocks import Block
from es_kw.options import Options
from es_kw.text import detection
from es_kw.text import tokens as tok
from es_kw.text.characters import DEFAULT_SCRIPT, classes_in_all_scripts, classes_of
from es_kw.text.compounds import compound_nouns
from es_kw.text.scanner import PADDING, assign_roles, scan
from es_kw.text.tagger import tag
from es_kw.text.user_phrases import UserPhrases
from es_kw.text.vocabulary import Vocabulary

_MOST_WORDS_REMEMBERED = 400_000
_NO_MORPHEMES = np.empty(0, words.MORPHEME)


class _Layout(NamedTuple):
    """Where things are in the text of a batch."""

    documents: Array
    blocks: Array
    morphemes: Array


class TextAnalysis:
    """Not thread-safe. A batch is valid until the next call."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._language = tok.UNDECIDED if options.lang == "auto" else LANGUAGES.index(options.lang)
        self._segmenter_for = cache(self._load_segmenter)
        self._word_limit = 0
        self._forget_words()
        for language, profile in enumerate(PROFILES if options.user_dictionary else ()):
            if profile.segmentation and profile.segmentation.takes_user_dictionary:
                # A bad dictionary fails now, not at the first text that needs it.
                self._segmenter_for(language)

    def analyse(self, documents: Sequence[Sequence[Block]]) -> tok.Batch:
        """Each document is its blocks, and those of its title come first."""
        if self._vocabulary.size > self._word_limit:
            self._forget_words()
        texts = [PADDING.join([block.text for block in blocks]) for blocks in documents]
        joined = PADDING.join(["", *texts, ""])
        codes = code_points(joined)
        classes = classes_of(codes)
        rows, blocks, morphemes = self._lay_out(documents, texts, codes, classes)
        tokens = scan(codes, classes, rows, morphemes)
        assign_roles(blocks, tokens)
        detection.choose_languages(codes, rows, tokens)
        try:
            self._vocabulary.intern(codes, rows, tokens)
        except BaseException:
            self._word_limit = 0  # An interrupt has left words without a description.
            raise
        if self._user_phrases:
            tokens = self._user_phrases.merge(joined, codes, classes, rows, tokens)
        tag(codes, rows, tokens, self._vocabulary.words, compound_nouns())
        return tok.Batch(codes, rows, tokens, self._vocabulary.words, self._vocabulary.spellings)

    def _lay_out(
        self, documents: Sequence[Sequence[Block]], texts: list[str], codes: Array, classes: Array
    ) -> _Layout:
        rows = []
        places: list[int] = []
        to_cut: dict[int, dict[int, str]] = {}  # By language, then by where the text starts.
        start = len(PADDING)
        for blocks, text in zip(documents, texts, strict=True):
            end, title_end, block_start = start + len(text), start, start
            in_title = True
            for role, block_text in blocks:
                block_end = block_start + len(block_text)
                if in_title := in_title and role == tok.TITLE:
                    title_end = block_end
                if role != tok.PROSE:
                    places += block_start, block_end, role
                block_start = block_end + len(PADDING)
            is_ascii, reading = text.isascii(), detection.PLAIN_READING
            if not is_ascii:
                reading = detection.read_scripts(text, codes[start:end])
            if self._language != tok.UNDECIDED:
                reading = detection.given_language(self._language, reading)
            if not is_ascii:
                reading = detection.as_installed(reading)
                if reading.segmented_language != tok.UNSUPPORTED:
                    to_cut.setdefault(reading.segmented_language, {})[start] = text
                if reading.script != DEFAULT_SCRIPT:
                    classes[start:end] = classes_in_all_scripts(codes[start:end])
            rows.append((start, title_end, end, is_ascii, *reading, 0, 0))
            start = end + len(PADDING)
        return _Layout(
            np.array(rows, tok.DOCUMENT),
            np.array(places, np.int64).view(tok.BLOCK),
            self._cut(to_cut) if to_cut else _NO_MORPHEMES,
        )

    def _cut(self, texts_by_language: dict[int, dict[int, str]]) -> Array:
        first, *others = (
            self._segmenter_for(language).cut(list(texts.values()), list(texts))
            for language, texts in texts_by_language.items()
        )
        if not others:
            return first
        morphemes = np.concatenate([first, *others])
        return morphemes[np.argsort(morphemes["end"], kind="stable")]

    def _forget_words(self) -> None:
        options = self._options
        self._vocabulary = Vocabulary(self._analyzer_for)
        has_lists = options.stop_words or options.protected_phrases or any(options.synonyms)
        self._user_phrases = UserPhrases(options, self._vocabulary) if has_lists else None
        self._word_limit = self._vocabulary.size + _MOST_WORDS_REMEMBERED

    def _analyzer_for(self, language: int) -> Analyzer:
        if PROFILES[language].segmentation:
            return self._segmenter_for(language)
        return lexicon_for(LANGUAGES[language])

    def _load_segmenter(self, language: int) -> Segmenter:
        segmentation = PROFILES[language].segmentation
        assert segmentation is not None
        return segmentation.load(PROFILES[language], self._options.user_dictionary)
