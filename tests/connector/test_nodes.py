"""Real nodes that die, move shards and run short of memory."""

import random
import socket
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

import es_kw
from es_kw.demo.server import QUICK_START, LocalOpenSearch
from es_kw.index.cluster import Cluster
from tests.connector.application import DOCUMENTS, Application, VersioningApplication
from tests.connector.shelf import PatientShelf, Shelf, article, text_on, until

pytestmark = [pytest.mark.slow, pytest.mark.opensearch]
NAMES = ["a", "b", "c"]


def free_ports(count):
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in sockets]


@pytest.fixture
def nodes():
    ports = free_ports(len(NAMES))
    shared = {
        "discovery.type": None,
        "discovery.seed_hosts": [f"127.0.0.1:{port}" for port in ports],
        "cluster.initial_cluster_manager_nodes": NAMES,
    }
    servers = {
        name: LocalOpenSearch(settings=shared | {"node.name": name, "transport.port": port})
        for name, port in zip(NAMES, ports, strict=True)
    }
    with ExitStack() as running:
        # Each waits for a cluster, which takes at least two of them.
        with ThreadPoolExecutor(len(NAMES)) as threads:
            list(threads.map(running.enter_context, servers.values()))
        yield servers


def test_on_three_nodes_nothing_is_lost_revived_or_stale(nodes):
    def keep_writing():
        goals = [application.steps + 60 for application in applications]
        until(lambda: all(a.steps >= goal for a, goal in zip(applications, goals, strict=True)))

    def settle():
        wanted = {"wait_for_status": "green", "wait_for_no_relocating_shards": True}
        cluster.json("GET", "/_cluster/health", wait_for_nodes=3, timeout="50s", **wanted)

    def holders():
        """The nodes with shard 0 of the first index, the primary's first."""
        rows = cluster.json("GET", f"/_cat/shards/{shelves[0].name}", format="json")
        copies = sorted((row["prirep"], row["node"]) for row in rows if row["shard"] == "0")
        return [node for _, node in copies]

    def crash(name):
        nodes[name].kill()
        keep_writing()
        nodes[name].start()
        settle()

    everything = Shelf(",".join(node.url for node in nodes.values()), "test-*")
    cluster = Cluster(everything.client, reached=True)
    shelves = [PatientShelf(everything.url, f"test-{kind}") for kind in ("internal", "external")]
    for shelf in shelves:
        copies = {"number_of_shards": 3, "number_of_replicas": 1}
        shelf.create(DOCUMENTS, fields={"code": {"type": "keyword"}}, settings=copies)
    settle()
    assert shelves[0].reindex(versioning="internal").ok
    applications = [Application(shelves[0]), VersioningApplication(shelves[1])]
    # The second index is left to the default, whatever the first has recorded.
    assert shelves[1].reindex().ok
    with everything.watching() as watcher:
        with applications[0].running(), applications[1].running():
            keep_writing()
            with_primary = holders()[0]
            crash(with_primary)
            source, other = holders()
            [spare] = {*NAMES} - {source, other}
            move = {"index": shelves[0].name, "shard": 0, "from_node": source, "to_node": spare}
            cluster.json("POST", "/_cluster/reroute", {"commands": [{"move": move}]})
            keep_writing()
            settle()
            crash(next(name for name in NAMES if name != with_primary))
            keep_writing()
        until(lambda: es_kw.status(everything.client, everything.name).pending == 0)
    assert watcher.report.ok and watcher.report.conflicts
    for application in applications:
        application.assert_intact()


def test_large_documents_after_many_small_ones_leave_a_small_node_alive():
    draw = random.Random(1)
    large = {
        "binary": article(blob=b64encode(draw.randbytes(6_000_000)).decode()),
        "text": {"text": (text_on("heat pump") + " " * 4000) * 2000},
    }
    with LocalOpenSearch(java_options=f"{QUICK_START} -Xmx768m") as node:
        for name, document in large.items():
            shelf = Shelf(node.url, f"test-{name}").create(
                3000, fields={"blob": {"type": "binary"}}
            )
            for number in range(100):
                shelf.put(f"large-{number}", document)
            report = shelf.reindex()
            assert (report.ok, report.written) == (True, 3100)
            assert shelf.count({"term": {"keywords": "heat pump"}}) == 600
            shelf.call("DELETE")
