"""What `blend` knows of a candidate: the inputs of its model."""

import math

import numpy as np

from es_kw.jit import Array, Record, allocating, compiled
from es_kw.keywords.chi_square import chi_square, own_cluster, tally
from es_kw.keywords.clusters import find_clusters
from es_kw.keywords.phrases import Phrases, occurrences_of
from es_kw.keywords.terms import Terms, find_terms
from es_kw.languages import words as kinds
from es_kw.text import tokens as tok
from es_kw.text.hashing import ABSENT, EMPTY, extend, look_up

SIGNAL_GROUPS = {
    "length of the text": "text_length",
    "frequency": """count once share_of_top word_count_least word_count_most word_count_head
        cohesion single_count""",
    "position": "first first_share spread early opening words_first",
    "title": "in_title words_in_title single_in_title",
    "chi-square": "chi_square bias",
    "completeness": """whole_count whole_share whole_best open_left open_right nested_left
        nested_right extension core_count""",
    "neighbours": """after_determiner after_preposition after_link after_number after_verb
        after_comma after_quote after_bracket starts_sentence before_link before_verb
        before_preposition before_comma before_bracket before_acronym ends_sentence before_topic
        before_object""",
    "shape": """one_word two_words three_words letters linked hyphenated digits letter katakana
        hiragana latin prefixed suffixed""",
    "names": "namelike capitalised acronym full_name name_mentions part_of_name",
    "part of speech": """nominal head_noun head_plural head_verb head_gerund head_proper
        first_adjective first_participle first_proper inner_plural inner_adjective
        weakest_word""",
    "general frequency": """zipf_least zipf_most zipf_head zipf_first unknown specific_count
        single_zipf""",
    "meaning": """compound head_senses head_depth head_person head_place head_time head_quantity
        head_action head_idea head_thing head_group first_senses first_time first_person
        first_place""",
}
SIGNAL_NAMES = " ".join(SIGNAL_GROUPS.values()).split()
SIGNALS = np.dtype([(name, np.float32) for name in SIGNAL_NAMES])

_OPENING_TOKENS = 250  # About an abstract, or the lead of an article.
_LOGS = np.log(np.maximum(np.arange(4096), 1))


@compiled
def _log(count: int) -> float:
    return float(_LOGS[count]) if count < len(_LOGS) else math.log(count)


@compiled
def wholeness(before: Record, first: Record, following: Record) -> tuple[float, float]:
    """The chances that the noun phrase begins earlier, and that it ends later."""
    left = before["nominal"] / 100 if first["gap"] == tok.JOINED else 0.0
    right = following["nominal"] / 100 if following["gap"] == tok.JOINED else 0.0
    return left, right


@compiled
def earliness(token: int) -> float:
    return 100 / (100 + token)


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
        signal["text_length"] = _log(len(tokens))
        signal["share_of_top"] = phrase["count"] / top_count
        signal["in_title"] = phrase["start"] < title_tokens
        signal["compound"] = phrase["length"] > 1 and look_up(compounds, phrase["hash"]) != ABSENT
    _measure_uses(signals, rows, candidates, tokens)
    _measure_words(signals, rows, candidates.table, tokens, words, terms, title_tokens)
    _measure_bias(signals, rows, candidates, tokens, words, terms)
    for at in range(len(rows)):
        _add_combinations(signals[at])
    return signals


@compiled
def _add_combinations(signal: Record) -> None:
    """A single word must earn its place otherwise than a phrase."""
    if signal["one_word"]:
        signal["single_count"], signal["single_zipf"] = signal["count"], signal["zipf_head"]
        signal["single_in_title"] = signal["in_title"]
    else:
        signal["full_name"] = signal["namelike"]


@compiled
def _title_tokens(tokens: Array, title_end: int) -> int:
    """With no title, the start of the first sentence stands in for one."""
    count = 0
    while tokens[count]["start"] < title_end and count < len(tokens) - 1:
        count += 1
    if count == 0:
        while count < min(12, len(tokens)) and tokens[count]["sentence"] == 0:
            count += 1
    return count


