import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from es_kw.curation.rule_file import parse_label, parse_merge, parse_rules, rule_lines
from es_kw.curation.rules import MAX_MERGED_KEYS, MAX_RULES, NO_RULES, Rules
from es_kw.errors import TooLargeError, UsageError

CLEAN = Rules(
    block=("press release",),
    block_containing=("copyright",),
    merge=(("c#", "c sharp"),),
    label=(("bonn", "Bonn, Germany"),),
)
TYPED = "block: press release\nblock-containing: copyright\nmerge: c#, c sharp\n"
TYPED += "label: bonn = Bonn, Germany\n"
ROWS = "block,press release,\nblock-containing,copyright,\n,,\nmerge,c#,c sharp\n"
ROWS += 'label,bonn,"Bonn, Germany"'
SAVED = {
    "typed": TYPED,
    "windows": "\ufeff" + TYPED.replace("\n", " \r\n\r\n"),
    "comments": "# Ours\n" + TYPED.replace("\n", "  # seen in May\n"),
    "no colons": TYPED.replace(":", "").replace("block", "BLOCK"),
    "full width": TYPED.replace(": ", "：").replace("#, ", "#、").replace("=", "＝"),
    "arrow": TYPED.replace("c#, c sharp", "c sharp => c#"),
    "curly quotes": TYPED.replace("press release", "“press release”"),
    "options": "--block 'press release'\n--block-containing copyright\n--merge 'c#, c sharp'\n"
    "--label 'bonn=Bonn, Germany'",
    "one column": "".join(f'"{line}",,\n' for line in TYPED.splitlines()),
    "commas": ROWS,
    "semicolons": "sep=;\n" + ROWS.replace(",", ";").replace("Bonn;", "Bonn,"),
    "tabs": ROWS.replace(",", "\t").replace('"Bonn\t Germany"', "Bonn, Germany"),
    "all quoted": '"block","press release"\n"block containing","copyright"\n'
    '"merge","c#, c sharp"\n"label","bonn","Bonn, Germany"',
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(form):
    assert parse_rules(SAVED[form].splitlines()) == CLEAN


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("press release", "not a rule"),
        ("blockade: port", "not a rule"),
        ("block:", "needs a phrase"),
        ("merge: opec", "two keys"),
        ("label: opec", "key=Label"),
        ("label,bonn,Bonn,Germany", "three cells"),
    ],
)
def test_a_bad_line_is_named(line, cause):
    with pytest.raises(UsageError, match=f"mine.txt, line 2: .*{cause}"):
        parse_rules(["block: a", line], "mine.txt")


phrases = st.text("ab #,;=>\"'“”、:", min_size=1, max_size=6).map(str.strip).filter(bool)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(phrases, phrases)
def test_an_export_reads_back(one, other):
    rules = Rules(
        block=(one,), block_containing=(other,), merge=((one, other),), label=((one, other),)
    )
    assert parse_rules(rule_lines(rules)) == rules


merges = st.lists(st.lists(st.sampled_from("abcdefg"), min_size=2, max_size=3).map(tuple))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(merges)
def test_a_key_is_in_one_merge_with_all_that_it_was_merged_with(given_merges):
    rules = NO_RULES.plus(Rules(merge=tuple(given_merges)))
    assert sum(map(len, rules.merge)) == len(rules.merges)
    assert all(len(set(map(rules.main_key, keys))) == 1 for keys in given_merges)


def test_a_merge_keeps_its_main_key_unless_another_is_put_before_it():
    rules = Rules(merge=(("a", "b"),))
    assert rules.plus(Rules(merge=(("b", "c"),))).merge == (("a", "b", "c"),)
    assert rules.plus(Rules(merge=(("b", "a"),))).merge == (("b", "a"),)


def test_too_many_rules_are_refused():
    with pytest.raises(TooLargeError, match="at most"):
        parse_rules(f"block: key{number}" for number in range(2 * MAX_RULES))
    with pytest.raises(TooLargeError, match="Split it"):
        NO_RULES.plus(Rules(merge=tuple(("a", f"b{at}") for at in range(MAX_MERGED_KEYS))))


def test_long_runs_of_space_and_quotes_are_read_to_their_end():
    """In quadratic time, each would take minutes."""
    gap = " " * 200_000
    assert parse_merge("oil" + "\t" * 200_000 + ",crude") == ("oil", "crude")
    assert parse_merge("“," * 100_000 + "oil")[-1] == "oil"
    assert parse_label(f"{gap}crude{gap}oil = Oil") == (f"crude{gap}oil", "Oil")
