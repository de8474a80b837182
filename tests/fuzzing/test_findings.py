"""The smallest inputs for faults that the fuzzer has found in extraction."""

import es_kw


def test_a_word_that_is_only_a_proclitic_is_its_own_label():
    assert [one.label for one in es_kw.extract("لل", lang="ar", method="tf")] == ["لل"]


def test_an_invisible_entry_of_a_word_list_counts_as_blank():
    [keyword] = es_kw.extract("heat pump", synonyms=[["\ufeff", "heat pump"]])
    assert keyword.key == "heat pump"
