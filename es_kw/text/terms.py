"""What belongs to a term and what only stands beside it: numbers, letters, owners and praise."""

from typing import NamedTuple

from es_kw.hashing import ABSENT, look_up
from es_kw.jit import Array, Record, compiled, inlined
from es_kw.languages import words as kinds
from es_kw.text import tokens as tok
from es_kw.text.compounds import compound_length, count_pair, pair_count, pair_hash
from es_kw.text.grammar import GRAMMAR
from es_kw.text.names import MOSTLY, is_unit

_LONGEST_MODEL_NUMBER = 6  # "3.11.2"
_YEAR_DIGITS = 4
_CENTURIES = (16, 17, 18, 19, 20)  # A year begins with one.
_WIDEST_LABEL_GAP = 2  # "Fig. 2"
_MEASURES = (ord("%"), ord("°"), ord("€"), ord(":"), ord("/"))
_OF_MODIFIERS = kinds.PRAISE | kinds.QUALITY


class Context(NamedTuple):
    """One document, with its closing token."""

    codes: Array
    tokens: Array
    words: Array
    compounds: Array
    pair_counts: Array
    document: int


@compiled
def read_terms(text: Context, doubtful: Array) -> None:
    """Settle each token that its successor puts in doubt. `doubtful` is room for their places."""
    tokens, words = text.tokens, text.words
    size = 0
    for at in range(len(tokens) - 2):
        token = tokens[at]
        if _is_doubtful(token, words[token["word"]], tokens[at + 1]):
            count_pair(text.pair_counts, pair_hash(tokens, at, words), text.document)
            doubtful[size] = at
            size += 1
    for entry in range(size):
        _settle(text, doubtful[entry])


@inlined
def _is_doubtful(token: Record, word: Record, following: Record) -> bool:
    """Spares most tokens the rules below. Its first test has no branch to guess wrong."""
    is_marked = (word["usage"] != 0) | (token["flags"] & tok.POSSESSIVE != 0)
    is_before_number = following["kind"] == kinds.NUMBER
    is_one_sign = following["end"] - following["start"] == 1
    is_before_letter = (following["flags"] & tok.CAPITALISED != 0) & is_one_sign
    if not (token["kind"] == kinds.CONTENT) & (is_marked | is_before_number | is_before_letter):
        return False
    if is_marked:
        return bool(following["gap"] != tok.COMMA)
    return bool(not is_before_number or token["flags"] & (tok.CAPITALISED | tok.INNER_CAPITAL))


@compiled
def _settle(text: Context, at: int) -> None:
    token, following = text.tokens[at], text.tokens[at + 1]
    if (token["flags"] | following["flags"]) & (tok.LISTED | tok.MORPHEME):
        return
    usage = text.words[token["word"]]["usage"]
    pair = pair_hash(text.tokens, at, text.words)
    is_repeated = pair_count(text.pair_counts, pair, text.document) > 1
    if token["flags"] & tok.POSSESSIVE:
        is_known = look_up(text.compounds, pair) != ABSENT
        if _owns_a_term(text, at, is_known, is_repeated):
            following["gap"] = tok.JOINED
    elif usage & kinds.LABEL and _is_reference(text, at):
        token["kind"] = following["kind"] = kinds.NUMBER
    elif following["gap"] != tok.JOINED:
        return
    elif usage & _OF_MODIFIERS:
        is_term = token["flags"] & tok.NAMELIKE or (is_repeated and usage & kinds.QUALITY)
        if not is_term and not compound_length(text.tokens, at, text.words, text.compounds):
            token["kind"] = kinds.DETERMINER
    elif following["kind"] == kinds.LINK:
        if usage & kinds.COLLECTIVE and not _is_modified_or_known(text, at):
            token["kind"] = kinds.DETERMINER
    elif _takes_number(text, at, is_repeated) or _takes_letter(text, at):
        following["kind"] = kinds.LETTER
        following["flags"] |= tok.DESIGNATION


@compiled
def _owns_a_term(text: Context, at: int, is_known: bool, is_repeated: bool) -> bool:
    """One thing is "Parkinson's disease", but "Canada's exports" are two."""
    token, following = text.tokens[at], text.tokens[at + 1]
    owner, owned = text.words[token["word"]], text.words[following["word"]]
    is_next = following["start"] - token["end"] <= len("'s ")
    if not is_next or following["kind"] != kinds.CONTENT or following["gap"] == tok.SENTENCE:
        return False
    is_person = _is_name(token, owner) and owner["place"] + owner["group"] < MOSTLY
    if is_known or (is_person and owned["usage"] & kinds.EPONYMOUS):
        return True
    is_class = owner["person"] > MOSTLY and (is_repeated or owner["plural"])  # "women's rights"
    return bool((is_class or (is_person and is_repeated)) and owned["noun"] > MOSTLY)


@compiled
def _is_name(token: Record, word: Record) -> bool:
    """Unlike NAMELIKE, this holds at the start of a sentence and in a headline."""
    is_rare = word["proper"] or not (word["zipf"] or word["plural"])
    is_capitalised_name = token["flags"] & tok.CAPITALISED and is_rare
    return bool(is_capitalised_name or token["flags"] & (tok.NAMELIKE | tok.INNER_CAPITAL))


