"""Documents to one batch of tagged tokens."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from es_kw.jit import Array
from es_kw.options import LANGUAGES, Options
from es_kw.text import tokens as tok
from es_kw.text.characters import classes_of
from es_kw.text.hashing import code_points
from es_kw.text.language import choose_languages, language_by_script, telltales
from es_kw.text.lexicon import lexicon_for
from es_kw.text.scanner import PADDING, scan
from es_kw.text.tagger import tag
from es_kw.text.user_phrases import UserPhrases
from es_kw.text.vocabulary import Vocabulary
from es_kw.text.words import Analyzer

if TYPE_CHECKING:
    from es_kw.text.japanese import Japanese

_MOST_WORDS_REMEMBERED = 400_000
_NO_MORPHEMES = np.empty(0, tok.MORPHEME_ROW)


class TextAnalysis:
    """Not thread-safe. A batch is valid until the next call."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._language = tok.UNDECIDED if options.lang == "auto" else LANGUAGES.index(options.lang)
        self._word_limit = 0
        self._forget_words()
        if options.user_dictionary:
            # A bad dictionary fails now, not at the first Japanese text.
            self._analyzer_for(tok.JAPANESE)

    def analyse(self, texts: Sequence[str], title_lengths: Sequence[int]) -> tok.Batch:
        """Each text is visible text, and starts with its title."""
        if self._vocabulary.size > self._word_limit:
            self._forget_words()
        joined = PADDING.join(["", *texts, ""])
        codes = code_points(joined)
        classes = classes_of(codes)
        documents, morphemes = self._lay_out(texts, title_lengths, classes)
        tokens = scan(codes, classes, documents, morphemes)
        choose_languages(documents, tokens, *telltales())
        try:
            self._vocabulary.intern(codes, documents, tokens)
        except BaseException:
            self._word_limit = 0  # An interrupt has left words without a description.
            raise
        if self._user_phrases:
            self._user_phrases.merge(joined, codes, classes, documents, tokens)
        tag(documents, tokens, self._vocabulary.words)
        return tok.Batch(
            codes, documents, tokens, self._vocabulary.words, self._vocabulary.spellings
        )

    def _lay_out(
        self, texts: Sequence[str], title_lengths: Sequence[int], classes: Array
    ) -> tuple[Array, Array]:
        """The documents' rows, and the morphemes of those that hold Japanese."""
        rows = []
        cuts: list[Array] = []
        start = len(PADDING)
        for text, title_length in zip(texts, title_lengths, strict=True):
            end, language = start + len(text), self._language
            if not text.isascii():
                by_script, has_japanese = language_by_script(text, classes[start:end])
                if has_japanese or language == tok.JAPANESE:
                    cuts += self._japanese.cut(text, start)
                if language == tok.UNDECIDED:
                    language = by_script
            rows.append((start, start + title_length, end, language, 0, 0, 0))
            start = end + len(PADDING)
        return np.array(rows, tok.DOCUMENT), np.concatenate(cuts) if cuts else _NO_MORPHEMES

    def _forget_words(self) -> None:
        options = self._options
        self._vocabulary = Vocabulary(self._analyzer_for)
        has_lists = options.stop_words or options.protected_phrases or any(options.synonyms)
        self._user_phrases = UserPhrases(options, self._vocabulary) if has_lists else None
        self._word_limit = self._vocabulary.size + _MOST_WORDS_REMEMBERED

    def _analyzer_for(self, language: int) -> Analyzer:
        return self._japanese if language == tok.JAPANESE else lexicon_for(LANGUAGES[language])

    @cached_property
    def _japanese(self) -> "Japanese":
        from es_kw.text.japanese import Japanese

        return Japanese(self._options.user_dictionary)
