"""A phrase of the general profile in its dictionary form: "государственная дума"."""

import numpy as np

from es_kw.jit import Array, Record, compiled
from es_kw.languages import PROFILES
from es_kw.languages.words import CONTENT, MASCULINE, PLURAL_ONLY
from es_kw.text import tokens as tok
from es_kw.text.characters import CASE_TABLE_SIZE, LOWER_CASE, UPPER_CASE
from es_kw.text.grammar import GRAMMAR
from es_kw.text.names import MOSTLY

LONGEST_ENDING = 4
_NEWLINE, _SPACE = map(ord, "\n ")
_DOTTED_I, _I = map(ord, "İi")


def _endings() -> tuple[Array, Array]:
    """Each adjective ending in every gender, padded with zeros, and each language's first."""
    by_language = [[one.split(",") for one in p.adjective_endings.split()] for p in PROFILES]
    # A language that gives no plural has no noun marked as needing one.
    rows = [[*row, row[0]][:PLURAL_ONLY] for rows in by_language for row in rows]
    codes = np.array(rows, f"U{LONGEST_ENDING}").view(np.uint32)
    firsts = np.cumsum([0, *map(len, by_language)])
    return codes.reshape(len(rows), PLURAL_ONLY, LONGEST_ENDING), firsts


_ENDINGS, _FIRST_ENDINGS = _endings()


@compiled
def head_of(phrase: Array, words: Array) -> int:
    for at in range(len(phrase) if GRAMMAR[phrase[0]["language"]]["head_comes_first"] else 0):
        if words[phrase[at]["word"]]["adjective"] <= MOSTLY:
            return at
    return len(phrase) - 1


@compiled
def write_lemmas(text: Array, length: int, phrase: Array, words: Array, spellings: Array) -> int:
    """The head as its lemma, what goes with it in agreement, and the rest as written."""
    head = head_of(phrase, words)
    noun = words[phrase[head]["word"]]
    grammar = GRAMMAR[phrase[0]["language"]]
    has_complement = False
    for at in range(head + 1, len(phrase)):
        has_complement |= words[phrase[at]["word"]]["adjective"] <= MOSTLY
    for at in range(len(phrase)):
        token, word = phrase[at], words[phrase[at]["word"]]
        agrees = word["adjective"] > MOSTLY and at != head
        agrees &= at < head or (grammar["adjectives_follow"] != 0 and not has_complement)
        is_surname = at > head and _goes_on_a_name(phrase[head], noun, token)
        is_lemma = at == head or agrees or is_surname
        source = word["singular_start"] if is_lemma else word["form_start"]
        start = length
        while spellings[source] != _NEWLINE:
            text[length] = spellings[source]
            length, source = length + 1, source + 1
        if (agrees or is_surname) and noun["gender"] > MASCULINE:
            length = _agree(text, start, length, token["language"], noun["gender"])
        if at + 1 < len(phrase) and phrase[at + 1]["start"] > token["end"]:
            text[length] = _SPACE
            length += 1
    text[length] = _NEWLINE
    return length + 1


@compiled
def _goes_on_a_name(head: Record, noun: Record, token: Record) -> bool:
    """Both words of "Владимира Путина" are inflected."""
    is_name = noun["proper"] and not noun["place"] and not noun["acronym"]
    has_capitals = head["flags"] & token["flags"] & tok.CAPITALISED
    return bool(is_name and has_capitals and token["kind"] == CONTENT)


@compiled
def _agree(text: Array, start: int, end: int, language: int, gender: int) -> int:
    """Change the masculine ending of the word just written, and return its new end."""
    for row in range(_FIRST_ENDINGS[language], _FIRST_ENDINGS[language + 1]):
        size = 0
        while size < LONGEST_ENDING and _ENDINGS[row, 0, size]:
            size += 1
        fits = end - size > start
        for at in range(size if fits else 0):
            fits &= text[end - size + at] == _ENDINGS[row, 0, at]
        if fits:
            end -= size
            for at in range(LONGEST_ENDING):
                if _ENDINGS[row, gender - MASCULINE, at]:
                    text[end] = _ENDINGS[row, gender - MASCULINE, at]
                    end += 1
            break
    return end


@compiled
def write_key_as_label(text: Array, key: int, length: int, codes: Array, phrase: Array) -> int:
    """Copy the key that starts at `key`, with the capitals and the letters that the text has."""
    for token in phrase:
        written = token["start"]
        while text[key] != _SPACE and text[key] != _NEWLINE:
            letter = int(text[key])
            own = int(codes[written]) if written < token["end"] else 0
            if own < CASE_TABLE_SIZE and LOWER_CASE[own] != own:
                if LOWER_CASE[own] == letter or (own == _DOTTED_I and letter == _I):
                    letter = own
                elif letter < CASE_TABLE_SIZE:
                    letter = int(UPPER_CASE[letter])
            text[length] = letter
            length, key, written = length + 1, key + 1, written + 1
        text[length] = text[key]
        length, key = length + 1, key + 1
        if text[length - 1] == _NEWLINE:
            break
    return length
