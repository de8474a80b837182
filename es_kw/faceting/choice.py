"""From a ranking to facets that narrow the results and cover their different subjects."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from es_kw.faceting.options import FacetOptions
from es_kw.faceting.sample import Floats, Ints, Sample
from es_kw.faceting.wording import Wording, wording

NEARLY_ALL = 0.9  # A key in more of the hits than this does not narrow them.
COVERED = 0.3  # What a hit is still worth once a facet covers it.


class Background(NamedTuple):
    """The whole index: its size, and the share of it that holds each of its commonest keys."""

    documents: int = 0
    shares: Mapping[str, float] = MappingProxyType({})


class Context(NamedTuple):
    """What is known beside the hits."""

    query: str
    lang: str
    total: int
    background: Background = Background()


def choose(
    sample: Sample, scores: Floats, prior: Floats, context: Context, options: FacetOptions
) -> list[int]:
    """The terms that fill the places which the selected keys leave."""
    places = max(0, options.size - len(options.selected))
    blocked = [wording(text, context.lang) for text in options.block]

    def barred(key: str) -> bool:
        return key in options.selected or any(map(wording(key, context.lang).holds, blocked))

    if options.raw:
        order = np.argsort(-scores.round(12), kind="stable").tolist()
        return [term for term in order if not barred(sample.keys[term])][:places]
    terms = np.flatnonzero((sample.df > 1) & (sample.df <= NEARLY_ALL * sample.hits))
    holds = _holders(sample, terms)
    worth = scores[terms] / sample.df[terms]
    if context.total * 2 < context.background.documents:
        shares = np.array([context.background.shares.get(sample.keys[t], 0) for t in terms])
        worth *= (1 - 1.5 * shares * sample.hits / sample.df[terms]).clip(min=0.1) * (shares < 0.6)
    uncovered = np.ones(sample.hits)
    query = wording(" ".join([context.query, *options.selected]), context.lang)
    chosen: list[int] = []
    taken: list[Wording] = []
    while len(chosen) < places and worth.any():
        best = (worth * holds.dot(uncovered)).argmax()
        worth[best] = 0
        key = sample.keys[terms[best]]
        words = wording(key, context.lang)
        if (
            barred(key)
            or query.holds(words)
            or any(words.holds(o) or o.holds(words) for o in taken)
        ):
            continue
        chosen.append(int(terms[best]))
        taken.append(words)
        uncovered *= 1 - (1 - COVERED) * holds[best]
    return chosen


def _holders(sample: Sample, terms: Ints) -> Floats:
    row = np.full(len(sample.keys), len(terms))
    row[terms] = np.arange(len(terms))
    holds = np.zeros((len(terms) + 1, sample.hits))
    holds[row[sample.term], sample.hit] = 1
    return holds[:-1]
