"""Finding words in a table of lemmas, and guessing at those that it lacks.

Words are given and returned as code points, and a newline ends each.
"""

from typing import NamedTuple

import numpy as np

from es_kw.hashing import ABSENT, EMPTY, extend, hash_span, look_up
from es_kw.jit import Array, Record, compiled, inlined, kernel
from es_kw.languages.tables import ENDING_LENGTHS, LEMMA_ENDING, NAME_ENDING, WORD_ENDING
from es_kw.languages.words import KIND_COLUMN, NOMINAL_KINDS, TRAIT_NAMES, ZIPF_COLUMN

# A table's traits end with a row for each of these kinds of unknown word.
NOUN_ROW, ACRONYM_ROW, NUMBER_ROW, STOP_ROW, PROCLITIC_ROW = range(-5, 0)
SHORTEST_HEAD = 5  # Of a compound.
_SHORTEST_START, _SHORTEST_ROOT = 3, 2
_LONGEST_ACRONYM = 5
_FAMILIAR_ZIPF = 45  # In tenths. In capitals, such a word is only shouted.

_NOUN, _PROPER = map(TRAIT_NAMES.index, ("noun", "proper"))
_NEWLINE, _HYPHEN, _APOSTROPHE, _DOT, _W = map(ord, "\n-'.w")
_DOTTED_I, _DOTLESS_I = map(ord, "iı")
_WORD_ENDING, _NAME_ENDING, _LEMMA_ENDING = map(ord, (WORD_ENDING, NAME_ENDING, LEMMA_ENDING))
_ASCII = 0x80
_CHARACTERS = np.arange(0x2000, dtype=np.uint32).view("U1")  # The general profile's scripts.
_IS_UPPER, _IS_DIGIT = np.strings.isupper(_CHARACTERS), np.strings.isdecimal(_CHARACTERS)


class Table(NamedTuple):
    rows: Array  # From a word's hash to its row.
    letters: Array
    starts: Array  # Of each row's word in `letters`.
    forms: Array  # For each row, that of its usual spelling,
    lemmas: Array  # and that of its lemma.
    traits: Array
    longest: int  # The most letters of a word.
    # From the profile.
    closes_compounds: bool
    has_suffix_apostrophe: bool
    joined_articles: Array
    bare_article: Array


class _Word(NamedTuple):
    written: Array
    folded: Array  # In lower case. A guess may respell it in place.


# The form and the lemma are each a span of the word, and then a word of the table or ABSENT.
_READING = np.dtype(
    [
        ("hash", np.uint64),
        ("offset", np.int32),  # Of the word among the folded ones.
        ("length", np.int32),
        ("traits", np.int32),  # The row.
        ("is_compound", np.bool_),  # It has its head's traits, but not its frequency.
        *((part, np.int32, 2) for part in ("start", "end", "row")),  # By _FORM and _LEMMA.
    ],
    align=True,
)
_FORM, _LEMMA = range(2)


@kernel
def describe(table: Table, written: Array, folded: Array, contexts: Array) -> tuple[Array, Array]:
    """A line for each word's form and then one for each lemma, and a row of traits for each.

    Each step takes all the words, so that the processor can fetch many rows of the table at once.
    """
    count, folded = len(contexts), folded.copy()
    readings = np.empty(count, _READING)
    _find_all(readings, table.rows, folded)
    _read_all(readings, table, written, folded, contexts)
    traits = np.empty((count, table.traits.shape[1]), np.uint8)
    _copy_traits(traits, readings, table.traits)
    text = np.empty(2 * (len(folded) + count * table.longest), np.uint32)
    length = _write_lines(text, 0, _FORM, readings, folded, table)
    length = _write_lines(text, length, _LEMMA, readings, folded, table)
    return text[:length], traits


@kernel
def row_of(rows: Array, word: Array) -> int:
    return _row(rows, word)


@inlined
def _row(rows: Array, word: Array) -> int:
    return look_up(rows, hash_span(word, 0, len(word)))


@inlined
def _line_end(text: Array, at: int) -> int:
    while text[at] != _NEWLINE:
        at += 1
    return at


