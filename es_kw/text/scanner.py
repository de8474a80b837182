"""Characters to tokens and sentences. The text must start and end with PADDING."""

import numpy as np

from es_kw.hashing import EMPTY, extend, hash_span
from es_kw.jit import Array, Record, compiled, inlined, kernel
from es_kw.languages import PROFILES
from es_kw.languages.lexicon import EN_DASH, HYPHENS
from es_kw.languages.words import NOT_CUT, STOP
from es_kw.text import characters as chars
from es_kw.text import tokens as tok
from es_kw.text.grammar import GRAMMAR

PADDING = "\n" * 4  # Lets every rule look a few characters ahead and back.

_DOT, _SLASH, _AT, _PLUS, _SHARP, _COLON = map(ord, "./@+#:")
_APOSTROPHES = (ord("'"), ord("’"))
_HYPHENS = tuple(map(ord, HYPHENS + EN_DASH))
_CONNECTORS = (*_HYPHENS, ord("&"), ord("_"))
_ELIDED = tuple({ord(word[-1]) for profile in PROFILES for word in profile.elisions.split()})
_LOWER_CASE_BIT = 0x20
_LONGEST_PACKED = 4
_LEAST_SHOUTED = 4  # Fewer words in capitals, beside others, are acronyms.
_SHORTEST_WRAPPED_LINE = 30
_LONGEST_SLASHED_PART = 3  # "TCP/IP"
_MIDDLE_DOT = ord("・")


def _packed(word: str) -> int:
    return int.from_bytes(word.encode(), "big")


def _pooled(name: str) -> tuple[int, ...]:
    """One of the profiles' lists of short words, for all languages together."""
    return tuple({_packed(word) for one in PROFILES for word in getattr(one, name).split()})


_ABBREVIATIONS, _CLITICS = _pooled("abbreviations"), _pooled("clitics")
_NOT = (_packed("t"), _packed("T"))


@kernel
def scan(codes: Array, classes: Array, documents: Array, morphemes: Array) -> Array:
    """Tokenise every document. `morphemes` is what the segmenters cut, in text order."""
    tokens = np.empty(len(codes) + 1, tok.TOKEN)
    count = morpheme = 0
    _start_token(tokens[0], 0, 0, tok.SENTENCE)
    for document in documents:
        first = document["first_token"] = count + 1
        count = first
        if document["language"] != tok.UNSUPPORTED:
            count, morpheme = _scan_document(
                codes, classes, document, morphemes, morpheme, tokens, count
            )
        document["end_token"] = count
        _start_token(tokens[count], document["end"], document["end"], tok.SENTENCE)
        _number_sentences(tokens[first : count + 1], document["segmented_language"])
    return tokens[: count + 1]


@kernel
def assign_roles(blocks: Array, tokens: Array) -> None:
    """`blocks` lists those that are not prose, in text order."""
    at = 0
    for block in blocks:
        while at < len(tokens) and tokens[at]["start"] < block["end"]:
            if tokens[at]["start"] >= block["start"]:
                tokens[at]["role"] = block["role"]
            at += 1


@compiled
def _scan_document(
    codes: Array,
    classes: Array,
    document: Record,
    morphemes: Array,
    morpheme: int,
    tokens: Array,
    count: int,
) -> tuple[int, int]:
    at = line_start = document["start"]
    gap = tok.SENTENCE
    while at < document["end"]:
        kind = classes[np.uint64(at)]
        if kind == chars.SPACE:
            at += 1
        elif kind & chars.STARTS_WORD or _starts_dotted_name(codes, classes, at):
            at, gap = _read_word(codes, classes, at, tokens[count], gap)
            # Passing the usual space here saves a branch that the processor often guesses wrong.
            at, count = at + int(classes[np.uint64(at)] == chars.SPACE), count + 1
        elif kind == chars.NEWLINE:
            gap = tok.stronger(gap, _line_break(classes, line_start, at))
            at = line_start = at + 1
        elif kind & chars.SEGMENTED or _joins_name(codes, classes, at):
            while morpheme < len(morphemes) and morphemes[morpheme]["end"] <= at:
                morpheme += 1
            if morpheme < len(morphemes) and morphemes[morpheme]["part_of_speech"] != NOT_CUT:
                at = _read_morpheme(codes, classes, at, morphemes[morpheme], tokens[count], gap)
                count, gap = count + 1, tok.JOINED
            else:
                at, gap = at + 1, tok.stronger(gap, tok.SYMBOL)
        elif tokens[count - 1]["end"] == at and _is_address(codes, classes, tokens[count - 1]):
            at, count, gap = _drop_address(codes, classes, at, tokens, count)
        else:
            at, gap = at + 1, tok.stronger(gap, _punctuation(codes, classes, at))
    return count, morpheme


@compiled
def _start_token(token: Record, start: int, end: int, gap: int) -> None:
    token["start"], token["end"], token["gap"], token["kind"] = start, end, gap, STOP
    token["word"] = token["flags"] = token["context"] = token["nominal"] = token["noun"] = 0
    token["hash"], token["language"], token["role"] = 0, 0, tok.PROSE


