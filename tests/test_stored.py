import json
from base64 import b64decode, b64encode
from pathlib import Path
from random import Random

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

import es_kw
from es_kw.errors import StoredFormatError
from es_kw.index.state import Cursor
from es_kw.keywords.types import Keyword
from es_kw.options import Options
from es_kw.settings import META_KEY, Settings, recorded_settings
from es_kw.stored import MAX_BYTES, pack, unpack

# Written by release 0.1. Every later release must read it: never edit it.
FORMAT_1 = json.loads((Path(__file__).parent / "format-1.json").read_text(encoding="utf-8"))
WORDS = st.text(st.characters(codec="utf-8"), min_size=1)
KEYWORDS = st.builds(Keyword, WORDS, WORDS, st.just(0.5), st.integers(1, 10**9))


@given(st.lists(KEYWORDS, unique_by=lambda keyword: keyword.key), WORDS)
def test_the_packed_field_reads_back_as_written(keywords, content_hash):
    keys, packed = pack(keywords, content_hash, "fr")
    stored = unpack(packed)
    assert (stored.hash, stored.keys, stored.language) == (content_hash, keys, "fr")
    as_doc_value = b64encode(b64decode(packed, validate=True)).decode().rstrip("=")
    assert unpack(as_doc_value) == stored
    read = zip(stored.keys, stored.labels, stored.counts, strict=True)
    assert [Keyword(key, label or key, 0.5, count) for key, label, count in read] == keywords


def test_keywords_that_do_not_fit_a_term_are_dropped_from_both_fields():
    keys, packed = pack(
        [Keyword(Random(n).randbytes(30).hex(), "Label", 0.5, 1) for n in range(1000)], "hash"
    )
    assert MAX_BYTES * 0.85 < len(packed.encode()) <= MAX_BYTES
    assert unpack(packed).keys == keys


@pytest.mark.parametrize("value", [None, 7, ["x"], "eskw", "eskw1:{", "eskw1:語", "eskw1:AAAA"])
def test_a_value_that_is_not_ours_reads_as_none(value):
    assert unpack(value) is None


def test_a_repeated_key_is_read_once():
    keywords = [
        Keyword("la", "La", 0.5, 2),
        Keyword("do", "do", 0.5, 3),
        Keyword("la", "LA", 0.5, 1),
    ]
    stored = unpack(pack(keywords, "hash")[1])
    assert (stored.keys, stored.counts, stored.labels) == (["la", "do"], [2, 3], ["La", ""])


@pytest.mark.parametrize("count", [-1, 10**18])
def test_a_value_with_an_impossible_count_reads_as_none(count):
    assert unpack(pack([Keyword("la", "la", 0.5, count)], "hash")[1]) is None


def test_a_packed_value_that_was_cut_short_reads_as_none():
    assert unpack(FORMAT_1["source"]["keywords_meta"][:-24]) is None


def test_an_unknown_format_says_to_upgrade():
    with pytest.raises(StoredFormatError, match=r"format 3.*Upgrade"):
        es_kw.facets_from_hits([{"fields": {"keywords_packed": ["eskw0003anything"]}}], "")
    with pytest.raises(StoredFormatError, match=r"format 3.*Upgrade"):
        recorded_settings({"_meta": {META_KEY: {"keywords": {"format": 3}}}})


def test_format_1_fields_still_read():
    stored = unpack(FORMAT_1["source"]["keywords_meta"])
    assert stored.keys == FORMAT_1["source"]["keywords"] == ["heat pump", "nasa", "太陽光発電"]
    assert (stored.revision, stored.counts, stored.labels) == (1, [3, 1, 2], ["", "NASA", ""])


def test_format_1_settings_still_read():
    options = Options(top=20, stop_words=["advert"], synonyms=[["car", "automobile"]])
    assert recorded_settings(FORMAT_1["mapping"]) == {
        "keywords": Settings(
            fields=("text",), title_field="title", options=options, versioning="internal"
        )
    }


def test_a_format_1_cursor_still_reads():
    cursor = msgspec.convert(FORMAT_1["cursor"], Cursor)
    assert (cursor.seq_no, cursor.failed, cursor.failures) == (41, 1, [("7", "Status 400.")])
