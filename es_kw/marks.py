"""The marks field: what a click must know of a document that its text fields do not tell.

A click looks for a key's phrase in the user's own fields. That finds too much in a page's menus
and attributes, and inside the longer words of a script without spaces, so those false matches are
marked. It finds too little in a field with an unfit analyser, so there the words are marked.
Plain text under an ordinary analyser has no marks.

A mark is a hash spelt in private-use characters, which no query that names no field can match.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, combinations, pairwise
from zlib import crc32

from es_kw.keywords.types import Document, Extraction
from es_kw.languages.lookup import lexicon_for, profile_of
from es_kw.languages.morphology import UNSPACED_CHARACTERS, UNSPACED_RUN, segment
from es_kw.languages.scripts import HAN, KATAKANA
from es_kw.settings import Settings

_PRIVATE_USE_START, _PRIVATE_USE_SIZE = 0xE000, 6400
_HIDDEN, _FRAGMENT, _PRESENT = "hidden", "fragment", "present"
_NOT_ASCII = re.compile(r"[^\0-\x7f]+")
_UNSPACED_SIGN, _NOT_A_LETTER = re.compile(f"[{UNSPACED_CHARACTERS}]"), re.compile(r"\W")
_PUNCTUATION_TO_SPACE = bytes(c if c > 0x7F or chr(c).isalnum() else ord(" ") for c in range(256))
_MARKUP_SIGNS = ("</", "/>", "<!--", '="', "='", "](")
_RUN = re.compile("|".join(f"[{script.characters}]{{2,}}" for script in (HAN, KATAKANA)))
# Cutting these letters, and all after the sixth, gives most inflections of a word one root.
_ENDING_LETTERS, _ROOT_LETTERS = "eisxy", 6
_LONGEST_CODE = 5  # A longer word with digits is an identifier, and no part of a key.
_LONGEST_COMPOUND = 24


def marks(document: Document, extraction: Extraction, settings: Settings) -> str:
    """The field's value: the marks, with spaces between."""
    visible, written = extraction.text, (document.title, *document.texts)
    marked_up = list(filter(_has_markup, written))
    if not marked_up and visible.isascii() and not settings.unsearchable:
        return ""
    keys = [keyword.key for keyword in extraction.keywords]
    # A document's own keys always find it, also where a key is not spelt as in the text.
    if found := set(_hidden(marked_up, visible)):
        found.difference_update(*map(false_match_marks, keys))
    found.update(
        _mark(_FRAGMENT, word) for word in _fragments(visible, extraction.language).difference(keys)
    )
    if settings.unsearchable:
        only_title = settings.unsearchable == (settings.title_field,)
        text = unicodedata.normalize("NFKC", document.title) if only_title else visible
        words = _words(text)
        found.update(_mark(_PRESENT, unit) for unit in {*words, *_pairs(words)})
    return " ".join(sorted(found))


@lru_cache(maxsize=1 << 14)
def false_match_marks(key: str) -> tuple[str, ...]:
    """A document with any of these does not show the key to a reader, whatever a search finds."""
    roots = list(map(_root, _words(key)))
    hidden = [_mark(_HIDDEN, unit) for unit in dict.fromkeys([*roots, *_pairs(roots)])]
    return (*hidden, _mark(_FRAGMENT, key)) if UNSPACED_RUN.fullmatch(key) else tuple(hidden)


def presence_marks(phrase: str) -> list[str]:
    """A document has all of these if its unsearchable fields hold the phrase."""
    words = _words(phrase)
    return [_mark(_PRESENT, unit) for unit in _pairs(words) or words]


def _has_markup(value: str) -> bool:
    # A search for one character is many times faster than one for two.
    if "/" in value or "!" in value or "=" in value or "]" in value:
        return any(map(value.__contains__, _MARKUP_SIGNS))
    return False


def _hidden(values: list[str], visible: str) -> Iterator[str]:
    """The words, and the pairs of neighbours, that are in the markup but not in what it shows."""
    # A page repeats its tags, so the distinct pieces are far shorter than the whole.
    pieces = {piece for value in values for piece in value.split("<")}
    if not pieces:
        return
    shown = list(map(_root, _words(visible)))
    shown_roots = set(shown)
    # The word between the pieces keeps them from being neighbours, and is never shown.
    written = list(map(_root, _words(" 0piece0 ".join(pieces))))
    for root in set(written) - shown_roots - {""}:
        yield _mark(_HIDDEN, root)
    shown_roots.discard("")
    for first, second in set(pairwise(written)).difference(pairwise(shown)):
        if first in shown_roots and second in shown_roots:
            yield _mark(_HIDDEN, f"{first} {second}")


def _fragments(text: str, language: str | None) -> set[str]:
    """The words that the text has only inside or across other words, as 京都 is in 東京都."""
    if text.isascii():
        return set()
    whole = set(_RUN.findall(text))
    parts = [_parts(run, language) for run in whole if 2 < len(run) <= _LONGEST_COMPOUND]
    whole.update(*(words for words, _ in parts))
    broken = {word for _, words in parts for word in words}
    return broken - whole


@lru_cache(maxsize=1 << 16)
def _parts(run: str, language: str | None) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The spans of a compound that are whole words, and the known words that cut through one."""
    lexicon = lexicon_for(profile_of(run[0], language).code)
    edges = [0, *accumulate(map(len, segment(run, language)))]
    whole = tuple(run[start:end] for start, end in combinations(edges, 2) if end - start > 1)
    spans = {run[a:b] for a, b in combinations(range(len(run) + 1), 2) if b - a > 1}
    return whole, tuple(span for span in spans.difference(whole) if span in lexicon)


def _words(text: str) -> list[str]:
    """As the standard analyser does, this takes each sign of an unspaced script for a word."""
    # A pattern for words would take several times as long over a whole page.
    spaced = text if text.isascii() else _NOT_ASCII.sub(lambda run: _spaced(run[0]), text)
    return spaced.lower().encode().translate(_PUNCTUATION_TO_SPACE).decode().split()


def _spaced(run: str) -> str:
    return _UNSPACED_SIGN.sub(r" \g<0> ", _NOT_A_LETTER.sub(" ", run))


@lru_cache(maxsize=1 << 16)
def _root(word: str) -> str:
    if len(word) > _LONGEST_CODE and not word.isalpha():
        return ""
    return (word[:2] + word[2:].rstrip(_ENDING_LETTERS))[:_ROOT_LETTERS]


def _pairs(words: Sequence[str]) -> list[str]:
    return list(map(" ".join, pairwise(words)))


def _mark(kind: str, text: str) -> str:
    high, low = divmod(crc32(f"{kind} {text}".encode()), _PRIVATE_USE_SIZE)
    return chr(_PRIVATE_USE_START + high % _PRIVATE_USE_SIZE) + chr(_PRIVATE_USE_START + low)
