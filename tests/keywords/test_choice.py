"""What is added to the ranked phrases: broader terms and protected phrases."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import es_kw
from es_kw.options import METHODS
from tests.texts import ARTICLE, keys


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("We sell a cordless vacuum cleaner.", "vacuum cleaner"),
        ("It has a rusty sluice gate. They ordered a wooden sluice gate.", "sluice gate"),
        ("The box holds two Bluetooth speakers.", "bluetooth"),
        ("It reads the Japanese OpenType glyphs.", "opentype"),
        ("MariaDB replicas lag.", "mariadb"),
    ],
)
def test_a_short_text_also_gives_the_terms_inside_its_phrases(text, wanted):
    assert wanted in keys(text)


@pytest.mark.parametrize(
    ("text", "unwanted"),
    [
        ("We trained a support vector machine.", "vector machine"),
        ("She joined the American Airlines crew.", "airlines"),
        ("He sold the Golden Gate Bridge tickets.", "gate bridge"),
        ("It is a collection of chess puzzles.", "collection of chess puzzles"),
    ],
)
def test_a_piece_of_a_term_and_a_padded_term_are_no_keys(text, unwanted):
    assert unwanted not in keys(text)


RARE = ["odds and ends", "plan b", "wear and tear", "know-it-all"]


@pytest.mark.parametrize("method", METHODS)
@given(phrases=st.lists(st.sampled_from(RARE), unique=True, min_size=1), top=st.integers(1, 14))
def test_a_protected_phrase_that_occurs_is_a_key(method, phrases, top):
    text = ARTICLE + "".join(f" There is also {phrase}." for phrase in phrases)
    found = es_kw.extract(text, method=method, top=top, protected_phrases=RARE)
    assert len(found) == len({keyword.key for keyword in found}) == top
    assert sum(keyword.label in RARE for keyword in found) == min(top, len(phrases))
    assert [k.score for k in found] == sorted((k.score for k in found), reverse=True)


def test_a_protected_phrase_is_kept_beside_a_longer_one_that_holds_it():
    text = "The oak barrel leaks. We mended the oak barrel."
    assert {"oak", "oak barrel"} <= {*keys(text, protected_phrases=["oak"])}
