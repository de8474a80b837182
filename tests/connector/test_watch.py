import json
import signal
import subprocess
import sys
import time

import pytest

import es_kw
from es_kw.connector import watch
from tests.connector.shelf import article, error, is_bulk, text_on, until, with_items_refused


def test_new_replaced_and_partly_updated_documents_are_followed(shelf):
    with shelf.create(2).watching() as watcher:
        until(lambda: shelf.has_key("1", "solar panel"))
        shelf.put("new", article(2))
        shelf.put("0", article(3))
        shelf.update("1", {"text": text_on("coal mine")})
        wanted = {"new": "wind turbine", "0": "gas boiler", "1": "coal mine"}
        until(lambda: all(shelf.has_key(*pair) for pair in wanted.items()))
    shelf.assert_current(3)
    assert watcher.report.ok


def test_a_new_index_behind_the_alias_gets_the_same_settings(shelf):
    shelf.sibling("1").create(1, aliases={shelf.name: {}})
    with shelf.watching(top=1):
        later = shelf.sibling("2")
        later.call("PUT", body={"aliases": {shelf.name: {}}})
        time.sleep(0.2)  # It is seen first with no fields at all.
        later.put("a", article())
        later.put("a", article(1))
        until(lambda: later.source("a").get("keywords") == ["solar panel"])


def test_with_nothing_to_do_it_only_looks_at_the_mapping_and_the_checkpoints(shelf, proxy):
    def looks():
        return sum("_stats" in one.path for one in proxy.requests)

    with shelf.create(3).watching(proxy) as watcher:
        until(lambda: any("Wrote" in line for line in watcher.lines))
        proxy.requests.clear()
        until(lambda: looks() >= 3)
    asked = {(one.method, one.path.removeprefix(f"/{shelf.name}")) for one in proxy.requests}
    assert asked == {("GET", ""), ("GET", "/_stats/docs")}


def test_it_follows_settings_that_another_command_changes(shelf):
    with shelf.create(3).watching(top=5):
        until(lambda: shelf.has_key("2", "wind turbine"))
        shelf.reindex(top=1, yes=True)
        shelf.put("new", article())
        until(lambda: shelf.source("new").get("keywords") == ["heat pump"])
    assert [len(source["keywords"]) for source in shelf.sources().values()] == [1] * 4


def test_it_records_its_settings_again_when_the_application_replaces_meta(new_shelf):
    with new_shelf.create().watching():
        new_shelf.call("PUT", "_mapping", body={"_meta": {"schema": 2}})
        new_shelf.put("new", article())
        until(lambda: new_shelf.has_key("new", "heat pump"))
    assert new_shelf.mapping()["_meta"].keys() == {"schema", "es_kw"}


def test_remove_stops_it(shelf):
    with shelf.create(3).watching() as watcher:
        until(lambda: shelf.has_key("2", "wind turbine"))
        assert es_kw.remove(shelf.client, shelf.name).ok
        until(lambda: not watcher.is_alive())
    assert "removed" in watcher.lines[-1]
    assert shelf.sources() == {str(number): article(number) for number in range(3)}


def test_without_shard_statistics_it_scans_and_hashes(shelf, proxy):
    proxy.hook = lambda request: error(403, "forbidden") if "_stats" in request.path else None
    with shelf.create(2, settings={"number_of_shards": 2}).watching(proxy) as watcher:
        until(lambda: shelf.has_key("0", "heat pump"))
        shelf.update("0", {"text": text_on("coal mine")})
        until(lambda: shelf.has_key("0", "coal mine"))
    assert sum("Every document is read" in line for line in watcher.lines) == 1


def test_it_outlasts_an_outage_and_a_block_and_says_each_once(new_shelf, proxy, impatient):
    with new_shelf.create().watching(proxy) as watcher:
        proxy.hook = lambda _: error(503, "cluster_manager_not_discovered_exception")
        new_shelf.put("new", article())
        new_shelf.configure({"blocks.write": True})
        until(lambda: any("503" in line for line in watcher.lines))
        proxy.hook = None
        until(lambda: any("cluster_block_exception" in line for line in watcher.lines))
        time.sleep(0.3)
        assert sum(map(is_bulk, proxy.requests)) <= 2  # Both are probes.
        new_shelf.configure({"blocks.write": None})
        until(lambda: new_shelf.has_key("new", "heat pump"))
    assert sum("cluster_block_exception" in line for line in watcher.lines) == 1


def test_a_failed_document_is_named_once_and_tried_again_later(new_shelf, proxy, monkeypatch):
    monkeypatch.setattr(watch, "RETRY_FAILED_S", 0.1)
    proxy.hook = lambda one: with_items_refused(one, bool, 400, "failed") if is_bulk(one) else None
    with new_shelf.create(1).watching(proxy) as watcher:
        until(lambda: sum(map(is_bulk, proxy.requests)) >= 3)
        proxy.hook = None
        until(lambda: new_shelf.has_key("0", "heat pump"))
    assert sum("Document '0'" in line for line in watcher.lines) == 1


def test_the_command_stops_cleanly_on_sigterm_even_while_it_backs_off(new_shelf, proxy):
    new_shelf.create(2)
    arguments = ["watch", new_shelf.name, "--url", proxy.url, "--format", "json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-m", "es_kw", *arguments], **pipes) as process:
        try:
            assert any("Wrote" in line for line in process.stderr)
            proxy.hook = lambda one: error(429, "rejected") if is_bulk(one) else None
            proxy.requests.clear()
            new_shelf.put("new", article())
            until(lambda: any(map(is_bulk, proxy.requests)))
            process.send_signal(signal.SIGTERM)
            output, errors = process.communicate(timeout=20)
        finally:
            process.kill()
    assert (process.returncode, json.loads(output)["written"]) == (0, 2)
    assert "Traceback" not in errors


def test_among_many_wide_indices_it_reads_only_the_mapping_of_one_that_changes(new_shelf, proxy):
    def looks():
        return sum("_stats" in one.path for one in proxy.requests)

    wide = {f"field_{number}": {"type": "keyword"} for number in range(990)}
    everything = new_shelf.sibling("*")
    *_, last = [new_shelf.sibling(number).create(1, fields=wide) for number in range(4)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(watch, "MAPPED_FIELDS_PER_REST_S", 10)
        with everything.watching(proxy):
            until(lambda: last.has_key("0", "heat pump"))
            proxy.requests.clear()
            until(lambda: looks() >= 6)  # By now it has seen that our own writes need nothing.
            proxy.requests.clear()
            until(lambda: looks() >= 3)
            assert all("_stats" in one.path for one in proxy.requests)
            last.put("new", article(1))
            until(lambda: last.has_key("new", "solar panel"))
    described = {one.path for one in proxy.requests if one.path.count("/") == 1}
    assert described == {f"/{last.name}", "/_tasks"}
