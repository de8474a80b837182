"""What a click returns, on indices that reindex has enriched."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import es_kw
from es_kw.keywords.extractor import extractor_for
from es_kw.keywords.types import Document
from es_kw.marks import false_match_marks, marks
from es_kw.settings import Settings
from tests.faceting.indices import load

GRAMS = {"type": "edge_ngram", "min_gram": 2, "max_gram": 12}
ANALYSIS = {
    "filter": {"grams": GRAMS},
    "analyzer": {"grams": {"tokenizer": "standard", "filter": ["lowercase", "grams"]}},
}
PROSE = "The boiler heats the house in winter. A boiler needs a flue, and the flue needs a sweep."


@pytest.fixture
def enriched(client, index_name):
    """Indexes texts with one keyword each, and returns what selecting a key finds among them."""

    def enrich(documents, definition):
        properties = dict.fromkeys(("title", "text"), definition)
        body = {"settings": {"analysis": ANALYSIS}, "mappings": {"properties": properties}}
        client.request("PUT", f"/{index_name}", body)
        load(client, index_name, documents)
        es_kw.reindex(client, index_name, fields=["text"], title_field="title", top=1, workers=1)
        client.request("POST", f"/{index_name}/_refresh")
        return clicked

    def clicked(key):
        result = es_kw.facets(client, index_name, "", selected=[key])
        answer = client.json("POST", f"/{index_name}/_search", {"query": result.buckets[0].filter})
        found = sorted(int(hit["_id"]) for hit in answer["hits"]["hits"])
        assert result.total == result.buckets[0].doc_count == len(found)
        return found

    return enrich


@pytest.mark.parametrize(
    "definition",
    [
        {"type": "text"},
        {"type": "text", "analyzer": "english"},
        {"type": "text", "analyzer": "whitespace"},
        {"type": "text", "analyzer": "grams", "search_analyzer": "standard"},
        {"type": "text", "index_options": "freqs"},
        {"type": "keyword"},
    ],
    ids=str,
)
def test_a_click_finds_whole_words_and_their_plurals_under_any_analyser(enriched, definition):
    texts = ["Use a text editor.", "Text Editors, too.", "An editor of text.", "Start an article."]
    documents = [
        {"title": "Boiler", "text": f"{PROSE} {text}"} for text in [*texts, "It is art's."]
    ]
    clicked = enriched([*documents, {"title": "Boiler: text editors", "text": PROSE}], definition)
    assert clicked("text editor") == [0, 1, 5]
    assert clicked("art") == [4]


def test_a_click_finds_only_what_a_reader_of_a_page_sees(enriched):
    def page(menu="Home", attribute="x", said=""):
        return {
            "title": "Boiler",
            "text": f'<html><body><nav><a href="/">{menu}</a></nav><main><p title="{attribute}">'
            f"{PROSE} The heat is even, and the pump is quiet. {said}</p></main></body></html>",
        }

    pages = [
        page(menu="Heat pumps and radiators"),
        page(attribute="heat pump radiator"),
        page(said="So is a heat pump."),
        page(menu="Radiator and heat pump", said="Heat pumps warm radiators."),
    ]
    clicked = enriched(pages, {"type": "text"})
    assert (clicked("heat pump"), clicked("radiator")) == ([2, 3], [3])


@pytest.mark.parametrize("analyser", ["standard", "cjk"])
def test_a_click_finds_no_word_inside_another_in_japanese(enriched, analyser):
    places = ["東京都", "京都", "東京都と京都", "京都市", "オンライン", "ライン"]
    documents = [
        {"title": "温泉", "text": f"温泉が好きです。温泉の話を{one}で聞いた。"} for one in places
    ]
    clicked = enriched(documents, {"type": "text", "analyzer": analyser})
    assert (clicked("京都"), clicked("ライン")) == ([1, 2, 3], [5])


def test_a_key_is_not_taken_for_the_word_that_an_analyser_makes_of_it(enriched):
    texts = ["Vitamin C, for those who need it.", "Tell us.", "It is made in the U.S. today."]
    clicked = enriched(
        [{"title": "Boiler", "text": f"{PROSE} {one}"} for one in texts], {"type": "text"}
    )
    assert (clicked("c++"), clicked("who"), clicked("us")) == ([], [], [2])


def test_a_click_finds_french_plurals_and_elisions(enriched):
    prose = "La chaudière chauffe la maison. Une chaudière demande un conduit et un ramoneur."
    texts = ["Voici les réseaux sociaux.", "On parle de l’énergie.", "Le prix d'énergie.", "Rien."]
    documents = [{"title": "Chaudière", "text": f"{prose} {one}"} for one in texts]
    clicked = enriched(documents, {"type": "text"})
    assert (clicked("réseau social"), clicked("énergie")) == ([0], [1, 2])


def test_a_key_as_an_older_release_spelt_it_still_selects(enriched):
    texts = ["It has a real-time colour display.", "Send an e-mail."]
    clicked = enriched(
        [{"title": "Boiler", "text": f"{PROSE} {one}"} for one in texts], {"type": "text"}
    )
    assert (clicked("real-time colour display"), clicked("e-mail")) == ([0], [1])


def test_a_query_that_names_no_field_matches_no_mark(client, index_name, enriched):
    enriched([{"title": "Boiler", "text": f"<p class='wide'>{PROSE}</p>"}], {"type": "text"})
    assert client.json("GET", f"/{index_name}/_doc/0")["_source"]["keywords_marks"]
    anything = " ".join(f"*{sign}*" for sign in "abcdefghijklmnopqrstuvwxyz0123456789")
    query = {"query_string": {"query": anything, "fields": ["keywords_marks"]}}
    assert client.json("POST", f"/{index_name}/_count", {"query": query})["count"] == 0


WORD = st.sampled_from(["pump", "valve", "cities", "city", "boxes", "a4", "été"])
WORDS = st.lists(WORD, min_size=1, max_size=6)


@settings(max_examples=60)
@given(WORDS, WORDS)
def test_no_phrase_that_is_shown_is_marked_as_a_false_match(shown, hidden):
    text = " ".join(shown)
    page = Document("", [f'<p title="{" ".join(hidden)}">{text}</p>'])
    extraction = extractor_for(Settings(fields=()).options).run([page])[0]
    found = set(marks(page, extraction, Settings(fields=())).split())
    assert found.isdisjoint(false_match_marks(text))
    assert marks(Document("", [text]), extraction, Settings(fields=())) == ""
