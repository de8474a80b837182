import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_kw.errors import UsageError
from es_kw.markup.blocks import MARKUPS, Block, Role
from es_kw.markup.reading import read_blocks, visible_text
from tests.markup.blocks import LEXICONS, read

LOOK_ALIKES = [
    "if a < b and c > d then swap",
    "a<b and b>c",
    "2 * 3 * 4 is 2*3*4",
    "see *.txt and *.md",
    "we are #1 in C# and F#",
    "it costs $5 and $10",
    "copy $HOME_DIR to $PATH",
    "List<T>, Map<K, V> or Vec<u8>",
    "call my_var_name in __init__",
    "a[i](x) and m[row][col]",
    "ACME <BR> rose",
    "Q&A; AT&T",
    "write to <pat@example.org>",
    "open C:\\Users\\ref\\new",
    "end it with </entry>",
    "close it with </div> at the end",
    "the <div> element and the <script> tag",
    'use <a href="x"> to make a link',
    "pump <img src=x onerror=alert(1)>",
    "pre- and post-war housing",
    "the final (Euro 2016)",
]


@pytest.mark.parametrize(
    "text",
    [
        *LOOK_ALIKES,
        "A line break is written <br> in HTML.",
        "# of items sold rose\nthis year",
        "From: London\nTo: Paris\nThe trip takes two hours.",
        "It opened (Paris, 1998) to praise.",
        "Scores\n1\n\n2\n\n3\n",
    ],
)
def test_text_that_only_looks_like_markup_loses_nothing(text):
    assert read_blocks(text, lexicons=LEXICONS) == [Block(Role.PROSE, text)]


@given(st.lists(st.sampled_from(LOOK_ALIKES), min_size=1, max_size=5, unique=True))
def test_look_alikes_together_lose_no_word(texts):
    text = ". And ".join(texts)
    assert re.findall(r"\w+", visible_text(text)) == re.findall(r"\w+", text)


def test_a_paper_that_quotes_html_keeps_all_its_text():
    lines = [f"line number {n} of the paper" for n in range(50)]
    text = "\n".join([*lines, "<title>Sample</title><script>", *lines])
    assert visible_text(text).count("of the paper") == 100


def test_markup_overrides_the_guess():
    assert read("<b>pump</b> &amp; [pipe](a.md)", "text") == ["P <b>pump</b> &amp; [pipe](a.md)"]
    assert read("a <b> pump", "html") == ["P a pump"]
    assert read("Pumps\n-----\n_heat_ pump", "markdown") == ["H Pumps", "P heat pump"]
    assert read("\\foo pump", "latex") == ["P pump"]


def test_an_unknown_markup_is_named():
    with pytest.raises(UsageError, match="'wiki'"):
        read_blocks("pump", "wiki")


PIECES = """<p> </p> <b <html> <main> <pre> <nav> <h1> <title> <script> > " = # ``` * [ ]( ) | ---
    \\begin{ \\section{ \\cite{ { } $ .. :: ` - &lt; From: Subject: -- pump Pump 2
    (Aa, 2000) 。 あ"""
SPACES = [" ", "\n", "\n\n", "\f", "\ud800", "\0"]
SOUP = st.lists(st.sampled_from(PIECES.split() + SPACES * 3), max_size=30).map("".join)


@given(SOUP, st.sampled_from(MARKUPS))
def test_any_value_is_read_and_line_ends_make_no_difference(value, markup):
    blocks = read_blocks(value, markup, lexicons=LEXICONS)
    assert read_blocks(value.replace("\n", "\r\n"), markup, lexicons=LEXICONS) == blocks
    "".join(block.text for block in blocks).encode()
