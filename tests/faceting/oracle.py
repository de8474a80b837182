"""Yokoi's formulas one by one, on dense matrices. A hit is a dict of key to count."""

import math

import numpy as np

from es_kw.keywords.types import Keyword
from es_kw.stored import pack


def as_hit(counts, labels=None, language=None):
    """A search hit whose doc values hold these keys, or these keys once each."""
    counts = counts if isinstance(counts, dict) else dict.fromkeys(counts, 1)
    keywords = [Keyword(key, (labels or {}).get(key, key), 1.0, n) for key, n in counts.items()]
    return {"fields": {"keywords_meta": [pack(keywords, "hash", language)[1]]}}


def cosine(a, b):
    dot = sum(a[key] * b[key] for key in a.keys() & b.keys())
    return dot / math.hypot(*a.values()) / math.hypot(*b.values())


def dice(a, b):
    return 2 * len(a.keys() & b.keys()) / (len(a) + len(b))


def jaccard(a, b):
    return len(a.keys() & b.keys()) / len(a.keys() | b.keys())


SIMILARITIES = {"cosine": cosine, "dice": dice, "jaccard": jaccard}


def supermatrix(hits, keys, prior, similarity):
    """S, or plain ANP's S if `similarity` is None."""
    u = np.array([[hit.get(key, 0) / sum(hit.values()) for hit in hits] for key in keys])
    p_w = [sum(u[w, d] * prior[d] for d in range(len(hits))) for w in range(len(keys))]
    v = np.array(
        [[u[w, d] * prior[d] / p_w[w] for w in range(len(keys))] for d in range(len(hits))]
    )
    if similarity is None:
        return np.block([[np.zeros((len(hits),) * 2), v], [u, np.zeros((len(keys),) * 2)]])
    co = np.array([[sum(a in hit and b in hit for hit in hits) for b in keys] for a in keys])
    w = co / co.sum(axis=1, keepdims=True)
    np.fill_diagonal(w, 1)
    sim = np.array([[SIMILARITIES[similarity](a, b) for b in hits] for a in hits])
    return np.block([[sim / sim.sum(axis=1, keepdims=True), v], [u, w]])


def principal(hits, similarity="cosine", weights=None):
    """The weights of connected hits and of their keys, each adding up to 1."""
    keys = sorted(set().union(*hits))
    weights = np.ones(len(hits)) if weights is None else np.array(weights)
    values, vectors = np.linalg.eig(supermatrix(hits, keys, weights / weights.sum(), similarity))
    vector = vectors[:, values.real.argmax()].real
    of_hits, of_keys = vector[: len(hits)], vector[len(hits) :]
    return list(of_hits / of_hits.sum()), dict(zip(keys, of_keys / of_keys.sum(), strict=True))
