"""From a ranking to facets that narrow the results and cover their different subjects."""

from collections.abc import Callable, Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from es_kw.faceting.appeal import appeal
from es_kw.faceting.options import FacetOptions
from es_kw.faceting.sample import Floats, Ints, Sample
from es_kw.faceting.subjects import subject_fit
from es_kw.faceting.wording import Wording, blocker, wording

NEARLY_ALL = 0.9  # A key in more of the hits than this does not narrow them.
BOILERPLATE = 0.5  # A key in more of the other documents than this is the site's, not the hits'.
TEMPLATE_SHARE, TEMPLATE = 0.015, 0.25  # In that many, one that may be a template is worth this.
COVERED = 0.05  # What a key still gains from the hits that another serves better.
# A key's worth is a product; these weigh the logarithms of its factors.
PLACE = 0.6  # In the ranking, from 1 at the top to 0.
REPEATS = 0.18  # Occurrences in each hit that holds it.
HOLDERS, MENTIONERS = 0.15, -0.1  # A click keeps the hits that hold it, not all that mention it.
COMMON_IN_INDEX = -1.5
AS_COMMON_ELSEWHERE = -0.4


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
) -> Iterator[int]:
    """The terms to offer beside the selected keys, best first."""
    screen = _Screen(sample.keys, context, options)
    # Rounded, so that equal scores are not ordered by rounding error.
    ranked = np.argsort(-scores.round(12), kind="stable")
    if options.raw:
        return filter(screen.allows, ranked.tolist())
    df = sample.df[ranked]
    narrowing = ranked[(df > 1) & (df <= NEARLY_ALL * sample.hits)]
    return _covering(sample, narrowing, prior, context, screen.admit)


class _Screen:
    """Keeps out what is selected or blocked, an echo of the query, and a repeat."""

    def __init__(self, keys: list[str], context: Context, options: FacetOptions) -> None:
        self._keys = keys
        self._lang = context.lang
        self._selected = options.selected
        self._is_blocked = blocker(tuple(options.block), context.lang)
        asked = [context.query, *options.selected]
        self._asked = [wording(text, context.lang) for text in {*asked, " ".join(asked)}]
        self._admitted: list[Wording] = []

    def allows(self, term: int) -> bool:
        key = self._keys[term]
        return key not in self._selected and not self._is_blocked(wording(key, self._lang))

    def admit(self, term: int) -> bool:
        # "export licence" narrows the query "export", but beside the facet "export" it repeats.
        words = wording(self._keys[term], self._lang)
        is_said = any(one.covers(words) for one in self._asked + self._admitted)
        if is_said or any(map(words.holds, self._admitted)) or not self.allows(term):
            return False
        self._admitted.append(words)
        return True


def _covering(
    sample: Sample, terms: Ints, prior: Floats, context: Context, admit: Callable[[int], bool]
) -> Iterator[int]:
    """Again and again, the term that most improves how well the hits' subjects are served."""
    if not len(terms):
        return
    keys = [sample.keys[term] for term in terms.tolist()]
    fit, mentioned = subject_fit(sample, terms)
    worth = _support(sample, terms, mentioned)
    worth *= _distinctness(sample, terms, keys, context)
    worth *= [appeal(key, context.lang) for key in keys]
    gains = fit * worth[:, np.newaxis]
    floor = COVERED * gains.dot(prior)
    while True:
        totals = gains.dot(prior) + floor
        if not totals[best := totals.argmax()]:
            return
        if admit(term := int(terms[best])):
            yield term
            gains = np.maximum(gains - gains[best], 0)
        gains[best] = floor[best] = 0


def _support(sample: Sample, terms: Ints, mentioned: Floats) -> Floats:
    """`terms` are in ranked order. Places count, not scores: an eigenvector can be very peaked."""
    df = sample.df[terms]
    place = 1 - np.arange(len(terms)) / len(terms)
    repeats = sample.sum_by_term(sample.tf)[terms] / df
    support: Floats = np.exp(PLACE * place) * repeats**REPEATS * df**HOLDERS * mentioned**MENTIONERS
    return support


def _distinctness(sample: Sample, terms: Ints, keys: list[str], context: Context) -> Floats:
    """Less for a key that is common in the index, and least for the site's boilerplate."""
    documents, shares = context.background
    overall = np.array([shares.get(key, 0.0) for key in keys])
    distinctness: Floats = np.exp(COMMON_IN_INDEX * overall)
    if documents > 2 * context.total:  # Otherwise too few are left to compare with.
        here = sample.df[terms] / sample.hits
        others = documents - context.total
        elsewhere = np.maximum(overall * documents - here * context.total, 0) / others
        distinctness *= np.exp(AS_COMMON_ELSEWHERE * np.minimum(elsewhere / here, 1))
        distinctness[(elsewhere > TEMPLATE_SHARE) & _is_steady(sample, terms)] *= TEMPLATE
        distinctness[elsewhere > BOILERPLATE] = 0
    return distinctness


def _is_steady(sample: Sample, terms: Ints) -> NDArray[np.bool_]:
    """A subject comes up once in one hit and ten times in another; a template always as often."""
    df = sample.df[terms]
    mean = sample.sum_by_term(sample.tf)[terms] / df
    variance = sample.sum_by_term(sample.tf**2)[terms] / df - mean**2
    counts_vary = sample.tf.mean() > 1.5  # In titles and snippets, everything occurs once.
    return np.asarray((variance < 0.2 * mean) & (df > 3) & counts_vary)
