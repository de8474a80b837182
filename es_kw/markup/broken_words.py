"""Words that a line's end has cut in two, as in text from a PDF."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from es_kw.markup.characters import PAST_LATIN, UNSPACED


class KnownWords(NamedTuple):
    """What is known of one language's words."""

    zipf: Callable[[str], float]  # log10 of a lower-case word's uses per billion; 0 if unknown.
    closes_compounds: bool = False  # It writes "Wärmepumpe", without a hyphen.
    # If given, a text with few of these is in another language, so `zipf` need load no table.
    function_words: frozenset[str] = frozenset()


Lexicons = Sequence[KnownWords]
_NONE_KNOWN = KnownWords(lambda _word: 0.0)

_LETTER = r"[^\W\d_]"
_GAP = r"(?: ?\n\n?[ \t]*+|[ \t]++\n[ \t]*+| )"
HYPHEN_AND_GAP = re.compile(rf"-(?=[ \n\t])(?<={_LETTER}-)({_GAP})({_LETTER}{{2,40}}+)")
_NOT_LETTER = re.compile(r"[\W\d_]")
_OTHER_HYPHEN = re.compile(r"[\u2010\u2011](?=[ \n])")
_SOFT_HYPHEN = re.compile(r"\xad(?:-?[ \t]*+\n\s*+| (?=[a-zß-ÿ]))")
_LONGEST_HALF, _LONGEST_ENDING, _LONGEST_SYLLABLE = 40, 3, 6  # In letters.
# After these a hyphen is suspended, as in "pre- and post-war" or "Ein- und Ausgang".
_LINKING = """and or nor to as but than through versus vs und oder bis bzw sowie als noch wie statt
    aber auch sondern zum zur    et ou en of och og eller ja tai sekä"""
_LINKING_WORDS = frozenset(_LINKING.split())
# Other spellings of a word are looked for only this near to it, which keeps the time linear.
_NEARBY_CHARS = 4000
_SAMPLE_CHARS, _KNOWN_SHARE = 500, 0.7
_LEAST_JUDGED_WORDS, _FUNCTION_SHARE = 12, 0.15
# "Workload" is common enough to be the right spelling; "longterm" and "realtime" are not.
_RARE_ZIPF, _COMMON_ZIPF, _EVERYDAY_ZIPF = 2.0, 3.2, 4.9

# Compiled at its first use, since so wide a class of characters takes milliseconds.
_UNSPACED_BREAK = rf"\n(?<=[{UNSPACED}]\n)(?=[{UNSPACED}])"
# In columns, of which a Japanese letter takes two.
_NARROWEST_PAGE, _WIDEST_PAGE = 28, 140
_FULL_LINE = 0.87  # The share of the page's width that a wrapped line fills.
_KATAKANA = re.compile("[ァ-ヺー]+")
_LIST_MARKS = "・■●◆○□◇※【-*"


def join_hyphenated(text: str, lexicons: Lexicons) -> str:
    """Join "desali- nation", and close up "long- term" with its hyphen kept."""
    if "\xad" in text:
        text = _SOFT_HYPHEN.sub("", text)
    if "\u2010" in text or "\u2011" in text:
        text = _OTHER_HYPHEN.sub("-", text)
    pieces: list[str] = []
    done, known = 0, None
    joints: dict[tuple[str, str, bool], str | None] = {}
    for cut in _cuts(text):
        at_line_end = "\n" in cut[1]
        if cut[2] in _LINKING_WORDS and not at_line_end:
            continue
        backwards = text[max(cut.start() - _LONGEST_HALF, 0) : cut.start()][::-1]
        start = cut.start() - len(_NOT_LETTER.split(backwards, 1)[0])
        halves = text[start : cut.start()], cut[2], at_line_end
        if halves not in joints:
            known = known or _known_words_for(text, lexicons)
            in_compound = text[start - 1 : start] == "-" or text.startswith("-", cut.end())
            nearby = text[max(start - _NEARBY_CHARS, 0) : start + _NEARBY_CHARS]
            joints[halves] = _joint(*halves, in_compound, nearby, known)
        if (joint := joints[halves]) is not None:
            pieces += text[done : cut.start()], joint
            done = cut.start(2)
    return "".join([*pieces, text[done:]]) if pieces else text


def _cuts(text: str) -> Iterator[re.Match[str]]:
    """HYPHEN_AND_GAP's matches. `find` reaches the next hyphen several times faster than `re`."""
    at = text.find("-", 0, -1)
    while at >= 0:
        if text[at + 1] in " \n\t" and (cut := HYPHEN_AND_GAP.match(text, at)):
            yield cut
        at = text.find("-", at + 1, -1)


