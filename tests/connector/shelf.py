"""A small index, seen as its own application sees it."""

import json
import threading
import time
from contextlib import contextmanager

import es_kw
from es_kw.index.cluster import Cluster
from es_kw.index.failures import ClusterError
from es_kw.index.transport import path_of
from tests.proxy import Reply

SUBJECTS = ["heat pump", "solar panel", "wind turbine", "gas boiler", "steam engine", "coal mine"]
TEXT_FIELDS = {"title": {"type": "text"}, "text": {"type": "text"}}


def text_on(subject):
    return f"The {subject} is new. Engineers tested the {subject}. A {subject} lowers the costs."


def article(number=0, **others):
    subject = SUBJECTS[number % len(SUBJECTS)]
    return {"title": subject.title(), "text": f"{text_on(subject)} Issue {number}.", **others}


def keys_of(source):
    """What the stored keys must be, by the public extractor."""
    found = es_kw.extract(source.get("text") or "", title=source.get("title") or "", top=20)
    return [keyword.key for keyword in found]


def without_ours(source):
    return {name: value for name, value in source.items() if not name.startswith("keywords")}


class Shelf:
    def __init__(self, url, name):
        self.url = url
        self.name = name
        self.client = es_kw.connect(url)

    def sibling(self, suffix):
        return Shelf(self.url, f"{self.name}-{suffix}")

    def call(self, method, *segments, body=None, **params):
        return self.client.json(method, path_of(self.name, *segments), body, params=params)

    def create(self, documents=0, *, fields=None, settings=None, aliases=None, **mapping):
        """Nothing refreshes it but es-kw and `sources`."""
        usual = {"number_of_replicas": 0, "refresh_interval": -1}
        body = {
            "settings": usual | (settings or {}),
            "mappings": {"properties": TEXT_FIELDS | (fields or {}), **mapping},
            "aliases": aliases or {},
        }
        self.call("PUT", body=body)
        return self.load({str(number): article(number) for number in range(documents)})

    def load(self, sources):
        lines = [
            json.dumps(line)
            for id_, source in sources.items()
            for line in ({"index": {"_id": id_}}, source)
        ]
        if lines:
            body = "\n".join([*lines, ""]).encode()
            answer = self.client.json("POST", path_of(self.name, "_bulk"), body, ndjson=True)
            assert not answer["errors"], answer
        return self

    def put(self, id_, source, **params):
        body = source.encode() if isinstance(source, str) else source
        return self.call("PUT", "_doc", id_, body=body, **params)

    def delete(self, id_):
        """A delete that was sent twice finds nothing the second time."""
        try:
            self.call("DELETE", "_doc", id_)
        except ClusterError as error:
            assert error.status == 404

    def update(self, id_, fields):
        return self.call("POST", "_update", id_, body={"doc": fields}, retry_on_conflict=20)

    def get(self, id_, **params):
        return self.call("GET", "_doc", id_, **params)

    def source(self, id_, **params):
        return self.get(id_, **params)["_source"]

    def raw(self, id_):
        return self.client.request("GET", path_of(self.name, "_source", id_)).decode()

    def hits(self, query=None):
        self.call("POST", "_refresh")
        body = {"size": 10_000, "version": True, "query": query or {"match_all": {}}}
        return self.call("POST", "_search", body=body)["hits"]["hits"]

    def sources(self):
        return {hit["_id"]: hit["_source"] for hit in self.hits()}

    def count(self, query):
        self.call("POST", "_refresh")
        return self.call("POST", "_count", body={"query": query})["count"]

    def mapping(self):
        [body] = self.call("GET", "_mapping").values()
        return body["mappings"]

    def configure(self, settings):
        self.call("PUT", "_settings", body=settings)

    def exists(self, *segments):
        try:
            return bool(self.call("GET", *segments))
        except ClusterError as error:
            assert error.status == 404
            return False

    def fingerprint(self):
        """Changes with any write to a document, the mapping or the settings."""
        statistics = self.call("GET", "_stats", "docs", level="shards")["indices"]
        operations = {
            (name, shard): copies[0]["seq_no"]["max_seq_no"]
            for name, index in statistics.items()
            for shard, copies in index["shards"].items()
        }
        return operations, self.call("GET")

    @contextmanager
    def untouched(self):
        before = self.fingerprint()
        yield
        assert self.fingerprint() == before

    def reindex(self, via=None, **options):
        client = es_kw.connect(via.url) if via else self.client
        return es_kw.reindex(client, self.name, **{"fields": ["text"], **options})

    def assert_current(self, documents):
        hits = self.hits()
        assert len(hits) == documents
        for hit in hits:
            assert hit["_source"].get("keywords") == keys_of(hit["_source"]), hit

    def has_key(self, id_, key):
        return key in (self.source(id_).get("keywords") or ())

    @contextmanager
    def watching(self, via=None, **options):
        """Run `watch` in a thread. Yields the thread, with the `lines` that it has logged."""
        client, stop = es_kw.connect(via.url) if via else self.client, threading.Event()

        def run():
            chosen = {"fields": ["text"], "interval": 0.05, **options}
            thread.report = es_kw.watch(
                client, self.name, stop=stop, log=thread.lines.append, **chosen
            )

        thread = threading.Thread(target=run)
        thread.lines = []
        thread.start()
        try:
            until(lambda: thread.lines or not thread.is_alive())
            yield thread
        finally:
            stop.set()
            thread.join(30)
        assert thread.report


class PatientShelf(Shelf):
    """Sends each request until it is answered, as an application must while nodes fail."""

    def call(self, method, *segments, body=None, **params):
        path = path_of(self.name, *segments)
        return Cluster(self.client, reached=True).json(method, path, body, **params)


def until(condition, timeout_s=120):
    deadline = time.monotonic() + timeout_s
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)


def is_bulk(request):
    return request.path.endswith("/_bulk")


def is_write(request):
    """A bulk request that is no mere probe."""
    return is_bulk(request) and not request.body.endswith(b'{"doc":{}}\n')


def forbidding(*words):
    """A proxy hook for a user who lacks the privilege for paths with any of these words."""

    def hook(request):
        is_withheld = any(word in request.path for word in words)
        return error(403, "security_exception") if is_withheld else None

    return hook


def is_page(request):
    return request.path.endswith("/_search") and b'"indexed"' in request.body


def actions_in(request):
    """The (operation, parameters) of each action of a bulk request."""
    lines, actions = iter(request.body.splitlines()), []
    for line in lines:
        actions += json.loads(line).items()
        if actions[-1][0] != "delete":
            next(lines)
    return actions


def once(condition, act):
    """A proxy hook that acts on the first request that meets the condition."""
    unused = threading.Lock()

    def hook(request):
        return act(request) if condition(request) and unused.acquire(blocking=False) else None

    return hook


def before_first(condition, act):
    """A proxy hook that lets the application act, and then forwards the request."""

    def act_only(_):
        act()

    return once(condition, act_only)


def error(status, kind, reason="as the test says"):
    return Reply(status, {"error": {"type": kind, "reason": reason}, "status": status})


def with_items_refused(request, refuse, status, kind):
    """Forward a bulk request without the ids to `refuse`, and answer for those."""
    lines = request.body.splitlines(keepends=True)
    refused = [refuse(parameters["_id"]) for _, parameters in actions_in(request)]
    request.body = b"".join(line for at, line in enumerate(lines) if not refused[at // 2])
    answered = iter(request.forward().json()["items"] if request.body else ())
    refusal = {"update": error(status, kind).body}
    return Reply(200, {"items": [refusal if no else next(answered) for no in refused]})
