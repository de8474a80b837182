import pytest
from hypothesis import given
from hypothesis import strategies as st

import es_kw
from es_kw.service.snippets import ELLIPSIS, SNIPPET_CHARS, best_passage, marked
from es_kw.settings import Settings
from tests.faceting.indices import TEXT, create, document
from tests.proxy import Proxy, Reply
from tests.service.conftest import running

FILLER = "Nothing much happens in this sentence. " * 12
PAGE = (
    "<html><head><script>var valve = {a: '<b>'};</script></head><body><h1>Plumbing</h1>"
    f'<p>{FILLER}<a href="/valve" title="a valve">The valve</a> leaks. {FILLER}</p></body></html>'
)


def bracketed(spans):
    return "".join(f"[{one['text']}]" if one["match"] else one["text"] for one in spans)


def first_hit(http, index, text):
    return http.get(f"/indices/{index}/search", params={"q": text}).json()["hits"][0]


def test_snippets_come_from_html_nested_japanese_and_very_long_text(
    any_server, any_client, index_name
):
    properties = {"title": TEXT, "notes": {"type": "nested", "properties": {"body": TEXT}}}
    bodies = [
        "<p>A <b>quiet</b> pump &amp; coil</p>",
        "日本代表の試合",
        "valve " + "word " * 210_000,
    ]
    documents = [document(["x"], notes=[{"body": body}]) for body in bodies]
    settings = Settings(fields=("notes.body",), title_field="title")
    create(any_client, index_name, documents, properties=properties, settings=settings)
    with running(any_client, index_name, timeout_s=60) as http:

        def found(text):
            return bracketed(first_hit(http, index_name, text)["snippet"])

        assert found("pump") == "A quiet [pump] & coil"
        assert found("日本代表") == "[日本代表]の試合"
        assert found("valve").startswith("[valve] word")
        assert len(found("valve")) < 300


def test_a_hit_quotes_what_a_reader_sees(client, index_name):
    english = {"type": "text", "analyzer": "english"}
    texts = ["Seed 10⁶ cells in 1½ dishes.", "Wrap the word in a <span> element.", PAGE]
    documents = [document(["x"], text=text) for text in texts]
    documents.append(document(["x"], "Pumps &amp; coils", "He was pumping a pumpkin."))
    create(client, index_name, documents, properties={"title": english, "text": english})
    with running(client, index_name) as http:
        cells, tag, page, pump = (
            first_hit(http, index_name, text) for text in ("cell", "wrap", "valve", "pump")
        )
    assert bracketed(cells["snippet"]) == "Seed 10⁶ [cells] in 1½ dishes."
    assert bracketed(tag["snippet"]) == "[Wrap] the word in a <span> element."
    snippet = bracketed(page["snippet"])
    assert snippet[0] == snippet[-1] == ELLIPSIS
    assert snippet[1:-1] in f"{FILLER}The [valve] leaks. {FILLER}"
    assert "[valve]" in snippet
    assert cells["title"] == texts[0]
    assert (pump["title"], bracketed(pump["title_spans"])) == ("Pumps & coils", "[Pumps] & coils")
    assert bracketed(pump["snippet"]) == "He was [pumping] a pumpkin."


@given(st.lists(st.sampled_from(["pump", "pumpkin", "a", "温泉", "x" * 40]), max_size=120))
def test_a_passage_is_a_true_quotation_that_holds_a_match(words):
    text = " ".join(words)
    passage = best_passage(text, {"pump"})
    assert passage.strip(ELLIPSIS) in text
    assert len(passage) <= SNIPPET_CHARS + 2
    assert (ELLIPSIS in passage) == (passage != text)
    spans = marked(passage, {"pump"})
    assert "".join(span.text for span in spans) == passage
    assert any(span.match for span in spans) or "pump" not in words


def test_a_document_is_read_only_through_the_served_name(client, energy):
    with running(client, f"{energy}-a") as http:
        own, foreign = (http.get(f"/indices/{energy}-a/document?id={id_}") for id_ in (0, 1))
        elsewhere = http.get(f"/indices/{energy}-a/document?id=0&within=other")
    assert own.json()["title"].endswith("report 0")
    assert "own0" in own.json()["blocks"][0]["text"]
    assert "confidential" not in own.text
    assert foreign.status_code == elsewhere.status_code == 404


@pytest.mark.parametrize(
    ("show", "link", "has_text"),
    [([], None, True), (["url"], "https://example.org/a", False), (["run", "text"], None, True)],
)
def test_show_decides_the_text_and_the_link(client, index_name, show, link, has_text):
    fields = {"url": "https://example.org/a", "run": "javascript:alert('http://x')"}
    create(client, index_name, [document(["x"], text="secret pump", **fields)])
    with running(client, index_name, show=show) as http:
        hit = first_hit(http, index_name, "pump")
        whole = http.get(f"/indices/{index_name}/document?id=0").json()
    for shown in (hit, whole):
        assert (shown["link"], "secret" in str(shown)) == (link, has_text)


def test_a_search_learns_elasticsearchs_dialect_without_asking_the_root(server, energy):
    def elasticsearch(request):
        if b"max_analyzer_offset" in request.body:
            reason = "[1:9] [highlight] unknown field [max_analyzer_offset]"
            return Reply(400, {"error": {"type": "x_content_parse_exception", "reason": reason}})
        request.body = request.body.replace(b"max_analyzed_offset", b"max_analyzer_offset")
        return None

    with (
        Proxy(server.url, elasticsearch) as proxy,
        running(es_kw.connect(proxy.url), energy) as http,
    ):
        for _ in range(2):
            assert "[blade]" in bracketed(first_hit(http, energy, "blade")["snippet"])
    assert sum(b"highlight" in request.body for request in proxy.requests) == 3
    assert "/" not in [request.path for request in proxy.requests]
