"""Everything at once, from a seed: a busy application, a bad network, kill -9 and a restart."""

import random
import subprocess
import sys

import pytest

import es_kw
from tests.connector.application import DOCUMENTS, SEED, Application
from tests.connector.shelf import (
    Shelf,
    actions_in,
    error,
    is_bulk,
    is_page,
    until,
    with_items_refused,
)
from tests.proxy import DROP, Proxy, Reply


class BadNetwork:
    def __init__(self):
        self.random = random.Random(SEED)
        self.faults = set()
        self.bulks = 0

    def __call__(self, request):
        self.bulks += is_bulk(request)
        faults = ["429", "dropped", "answer lost"]
        if is_bulk(request) and len(actions_in(request)) > 1:
            faults += ["413", "items 429"] * 2
        fault = self.random.choice(faults + [None] * 18)
        self.faults.add(fault)
        if fault == "items 429":
            return with_items_refused(
                request, lambda _: self.random.random() < 0.5, 429, "rejected"
            )
        if fault == "answer lost":
            return request.forward() and DROP
        return {"429": error(429, "rejected"), "413": Reply(413), "dropped": DROP}.get(fault)


@pytest.mark.slow
def test_no_document_ends_stale_lost_revived_or_altered(local_server, index_name):
    shelf = Shelf(local_server.url, index_name)
    shelf.create(DOCUMENTS, fields={"code": {"type": "keyword"}}, settings={"number_of_shards": 3})
    application, network = Application(shelf), BadNetwork()
    with Proxy(shelf.url, network) as proxy:
        command = ["reindex", shelf.name, "--url", proxy.url, "--versioning", "internal"]
        with application.running():
            for bulks in (4, 12):
                with subprocess.Popen([sys.executable, "-m", "es_kw", *command]) as process:
                    until(lambda: network.bulks >= bulks or process.poll() is not None)  # noqa: B023
                    process.kill()
                assert process.returncode == -9
        with shelf.watching(proxy) as watcher:
            with application.running():
                until(lambda: len(network.faults) == 6 and application.steps > 400)
            local_server.stop()
            local_server.start()
            shelf.client.json("GET", f"/_cluster/health/{shelf.name}?wait_for_status=green")
            with application.running():
                steps = application.steps
                until(lambda: application.steps > steps + 150)
            until(lambda: es_kw.status(shelf.client, shelf.name).pending == 0)
    assert watcher.report.conflicts and watcher.report.byte_exact
    application.assert_intact()


def test_a_killed_run_resumes_from_its_cursor(new_shelf, proxy):
    def kill_at_third_save(request):
        if sum(b'"seq_no"' in one.body for one in proxy.requests) >= 3:
            process.kill()
            return DROP
        return None

    new_shelf.create(DOCUMENTS)
    proxy.hook = kill_at_third_save
    command = [sys.executable, "-m", "es_kw", "reindex", new_shelf.name, "--url", proxy.url]
    with subprocess.Popen(command) as process:
        assert process.wait() == -9
    proxy.hook = None
    proxy.requests.clear()
    assert 0 < new_shelf.reindex(proxy).written <= DOCUMENTS - 100
    starts = [one.json()["query"]["bool"]["filter"][0] for one in filter(is_page, proxy.requests)]
    assert min(start["range"]["_seq_no"]["gt"] for start in starts) >= 99
    assert {hit["_version"] for hit in new_shelf.hits()} == {1}
