import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import es_kw
from es_kw.settings import Settings
from tests.faceting.indices import TEXT, create, document, load
from tests.proxy import DROP, Proxy, Reply
from tests.service.conftest import running


def snippet(hit):
    return "".join(f"[{one['text']}]" if one["match"] else one["text"] for one in hit["snippet"])


def test_facets_equal_the_python_call_under_concurrent_requests(http, client, energy):
    def differs(key):
        answer = http.get(f"/indices/{energy}/facets", params={"q": "energy", "select": key})
        return answer.json() != es_kw.facets(client, energy, "energy", selected=[key]).to_dict()

    with ThreadPoolExecutor(8) as pool:
        assert not any(pool.map(differs, ["heat pump", "subsidy", "blade", "coal"] * 6))


def test_search_pages_through_the_narrowed_hits(http, energy):
    def page(number):
        params = {"q": "blade", "select": ["subsidy", "plana"], "page": number}
        return http.get(f"/indices/{energy}/search", params=params).json()

    first = page(1)
    hits = first["hits"] + page(2)["hits"]
    assert len({hit["id"] for hit in hits}) == first["total"] == first["facets"]["total"] > 0
    for hit in hits:
        assert hit["title"].startswith("Wind turbine report")
        assert re.findall(r"\[(.*?)\]", snippet(hit)) == ["blade"]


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
            answer = http.get(f"/indices/{index_name}/search", params={"q": text})
            return snippet(answer.json()["hits"][0])

        assert found("pump") == "A quiet [pump] & coil"
        assert found("日本代表") == "[日本代表]の試合"
        assert found("valve").startswith("[valve] word")
        assert len(found("valve")) < 300


def test_extract_takes_one_document_or_many(http):
    text = "A heat pump warms the house. Heat pumps need little power."
    expected = [[one.key, one.label, one.count] for one in es_kw.extract(text, top=3)]
    one = http.post("/extract", json={"text": text, "top": 3}).json()
    assert [[its["key"], its["label"], its["count"]] for its in one["keywords"]] == expected
    many = http.post("/extract", json={"documents": [{"id": 7, "text": text}, ""], "top": 3}).json()
    assert many["documents"] == [
        {"id": 7, "keywords": one["keywords"]},
        {"id": None, "keywords": []},
    ]


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ('{"title": "x"}', 422, "text: Field required"),
        ('{"text": "x", "topp": 3}', 422, "topp"),
        ('{"text": "x", "\\ud800": 3}', 422, "body"),
        ('{"text": "x", "method": "magic"}', 400, "use one of blend"),
        ("{", 422, "JSON"),
        (json.dumps({"documents": ["x"] * 1001}), 422, "at most 1000"),
    ],
    ids=range(6),
)
def test_extract_says_what_is_wrong(http, body, status, message):
    answer = http.post("/extract", content=body, headers={"content-type": "application/json"})
    assert answer.status_code == status
    assert message in answer.json()["detail"]


def test_enrich_gives_the_fields_that_reindex_would_write(client, index_name):
    source = {"title": "Heat pumps", "text": ["A heat pump warms the house.", "Its coil is quiet."]}
    load(client, index_name, [source])
    with running(client, index_name) as http:
        assert "reindex" in http.post(f"/indices/{index_name}/enrich", json=source).json()["detail"]
        es_kw.reindex(client, index_name, fields=["text"], title_field="title", top=3, workers=1)
        fields = http.post(f"/indices/{index_name}/enrich", json=source).json()
    assert "heat pump" in fields["keywords"]
    assert source | fields == client.json("GET", f"/{index_name}/_source/0")


def test_metrics_count_by_route_and_not_by_what_callers_send(http, energy):
    for path in (f"/indices/{energy}/facets", "/indices/invented/facets", "/invented"):
        http.get(path)
    metrics = http.get("/metrics").text
    for status in (200, 404):
        assert (
            f'es_kw_requests_total{{route="/indices/{{index}}/facets",status="{status}"}}'
            in metrics
        )
    assert "invented" not in metrics


def test_the_pages_and_the_openapi_document_name_no_other_site(http):
    assert {"/extract", "/indices/{index}/enrich"} < http.get("/openapi.json").json()[
        "paths"
    ].keys()
    for page in ("/", "/docs"):
        answer = http.get(page)
        assert "default-src 'self'" in answer.headers["content-security-policy"]
        assert "//" not in answer.text
        for path in re.findall(r'"(static/.*?)"', answer.text):
            assert http.get(path).status_code == 200


@pytest.mark.parametrize(
    ("fault", "status"),
    [(DROP, 503), (Reply(429, {"error": "secret"}), 503), (Reply(403, {"error": "secret"}), 502)],
)
def test_a_failing_cluster_is_reported_without_its_words_and_then_forgotten(
    server, energy, fault, status
):
    with (
        Proxy(server.url, lambda _: fault) as proxy,
        running(es_kw.connect(proxy.url), energy) as http,
    ):
        paths = ("/healthz", f"/indices/{energy}/facets", f"/indices/{energy}/search")
        for answer in map(http.get, paths):
            assert answer.status_code == status
            assert "secret" not in answer.text
            assert proxy.url not in answer.text
        assert http.post(f"/indices/{energy}/enrich", json={}).status_code == status
        proxy.hook = None
        assert [http.get(path).status_code for path in paths] == [200] * 3


def test_a_cluster_that_hangs_counts_as_down(server, energy):
    released = threading.Event()
    with (
        Proxy(server.url, lambda _: released.wait(60) and DROP) as proxy,
        running(es_kw.connect(proxy.url), energy, timeout_s=0.1) as http,
    ):
        try:
            assert http.get(f"/indices/{energy}/facets", timeout=30).status_code == 503
        finally:
            released.set()
