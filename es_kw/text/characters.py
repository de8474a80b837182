"""The class of each character, as the scanner and the choice of language need it."""

import numpy as np

from es_kw.jit import Array, kernel

# The first five make up words in the Latin script.
LOWER, UPPER, DIGIT, ACCENT, GREEK = range(5)  # Greek letters occur in "χ2" and "α-helix".
KANA, HAN, FOREIGN = range(5, 8)
SPACE, NEWLINE, FULL_STOP, COMMA, BRACKET, QUOTE, SYMBOL = range(8, 15)
CLASSES = 15

_PLANES_IN_USE = 0x32400
_RANGES = (
    (0x02B0, 0x02FF, SYMBOL),
    (0x0300, 0x036F, ACCENT),
    (0x0370, 0x03FF, GREEK),
    (0x3005, 0x3007, HAN),
    (0x3041, 0x3096, KANA),
    (0x309D, 0x309E, KANA),
    (0x30A1, 0x30FA, KANA),
    (0x30FC, 0x30FE, KANA),
    (0x3400, 0x4DBF, HAN),
    (0x4E00, 0x9FFF, HAN),
    (0xF900, 0xFAFF, HAN),
    (0x20000, _PLANES_IN_USE - 2, HAN),
)
_MARKS = {
    SPACE: " \t\r\x0b\x1f\u1680",
    NEWLINE: "\n\x0c\x85\u2028\u2029",
    FULL_STOP: ".!?。",
    COMMA: ",;、・",
    BRACKET: "([{<【〈",
    QUOTE: "\"“”„«»‘’'「」『』",
}


def _class_table() -> Array:
    characters = np.arange(_PLANES_IN_USE, dtype=np.uint32).view("U1")
    table = np.where(np.strings.isalpha(characters), FOREIGN, SYMBOL).astype(np.uint8)
    for first, last in ((0x41, 0x2AF), (0x1E00, 0x1EFF)):
        latin, classes = characters[first : last + 1], table[first : last + 1]
        classes[np.strings.isalpha(latin)] = LOWER
        classes[np.strings.isupper(latin)] = UPPER
    table[ord("0") : ord("9") + 1] = DIGIT
    for first, last, kind in _RANGES:
        table[first : last + 1] = kind
    for kind, marks in _MARKS.items():
        table[[ord(mark) for mark in marks]] = kind
    return table


_TABLE = _class_table()


def classes_of(codes: Array) -> Array:
    return _look_up(_TABLE, codes)


@kernel
def _look_up(table: Array, codes: Array) -> Array:
    classes = np.empty(len(codes), np.uint8)
    for at in range(len(codes)):
        classes[at] = table[min(codes[at], np.uint32(len(table) - 1))]
    return classes
