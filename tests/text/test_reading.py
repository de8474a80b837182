import pytest

import es_kw
from es_kw.errors import UsageError
from es_kw.keywords.extractor import read_text
from es_kw.keywords.types import Document
from es_kw.markup.blocks import Role
from es_kw.options import Options
from es_kw.text.analysis import TextAnalysis
from tests.texts import keys

MARKDOWN = "Some moss.\n\n## Ferns\n\n> Old lichen.\n\n```\nfungus = spore(1)\n```\n"


def test_a_token_has_the_role_of_its_block():
    text = read_text(Document("Plants", [MARKDOWN]), Options())
    roles = TextAnalysis(Options()).analyse([text.blocks]).tokens["role"][1:-1].tolist()
    assert roles == [Role.TITLE, *[Role.PROSE] * 2, Role.HEADING, *[Role.QUOTATION] * 2]


def test_code_gives_keywords_only_where_there_is_nothing_else():
    assert "fungus" not in keys(MARKDOWN)
    assert "fungus" in keys("```\nfungus = spore(1)\n```\n", markup="markdown")


@pytest.mark.parametrize(
    "following", ["城市正在建设新的地铁线路。", "도시가 새 지하철을 건설한다.", "温泉旅館の風呂。"]
)
def test_a_quoted_sign_takes_no_morpheme_of_the_next_document(following):
    texts = [
        "The city plans a metro line, called 국철 or 地铁, for its northern suburbs.",
        following,
    ]
    assert list(es_kw.extract_many(texts)) == list(map(es_kw.extract, texts))


def test_the_markup_can_be_named():
    assert "fungus" in keys(MARKDOWN, markup="text")


def test_a_selector_never_drops_the_title():
    page = "<div><p>Some moss.</p><p class='body'>The fern.</p></div>"
    assert {*keys(page, title="<b>Lichen</b>", selector=".body")} == {"lichen", "fern"}


@pytest.mark.parametrize("name", ["content", "body", "article"])
def test_a_text_under_another_name_is_refused(name):
    document = {"id": 1, "title": "Moss", name: "It grows on the north side of a tree."}
    with pytest.raises(UsageError, match=name):
        list(es_kw.extract_many([document]))


@pytest.mark.parametrize("more", [{"url": "https://example.org/"}, {"text": "", "content": "Fern"}])
def test_other_fields_are_ignored(more):
    [[keyword]] = es_kw.extract_many([{"id": 1, "title": "Moss", **more}])
    assert keyword.key == "moss"


@pytest.mark.parametrize(
    "option",
    [
        {"top": True},
        {"top": "3"},
        {"language": "en"},
        {"markup": "rtf"},
        {"selector": 3},
        {"selector": "p >> ["},
        {"synonyms": 3},
        {"stop_words": "the"},
        {"user_dictionary": 3},
        {"method": ["tf"]},
    ],
)
def test_a_bad_option_is_named(option):
    with pytest.raises(UsageError, match=next(iter(option))):
        es_kw.extract("Moss", **option)
