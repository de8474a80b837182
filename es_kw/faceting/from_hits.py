"""Facets for hits that have already been fetched. No request is sent from here."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from es_kw.curation.rules import NO_RULES, Rules
from es_kw.errors import TooLargeError, UsageError
from es_kw.faceting.candidates import Context
from es_kw.faceting.click import held_filter
from es_kw.faceting.explain import explained
from es_kw.faceting.merging import merged
from es_kw.faceting.offer import Offer
from es_kw.faceting.options import MAX_HITS, FacetOptions, check_name
from es_kw.faceting.result import Facets
from es_kw.fields import field_values
from es_kw.index.query import Query, check_query, searched_text
from es_kw.languages import profile_for
from es_kw.options import REVISION, Options
from es_kw.settings import DEFAULT_TARGET
from es_kw.stored import Stored, stored_in_hit

Hit = Mapping[str, Any]


def facets_from_hits(
    hits: Sequence[Hit],
    query: Query = "",
    *,
    total: int | None = None,
    target: str = DEFAULT_TARGET,
    lang: str = "auto",
    rules: Rules = NO_RULES,
    **options: Any,
) -> Facets:
    """Facets for `response["hits"]["hits"]` of a search that included `search_fragment()`.

    The index's text fields are not known here, so a bucket's filter is a term query on its key.
    Counts cover these hits alone, so they are exact only if `total` says that there are no others.
    `rules` are the index's, as in `curate(client, index).rules`.
    `options` are the fields of `FacetOptions`, as in `facets`.
    """
    check_query(query)
    check_name("target", target or "")
    if not isinstance(hits, list | tuple) or not all(isinstance(hit, Mapping) for hit in hits):
        raise UsageError('hits must be a list of hits: pass response["hits"]["hits"].')
    if len(hits) > MAX_HITS:
        raise TooLargeError(f"Pass the top {MAX_HITS} hits at most, not {len(hits):,}.")
    if total is not None and not (type(total) is int and total >= len(hits)):
        raise UsageError('total must count all the matches: response["hits"]["total"]["value"].')
    if not isinstance(rules, Rules):
        raise UsageError(f"rules must be es_kw.curate(client, index).rules, not {rules!r:.60}.")
    chosen = FacetOptions.given(options)
    stored = merged(stored_keywords(hits, target, Options(lang=lang).lang, upgrade=False), rules)
    distinct = _first_of_each_group(hits, stored, chosen.group_by) if chosen.group_by else stored
    context = Context(searched_text(query), len(hits), rules=rules)
    offer = Offer(distinct, context, chosen, only_held=True)
    held = Counter(key for one in stored if one for key in one.keys)
    for key in chosen.given_keys:
        held[key] = held[rules.main_key(key)]
    unenriched = stored.count(None)
    facets = Facets(
        total=total or len(hits),
        sampled=len(hits) - unenriched,
        buckets=offer.buckets(held, partial(held_filter, target, rules)),
        unenriched=unenriched,
        exact=total == len(hits),
        partial=False,
        hit_weights=offer.hit_weights,
    )
    facets = explained(facets, offer, held)
    facets.note_unread(stored)
    return facets


def stored_keywords(
    hits: Sequence[Hit], target: str, lang: str, *, upgrade: bool = True
) -> list[Stored | None]:
    """Each hit's keywords; None if it has none. `lang` stands in where none is stored.

    With `upgrade`, hits of an older revision take the newer hits' spelling of a key.
    """
    found = [stored_in_hit(hit, target) for hit in hits]
    if all(not one or one.revision >= REVISION for one in found):
        return found
    language = profile_for(lang).code
    newer = {key for one in found if one and one.revision >= REVISION for key in one.keys}
    return [
        _upgraded(one, language, newer if upgrade else set())
        if one and one.revision < REVISION
        else one
        for one in found
    ]


def _upgraded(stored: Stored, language: str, newer_keys: set[str]) -> Stored:
    if not newer_keys:
        return replace(stored, language=language)
    from es_kw.keywords.keys import current_keys  # Loads the extractor.

    entries: dict[str, tuple[int, str]] = {}
    for key, count, label in zip(stored.keys, stored.counts, stored.labels, strict=True):
        shared = (one for one in current_keys(key, language) if one in newer_keys)
        entries.setdefault(next(shared, key), (count, label or key))
    counts, labels = [one[0] for one in entries.values()], [one[1] for one in entries.values()]
    return replace(stored, keys=list(entries), counts=counts, labels=labels, language=language)


def _first_of_each_group(
    hits: Sequence[Hit], stored: Sequence[Stored | None], field: str
) -> list[Stored | None]:
    groups = [
        tuple(
            field_values(hit.get("fields", {}), field)
            or field_values(hit.get("_source", {}), field)
        )
        for hit in hits
    ]
    if hits and not any(groups):
        raise UsageError(f"No hit has the field '{field}' to group by. Fetch it with the hits.")
    first: dict[tuple[str, ...], int] = {}
    return [
        one if not group or first.setdefault(group, at) == at else None
        for at, (group, one) in enumerate(zip(groups, stored, strict=True))
    ]