@compiled
def _measure_uses(signals: Array, rows: Array, candidates: Phrases, tokens: Array) -> None:
    """Where each candidate occurs, and between what."""
    table, starts = candidates.table, candidates.starts
    for at in range(len(rows)):
        signal, phrase = signals[at], table[rows[at]]
        share, start = 1 / phrase["count"], 0
        left_word = right_word = left_votes = right_votes = 0
        for occurrence in occurrences_of(phrase):
            start = starts[occurrence]
            end = start + phrase["length"]
            before, first, following = tokens[start - 1], tokens[start], tokens[end]
            left, right = wholeness(before, first, following)
            whole = (1 - left) * (1 - right)
            signal["whole_count"] += whole
            signal["whole_best"] = max(signal["whole_best"], whole)
            signal["open_left"] += share * left
            signal["open_right"] += share * right
            signal["early"] += earliness(start) * (0.5 + whole)
            signal["opening"] += start < _OPENING_TOKENS
            left_word, left_votes = _vote(left_word, left_votes, before["word"] * (left > 0.5))
            right_word, right_votes = _vote(
                right_word, right_votes, following["word"] * (right > 0.5)
            )
            _add_neighbours(signal, share, before, first, following)
            _add_use(signal, share, first, tokens[start + phrase["head"]])
        signal["nested_left"] = share * left_votes * (left_word != 0)
        signal["nested_right"] = share * right_votes * (right_word != 0)
        signal["extension"] = _log(
            1 + max(left_votes * (left_word != 0), right_votes * (right_word != 0))
        )
        signal["count"], signal["once"] = _log(phrase["count"]), phrase["count"] == 1
        signal["whole_share"] = share * signal["whole_count"]
        signal["whole_count"] = math.log(0.5 + signal["whole_count"])
        signal["early"] = math.log(0.02 + signal["early"])
        signal["opening"] = _log(1 + int(signal["opening"]))
        signal["first"] = _log(5 + phrase["start"])
        signal["first_share"] = phrase["start"] / len(tokens)
        signal["spread"] = (start - phrase["start"]) / len(tokens)


@compiled
def _vote(leader: int, lead: int, word: int) -> tuple[int, int]:
    """One step of Boyer and Moore's majority vote: is it mostly the same word that stands here?"""
    if lead == 0 or word == leader:
        return word, lead + 1
    return leader, lead - 1


@compiled
def _add_neighbours(
    signal: Record, share: float, before: Record, first: Record, following: Record
) -> None:
    gap, kind = first["gap"], before["kind"] if first["gap"] == tok.JOINED else ABSENT
    signal["after_determiner"] += share * (kind == kinds.DETERMINER or kind == kinds.ARTICLE)
    signal["after_preposition"] += share * (kind == kinds.PREPOSITION or kind == kinds.TO)
    signal["after_link"] += share * (kind == kinds.LINK)
    signal["after_number"] += share * (kind == kinds.NUMBER)
    signal["after_verb"] += share * (
        kind == kinds.AUXILIARY or kind == kinds.MODAL or kind == kinds.PRONOUN
    )
    signal["after_comma"] += share * (gap == tok.COMMA or kind == kinds.CONJUNCTION)
    signal["after_quote"] += share * (gap == tok.QUOTE)
    signal["after_bracket"] += share * (gap == tok.BRACKET)
    signal["starts_sentence"] += share * (gap == tok.SENTENCE)
    gap, kind = following["gap"], following["kind"] if following["gap"] == tok.JOINED else ABSENT
    signal["before_link"] += share * (kind == kinds.LINK)
    signal["before_verb"] += share * (kind == kinds.AUXILIARY or kind == kinds.MODAL)
    signal["before_preposition"] += share * (kind == kinds.PREPOSITION or kind == kinds.TO)
    signal["before_comma"] += share * (gap == tok.COMMA or kind == kinds.CONJUNCTION)
    signal["before_bracket"] += share * (gap == tok.BRACKET)
    signal["ends_sentence"] += share * (gap == tok.SENTENCE)
    signal["before_topic"] += share * (kind == kinds.TOPIC_MARKER)
    signal["before_object"] += share * (kind == kinds.OBJECT_MARKER)
    if gap == tok.BRACKET and following["flags"] & tok.ALL_CAPITALS:
        signal["before_acronym"] = following["end"] - following["start"] > 1


@compiled
def _add_use(signal: Record, share: float, first: Record, head: Record) -> None:
    signal["nominal"] += share * first["nominal"] / 100
    signal["head_noun"] += share * head["noun"] / 100
    signal["namelike"] += share * (head["flags"] & tok.NAMELIKE != 0)
    signal["capitalised"] += share * (first["flags"] & head["flags"] & tok.CAPITALISED != 0)


