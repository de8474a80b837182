"""What the whole index says of a key: how common it is, how it is used, and what it comes with."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from es_kw.faceting.sample import Flags, Floats, Ints, Sample
from es_kw.languages.morphology import is_unspaced
from es_kw.stored import Stored

BACKGROUND_DOCUMENTS = 2000
MIN_MENTIONS = 3  # With fewer, a key's share of the sample is noise.
LEADING_PLACES = 3  # A document is about its first few keys.
# A template's keys are in at least this share, and this number, of the sampled documents.
TEMPLATE_SHARE, TEMPLATE_HOLDERS = 0.008, 6
MAX_COMPARED_KEYS = 300
STEADY_VARIANCE = 0.25  # Of a key's counts, over their mean. A subject's is near 1 or above.
UNSEEN_DOCUMENTS = 3  # Added to the whole when a share is taken, so that a few cannot make it high.


class Usage(NamedTuple):
    """Columns with an entry for each key. A document mentions it if one of its keys contains it."""

    held: Floats  # These three are shares of the documents.
    led: Floats  # It is among their first keys.
    mentioned: Floats
    leading: Floats  # The share of its mentions that are in a document's first keys.
    modifies: Floats  # The number of longer keys that begin with it, as "wheat export" does.
    in_one_phrase: Floats  # The most of its mentions that one longer key has; 1 if unknown.
    company: Floats  # The highest Jaccard index of its holders with those of an unrelated key.
    is_steady: Floats  # 1 if it is common, and as frequent in each of its holders.


class Background(NamedTuple):
    documents: int  # In the index.
    rows: dict[str, int]  # Each key's row of `table`. Row 0 stands for the other keys.
    table: Floats

    def usage(self, keys: Sequence[str], holders: Ints, mentioners: Floats) -> Usage:
        """Apart from the hits, whose own subjects would look like a template in a small index."""
        rows = np.fromiter(map(self.rows.get, keys, repeat(0)), np.intp, len(keys))
        usage, documents = Usage(*self.table[rows].T), max(self.documents, 1)
        held = np.maximum(usage.held - holders / documents, 0)
        is_widespread = held >= TEMPLATE_SHARE / 2
        return usage._replace(
            held=held,
            mentioned=np.maximum(usage.mentioned - mentioners / documents, held),
            company=usage.company * is_widespread,
            is_steady=usage.is_steady * is_widespread,
        )


_UNKNOWN = {"leading": 1 / UNSEEN_DOCUMENTS, "in_one_phrase": 1.0}
_RARE_KEY = np.array([[_UNKNOWN.get(name, 0.0) for name in Usage._fields]])
NO_BACKGROUND = Background(0, {}, _RARE_KEY)


def background_of(documents: Sequence[Stored], total: int) -> Background:
    """From a random sample of an index of `total` documents."""
    sample = Sample(documents)
    parts = {key: _parts(key) for key in sample.keys}
    within = {key: (key, *first, *last) for key, (first, last) in parts.items()}

    def mentions(places: int | None) -> Counter[str]:
        each = (set().union(*map(within.__getitem__, one.keys[:places])) for one in documents)
        return Counter(chain.from_iterable(each))

    mentioned = mentions(None)
    terms = np.flatnonzero([mentioned[key] >= MIN_MENTIONS for key in sample.keys])
    if not len(terms):
        return NO_BACKGROUND._replace(documents=total)
    keys = [sample.keys[term] for term in terms.tolist()]

    def column(counts: Counter[str]) -> Floats:
        return np.fromiter(map(counts.__getitem__, keys), np.float64)

    in_phrase: Counter[str] = Counter()
    for (first, last), holders in zip(parts.values(), sample.df.tolist(), strict=True):
        for word in (*first, *last):
            in_phrase[word] = max(in_phrase[word], holders)
    bound = (column(in_phrase) + UNSEEN_DOCUMENTS) / (column(mentioned) + UNSEEN_DOCUMENTS)
    is_common = sample.df >= max(TEMPLATE_SHARE * sample.hits, TEMPLATE_HOLDERS)
    repeats = sample.sum_by_term(sample.tf)[terms] / sample.df[terms]
    usage = Usage(
        held=sample.df[terms] / sample.hits,
        led=sample.sum_by_term(sample.place < LEADING_PLACES)[terms] / sample.hits,
        mentioned=column(mentioned) / sample.hits,
        leading=(column(mentions(LEADING_PLACES)) + 1) / (column(mentioned) + UNSEEN_DOCUMENTS),
        modifies=column(Counter(word for first, _ in parts.values() for word in first)),
        in_one_phrase=np.where([" " in key for key in keys], 1, bound),
        company=_company(sample, np.flatnonzero(is_common))[terms],
        is_steady=(is_common[terms] & is_steady(sample, terms, repeats)).astype(np.float64),
    )
    rows = {key: row for row, key in enumerate(keys, 1)}
    return Background(total, rows, np.vstack([_RARE_KEY, np.column_stack(usage)]))


def _parts(key: str) -> tuple[Sequence[str], Sequence[str]]:
    """The shorter keys that it may contain: those before its end, and those at its end."""
    if is_unspaced(key):
        return [key[:at] for at in range(2, len(key))], [key[at:] for at in range(1, len(key) - 1)]
    *first, last = key.split(" ")
    return first, [last] if first else []


def is_steady(sample: Sample, terms: Ints, mean: Floats) -> Flags:
    """A subject comes up once in one text and ten times in another; a template always as often."""
    if not sample.has_long_texts:
        return np.zeros(len(terms), np.bool_)
    variance = sample.sum_by_term(sample.tf**2)[terms] / sample.df[terms] - mean**2
    return np.asarray(variance < STEADY_VARIANCE * mean)


def _company(sample: Sample, common: Ints) -> Floats:
    """For each key of the sample; 0 unless it is one of the commonest."""
    terms = common[np.argsort(-sample.df[common], kind="stable")[:MAX_COMPARED_KEYS]]
    both, df = sample.shared_holders(terms), sample.df[terms]
    keys = [sample.keys[term] for term in terms.tolist()]
    contains = np.array([part in key for key in keys for part in keys], bool).reshape(both.shape)
    jaccard = both * ~(contains | contains.T) / (df + df[:, np.newaxis] - both + UNSEEN_DOCUMENTS)
    company = np.zeros(len(sample.keys))
    company[terms] = jaccard.max(axis=1, initial=0)
    return company
