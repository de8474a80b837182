"""Writing a chosen phrase's key and label."""

from typing import NamedTuple

import numpy as np

from es_kw.hashing import ABSENT, EMPTY, extend, hash_span, look_up
from es_kw.jit import Array, Record, allocating, compiled
from es_kw.keywords.dictionary_form import LONGEST_ENDING, head_of, write_key_as_label, write_lemmas
from es_kw.keywords.phrases import Phrases, occurrences_of
from es_kw.languages.lexicon import HYPHENS
from es_kw.languages.words import IS_CLOSED, IS_HYPHENATED, IS_NAME, IS_POSSESSIVE
from es_kw.text import tokens as tok
from es_kw.text.compounds import pair_hash
from es_kw.text.grammar import GRAMMAR

_NEWLINE, _SPACE, _HYPHEN, _APOSTROPHE, _S = map(ord, "\n -'s")
_HYPHENS = tuple(map(ord, HYPHENS))
_WIDE_SPACES = (0x85, 0x1680, 0x2028, 0x2029)  # NFKC has left these.
_CAPITALS = tok.NAMELIKE | tok.ALL_CAPITALS | tok.SMALL_ENDING  # Only the first shows a name.
_SPELLINGS_COMPARED = 12
# What a spelling's vote counts where its capitals may be only those of a headline or a first word.
_HEADLINE_VOTE, _FIRST_WORD_VOTE = 0.05, 0.2
_DICTIONARY_FORM_VOTE = 20.0
_USUAL_CHARACTERS, _USUAL_KEYWORDS = 32, 20  # For the first guess at the room needed.


class Chosen(NamedTuple):
    """A batch's keywords. `ends[0]` is how much of `text` is written; `ends[1]`, of the others."""

    text: Array  # A line for each key, followed by a line for its label.
    scores: Array
    counts: Array
    per_document: Array
    ends: Array


@allocating
def no_keywords(documents: int, top: int) -> Chosen:
    return Chosen(
        np.empty(_USUAL_CHARACTERS * documents * min(top, _USUAL_KEYWORDS), np.uint32),
        np.empty(documents * top),
        np.empty(documents * top, np.int64),
        np.zeros(documents, np.int64),
        np.zeros(2, np.int64),
    )


@allocating
def add_keywords(
    chosen: Chosen,
    document: int,
    rows: Array,
    scores: Array,
    phrases: Phrases,
    batch: tok.Batch,
    compounds: Array,
) -> Chosen:
    """Append one document's phrases. `scores` goes with `rows`."""
    place = batch.documents[document]
    tokens = batch.tokens[place["first_token"] : place["end_token"] + 1]
    text, length, first = chosen.text, chosen.ends[0], chosen.ends[1]
    key_hashes, size = np.empty(len(rows), np.uint64), 0
    for at in range(len(rows)):
        phrase = phrases.table[rows[at]]
        start = _commonest_spelling(phrase, phrases.starts, tokens, batch.words)
        own = tokens[start : start + phrase["length"]]
        needed = length + _room_for(own, batch.words, batch.spellings)
        if needed > len(text):
            text = _grown(text, length, 2 * needed)
        head = phrase["head"]
        if _is_name(phrase, own, phrases.starts, tokens, batch.words, compounds):
            head = ABSENT
        key_end = _write_key(text, length, own, head, batch.words, batch.spellings, compounds)
        # Two phrases may have one key: "real-time" and "real time".
        key_hashes[size], twin = hash_span(text, length, key_end), 0
        while key_hashes[twin] != key_hashes[size]:
            twin += 1
        if twin < size:
            chosen.counts[first + twin] += phrase["count"]
            continue
        proclitic = batch.words[own[0]["word"]]["proclitic"]
        if proclitic >= own[0]["end"] - own[0]["start"]:
            proclitic = 0  # The word is nothing else.
        if _is_labelled_by_key(own, batch.words):
            length = write_key_as_label(text, length, key_end, batch.codes, own)
        else:
            first_letter = own[0]["start"] + proclitic
            length = _write_label(text, key_end, batch.codes, first_letter, own[-1]["end"])
        chosen.scores[first + size], chosen.counts[first + size] = scores[at], phrase["count"]
        size += 1
    chosen.ends[0], chosen.ends[1] = length, first + size
    chosen.per_document[document] = size
    return Chosen(text, chosen.scores, chosen.counts, chosen.per_document, chosen.ends)


@allocating
def written_key(
    phrase: Array, head: int, words: Array, spellings: Array, compounds: Array
) -> Array:
    """The key of these tokens, where no document tells more about them."""
    known = _known_as(phrase, head, words, compounds)
    if known != ABSENT and known & IS_NAME:
        head = ABSENT
    text = np.empty(_room_for(phrase, words, spellings), np.uint32)
    return text[: _write_key(text, 0, phrase, head, words, spellings, compounds) - 1]


@allocating
def _grown(text: Array, length: int, size: int) -> Array:
    grown = np.empty(size, np.uint32)
    for at in range(length):
        grown[at] = text[at]
    return grown


@compiled
def _room_for(phrase: Array, words: Array, spellings: Array) -> int:
    room = phrase[-1]["end"] - phrase[0]["start"] + 1
    for token in phrase:
        for start in (words[token["word"]]["form_start"], words[token["word"]]["singular_start"]):
            while spellings[start] != _NEWLINE:
                room, start = room + 1, start + 1
        room += len("'s ") + LONGEST_ENDING
    # There the label may be a second copy of the key.
    return int(room) * (2 if GRAMMAR[phrase[0]["language"]]["has_lemmas"] else 1)


