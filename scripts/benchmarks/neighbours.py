"""What es-kw costs the application and the cluster beside it.

python -m scripts.benchmarks.neighbours --data PATH [--release CHECKOUT]
"""

import argparse
import os
import random
import statistics
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

import es_kw
from es_kw.demo.server import LocalOpenSearch
from es_kw.index.failures import ClusterError
from scripts.benchmarks.connector import FIELDS, INDEX, Document, load, watching
from scripts.benchmarks.processes import ES_KW
from scripts.datasets import read
from scripts.markdown import print_markdown

WRITES_PER_S = 20
WIDE_INDICES, WIDE_FIELDS = 300, 1000
IDLE_S = 30


@contextmanager
def arriving(url: str, documents: list[Document]) -> Iterator[None]:
    """New documents, as from an application."""
    client, done = es_kw.connect(url), threading.Event()

    def send() -> None:
        for document in documents:
            if done.wait(1 / WRITES_PER_S):
                return
            source = {"title": document["title"], "text": document["text"]}
            client.request("POST", f"/{INDEX}/_doc", source)

    thread = threading.Thread(target=send)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def aborts(url: str) -> bool:
    """Run an update by query over every document."""
    client = es_kw.connect(url)
    try:
        client.request("POST", f"/{INDEX}/_update_by_query", params={"refresh": True})
    except ClusterError as error:
        assert error.status == 409
        return True
    return False


def measure_by_query(url: str, documents: list[Document], tries: int) -> None:
    draw, aborted = random.Random(0), 0
    load(url, documents[:2000])
    es_kw.reindex(es_kw.connect(url), INDEX, ["text"], "title")
    with watching(url), arriving(url, documents):
        time.sleep(3)
        for _ in range(tries):
            time.sleep(0.5 + draw.random())  # Start at any point of watch's cycle.
            aborted += aborts(url)
    print(f"\nUpdates by query that aborted under watch: {aborted} of {tries}")
    aborted = 0
    for _ in range(rounds := max(tries // 10, 1)):
        load(url, documents)
        command = [*ES_KW, "reindex", INDEX, *FIELDS, "--url", url]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
            time.sleep(1 + draw.random())
            aborted += aborts(url)
    print(f"Those that began during a first reindex: {aborted} of {rounds}")


def measure_wide(url: str, server: psutil.Process, documents: list[Document]) -> None:
    client = es_kw.connect(url)
    fields = {f"field_{number}": {"type": "keyword"} for number in range(WIDE_FIELDS - 10)}
    fields |= {"title": {"type": "text"}, "text": {"type": "text"}}
    client.request("DELETE", f"/{INDEX}", params={"ignore_unavailable": True})
    for number in range(WIDE_INDICES):
        body = {"settings": {"number_of_replicas": 0}, "mappings": {"properties": fields}}
        client.request("PUT", f"/wide-{number}", body | {"aliases": {INDEX: {}}})
        for document in documents[3 * number : 3 * number + 3]:
            source = {"title": document["title"], "text": document["text"]}
            client.request("POST", f"/wide-{number}/_doc", source)
    es_kw.reindex(client, INDEX, ["text"], "title")
    alone = server.cpu_percent(interval=10)
    with watching(url) as process:
        time.sleep(20)
        server.cpu_percent()
        own, served = process.cpu_percent(interval=IDLE_S), server.cpu_percent()
    print(f"\nIdle watch on {WIDE_INDICES} indices: {own:.1f}% of a core")
    print(f"The server meanwhile: {served:.1f}%; with no watch, {alone:.1f}%")
    search = {"query": {"match": {"text": "said"}}, "size": 50, "track_total_hits": True}
    calls = {
        "facets": lambda: es_kw.facets(client, INDEX, "said"),
        "search": lambda: client.json("POST", f"/{INDEX}/_search", search),
    }
    runs = [[seconds(call) for call in calls.values()] for _ in range(100)]
    facets_s, search_s = (statistics.mean(times[20:]) for times in zip(*runs, strict=True))
    print(f"facets {facets_s * 1000:.0f} ms, its plain search {search_s * 1000:.0f} ms (means)")


def seconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def compare_with_release(url: str, documents: list[Document], release: Path, rounds: int) -> None:
    """The two commands as a user runs them, and the size of the index afterwards."""
    client = es_kw.connect(url)

    def measure(checkout: Path) -> list[float]:
        def run(*arguments: str) -> float:
            command = [*ES_KW, *arguments, "--url", url]
            options = {"cwd": checkout, "env": os.environ | {"PYTHONPATH": str(checkout)}}
            return seconds(
                lambda: subprocess.run(command, check=True, capture_output=True, **options)
            )

        load(url, documents)
        times = [run("reindex", INDEX, *FIELDS), run("facets", INDEX, "oil")]
        client.request("POST", f"/{INDEX}/_forcemerge", params={"max_num_segments": 1})
        client.request("POST", f"/{INDEX}/_refresh")
        segments = client.json("GET", f"/_cat/segments/{INDEX}?format=json&bytes=b")
        live = (one for one in segments if one["searchable"] == "true")
        share_kept = [
            int(one["size"])
            * int(one["docs.count"])
            / (int(one["docs.count"]) + int(one["docs.deleted"]))
            for one in live
        ]
        return [*times, sum(share_kept) / 1e6]

    checkouts = {"This checkout": Path(__file__).parents[2], "The release": release.resolve()}
    runs = [[measure(one) for one in checkouts.values()] for _ in range(rounds + 1)]
    rows = {
        name: [f"{statistics.median(values):.2f}" for values in zip(*own[1:], strict=True)]
        for name, own in zip(checkouts, zip(*runs, strict=True), strict=True)
    }
    print_markdown(["", "reindex, s", "facets, s", "Index, MB"], rows)


def main() -> None:
    parts = ("release", "by-query", "wide")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--release", type=Path, help="A checkout of the release to compare with.")
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--tries", type=int, default=40)
    options = parser.parse_args()
    chosen, documents = options.only or parts, read(options.data, "corpus-en-reuters")
    with LocalOpenSearch(java_options="-Xms2g -Xmx2g") as server:
        [java] = (one for one in psutil.Process().children() if one.name() == "java")
        if "release" in chosen and options.release:
            compare_with_release(server.url, documents, options.release, options.rounds)
        if "by-query" in chosen:
            measure_by_query(server.url, documents, options.tries)
        if "wide" in chosen:
            measure_wide(server.url, java, documents)


if __name__ == "__main__":
    main()
