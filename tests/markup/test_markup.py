import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from es_kw.markup.html_limits import MAX_DEPTH, within_limits
from es_kw.markup.reading import visible_text
from tests.texts import keys


def test_html_gives_the_keywords_of_what_is_shown():
    page = """<html><head><style>.banner { color: red }</style><script>track(visitor)</script>
        </head><body class="article"><h2>rain barrel</h2><p>garden hose</p><!-- secret note -->
        <div hidden><p>cookie wall</p></div><ul><li>wa<b>ter</b>&nbsp;butt</li></ul>
        </body></html>"""
    assert {*keys(page)} == {"rain barrel", "garden hose", "water butt"}


@pytest.mark.parametrize(
    "text",
    ["x < y and y > z", "Map<K, V> or Vec<u8>", "ACME <BR> rose", "end it with </entry>", "Q&A;"],
)
def test_plain_text_loses_nothing(text):
    assert visible_text(text) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("salt &amp; pepper", "salt & pepper"),
        ("one<br>two", "one\n\ntwo"),
        ("<b>one</b>\n\ntwo", "one\n\ntwo"),
        ("<p>one\n  two</p>", "one two"),
        ("<ruby>東京<rt>とうきょう</rt></ruby><br>", "東京"),
        ("\x1b[1;32mdisk\x1b[0m full", "disk full"),
        ("Acme™ glue", "Acme  glue"),
        ("half \ud83d a pair", "half   a pair"),
    ],
)
def test_visible_text(value, text):
    assert visible_text(value) == text


def test_every_character_is_normalised_as_nfkc_would():
    for code in [*range(0x80, 0x3400), *range(0xF900, 0x10000)]:
        text = f"e{chr(code)}"
        assert visible_text(text) in (unicodedata.normalize("NFKC", text), "e", "e "), hex(code)


@given(st.text("eAかｶハﾞﾟ\u3099\u0301\u0323½…\n가\u11a8"))
def test_marks_compose_as_in_nfkc(text):
    assert visible_text(text) == unicodedata.normalize("NFKC", text)


@pytest.mark.parametrize(
    "opening", ["<div id={}>", "<ul id={}><li>", "<p><font size={}>", "<p><B id={}><i>"]
)
def test_unclosed_tags_lose_no_text_and_make_a_shallow_small_tree(opening):
    page = "".join(f"{opening.format(n)}word{n}" for n in range(5000)) + "<a hidden>no</a>"
    assert visible_text(page).split() == [f"word{n}" for n in range(5000)]
    tree = LexborHTMLParser(within_limits(page.encode()))
    assert len(tree.css("*")) < 25_000
    assert not tree.css_first(" > ".join("*" * 3 * MAX_DEPTH))


def test_a_long_page_is_read_as_its_parts_are():
    part = """<p>one <b>t</b>wo<br><a hidden href=x>no</a><ul><li>three<li>four</ul>
        <table><tr><td>five<td><ruby>六<rt>ろく</ruby></table><script>if (a<b) go()</script>
        <svg><path/><text>no</text></svg>"""
    assert visible_text(part * 300).split() == ["one", "two", "three", "four", "five", "六"] * 300


@pytest.mark.parametrize("marks", ["\u0301\u0316", "\uff9e\u0301", "\u0301\u200b\u0316"])
def test_a_pile_of_marks_is_broken_up(marks):
    first, *piles, last = visible_text(f"pump {marks * 1000} valve").split()
    assert (first, last, max(map(len, piles))) == ("pump", "valve", 64)
