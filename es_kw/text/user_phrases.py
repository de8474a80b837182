"""The user's stop words, protected phrases and synonyms. Each mention becomes one token."""

import numpy as np

from es_kw.jit import Array, compiled, kernel
from es_kw.languages import DEFAULT, words
from es_kw.languages.lexicon import lexicon_for, with_plain_marks
from es_kw.languages.morphology import profile_of
from es_kw.markup.characters import normalised
from es_kw.options import Options
from es_kw.text import characters as chars
from es_kw.text import tokens as tok
from es_kw.text.hashing import ABSENT, EMPTY, code_points, extend, hash_span, look_up, table_of
from es_kw.text.vocabulary import Vocabulary

_STOP = words.traits_row(kind=words.STOP)
_PHRASE = words.traits_row(noun=100, depth=8)
_SPACE = ord(" ")


class UserPhrases:
    def __init__(self, options: Options, vocabulary: Vocabulary) -> None:
        keys = {phrase: phrase for phrase in options.protected_phrases}
        keys |= {phrase: group[0] for group in options.synonyms for phrase in group}
        forms = [_folded(key) for key in keys.values()] + [""] * len(options.stop_words)
        traits = [_PHRASE] * len(keys) + [_STOP] * len(options.stop_words)
        entries = list(enumerate([*keys, *options.stop_words], vocabulary.size))
        vocabulary.add(words.Descriptions(forms, forms, forms, np.array(traits, np.uint8)))
        # A phrase as listed wins over the plural of another.
        rows = {
            variant: row
            for row, phrase in entries
            for variant in _other_numbers(phrase, options.lang)
        }
        rows |= {_spelling(phrase): row for row, phrase in entries}
        hashes = np.array([_hash(code_points(spelling)) for spelling in rows], np.uint64)
        self._table = table_of(hashes, np.array(list(rows.values())), len(rows))
        # The rows of the protected phrases, which come first.
        self._protected = entries[0][0], entries[0][0] + len(options.protected_phrases)
        self._longest = max(map(len, rows))

    def merge(
        self, text: str, codes: Array, classes: Array, documents: Array, tokens: Array
    ) -> None:
        lower = code_points(_lower(text))
        _merge(
            lower, codes, classes, documents, tokens, self._table, self._longest, self._protected
        )


def _lower(text: str) -> str:
    """Of the same length. İ is the one letter whose lower case is longer."""
    return with_plain_marks(text.replace("İ", "I").lower())


def _folded(phrase: str) -> str:
    return " ".join(_lower(normalised(phrase)).split())


def _spelling(phrase: str) -> str:
    """Case does not matter, except that "IT" and "WHO" do not match the pronouns."""
    folded = _folded(phrase)
    return (
        folded.upper() if phrase.isupper() and lexicon_for(DEFAULT.code).is_stop(folded) else folded
    )


def _other_numbers(phrase: str, language: str) -> list[str]:
    lexicon = lexicon_for(profile_of("", language).code)
    start, space, last = _spelling(phrase).rpartition(" ")
    singular = lexicon.singular(last)
    forms = (last + "s", singular, singular + "s", singular + "es", singular[:-1] + "ies")
    same = [form for form in forms if lexicon.singular(form) == singular]
    return [start + space + form for form in (*same, *lexicon.other_forms(singular))]


@kernel
def _hash(codes: Array) -> np.uint64:
    return np.uint64(hash_span(codes, 0, len(codes)))


@kernel
def _merge(
    lower: Array,
    codes: Array,
    classes: Array,
    documents: Array,
    tokens: Array,
    table: Array,
    longest: int,
    protected: tuple[int, int],
) -> None:
    for document in documents:
        kept = at = document["first_token"]
        end = document["end_token"]
        while at < end:
            token = tokens[at]
            row, last, last_end = _longest_match(lower, classes, tokens, at, end, table, longest)
            if (
                row == ABSENT
                and token["flags"] & tok.ALL_CAPITALS
                and token["context"] != tok.SHOUTED
            ):
                row = look_up(table, hash_span(codes, token["start"], token["end"]))
            if row != ABSENT:
                token["word"], token["end"] = row, last_end
                token["flags"] |= tok.LISTED
                if protected[0] <= row < protected[1]:
                    token["flags"] |= tok.PROTECTED
                token["flags"] &= ~tok.POSSESSIVE | tokens[last]["flags"]
                if last > at:
                    token["flags"] &= ~tok.ALL_CAPITALS
            tokens[kept] = token
            kept, at = kept + 1, last + 1
        tokens[kept] = tokens[end]
        document["end_token"] = kept


@compiled
def _longest_match(
    lower: Array, classes: Array, tokens: Array, first: int, end: int, table: Array, longest: int
) -> tuple[int, int, int]:
    """The row, last token and last character of the longest phrase from token `first` on."""
    match = ABSENT, first, int(tokens[first]["end"])
    hashed, last, length = EMPTY, first, 0
    at = int(tokens[first]["start"])
    while length < longest and at < tokens[end]["start"]:
        if classes[at] == chars.NEWLINE and tokens[last + 1]["gap"] == tok.SENTENCE:
            break
        is_space = classes[at] in (chars.SPACE, chars.NEWLINE)
        if not (is_space and classes[at - 1] in (chars.SPACE, chars.NEWLINE)):
            hashed, length = extend(hashed, _SPACE if is_space else lower[at]), length + 1
        last += int(at == tokens[last + 1]["start"])
        at += 1
        if at >= tokens[last]["end"] and look_up(table, hashed) != ABSENT:
            match = look_up(table, hashed), last, at
    return match
