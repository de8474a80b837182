"""From a person's text to query DSL, and from query DSL back to its words."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from es_kw.errors import TooLargeError, UsageError
from es_kw.languages.morphology import UNSPACED_CHARACTERS

Dsl = dict[str, Any]
Query = str | Mapping[str, Any]

MAX_QUERY_CHARS = 1000
MAX_QUERY_WORDS = 100  # Each is a clause for each field.

# A query is searched as typed, so half-width kana count too.
_UNSPACED = re.compile(f"[{UNSPACED_CHARACTERS}\uff66-\uff9f]+")
_WORD = re.compile(r"[^\W_]+")
_FIELD_LEAVES = {"match", "match_phrase", "match_phrase_prefix", "match_bool_prefix"}
_TEXT_LEAVES = {"multi_match", "combined_fields", "query_string", "simple_query_string"}
_FIELD_PREFIX = re.compile(r"[\w.]+:")
# These take the nearest k, so what they match can change when the query is narrowed.
_NEAREST = {"knn", "neural", "semantic", "hybrid"}
_TERM_LOOKUPS = {"match_all", "match", "match_phrase", "multi_match", "term", "exists"}
_BOOL_PARTS = ("must", "should", "filter", "must_not")
_UNSCORED = {"match_all", "constant_score", "term", "terms", "range", "exists", "prefix", "ids"}


class FieldGroup(NamedTuple):
    """Fields that one multi_match can search as if they were one."""

    names: tuple[str, ...]
    nested_path: str | None


def check_query(query: object) -> None:
    if isinstance(query, str):
        if len(query) > MAX_QUERY_CHARS or len(_WORD.findall(_nfkc(query))) > MAX_QUERY_WORDS:
            raise TooLargeError(
                f"The query is too long. Shorten it to {MAX_QUERY_CHARS:,} characters and "
                f"{MAX_QUERY_WORDS} words."
            )
    elif not isinstance(query, Mapping) or len(query) != 1 or "query" in query:
        raise UsageError(
            'The query must be text or one query clause, such as {"match": {"text": "heat pump"}}, '
            f"not {query!r:.60}."
        )


def text_query(text: str, groups: Sequence[FieldGroup]) -> Dsl:
    """Documents with every word of `text`, an unspaced run as a phrase. Nothing is syntax."""
    # The standard analyser tells ｽﾏﾎ from スマホ and ＰＣ from PC, and an index may hold either.
    clauses = [_as_typed(spelling, groups) for spelling in dict.fromkeys([text, _nfkc(text)])]
    return clauses[0] if len(clauses) == 1 else {"dis_max": {"queries": clauses}}


def _nfkc(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _as_typed(text: str, groups: Sequence[FieldGroup]) -> Dsl:
    text = text.encode(errors="replace").decode()
    if not text.strip():
        return {"match_all": {}}
    clauses = [phrase_query(run, groups) for run in dict.fromkeys(_UNSPACED.findall(text))]
    words = list(filter(_WORD.search, _UNSPACED.sub(" ", text).split()))
    every_word = {"type": "cross_fields", "operator": "and"}
    if len(groups) > 1:
        # The words may be spread over the groups, and a group's stop word must not bar a match.
        lenient = {**every_word, "zero_terms_query": "all"}
        clauses += [in_any_group(groups, word, lenient) for word in dict.fromkeys(words)]
    elif words:
        clauses.append(in_any_group(groups, " ".join(words), every_word))
    if not clauses:
        return {"match_none": {}}
    return clauses[0] if len(clauses) == 1 else {"bool": {"must": clauses}}


def phrase_query(phrase: str, groups: Sequence[FieldGroup]) -> Dsl:
    return in_any_group(groups, phrase, {"type": "phrase"})


def searched_text(query: Query) -> str:
    """What was searched for: the text itself, or that of the query's full-text leaves."""
    if isinstance(query, str):
        return query
    texts = []
    for name, body in _clauses(query):
        if name in _FIELD_LEAVES:
            texts += [
                one.get("query") if isinstance(one, Mapping) else one for one in body.values()
            ]
        elif name in _TEXT_LEAVES and isinstance(text := body.get("query"), str):
            texts.append(_FIELD_PREFIX.sub(" ", text) if name == "query_string" else text)
    # A front end asks for the same words in several ways.
    return " ".join(dict.fromkeys(text for text in texts if isinstance(text, str)))


def takes_nearest(query: Query) -> bool:
    return not isinstance(query, str) and any(name in _NEAREST for name, _ in _clauses(query))


def is_unranked(query: Query) -> bool:
    """Whether every match scores alike, so that the top hits are merely the first stored."""
    if isinstance(query, str):
        return not query.strip()
    [(name, body)] = query.items()
    if name != "bool" or not isinstance(body, Mapping):
        return name in _UNSCORED
    scored = [clause for part in ("must", "should") for clause in as_list(body.get(part, []))]
    unranked = (isinstance(one, Mapping) and len(one) == 1 and is_unranked(one) for one in scored)
    return all(unranked) and not takes_nearest(query)


def is_cheap(query: object) -> bool:
    """Whether the query only looks terms up, so that running it many times costs little."""
    if isinstance(query, str):
        return True
    if not isinstance(query, Mapping) or len(query) != 1:
        return False
    [(name, body)] = query.items()
    if not isinstance(body, Mapping):
        return False
    if name == "bool":
        return all(is_cheap(one) for part in _BOOL_PARTS for one in as_list(body.get(part)))
    options = (body, *(one for one in body.values() if isinstance(one, Mapping)))
    expands = any("fuzziness" in one or "prefix" in str(one.get("type")) for one in options)
    return name in _TERM_LOOKUPS and not expands


def narrowed(query: Dsl, filters: Sequence[Dsl]) -> Dsl:
    """The query's matches that pass every filter, with their scores."""
    if not filters:
        return query
    if isinstance(hybrid := query.get("hybrid"), Mapping):
        # OpenSearch takes a hybrid query only at the top, so its parts are narrowed instead.
        parts = [narrowed(part, filters) for part in as_list(hybrid.get("queries", []))]
        return {"hybrid": {**hybrid, "queries": parts}}
    return {"bool": {"must": query, "filter": list(filters)}}


def as_list(clauses: Any) -> Sequence[Any]:
    if clauses is None:  # The cluster takes a null part of a bool query for an absent one.
        return []
    return clauses if isinstance(clauses, list | tuple) else [clauses]


def _clauses(node: object) -> Iterator[tuple[str, Mapping[str, Any]]]:
    if isinstance(node, list | tuple):
        for child in node:
            yield from _clauses(child)
    elif isinstance(node, Mapping):
        for name, body in node.items():
            if isinstance(body, Mapping):
                yield name, body
            if name not in _FIELD_LEAVES:
                yield from _clauses(body)


def in_any_group(groups: Sequence[FieldGroup], text: str, options: Dsl) -> Dsl:
    """A multi_match with these options, in whichever group of fields."""
    clauses = []
    for names, path in groups:
        clause: Dsl = {"multi_match": {"query": text, "fields": list(names), **options}}
        if path:
            # Another index behind the same alias may lack the path.
            clause = {"nested": {"path": path, "query": clause, "ignore_unmapped": True}}
        clauses.append(clause)
    return clauses[0] if len(clauses) == 1 else {"bool": {"should": clauses}}
