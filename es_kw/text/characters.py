"""The class and the script of each character."""

import unicodedata
from functools import cache

import numpy as np

from es_kw.jit import Array, inlined, kernel
from es_kw.languages import DEFAULT, PROFILES, lookup
from es_kw.languages.scripts import GREEK

# Each class is one bit, so that a set of classes takes one test.
LOWER = 1 << 0  # Also the letters of a script that has no capitals.
UPPER = 1 << 1
DIGIT = 1 << 2
ACCENT = 1 << 3  # Any combining mark.
LETTER_SYMBOL = 1 << 4  # As in "χ2" and "α-helix".
SIGN = 1 << 5  # Of a script that a segmenter cuts.
NAME_SIGN = 1 << 6  # The same, where a middle dot joins the parts of a name.
SPACE = 1 << 7
NEWLINE = 1 << 8
FULL_STOP = 1 << 9
COMMA = 1 << 10
BRACKET = 1 << 11
QUOTE = 1 << 12
SYMBOL = 1 << 13  # All else, with the letters of the scripts that no language here uses.

LETTER = LOWER | UPPER
STARTS_WORD = LETTER | DIGIT | LETTER_SYMBOL
IN_WORD = STARTS_WORD | ACCENT
SEGMENTED = SIGN | NAME_SIGN
WHITE_SPACE = SPACE | NEWLINE

SCRIPTS = lookup.SCRIPTS  # In compiled code, a script is its place here.
DEFAULT_SCRIPT = SCRIPTS.index(DEFAULT.scripts[0])
UNKNOWN_SCRIPT, NO_SCRIPT = len(SCRIPTS), len(SCRIPTS) + 1  # For other letters; for the rest.

_SEGMENTED = {script for one in PROFILES if one.segmentation for script in one.scripts}
_CODE_POINTS = 0x32400  # Unicode has no letters past this.
_ASCII, _LOWER_CASE_BIT = 0x80, 0x20
_MODIFIER_LETTERS, _COMBINING_ACCENTS = slice(0x2B0, 0x300), slice(0x300, 0x370)
_MARKS = {
    DIGIT: "0123456789",
    SPACE: " \t\r\x0b\x1f\u1680",
    NEWLINE: "\n\x0c\x85\u2028\u2029",
    FULL_STOP: ".!?。",
    COMMA: ",;、・",
    BRACKET: "([{<【〈",
    QUOTE: "\"“”„«»‘’'「」『』",
}
_OTHER_SCRIPTS_MARKS = {FULL_STOP: "؟۔।॥", COMMA: "،؛"}

# The other case of each Latin, Greek and Cyrillic letter, and any other character itself.
CASE_TABLE_SIZE = 0x530
_CASED = np.arange(CASE_TABLE_SIZE, dtype=np.uint32).view("U1")
LOWER_CASE, UPPER_CASE = (to(_CASED).view(np.uint32) for to in (np.strings.lower, np.strings.upper))


def _tables() -> tuple[Array, Array]:
    characters = np.arange(_CODE_POINTS, dtype=np.uint32).view("U1")
    is_letter = np.strings.isalpha(characters)
    classes = np.full(_CODE_POINTS, SYMBOL, np.uint16)
    scripts = np.where(is_letter, np.uint8(UNKNOWN_SCRIPT), np.uint8(NO_SCRIPT))
    scripts[_MODIFIER_LETTERS], classes[_COMBINING_ACCENTS] = NO_SCRIPT, ACCENT
    for first, last in GREEK.ranges:
        classes[first : last + 1] = LETTER_SYMBOL
    for number, script in enumerate(SCRIPTS):
        for span in (slice(first, last + 1) for first, last in script.ranges):
            if script in _SEGMENTED:
                classes[span] = NAME_SIGN if script.has_dotted_names else SIGN
                scripts[span] = number
                continue
            if number == DEFAULT_SCRIPT:
                classes[span] = list(map(_spaced_class, characters[span].tolist()))
            scripts[span][is_letter[span]] = number
    for kind, marks in _MARKS.items():
        classes[[ord(mark) for mark in marks]] = kind
    return classes, scripts


def _spaced_class(character: str) -> int:
    if character.isalpha():
        return UPPER if character.isupper() else LOWER
    if character.isdecimal():
        return DIGIT
    return ACCENT if unicodedata.category(character).startswith("M") else SYMBOL


_CLASS_TABLE, SCRIPT_TABLE = _tables()


def classes_of(codes: Array) -> Array:
    return _classes_of(_CLASS_TABLE, codes)


def classes_in_all_scripts(codes: Array) -> Array:
    """For a text that is mainly in Greek, say. In any other, such letters are symbols."""
    return _classes_of(_classes_for_all_scripts(), codes)


@cache
def _classes_for_all_scripts() -> Array:
    classes = _CLASS_TABLE.copy()
    for script in set(SCRIPTS) - _SEGMENTED:
        for first, last in script.ranges:
            classes[first : last + 1] = [_spaced_class(chr(c)) for c in range(first, last + 1)]
    for kind, marks in _OTHER_SCRIPTS_MARKS.items():
        classes[list(map(ord, marks))] = kind
    return classes


def count_scripts(codes: Array) -> list[int]:
    """How many characters there are of each of SCRIPTS, of UNKNOWN_SCRIPT and of NO_SCRIPT."""
    counts: list[int] = _count_scripts(SCRIPT_TABLE, codes).tolist()
    return counts


@inlined
def entry_for(table: Array, code: int) -> int:
    return int(table[min(np.uint32(code), np.uint32(_CODE_POINTS - 1))])


@kernel
def _classes_of(table: Array, codes: Array) -> Array:
    classes = np.empty(len(codes), np.uint16)
    for at in range(len(codes)):
        classes[at] = entry_for(table, codes[at])
    return classes


@kernel
def _count_scripts(table: Array, codes: Array) -> Array:
    counts = np.zeros(NO_SCRIPT + 1, np.int64)
    plain_letters = plain = 0
    for code in codes:  # A loop without branches, which the processor does many at a time.
        plain += code < _ASCII
        plain_letters += ord("a") <= code | _LOWER_CASE_BIT <= ord("z")
    counts[DEFAULT_SCRIPT], counts[NO_SCRIPT] = plain_letters, plain - plain_letters
    for code in codes:
        if code >= _ASCII:
            counts[entry_for(table, code)] += 1
    return counts
