import json
from copy import deepcopy
from itertools import count, islice

import pytest
from opensearchpy import OpenSearch, helpers

import es_kw
from es_kw.errors import EsKwError, UsageError
from tests.connector.shelf import TEXT_FIELDS, article, keys_of


def send(shelf, actions):
    enriched = es_kw.enrich(shelf.client, shelf.name, actions)
    helpers.bulk(OpenSearch(shelf.url), enriched, index=shelf.name)


@pytest.fixture
def template(shelf):
    """Puts the application's index template for the shelf's name."""

    def put(**parts):
        mappings = {"properties": TEXT_FIELDS}
        body = {"index_patterns": [f"{shelf.name}*"], "template": {"mappings": mappings}, **parts}
        shelf.client.json("PUT", f"/_index_template/{shelf.name}", body)

    return put


def test_documents_of_every_shape_arrive_current(shelf):
    shelf.create(fields={"year": {"type": "keyword", "copy_to": "text"}}).reindex(top=20)
    actions = [
        {"_id": "flat", **article(0)},
        {"_id": "wrapped", "_index": shelf.name, "_source": article(1, year=1984.5)},
        {"_id": "created", "_op_type": "create", "_source": article(2, keywords=["stale"])},
        {"_id": "json", "_source": json.dumps(article(3), indent=1)},
        {"_id": "empty", "_source": {}},
        json.dumps(article(4)),
    ]
    given = deepcopy(actions)
    send(shelf, actions)
    assert actions == given
    report = shelf.reindex()
    assert (report.unchanged, report.written) == (6, 0)
    assert shelf.source("json")["keywords"] == keys_of(article(3))


def test_partial_updates_scripts_deletes_and_other_indices_pass_untouched(new_shelf):
    new_shelf.create().reindex()
    actions = [
        {"_op_type": "update", "_id": "a", "doc": article()},
        {"_op_type": "update", "_id": "a", "script": {"source": "ctx._source.n++"}},
        {"_op_type": "delete", "_id": "a"},
        {"_index": "another", "_source": article()},
    ]
    assert list(es_kw.enrich(new_shelf.client, new_shelf.name, deepcopy(actions))) == actions


def test_it_is_lazy_and_keeps_the_order(new_shelf):
    new_shelf.create().reindex()
    endless = ({"_id": number, **article(number)} for number in count())
    enriched = list(islice(es_kw.enrich(new_shelf.client, new_shelf.name, endless), 600))
    assert [action["_id"] for action in enriched] == list(range(600))
    assert enriched[-1]["keywords"] == keys_of(article(599))


def test_it_refuses_at_once_without_settings_an_index_or_a_list(new_shelf):
    with pytest.raises(EsKwError, match="no index"):
        es_kw.enrich(new_shelf.client, new_shelf.name, [])
    with pytest.raises(EsKwError, match=f"es-kw reindex {new_shelf.name}"):
        es_kw.enrich(new_shelf.create().client, new_shelf.name, [])
    with pytest.raises(UsageError, match="not one action"):
        es_kw.enrich(new_shelf.client, new_shelf.name, article())


@pytest.mark.parametrize("kind", ["alias", "data stream"])
def test_across_a_rollover_the_printed_template_keeps_documents_current(shelf, template, kind):
    def ingest(number):
        send(shelf, [{"_op_type": "create", "@timestamp": "2026-01-01", **article(number)}])

    streaming = {"data_stream": {}} if kind == "data stream" else {}
    template(**streaming)
    if not streaming:
        shelf.sibling("000001").create(aliases={shelf.name: {"is_write_index": True}})
    shelf.call("POST", "_doc", body=article(**{"@timestamp": "2026-01-01"}))
    assert shelf.reindex().written == 1
    with shelf.untouched(), pytest.raises(EsKwError, match="PUT _component_template") as refusal:
        ingest(1)
    fix = str(refusal.value).splitlines()[-1].encode()
    shelf.client.json("PUT", f"/_component_template/{shelf.name}", fix)
    template(composed_of=[shelf.name], **streaming)
    ingest(1)
    assert shelf.call("POST", "_rollover")["rolled_over"]
    ingest(2)
    report = es_kw.reindex(shelf.client, shelf.name)
    assert (report.ok, report.unchanged, report.written) == (True, 2, 0)
    assert shelf.count({"term": {"keywords": "wind turbine"}}) == 1


def test_the_template_from_status_serves_an_index_that_does_not_exist_yet(shelf, template, run_cli):
    shelf.create().reindex(top=1)
    printed = run_cli("status", shelf.name, "--template", "--url", shelf.url).stdout
    shelf.client.json("PUT", f"/_component_template/{shelf.name}", printed.encode())
    template(composed_of=[shelf.name])
    tomorrow = shelf.sibling("tomorrow")
    send(tomorrow, [{"_id": "a", **article()}])
    assert tomorrow.source("a")["keywords"] == ["heat pump"]
    assert es_kw.reindex(shelf.client, tomorrow.name).unchanged == 1
