"""What a model's network is told about each candidate."""

import numpy as np

from es_kw.hashing import look_up, table_of
from es_kw.jit import Array, Record, allocating, compiled, inlined, kernel
from es_kw.tagging.candidates import NO_KEYWORD, Knowledge, find_candidates, find_mentions
from es_kw.tagging.model import SIGNAL_NAMES
from es_kw.tagging.patterns import NO_TAG, Patterns
from es_kw.tagging.stems import BREAK, count_stems

SIGNALS = np.dtype([(name, np.float32) for name in SIGNAL_NAMES])
TAG_SIGNALS = np.dtype(
    [
        (name, np.float32)
        for name in ("is_tag", "given", "mentioned", "idf", "if_mentioned", "if_absent")
    ]
)
_COMMONEST_TAGS = 8
_PRIOR_MENTIONS = 2  # A tag's own record outweighs that of all tags after this many mentions.
_LEAST_SCORE = 1e-4
_LOGS = np.log1p(np.arange(4096)).astype(np.float32)


def knowledge_of(
    counts: Array,
    cues: Array,
    links: Array,
    documents: int,
    in_vocabulary: Array,
    is_stopped: Array,
    closed: bool,
) -> Knowledge:
    given, mentioned, both = counts["given"], counts["mentioned"], counts["both"]
    is_tag = (in_vocabulary | (given > 0)) & ~is_stopped
    usual = (both.sum() + 1) / (mentioned.sum() + 2)
    tags = np.zeros(len(counts), TAG_SIGNALS)
    tags["is_tag"], tags["given"], tags["mentioned"] = is_tag, np.log1p(given), np.log1p(mentioned)
    tags["idf"] = np.log((documents + 2) / (mentioned + 1))
    # Both are relative to what a tag with no record gets, so that 0 stands for "unknown".
    yes, no = both + _PRIOR_MENTIONS * usual, mentioned - both + _PRIOR_MENTIONS * (1 - usual)
    tags["if_mentioned"] = np.log(yes / no * (1 - usual) / usual)
    yes, no = given - both + 1, documents - mentioned - (given - both) + 1
    tags["if_absent"] = np.log(yes / no * (documents + 1))
    commonest = np.argsort(both - given, kind="stable")[:_COMMONEST_TAGS]
    return Knowledge(
        tags,
        commonest[(is_tag & (given > both))[commonest]],
        table_of(cues["stem"].copy(), np.arange(len(cues)), len(cues)),
        cues["idf"].copy(),
        np.r_[0, np.cumsum(cues["links"], dtype=np.int64)],
        links,
        closed,
        np.zeros(len(counts), np.int32),
        np.zeros(len(counts), np.float32),
    )


@kernel
def mentioned_tags(text: Array, patterns: Patterns) -> Array:
    return find_mentions(text, patterns)[:, 0]


@kernel
def measured_candidates(
    text: Array, title_length: int, keywords: Array, patterns: Patterns, known: Knowledge
) -> tuple[Array, Array]:
    """`measure`, for Python to call."""
    return measure(text, title_length, keywords, patterns, known)


@allocating
def measure(
    text: Array, title_length: int, keywords: Array, patterns: Patterns, known: Knowledge
) -> tuple[Array, Array]:
    """One document's candidates, and the SIGNALS of each."""
    counts, distinct = count_stems(text, title_length)
    candidates = find_candidates(text, counts, distinct, keywords, patterns, known)
    signals = np.zeros(len(candidates), SIGNALS)
    top_count, top_association = 1, np.float32(_LEAST_SCORE)
    for one in candidates:
        top_count = max(top_count, one["count"])
        top_association = max(top_association, one["association"])
    tags, words = known.tags, patterns.words
    for at in range(len(candidates)):
        one, row = candidates[at], signals[at]
        row["text_length"] = _log1p(len(text))
        if one["keyword"] != NO_KEYWORD:
            _describe_keyword(row, keywords[one["keyword"]], one["keyword"])
        if one["tag"] == NO_TAG:
            continue
        tag = tags[one["tag"]]
        row["is_tag"], row["given"] = 1, tag["given"]
        row["association"] = np.sqrt(one["association"])
        row["share_of_best_association"] = one["association"] / top_association
        _describe_words(row, words, one["tag"], counts)
        if not one["count"]:
            row["log_odds_if_absent"] = tag["if_absent"]
            continue
        row["is_mentioned"], row["count"] = 1, _log1p(one["count"])
        row["share_of_top"], row["tf_idf"] = one["count"] / top_count, row["count"] * tag["idf"]
        row["first"], row["in_title"] = _log1p(one["first"]), one["first"] < title_length
        row["spread"] = (one["last"] - one["first"]) / len(text)
        row["mentioned"], row["log_odds_if_mentioned"] = tag["mentioned"], tag["if_mentioned"]
    return candidates, signals


@compiled
def _describe_keyword(row: Record, keyword: Record, rank: int) -> None:
    chance = min(max(keyword["score"], _LEAST_SCORE), 1 - _LEAST_SCORE)
    row["is_keyword"], row["keyword_log_odds"] = 1, np.log(chance / (1 - chance))
    row["keyword_rank"], row["keyword_is_one_word"] = _log1p(rank), keyword["length"] == 1
    row["count"], row["length"] = _log1p(keyword["count"]), _log1p(keyword["length"])


@compiled
def _describe_words(row: Record, words: Array, tag: int, counts: Array) -> None:
    """A text may have a tag's words apart: "safety of food"."""
    length = found = least = 0
    while length < words.shape[1] and words[tag, length] != BREAK:
        count = max(look_up(counts, words[tag, length]), 0)
        least = min(least, count) if length else count
        found, length = found + int(count > 0), length + 1
    row["length"], row["least_word_count"] = _log1p(length), _log1p(least)
    row["words_found"] = found / max(length, 1)


@inlined
def _log1p(count: int) -> np.float32:
    return np.float32(_LOGS[count] if count < len(_LOGS) else np.log1p(count))
