"""The user's stop words, protected phrases and synonyms. Each mention becomes one token."""

from typing import NamedTuple

import numpy as np

from es_kw.hashing import ABSENT, EMPTY, code_points, extend, hash_span, look_up, table_of
from es_kw.jit import Array, Record, compiled, kernel
from es_kw.languages import DEFAULT, words
from es_kw.languages.lexicon import with_plain_marks
from es_kw.languages.lookup import lexicon_for, profile_of
from es_kw.languages.morphology import inflections
from es_kw.markup.characters import normalised
from es_kw.options import Options
from es_kw.text import characters as chars
from es_kw.text import tokens as tok
from es_kw.text.vocabulary import Vocabulary

_STOP = words.traits_row(kind=words.STOP)
_PHRASE = words.traits_row(noun=100, depth=8)
_SPACE, _HYPHEN = map(ord, " -")
_LONGEST_LEAD = 2  # The symbols that a phrase may begin with: "#metoo", ".env".


class _Lists(NamedTuple):
    table: Array  # From a spelling to its row in the vocabulary.
    longest: int  # In characters.
    first_protected_row: int
    end_protected_row: int


class _Match(NamedTuple):
    row: int
    last_token: int
    start: int  # In characters.
    end: int


class UserPhrases:
    def __init__(self, options: Options, vocabulary: Vocabulary) -> None:
        keys = {phrase: phrase for phrase in options.protected_phrases}
        keys |= {phrase: group[0] for group in options.synonyms for phrase in group}
        forms = [_folded(key) for key in keys.values()] + [""] * len(options.stop_words)
        traits = [_PHRASE] * len(keys) + [_STOP] * len(options.stop_words)
        entries = list(enumerate([*keys, *options.stop_words], vocabulary.size))
        vocabulary.add(words.Descriptions.of(np.array(traits, np.uint8), "\n".join(forms)))
        # A phrase as listed wins over the plural of another.
        rows = {
            variant: row
            for row, phrase in entries
            for variant in _other_numbers(phrase, options.lang)
        }
        rows |= {_spelling(phrase): row for row, phrase in entries}
        hashes = np.array([_hash(code_points(spelling)) for spelling in rows], np.uint64)
        table = table_of(hashes, np.array(list(rows.values())), len(rows))
        first_row = entries[0][0]
        end_row = first_row + len(options.protected_phrases)
        self._lists = _Lists(table, max(map(len, rows)), first_row, end_row)

    def merge(
        self, text: str, codes: Array, classes: Array, documents: Array, tokens: Array
    ) -> Array:
        """The batch's new tokens. The documents' rows are changed to point at them."""
        return _merge(code_points(_lower(text)), codes, classes, documents, tokens, *self._lists)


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
    if profile_of(phrase, language).has_lemmas:
        return inflections(_folded(phrase), language)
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
    first_protected_row: int,
    end_protected_row: int,
) -> Array:
    lists = _Lists(table, longest, first_protected_row, end_protected_row)
    merged = np.empty(2 * len(tokens), tok.TOKEN)
    merged[0], size = tokens[0], 1
    for document in documents:
        own = tokens[document["first_token"] : document["end_token"] + 1]
        document["first_token"], at = size, 0
        while at < len(own) - 1:
            match = _match_at(lower, codes, classes, own, at, lists, len(lower))
            merged[size] = own[at]
            _apply(merged[size], match, own, lists)
            size += 1
            # A protected phrase inside this one, or across its end, gets a token too.
            for inner in range(at, match.last_token + 1 if match.row != ABSENT else at):
                limit = match.end - 1 if inner == at else len(lower)
                other = _match_at(lower, codes, classes, own, inner, lists, limit)
                if _is_protected(other.row, lists):
                    merged[size] = own[inner]
                    _apply(merged[size], other, own, lists)
                    following = own[match.last_token + 1]
                    merged[size]["gap"] = tok.COMMA
                    following["gap"] = tok.stronger(following["gap"], tok.COMMA)
                    size += 1
            at = match.last_token + 1
        merged[size] = own[-1]
        document["end_token"], size = size, size + 1
    return merged[:size]


@compiled
def _is_protected(row: int, lists: _Lists) -> bool:
    return lists.first_protected_row <= row < lists.end_protected_row


@compiled
def _apply(token: Record, match: _Match, tokens: Array, lists: _Lists) -> None:
    if match.row == ABSENT:
        return
    last = tokens[match.last_token]
    lost = tok.POSSESSIVE | (tok.ALL_CAPITALS if last["start"] > token["start"] else 0)
    token["flags"] = token["flags"] & ~lost | last["flags"] & tok.POSSESSIVE | tok.LISTED
    token["word"], token["start"], token["end"] = match.row, match.start, match.end
    if _is_protected(match.row, lists):
        token["flags"] |= tok.PROTECTED


@compiled
def _match_at(
    lower: Array, codes: Array, classes: Array, tokens: Array, first: int, lists: _Lists, limit: int
) -> _Match:
    """The longest phrase from token `first` on that ends by character `limit`."""
    token = tokens[first]
    start = int(np.int64(token["start"]))
    match = _longest_match(lower, classes, tokens, first, start, lists, limit)
    for lead in range(start - 1, start - 1 - _LONGEST_LEAD, -1):
        if classes[lead] & (chars.IN_WORD | chars.SEGMENTED | chars.WHITE_SPACE):
            break
        longer = _longest_match(lower, classes, tokens, first, lead, lists, limit)
        if longer.row != ABSENT and longer.end >= match.end:
            match = longer
    is_acronym = token["flags"] & tok.ALL_CAPITALS and token["context"] != tok.SHOUTED
    if match.row == ABSENT and is_acronym and token["end"] <= limit:
        row = look_up(lists.table, hash_span(codes, start, token["end"]))
        return _Match(row, match.last_token, match.start, match.end)
    return match


@compiled
def _longest_match(
    lower: Array, classes: Array, tokens: Array, first: int, start: int, lists: _Lists, limit: int
) -> _Match:
    found, found_last, found_end = np.int64(ABSENT), np.int64(first), np.int64(tokens[first]["end"])
    hashed, last, length, at = EMPTY, np.int64(first), 0, np.int64(start)
    while length < lists.longest and at < min(limit, tokens[-1]["start"]):
        if classes[at] == chars.NEWLINE and tokens[last + 1]["gap"] == tok.SENTENCE:
            break
        is_space = classes[at] & chars.WHITE_SPACE
        if not (is_space and classes[at - 1] & chars.WHITE_SPACE):
            hashed, length = extend(hashed, _SPACE if is_space else lower[at]), length + 1
        last += int(at == tokens[last + 1]["start"])
        at += 1
        is_whole = at >= tokens[last]["end"]
        if is_whole or lower[at] == _HYPHEN:
            row = look_up(lists.table, hashed)
            # Only a protected phrase is taken out of a longer word: "heat pump-based".
            if row != ABSENT and (is_whole or _is_protected(row, lists)):
                found, found_last, found_end = np.int64(row), last, at
    return _Match(int(found), int(found_last), int(np.int64(start)), int(found_end))
