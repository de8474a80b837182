from functools import cache

import pytest
import sudachipy
from hypothesis import given
from hypothesis import strategies as st

import es_kw
from es_kw.languages.japanese import JAPANESE
from es_kw.languages.sudachi import Sudachi
from es_kw.languages.words import NOT_CUT
from tests.texts import BY_LANGUAGE, keys, labels


def test_compounds_come_whole_and_without_particles():
    assert {*keys(BY_LANGUAGE["ja"], top=3)} >= {"太陽光発電", "蓄電池"}
    assert keys("ジョン・レノンです。") == ["ジョン・レノン"]


@pytest.mark.parametrize(
    ("one", "other", "key"),
    [
        ("サーバ", "サーバー", "サーバー"),
        ("問合せ", "問い合わせ", "問い合わせ"),
        ("ﾌﾟﾘﾝﾀｰ", "プリンター", "プリンター"),
        ("ＧＰＳ", "GPS", "gps"),
    ],
)
def test_spelling_variants_share_a_key(one, other, key):
    assert keys(f"{one}がある。") == keys(f"{other}がある。") == [key]
    assert [k.count for k in es_kw.extract(f"{one}…。……{other}がある。")] == [2]


def test_a_key_is_spelled_as_people_write_it():
    assert keys("まとめがある。") == ["まとめ"]
    assert keys("お店がある。") == ["お店"]


def test_labels_have_normal_width():
    assert {*labels("ﾌﾟﾘﾝﾀｰとＧＰＳがある。")} == {"プリンター", "GPS"}


def test_numbers_counters_and_honorifics_are_left_out():
    assert {*keys("2020年に3人の看護師さんが来た。")} == {"看護師"}


def test_english_words_in_japanese_have_their_english_keys():
    assert {*keys("neural networksとsearchの話をする。")} >= {"neural network", "search"}


def test_both_halves_of_a_mixed_text_give_keywords():
    found = keys(BY_LANGUAGE["en"] + "\n" + BY_LANGUAGE["ja"])
    assert {"heat pump", "太陽光発電"} <= {*found}


def test_a_text_past_sudachis_limit_with_nowhere_to_cut():
    found = es_kw.extract("山小屋の前で毛布を借りて山小屋に泊まり" * 2000)
    assert (found[0].key, found[0].count) == ("山小屋", 4000)


def test_a_text_that_passes_the_limit_only_when_normalised():
    assert any("キロ" in key for key in keys("その" + "㌔" * 16_000, method="tf"))


@cache
def tokenizer():
    return sudachipy.Dictionary().tokenizer(sudachipy.SplitMode.C, fields={"pos"})


@given(
    st.lists(st.text("温泉のは東京ａb1 。\n㍿…", min_size=1, max_size=30), min_size=1, max_size=3)
)
def test_morphemes_end_where_sudachi_says_but_for_spaces(texts):
    texts, offsets = [f"{text}に" for text in texts], [100, 200, 300][: len(texts)]
    found = Sudachi(JAPANESE, None).cut(texts, offsets)
    expected = [
        (offset + len(text[: morpheme.end()].rstrip(" ")), morpheme.part_of_speech_id())
        for text, offset in zip(texts, offsets, strict=True)
        for morpheme in tokenizer().tokenize(text)
    ]
    assert found[found["part_of_speech"] != NOT_CUT].tolist() == expected
