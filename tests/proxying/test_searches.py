import gzip
import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import es_kw
from es_kw.proxy import searches
from tests.faceting.indices import create, energy_documents, load
from tests.proxy import DROP, Reply
from tests.proxying.conftest import JSON, NDJSON
from tests.searching.conftest import ENERGY, FACETS, as_buckets, buckets, click, total, within
from tests.searching.conftest import reports as reports

BODY = {"query": ENERGY, "aggs": FACETS}


@pytest.fixture(scope="module")
def expected(client, reports):
    return as_buckets(es_kw.facets(client, reports, ENERGY))


def counted(http, outcome):
    pattern = rf'es_kw_proxy_facets_total{{outcome="{outcome}"}} (\S+)'
    return float(re.search(pattern, http.get("/metrics").text)[1])


@pytest.mark.parametrize("query", ["", "?pretty", "?request_cache=true&size=0"])
def test_a_search_gets_facets(http, reports, expected, query):
    packed, headers = gzip.compress(json.dumps(BODY).encode()), {**JSON, "content-encoding": "gzip"}
    answer = http.post(f"/{reports}/_search{query}", content=packed, headers=headers)
    assert buckets(answer.json()) == expected


def test_typed_keys_name_the_facets_as_string_terms(http, reports, expected):
    path = f"/{reports}/_search?typed_keys=true"
    assert http.post(path, json=BODY).json()["aggregations"]["sterms#kw"]["buckets"] == expected
    java = http.post(path, json=BODY, headers={"user-agent": "opensearch-java/3.0.0 (Java/21)"})
    answer = java.json()["aggregations"]["sterms#kw"]
    assert answer["meta"]["labels"] == {one["key"]: one["label"] for one in expected}
    assert answer["buckets"][0].keys() == {"key", "doc_count"}


def test_a_count_is_that_of_its_bucket(http, reports, expected):
    for one in expected:
        answer = http.post(f"/{reports}/_count", json={"query": within(click(one["key"]))})
        assert answer.json()["count"] == one["doc_count"]


def test_each_search_of_an_msearch_is_answered_by_itself(http, client, reports, expected):
    lines = [
        *({}, BODY),
        *({"index": "no-such-index"}, BODY),
        *({"index": [f"{reports}-a"]}, BODY),
        *({}, {"query": click("heat pump")}),
    ]
    text = "".join(f"{json.dumps(line)}\n" for line in lines)
    answer = http.post(f"/{reports}/_msearch", content=text, headers=NDJSON)
    whole, missing, tenant, clicked = answer.json()["responses"]
    assert (buckets(whole), missing["status"]) == (expected, 404)
    assert buckets(tenant) == as_buckets(es_kw.facets(client, f"{reports}-a", ENERGY))
    assert total(clicked) == es_kw.facets(client, reports, "", selected=["heat pump"]).total


def test_numbers_keep_their_spelling_both_ways_in_a_large_answer(
    through_tap, tap, client, index_name
):
    create(client, index_name, [one | {"pad": "x" * 20_000} for one in energy_documents(30)])
    numbers = b'"price":1.10,"exact":0.12345678901234567890123,"big":1E3'
    client.request("PUT", f"/{index_name}/_doc/n?refresh", b"{%b}" % numbers)
    body = b'{"size":50,"min_score":0.10,"aggs":%b}' % json.dumps(FACETS).encode()
    answer = through_tap.post(f"/{index_name}/_search", content=body, headers=JSON)
    assert numbers in answer.content
    assert "label" in buckets(answer.json())[0]
    assert any(one.body.startswith(b'{"size":50,"min_score":0.10,') for one in tap.requests)


def test_an_index_without_settings_passes_through(through_tap, tap, client, index_name):
    load(client, index_name, [{"keywords": 1}])
    body = json.dumps({"query": click("1"), "aggs": FACETS}, indent=1).encode()
    answer = through_tap.post(f"/{index_name}/_search", content=body, headers=JSON)
    assert (tap.requests[-1].body, buckets(answer.json())) == (body, [{"key": 1, "doc_count": 1}])


def test_the_clusters_error_is_returned(http, reports):
    answer = http.post(f"/{reports}/_search", json=BODY | {"query": {"nonsense": {}}})
    assert (answer.status_code, answer.json()["error"]["type"]) == (400, "parsing_exception")


@pytest.mark.parametrize("fault", [Reply(500, {"error": "broken"}), Reply(200, {}), DROP, "hang"])
def test_the_search_still_answers_if_facets_fail(through_tap, tap, reports, monkeypatch, fault):
    through_tap.post(f"/{reports}/_search", json=BODY)
    released, before = threading.Event(), counted(through_tap, "failed")

    def fail_counts(request):
        if b'"counts"' not in request.body:
            return None
        return released.wait(30) and DROP if fault == "hang" else fault

    tap.hook = fail_counts
    if fault == "hang":
        monkeypatch.setattr(searches, "FACETS_TIMEOUT_S", 0.1)
    answer = through_tap.post(f"/{reports}/_search", json=BODY).json()
    released.set()
    assert buckets(answer)[0] == {"key": "energy", "doc_count": 126}
    assert counted(through_tap, "failed") == before + 1


def test_nothing_remembered_for_one_caller_serves_another(through_tap, tap, reports, expected):
    def only_the_owner_reads_mappings(request):
        if "_mapping" in request.path and request.headers["authorization"] != "owner":
            return Reply(403, {"error": "no"})
        return None

    tap.hook, before = only_the_owner_reads_mappings, counted(through_tap, "lookup_failed")
    answers = {}
    for caller in ("owner", "guest"):
        tap.requests.clear()
        answer = through_tap.post(
            f"/{reports}/_search", json=BODY, headers={"authorization": caller}
        )
        answers[caller] = buckets(answer.json())
        assert {one.headers["authorization"] for one in tap.requests} == {caller}
    assert answers["owner"] == expected
    assert "label" not in answers["guest"][0]
    assert counted(through_tap, "lookup_failed") == before + 1


def test_a_callers_first_searches_sample_the_index_once(through_tap, tap, reports, expected):
    def ask(_):
        return through_tap.post(f"/{reports}/_search", json=BODY, headers={"authorization": "new"})

    with ThreadPoolExecutor(6) as pool:
        assert [buckets(one.json()) for one in pool.map(ask, range(6))] == [expected] * 6
    assert sum(b"random_score" in one.body for one in tap.requests) == 1


def test_a_body_past_the_limit_passes_through(http, reports):
    before, body = counted(http, "too_large"), " " * searches.MAX_SEARCH_BYTES + json.dumps(BODY)
    answer = http.post(f"/{reports}/_search", content=body, headers=JSON)
    assert buckets(answer.json())[0]["key"] == "energy"
    assert counted(http, "too_large") == before + 1