@inlined
def _read_word(
    codes: Array, classes: Array, start: int, token: Record, gap: int
) -> tuple[int, int]:
    """Fill the token; return where to go on, and the gap so far."""
    # `seen` gathers the classes after the first character.
    end, seen, hashed = start + 1, 0, extend(EMPTY, codes[np.uint64(start)])
    while classes[np.uint64(end)] & chars.IN_WORD:
        seen |= int(classes[np.uint64(end)])
        hashed = extend(hashed, codes[np.uint64(end)])
        end += 1
    resume, flags = end, 0
    if not classes[end] & chars.WHITE_SPACE:
        plain_end = end
        end, resume, seen, flags = _read_past_symbols(codes, classes, start, end, seen)
        if end != plain_end:
            hashed = hash_span(codes, start, end)
    if seen & chars.UPPER and not flags & tok.HYPHENATED and _is_camel_case(classes, start, end):
        flags |= tok.INNER_CAPITAL
    seen |= int(classes[start])
    if classes[start] == chars.UPPER or codes[start] == _DOT:
        flags |= tok.CAPITALISED if seen & chars.LOWER else tok.CAPITALISED | tok.ALL_CAPITALS
    if seen & chars.DIGIT:
        flags |= tok.HAS_DIGIT | (tok.NO_LETTER if seen == chars.DIGIT else 0)
    _start_token(token, start, end, gap)
    token["hash"], token["flags"] = hashed, flags
    return resume, tok.JOINED if resume == end else tok.SYMBOL


@inlined
def _starts_dotted_name(codes: Array, classes: Array, at: int) -> bool:
    """As in ".NET"."""
    is_loose_dot = codes[at] == _DOT and classes[at - 1] & (chars.WHITE_SPACE | chars.BRACKET)
    return bool(is_loose_dot and classes[at + 1] & classes[at + 2] & chars.UPPER)


@compiled
def _is_camel_case(classes: Array, start: int, end: int) -> bool:
    """Whether a capital follows a small letter, as in "iPhone" but not in "CPUs"."""
    has_hump = False
    for at in range(start + 1, end):
        has_hump |= classes[at - 1] == chars.LOWER and classes[at] == chars.UPPER
    return has_hump


@compiled
def _read_past_symbols(
    codes: Array, classes: Array, start: int, end: int, seen: int
) -> tuple[int, int, int, int]:
    """Keep R&D, C++, U.S., node.js and don't whole. Return end, resume, classes seen and flags."""
    flags, part, dotted = 0, start, False
    while classes[end + 1] & chars.IN_WORD and _connects(codes, classes, start, end):
        if codes[end] in _HYPHENS:
            flags = tok.HYPHENATED | (tok.SMALL_ENDING if classes[end + 1] == chars.LOWER else 0)
        dotted = codes[end] == _DOT and end - part == 1
        end = part = end + 1
        while classes[end] & chars.IN_WORD:
            seen |= int(classes[end])
            end += 1
    mark, after_letter = codes[end], classes[end - 1] & chars.LETTER
    if mark in _APOSTROPHES and classes[end + 1] & chars.LETTER:
        suffix_end = _letters_end(classes, end + 1)
        if _short_word(codes, end + 1, suffix_end) in _CLITICS:
            return end, suffix_end, seen, flags | tok.POSSESSIVE
        end += 1
    elif mark in _APOSTROPHES and codes[end - 1] == ord("s") and classes[end + 1] == chars.SPACE:
        flags |= tok.POSSESSIVE  # "Bayes' theorem"
    elif mark == _DOT:
        initials = dotted and end - part == 1 and after_letter
        if initials or _short_word(codes, start, end) in _ABBREVIATIONS:
            end += 1
    elif mark == _PLUS and codes[end + 1] == _PLUS and after_letter:
        end += 2
    elif (
        mark == _SHARP and end - part == 1 and after_letter and not classes[end + 1] & chars.IN_WORD
    ):
        end += 1
    return end, end, seen, flags


@inlined
def _connects(codes: Array, classes: Array, start: int, at: int) -> bool:
    """Whether the symbol between two letters or digits is inside a word."""
    mark, before, after = codes[at], classes[at - 1], classes[at + 1]
    if mark == _DOT:  # Not where a space is missing between sentences.
        return not (
            before != chars.UPPER and after == chars.UPPER and classes[at + 2] == chars.LOWER
        )
    if mark == ord(","):
        return bool(before == chars.DIGIT and after == chars.DIGIT)
    if mark == _SLASH:  # TCP/IP and I/O, but not and/or.
        capitals = before == after == chars.UPPER and classes[at + 2] != chars.LOWER
        longest = max(at - start, _letters_end(classes, at + 1) - at - 1)
        return bool(capitals and longest <= _LONGEST_SLASHED_PART)
    if mark in _APOSTROPHES and after & chars.LETTER:
        suffix = _short_word(codes, at + 1, _letters_end(classes, at + 1))
        elided = (codes[at - 1] | _LOWER_CASE_BIT) in _ELIDED
        return suffix in _NOT or not (suffix in _CLITICS or elided)
    return mark in _CONNECTORS


