import gzip
import json
import subprocess
import sys

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from opensearchpy import OpenSearch, helpers

import es_kw
from es_kw.proxy import bulk, lookups
from es_kw.proxy.bulk import BulkReader, Write
from tests.faceting.indices import load
from tests.proxy import Reply
from tests.proxying.conftest import JSON, NDJSON, counted, proxying

TEXT = "A heat pump warms the house. Heat pumps need little power."
ODD = (
    f'{{ "price" :1.10, "big":1e3,"name":"caf\\u00e9",\t"title": 1.50, "text":"{TEXT}" }}'.encode()
)


def stored(client, index, id_):
    return client.request("GET", f"/{index}/_source/{id_}")


def rewritten(client, index):
    return es_kw.reindex(client, index, workers=1).written


@pytest.mark.parametrize("endpoint", ["_doc", "_create"])
def test_a_single_write_gains_its_keywords_and_keeps_its_bytes(http, client, news, endpoint):
    source = ODD.replace(b"\t", b"\r\n  ")
    assert http.put(f"/{news}/{endpoint}/a%2Fb", content=source, headers=JSON).status_code == 201
    arrived = stored(client, news, "a%2Fb")
    assert arrived.startswith(source[:-1])
    assert "heat pump" in json.loads(arrived)["keywords"]
    assert rewritten(client, news) == 0


def test_a_document_that_is_read_changed_and_written_gets_new_keywords(http, client, news):
    source = json.loads(stored(client, news, 0)) | {"title": "", "text": TEXT}
    assert http.put(f"/{news}/_doc/0", json=source).status_code == 200
    assert b"boiler" not in stored(client, news, 0)
    assert rewritten(client, news) == 0


def test_a_target_inside_an_object_leaves_its_neighbours(server, http, client, index_name):
    load(client, index_name, [{"text": "A gas boiler.", "metadata": {"page": 1.5}}])
    es_kw.reindex(client, index_name, fields=["text"], target="metadata.keywords", workers=1)
    for id_, metadata in enumerate(['"metadata": { "page" : 1.50 }, ', ""], 1):
        source = f'{{{metadata}"text": "{TEXT}"}}'
        http.put(f"/{index_name}/_doc/{id_}", content=source, headers=JSON)
        assert "heat pump" in json.loads(stored(client, index_name, id_))["metadata"]["keywords"]
    assert b'{ "page" : 1.50' in stored(client, index_name, 1)
    assert rewritten(client, index_name) == 0


def test_only_whole_documents_in_a_bulk_body_change(tap, through_tap, news):
    lines = [
        b'{"delete":{"_id":"0"}}',
        b'{ "index" : {"_id":"1"} }\r',
        ODD + b"\r",
        b'{"update":{"_id":"1"}}',
        b'{"doc":{"text":"A wind turbine."}}',
        b'{"create":{"_index":"%b-other"}}' % news.encode(),
        ODD,
        b'{"index":{"_id":"2"}}',
        b'{"text": broken}',
        b'{"index":{"_id":"3"}}',
        b'{"text": "half a pair \\ud83d"} // }',
        b"",
    ]
    failed = counted(through_tap, "failed")
    answer = through_tap.post(f"/{news}/_bulk", content=b"\n".join(lines), headers=NDJSON)
    assert len(answer.json()["items"]) == 6
    arrived = tap.requests[-1].body.split(b"\n")
    enriched = arrived.pop(2)
    assert arrived == lines[:2] + lines[3:]
    assert enriched.startswith(ODD[:-1] + b',"keywords":[')
    assert enriched.endswith(b"}\r")
    assert counted(through_tap, "failed") == failed + 2


@pytest.mark.parametrize("compress", [False, True])
def test_a_real_client_loads_an_index_that_needs_no_rewriting(http, client, news, compress):
    application = OpenSearch(str(http.base_url), http_compress=compress, timeout=120)
    actions = [{"_index": news, "text": f"{TEXT} {number} " * 30} for number in range(400)]
    assert helpers.bulk(application, actions, refresh=True) == (400, [])
    query = {"query": {"term": {"keywords": "heat pump"}}}
    assert application.count(index=news, body=query)["count"] == 400
    assert rewritten(client, news) == 0


def test_gzip_in_several_members_is_one_body(http, client, news):
    body = gzip.compress(b'{"index":{"_id":"1"}}\n') + gzip.compress(ODD + b"\n")
    http.post(f"/{news}/_bulk", content=body, headers=NDJSON | {"content-encoding": "gzip"})
    assert b'"heat pump"' in stored(client, news, 1)


