from html import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_kw.errors import UsageError
from es_kw.markup.html import check_selector
from tests.markup.blocks import read
from tests.texts import ARTICLE, keys

PUMP = "A pump lifts the water out of the well."
STORY = "".join(f"<p>{paragraph}</p>" for paragraph in ARTICLE.split("\n\n"))
FURNITURE = [
    "<nav><p>Previous topic</p></nav>",
    '<ul id="mainMenu"><li><a href="/">Home</a><li><a href="/shop">Shop</a></ul>',
    "<footer>Copyright Acme Foundation</footer>",
    '<div class="site-footer">Copyright Acme Foundation</div>',
    "<aside><p>Our most read stories of the week</p></aside>",
    '<div role="complementary">Weather report</div>',
    '<div class="cookie-banner"><p>Accept all</p></div>',
    "<div><p>We use cookies to measure our audience.</p></div>",
    '<div id="comments"><p>First comment on this post</p></div>',
    '<p><a href="/a">Older story</a> <a href="/b">Newer story</a></p>',
    '<div style="display: none">Sign in</div>',
    "<script>if (a<b) track('</p>')</script><!-- <p>note</p> -->",
]


def page(body, head=""):
    return f"<!DOCTYPE html><html><head>{head}</head><body>{body}</body></html>"


def test_html_gives_the_keywords_of_what_is_shown():
    body = """<h2>rain barrel</h2><p>garden hose</p><!-- secret note -->
        <div hidden><p>cookie wall</p></div><ul><li>wa<b>ter</b>&nbsp;butt</li></ul>"""
    found = keys(page(body, "<style>.banner { color: red }</style>"))
    assert {"rain barrel", "garden hose", "water butt"} <= {*found}
    assert {*" ".join(found).split()} == {"rain", "barrel", "garden", "hose", "water", "butt"}


@given(
    st.lists(st.sampled_from(FURNITURE), max_size=4),
    st.lists(st.sampled_from(FURNITURE), max_size=4),
    st.sampled_from(
        ["{}", "<main>{}</main>", '<div class="has-sidebar">{}</div>', "<form>{}</form>"]
    ),
    st.sampled_from([STORY, f"<p>{PUMP}</p>"]),
)
def test_furniture_makes_no_difference(before, after, wrapper, content):
    assert read(page("".join([*before, wrapper.format(content), *after]))) == read(content)


def test_an_article_inside_a_doubtful_wrapper_is_kept():
    body = f'<div class="content-sidebar"><div>{STORY}</div><div class="sidebar">Tags</div></div>'
    assert read(page(f"{body}<div>Acme Limited</div>")) == read(STORY)


def test_a_long_table_does_not_hide_the_text_beside_it():
    rows = "".join(f"<tr><td>pump model number {n}" for n in range(60))
    body = f"<div><p>{PUMP} {PUMP}</p><div><table>{rows}</table></div></div>"
    assert read(page(body))[0] == f"P {PUMP} {PUMP}"


def test_blocks_have_their_roles():
    body = """<h1>Pumps</h1><h2><a href="#care">Care</a><a class="headerlink" href="#">¶</a></h2>
        <p>Call <code>prime</code> first.</p><blockquote><p>Oil it.</p></blockquote>
        <pre>pump.prime()<br>pump.run()</pre>"""
    roles = ["T Pumps", "H Care", "P Call prime first.", "Q Oil it.", "C pump.prime()\npump.run()"]
    assert read(page(body)) == roles


def test_prose_in_a_pre_is_not_code():
    assert read(f"<pre>{PUMP} {PUMP}</pre>") == [f"P {PUMP} {PUMP}"]


def test_a_short_text_gets_its_headline_but_not_the_name_of_the_site():
    body = f"<header><h1>{{}}</h1></header><p>{PUMP}</p>"
    head = "<title>How wells are pumped | Acme</title>"
    assert read(page(body.format("How wells are pumped"), head))[0] == "T How wells are pumped"
    assert read(page(body.format("Acme"), head)) == [f"P {PUMP}"]


@pytest.mark.parametrize(
    ("value", "paragraphs"),
    [
        ("<nav>Pumps</nav>", ["P Pumps"]),
        ('<div class="comments">Pumps</div>', ["P Pumps"]),
        (page('<ul><li><a href="a">Pumps</a></ul><footer>Acme</footer>'), ["P Pumps"]),
        (page("<main></main><p>Pumps</p>"), ["P Pumps"]),
        (page('<div id="root"></div>', "<title>Pumps</title>"), ["T Pumps"]),
        ('<img src="a.png" alt="Pumps">', ["P Pumps"]),
        ('<p>Lunch</p><ul class="menu"><li>Soup</ul>', ["P Lunch", "P Soup"]),
    ],
)
def test_nothing_is_left_without_text(value, paragraphs):
    assert read(value) == paragraphs


@pytest.mark.parametrize(
    ("value", "paragraphs"),
    [
        ("one<br>two List<T>", ["P one", "P two List<T>"]),
        ("<b>one</b>\n\ntwo", ["P one", "P two"]),
        ("<p>one\n  two</p>", ["P one two"]),
        ("<p>太陽光パネ\n  ル</p>", ["P 太陽光パネル"]),
        ("<ruby>東京<rt>とうきょう</rt></ruby><br>", ["P 東京"]),
        ('<p title="a <b> c">one</p><script src="a.js"/><p>two</p>', ["P one", "P two"]),
        ("<p>Write &lt;b&gt;x&lt;/b&gt;</p>", ["P Write <b>x</b>"]),
        ("<pump><make>Acme</make><use>wells</use></pump>", ["P Acme", "P wells"]),
        ("<![CDATA[<p>one</p>]]>", ["P one"]),
        ("<item><title>A</title><summary>&lt;p&gt;b&lt;/p&gt;</summary></item>", ["T A", "P b"]),
    ],
)
def test_fragments(value, paragraphs):
    assert read(value) == paragraphs


@pytest.mark.parametrize("markup", ["auto", "html"])
def test_a_feed_may_escape_html_once_or_twice(markup):
    fragment = '<p><span style="color: red">Wells &amp; pumps</span></p>'
    for value in (escape(fragment), escape(escape(fragment))):
        assert read(value, markup) == ["P Wells & pumps"]


def test_a_selector_is_obeyed_and_falls_back_to_the_main_content():
    value = page(f'<aside class="x">Valves<div class="x">Seals</div></aside><p>{PUMP}</p>')
    assert read(value, "auto", ".x") == ["P Valves", "P Seals"]
    assert read(value, "auto", ".absent") == [f"P {PUMP}"]
    assert read(PUMP, "auto", ".x") == [f"P {PUMP}"]


@pytest.mark.parametrize("selector", ["", "div[", ">>", "\ud800"])
def test_a_bad_selector_is_refused(selector):
    with pytest.raises(UsageError, match="is not a CSS selector"):
        check_selector(selector)
