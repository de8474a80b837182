"""es-kw's facets, exact counts included, against sampler + significant_text on one server.

Both sides take turns at the same queries through the same client, with the server's caches off.
"""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import cycle, islice
from statistics import median
from urllib.parse import quote, urlsplit

import psutil

import es_kw
from es_kw.index.query import FieldGroup, text_query
from es_kw.index.transport import Client
from scripts.benchmarks.facets_setup import (
    HITS,
    Json,
    argument_parser,
    enriched_index,
    load,
    new_index,
    sampled,
    server_url,
    settle,
    significant_text,
)
from scripts.benchmarks.processes import ES_KW, listening
from scripts.datasets import read
from scripts.markdown import print_markdown

PAPER_QUERIES = ["algorithm", "network", "query", "agent", "graph", "memory", "search", "protocol"]
BROAD_QUERIES = ["said", "the", "of"]
CLIENTS = 32
WARM_UP = 3  # Untimed calls for each timed one.
Call = Callable[[str], object]
Request = tuple[str, str, bytes | None]  # Method, path and body.


def dsl(text: str) -> Json:
    return text_query(text, [FieldGroup(("title", "text"), None)])


def race(ours: Call, theirs: Call, queries: Sequence[str], calls: int) -> list[str]:
    """Median times, once the JVM has compiled what both sides use."""
    times_ms: dict[Call, list[float]] = {ours: [], theirs: []}
    for query in islice(cycle(queries), (WARM_UP + 1) * calls):
        for call, times in times_ms.items():
            started = time.perf_counter()
            call(query)
            times.append(1000 * (time.perf_counter() - started))
    our_ms, their_ms = (median(times[-calls:]) for times in times_ms.values())
    return [f"{our_ms:.2f} ms", f"{their_ms:.2f} ms", f"{their_ms / our_ms:.1f}×"]


def race_facets(client: Client, index: str, queries: Sequence[str], calls: int) -> list[str]:
    def peer(query: str) -> object:
        return client.json("POST", f"/{index}/_search", sampled(dsl(query), significant_text()))

    return race(lambda query: es_kw.facets(client, index, query), peer, queries, calls)


def race_ranking(client: Client, index: str, queries: Sequence[str], calls: int) -> list[str]:
    """All of facets_from_hits, against the cheapest search that can fetch its hits."""

    def search(query: str) -> list[Json]:
        body = {"query": dsl(query), "size": HITS, "stored_fields": "_none_"}
        return client.json("POST", f"/{index}/_search", body | es_kw.search_fragment())["hits"][
            "hits"
        ]

    hits = {query: search(query) for query in queries}
    return race(lambda query: es_kw.facets_from_hits(hits[query], query), search, queries, calls)


@contextmanager
def enlarged(client: Client, index: str, documents: int) -> Iterator[str]:
    """An index of copies of the enriched documents."""
    sources: list[Json] = []
    body: Json = {"size": 5000, "sort": "_doc"}
    while hits := client.json("POST", f"/{index}/_search", body)["hits"]["hits"]:
        sources += [hit["_source"] for hit in hits]
        body["search_after"] = hits[-1]["sort"]
    with new_index(client, client.json("GET", f"/{index}/_mapping")[index]["mappings"]) as name:
        load(client, name, list(islice(cycle(sources), documents)))
        settle(client, name)
        yield name


def under_load(url: str, requests: Sequence[Request], seconds: float) -> tuple[float, int]:
    """Answers a second to concurrent clients, and the number of errors."""

    def run_client(number: int) -> list[int]:
        statuses = []
        with closing(HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
            for request in islice(cycle(requests), number, None):
                if time.perf_counter() > started + seconds:
                    break
                connection.request(*request, {"content-type": "application/json"})
                answer = connection.getresponse()
                answer.read()
                statuses.append(answer.status)
        return statuses

    started = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        statuses = [status for one in pool.map(run_client, range(CLIENTS)) for status in one]
    good = statuses.count(200)
    return good / (time.perf_counter() - started), len(statuses) - good


def resident_mb(process: psutil.Process) -> float:
    return sum(one.memory_info().rss for one in (process, *process.children())) / 1e6


def race_service(
    url: str, index: str, queries: Sequence[str], seconds: float
) -> dict[str, list[str]]:
    ours = [("GET", f"/indices/{index}/facets?q={quote(query)}", None) for query in queries]
    bodies = [json.dumps(sampled(dsl(query), significant_text())).encode() for query in queries]
    theirs = [("POST", f"/{index}/_search", body) for body in bodies]
    with listening([*ES_KW, "serve", index, "--url", url]) as (service_url, pid):
        process = psutil.Process(pid)
        under_load(service_url, ours, seconds / 6)
        before_mb = resident_mb(process)
        our_rate, our_errors = under_load(service_url, ours, seconds)
        memory = f"{before_mb:.0f} MB, then {resident_mb(process):.0f} MB"
    under_load(url, theirs, seconds / 6)
    their_rate, their_errors = under_load(url, theirs, seconds)
    rates = [f"{our_rate:.0f}/s", f"{their_rate:.0f}/s", f"{our_rate / their_rate:.1f}×"]
    return {
        f"The service, {CLIENTS} clients for {seconds:g} s": rates,
        "Errors under that load": [str(our_errors), str(their_errors), ""],
        "The service's memory, warm and at the end": [memory, "", ""],
    }


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--scale", type=float, default=1, help="below 1 for a smoke run")
    arguments = parser.parse_args()

    def scaled(number: int) -> int:
        return max(1, round(number * arguments.scale))

    def corpus(*names: str) -> list[Json]:
        lines = [line for name in names for line in read(arguments.data, name)]
        return [{"title": one["title"], "text": one["text"]} for one in lines[: scaled(len(lines))]]

    queries = [line["query"] for line in read(arguments.data, "facets-reuters")]
    rows = {}
    with server_url(arguments.url) as url:
        client = es_kw.connect(url)
        with enriched_index(client, corpus("corpus-en-reuters")) as news:
            rows["Reuters"] = race_facets(client, news, queries, scaled(1500))
            rows["Ranking 50 hits; the peer is their search"] = race_ranking(
                client, news, queries, scaled(1500)
            )
            with enriched_index(client, corpus("en-semeval2010-train", "en-krapivin")) as papers:
                rows["Long papers"] = race_facets(client, papers, PAPER_QUERIES, scaled(80))
            with enlarged(client, news, scaled(200_000)) as large:
                row = race_facets(client, large, BROAD_QUERIES, scaled(210))
                rows[f"Most of {scaled(200_000):,} documents match"] = row
            rows |= race_service(url, news, queries, scaled(60))
    print_markdown(["Facets", "es-kw", "significant_text", "es-kw is faster by"], rows)


if __name__ == "__main__":
    main()
