"""The filter that a click on a key applies. It depends on the key and the index's layout alone."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from es_kw.curation.rules import Rules
from es_kw.faceting.options import FacetOptions
from es_kw.faceting.spellings import plain_spellings, searched_spellings
from es_kw.index.layout import Layout
from es_kw.index.query import Dsl, FieldGroup, in_any_group, phrase_query
from es_kw.languages.morphology import is_unspaced
from es_kw.marks import false_match_marks, presence_marks
from es_kw.stored import marks_field

_ONE_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")


def click_filter(key: str, layout: Layout) -> Dsl:
    """The documents that hold the key, or that show a reader one of its spellings."""
    return _with_merged(key, layout, _click_filter)


def text_filter(key: str, layout: Layout) -> Dsl:
    """For an index without stored keywords."""
    return _with_merged(key, layout, _text_filter)


def held_filter(target: str, rules: Rules, key: str) -> Dsl:
    """For hits from an index whose text fields are not known."""
    keys = rules.merges.get(key)
    return {"terms": {target: list(keys)}} if keys else key_filter(target, key)


def _with_merged(key: str, layout: Layout, filter_of: Callable[[str, Layout], Dsl]) -> Dsl:
    if keys := layout.rules.merges.get(key):
        return {"bool": {"should": [filter_of(one, layout) for one in keys]}}
    return filter_of(key, layout)


def _click_filter(key: str, layout: Layout) -> Dsl:
    settings = layout.settings
    spellings = searched_spellings(key, settings.options.lang)
    if not spellings:
        return key_filter(settings.target, key)
    marks = marks_field(settings.target)
    clauses = [key_filter(settings.target, key), *_in_text(spellings, _searchable(layout))]
    if settings.unsearchable:
        plain = plain_spellings(key, settings.options.lang)
        clauses += [_with_all(marks, presence_marks(spelling)) for spelling in plain]
    return {
        "bool": {"should": clauses, "must_not": {"terms": {marks: list(false_match_marks(key))}}}
    }


def key_filter(target: str, key: str) -> Dsl:
    return {"term": {target: key}}


def _text_filter(key: str, layout: Layout) -> Dsl:
    clauses = _in_text(searched_spellings(key, layout.settings.options.lang), layout.groups)
    return {"bool": {"should": clauses}} if clauses else phrase_query(key, layout.groups)


def given_filters(options: FacetOptions, filters: dict[str, Dsl]) -> list[Dsl]:
    """What the selected and excluded keys ask for, given each key's filter."""
    groups = ([filters[key] for key in group] for group in options.selected)
    clauses = [one[0] if len(one) == 1 else {"bool": {"should": one}} for one in groups]
    if options.excluded:
        clauses.append({"bool": {"must_not": [filters[key] for key in options.excluded]}})
    return clauses


def _in_text(spellings: tuple[str, ...], groups: Sequence[FieldGroup]) -> list[Dsl]:
    if not groups:
        return []
    words, phrases = _words_and_phrases(spellings)
    # Lenient, because an index from before `unsearchable` may have a field without positions.
    phrase = {"type": "phrase", "lenient": True}
    clauses = [in_any_group(groups, one, phrase) for one in phrases]
    if words:
        clauses.append(in_any_group(groups, words, {"lenient": True}))
    return clauses


@lru_cache(maxsize=1 << 14)
def _words_and_phrases(spellings: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    """One clause finds any of the single words, which is cheaper than a phrase query for each."""
    words = [one for one in spellings if _ONE_WORD.fullmatch(one) and not is_unspaced(one)]
    return " ".join(words), tuple(one for one in spellings if one not in words)


def _searchable(layout: Layout) -> Sequence[FieldGroup]:
    if not (unsearchable := layout.settings.unsearchable):
        return layout.groups
    groups = (
        FieldGroup(tuple(name for name in names if name not in unsearchable), path)
        for names, path in layout.groups
    )
    return [group for group in groups if group.names]


def _with_all(field: str, marks: Sequence[str]) -> Dsl:
    return {"match": {field: {"query": " ".join(marks), "operator": "and"}}}
