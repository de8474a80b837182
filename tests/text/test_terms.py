import pytest

from tests.texts import labels


@pytest.mark.parametrize(
    "term",
    [
        "Apollo 11",
        "Python 3.11",
        "ISO 9001",
        "iPhone 15",
        "World War II",
        "type 2 diabetes",
        "hepatitis A",
        "Hodgkin's lymphoma",
        "Bayes' theorem",
        "VB.NET",
        ".NET",
        "Booking.com",
        "Bose–Einstein condensate",
    ],
)
def test_a_name_or_term_stays_whole(term):
    assert labels(f"We wrote about {term} and about it.")[0] == term


@pytest.mark.parametrize("hyphen", "-\u2010\u2011\u2012\u2212\uff0d")
def test_any_hyphen_is_a_hyphen(hyphen):
    assert labels(f"It is an e{hyphen}bike.") == ["e-bike"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They sent Siemens 300 tonnes of wheat.", {"Siemens", "wheat"}),
        ("They gave Siemens 12 turbines.", {"Siemens", "turbines"}),
        ("It is as in Alder 2016.", {"Alder"}),
        ("In Paris I saw it.", {"Paris"}),
        ("It is about Canada's exports.", {"Canada", "exports"}),
        ("It is a fast, elegant and powerful parser.", {"parser"}),
        ("It is a library wrapping OpenSSL.", {"library", "OpenSSL"}),
        ("It is a bunch of fonts.", {"fonts"}),
        ("um so uh the mortgage yeah", {"mortgage"}),
        ("It is a reef (ibid., pp. 4-9; Fig. 2, Table 3 and Appendix B).", {"reef"}),
        ("Chapitre 5. Il est dans le noyau.", {"noyau"}),
    ],
)
def test_what_only_stands_beside_a_term_stays_out(text, expected):
    assert {*labels(text)} == expected


@pytest.mark.parametrize("term", ["simple interest", "Great Britain", "hash table", "back end"])
def test_a_term_may_hold_a_word_that_is_often_left_out(term):
    assert labels(f"We wrote about the {term}.")[0] == term
