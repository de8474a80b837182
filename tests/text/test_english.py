import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

import es_kw
from es_kw.options import METHODS
from tests.texts import ARTICLE, keys, labels


@pytest.mark.parametrize("method", METHODS)
def test_nobody_sees_a_stem(method):
    text = "The libraries hold archives. A library has an archive for its communities."
    assert {"library", "archive", "community"} <= {*keys(text, method=method)}
    assert all(label in text for label in labels(text, method=method))


def test_singular_and_plural_are_one_keyword():
    [first, *rest] = es_kw.extract(
        "A fire door is heavy. The fire doors are safe. We need fire doors."
    )
    assert (first.key, first.label, first.count) == ("fire door", "fire doors", 3)
    assert not any("door" in keyword.key for keyword in rest)


NOUNS = {
    "battery": "batteries",
    "box": "boxes",
    "child": "children",
    "matrix": "matrices",
    "movie": "movies",
    "analysis": "analyses",
    "microservice": "microservices",
    "hypergraph": "hypergraphs",
}
FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


@given(
    modifier=st.sampled_from(["", "solar ", "neural ", "steel "]),
    noun=st.sampled_from(sorted(NOUNS)),
    plural=st.booleans(),
    case=st.sampled_from([str.lower, str.upper, str.title, str.capitalize]),
    wide=st.booleans(),
)
def test_keys_are_stable_under_case_width_and_plural(modifier, noun, plural, case, wide):
    text = case(f"the {modifier}{NOUNS[noun] if plural else noun}")
    assert keys(text.translate(FULL_WIDTH) if wide else text) == [modifier + noun]


@pytest.mark.parametrize(
    "phrase", ["news", "physics", "species", "United States", "united states", "General Motors"]
)
def test_what_is_no_plural_keeps_its_s(phrase):
    assert keys(f"It is all about {phrase}, he thought.") == [phrase.lower()]


def test_capitals_tell_an_acronym_from_a_word():
    found = es_kw.extract("Those who ask the WHO about AIDS are told of NGOs and an NGO.")
    assert {k.key: k.count for k in found} == {"who": 1, "aids": 1, "ngo": 2}
    assert "WHO" in [k.label for k in found]
    assert keys("THOSE WHO BUY THE CARS") == ["car"]


@pytest.mark.parametrize(
    "term", ["AT&T", "C++", "F#", "Node.js", "TCP/IP", "COVID-19", "U.K.", "O'Reilly", "St. Louis"]
)
def test_a_symbol_inside_a_term_stays(term):
    assert labels(f"We wrote about {term} and about it.") == [term]


def test_terms_that_differ_in_a_symbol_stay_apart():
    assert {*keys("We like C++, and also C#.")} == {"c++", "c#"}


@pytest.mark.parametrize("method", ["blend", "chi2"])
@pytest.mark.parametrize(
    "address",
    [
        "https://shop.example.com/tents/index.html?ref=mail&size=2",
        "www.example.net",
        "example.org/tents",
        "first.last+tag@example.co.uk",
        "(ftp://files.example.org/map.pdf)",
    ],
)
def test_an_address_gives_no_keyword(method, address):
    assert {*keys(f"The tent is at {address} with the stove.", method=method)} == {"tent", "stove"}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "text",
    ["", " \n", "?!", "12 34.5", "And so it is, as it was.", "これは、あれです。", "<p></p>"],
)
def test_a_text_with_no_content_gives_no_keywords(method, text):
    assert es_kw.extract(text, method=method) == []


@pytest.mark.parametrize("text", [["bike hire", "bike tours"], "Bike hire\nBike tours"])
def test_no_phrase_spans_two_values_or_two_short_lines(text):
    assert {*keys(text)} - {"bike"} == {"bike hire", "bike tour"}


def test_a_phrase_spans_a_wrapped_line():
    text = "Nobody in the whole town had heard of the heat\r\npump."
    assert "heat pump" in labels(text)


def test_invisible_characters_change_nothing():
    marked = ARTICLE.replace("turbine", "tur\xadbi\u200bne").replace(" ", "\xa0")
    assert es_kw.extract(marked) == es_kw.extract(ARTICLE)


def test_the_first_call_needs_no_network_and_no_home(tmp_path):
    program = """if True:
        import sys
        sys.addaudithook(lambda event, _: event == "socket.connect" and sys.exit("connected"))
        import es_kw
        print(es_kw.extract("The orchard, and 果樹園の話。", top=3)[0].key)"""
    printed = subprocess.check_output([sys.executable, "-c", program], env={"HOME": str(tmp_path)})
    assert printed.decode().strip() in ("orchard", "果樹園")
