import json
from contextlib import closing
from http.client import HTTPConnection

import pytest

from es_kw import connect
from es_kw.service.config import MAX_BODY_BYTES, Config
from tests.proxy import Proxy
from tests.service.conftest import running


def test_only_the_named_indices_are_served(server, energy):
    with Proxy(server.url) as proxy, running(connect(proxy.url), f"{energy}-a") as http:
        for name in (energy, f"{energy}-b", f"{energy}-a,{energy}-b", f"{energy}*", "_all"):
            assert http.get(f"/indices/{name}/facets").status_code == 404
            assert http.get(f"/indices/{name}/search").status_code == 404
            assert http.post(f"/indices/{name}/enrich", json={}).status_code == 404
    assert proxy.requests == []


def test_a_tenant_sees_its_own_hits_keys_and_counts(client, energy):
    with running(client, f"{energy}-a", f"{energy}-b", show=["tenant"]) as http:
        for own, other in ("ab", "ba"):
            path = f"/indices/{energy}-{own}/search"
            answer = http.get(path, params={"q": "energy", "size": 20, "raw": True}).json()
            counts = {one["key"]: one["doc_count"] for one in answer["facets"]["buckets"]}
            assert (answer["total"], counts[f"plan{own}"]) == (80, 40)
            assert f"plan{other}" not in counts
            assert [hit["fields"] for hit in answer["hits"]] == [{"tenant": [own]}] * 10
            assert http.get(path, params={"select": f"plan{other}"}).json()["total"] == 0


def test_other_fields_are_neither_shown_nor_searched(http, energy):
    path = f"/indices/{energy}/search"
    assert "confidential" not in http.get(path, params={"q": "energy"}).text
    for text in ("confidential", "salary:confidential", json.dumps({"match_all": {}})):
        assert http.get(path, params={"q": text}).json()["total"] == 0


def test_show_replaces_the_default_fields(client, energy):
    with running(client, energy, show=["title"]) as http:
        [hit] = http.get(f"/indices/{energy}/search", params={"q": "own7"}).json()["hits"]
    assert hit["title"].endswith("report 7")
    assert (hit["snippet"], hit["fields"]) == ([], {})


def test_a_foreign_host_is_refused_and_no_origin_is_allowed(http):
    assert http.get("/indices", headers={"host": "rebound.example"}).status_code == 400
    headers = {"origin": "http://other.example", "access-control-request-method": "GET"}
    for method in ("GET", "OPTIONS"):
        answer = http.request(method, "/indices", headers=headers)
        assert not [name for name in answer.headers if name.startswith("access-control")]


@pytest.mark.parametrize(
    ("header", "on_loopback", "elsewhere"),
    [
        ("localhost:8000", True, True),
        ("[::1]:8000", True, True),
        ("Search.Example.", True, True),
        ("192.0.2.1", False, True),
        ("localhost.rebound.example", False, False),
        ("rebound.example:80@localhost", False, False),
        ("", False, False),
    ],
)
def test_host_names_must_be_given(header, on_loopback, elsewhere):
    for host, accepted in (("127.0.0.1", on_loopback), ("0.0.0.0", elsewhere)):
        config = Config(indices=["news"], host=host, public=True, allowed_hosts=["search.example"])
        assert config.accepts_host(header) == accepted


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "search.example"])
def test_another_address_needs_a_token_or_public(run_cli, host, monkeypatch):
    monkeypatch.delattr("es_kw.web.processes.listen")  # Even a broken check must open no port.
    done = run_cli("serve", "news", "--host", host)
    assert done.exit_code == 2
    assert "--token" in done.stderr
    assert "--public" in done.stderr


def test_a_token_guards_all_but_the_pages_and_health(client, energy):
    with running(client, energy, token="sesame") as http:
        for path in ("/indices", f"/indices/{energy}/facets", "/metrics"):
            for header, status in (("", 401), ("Bearer sesam", 401), ("Bearer sesame", 200)):
                assert http.get(path, headers={"authorization": header}).status_code == status
        assert http.post("/extract", json={"text": "pump"}).status_code == 401
        assert [http.get(path).status_code for path in ("/", "/healthz")] == [200, 200]


@pytest.mark.parametrize(
    "params",
    [{"q": "x" * 1001}, {"hits": 501}, {"size": 0}, {"page": 101}, {"select": ["x"] * 51}],
    ids=lambda params: next(iter(params)),
)
def test_a_parameter_past_its_limit_is_refused_by_name(http, energy, params):
    answer = http.get(f"/indices/{energy}/search", params=params)
    assert answer.status_code == 422
    assert answer.json()["detail"].startswith(f"query.{next(iter(params))}:")


def test_a_large_body_is_refused_before_it_is_sent(http):
    with closing(HTTPConnection(http.base_url.host, http.base_url.port, timeout=30)) as connection:
        connection.request("POST", "/extract", headers={"content-length": str(MAX_BODY_BYTES + 1)})
        assert connection.getresponse().status == 413


def test_a_chunked_body_is_refused_at_the_limit(http):
    chunks = iter([b" " * (MAX_BODY_BYTES // 10)] * 11)
    answer = http.post("/extract", content=chunks, headers={"content-type": "application/json"})
    assert answer.status_code == 413
