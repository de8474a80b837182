"""Characters in the one form that the rest of es-kw reads."""

import re
import unicodedata
from functools import lru_cache

# The letters of the scripts that put no space between words, as the inside of a character class.
UNSPACED = "々ぁ-ゖァ-ヺー㐀-鿿ｦ-ﾟ"
_SURROGATE = re.compile(r"[\ud800-\udfff]")
# Soft hyphens, zero-width marks and variation selectors.
_INVISIBLE = re.compile(r"[\xad\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]")
_NOT_TEXT = re.compile(r"[™℠\ud800-\udfff]")  # NFKC would glue ™ to its word as "TM".
# NFKC is slow, so it is kept away from the common characters that it would leave alone.
_UNCOMMON = re.compile(
    r"[^\0-\x7f«·»À-ıŁ-ňŊ-žȘ-țΆΈ-ώЀ-џء-يऄ-ह–—‘-”•←-∫∱-⋿、。「-】ぁ-ゖァ-ー一-鿿가-힣]+"
)
# Normalising sorts a letter's marks in quadratic time, so an absurd pile is broken up.
_PILE_OF_MARKS = re.compile(r"[\W\uff9e\uff9f]{64}")
_JAMO = re.compile(r"[\u1100-\u11ff]")  # They join into syllables.
_ASCII = bytes(range(128))
PAST_LATIN = "\u0370"
_MOST_REPLACEMENTS = 40


def normalised(text: str) -> str:
    """The text in NFKC, without the characters that take no room."""
    if text.isascii():
        return text
    # Most text has a few ligatures or wide marks at worst, and each can be replaced alone.
    searched = text
    if text[len(text) // 2] < PAST_LATIN:  # Then it is quicker to drop all the ASCII first.
        others = text.encode(errors="surrogatepass").translate(None, _ASCII)
        searched = others.decode(errors="surrogatepass")
    uncommon = set("".join(_UNCOMMON.findall(searched)))
    changes = [(old, new) for old in uncommon if (new := _alone(old)) != old]
    if len(changes) <= _MOST_REPLACEMENTS and all(new is not None for _, new in changes):
        for old, new in changes:
            text = text.replace(old, new or "")
        return text
    return "\n".join([line if line.isascii() else _nfkc(line) for line in text.split("\n")])


@lru_cache(maxsize=4096)
def _alone(character: str) -> str | None:
    """What the character becomes; None if that may depend on the one before it."""
    normal = _UNCOMMON.sub(_compatible, character)
    is_mark = bool(normal) and unicodedata.category(normal[0]).startswith("M")
    return None if is_mark or _JAMO.search(normal) else normal


def utf8(text: str) -> bytes:
    """The text for a parser. Half of a surrogate pair, which JSON allows, becomes a space."""
    try:
        return text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub(" ", text).encode()


def _nfkc(line: str) -> str:
    line, runs = _UNCOMMON.subn(_compatible, line)
    return unicodedata.normalize("NFC", line) if runs else line


def _compatible(run: re.Match[str]) -> str:
    text = _NOT_TEXT.sub(" ", _INVISIBLE.sub("", run[0]))
    return unicodedata.normalize("NFKC", _PILE_OF_MARKS.sub(_ended, text))


def _ended(pile: re.Match[str]) -> str:
    goes_on = unicodedata.combining(unicodedata.normalize("NFKD", pile[0][-1])[0])
    return f"{pile[0]} " if goes_on else pile[0]
