"""The signals that come from a candidate's words: their counts, and what the lexicon says."""

import numpy as np

from es_kw.jit import Array, Record, allocating, compiled
from es_kw.keywords.phrases import log_count, occurrences_of, tokens_of
from es_kw.keywords.terms import Terms
from es_kw.keywords.use_signals import PERCENT, POSITION_OFFSET
from es_kw.languages import words as kinds
from es_kw.text import tokens as tok

# In tenths of a Zipf value. "The" has 77, "table" 51 and "turbine" 37.
_RAREST_ZIPF = 20  # The tables leave out rarer words.
_SPECIFIC_ZIPF = 25  # A rarer word is no more specific.
_GENERIC_ZIPF = 60  # A word this common says nothing of the subject.
_ABOVE_ANY_ZIPF = 100
_UNLIKELY_PERCENT = 25


@allocating
def measure_words(
    signals: Array,
    rows: Array,
    table: Array,
    tokens: Array,
    words: Array,
    terms: Terms,
    title_tokens: int,
) -> None:
    """What the text and the lexicon say of each candidate's words."""
    counts, word_starts = terms.word_counts, terms.word_starts
    pair_counts = np.zeros(len(tokens), np.int32)  # Of the two-word term that starts here.
    for term in terms.phrases.table:
        if term["length"] == 2:
            for occurrence in occurrences_of(term):
                pair_counts[terms.phrases.starts[occurrence]] = term["count"]
    for at in range(len(rows)):
        signal, phrase = signals[at], table[rows[at]]
        start, length = phrase["start"], phrase["length"]
        least, most = len(tokens), 1
        signal["zipf_least"] = _ABOVE_ANY_ZIPF
        for place in tokens_of(phrase):
            token, word = tokens[place], words[tokens[place]["word"]]
            _add_shape(signal, token, word, 1 / length)
            signal["weakest_word"] = max(signal["weakest_word"], 1 - token["nominal"] * PERCENT)
            if place < start + phrase["head"] and not token["flags"] & tok.NAMELIKE:
                signal["inner_plural"] += word["plural"]
                signal["inner_adjective"] += place > start and _is_adjective_after_noun(
                    token, tokens[place - 1]
                )
            if token["kind"] == kinds.CONTENT:
                zipf = max(word["zipf"], _RAREST_ZIPF)
                specificity = _GENERIC_ZIPF - max(int(zipf), _SPECIFIC_ZIPF)
                least, most = min(least, counts[place]), max(most, counts[place])
                signal["words_in_title"] += (word_starts[place] < title_tokens) / length
                signal["words_first"] += log_count(POSITION_OFFSET + word_starts[place]) / length
                signal["specific_count"] += log_count(1 + counts[place]) * specificity
                signal["zipf_least"] = min(signal["zipf_least"], zipf)
                signal["zipf_most"] = max(signal["zipf_most"], zipf)
        signal["word_count_least"], signal["word_count_most"] = (
            log_count(min(least, most)),
            log_count(most),
        )
        head = start + phrase["head"]
        if tokens[head]["flags"] & tokens[start]["flags"] & tok.NAMELIKE:
            # A name is given in full once, and by one of its words from then on.
            if length > 1 and word_starts[head] == head:
                signal["name_mentions"] = log_count(most)
            begins_earlier = in_one_name(tokens[start - 1], tokens[start])
            ends_later = in_one_name(tokens[start + length - 1], tokens[start + length])
            signal["part_of_name"] = begins_earlier or ends_later
        if length > 2:
            core = max(pair_counts[start], pair_counts[start + length - 2])
            signal["core_count"] = max(log_count(core) - signal["count"], 0)
        signal["word_count_head"] = log_count(counts[head])
        signal["cohesion"] = min(phrase["count"] / min(least, most), 1)
        signal["one_word"], signal["two_words"] = length == 1, length == 2
        signal["three_words"], signal["linked"] = length == 3, phrase["head"] < length - 1
        signal["letters"] = log_count(tokens[start + length - 1]["end"] - tokens[start]["start"])
        _add_ends(signal, words[tokens[start]["word"]], words[tokens[head]["word"]])


@compiled
def _is_adjective_after_noun(token: Record, before: Record) -> bool:
    return bool(token["noun"] < _UNLIKELY_PERCENT < before["noun"])


@compiled
def in_one_name(token: Record, following: Record) -> bool:
    return bool(
        following["gap"] == tok.JOINED and token["flags"] & following["flags"] & tok.NAMELIKE
    )


@compiled
def _add_shape(signal: Record, token: Record, word: Record, share: float) -> None:
    signal["acronym"] += share * (word["acronym"] and token["flags"] & tok.CAPITALISED != 0)
    signal["hyphenated"] += share * (token["flags"] & tok.HYPHENATED != 0)
    signal["digits"] += share * (token["flags"] & tok.HAS_DIGIT != 0)
    signal["letter"] += token["kind"] == kinds.LETTER
    signal["prefixed"] += token["kind"] == kinds.PREFIX
    signal["suffixed"] += token["kind"] == kinds.SUFFIX
    signal["katakana"] += share * word["katakana"]
    signal["hiragana"] += share * word["hiragana"]
    signal["latin"] += share * (
        token["flags"] & (tok.IN_SEGMENTED | tok.MORPHEME) == tok.IN_SEGMENTED
    )
    signal["unknown"] += share * (word["zipf"] == 0)


@compiled
def _add_ends(signal: Record, first: Record, head: Record) -> None:
    signal["zipf_head"] = max(head["zipf"], _RAREST_ZIPF)
    signal["zipf_first"] = max(first["zipf"], _RAREST_ZIPF)
    signal["head_plural"], signal["head_proper"] = head["plural"], head["proper"]
    signal["head_verb"], signal["head_gerund"] = head["finite"] + head["past"], head["gerund"]
    signal["head_senses"], signal["head_depth"] = log_count(1 + head["senses"]), head["depth"]
    signal["head_person"], signal["head_place"] = head["person"], head["place"]
    signal["head_time"], signal["head_quantity"] = head["time"], head["quantity"]
    signal["head_action"], signal["head_idea"] = head["action"], head["idea"]
    signal["head_thing"], signal["head_group"] = head["thing"], head["group"]
    signal["first_adjective"], signal["first_proper"] = first["adjective"], first["proper"]
    signal["first_participle"] = first["past"] + first["gerund"]
    signal["first_senses"], signal["first_time"] = log_count(1 + first["senses"]), first["time"]
    signal["first_person"], signal["first_place"] = first["person"], first["place"]