@compiled
def _find_all(readings: Array, rows: Array, folded: Array) -> None:
    start = 0
    for reading in readings:
        end = _line_end(folded, start)
        reading["offset"], reading["length"] = start, end - start
        reading["hash"], start = hash_span(folded, start, end), end + 1
    for reading in readings:
        reading["traits"] = look_up(rows, reading["hash"])


@compiled
def _read_all(
    readings: Array, table: Table, written: Array, folded: Array, contexts: Array
) -> None:
    start = 0
    for at in range(len(readings)):
        reading, end = readings[at], _line_end(written, start)
        own = folded[reading["offset"] : reading["offset"] + reading["length"]]
        _read(reading, table, _Word(written[start:end], own), contexts[at] != 0)
        start = end + 1


@compiled
def _copy_traits(traits: Array, readings: Array, known: Array) -> None:
    for at in range(len(readings)):
        own, row = traits[at], known[readings[at]["traits"]]
        for column in range(len(own)):
            own[column] = row[column]
        own[ZIPF_COLUMN] *= not readings[at]["is_compound"]


@compiled
def _write_lines(
    text: Array, length: int, line: int, readings: Array, folded: Array, table: Table
) -> int:
    letters, starts = table.letters, table.starts
    for reading in readings:
        for at in range(reading["start"][line], reading["end"][line]):
            text[length], length = folded[reading["offset"] + at], length + 1
        row = reading["row"][line]
        if row != ABSENT:
            first = starts[row] + int(letters[starts[row]] == _LEMMA_ENDING)
            for at in range(first, starts[row + 1] - 1):
                text[length], length = letters[at], length + 1
        text[length], length = _NEWLINE, length + 1
    return length


@inlined
def _read(reading: Record, table: Table, word: _Word, is_shouted: bool) -> None:
    row = int(reading["traits"])
    if not is_shouted and _looks_like_acronym(word.written) and not _is_familiar(table, row):
        _dot_each_i(word.folded)
        _as_it_stands(reading, ACRONYM_ROW, len(word.folded))
    elif len(word.written) == 1 and (row == ABSENT or _is_nominal(table, row)):
        _as_it_stands(reading, STOP_ROW, len(word.folded))
    elif row == ABSENT:
        _guess(reading, table, word)
    else:
        _inflect_like(reading, table, row, 0, 0)
        reading["row"][_FORM] = table.forms[row]


@compiled
def _guess(reading: Record, table: Table, word: _Word) -> None:
    length = (
        _length_before_suffixes(table, word) if table.has_suffix_apostrophe else len(word.folded)
    )
    letters = word.folded[:length]
    row = _row(table.rows, letters)
    after_hyphen = length
    while after_hyphen and letters[after_hyphen - 1] != _HYPHEN:
        after_hyphen -= 1
    last = _row(table.rows, letters[after_hyphen:]) if after_hyphen else ABSENT
    if row != ABSENT:
        _inflect_like(reading, table, row, 0, length)
    elif length <= 1 or _is_web_address(letters) or letters[-1] == _APOSTROPHE:
        _as_it_stands(reading, STOP_ROW, length)
    elif _has(_IS_DIGIT, letters[0]) and not _has(_IS_UPPER, word.written[1]):  # Not "3D".
        _as_it_stands(reading, NUMBER_ROW, length)
    elif last != ABSENT and _is_nominal(table, last):
        _inflect_like(reading, table, last, after_hyphen, length)
    elif not (
        _guess_by_article(reading, table, letters) or _guess_by_head(reading, table, letters)
    ):
        _guess_by_ending(reading, table, letters, _has(_IS_UPPER, word.written[0]))


@compiled
def _length_before_suffixes(table: Table, word: _Word) -> int:
    """Turkish parts a name from its suffixes: "Ankara'da"."""
    end = 0
    while end < len(word.folded) and word.folded[end] != _APOSTROPHE:
        end += 1
    is_ascii = True
    for letter in word.written:
        is_ascii &= letter < _ASCII
    if is_ascii and _row(table.rows, word.folded[:end]) == ABSENT:
        _dot_each_i(word.folded)  # A foreign word: "Intel".
    return end


