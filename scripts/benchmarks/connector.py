"""Time `reindex` and `watch` beside the scripts that a user would otherwise write.

    python -m scripts.benchmarks.connector --data PATH

Every contender runs in a fresh process, on a fresh copy of the same index, in turn within each
round; a first round warms the server and is not counted. "Working" is the time after a contender
has loaded and tried its libraries. "Process" is from start to exit, and for es-kw it times the
command. Both end with a refresh.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from scripts.benchmarks.processes import ES_KW
from scripts.markdown import print_markdown

Document = dict[str, Any]
Work = Callable[[], int]  # Returns how many documents it wrote.

INDEX = "bench"
TOP = 20
WARM_UP = "The heat pump is new. Engineers tested the heat pump."
CORPORA = {"Reuters": ["corpus-en-reuters"], "papers": ["en-krapivin", "en-semeval2010-train"]}
FIELDS = ["--field", "text", "--title-field", "title"]


def scan_and_update(url: str, keywords_of: Callable[[str], list[str]]) -> Work:
    from opensearchpy import OpenSearch, helpers

    client = OpenSearch(url, timeout=120)
    keywords_of(WARM_UP)

    def update(hit: Document) -> Document:
        keywords = keywords_of("{title}. {text}".format_map(hit["_source"]))
        return {"_op_type": "update", "_id": hit["_id"], "doc": {"keywords": keywords}}

    def work() -> int:
        client.indices.put_mapping(
            index=INDEX, body={"properties": {"keywords": {"type": "keyword"}}}
        )
        hits = helpers.scan(client, index=INDEX)
        written, _ = helpers.bulk(client, map(update, hits), index=INDEX)
        client.indices.refresh(index=INDEX)
        return written

    return work


def nothing_extracted(url: str) -> Work:
    return scan_and_update(url, lambda _: ["none"])


def with_yake_rust(url: str) -> Work:
    from yake_rust import Yake

    yake = Yake(language="en")
    return scan_and_update(url, lambda text: [key for key, _ in yake.get_n_best(text, n=TOP)])


def with_es_kw(url: str) -> Work:
    import es_kw

    client, reindex = es_kw.connect(url), es_kw.reindex
    es_kw.extract(WARM_UP, top=TOP)
    return lambda: reindex(client, INDEX, ["text"], "title").written


CONTENDERS = {"es-kw": with_es_kw, "yake-rust": with_yake_rust, "nothing": nothing_extracted}


def contend(name: str, url: str) -> None:
    work = CONTENDERS[name](url)
    started = time.perf_counter()
    written = work()
    print(json.dumps({"written": written, "working": time.perf_counter() - started}))


def timed(command: list[str]) -> dict[str, float]:
    started = time.perf_counter()
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    return {"process": time.perf_counter() - started, **json.loads(output)}


def load(url: str, documents: Iterable[Document]) -> None:
    from opensearchpy import OpenSearch, helpers

    client = OpenSearch(url, timeout=600)
    client.indices.delete(index=INDEX, ignore_unavailable=True)
    fields = {"title": {"type": "text"}, "text": {"type": "text"}}
    settings = {"number_of_shards": 3, "number_of_replicas": 0}
    client.indices.create(
        index=INDEX, body={"settings": settings, "mappings": {"properties": fields}}
    )
    actions = (
        {"_id": number, "title": one["title"], "text": one["text"]}
        for number, one in enumerate(documents)
    )
    helpers.bulk(client, actions, index=INDEX)
    # So that no contender pays for the load's merges.
    client.indices.forcemerge(index=INDEX, max_num_segments=1)
    client.indices.refresh(index=INDEX)


def race(url: str, documents: list[Document], rounds: int) -> dict[str, dict[str, float]]:
    """Each contender's median times, and those of es-kw run again with nothing changed."""
    names = list(CONTENDERS)
    results: dict[str, list[dict[str, float]]] = {name: [] for name in (*names, "es-kw again")}
    for round_ in range(rounds + 1):
        turn = round_ % len(names)
        for name in names[turn:] + names[:turn]:
            load(url, documents)
            results[name].append(
                timed([sys.executable, "-m", __spec__.name, "--contend", name, url])
            )
            assert results[name][-1]["written"] == len(documents)
            if name == "es-kw":
                load(url, documents)
                command = [*ES_KW, "reindex", INDEX, *FIELDS, "--url", url, "--format", "json"]
                first, again = timed(command), timed(command)
                assert (first["written"], again["written"]) == (len(documents), 0)
                results[name][-1]["process"] = first["process"]
                results["es-kw again"].append(again | {"working": again["seconds"]})
    return {
        name: {
            span: statistics.median(run[span] for run in runs[1:])
            for span in ("working", "process")
        }
        for name, runs in results.items()
    }


