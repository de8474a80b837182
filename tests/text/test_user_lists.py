import subprocess
import sys
from pathlib import Path

import pytest
import sudachidict_core

import es_kw
from es_kw.errors import UsageError
from es_kw.options import Options
from tests.texts import ARTICLE, keys


@pytest.mark.parametrize("method", ["blend", "chi2"])
def test_no_keyword_holds_a_stop_word_in_any_case_or_number(method):
    found = keys(ARTICLE, method=method, top=100, stop_words=["TURBINE", "subsea cables"])
    assert not [key for key in found if "turbine" in key or "cable" in key]
    assert "gearbox" in found


def test_japanese_stop_phrases():
    assert keys("関連記事はこちら。温泉がある。", stop_words=["関連記事"]) == ["温泉"]


@pytest.mark.parametrize("method", ["blend", "chi2"])
@pytest.mark.parametrize(
    ("phrase", "text"),
    [
        ("state of the art", "It is the State of the\tArt."),
        ("The Who", "It is by The Who."),
        ("Yahoo! Japan", "It is at Yahoo! Japan now."),
        ("Windows 11", "It is on Windows 11."),
        ("進撃の巨人", "それは進撃の巨人です。"),
    ],
)
def test_a_protected_phrase_stays_whole(method, phrase, text):
    assert keys(text, method=method, protected_phrases=[phrase]) == [phrase.lower()]


@pytest.mark.parametrize(
    ("phrases", "text"),
    [
        (["New York", "New York Times"], "It is in the New York Times."),
        (["heat pump", "pump station"], "It is a heat pump station."),
        (["#MeToo", ".env"], "It is about #metoo and .env now."),
        (["heat pump"], "It is heat pump-based."),
        (["e-scooter"], "It is an e\u2011scooter."),
    ],
)
def test_a_protected_phrase_is_a_key_wherever_it_stands(phrases, text):
    found = keys(f"{ARTICLE} {text}", protected_phrases=phrases, top=5)
    assert {*map(str.lower, phrases)} <= {*found}


def test_a_phrase_matches_whole_words_only_and_within_one_value():
    assert keys("The cartoon.", stop_words=["car"]) == ["cartoon"]
    assert {*keys(["salt", "lake"], protected_phrases=["salt lake"])} == {"salt", "lake"}


def test_synonyms_share_the_first_ones_key_and_keep_their_own_label():
    synonyms = [["United States", "US", "U.S.A."], ["car", "automobile"]]
    text = "Tell us of the US and of the U.S.A., and of the US. It has automobiles."
    found = {(k.key, k.label, k.count) for k in es_kw.extract(text, synonyms=synonyms)}
    assert found == {("united states", "US", 3), ("car", "automobiles", 1)}


@pytest.fixture
def compile_dictionary(tmp_path):
    def compile_to_file(word):
        source, compiled = tmp_path / "user.csv", tmp_path / "user.dic"
        tags = "名詞,固有名詞,一般,*,*,*"
        source.write_text(f"{word},4786,4786,-9000,{word},{tags},ヨミ,{word},*,*,*,*,*\n")
        compiled.unlink(missing_ok=True)
        system = Path(sudachidict_core.__file__).parent / "resources" / "system.dic"
        command = Path(sys.executable).with_name("sudachipy")
        subprocess.run([command, "ubuild", "-s", system, "-o", compiled, source], check=True)
        return str(compiled)

    return compile_to_file


def test_a_user_dictionary_counts_by_its_contents(compile_dictionary):
    text = "となりの山猫と、ゆめの港がある。"
    assert "となりの山猫" not in keys(text)
    path = compile_dictionary("となりの山猫")
    before = Options(user_dictionary=path).fingerprint()
    assert "となりの山猫" in keys(text, user_dictionary=path)
    assert compile_dictionary("ゆめの港") == path
    assert "ゆめの港" in keys(text, user_dictionary=path)
    assert Options(user_dictionary=path).fingerprint() != before


def test_a_dictionary_that_is_missing_or_not_compiled_is_explained(tmp_path):
    path = tmp_path / "user.csv"
    with pytest.raises(UsageError, match="Cannot read"):
        es_kw.extract("text", user_dictionary=path)
    path.write_text("山猫,4786,4786,0\n" * 100)
    with pytest.raises(UsageError, match="ubuild"):
        es_kw.extract("text", user_dictionary=path)


def test_every_list_is_part_of_the_hash_but_its_order_is_not():
    changes = [{}, {"stop_words": ["a"]}, {"protected_phrases": ["a"]}, {"synonyms": [["a", "b"]]}]
    assert len({Options(**change).fingerprint() for change in changes}) == len(changes)
    assert (
        Options(stop_words=["a", "b"]).fingerprint() == Options(stop_words=["b", "a"]).fingerprint()
    )
