import json

import pytest

import es_kw
from es_kw.cli import runs
from es_kw.index.state import STATE_INDEX, key_of
from es_kw.settings import recorded_settings
from tests.connector.shelf import article, before_first, error, is_bulk, text_on, with_items_refused

STATES = ("documents", "enriched", "empty", "pending", "failed")


def states(found):
    return [found[name] for name in STATES]


def test_status_puts_each_document_in_one_state_and_writes_nothing(shelf, proxy, run_cli):
    def refuse(request):
        return with_items_refused(request, "0".__eq__, 400, "failed") if is_bulk(request) else None

    shelf.create(5, settings={"number_of_shards": 2}).put("empty", {"text": ""})
    assert states(es_kw.status(shelf.client, shelf.name).to_dict()) == [6, 0, 0, 6, 0]
    proxy.hook = refuse
    shelf.reindex(proxy)
    shelf.put("new", article())
    shelf.update("1", {"text": text_on("coal mine")})
    shelf.update("2", {"views": 1})
    with shelf.untouched():
        printed = run_cli("status", shelf.name, "--url", shelf.url, "--format", "json")
        table = run_cli("status", shelf.name, "--url", shelf.url).stdout
    found = json.loads(printed.stdout)
    assert states(found) == [7, 3, 1, 2, 1]
    assert (found["settings"]["fields"], found["failures"][0]["id"]) == (["text"], "0")
    assert [shelf.name, "7", "3", "1", "2", "1"] in [line.split() for line in table.splitlines()]
    assert shelf.reindex().written == 3


def test_status_through_a_filtered_alias_counts_only_its_documents(new_shelf):
    alias = new_shelf.sibling("pumps")
    new_shelf.create(12, aliases={alias.name: {"filter": {"match": {"text": "pump"}}}}).reindex()
    assert states(es_kw.status(alias.client, alias.name).to_dict()) == [2, 2, 0, 0, 0]


def test_remove_asks_first(new_shelf, run_cli, monkeypatch):
    new_shelf.create(1).reindex()
    command = ["remove", new_shelf.name, "--url", new_shelf.url]
    with new_shelf.untouched():
        assert run_cli(*command).exit_code == 2
        monkeypatch.setattr(runs, "at_terminal", lambda: True)
        assert run_cli(*command, input="n\n").exit_code == 1
    agreed = run_cli(*command, input="y\n")
    assert agreed.exit_code == 0
    assert "stay in the mapping" in agreed.stderr


def test_remove_takes_the_fields_out_and_clears_the_settings_and_the_cursors(shelf):
    def cursors():
        uuid = shelf.call("GET", "_settings")[shelf.name]["settings"]["index"]["uuid"]
        shelf.client.json("POST", f"/{STATE_INDEX}/_refresh")
        query = {"query": {"term": {"owner": key_of(uuid, "keywords")}}}
        return shelf.client.json("POST", f"/{STATE_INDEX}/_count", query)["count"]

    shelf.create(2).reindex()
    shelf.put("never enriched", article())
    assert cursors() == 1
    assert es_kw.remove(shelf.client, shelf.name).written == 2
    left = {"0": article(0), "1": article(1), "never enriched": article()}
    assert (shelf.sources(), recorded_settings(shelf.mapping()), cursors()) == (left, {}, 0)
    assert shelf.reindex().written == 3


def test_remove_keeps_concurrent_edits_deletes_and_external_versions(shelf, proxy):
    def meddle():
        shelf.put("a", shelf.source("a") | {"edited": True}, version=501, version_type="external")
        shelf.call("DELETE", "_doc", "b")

    shelf.create()
    for id_ in "ab":
        shelf.put(id_, article(), version=500, version_type="external")
    shelf.reindex()
    proxy.hook = before_first(is_bulk, meddle)
    assert es_kw.remove(es_kw.connect(proxy.url), shelf.name).ok
    [hit] = shelf.hits()
    assert (hit["_source"], hit["_version"]) == (article(edited=True), 501)


def test_an_interrupted_remove_can_be_finished_and_spares_the_users_values(new_shelf, proxy):
    new_shelf.create(3).reindex()
    proxy.hook = lambda request: error(403, "forbidden") if is_bulk(request) else None
    assert not es_kw.remove(es_kw.connect(proxy.url), new_shelf.name).ok
    new_shelf.put("own", article(keywords=["my own"]))
    assert es_kw.remove(new_shelf.client, new_shelf.name).written == 3
    assert new_shelf.source("own")["keywords"] == ["my own"]


def test_remove_leaves_an_index_that_was_never_enriched_alone(new_shelf):
    new_shelf.create().put("own", article(keywords=["my own"], keywords_packed="mine too"))
    with new_shelf.untouched():
        report = es_kw.remove(new_shelf.client, new_shelf.name)
    assert (report.ok, report.written) == (True, 0)


def test_remove_through_a_filtered_alias_spares_the_other_tenants(new_shelf):
    alias = new_shelf.sibling("pumps")
    new_shelf.create(3, aliases={alias.name: {"filter": {"match": {"text": "pump"}}}}).reindex()
    assert es_kw.remove(alias.client, alias.name).written == 1
    assert new_shelf.has_key("1", "solar panel")
    assert "keywords" in recorded_settings(new_shelf.mapping())


@pytest.mark.parametrize("way", ["same version", "internal", "final pipeline"])
def test_after_remove_the_documents_fit_the_applications_strict_mapping(shelf, way):
    shelf.create(3)
    if way == "final pipeline":
        shelf.client.json("PUT", f"/_ingest/pipeline/{shelf.name}", {"processors": []})
        shelf.configure({"final_pipeline": shelf.name})
    shelf.reindex(versioning="internal" if way == "internal" else None)
    assert es_kw.remove(shelf.client, shelf.name).written == 3
    copy = shelf.sibling("copy").create(dynamic="strict")
    body = {"source": {"index": shelf.name}, "dest": {"index": copy.name}}
    assert shelf.client.json("POST", "/_reindex", body)["created"] == 3
    assert copy.sources() == {str(number): article(number) for number in range(3)}
