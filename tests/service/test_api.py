import json
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import es_kw
from es_kw.index.layout import FRESH_S
from tests.faceting.indices import load
from tests.proxy import DROP, Proxy, Reply
from tests.service.conftest import running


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
        assert [span["text"] for span in hit["snippet"] if span["match"]] == ["blade"]


def test_any_and_exclude_are_the_python_calls(http, client, energy):
    params = {"select": "subsidy", "any": ["blade", "inverter"], "exclude": "plana"}
    answer = http.get(f"/indices/{energy}/facets", params=params).json()
    selected = ["subsidy", ["blade", "inverter"]]
    expected = es_kw.facets(client, energy, "", selected=selected, excluded=["plana"])
    assert answer == expected.to_dict()
    assert 0 < answer["total"] < 240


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
        ('{"text": "x", "\\ud800": 3}', 422, "body.\\ud800: \\ud800 is a lone surrogate"),
        ('{"text": "x", "id": "a\\udc00"}', 422, "body.id: \\udc00 is a lone surrogate"),
        ('{"documents": ["x", "\\ud83d"]}', 422, "body.documents.1: \\ud83d"),
        ('{"text": "x", "top": true}', 422, "body.top: Input should be a valid integer"),
        ('{"documents": [{"txt": "x"}]}', 422, "body.documents.0.txt: unknown field. body.doc"),
        ('{"text": ' + "[" * 300 + "]" * 300 + "}", 422, "levels deep"),
        ("[" * 50_000, 422, "levels deep"),
        ("[]", 422, "JSON object"),
        ('{"text": "x", "method": "magic"}', 400, "use one of blend"),
        ("{", 422, "JSON"),
        (json.dumps({"documents": ["x"] * 1001}), 422, "at most 1000"),
    ],
    ids=range(13),
)
def test_extract_says_what_is_wrong(http, body, status, message):
    answer = http.post("/extract", content=body, headers={"content-type": "application/json"})
    assert answer.status_code == status
    assert message in answer.json()["detail"]


@pytest.mark.parametrize(
    ("method", "target", "message"),
    [
        ("GET", "/indices/{}/facets?q=x&filter=tenant:a", "query.filter: unknown parameter"),
        ("GET", "/indices/{}/facets?page=2", "query.page: unknown parameter"),
        ("GET", "/indices/{}/search?q=x&q=y", "query.q: given more than once"),
        ("GET", "/indices/{}/search?select=%ED%A0%80", "query.select: not valid UTF-8"),
        ("GET", "/indices?all", "query.all: unknown parameter"),
        ("POST", "/extract?top=3", "query.top: unknown parameter"),
        ("POST", "/indices/{}/enrich?pipeline=x", "query.pipeline: unknown parameter"),
        ("POST", "/indices/{}/enrich", "none of the analysed fields (title, text)"),
    ],
)
def test_nothing_is_ignored_in_silence(http, energy, method, target, message):
    answer = http.request(method, target.format(energy), json={"content": "heat pump"})
    assert answer.status_code == 422
    assert message in answer.json()["detail"]


def test_health_waits_for_every_served_index(client, energy, index_name):
    with running(client, energy, index_name) as http:
        assert http.get("/healthz").status_code == 503
        load(client, index_name, [{"text": "A heat pump warms the house."}])
        assert http.get("/healthz").status_code == 503
        es_kw.reindex(client, index_name, fields=["text"], workers=1)
        time.sleep(FRESH_S)
        assert http.get("/healthz").status_code == 200
        client.request("POST", f"/{index_name}/_close")
        answer = http.get("/healthz")
    assert answer.status_code == 503
    assert index_name not in answer.text


def test_enrich_gives_the_fields_that_reindex_would_write(client, index_name):
    source = {"title": "Heat pumps", "text": ["A heat pump warms the house.", "Its coil is quiet."]}
    load(client, index_name, [source])
    with running(client, index_name) as http:
        assert "reindex" in http.post(f"/indices/{index_name}/enrich", json=source).json()["detail"]
        es_kw.reindex(client, index_name, fields=["text"], title_field="title", top=3, workers=1)
        fields = http.post(f"/indices/{index_name}/enrich", json=source).json()
    assert "heat pump" in fields["keywords"]
    assert source | fields == client.json("GET", f"/{index_name}/_source/0")


def test_enrich_does_not_describe_the_index_for_each_document(server, energy):
    with Proxy(server.url) as proxy, running(es_kw.connect(proxy.url), energy) as http:
        for number in range(20):
            answer = http.post(f"/indices/{energy}/enrich", json={"text": f"heat pump {number}"})
            assert answer.status_code == 200
    assert [request.path for request in proxy.requests].count(f"/{energy}") == 1


def test_extract_reads_the_markup_that_it_is_told(http):
    text = "<div id=a>The heat pump is quiet.</div><div>The wind turbine is loud.</div>"
    answer = http.post("/extract", json={"text": text, "markup": "html", "selector": "#a"})
    assert "heat pump" in answer.text
    assert "turbine" not in answer.text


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
        assert http.get("/healthz").status_code == 503
        paths = (f"/indices/{energy}/facets", f"/indices/{energy}/search")
        for answer in map(http.get, paths):
            assert answer.status_code == status
            assert "secret" not in answer.text
            assert proxy.url not in answer.text
        assert http.post(f"/indices/{energy}/enrich", json={}).status_code == status
        proxy.hook = None
        assert [http.get(path).status_code for path in (*paths, "/healthz")] == [200] * 3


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