@allocating
def _measure_words(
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
        signal["zipf_least"] = 100
        for place in range(start, start + length):
            token, word = tokens[place], words[tokens[place]["word"]]
            _add_shape(signal, token, word, 1 / length)
            signal["weakest_word"] = max(signal["weakest_word"], 1 - token["nominal"] / 100)
            if place < start + phrase["head"] and not token["flags"] & tok.NAMELIKE:
                signal["inner_plural"] += word["plural"]
                signal["inner_adjective"] += (
                    place > start and token["noun"] < 25 < tokens[place - 1]["noun"]
                )
            if counts[place]:
                least, most = min(least, counts[place]), max(most, counts[place])
                signal["words_in_title"] += (word_starts[place] < title_tokens) / length
                signal["words_first"] += _log(5 + word_starts[place]) / length
                signal["specific_count"] += _log(1 + counts[place]) * (60 - max(word["zipf"], 25))
                signal["zipf_least"] = min(signal["zipf_least"], max(word["zipf"], 20))
                signal["zipf_most"] = max(signal["zipf_most"], word["zipf"], 20)
        signal["word_count_least"], signal["word_count_most"] = _log(min(least, most)), _log(most)
        head = start + phrase["head"]
        if tokens[head]["flags"] & tokens[start]["flags"] & tok.NAMELIKE:
            # A name is given in full once, and by one of its words from then on.
            if length > 1 and word_starts[head] == head:
                signal["name_mentions"] = _log(most)
            signal["part_of_name"] = _in_name(tokens[start - 1], tokens[start]) or _in_name(
                tokens[start + length - 1], tokens[start + length]
            )
        if length > 2:
            core = max(pair_counts[start], pair_counts[start + length - 2])
            signal["core_count"] = max(_log(core) - signal["count"], 0)
        signal["word_count_head"] = _log(counts[start + phrase["head"]])
        signal["cohesion"] = min(phrase["count"] / min(least, most), 1)
        signal["one_word"], signal["two_words"] = length == 1, length == 2
        signal["three_words"], signal["linked"] = length == 3, phrase["head"] < length - 1
        signal["letters"] = _log(tokens[start + length - 1]["end"] - tokens[start]["start"])
        _add_ends(
            signal, words[tokens[start]["word"]], words[tokens[start + phrase["head"]]["word"]]
        )


@compiled
def _in_name(token: Record, following: Record) -> bool:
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
    signal["zipf_head"], signal["zipf_first"] = max(head["zipf"], 20), max(first["zipf"], 20)
    signal["head_plural"], signal["head_proper"] = head["plural"], head["proper"]
    signal["head_verb"], signal["head_gerund"] = head["finite"] + head["past"], head["gerund"]
    signal["head_senses"], signal["head_depth"] = _log(1 + head["senses"]), head["depth"]
    signal["head_person"], signal["head_place"] = head["person"], head["place"]
    signal["head_time"], signal["head_quantity"] = head["time"], head["quantity"]
    signal["head_action"], signal["head_idea"] = head["action"], head["idea"]
    signal["head_thing"], signal["head_group"] = head["thing"], head["group"]
    signal["first_adjective"], signal["first_proper"] = first["adjective"], first["proper"]
    signal["first_participle"] = first["past"] + first["gerund"]
    signal["first_senses"], signal["first_time"] = _log(1 + first["senses"]), first["time"]
    signal["first_person"], signal["first_place"] = first["person"], first["place"]


@allocating
def _measure_bias(
    signals: Array, rows: Array, candidates: Phrases, tokens: Array, words: Array, terms: Terms
) -> None:
    """χ'² as the paper prints it, and by equation (1), which does not grow with the sentences."""
    clusters = find_clusters(tokens, terms)
    observed = np.empty(len(clusters.word_share))
    for at in range(len(rows)):
        phrase, term_hash = candidates.table[rows[at]], EMPTY
        for place in range(phrase["start"], phrase["start"] + phrase["length"]):
            term_hash = extend(term_hash, words[tokens[place]["word"]]["stem"])
        own = own_cluster(clusters, term_hash)
        sentence_words = tally(observed, phrase, candidates.starts, tokens, clusters, False)
        meetings = 0.0
        for cluster in range(len(observed)):
            meetings += observed[cluster] * (cluster != own)
        printed = chi_square(observed, sentence_words, clusters.word_share, own)[1]
        bias = chi_square(observed, meetings, clusters.sentence_share, own)[1]
        signals[at]["chi_square"], signals[at]["bias"] = math.log(1 + printed), math.log(1 + bias)
