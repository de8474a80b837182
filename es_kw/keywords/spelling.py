"""Writing a chosen phrase's key and label."""

from functools import cache
from typing import NamedTuple

import numpy as np

from es_kw.jit import Array, Record, allocating, compiled
from es_kw.keywords.phrases import Phrases, occurrences_of
from es_kw.languages.tables import DATA, read_strings
from es_kw.text import tokens as tok
from es_kw.text.grammar import GRAMMAR
from es_kw.text.hashing import ABSENT, EMPTY, extend, look_up, phrase_table

_NEWLINE, _SPACE = map(ord, "\n ")
_SPELLINGS_COMPARED = 12


class Chosen(NamedTuple):
    """A batch's keywords. `ends[0]` is how much of `text` is written; `ends[1]`, of the others."""

    text: Array  # A line for each key, followed by a line for its label.
    scores: Array
    counts: Array
    per_document: Array
    ends: Array


@cache
def compound_nouns() -> Array:
    """English nouns of several words, as keys. The value is 1 for a name: "United States"."""
    with np.load(DATA / "compounds.npz") as data:
        return phrase_table(read_strings(data["phrases"]), data["is_name"])


@allocating
def no_keywords(documents: int, top: int) -> Chosen:
    return Chosen(
        np.empty(32 * documents * min(top, 20), np.uint32),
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
    text, length, kept = chosen.text, chosen.ends[0], chosen.ends[1]
    for at in range(len(rows)):
        phrase = phrases.table[rows[at]]
        start = _commonest_spelling(phrase, phrases.starts, tokens)
        end = start + phrase["length"]
        needed = length + _room_for(tokens[start:end], batch.words, batch.spellings)
        if needed > len(text):
            text = _grown(text, length, 2 * needed)
        head = start + phrase["head"]
        agree = GRAMMAR[tokens[start]["language"]]["modifiers_agree"]
        singular = (start if agree else head, head + 1)
        if _is_name(phrase, start, phrases.starts, tokens, batch.words, compounds):
            singular = (head, head)
        length = _write_key(
            text, length, tokens, start, end, singular, batch.words, batch.spellings
        )
        length = _write_label(
            text, length, batch.codes, tokens[start]["start"], tokens[end - 1]["end"]
        )
        chosen.scores[kept + at], chosen.counts[kept + at] = scores[at], phrase["count"]
    chosen.ends[0], chosen.ends[1] = length, kept + len(rows)
    chosen.per_document[document] = len(rows)
    return Chosen(text, chosen.scores, chosen.counts, chosen.per_document, chosen.ends)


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
        room += 1
    return int(room)


@compiled
def _commonest_spelling(phrase: Record, starts: Array, tokens: Array) -> int:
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
        if votes > most_votes:
            winner, most_votes = starts[one], votes
    return int(winner)


@compiled
def _vote(first: Record) -> float:
    if first["flags"] & tok.IN_HEADLINE:
        return 0.05
    return 0.2 if first["flags"] & tok.CAPITALISED and not first["flags"] & tok.NAMELIKE else 1.0


@compiled
def _is_name(
    phrase: Record, start: int, starts: Array, tokens: Array, words: Array, compounds: Array
) -> bool:
    """A name keeps its plural. It is a known one, or always has capitals that only a name has."""
    head = words[tokens[start + phrase["head"]]["word"]]
    hashed = EMPTY
    for at in range(phrase["length"]):
        word = words[tokens[start + at]["word"]]
        hashed = extend(hashed, word["singular"] if at == phrase["head"] else word["form"])
    known = look_up(compounds, hashed)
    if known != ABSENT or head["acronym"]:
        return known == 1
    flags = 0
    for occurrence in occurrences_of(phrase):
        token = tokens[starts[occurrence] + phrase["head"]]
        if not token["flags"] & tok.CAPITALISED or words[token["word"]]["form"] != head["form"]:
            return False
        flags |= token["flags"]
    return flags & tok.NAMELIKE != 0


@compiled
def _write_key(
    text: Array,
    length: int,
    tokens: Array,
    start: int,
    end: int,
    singular: tuple[int, int],
    words: Array,
    spellings: Array,
) -> int:
    for at in range(start, end):
        if at > start and tokens[at]["start"] > tokens[at - 1]["end"]:
            text[length] = _SPACE
            length += 1
        word = words[tokens[at]["word"]]
        source = word["singular_start"] if singular[0] <= at < singular[1] else word["form_start"]
        while spellings[source] != _NEWLINE:
            text[length] = spellings[source]
            length, source = length + 1, source + 1
    text[length] = _NEWLINE
    return length + 1


@compiled
def _write_label(text: Array, length: int, codes: Array, start: int, end: int) -> int:
    """The characters as written, with one space for each run of white space."""
    for at in range(start, end):
        is_space = codes[at] <= _SPACE or codes[at] in (0x85, 0x1680, 0x2028, 0x2029)
        if not (is_space and text[length - 1] == _SPACE):
            text[length] = _SPACE if is_space else codes[at]
            length += 1
    text[length] = _NEWLINE
    return length + 1
