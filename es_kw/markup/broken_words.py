"""Words that a line's end has cut in two, as in text from a PDF."""

import re
from collections.abc import Callable

from es_kw.markup.characters import UNSPACED

IsWord = Callable[[str], bool]

_LETTER = r"[^\W\d_]"
_GAP = r"(?: ?\n\n?[ \t]*+|[ \t]++\n[ \t]*+| )"
_HYPHEN_AND_GAP = re.compile(rf"-(?=[ \n\t])(?<={_LETTER}-)({_GAP})({_LETTER}{{2,40}}+)")
_OTHER_HYPHEN = re.compile(r"[\u2010\u2011](?=[ \n])")
_SOFT_HYPHEN = re.compile(r"\xad(?:-?[ \t]*+\n\s*+| (?=[a-zß-ÿ]))")
_LONGEST_HALF, _LONGEST_ENDING, _LONGEST_SYLLABLE = 40, 3, 6  # In letters.
# After these a hyphen is suspended, as in "pre- and post-war" or "Ein- und Ausgang".
_LINKING = """and or nor to as but than through versus vs und oder bis bzw sowie als noch wie statt
    et ou en of och og eller ja tai sekä"""
_LINKING_WORDS = frozenset(_LINKING.split())
# Other spellings of a word are looked for only this near to it, which keeps the time linear.
_NEARBY_CHARS = 4000
_SAMPLE_CHARS, _KNOWN_SHARE = 240, 0.75

_UNSPACED_BREAK = re.compile(rf"\n(?<=[{UNSPACED}]\n)\n?(?=[{UNSPACED}])")
# In columns, of which a Japanese letter takes two.
_NARROWEST_PAGE, _WIDEST_PAGE = 28, 140
_FULL_LINE = 0.87  # The share of the page's width that a wrapped line fills.
_LIST_MARKS = "・■●◆○□◇※【-*"


def join_hyphenated(text: str, is_word: IsWord | None) -> str:
    """Join "desali- nation", and close up "long- term" with its hyphen kept."""
    if not text.isascii():
        if "\xad" in text:
            text = _SOFT_HYPHEN.sub("", text)
        if "\u2010" in text or "\u2011" in text:
            text = _OTHER_HYPHEN.sub("-", text)
    first = _HYPHEN_AND_GAP.search(text) if "-" in text else None
    if not first:
        return text
    pieces: list[str] = []
    done = 0
    joints: dict[tuple[str, str, bool], str | None] = {}
    for cut in _HYPHEN_AND_GAP.finditer(text, first.start()):
        start = cut.start()
        while start > max(cut.start() - _LONGEST_HALF, 0) and text[start - 1].isalpha():
            start -= 1
        halves = text[start : cut.start()], cut[2], "\n" in cut[1]
        if halves not in joints:
            in_compound = text[start - 1 : start] == "-" or text.startswith("-", cut.end())
            nearby = text[max(start - _NEARBY_CHARS, 0) : start + _NEARBY_CHARS]
            joints[halves] = _joint(*halves, in_compound, nearby, is_word)
        if (joint := joints[halves]) is not None:
            pieces += text[done : cut.start()], joint
            done = cut.start(2)
    return "".join([*pieces, text[done:]])


def _joint(
    left: str, right: str, at_line_end: bool, in_compound: bool, nearby: str, is_word: IsWord | None
) -> str | None:
    """What belongs between two halves: nothing, a hyphen, or (None) what is there now."""
    if right[0].isupper() and not (left.isupper() and right.isupper()):
        return "-" if at_line_end else None
    # Searching without the first letter finds the word at the start of a sentence too.
    tail = left[1:] if len(left) > 2 else left
    if right in _LINKING_WORDS:  # Or the end of "col- or" and "thous- and".
        return "" if at_line_end and is_word and is_word((left + right).lower()) else None
    if f"{tail}-{right}" in nearby:
        return "-"
    if (is_word and is_word((left + right).lower())) or tail + right in nearby:
        return ""
    if is_word and not _knows_language(is_word, nearby):
        is_word = None
    known = is_word or (lambda half: f" {half} " in nearby or f" {half}." in nearby)
    left_is_word, right_is_word = known(left.lower()), known(right.lower())
    if at_line_end:
        if len(left) == 1 or (left.isupper() and not right.isupper()):  # "X-ray", "DNA-binding"
            return "-"
        # Word lists hold "ing" and "tion" too, so a short half must also stand alone in the text.
        is_whole = right_is_word and (len(right) > _LONGEST_ENDING or f" {right} " in nearby)
        is_compound = is_whole and (left_is_word or min(len(left), len(right)) > _LONGEST_SYLLABLE)
        return "-" if is_compound or (in_compound and right_is_word) else ""
    # A hyphen before a space may also be a dash, so it takes a half that is no word at all.
    is_cut = not right_is_word or (not left_is_word and left.islower())
    return "" if is_word and is_cut and len(left) > 1 and not left.isupper() else None


def _knows_language(is_word: IsWord, text: str) -> bool:
    """A word list for another language would take each word for a fragment."""
    middle = max(len(text) // 2 - _SAMPLE_CHARS // 2, 0)
    words = [
        w for w in text[middle : middle + _SAMPLE_CHARS].split() if w.isalpha() and w.islower()
    ]
    return sum(map(is_word, words)) >= _KNOWN_SHARE * len(words)


def join_unspaced(text: str) -> str:
    """Join the lines of Japanese or Chinese text that was wrapped at a fixed width."""
    if not _UNSPACED_BREAK.search(text):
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
    # A heading fills a line only by chance, and has no punctuation in it.
    is_prose = len(wrapped) > 1 or any("、" in lines[at] or "。" in lines[at] for at in wrapped)
    is_widest = len(wrapped) == 1 and widths[wrapped[0]] > widths[wrapped[0] + 1]
    if not (is_prose or is_widest) or len(wrapped) * 5 < len(filled):
        return text
    ends = ["\n"] * (len(lines) - 1) + [""]
    for at in wrapped:
        ends[at] = ""
    return "".join(map(str.__add__, lines, ends))
