"""The keys that could be facets, and what is known of each before it is counted."""

from typing import NamedTuple

import numpy as np

from es_kw.curation.rules import NO_RULES, Rules
from es_kw.faceting.background import LEADING_PLACES, NO_BACKGROUND, Background, is_steady
from es_kw.faceting.junk import Evidence, junk_factors
from es_kw.faceting.label_quality import COMMON, label_traits
from es_kw.faceting.names import stray_names
from es_kw.faceting.padding import padded_queries
from es_kw.faceting.ranking import Ranking
from es_kw.faceting.sample import Floats, Ints, Sample
from es_kw.faceting.subjects import copies, likeness, mentions

MAX_CANDIDATES = 600
HALF_WEIGHT_PLACE = 6  # A hit's key in this place says half as much of its subject as the first.
STEADY_HOLDERS = 4  # In fewer hits, equal counts are chance.
RARE_SHARE = 0.001  # Stands for the share of the index that holds a key which the sample lacks.
UNKNOWN = 0.5  # Added to a count that may be 0, before its logarithm is taken.

SIGNALS = (
    "rank",  # Its place in the ranking of the candidates, from 1 at the top to 0.
    "holders",  # These five are logarithms.
    "mentioners",
    "repeats",  # Occurrences in each hit that holds it.
    "leads",  # Hits that have it among their first keys.
    "prominence",  # The mean weight of its place in the hits that hold it.
    "in_one_phrase",
    "commonness",
    "is_phrase",
    "thing",
    "proper",
    "not_a_noun",
    "held_in_index",  # These two are logarithms of shares.
    "leads_in_index",
    "as_common_elsewhere",
    "long_mentioners",  # These two are 0 for titles and snippets.
    "long_proper",
    # The next are multiplied by the share of the matches that are not among the hits.
    "unseen_mentioners",
    "unseen_leads_in_index",
    "unseen_phrase",
    "unseen_thing",
)


class Context(NamedTuple):
    """What is known beside the hits."""

    query: str
    total: int
    background: Background = NO_BACKGROUND
    rules: Rules = NO_RULES


class Candidates(NamedTuple):
    terms: Ints
    keys: list[str]
    languages: list[str | None]
    signals: Floats  # A row for each of SIGNALS.
    junk: Floats  # The share of its worth that each keeps: 1 if nothing is wrong with it.
    mentioned: Floats  # A row for each candidate: 1 for the hits that mention it.
    alike: Floats  # Between each two hits.
    prior: Floats  # p(hit), shared between copies.
    centrality: Floats  # The ranking's weight of each hit, over its prior.
    evidence: Evidence


def find_candidates(
    sample: Sample, ranking: Ranking, prior: Floats, context: Context
) -> Candidates | None:
    """The best ranked of the keys that several hits mention; None if there is none."""
    place_weights = HALF_WEIGHT_PLACE / (HALF_WEIGHT_PLACE + sample.place)
    found = mentions(sample, place_weights)
    rows = ranking.best_first(found.terms)[:MAX_CANDIDATES]
    if not len(rows):
        return None
    terms, mentioned = found.terms[rows], found.hits[rows]
    keys, languages = [sample.keys[term] for term in terms.tolist()], sample.languages(terms)
    originality = 1 / copies(sample.hit, sample.term, sample.lengths, len(sample.keys))
    holders = sample.df[terms]
    repeats = sample.sum_by_term(sample.tf)[terms] / holders
    mentioners, in_one_phrase = mentioned.sum(axis=1), found.in_one_phrase[rows]
    usage = context.background.usage(keys, holders, mentioners)
    label = label_traits(keys, languages)
    unseen = max(0, 1 - sample.hits / context.total)
    evidence = Evidence(
        label=label,
        unseen=unseen,
        hits=sample.hits,
        holders=holders,
        mentioners=mentioners,
        originals=mentioned.dot(originality),
        repeats=repeats,
        leads=sample.sum_by_term(sample.place < LEADING_PLACES)[terms],
        prominence=sample.sum_by_term(place_weights)[terms] / holders,
        in_one_phrase=in_one_phrase,
        usage=usage,
        elsewhere=_elsewhere(usage.held, holders, sample.hits, context),
        is_stray_name=stray_names(sample, keys, repeats, label["commonness"], in_one_phrase),
        pads_query=padded_queries(context.query, keys, languages),
        is_steady=is_steady(sample, terms, repeats) & (holders >= STEADY_HOLDERS),
        has_long_texts=sample.has_long_texts,
    )
    shared_prior = prior * originality
    return Candidates(
        terms,
        keys,
        languages,
        _signals(evidence),
        junk_factors(evidence),
        mentioned,
        likeness(found.words),
        shared_prior / shared_prior.sum(),
        ranking.hits / prior,
        evidence,
    )


def _elsewhere(held: Floats, holders: Ints, hits: int, context: Context) -> Floats:
    """The share of the documents outside the results that hold each key."""
    documents = context.background.documents
    if documents <= 2 * context.total:  # Too few are left to compare with.
        return np.zeros(len(held))
    in_other_matches = holders * (context.total / hits - 1)
    return np.maximum(held * documents - in_other_matches, 0) / (documents - context.total)


def _signals(evidence: Evidence) -> Floats:
    label, count, unseen = evidence.label, len(evidence.holders), evidence.unseen
    mentioners = np.log(evidence.mentioners)
    leads_in_index = np.log1p(evidence.usage.led / RARE_SHARE)
    return np.array(
        [
            1 - np.arange(count) / count,
            np.log(evidence.holders),
            mentioners,
            np.log(evidence.repeats),
            np.log(evidence.leads + UNKNOWN),
            np.log(evidence.prominence),
            evidence.in_one_phrase,
            np.maximum(label["commonness"] - COMMON, 0),
            label["is_phrase"],
            label["thing"],
            label["proper"],
            label["not_a_noun"],
            np.log1p(evidence.usage.held / RARE_SHARE),
            leads_in_index,
            np.minimum(evidence.elsewhere * evidence.hits / evidence.holders, 1),
            evidence.has_long_texts * mentioners,
            evidence.has_long_texts * label["proper"],
            unseen * mentioners,
            unseen * leads_in_index,
            unseen * label["is_phrase"],
            unseen * label["thing"],
        ]
    )