@pytest.mark.parametrize("named_by", ["query", "action", "default_pipeline", "final_pipeline"])
def test_text_that_a_pipeline_may_change_is_left_for_watch(http, client, news, named_by):
    redact = {"processors": [{"set": {"field": "text", "value": "A wind turbine."}}]}
    client.request("PUT", f"/_ingest/pipeline/{news}", redact)
    try:
        if named_by.endswith("pipeline"):
            client.request("PUT", f"/{news}/_settings", {f"index.{named_by}": news})
        action = {"index": {"_id": "1"} | ({"pipeline": news} if named_by == "action" else {})}
        body = f"{json.dumps(action)}\n{json.dumps({'text': TEXT})}\n"
        params = {"pipeline": news} if named_by == "query" else {}
        before = counted(http, "pipeline")
        http.post(f"/{news}/_bulk", content=body, headers=NDJSON, params=params)
        assert json.loads(stored(client, news, 1)) == {"text": "A wind turbine."}
        assert counted(http, "pipeline") == before + 1
    finally:
        client.request("DELETE", f"/{news}")
        client.request("DELETE", f"/_ingest/pipeline/{news}")


def test_each_caller_is_looked_up_with_its_own_credentials(tap, through_tap, news, monkeypatch):
    def only_the_owner_may_look(request):
        if request.method == "GET" and request.headers.get("x-gateway-user") != "owner":
            return Reply(403, {"error": "forbidden"})
        return None

    monkeypatch.setattr(lookups, "FRESH_S", 600)
    tap.hook = only_the_owner_may_look
    before = counted(through_tap, "lookup_failed")
    for number, user in enumerate(["owner", "guest", "owner"]):
        headers = {"x-gateway-user": user, "x-opaque-id": str(number)}
        assert through_tap.post(f"/{news}/_doc", json={"text": TEXT}, headers=headers).is_success
        assert (b"keywords" in tap.requests[-1].body) == (user == "owner")
    asked = [one.headers["x-gateway-user"] for one in tap.requests if one.method == "GET"]
    assert asked == ["owner", "guest"]
    assert counted(through_tap, "lookup_failed") == before + 1


def test_an_index_that_is_made_again_without_settings_gets_no_fields(
    http, client, news, monkeypatch
):
    monkeypatch.setattr(lookups, "FRESH_S", 600)
    http.put(f"/{news}/_doc/1", content=ODD, headers=JSON)
    http.delete(f"/{news}")
    http.put(f"/{news}/_doc/1", content=ODD, headers=JSON)
    assert stored(client, news, 1) == ODD


def test_what_it_cannot_read_or_hold_still_arrives(http, client, news, monkeypatch):
    yaml = {"content-type": "application/yaml"}
    assert http.put(f"/{news}/_doc/1", content="---\ntext: pump", headers=yaml).is_success
    assert "es_kw_proxy_unread_bodies_total 0" not in http.get("/metrics").text
    monkeypatch.setattr(bulk, "MAX_DOCUMENT_BYTES", 50)
    before = counted(http, "too_large")
    http.put(f"/{news}/_doc/2", content=ODD, headers=JSON)
    http.post(f"/{news}/_bulk", content=b'{"index":{"_id":"3"}}\n%b\n' % ODD, headers=NDJSON)
    assert stored(client, news, 2) == stored(client, news, 3) == ODD
    assert counted(http, "too_large") == before + 2


def test_keywords_never_push_a_body_past_the_clusters_limit(server, client, news):
    pair = b'{"index":{"_id":"1"}}\n%b\n' % ODD
    with proxying(server.url, max_body_mib=1) as http:
        body = pair[:-1].ljust(2**20 - 1) + b"\n"
        assert not http.post(f"/{news}/_bulk", content=body, headers=NDJSON).json()["errors"]
        assert counted(http, "too_large") == 1
    assert b"keywords" not in stored(client, news, 1)


OPERATIONS = {
    b'{"index":{}}\n{"delete":{}}\n': b'{"delete":{}}',
    b'{"create":{"_index":"b"}}\r\n{}\r\n': b"{}\r",
    b'{"update":{}}\n{"index":{}}\n': None,
    b'{"delete":{}}\n': None,
    b" \n": None,
}


@given(st.lists(st.sampled_from(list(OPERATIONS))), st.integers(1, 60), st.binary(max_size=20))
def test_a_bulk_body_is_read_alike_however_it_is_cut(operations, step, ending):
    body = b"".join(operations) + ending
    reader = BulkReader("a", None)
    parts = [part for at in range(0, len(body), step) for part in reader.feed(body[at : at + step])]
    parts += reader.end()
    assert b"".join(part.source if isinstance(part, Write) else part for part in parts) == body
    sources = [part.source for part in parts if isinstance(part, Write)]
    assert sources == [OPERATIONS[one] for one in operations if OPERATIONS[one]]


@pytest.mark.slow
def test_the_command_enriches_in_its_workers_and_stops_cleanly(server, client, news):
    arguments = ["--url", server.url, "--port", "0", "--workers", "2", "--format", "json"]
    command = [sys.executable, "-m", "es_kw", "proxy", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            assert url.startswith("http://127.0.0.1:")
            with httpx.Client(base_url=url, trust_env=False, timeout=60) as http:
                http.post(f"/{news}/_doc", json={"text": TEXT * 3000})
                assert counted(http, "enriched") == 1
        finally:
            process.terminate()
        assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 0