def _joint(
    left: str, right: str, at_line_end: bool, in_compound: bool, nearby: str, known: KnownWords
) -> str | None:
    """What belongs between two halves: nothing, a hyphen, or (None) what is there now."""
    closed = "-" if at_line_end else None  # A hyphen before a space may also be a dash.
    # Nobody breaks a word after one letter or before a capital: "X-ray", "DNA-binding", "pre-Inca".
    if len(left) == 1 or left.isupper() != right.isupper() or right.istitle():
        return closed
    joined = known.zipf((left + right).lower())
    if right in _LINKING_WORDS:  # Or the end of "col-or" and "thous-and".
        return "" if joined else None
    if joined >= _COMMON_ZIPF:
        return ""
    # Without its first letter, a word is found at the start of a sentence too.
    tail = left[1:] if len(left) > 2 else left
    if f"{tail}-{right}" in nearby:
        return "-"
    if tail + right in nearby:
        return ""
    if known.closes_compounds and (at_line_end or len(right) > _LONGEST_ENDING):
        return ""
    shorter = min(len(left), len(right))
    # A half that is rarer than the whole is no word in its own right, as in "photo-voltaic".
    rarer = min(known.zipf(left.lower()), known.zipf(right.lower()))
    if joined >= _RARE_ZIPF and (shorter <= _LONGEST_ENDING or rarer <= joined):
        return ""
    left_is_word, right_is_word = (_is_word(half, nearby, known) for half in (left, right))
    may_be_compound = not joined and (in_compound or shorter > _LONGEST_SYLLABLE)
    if right_is_word and (left_is_word or may_be_compound):
        return closed
    is_cut = known is not _NONE_KNOWN and (not right_is_word or left.islower())
    return "" if joined or at_line_end or is_cut else None


def _is_word(half: str, nearby: str, known: KnownWords) -> bool:
    """Lexicons hold "ing" and "tion" too, so a short half must be common or stand alone nearby."""
    least = _RARE_ZIPF if len(half) > _LONGEST_SYLLABLE else _COMMON_ZIPF
    if known.zipf(half.lower()) >= (least if len(half) > _LONGEST_ENDING else _EVERYDAY_ZIPF):
        return True
    return nearby.count(f" {half} ") > nearby.count(f"- {half} ")


def _known_words_for(text: str, lexicons: Lexicons) -> KnownWords:
    """The first that knows the text's words. Any other would take each word for a fragment."""
    start = max(len(text) - _SAMPLE_CHARS, 0) // 2
    sample = text[start : start + _SAMPLE_CHARS].split()
    words = [
        word
        for before, word in pairwise(sample)
        if len(word) > _LONGEST_ENDING and word.isalpha() and word.islower() and before[-1] != "-"
    ]
    if 2 * sum(word[0] >= PAST_LATIN for word in words) > len(words):
        return _NONE_KNOWN  # Asking would load every table in vain.
    for known in lexicons:
        listed = known.function_words
        is_judged = listed and len(sample) >= _LEAST_JUDGED_WORDS
        if is_judged and sum(word in listed for word in sample) < _FUNCTION_SHARE * len(sample):
            continue
        if sum(known.zipf(word) >= _RARE_ZIPF for word in words) >= _KNOWN_SHARE * len(words):
            return known
    return _NONE_KNOWN


def join_unspaced(text: str) -> str:
    """Join the lines of Japanese or Chinese text that was wrapped at a fixed width."""
    if not re.search(_UNSPACED_BREAK, text):
        return text
    lines = text.split("\n")
    widths = [(len(line) + len(line.encode(errors="replace"))) // 2 for line in lines]
    filled = sorted(filter(None, widths))
    page = filled[len(filled) * 9 // 10]  # Not the widest, which may be a web address.
    if not _NARROWEST_PAGE <= page <= _WIDEST_PAGE:
        return text
    wrapped = [
        at
        for at, line in enumerate(lines[:-1])
        if widths[at] >= _FULL_LINE * page
        and line[-1] not in "。．！？」』）!?"
        and not line[-1].isascii()
        and lines[at + 1][:1] not in _LIST_MARKS + "\u3000"
    ]
    # A heading fills a line only by chance, and has no punctuation and no broken loanword.
    is_prose = len(wrapped) > 1 or any(
        "、" in lines[at]
        or "。" in lines[at]
        or _KATAKANA.fullmatch(lines[at][-1] + lines[at + 1][0])
        for at in wrapped
    )
    if not is_prose or len(wrapped) * 5 < len(filled):
        return text
    ends = ["\n"] * (len(lines) - 1) + [""]
    for at in wrapped:
        ends[at] = ""
    return "".join(map(str.__add__, lines, ends))
