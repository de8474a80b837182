"""From a person's text to query DSL, and from query DSL back to its words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from es_kw.errors import TooLargeError, UsageError

Dsl = dict[str, Any]
Query = str | Mapping[str, Any]

MAX_QUERY_CHARS = 1000
MAX_QUERY_WORDS = 100  # Each is a clause for each field.

# Kana, kanji and their repeat marks; half-width kana too.
JAPANESE = re.compile(r"[々〆ぁ-ゟァ-ヺー-ヿ㐀-鿿豈-﫿ｦ-ﾟ𠀀-𲎯]+")
_WORD = re.compile(r"[^\W_]+")
_FIELD_LEAVES = {"match", "match_phrase", "match_phrase_prefix", "match_bool_prefix"}
_TEXT_LEAVES = {"multi_match", "combined_fields", "query_string", "simple_query_string"}
_FIELD_PREFIX = re.compile(r"[\w.]+:")
# These take the nearest k, so what they match can change when the query is narrowed.
_NEAREST = {"knn", "neural", "semantic", "hybrid"}


class FieldGroup(NamedTuple):
    """Fields that one multi_match can search as if they were one."""

    names: tuple[str, ...]
    nested_path: str | None


def check_query(query: object) -> None:
    if isinstance(query, str):
        if len(query) > MAX_QUERY_CHARS or len(_WORD.findall(query)) > MAX_QUERY_WORDS:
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
    """Documents with every word of `text`, a run of Japanese as a phrase. Nothing is syntax."""
    text = text.encode(errors="replace").decode()
    if not text.strip():
        return {"match_all": {}}
    clauses = [phrase_query(run, groups) for run in dict.fromkeys(JAPANESE.findall(text))]
    words = list(filter(_WORD.search, JAPANESE.sub(" ", text).split()))
    every_word = {"type": "cross_fields", "operator": "and"}
    if len(groups) > 1:
        # The words may be spread over the groups, and a group's stop word must not bar a match.
        lenient = {**every_word, "zero_terms_query": "all"}
        clauses += [_in_any(groups, word, lenient) for word in dict.fromkeys(words)]
    elif words:
        clauses.append(_in_any(groups, " ".join(words), every_word))
    if not clauses:
        return {"match_none": {}}
    return clauses[0] if len(clauses) == 1 else {"bool": {"must": clauses}}


def phrase_query(phrase: str, groups: Sequence[FieldGroup]) -> Dsl:
    return _in_any(groups, phrase, {"type": "phrase"})


def text_of(query: Query) -> str:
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
    return " ".join(text for text in texts if isinstance(text, str))


def takes_nearest(query: Query) -> bool:
    return not isinstance(query, str) and any(name in _NEAREST for name, _ in _clauses(query))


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


def _in_any(groups: Sequence[FieldGroup], text: str, options: Dsl) -> Dsl:
    clauses = []
    for names, path in groups:
        clause: Dsl = {"multi_match": {"query": text, "fields": names, **options}}
        if path:
            # Another index behind the same alias may lack the path.
            clause = {"nested": {"path": path, "query": clause, "ignore_unmapped": True}}
        clauses.append(clause)
    return clauses[0] if len(clauses) == 1 else {"bool": {"should": clauses}}