@compiled
def _is_reference(text: Context, at: int) -> bool:
    """As in "Chapter 5", "Fig. 2" and "Appendix B"."""
    token, following = text.tokens[at], text.tokens[at + 1]
    is_letter = following["flags"] & tok.CAPITALISED and following["end"] - following["start"] == 1
    is_written_out = not following["flags"] & (tok.HAS_DIGIT | tok.CAPITALISED)
    is_number = following["kind"] == kinds.NUMBER and not is_written_out
    is_close = following["start"] - token["end"] <= _WIDEST_LABEL_GAP
    is_labelled = is_letter and following["gap"] == tok.JOINED and token["flags"] & tok.CAPITALISED
    return bool(is_close and (is_number or is_labelled))


@compiled
def _is_modified_or_known(text: Context, at: int) -> bool:
    """As in "the atomic number of" and "range of motion"."""
    is_modified = (
        text.tokens[at]["gap"] == tok.JOINED and text.tokens[at - 1]["kind"] == kinds.CONTENT
    )
    return bool(is_modified or compound_length(text.tokens, at, text.words, text.compounds))


@compiled
def _takes_number(text: Context, at: int, is_repeated: bool) -> bool:
    """As in "Boeing 737", "World War II" and "type 2 diabetes"."""
    token, number, after = text.tokens[at], text.tokens[at + 1], text.tokens[at + 2]
    word, word_after = text.words[token["word"]], text.words[after["word"]]
    if not _may_be_model_number(text, number):
        return False
    is_followed = after["gap"] == tok.JOINED
    if is_followed and (after["kind"] == kinds.NUMBER or is_unit(after, word_after)):
        return False
    if word["usage"] & kinds.DESIGNATOR:
        return True
    if word["proper"] and word["place"] > MOSTLY:
        return False
    is_name = _is_name(token, word)
    # A first word may be a name too, if the number is repeated or a verb follows: "Formula 1 is".
    if token["flags"] & tok.CAPITALISED and not GRAMMAR[token["language"]]["capitalises_nouns"]:
        is_name |= is_repeated or (word["noun"] > MOSTLY and _is_verb(text, at + 2))
    if is_repeated or not is_name:
        return is_name
    # Met once, it may as well be a year, as in a citation, or count what follows.
    is_countable = word_after["plural"] or word_after["group"] > MOSTLY
    counts = is_followed and is_countable and word_after["noun"] > MOSTLY
    return not (counts or _is_year(text.codes, number))


@compiled
def _is_year(codes: Array, number: Record) -> bool:
    start = number["start"]
    century = 10 * (int(codes[start]) - ord("0")) + int(codes[start + 1]) - ord("0")
    return bool(number["end"] - start == _YEAR_DIGITS and century in _CENTURIES)


@compiled
def _may_be_model_number(text: Context, number: Record) -> bool:
    if number["kind"] != kinds.NUMBER or number["word"] == tok.ANY_NUMBER:
        return False
    is_date = text.words[number["word"]]["kind"] != kinds.NUMBER
    is_numeral = number["flags"] & (tok.NO_LETTER | tok.NAMELIKE | tok.ALL_CAPITALS)
    if is_date or not is_numeral or number["end"] - number["start"] > _LONGEST_MODEL_NUMBER:
        return False
    for at in range(number["start"], number["end"]):
        if text.codes[at] in (ord(","), ord("-")):
            return False
    return text.codes[number["end"]] not in _MEASURES and number["context"] != tok.SHOUTED


@compiled
def _takes_letter(text: Context, at: int) -> bool:
    """As in "vitamin A". The same letter is often an article or a pronoun."""
    token, letter = text.tokens[at], text.tokens[at + 1]
    word = text.words[token["word"]]
    if letter["end"] - letter["start"] > 1 or letter["flags"] & tok.HAS_DIGIT:
        return False
    is_designated = word["usage"] & kinds.DESIGNATOR != 0
    if not letter["flags"] & tok.CAPITALISED:
        return bool(is_designated and not text.words[letter["word"]]["zipf"])
    is_known = compound_length(text.tokens, at, text.words, text.compounds) == 2
    if at > 0 and token["gap"] == tok.JOINED:
        is_known |= compound_length(text.tokens, at - 1, text.words, text.compounds) == 3
    if letter["kind"] == kinds.PRONOUN:
        return bool(is_known or (is_designated and not _is_verb(text, at + 2)))
    is_in_prose = not letter["flags"] & tok.IN_HEADLINE and letter["context"] != tok.SHOUTED
    is_after_noun = is_in_prose and word["noun"] > MOSTLY and letter["kind"] != kinds.LETTER
    return bool(is_known or is_designated or is_after_noun)


@compiled
def _is_verb(text: Context, at: int) -> bool:
    token, word = text.tokens[at], text.words[text.tokens[at]["word"]]
    is_helper = token["kind"] in (kinds.AUXILIARY, kinds.MODAL)
    is_full_verb = word["finite"] + word["past"] + word["adverb"] > MOSTLY and not word["plural"]
    return bool(token["gap"] == tok.JOINED and (is_helper or is_full_verb))
