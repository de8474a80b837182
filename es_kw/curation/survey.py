"""`es_kw.index_keywords`: what an index is about, what stands out in a part, what looks wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import islice
from typing import Any

import msgspec
import numpy as np

from es_kw.curation.period import Period
from es_kw.curation.suggestions import Suggestion, suggestions, template_keys
from es_kw.errors import NotEnrichedError
from es_kw.faceting.background import LEADING_PLACES
from es_kw.faceting.click import click_filter
from es_kw.faceting.from_hits import stored_keywords
from es_kw.faceting.junk import GENERIC
from es_kw.faceting.label_quality import label_traits
from es_kw.faceting.merging import merged
from es_kw.faceting.options import MAX_SIZE, FacetOptions, check_count, check_name
from es_kw.faceting.sample import Floats, Sample
from es_kw.faceting.screen import Screen
from es_kw.faceting.searches import is_partial, random_search
from es_kw.faceting.wording import wording
from es_kw.index.cluster import Cluster
from es_kw.index.indices import Index, describe
from es_kw.index.layout import Layout, shared_layout
from es_kw.index.overrides import SettingsOverrides
from es_kw.index.query import Dsl, Query, check_query, narrowed, searched_text, text_query
from es_kw.index.transport import AnyClient, as_client, path_of

DEFAULT_SIZE = 20
SAMPLE = 10_000  # The default of index.max_result_window.
COUNTED_PER_SHOWN = 2  # A sample's order is rough, so more keys are counted than shown.
MIN_LIFT = 1.2  # A key stands out if it is this many times as common as in the other documents.
UNSEEN = 0.5  # Added to a count that may be 0.


@dataclass(slots=True)
class IndexKeyword:
    key: str
    label: str
    doc_count: int  # The matches that a click on it keeps.
    index_count: int  # The same in the whole index.
    lift: float  # Its share of the matches over its share of the index.


@dataclass(slots=True)
class Survey:
    documents: int  # In the index.
    total: int  # Those that match the query and the time range.
    sampled: int  # Matches whose keywords were read.
    keywords: list[IndexKeyword]
    suggestions: list[Suggestion]
    partial: bool  # A shard failed or timed out.
    notes: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return dict(msgspec.to_builtins(self))


def index_keywords(
    client: AnyClient,
    index: str,
    query: Query = "",
    *,
    since: str | date | None = None,
    until: str | date | None = None,
    time_field: str | None = None,
    size: int = DEFAULT_SIZE,
    target: str | None = None,
) -> Survey:
    """The keys that most documents are about or, with a query or a time range, that stand out.

    The keys come from a random sample, and their counts are exact. Each suggestion's `rule` is a
    line for `curate(rules=...)`.
    """
    check_query(query)
    check_count("size", size, MAX_SIZE)
    check_name("target", target)
    check_name("time_field", time_field)
    cluster = Cluster(as_client(client))
    indices = describe(cluster, index)
    layout = shared_layout(index, SettingsOverrides(target=target), indices)
    if not layout.enriched:
        raise NotEnrichedError(index)
    part = text_query(query, layout.groups) if isinstance(query, str) else dict(query)
    if since is not None or until is not None:
        part = narrowed(part, [Period(since, until, time_field).filter(indices)])
    reader = _Reader(cluster, index, layout, _sample_size(indices))
    whole, documents = reader.sample({"match_all": {}})
    sample, total = (whole, documents) if "match_all" in part else reader.sample(part)
    screen = Screen(searched_text(query), FacetOptions(), layout.rules)
    templates = template_keys(whole) if whole.hits else {}
    if total < documents:
        scores = _standing_out(sample, total, whole, documents)
        keys = islice(_subjects(sample, scores, screen, templates), COUNTED_PER_SHOWN * size)
        found = _most_outstanding(reader, list(keys), part, total, documents)[:size]
    else:
        scores = sample.sum_by_term(sample.place < LEADING_PLACES) + sample.df / (sample.hits + 1)
        main = list(islice(_subjects(sample, scores, screen, templates), size))
        counts = reader.counts(part, main)
        found = [IndexKeyword(key, key, n, n, 1.0) for key, n in zip(main, counts, strict=True)]
    terms = [term for one in found if (term := sample.term_of(one.key)) is not None]
    for one, label in zip(found, sample.labels(terms), strict=True):
        one.label = layout.rules.labels.get(one.key, label)
    # Among a query's matches its own words would look like a template, so the whole is judged.
    suggested = suggestions(whole, templates, layout.rules)
    survey = Survey(documents, total, sample.hits, found, suggested, reader.is_partial)
    survey.notes += _notes(survey, min(total, reader.size))
    return survey


@dataclass
class _Reader:
    """Every search goes through the caller's name, so a filtered alias shows only its own."""

    cluster: Cluster
    name: str
    layout: Layout
    size: int
    is_partial: bool = False

    def sample(self, query: Dsl) -> tuple[Sample, int]:
        """The keywords of random matches, and the number of matches."""
        hits = self._search(random_search(self.layout, query, self.size))["hits"]
        settings = self.layout.settings
        stored = stored_keywords(hits["hits"], settings.target, settings.options.lang)
        return Sample(list(filter(None, merged(stored, self.layout.rules)))), hits["total"]["value"]

    def counts(self, query: Dsl, keys: Sequence[str]) -> list[int]:
        if not keys:
            return []
        filters = {"filters": {"filters": [click_filter(key, self.layout) for key in keys]}}
        answer = self._search({"size": 0, "query": query, "aggs": {"counts": filters}})
        return [one["doc_count"] for one in answer["aggregations"]["counts"]["buckets"]]

    def _search(self, body: Dsl) -> Any:
        answer = self.cluster.json("POST", path_of(self.name, "_search"), body)
        self.is_partial |= is_partial(answer)
        return answer


