"""Reading capitals and numbers: which tokens are names, dates and units."""

from es_kw.jit import Array, Record, compiled, inlined
from es_kw.languages import words as kinds
from es_kw.text import tokens as tok
from es_kw.text.grammar import GRAMMAR

MOSTLY = 50  # Percent of a word's uses.
_NEARLY_ALWAYS = 85
_USUALLY = 70
# In the unit of the zipf column. "Kg" is below the first; "senator" and "drug" are above the other.
_EVERYDAY_ZIPF, _FAMILIAR_ZIPF = 42, 38
_BEFORE_NOUNS = (kinds.ARTICLE, kinds.DETERMINER, kinds.LINK)
_KINDS_WITH_RULES = 1 << kinds.DATE_IF_CAPITALISED | 1 << kinds.NOUN_AFTER_ARTICLE
_LONGEST_UNIT = 4
_CAPITALS_PER_SMALL_WORD = 4  # A sentence with more is a headline.


@compiled
def read_names(tokens: Array, words: Array) -> None:
    """Set each token's kind, and whether its capital letter marks a name."""
    first = lower_case = capitalised = 0
    for at in range(len(tokens)):
        token = tokens[at]
        if token["gap"] == tok.SENTENCE:
            is_headline = capitalised > _CAPITALS_PER_SMALL_WORD * lower_case and capitalised > 1
            # Mostly the first word alone has a capital, which says nothing.
            says_nothing = capitalised == int(tokens[first]["flags"] & tok.CAPITALISED != 0)
            for other in range(at if says_nothing else first, at):
                _read_capital(tokens[other], is_headline)
            first, lower_case, capitalised = at, 0, 0
        token["kind"] = words[token["word"]]["kind"]
        has_capital = token["flags"] & tok.CAPITALISED != 0
        is_telling = (token["kind"] == kinds.CONTENT) | (token["kind"] == kinds.AUXILIARY)
        capitalised += int(has_capital)
        lower_case += int(is_telling & (not has_capital))
    for at in range(len(tokens) - 1):
        before, token, following = tokens[at - 1], tokens[at], tokens[at + 1]
        if not _is_in_question(before, token):
            continue
        word_before, word = words[before["word"]], words[token["word"]]
        if token["kind"] == kinds.DATE_IF_CAPITALISED:
            is_date = token["flags"] & tok.CAPITALISED and not _names_a_day(
                before, word_before, token
            )
            token["kind"] = kinds.NUMBER if is_date else kinds.CONTENT
        elif token["kind"] == kinds.NOUN_AFTER_ARTICLE:
            is_noun = token["gap"] == tok.JOINED and before["kind"] in _BEFORE_NOUNS
            is_noun |= token["flags"] & tok.NAMELIKE != 0
            token["kind"] = kinds.CONTENT if is_noun else kinds.STOP
        elif token["gap"] != tok.JOINED or token["flags"] & (tok.MORPHEME | tok.LISTED):
            continue
        elif before["kind"] == kinds.NUMBER and is_unit(token, word):
            token["kind"] = kinds.NUMBER
        elif token["flags"] & tok.NAMELIKE and word["proper"] and _is_title(word_before):
            token["gap"] = tok.LINE  # "President" and "Nelson Mandela" are two phrases.
        elif token["kind"] == kinds.CONJUNCTION and token["end"] - token["start"] == len("and"):
            is_inside = following["gap"] == tok.JOINED and _is_borrowed(before, word_before)
            if is_inside and _is_borrowed(following, words[following["word"]]):
                token["kind"] = kinds.INFIX  # "Food and Drug Administration"


@inlined
def _is_in_question(before: Record, token: Record) -> bool:
    """One test without branches, which spares most tokens the rules for dates, units and names."""
    has_own_rule = (1 << int(token["kind"])) & _KINDS_WITH_RULES
    is_near_name = (token["flags"] | before["flags"]) & tok.NAMELIKE
    return bool(has_own_rule | is_near_name | (before["kind"] == kinds.NUMBER))


@compiled
def _read_capital(token: Record, is_headline: bool) -> None:
    if is_headline:
        token["flags"] |= tok.IN_HEADLINE
    elif token["flags"] & tok.CAPITALISED and token["gap"] not in (tok.SENTENCE, tok.LINE):
        if not GRAMMAR[token["language"]]["capitalises_nouns"]:
            token["flags"] |= tok.NAMELIKE
        if token["kind"] == kinds.STOP_UNLESS_NAME and token["gap"] == tok.JOINED:
            token["kind"] = kinds.CONTENT


@compiled
def _names_a_day(before: Record, word_before: Record, token: Record) -> bool:
    """Black Friday is not a date."""
    is_epithet = word_before["adjective"] > MOSTLY and before["flags"] & tok.CAPITALISED
    return bool(is_epithet and token["gap"] == tok.JOINED)


@compiled
def is_unit(token: Record, word: Record) -> bool:
    """Whether a word after a number measures it: tonnes, years, kg."""
    if token["kind"] != kinds.CONTENT or token["flags"] & (tok.NAMELIKE | tok.HAS_DIGIT):
        return False
    is_short = token["end"] - token["start"] <= _LONGEST_UNIT
    is_abbreviation = (
        is_short and word["zipf"] < _EVERYDAY_ZIPF and not (word["senses"] or word["proper"])
    )
    return bool(is_abbreviation or word["quantity"] + word["time"] > _NEARLY_ALWAYS)


@compiled
def _is_title(word: Record) -> bool:
    is_person = word["person"] >= _USUALLY and word["noun"] >= MOSTLY
    return bool(is_person and word["zipf"] >= _EVERYDAY_ZIPF and not word["proper"])


@compiled
def _is_borrowed(token: Record, word: Record) -> bool:
    """Whether it is a common noun that serves in a name."""
    is_common = (
        word["zipf"] >= _FAMILIAR_ZIPF
        and word["noun"] >= MOSTLY
        and word["proper"] + word["person"] < MOSTLY
    )
    return bool(is_common and token["flags"] & tok.NAMELIKE)
