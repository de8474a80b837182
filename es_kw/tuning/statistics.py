"""What tagged documents say about each tag: how often it is given, and which words go with it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from es_kw.jit import Array
from es_kw.tagging.candidates import CUES_PER_DOCUMENT
from es_kw.tagging.model import CUE, LINK, TAG_COUNTS

_LEAST_DOCUMENTS_OF_A_CUE = 2
_MOST_SHARE_OF_A_CUE = 0.7  # Of the documents. A commoner word says little, and has many links.
_LINKS_PER_CUE = 16
_MOST_CUES = 100_000


class Observations(NamedTuple):
    """Matrices with a row for each document."""

    given: csr_array  # A column for each tag.
    mentioned: csr_array
    stem_counts: csr_array  # A column for each of `stems`.
    stems: Array


def matrix_of(columns: Sequence[Array], width: int, values: Array | None = None) -> csr_array:
    """A row for each array of columns. The values are ones unless given."""
    flat, ends = np.concatenate(columns), np.cumsum([0, *map(len, columns)])
    values = np.ones(len(flat), np.float32) if values is None else values
    return csr_array((values, flat, ends), shape=(len(columns), width))


def statistics_of(seen: Observations, rows: Array) -> tuple[Array, Array, Array]:
    """The tag counts, cues and links of a model of these documents."""
    given, mentioned = seen.given[rows], seen.mentioned[rows]
    counts = np.zeros(given.shape[1], TAG_COUNTS)
    counts["given"], counts["mentioned"] = given.sum(0), mentioned.sum(0)
    counts["both"] = (given * mentioned).sum(0)

    stem_counts = seen.stem_counts[rows]
    documents = np.bincount(stem_counts.indices, minlength=len(seen.stems))
    is_cue = (documents >= _LEAST_DOCUMENTS_OF_A_CUE) & (
        documents <= _MOST_SHARE_OF_A_CUE * len(rows)
    )
    is_cue[np.argsort(-documents, kind="stable")[_MOST_CUES:]] = False
    idf = np.log(len(rows) / documents[is_cue])
    vectors = _highest_in_rows(stem_counts[:, is_cue].sqrt() @ diags_array(idf), CUES_PER_DOCUMENT)
    vectors = diags_array(1 / np.maximum(np.sqrt(vectors.power(2).sum(1)), 1e-9)) @ vectors
    # Between a sum, which favours common tags, and a mean, which favours rare ones.
    centroids = vectors.T @ given @ diags_array(1 / np.sqrt(counts["given"] + 1.0))
    centroids = _highest_in_rows(centroids, _LINKS_PER_CUE)

    cues, links = np.zeros(len(idf), CUE), np.zeros(centroids.nnz, LINK)
    cues["stem"], cues["idf"], cues["links"] = seen.stems[is_cue], idf, np.diff(centroids.indptr)
    links["tag"], links["weight"] = centroids.indices, centroids.data
    return counts, cues[cues["links"] > 0], links


def _highest_in_rows(matrix: csr_array, limit: int) -> csr_array:
    matrix = csr_array(matrix)
    for row in np.flatnonzero(np.diff(matrix.indptr) > limit):
        values = matrix.data[matrix.indptr[row] : matrix.indptr[row + 1]]
        values[np.argsort(-values, kind="stable")[limit:]] = 0
    matrix.eliminate_zeros()
    return matrix
