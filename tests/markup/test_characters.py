import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_kw.markup.reading import visible_text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("salt &amp; pepper", "salt & pepper"),
        ("\x1b[1;32mdisk\x1b[0m full", "disk full"),
        ("Acme™ glue", "Acme  glue"),
        ("half \ud83d a pair", "half   a pair"),
        ("<p>half \ud83d a pair</p>", "half a pair"),
        ("# half \ud83d a pair", "half a pair"),
        ("\ufeff# Pumps", "Pumps"),
    ],
)
def test_visible_text(value, text):
    assert visible_text(value) == text


def test_a_quotation_keeps_its_characters_and_words():
    assert visible_text("<p>10⁶ and 1½</p>", normalise=False) == "10⁶ and 1½"
    text = "Sea wa-\nter (Alder et al., 2016)\n\nBest regards,\nPat"
    assert visible_text(text, normalise=False) == text


def test_every_character_is_normalised_as_nfkc_would():
    for code in [*range(0x80, 0x3400), *range(0xF900, 0x10000)]:
        text = f"e{chr(code)}"
        assert visible_text(text) in (unicodedata.normalize("NFKC", text), "e", "e "), hex(code)


@given(st.text("eAかｶハﾞﾟ\u3099\u0301\u0323½…\n가\u11a8"))
def test_marks_compose_as_in_nfkc(text):
    assert visible_text(text) == unicodedata.normalize("NFKC", text)


@pytest.mark.parametrize("marks", ["\u0301\u0316", "\uff9e\u0301", "\u0301\u200b\u0316"])
def test_a_pile_of_marks_is_broken_up(marks):
    first, *piles, last = visible_text(f"pump {marks * 1000} valve").split()
    assert (first, last, max(map(len, piles))) == ("pump", "valve", 64)