@compiled
def _is_labelled_by_key(phrase: Array, words: Array) -> bool:
    """A stray case makes a poor label. But where genders are guessed, so would a wrong ending."""
    grammar = GRAMMAR[phrase[0]["language"]]
    if not grammar["has_lemmas"]:
        return False
    for token in phrase:
        is_respelled = (
            token["flags"] & tok.HYPHENATED and token["language"] != phrase[0]["language"]
        )
        if token["flags"] & tok.LISTED or is_respelled:
            return False
    is_inflected = words[phrase[0]["word"]]["form"] != words[phrase[0]["word"]]["singular"]
    is_single = len(phrase) == 1 and (is_inflected or phrase[0]["flags"] & tok.CAPITALISED != 0)
    return bool(grammar["knows_genders"] or is_single)


@compiled
def _commonest_spelling(phrase: Record, starts: Array, tokens: Array, words: Array) -> int:
    """The first token of an occurrence, preferring running text to headlines and broken lines."""
    first = phrase["first_occurrence"]
    end = first + min(phrase["count"], _SPELLINGS_COMPARED)
    winner, most_votes = starts[first], 0.0
    for one in range(first, end if phrase["count"] > 1 else first):
        votes = 0.0
        for other in range(first, end):
            same = True
            for word in range(phrase["length"]):
                same &= tokens[starts[one] + word]["hash"] == tokens[starts[other] + word]["hash"]
            votes += same * _vote(tokens[starts[other]])
        if GRAMMAR[tokens[starts[one]]["language"]]["has_lemmas"]:
            own = tokens[starts[one] : starts[one] + phrase["length"]]
            head = words[own[head_of(own, words)]["word"]]
            votes *= _DICTIONARY_FORM_VOTE if head["form"] == head["singular"] else 1.0
        if votes > most_votes:
            winner, most_votes = starts[one], votes
    return int(winner)


@compiled
def _vote(first: Record) -> float:
    if first["flags"] & tok.IN_HEADLINE:
        return _HEADLINE_VOTE
    is_first_word = first["flags"] & (tok.CAPITALISED | tok.NAMELIKE) == tok.CAPITALISED
    return _FIRST_WORD_VOTE if is_first_word else 1.0


@compiled
def _known_as(phrase: Array, head: int, words: Array, compounds: Array) -> int:
    """What the table of compounds says of these tokens."""
    hashed = EMPTY
    for at in range(len(phrase)):
        word = words[phrase[at]["word"]]
        hashed = extend(hashed, word["singular"] if at == head else word["form"])
    return look_up(compounds, hashed)


@compiled
def _is_name(
    phrase: Record, own: Array, starts: Array, tokens: Array, words: Array, compounds: Array
) -> bool:
    """A name keeps its plural. It is a known one, or always has capitals that only a name has."""
    head = words[own[phrase["head"]]["word"]]
    known = _known_as(own, phrase["head"], words, compounds)
    if known != ABSENT or head["acronym"]:
        return known != ABSENT and known & IS_NAME != 0
    if own[phrase["head"]]["flags"] & tok.DESIGNATION:
        return True
    is_namelike = False
    for occurrence in occurrences_of(phrase):
        token = tokens[starts[occurrence] + phrase["head"]]
        if not token["flags"] & tok.CAPITALISED or words[token["word"]]["form"] != head["form"]:
            return False
        is_namelike |= token["flags"] & _CAPITALS == tok.NAMELIKE
    return is_namelike


@compiled
def _write_key(
    text: Array,
    length: int,
    phrase: Array,
    head: int,
    words: Array,
    spellings: Array,
    compounds: Array,
) -> int:
    """The head is put in the singular, with any modifiers that agree. A name's head is ABSENT."""
    if GRAMMAR[phrase[0]["language"]]["has_lemmas"]:
        return write_lemmas(text, length, phrase, words, spellings)
    agree = GRAMMAR[phrase[0]["language"]]["modifiers_agree"]
    for at in range(len(phrase)):
        if at > 0 and phrase[at]["start"] > phrase[at - 1]["end"]:
            known = look_up(compounds, pair_hash(phrase, at - 1, words))
            length = _write_joint(text, length, phrase[at - 1], 0 if known == ABSENT else known)
        word = words[phrase[at]["word"]]
        is_singular = at == head or (agree and at < head)
        source = word["singular_start"] if is_singular else word["form_start"]
        while spellings[source] != _NEWLINE:
            text[length] = spellings[source]
            length, source = length + 1, source + 1
    text[length] = _NEWLINE
    return length + 1


@compiled
def _write_joint(text: Array, length: int, before: Record, known: int) -> int:
    """What stands between two words, given what the table of compounds says of the pair."""
    if before["flags"] & tok.POSSESSIVE or known & IS_POSSESSIVE:
        text[length], text[length + 1] = _APOSTROPHE, _S
        length += 1 if text[length - 1] == _S else 2
    elif known & IS_CLOSED:
        return length
    text[length] = _HYPHEN if known & IS_HYPHENATED else _SPACE
    return length + 1


@compiled
def _write_label(text: Array, length: int, codes: Array, start: int, end: int) -> int:
    """The characters as written, with plain hyphens, and one space for a run of white space."""
    for at in range(start, end):
        is_space = codes[at] <= _SPACE or codes[at] in _WIDE_SPACES
        if not (is_space and text[length - 1] == _SPACE):
            text[length] = _SPACE if is_space else _HYPHEN if codes[at] in _HYPHENS else codes[at]
            length += 1
    text[length] = _NEWLINE
    return length + 1
