"""The kinds of key that are not worth a click, however well they would divide the hits."""

from typing import NamedTuple

import numpy as np

from es_kw.faceting.background import Usage
from es_kw.faceting.sample import Flags, Floats, Ints

NEARLY_ALL = 0.9  # A key in more of the hits than this does not narrow them.
BOILERPLATE = 0.5  # A key in more of the other documents than this is the site's, not the hits'.
GENERIC = 5.7  # The commonness of "people" and "information".
_ROUNDING = 0.005
# A key that keeps less of its worth than this is offered only where there is nothing better.
DOUBTFUL, LEAST_KEPT = 0.15, 0.001
FRAGMENT = 0.7  # The share of a word's hits that one phrase must have to stand for it.
MIN_ORIGINALS = 1.5  # Mentioners, with copies counted once.
PASSING_REPEATS = 1.5  # Occurrences in each hit, below which a key is named in passing.
MOSTLY = 0.5  # Of a word's uses.
ORDINARY = 3.5  # The commonness above which a word begins to be dull.
USUAL_SHARE = 0.005  # Of an index. Shares are compared by their logarithm above this one.

# The log-odds that a key is dull: a logistic regression on 1,940 model-labelled facets of news,
# blogs, two manuals and a software catalogue, with its weights then adjusted by reading the output.
DULLNESS = {
    "always": -1.7,  # The others weigh the rows of `dullness_signals`, in order.
    "mentioned": 2.1,
    "held": -1.3,
    "leading": -0.8,
    "modifies": -0.85,
    "company": 1.7,
    "is_steady": 1.0,
    "prominence": -0.7,
    "commonness": 0.3,
    "idea": 0.6,
    "role": 0.7,
    "proper": -0.3,
    "leads_no_hit": 0.5,
    "stands_alone": -0.5,
    "share_of_hits": 2.0,
    "as_common_elsewhere": 0.9,
    "is_steady_in_hits": 0.7,
    "pads_query": 1.5,
}
_WEIGHTS = np.array(list(DULLNESS.values()))
# A key keeps half its worth at these log-odds, and loses the rest this fast.
DULL, STEEPNESS = -1.0, 2.5
# A few short texts have few keys to choose from, so there a key may be this much duller.
LENIENCE = 0.7


class Evidence(NamedTuple):
    """Columns with an entry for each candidate."""

    label: dict[str, Floats]  # See `LabelTraits`.
    usage: Usage  # In the rest of the index.
    elsewhere: Floats  # The share of the documents outside the results that hold it.
    hits: int
    unseen: float  # The share of the matches that are not among the hits.
    has_long_texts: bool
    holders: Ints
    mentioners: Floats
    originals: Floats
    repeats: Floats  # Occurrences in each hit that holds it.
    leads: Floats  # Hits that have it among their first keys.
    prominence: Floats  # The mean weight of its place in the hits that hold it.
    in_one_phrase: Floats
    is_stray_name: Flags
    pads_query: Flags  # It is the query and an empty word: "steel industry" for "steel".
    is_steady: Flags  # Several hits have it, each as often.


class Faults(NamedTuple):
    """For each kind of junk but dullness, which candidates are of that kind."""

    is_in_nearly_all: Flags  # These four are never offered.
    is_boilerplate: Flags
    is_generic: Flags
    is_date: Flags
    is_stray_name: Flags  # These four are offered only for want of better.
    is_only_in_copies: Flags
    is_passing: Flags
    is_fragment: Flags


def faults_of(evidence: Evidence) -> Faults:
    label = evidence.label
    # Named once or so, and the subject of no hit: a poster, a source or a stock phrase.
    is_passing = (evidence.leads == 0) & (evidence.repeats < PASSING_REPEATS)
    is_concrete = (1 - label["is_phrase"]) * label["thing"] * (1 - label["proper"]) > MOSTLY
    return Faults(
        is_in_nearly_all=evidence.holders > NEARLY_ALL * evidence.hits,
        is_boilerplate=evidence.elsewhere > BOILERPLATE,
        is_generic=label["commonness"] > GENERIC - _ROUNDING,
        is_date=label["is_date"] > 0,
        is_stray_name=evidence.is_stray_name,
        is_only_in_copies=evidence.originals < MIN_ORIGINALS,
        is_passing=is_passing & evidence.has_long_texts & ~is_concrete,
        # "coffee" stands by itself elsewhere, even if these hits only name a coffee organisation.
        is_fragment=(evidence.in_one_phrase >= FRAGMENT) & (evidence.usage.in_one_phrase >= MOSTLY),
    )


def junk_factors(evidence: Evidence) -> Floats:
    """The share of its worth that each candidate keeps."""
    faults = faults_of(evidence)
    is_useless = (
        faults.is_in_nearly_all | faults.is_boilerplate | faults.is_generic | faults.is_date
    )
    is_doubtful = faults.is_stray_name | faults.is_only_in_copies | faults.is_passing
    odds = _WEIGHTS.dot(dullness_signals(evidence))
    odds -= LENIENCE * (1 - _strictness(evidence))
    kept: Floats = np.maximum(~is_doubtful / (1 + np.exp(STEEPNESS * (odds - DULL))), LEAST_KEPT)
    # Last, so that a fragment gives way to its phrase even where that is doubtful too.
    kept[faults.is_fragment] *= LEAST_KEPT
    kept[is_useless] = 0
    return kept


def _strictness(evidence: Evidence) -> float:
    """From 0 for a few short texts, to 1 for long texts or many matches."""
    return 1.0 if evidence.has_long_texts else evidence.unseen


def dullness_signals(evidence: Evidence) -> Floats:
    """A row for each of DULLNESS."""
    label, usage = evidence.label, evidence.usage
    is_word = 1 - label["is_phrase"]
    return np.array(
        [
            np.ones(len(is_word)),
            # The documents that have the key without being about it.
            np.log1p(np.maximum(usage.mentioned - usage.led, 0) / USUAL_SHARE),
            np.log1p(np.maximum(usage.held - usage.led, 0) / USUAL_SHARE),
            usage.leading,
            np.log1p(usage.modifies),
            usage.company,
            usage.is_steady,
            np.log(evidence.prominence),
            np.maximum(label["commonness"] - ORDINARY, 0),
            is_word * label["idea"],
            is_word * label["role"],
            label["proper"],
            evidence.leads == 0,
            evidence.holders / evidence.mentioners,
            evidence.mentioners * (_strictness(evidence) / evidence.hits),
            np.minimum(usage.mentioned * evidence.hits / evidence.mentioners, 1),
            evidence.is_steady,
            evidence.pads_query,
        ]
    )