@inlined
def _letters_end(classes: Array, at: int) -> int:
    while classes[at] & chars.IN_WORD:
        at += 1
    return at


@inlined
def _short_word(codes: Array, start: int, end: int) -> int:
    """A word of up to four letters as `_packed` gives it."""
    packed = 0
    for at in range(start, end if end - start <= _LONGEST_PACKED else start):
        packed = packed << 8 | min(int(codes[at]), 0xFF)
    return packed


@inlined
def _joins_name(codes: Array, classes: Array, at: int) -> bool:
    """Whether this is the dot in a name such as ジョン・レノン."""
    return bool(codes[at] == _MIDDLE_DOT and classes[at - 1] & classes[at + 1] & chars.NAME_SIGN)


@inlined
def _read_morpheme(
    codes: Array, classes: Array, start: int, morpheme: Record, token: Record, gap: int
) -> int:
    end = start + 1
    while end < morpheme["end"] and (
        classes[end] & (chars.IN_WORD | chars.SEGMENTED) or _joins_name(codes, classes, end)
    ):
        end += 1
    _start_token(token, start, end, gap)
    token["hash"], token["flags"] = hash_span(codes, start, end), tok.MORPHEME
    token["context"] = morpheme["part_of_speech"]
    return end


@inlined
def _punctuation(codes: Array, classes: Array, at: int) -> int:
    kind = classes[at]
    if kind == chars.FULL_STOP:
        is_initial = classes[at - 1] == chars.UPPER and classes[at - 2] == chars.SPACE
        return tok.SYMBOL if codes[at] == _DOT and is_initial else tok.SENTENCE
    if kind == chars.COMMA:
        return tok.COMMA
    if kind == chars.BRACKET:
        return tok.BRACKET
    return tok.QUOTE if kind == chars.QUOTE else tok.SYMBOL


@inlined
def _line_break(classes: Array, line_start: int, at: int) -> int:
    """A long line that goes on in lower case was wrapped; a short one is a heading or an item."""
    following = at + 1
    while classes[following] == chars.SPACE:
        following += 1
    if at - line_start < _SHORTEST_WRAPPED_LINE or not classes[following] & chars.IN_WORD:
        return tok.SENTENCE
    return tok.JOINED if classes[following] == chars.LOWER else tok.LINE


@inlined
def _is_address(codes: Array, classes: Array, token: Record) -> bool:
    """Whether the token is the start of a URL or of a mail address."""
    end = token["end"]
    if token["flags"] & tok.MORPHEME or end == token["start"]:
        return False
    if codes[end] == _SLASH and classes[end - 1] == chars.LOWER:
        for at in range(token["start"] + 1, end - 2):
            if codes[at] == _DOT:
                return True
    if codes[end] == _AT:
        return bool(classes[end + 1] & (chars.LETTER | chars.DIGIT))
    return bool(codes[end] == _COLON and codes[end + 1] == _SLASH and codes[end + 2] == _SLASH)


@compiled
def _drop_address(
    codes: Array, classes: Array, at: int, tokens: Array, count: int
) -> tuple[int, int, int]:
    count -= 1
    while codes[tokens[count]["start"] - 1] == _PLUS and tokens[count]["gap"] == tok.SYMBOL:
        count -= 1
    while ord(" ") < codes[at] < 0x7F or classes[at] & chars.IN_WORD:
        at += 1
    ends_sentence = classes[at - 1] == chars.FULL_STOP
    return (
        at,
        count,
        tok.SENTENCE if ends_sentence else tok.stronger(tokens[count]["gap"], tok.SYMBOL),
    )


@compiled
def _number_sentences(tokens: Array, segmented_language: int) -> None:
    """Also note which sentences shout, and which have morphemes. The last token is the end."""
    first = sentence = capitals = lower = flags = 0
    for at in range(len(tokens)):
        token = tokens[at]
        if token["gap"] == tok.SENTENCE and at > first:
            shouted = capitals > 1 and (lower == 0 or capitals >= max(_LEAST_SHOUTED, 2 * lower))
            if flags & tok.MORPHEME:
                _mark_segmented(tokens[first:at], GRAMMAR[segmented_language]["has_spaces"])
            elif shouted:
                for other in range(first, at):
                    tokens[other]["context"] = tok.SHOUTED
            first, sentence, capitals, lower, flags = at, sentence + 1, 0, 0, 0
        token["sentence"] = sentence
        flags |= token["flags"]
        capitals += int(token["flags"] & tok.ALL_CAPITALS != 0)
        lower += int(token["flags"] & (tok.ALL_CAPITALS | tok.HAS_DIGIT) == 0)


@compiled
def _mark_segmented(sentence: Array, has_spaces: bool) -> None:
    for at in range(len(sentence)):
        token, before = sentence[at], sentence[at - 1]
        token["flags"] |= tok.IN_SEGMENTED
        # In a script without spaces, a space ends a phrase.
        is_spaced = at > 0 and token["start"] > before["end"]
        if is_spaced and not has_spaces and (token["flags"] | before["flags"]) & tok.MORPHEME:
            token["gap"] = tok.stronger(token["gap"], tok.SYMBOL)
