"""Applications that keep writing, with a ledger of what the cluster has acknowledged."""

import json
import random
import threading
from contextlib import contextmanager

from tests.connector.shelf import SUBJECTS, article, text_on, without_ours

SEED = 20
DOCUMENTS = 600


class Application:
    """The index's owner. `truth` is what each document must hold in the end."""

    pause_s = 0.002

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
            self.shelf.delete(id_)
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

    def assert_intact(self):
        sources = self.shelf.sources()
        assert {id_: without_ours(source) for id_, source in sources.items()} == self.truth
        assert {hit["_id"] for hit in self.shelf.hits({"term": {"code": "1.10"}})} == self.spelled
        self.shelf.assert_current(len(self.truth))

    @contextmanager
    def running(self):
        def run():
            while not done.wait(self.pause_s):
                self.step()

        done = threading.Event()
        thread = threading.Thread(target=run)
        thread.start()
        try:
            yield
            assert thread.is_alive()
        finally:
            done.set()
            thread.join()


class VersioningApplication(Application):
    """Sets its own versions, and may write one twice. A write that is refused ends its thread."""

    def __init__(self, shelf):
        super().__init__(shelf)
        self.versions = dict.fromkeys(self.truth, 1)

    def step(self):
        id_, self.steps = str(self.random.randrange(DOCUMENTS // 20)), self.steps + 1
        self.versions[id_] += self.random.randrange(2)
        self.truth[id_] = article(self.random.randrange(100), step=self.steps)
        self.shelf.put(
            id_, self.truth[id_], version=self.versions[id_], version_type="external_gte"
        )

    def assert_intact(self):
        super().assert_intact()
        assert {hit["_id"]: hit["_version"] for hit in self.shelf.hits()} == self.versions
