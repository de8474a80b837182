"""The `term` and `terms` clauses on a keyword field, each of which means a click on its keys."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from es_kw.faceting.click import click_filter
from es_kw.faceting.options import MAX_SELECTED, fold
from es_kw.index.layout import Layout
from es_kw.index.query import MAX_QUERY_CHARS, Dsl, as_list

AGGREGATIONS = ("aggs", "aggregations")
MATCH_ALL: Dsl = {"match_all": {}}

# Only these are entered, so that a script's parameters or a percolated document stay as they are.
_COMPOUND = {
    *("bool", "boosting", "constant_score", "dis_max", "function_score", "script_score"),
    *("hybrid", "pinned", "knn", "neural"),
}
_PARTS = {
    *("must", "filter", "should", "must_not"),
    *("query", "queries", "positive", "negative", "organic"),
}
_BY_FIELD = {"knn", "neural"}  # OpenSearch puts their options under the field's name.
_OPTIONS = {"boost", "_name"}

Change = Callable[[Dsl], Dsl]  # Of one `term` or `terms` clause.


class Click(NamedTuple):
    target: str
    keys: tuple[str, ...]  # A document must match one of them.
    options: Dsl


def click_in(clause: object, targets: Collection[str]) -> Click | None:
    """None for any other clause, such as a terms lookup or one that the cluster would refuse."""
    match clause:
        case {"term": dict(body), **others} if not others and len(body) == 1:
            [(target, given)] = body.items()
            options = dict(given) if isinstance(given, dict) else {"value": given}
            options.pop("case_insensitive", None)  # A click always is.
            values = [options.pop("value", None)]
        case {"terms": dict(body), **others} if not others and len(body.keys() - _OPTIONS) == 1:
            [target] = body.keys() - _OPTIONS
            options = dict(body)
            values = options.pop(target)
        case _:
            return None
    if target not in targets or options.keys() - _OPTIONS or not isinstance(values, list):
        return None
    keys = tuple(dict.fromkeys(fold(one) if isinstance(one, str) else "" for one in values))
    if keys and all(0 < len(key) <= MAX_QUERY_CHARS for key in keys):
        return Click(target, keys, options)
    return None


def clicks_in(body: Dsl, targets: Collection[str]) -> list[Click]:
    found = []

    def note(clause: Dsl) -> Dsl:
        found.append(click_in(clause, targets))
        return clause

    _changed_body(body, note)
    return list(filter(None, found))


def with_clicks(body: Dsl, layouts: Mapping[str, Layout]) -> Dsl:
    """A copy of a search body, with each click's filter in place of its clause."""

    def clicked(clause: Dsl) -> Dsl:
        if not (click := click_in(clause, layouts)):
            return clause
        filters = [click_filter(key, layouts[click.target]) for key in click.keys]
        # Constant, so that a click's words do not reorder the hits.
        return {"constant_score": {"filter": {"bool": {"should": filters}}, **click.options}}

    changed = _changed_body(body, clicked)
    if isinstance(body.get("highlight"), dict) and changed.get("query") != body.get("query"):
        # Otherwise a click's words would be highlighted as if they had been searched for.
        changed["highlight"] = {"highlight_query": body["query"], **body["highlight"]}
    return changed


@dataclass(slots=True)
class Selection:
    """The clicks that every match of a query obeys, as `facets` takes them."""

    target: str
    selected: list[tuple[str, ...]] = field(default_factory=list)
    excluded: list[str] = field(default_factory=list)

    def take_from(self, clause: Any) -> Any:
        """Note the clause's clicks, and return what it asks apart from them."""
        if keys := self._any_of(clause):
            self.selected.append(keys)
            return MATCH_ALL
        match clause:
            case {"constant_score": {"filter": inner} as body}:
                return {"constant_score": {**body, "filter": self.take_from(inner)}}
            case {"function_score": {"query": inner} as body} if "min_score" not in body:
                return {"function_score": {**body, "query": self.take_from(inner)}}
            case {"bool": dict(body)}:
                rest = dict(body)
                for part in ("must", "filter"):
                    rest[part] = [self.take_from(one) for one in as_list(body.get(part, []))]
                barred = [(one, self._any_of(one)) for one in as_list(body.get("must_not", []))]
                self.excluded += [key for _, keys in barred for key in keys]
                rest["must_not"] = [one for one, keys in barred if not keys]
                return {"bool": rest}
        return clause

    @property
    def is_valid(self) -> bool:
        """Whether `facets` takes it. A query may, for one, select and exclude the same key."""
        keys = [key for group in self.selected for key in group]
        return len(keys) + len(self.excluded) <= MAX_SELECTED and not {*keys} & {*self.excluded}

    def _any_of(self, clause: object) -> tuple[str, ...]:
        """Its keys, if all that the clause asks for is one of them."""
        match clause:
            case {"bool": {"should": should, **rest}} if rest in ({}, {"minimum_should_match": 1}):
                groups = [self._any_of(one) for one in as_list(should)]
                return tuple(key for keys in groups for key in keys) if all(groups) else ()
        click = click_in(clause, [self.target])
        return click.keys if click else ()


def _changed_body(body: Dsl, change: Change) -> Dsl:
    """For a search or an aggregation, which hold their clauses and aggregations alike."""
    changed = dict(body)
    for name, value in body.items():
        match name, value:
            case "query" | "post_filter" | "filter", _:
                changed[name] = _changed_clause(value, change)
            case "filters" | "adjacency_matrix", {"filters": dict(named)}:
                filters = {key: _changed_clause(one, change) for key, one in named.items()}
                changed[name] = {**value, "filters": filters}
            case "filters", {"filters": list(listed)}:
                changed[name] = {**value, "filters": _changed_clause(listed, change)}
            case _, dict() if name in AGGREGATIONS:
                changed[name] = {
                    key: _changed_body(one, change) if isinstance(one, dict) else one
                    for key, one in value.items()
                }
    return changed


def _changed_clause(clause: Any, change: Change) -> Any:
    if isinstance(clause, list):
        return [_changed_clause(one, change) for one in clause]
    if not isinstance(clause, dict) or len(clause) != 1:
        return clause
    [(kind, body)] = clause.items()
    if kind in ("term", "terms"):
        return change(clause)
    return {kind: _changed_parts(body, change, kind in _BY_FIELD)} if kind in _COMPOUND else clause


def _changed_parts(body: Any, change: Change, by_field: bool = False) -> Any:
    if not isinstance(body, dict):
        return body
    changed = dict(body)
    for name, value in body.items():
        if name in _PARTS:
            changed[name] = _changed_clause(value, change)
        elif name == "functions" and isinstance(value, list):
            changed[name] = [_changed_parts(one, change) for one in value]
        elif by_field:
            changed[name] = _changed_parts(value, change)
    return changed