def print_race(corpus: str, documents: int, times: dict[str, dict[str, float]]) -> None:
    def ratios(over: str, under: str, form: str) -> list[str]:
        return [form.format(times[over][span] / times[under][span]) for span in times[over]]

    rows = {
        f"{name}, seconds": [*map("{:.2f}".format, own.values())] for name, own in times.items()
    }
    rows["es-kw's speed to yake-rust's"] = ratios("yake-rust", "es-kw", "{:.1f}×")
    rows["es-kw's speed to extracting nothing"] = ratios("nothing", "es-kw", "{:.0%}")
    rows["Rerun's time to the first run's"] = ratios("es-kw again", "es-kw", "{:.1%}")
    print_markdown([f"{corpus}, {documents:,} documents", "Working", "Process"], rows)


@contextmanager
def watching(url: str) -> Iterator[Any]:
    import psutil

    command = [*ES_KW, "watch", INDEX, "--url", url]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with psutil.Popen(command, **pipes) as process:
        try:
            yield process
        finally:
            process.terminate()


def measure_watch(url: str, documents: list[Document], arrivals: int) -> None:
    """From the acknowledgement of a new document until a GET shows its keywords."""
    import es_kw

    client, draw = es_kw.connect(url), random.Random(0)

    def arrive(number: int) -> float:
        path, document = f"/{INDEX}/_doc/new-{number}", draw.choice(documents)
        client.request("PUT", path, {"title": document["title"], "text": document["text"]})
        started = time.perf_counter()
        while "keywords" not in client.json("GET", path)["_source"]:
            assert time.perf_counter() - started < 120, "watch has stopped."
            time.sleep(0.01)
        delay_s = time.perf_counter() - started
        time.sleep(draw.random())  # Arrive at any point of watch's cycle.
        return delay_s

    load(url, documents)
    es_kw.reindex(client, INDEX, ["text"], "title")
    with watching(url) as process:
        _, *delays = map(arrive, range(arrivals + 1))  # The first waits for the start.
        idle = process.cpu_percent(interval=5)
    median, high = (
        statistics.median(delays),
        statistics.quantiles(delays, n=20, method="inclusive")[-1],
    )
    print(f"\nwatch, {arrivals} new documents: median {median:.2f} s, 95th percentile {high:.2f} s")
    print(f"watch with nothing to do: {idle:.1f}% of a core")


def peak_megabytes(url: str, documents: list[Document], size: int) -> float:
    """The resident memory of the command and all its workers together."""
    import psutil

    load(url, islice(cycle(documents), size))
    command, peak = [*ES_KW, "reindex", INDEX, *FIELDS, "--url", url], 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(one.memory_info().rss for one in family))
            time.sleep(0.02)
        assert process.wait() == 0
    return peak / 1e6


def main() -> None:
    from es_kw.demo.server import LocalOpenSearch
    from scripts.datasets import read

    parts = ("speed", "watch", "memory")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", choices=parts, action="append")
    parser.add_argument("--share", type=float, default=1.0, help="Below 1, for a trial.")
    options = parser.parse_args()
    chosen, share = options.only or parts, options.share
    corpora = {}
    for corpus, names in CORPORA.items():
        documents = [document for name in names for document in read(options.data, name)]
        corpora[corpus] = documents[: round(len(documents) * share)]
    with LocalOpenSearch(java_options="-Xms2g -Xmx2g") as server:
        for corpus, documents in corpora.items() if "speed" in chosen else ():
            print_race(corpus, len(documents), race(server.url, documents, options.rounds))
        if "watch" in chosen:
            measure_watch(server.url, corpora["Reuters"], max(round(100 * share), 2))
        if "memory" in chosen:
            sizes = [round(size * share) for size in (20_000, 200_000)]
            small, large = (peak_megabytes(server.url, corpora["Reuters"], size) for size in sizes)
            print(
                f"\nPeak memory: {small:.0f} MB at {sizes[0]:,} documents, "
                f"{large:.0f} MB at {sizes[1]:,} ({large / small - 1:+.0%})"
            )


if __name__ == "__main__":
    if sys.argv[1:2] == ["--contend"]:
        contend(*sys.argv[2:])
    else:
        main()
