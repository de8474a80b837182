"""The paper's terms: stems, and runs of up to four that occur three times or more."""

from typing import NamedTuple

import numpy as np

from es_kw.hashing import EMPTY, extend
from es_kw.jit import Array, allocating
from es_kw.keywords.phrases import OCCURRENCE, PHRASE, Phrases, best, group, note, occurrences_of
from es_kw.languages.words import CONTENT
from es_kw.text.tokens import JOINED

# The values of Matsuo and Ishizuka, section 3.3.
LONGEST_TERM = 4
LEAST_PHRASE_COUNT = 3
FREQUENT_SHARE = 0.3
# Clustering is cubic in this. A long paper has about 60; only a text with no subject has more.
MOST_FREQUENT_TERMS = 256


class Terms(NamedTuple):
    phrases: Phrases
    word_counts: Array  # For each token, its stem's count; 0 for a stop word.
    word_starts: Array  # For each token, its stem's first token.
    total_words: int


@allocating
def find_terms(tokens: Array, words: Array) -> Terms:
    """`tokens` ends with the document's closing token."""
    found = np.empty((LONGEST_TERM - 1) * len(tokens), OCCURRENCE)
    total = 0
    for at in range(len(tokens)):
        # Noted and then kept or not, because the processor cannot guess which.
        note(found[total], extend(EMPTY, words[tokens[at]["word"]]["stem"]), at, 1, 0)
        total += int(tokens[at]["kind"] == CONTENT)
    stems = group(found[:total])
    counts, starts = np.zeros(len(tokens), np.int32), np.zeros(len(tokens), np.int32)
    for at in range(total):
        stem = stems.table[stems.phrase_of[at]]
        counts[found[at]["start"]], starts[found[at]["start"]] = stem["count"], stem["start"]
    size = 0
    for start in range(len(tokens) - 1):
        # Apriori: a frequent phrase has only frequent words.
        is_joined = tokens[start + 1]["gap"] == JOINED
        if not (min(counts[start], counts[start + 1]) >= LEAST_PHRASE_COUNT) & is_joined:
            continue
        hashed = extend(EMPTY, words[tokens[start]["word"]]["stem"])
        for at in range(start + 1, start + LONGEST_TERM):
            if counts[at] < LEAST_PHRASE_COUNT or tokens[at]["gap"] != JOINED:
                break
            hashed = extend(hashed, words[tokens[at]["word"]]["stem"])
            note(found[size], hashed, start, at - start + 1, at - start)
            size += 1
    return Terms(_with_frequent_runs(stems, group(found[:size])), counts, starts, total)


@allocating
def _with_frequent_runs(stems: Phrases, runs: Phrases) -> Phrases:
    table = np.empty(len(stems.table) + len(runs.table), PHRASE)
    starts = np.empty(len(stems.starts) + len(runs.starts), np.int32)
    size, end = len(stems.table), len(stems.starts)
    for row in range(size):
        table[row] = stems.table[row]
    for at in range(end):
        starts[at] = stems.starts[at]
    for run in runs.table:
        if run["count"] >= LEAST_PHRASE_COUNT:
            table[size] = run
            table[size]["first_occurrence"] = end
            size += 1
            for at in occurrences_of(run):
                starts[end] = runs.starts[at]
                end += 1
    return Phrases(table[:size], starts[:end], stems.phrase_of)


@allocating
def term_counts(table: Array) -> Array:
    counts = np.empty(len(table))
    for row in range(len(table)):
        counts[row] = table[row]["count"]
    return counts


@allocating
def frequent_terms(terms: Terms) -> Array:
    """G: the most frequent terms, until they make 30% of the words."""
    table = terms.phrases.table
    counts = term_counts(table)
    wanted = FREQUENT_SHARE * terms.total_words
    # Sorting every term would cost more than the rest, so first find the least count needed.
    by_count = np.zeros(MOST_FREQUENT_TERMS + 1)
    for count in counts:
        by_count[min(int(count), MOST_FREQUENT_TERMS)] += count
    least, covered = len(by_count), 0.0
    while least > 1 and covered < wanted:
        least -= 1
        covered += by_count[least]
    for row in range(len(counts)):
        if counts[row] < least:
            counts[row] = -np.inf
    rows = best(counts, table, MOST_FREQUENT_TERMS)
    size, covered = 0, 0.0
    while size < len(rows) and covered < wanted:
        covered += counts[rows[size]]
        size += 1
    return rows[:size]
