import subprocess
import sys

import pytest
from selectolax.lexbor import LexborHTMLParser

from es_kw.markup.html_limits import MAX_ATTRIBUTES, MAX_DEPTH, MAX_NAMES, within_limits
from es_kw.markup.reading import visible_text


def repeated(pattern, times):
    return "".join(pattern.replace("%", str(number)) for number in range(times))


def parsed(markup):
    return LexborHTMLParser(within_limits(markup.encode()))


def depth(node):
    return 1 + max(map(depth, node.iter()), default=0)


@pytest.mark.parametrize(
    "opening",
    [
        "<div id=%>",
        "<ul id=%><li>",
        "<p><font size=%>",
        "<p><B id=%><i>",
        "<t%>",
        "<div><table></div></table>",
    ],
)
def test_unclosed_tags_lose_no_text_and_make_a_shallow_small_tree(opening):
    page = repeated(f"{opening}word% ", 4100) + "<a hidden>no</a>"
    assert visible_text(page, "html").split() == [f"word{n}" for n in range(4100)]
    tree = parsed(page)
    assert len(tree.css("*")) < 5 * 4100
    assert depth(tree.root) < 2 * MAX_DEPTH
    assert len({node.tag for node in tree.css("*")}) < MAX_NAMES + 5


@pytest.mark.parametrize("attribute", ["a% ", 'a%=">" ', "a%='<b>'", "/a%"])
@pytest.mark.parametrize("before", ["", '<textarea><a x="</textarea>', "<<!---->"])
def test_the_parser_sees_only_so_many_attributes(attribute, before):
    page = f"{before}<p {repeated(attribute, 500)}>pump"
    assert max(len(node.attributes) for node in parsed(page).css("*")) <= MAX_ATTRIBUTES
    assert before or visible_text(page, "html") == "pump"


def test_a_short_page_of_unclosed_formatting_is_not_multiplied():
    assert len(parsed(repeated("<p><b id=%>x", 500)).css("*")) < 2000


def test_a_long_page_is_read_as_its_parts_are():
    part = """<p>one <b>t</b>wo<br><a hidden href=x>no</a><ul><li>three<li>four</ul>
        <table><tr><td>five<td><ruby>六<rt>ろく</ruby></table><script>if (a<b) go()</script>
        <svg><path/><text>no</text></svg>"""
    assert (
        visible_text(part * 400, "html").split()
        == ["one", "two", "three", "four", "five", "六"] * 400
    )


HOSTILE = {
    "html": ["a% ", "<t%>x", "<a", '<a x="', "<!--", "<script ", "<html a%>", "<select><option>"],
    "markdown": ["[", "![", "[a](", "*a **b ", "- ", "`a``", "<a ", "${", "[^%]: x\n\n", "{{<"],
    "latex": ["{", "\\cite{", "$$a", "\\[", "\\begin{equation}", "\\def\\a", "\\label[a]"],
    "rst": ["`a <", "*a ", "|a ", "a::\n", ":a", ".. ["],
    "auto": ["ab-\ncd", "a\f", "\n1\n", "\n> a", "(Aa, Bb, 2000;", "#a ", "\nFrom: a", "Aa", " "],
}


@pytest.mark.slow
@pytest.mark.parametrize("markup", HOSTILE)
def test_hostile_text_is_read_to_its_end(markup):
    """In quadratic time, any one of these would outlast the child's limit many times over."""
    program = f"""
from tests.markup.test_limits import HOSTILE, repeated, visible_text
for pattern in HOSTILE[{markup!r}]:
    visible_text("<p " + repeated(pattern, 500_000 // len(pattern)), {markup!r})
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)