def _sample_size(indices: Sequence[Index]) -> int:
    windows = (int(one.settings.get("index.max_result_window", SAMPLE)) for one in indices)
    return min(SAMPLE, *windows)


def _subjects(
    sample: Sample, scores: Floats, screen: Screen, templates: dict[str, str]
) -> Iterator[str]:
    """The keys with a positive score, best first, without those that name no subject."""
    terms = np.flatnonzero(scores > 0)
    terms = terms[np.argsort(-scores[terms], kind="stable")]
    for term, language in zip(terms.tolist(), sample.languages(terms), strict=True):
        key = sample.keys[term]
        if key in templates or screen.is_blocked(key, language):
            continue
        label = label_traits([key], [language])
        is_empty = label["is_date"][0] or label["commonness"][0] >= GENERIC
        if not is_empty and screen.echoed(wording(key, language), language) is None:
            yield key


def divergence(inside: Floats, outside: Floats) -> Floats:
    """Kullback-Leibler divergence of two shares of documents; 0 unless the first stands out."""
    inside, outside = (np.clip(share, 1e-9, 1 - 1e-9) for share in (inside, outside))
    bits = inside * np.log2(inside / outside) + (1 - inside) * np.log2((1 - inside) / (1 - outside))
    return np.where(inside > MIN_LIFT * outside, bits, 0)


def _share_outside(in_index: Floats, inside: Floats, total: int, documents: int) -> Floats:
    return (np.maximum(in_index - inside, 0) + UNSEEN) / (documents - total + 2 * UNSEEN)


def _standing_out(sample: Sample, total: int, whole: Sample, documents: int) -> Floats:
    """For each key of the matches' sample, as far as the two samples tell."""
    terms = map(whole.term_of, sample.keys)
    in_whole = np.array([0 if term is None else whole.df[term] for term in terms])
    inside = sample.df / max(sample.hits, 1)
    in_index = in_whole * documents / max(whole.hits, 1)
    outside = _share_outside(in_index, inside * total, total, documents)
    return divergence(inside, outside) * (sample.df >= min(2, sample.hits))


def _most_outstanding(
    reader: _Reader, keys: list[str], part: Dsl, total: int, documents: int
) -> list[IndexKeyword]:
    counts, index_counts = reader.counts(part, keys), reader.counts({"match_all": {}}, keys)
    inside, in_index = np.array(counts, float), np.array(index_counts, float)
    scores = divergence(inside / max(total, 1), _share_outside(in_index, inside, total, documents))
    lifts = (inside / max(total, 1) * documents / np.maximum(in_index, 1)).round(2).tolist()
    return [
        IndexKeyword(keys[at], keys[at], counts[at], index_counts[at], lifts[at])
        for at in np.argsort(-scores, kind="stable").tolist()
        if scores[at] > 0
    ]


def _notes(survey: Survey, fetched: int) -> Iterator[str]:
    if survey.partial:
        yield "Some shards did not answer, so keywords and counts are incomplete."
    elif survey.sampled < fetched:
        yield (
            f"{fetched - survey.sampled:,} of {fetched:,} sampled documents have no keywords yet. "
            "Run es-kw reindex or es-kw watch."
        )
    if not survey.total:
        yield "No document matches."
    elif survey.sampled and not survey.keywords:
        yield "No keyword stands out."
