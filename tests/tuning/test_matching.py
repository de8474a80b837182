import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_kw.tuning.matching import Gold, Scores


@pytest.mark.parametrize(
    ("language", "tag", "label", "other"),
    [
        ("en", "real-time systems", "Real Time System", "time system"),
        ("fr", "réseaux", "réseau", "résine"),
        ("de", "Datenbanken", "Datenbank", "Daten"),
        ("es", "redes neuronales", "red neuronal", "red"),
        ("pt", "soldados", "soldado", "sol"),
        ("ru", "книги", "книга", "князь"),
        ("fi", "kirjat", "kirja", "kirkko"),
        ("ar", "الكتاب", "كتاب", "قلم"),
        ("ja", "ＡＩ 研究", "ai研究", "研究"),
        ("zh", "机器 学习", "机器学习", "机器"),
        ("ko", "기계 학습", "기계학습", "기계"),
    ],
)
def test_a_label_matches_its_tag_and_no_other(language, tag, label, other):
    gold = Gold([tag], language)
    assert (gold.tag_for(label), gold.tag_for(other)) == (tag, None)


def test_f1_counts_a_tag_once_and_only_in_the_top():
    gold = Gold(["pump", "Pumps", "valve", "seal"], "en")
    assert gold.tags == ["pump", "valve", "seal"]
    assert gold.scores(["pumps", "pump", "valve"], top=2) == Scores(1 / 2, 1 / 3, 2 / (2 + 3))


def test_any_variant_finds_its_tag():
    gold = Gold(["計算機"], "ja", [["コンピュータ", "計算機"]])
    assert gold.found_by(["コンピュータ", "計算機"]) == {"計算機"}


WORDS = st.lists(st.sampled_from(["oak", "oaks", "elm", "ash tree", "Ash-trees", "yew"]))


@given(tags=WORDS, labels=WORDS)
def test_f1_is_a_share(tags, labels):
    assert 0 <= Gold(tags, "en").scores(labels, top=3).f1 <= 1
