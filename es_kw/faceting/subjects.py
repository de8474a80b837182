"""How well a key would serve each hit's subject, with no subjects given.

A hit's subject is taken to be the fuzzy set of the hits that are like it.
"""

import numpy as np

from es_kw.faceting.sample import Floats, Ints, Sample, Table, cosines, row_products

TELLING_KEYS = 10  # A hit's later keys add work and no accuracy.


def subject_fit(sample: Sample, terms: Ints, keys: list[str]) -> tuple[Floats, Floats]:
    """Each term's F1 against each hit's subject, and the number of hits that mention each term."""
    # Words, because "soft wheat" and "wheat export" are alike, and both mention "wheat".
    words = Table([" ".join(its[:TELLING_KEYS]).split(" ") for its in sample.keys_by_hit])
    row_of_entry, has_word = words.holders(np.flatnonzero(words.df > 1))
    row_of_entry = np.append(row_of_entry, -1)

    def hits_with(wanted: list[str]) -> Floats:
        return has_word[row_of_entry[[words.first_entry.get(word, -1) for word in wanted]]]

    has_first = hits_with([key.partition(" ")[0] for key in keys])
    has_last = hits_with([key.rpartition(" ")[2] for key in keys])
    mentions = np.maximum(has_first * has_last, sample.holders(terms)[1][:-1])
    mentioned = mentions.sum(axis=1)
    alike = _likeness(has_word)
    sizes = np.add.outer(mentioned, alike.sum(axis=1))
    return 2 * row_products(mentions, alike) / sizes, mentioned


def _likeness(has_word: Floats) -> Floats:
    """The cosine between each two hits, over the words that several share, weighted by idf."""
    df = has_word.sum(axis=1)
    vectors = has_word.T * ((df > 1) * np.log(has_word.shape[1] / np.maximum(df, 1)))
    return cosines(row_products(vectors, vectors))
