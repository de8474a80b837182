"""No Elasticsearch is run here, so hold every request to the installed client, which is generated
from its API specification. That checks paths, parameters and a body's top-level keys, and no more.
"""

import re
from operator import attrgetter
from threading import Event

import pytest
from elasticsearch import Elasticsearch

import es_kw
from es_kw.index.transport import path_of
from tests.proxy import Proxy, Request
from tests.service.conftest import running

# What es-kw may ask for, and the client's call for it.
ENDPOINTS = {
    "GET /_tasks": "tasks.list",
    "PUT /_ingest/pipeline/{id}": "ingest.put_pipeline",
    "POST /{index}/_bulk": "bulk",
    "POST /_index_template/_simulate_index/{name}": "indices.simulate_index_template",
    "GET /{index}": "indices.get",
    "PUT /{index}": "indices.create",
    "GET /{index}/_mapping": "indices.get_mapping",
    "PUT /{index}/_mapping": "indices.put_mapping",
    "GET /{index}/_stats/{metric}": "indices.stats",
    "POST /{index}/_refresh": "indices.refresh",
    "GET /{index}/_search_shards": "search_shards",
    "POST /{index}/_analyze": "indices.analyze",
    "POST /{index}/_search": "search",
    "POST /{index}/_mget": "mget",
    "PUT /{index}/_doc/{id}": "index",
    "POST /{index}/_delete_by_query": "delete_by_query",
}
WHOLE_BODY = {"bulk": "operations", "index": "document"}


def pose_as_elasticsearch(request):
    """OpenSearch behind the index settings by which es-kw tells the two apart."""
    reply = request.forward()
    reply.body = reply.body.replace(b"index.replication.type", b"index.other")
    reply.body = re.sub(rb'(version.created":")\d+', rb"\g<1>9060000", reply.body)
    return reply


def use_everything(client, alias):
    assert es_kw.reindex(client, alias, ["text"], "title", workers=1).written == 3
    assert es_kw.facets(client, alias, "pump").buckets
    assert es_kw.facets(client, alias, "pump", from_text=True).buckets
    with running(client, alias) as web:
        assert web.get(f"/indices/{alias}/search?q=pump").json()["hits"]
    assert es_kw.status(client, alias).enriched == 3
    with pytest.raises(es_kw.EsKwError, match="rollover"):
        es_kw.enrich(client, alias, [])
    client.request("PUT", path_of(alias, "_doc", "new"), {"text": "A steam pump."})
    stop = Event()
    assert es_kw.watch(client, alias, workers=1, stop=stop, log=lambda _: stop.set()).written == 1
    assert es_kw.remove(client, alias, workers=1).written == 4


def as_the_client_would_send(request):
    """The client's call raises TypeError for a parameter or a body key that the spec lacks."""
    for endpoint, name in ENDPOINTS.items():
        pattern = re.sub(r"{(\w+)}", r"(?P<\1>[^_/][^/]*)", endpoint)
        if found := re.fullmatch(pattern, f"{request.method} {request.path}"):
            body = {WHOLE_BODY[name]: {}} if name in WHOLE_BODY else request.body and request.json()
            client = Elasticsearch("http://127.0.0.1:1")  # Never contacted.
            client.perform_request = lambda _, path, **__: path
            return attrgetter(name)(client)(**found.groupdict(), **request.params, **body or {})
    return None


@pytest.mark.parametrize(("query", "body"), [("?pit_id=1", b""), ("", b'{"derived": {}}')])
def test_what_only_opensearch_defines_would_be_noticed(query, body):
    with pytest.raises(TypeError):
        as_the_client_would_send(Request("POST", f"/news/_search{query}", {}, body, ""))


@pytest.mark.opensearch
def test_every_request_is_one_that_elasticsearch_defines(server, client, index_name):
    alias = index_name
    # A numbered index behind an alias may roll over, which makes `enrich` ask about templates.
    client.request("PUT", path_of(f"{alias}-000001"), {"aliases": {alias: {}}})
    subjects = ["solar panel", "solar panel", "wind turbine"]
    for number, subject in enumerate(subjects):
        document = {"title": subject, "text": f"A {subject} drives the pump. The {subject} hums."}
        client.request("PUT", path_of(alias, "_doc", str(number)), document)
    with Proxy(server.url, pose_as_elasticsearch) as proxy:
        use_everything(es_kw.connect(proxy.url), alias)
    for request in proxy.requests:
        assert as_the_client_would_send(request) == request.path, request
        assert "_primary" not in request.params.get("preference", "")
