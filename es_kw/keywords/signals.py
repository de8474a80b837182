"""Measuring the signals of a document's candidates."""

import math

import numpy as np

from es_kw.hashing import ABSENT, EMPTY, extend, look_up
from es_kw.jit import Array, Record, allocating, compiled
from es_kw.keywords.chi_square import chi_square, own_cluster, tally
from es_kw.keywords.clusters import find_clusters
from es_kw.keywords.phrases import Phrases, log_count, tokens_of
from es_kw.keywords.signal_names import SIGNALS
from es_kw.keywords.terms import Terms, find_terms
from es_kw.keywords.use_signals import measure_uses
from es_kw.keywords.word_signals import measure_words

_TOKENS_FOR_A_MISSING_TITLE = 12  # A typical title's length.


@allocating
def measure(
    rows: Array, candidates: Phrases, tokens: Array, words: Array, title_end: int, compounds: Array
) -> Array:
    """One row of SIGNALS for each of the candidates' `rows`."""
    signals = np.zeros(len(rows), SIGNALS)
    terms = find_terms(tokens, words)
    title_tokens = _title_tokens(tokens, title_end)
    top_count = 1
    for row in rows:
        top_count = max(top_count, candidates.table[row]["count"])
    for at in range(len(rows)):
        signal, phrase = signals[at], candidates.table[rows[at]]
        signal["text_length"] = log_count(len(tokens))
        signal["share_of_top"] = phrase["count"] / top_count
        signal["in_title"] = phrase["start"] < title_tokens
        signal["compound"] = phrase["length"] > 1 and look_up(compounds, phrase["hash"]) != ABSENT
    measure_uses(signals, signals.view(np.float32), rows, candidates, tokens)
    measure_words(signals, rows, candidates.table, tokens, words, terms, title_tokens)
    _measure_bias(signals, rows, candidates, tokens, words, terms)
    for at in range(len(rows)):
        _add_combinations(signals[at])
    return signals


@compiled
def _add_combinations(signal: Record) -> None:
    """These let a linear model weigh a single word differently from a phrase."""
    if signal["one_word"]:
        signal["single_count"], signal["single_zipf"] = signal["count"], signal["zipf_head"]
        signal["single_in_title"] = signal["in_title"]
    else:
        signal["full_name"] = signal["namelike"]


@compiled
def _title_tokens(tokens: Array, title_end: int) -> int:
    """With no title, the start of the first sentence stands in for one."""
    count = 0
    while count < len(tokens) - 1 and tokens[count]["start"] < title_end:
        count += 1
    if count == 0:
        while (
            count < min(_TOKENS_FOR_A_MISSING_TITLE, len(tokens)) and tokens[count]["sentence"] == 0
        ):
            count += 1
    return count


@allocating
def _measure_bias(
    signals: Array, rows: Array, candidates: Phrases, tokens: Array, words: Array, terms: Terms
) -> None:
    """χ'² as the paper prints it, and by equation (1), which does not grow with the sentences."""
    clusters = find_clusters(tokens, terms)
    observed = np.empty(len(clusters.word_share))
    for at in range(len(rows)):
        phrase, term_hash = candidates.table[rows[at]], EMPTY
        for place in tokens_of(phrase):
            term_hash = extend(term_hash, words[tokens[place]["word"]]["stem"])
        own = own_cluster(clusters, term_hash)
        sentence_words = tally(observed, phrase, candidates.starts, tokens, clusters, False)
        meetings = 0.0
        for cluster in range(len(observed)):
            meetings += observed[cluster] * (cluster != own)
        printed = chi_square(observed, sentence_words, clusters.word_share, own)[1]
        bias = chi_square(observed, meetings, clusters.sentence_share, own)[1]
        signals[at]["chi_square"], signals[at]["bias"] = math.log(1 + printed), math.log(1 + bias)
