"""Time requests and a load through `es-kw proxy`, beside the same work sent directly.

    python -m scripts.benchmarks.proxy --data PATH

The client is opensearch-py. The two sides take turns, and a first round is not counted. Both loads
go into an index that has recorded settings, and end with every document's keywords searchable.
The search with facets asks for ten hits too, and significant_text reads the top 50.
"""

import statistics
from collections.abc import Callable, Sequence
from functools import partial
from itertools import cycle

from opensearchpy import OpenSearch, helpers

import es_kw
from es_kw.index.query import FieldGroup, text_query
from scripts.benchmarks.facets_setup import (
    Json,
    argument_parser,
    enriched_index,
    sampled,
    server_url,
    significant_text,
)
from scripts.benchmarks.processes import ES_KW, listening, seconds
from scripts.datasets import read
from scripts.markdown import print_markdown

REQUESTS: dict[str, Callable[[OpenSearch, str], object]] = {
    "GET /": lambda client, _: client.info(),
    "A count": lambda client, index: client.count(index=index),
    "A search with a term filter": lambda client, index: client.search(
        index=index, body={"query": {"term": {"text": "oil"}}}
    ),
    "A search for ten hits": lambda client, index: client.search(
        index=index, body={"query": {"match": {"text": "oil"}}}
    ),
}


def medians(sides: Sequence[Callable[[], float]], rounds: int) -> list[float]:
    timings = [[side() for side in sides] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*timings[1:], strict=True)]


def race_facets(
    clients: Sequence[OpenSearch], index: str, queries: Sequence[str], calls: int
) -> list[str]:
    """Timed after as many calls again, in which the JVM compiles what both sides use."""

    def side(client: OpenSearch, aggs: Json) -> Callable[[], float]:
        groups = [FieldGroup(("title", "text"), None)]
        bodies = cycle([{"query": text_query(text, groups), "aggs": aggs} for text in queries])
        return lambda: seconds(partial(client.search, index=index, body=next(bodies)))

    ours = {"words": {"terms": {"field": "keywords"}}}
    sides = [side(clients[0], sampled({}, significant_text())["aggs"]), side(clients[1], ours)]
    medians(sides, calls)
    direct, passed = medians(sides, calls)
    metrics = clients[1].transport.perform_request(
        "GET", "/metrics", headers={"accept": "*/*", "content-type": "text/plain"}
    )
    if f'es_kw_proxy_facets_total{{outcome="answered"}} {2.0 * (calls + 1)}' not in metrics:
        raise SystemExit("Some searches were left without facets.")
    return [f"{1000 * direct:.2f} ms", f"{1000 * passed:.2f} ms", f"{direct / passed:.2f}×"]


def load_s(url: str, load_url: str, documents: Sequence[Json]) -> float:
    """A load that does not go through the proxy is followed by `es_kw.reindex`, already loaded."""
    cluster, application = es_kw.connect(url), OpenSearch(load_url, timeout=120)
    with enriched_index(cluster, documents[:1]) as index:

        def load() -> None:
            helpers.bulk(application, documents, index=index)
            if load_url == url:
                es_kw.reindex(cluster, index)
            application.indices.refresh(index=index)

        taken = seconds(load)
        if es_kw.reindex(cluster, index).written:
            raise SystemExit("Some documents were left without their keywords.")
    return taken


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--documents", type=int, help="use only this many")
    parser.add_argument("--requests", type=int, default=1000, help="of each kind, on each side")
    parser.add_argument("--searches", type=int, default=600, help="with facets, on each side")
    parser.add_argument("--rounds", type=int, default=3, help="of loading")
    given = parser.parse_args()
    corpus = read(given.data, "corpus-en-reuters")[: given.documents]
    documents = [{"title": one["title"], "text": one["text"]} for one in corpus]
    queries = [line["query"] for line in read(given.data, "facets-reuters")]
    with server_url(given.url) as url, listening([*ES_KW, "proxy", "--url", url]) as (proxy_url, _):
        clients, rows = [OpenSearch(url), OpenSearch(proxy_url)], {}
        with enriched_index(es_kw.connect(url), documents) as index:
            for name, request in REQUESTS.items():
                sides = [partial(seconds, partial(request, client, index)) for client in clients]
                direct, passed = medians(sides, given.requests)
                times = [f"{1000 * one:.2f} ms" for one in (direct, passed)]
                rows[name] = [*times, f"{passed / direct:.2f}×"]
            row = race_facets(clients, index, queries, given.searches)
        print_markdown(["Median", "Direct", "Through the proxy", "As long"], rows)
        headers = ["Median", "significant_text, direct", "Facets, through the proxy", "As fast"]
        print_markdown(headers, {"A search for ten hits": row})
        sides = [partial(load_s, url, one, documents) for one in (url, proxy_url)]
        direct, passed = medians(sides, given.rounds)
        row = [f"{direct:.2f} s", f"{passed:.2f} s", f"{direct / passed:.2f}×"]
        headers = ["Median", "Load, then reindex", "Through the proxy", "As fast"]
        print_markdown(headers, {f"{len(documents):,} Reuters articles": row})


if __name__ == "__main__":
    main()
