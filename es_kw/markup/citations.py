"""Author-year citations, whose names say nothing of a paper's subject."""

import re

from es_kw.markup.signs import shows

_YEAR = r"(?:19|20)\d\d[a-z]?\b"
_SIGN = re.compile(
    r"\)(?<=[\da-c]\))(?:(?<=[ (](?:19|20)\d\d\))|(?<=\d{4}[a-c]\))|(?<=\d[-–]\d\))"
    r"|(?<=p\. \d\))|(?<=p\. \d\d\)))"
)
_NAME = r"(?:(?:van|von|de|der|den)\s){0,2}[A-ZÀ-Þ][^\W\d_][\w'’-]{0,30}+"
_ET_AL = r"\set\sal\b\.?"
_CITATION = re.compile(
    rf"""\s*+(?:(?:see(?:\salso)?|e\.g\.|cf\.|vgl\.),?\s)?
    {_NAME}(?P<others>(?:(?:,?\s(?:and|&|und|y|et)\s|,\s|\s?/\s?){_NAME}){{1,5}}|{_ET_AL})?
    (?P<comma>,)?\s{_YEAR}(?:,\s?{_YEAR})*+(?:[,:]\s?(?:pp?\.|S\.)?\s?\d[\d–-]*+)?\s*+""",
    re.VERBOSE,
)
_BRACKETS = re.compile(r"\((?=[^()\d]{2,150}+\d)([^()]{6,400}+)\)")
# As in "Alder et al. (2016) found". The year is looked for first, as that is far quicker.
_NARRATIVE_END = re.compile(rf"\({_YEAR}")
_NARRATIVE = re.compile(rf"\b{_NAME}(?:{_ET_AL}|\s(?:and|&)\s{_NAME})\s\Z")
_NAME_ET_AL = re.compile(_NAME + _ET_AL)
_LONGEST_NAMES = 50
_FEWEST_CITATIONS = 2  # A single "(Paris, 1998)" is more likely a place and a date.


def has_citations(text: str) -> bool:
    may_have_year = ("0" in text and "2" in text) or ("9" in text and "1" in text)
    return may_have_year and shows(text, ")", _SIGN)


def without_citations(text: str) -> str:
    if text.find("(") == text.rfind("(") and ";" not in text and "et al" not in text:
        return text
    cited = {
        brackets: [_CITATION.fullmatch(part) for part in brackets.split(";")]
        for brackets in _BRACKETS.findall(text)
    }
    # "(Smith 2019)" could as well be "(Euro 2016)", so it is no evidence by itself.
    sure = [c for parts in cited.values() for c in parts if c and (c["others"] or c["comma"])]
    has_et_al = "et al" in text
    has_list = any(len(parts) > 1 and all(parts) for parts in cited.values())
    if len(sure) < _FEWEST_CITATIONS and not has_et_al and not has_list:
        return text

    def remainder(brackets: re.Match[str]) -> str:
        parts = zip(brackets[1].split(";"), cited[brackets[1]], strict=True)
        others = [_NAME_ET_AL.sub("...", part) for part, citation in parts if not citation]
        return f"({';'.join(others) or '...'})"

    text = _BRACKETS.sub(remainder, text)
    pieces, done = [], 0
    for ending in _NARRATIVE_END.finditer(text):
        start = max(ending.start() - _LONGEST_NAMES, done)
        if names := _NARRATIVE.search(text, start, ending.start()):
            pieces.append(text[done : names.start()])
            done = ending.start()
    return "...".join([*pieces, text[done:]])
