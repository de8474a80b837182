"""Everything at once, from a seed: a busy application, a bad network, kill -9 and a restart."""

import json
import random
import subprocess
import sys
import threading
from contextlib import contextmanager

import es_kw
from tests.connector.shelf import (
    SUBJECTS,
    Shelf,
    actions_in,
    article,
    error,
    is_bulk,
    is_page,
    text_on,
    until,
    with_items_refused,
    without_ours,
)
from tests.proxy import DROP, Proxy, Reply

SEED = 20
DOCUMENTS = 600


class Application:
    """The index's owner. `truth` is what each document must hold in the end."""

    def __init__(self, shelf):
        self.shelf = shelf
        self.truth = {str(number): article(number) for number in range(DOCUMENTS)}
        self.spelled = set()
        self.random = random.Random(SEED)
        self.steps = 0

    def step(self):
        id_, self.steps = str(self.random.randrange(DOCUMENTS // 2)), self.steps + 1
        fresh = article(self.random.randrange(100), step=self.steps)
        action = self.random.choice(["index", "number", "text", "other", "again", "delete"])
        if action == "number":
            self.shelf.put(id_, json.dumps(fresh)[:-1] + ', "code": 1.10}')
            self.truth[id_] = fresh | {"code": 1.1}
            self.spelled.add(id_)
            return
        if action == "index" or id_ not in self.truth:
            self.shelf.put(id_, fresh)
            self.truth[id_] = fresh
        elif action == "delete":
            self.shelf.call("DELETE", "_doc", id_)
            del self.truth[id_]
        elif action == "again":
            kept = self.random.sample(["keywords", "keywords_packed"], self.random.randrange(3))
            old = self.shelf.source(id_)
            self.truth[id_] = self.random.choice([fresh, self.truth[id_]])
            self.shelf.put(id_, self.truth[id_] | {name: old.get(name) for name in kept})
        else:
            text = {"text": text_on(self.random.choice(SUBJECTS))}
            change = text if action == "text" else {"step": self.steps}
            self.shelf.update(id_, change)
            self.truth[id_] = self.truth[id_] | change
        self.spelled.discard(id_)

    @contextmanager
    def running(self):
        def run():
            while not done.wait(0.002):
                self.step()

        done = threading.Event()
        thread = threading.Thread(target=run)
        thread.start()
        yield
        assert thread.is_alive()
        done.set()
        thread.join()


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


def test_no_document_ends_stale_lost_revived_or_altered(local_server, index_name):
    shelf = Shelf(local_server.url, index_name)
    shelf.create(DOCUMENTS, fields={"code": {"type": "keyword"}}, settings={"number_of_shards": 3})
    application, network = Application(shelf), BadNetwork()
    with Proxy(shelf.url, network) as proxy:
        command = ["reindex", shelf.name, "--url", proxy.url]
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
    assert {id_: without_ours(one) for id_, one in shelf.sources().items()} == application.truth
    assert {hit["_id"] for hit in shelf.hits({"term": {"code": "1.10"}})} == application.spelled
    shelf.assert_current(len(application.truth))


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