@compiled
def _guess_by_article(reading: Record, table: Table, letters: Array) -> bool:
    """The form keeps the bare article, and the lemma none."""
    articles = table.joined_articles
    bare, start = table.bare_article, 0
    while start < len(articles):
        joined = articles[start : _line_end(articles, start)]
        start += len(joined) + 1
        if len(letters) > len(joined) + _SHORTEST_ROOT and _are_same(
            letters[: len(joined)], joined
        ):
            row = PROCLITIC_ROW if _are_same(joined[1:], bare) else NOUN_ROW
            _as_it_stands(reading, row, len(letters))
            reading["start"][_FORM], reading["start"][_LEMMA] = len(joined) - len(bare), len(joined)
            for at in range(len(bare)):
                letters[reading["start"][_FORM] + at] = bare[at]
            return True
    return False


@compiled
def _guess_by_head(reading: Record, table: Table, letters: Array) -> bool:
    if table.closes_compounds:
        for cut in range(_SHORTEST_START, len(letters) - SHORTEST_HEAD + 1):
            row = _row(table.rows, letters[cut:])
            if row != ABSENT and table.traits[row, _NOUN] and not table.traits[row, _PROPER]:
                _inflect_like(reading, table, row, cut, len(letters))
                return True
    return False


@compiled
def _guess_by_ending(reading: Record, table: Table, letters: Array, is_name: bool) -> None:
    _as_it_stands(reading, NOUN_ROW, len(letters))
    for length in ENDING_LENGTHS:
        root = len(letters) - length
        if root >= _SHORTEST_ROOT:
            hashed = extend(EMPTY, _NAME_ENDING if is_name else _WORD_ENDING)
            for letter in letters[root:]:
                hashed = extend(hashed, letter)
            row = look_up(table.rows, hashed)
            if row != ABSENT:
                _inflect_like(reading, table, row, root, len(letters))
                reading["is_compound"] = False
                return


@inlined
def _as_it_stands(reading: Record, traits: int, length: int) -> None:
    reading["traits"], reading["is_compound"] = traits, False
    reading["start"][_FORM] = reading["start"][_LEMMA] = 0
    reading["end"][_FORM] = reading["end"][_LEMMA] = length
    reading["row"][_FORM] = reading["row"][_LEMMA] = ABSENT


@inlined
def _inflect_like(reading: Record, table: Table, row: int, kept: int, length: int) -> None:
    """The lemma is the word's first `kept` letters, and then the lemma of this row."""
    _as_it_stands(reading, row, length)
    reading["is_compound"] = kept > 0
    reading["end"][_LEMMA], reading["row"][_LEMMA] = kept, table.lemmas[row]


@inlined
def _is_familiar(table: Table, row: int) -> bool:
    return bool(row != ABSENT and table.traits[row, ZIPF_COLUMN] >= _FAMILIAR_ZIPF)


@inlined
def _is_nominal(table: Table, row: int) -> bool:
    return int(table.traits[row, KIND_COLUMN]) in NOMINAL_KINDS


@inlined
def _has(flags: Array, letter: int) -> bool:
    return bool(letter < len(flags) and flags[letter])


@inlined
def _looks_like_acronym(written: Array) -> bool:
    is_acronym = 1 < len(written) <= _LONGEST_ACRONYM
    for letter in written:
        is_acronym = is_acronym and _has(_IS_UPPER, letter)
    return is_acronym


@compiled
def _dot_each_i(letters: Array) -> None:
    """Outside Turkish words, the small letter of I is i."""
    for at in range(len(letters)):
        if letters[at] == _DOTLESS_I:
            letters[at] = _DOTTED_I


@inlined
def _is_web_address(letters: Array) -> bool:
    return bool(
        len(letters) > 3 and letters[0] == letters[1] == letters[2] == _W and letters[3] == _DOT
    )


@compiled
def _are_same(one: Array, other: Array) -> bool:
    is_same = len(one) == len(other)
    for at in range(len(one)):
        is_same = is_same and one[at] == other[at]
    return is_same
