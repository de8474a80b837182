"""Facets for hits that have already been fetched. No request is sent from here."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from es_kw.errors import TooLargeError, UsageError
from es_kw.faceting.choice import Context, choose
from es_kw.faceting.options import MAX_HITS, FacetOptions
from es_kw.faceting.ranking import rank
from es_kw.faceting.result import Bucket, Facets
from es_kw.faceting.sample import Floats, Sample
from es_kw.index.query import Query, check_query, text_of
from es_kw.options import Options
from es_kw.settings import DEFAULT_TARGET
from es_kw.stored import Stored, meta_field, unpack

Hit = Mapping[str, Any]


def facets_from_hits(
    hits: Sequence[Hit],
    query: Query = "",
    *,
    total: int | None = None,
    target: str = DEFAULT_TARGET,
    lang: str = "auto",
    **options: Any,
) -> Facets:
    """Facets for `response["hits"]["hits"]` of a search that included `search_fragment()`.

    Counts cover these hits alone, so they are exact only if `total` says that there are no others.
    `options` are the fields of `FacetOptions`, as in `facets`.
    """
    check_query(query)
    if not isinstance(hits, list | tuple) or not all(isinstance(hit, Mapping) for hit in hits):
        raise UsageError('hits must be a list of hits: pass response["hits"]["hits"].')
    if len(hits) > MAX_HITS:
        raise TooLargeError(f"Pass the top {MAX_HITS} hits at most, not {len(hits):,}.")
    if total is not None and not (isinstance(total, int) and total >= len(hits)):
        raise UsageError('total must count all the matches: response["hits"]["total"]["value"].')
    context = Context(text_of(query), Options(lang=lang).lang, total or len(hits))
    result = summarise(stored_keywords(hits, target), context, FacetOptions(**options), target)
    return replace(result, exact=total == len(hits))


def stored_keywords(hits: Sequence[Hit], target: str) -> list[Stored | None]:
    """Each hit's packed field, from its doc values or its source; None if it has none."""
    field = meta_field(target)
    values = [hit.get("fields", {}).get(field) or hit.get("_source", {}).get(field) for hit in hits]
    return [unpack(value[0] if value and isinstance(value, list) else value) for value in values]


def summarise(
    hits: Sequence[Stored | None],
    context: Context,
    options: FacetOptions,
    target: str,
    spares: int = 0,
) -> Facets:
    """Rank the keys and choose `size` of them, and `spares` more. Counts cover these hits."""
    weights = hit_weights(options.weights, len(hits))
    used = {at: hit for at, hit in enumerate(hits) if hit and hit.keys and weights[at]}
    ranks = list(used)
    sample = Sample(list(used.values()))
    prior = weights[ranks] / weights[ranks].sum()
    ranking = rank(sample, prior, options.method, options.similarity)
    weight_by_rank = np.zeros(len(hits))
    weight_by_rank[ranks] = ranking.hits

    held = [sample.keys.index(key) for key in options.selected if key in sample.first_entry]
    places = max(0, options.size - len(options.selected)) + spares
    terms = [*held, *islice(choose(sample, ranking.terms, prior, context, options), places)]
    # A selected key is returned even if no hit holds it, or it could not be undone.
    found = {key: (key, 0.0, 0) for key in options.selected}
    for term, label in zip(terms, sample.labels(terms), strict=True):
        found[sample.keys[term]] = label, float(ranking.terms[term]), int(sample.df[term])
    unenriched = sum(hit is None for hit in hits)
    return Facets(
        total=context.total,
        sampled=len(hits) - unenriched,
        buckets=[
            Bucket(
                key, label, score, count, count, key in options.selected, key_filter(target, key)
            )
            for key, (label, score, count) in found.items()
        ],
        unenriched=unenriched,
        exact=False,
        partial=False,
        hit_weights=weight_by_rank.tolist(),
    )


def key_filter(target: str, key: str) -> dict[str, Any]:
    return {"term": {target: key}}


def hit_weights(weights: str | Iterable[float], hits: int) -> Floats:
    """p(d) up to a factor. By rank it falls as in DCG: the 50th hit counts a sixth of the first."""
    if isinstance(weights, str):
        return 1 / np.log2(np.arange(2, hits + 2)) if weights == "rank" else np.ones(hits)
    try:
        given = np.fromiter(weights, np.float64)
    except (TypeError, ValueError):
        given = np.array([np.nan])
    if len(given) != hits or not np.isfinite(given).all() or (given < 0).any():
        raise UsageError(
            f'weights must be "uniform", "rank" or {hits} numbers, one a hit and none negative.'
        )
    if hits and not given.any():
        raise UsageError("weights are all 0; at least one hit must count.")
    return (given / float(given.max(initial=0))).round(15)  # Smaller ones could underflow.
