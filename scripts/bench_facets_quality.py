"""Subtopic F of es-kw's facets, beside significant_text and a terms aggregation on a real server.

Each query comes with 50 hits whose subtopics people have labelled. A subtopic with two hits or more
takes its best F1 among the first ten facets, averaged by subtopic size and then over queries.
The constants of the choice were set on every other query; "held out" is the mean on the rest.
"""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean

from datasets import read, stems
from facets_setup import (
    FACETS,
    HITS,
    Json,
    argument_parser,
    enriched_index,
    sampled,
    server_url,
    significant_text,
)
from tables import print_markdown

import es_kw
from es_kw.faceting.options import METHODS
from es_kw.faceting.result import Facets
from es_kw.index.transport import Client

SETS = ("facets-ambient", "facets-reuters")


class Case:
    """One query and its hits."""

    def __init__(self, line: Json) -> None:
        self.query: str = line["query"]
        self._texts = [_spaced(f"{doc['title']} {doc['text']}") for doc in line["docs"]]
        holders = defaultdict(set)
        for rank, doc in enumerate(line["docs"]):
            for subtopic in doc["subtopics"]:
                holders[subtopic].add(rank)
        self._subtopics = [ranks for ranks in holders.values() if len(ranks) > 1]

    def containing(self, label: str) -> set[int]:
        phrase = _spaced(label)
        return {rank for rank, text in enumerate(self._texts) if phrase in text}

    def subtopic_f(self, facets: list[set[int]]) -> float:
        def best(wanted: set[int]) -> float:
            scores = (2 * len(wanted & found) / (len(wanted) + len(found)) for found in facets)
            return max(scores, default=0)

        return fmean(map(best, self._subtopics), list(map(len, self._subtopics)))

    def f_of_labels(self, labels: Iterable[str]) -> float:
        others = [label for label in labels if not {*stems(label)} <= {*stems(self.query)}]
        return self.subtopic_f([self.containing(label) for label in others[:FACETS]])


def _spaced(text: str) -> str:
    return f" {' '.join(stems(text))} "


def measure(client: Client, index: str, number: int, case: Case) -> dict[str, float]:
    def search(body: Json) -> Json:
        return client.json("POST", f"/{index}/_search", body)

    def clicked(narrowing: Json) -> set[int]:
        found = search({"query": {"bool": {"filter": [query, narrowing]}}, "size": HITS})
        return {hit["_source"]["rank"] for hit in found["hits"]["hits"]}

    def score(result: Facets) -> float:
        return case.f_of_labels(bucket.label for bucket in result.buckets)

    query = {
        "bool": {"filter": {"term": {"case": number}}, "should": {"match": {"text": case.query}}}
    }
    scores = {}
    # The peers are asked for more, since the query's own words are then taken out.
    terms = {"terms": {"field": "keywords", "size": 2 * FACETS}}
    for name, peer in (("significant_text", significant_text(2 * FACETS)), ("terms", terms)):
        buckets = search(sampled(query, peer))["aggregations"]["top"]["words"]["buckets"]
        scores[name] = case.f_of_labels(bucket["key"] for bucket in buckets)
    result = es_kw.facets(client, index, query)
    scores["es-kw"] = score(result)
    hits = search({"query": query, "size": HITS, "sort": "rank"})["hits"]["hits"]
    scores["es-kw, facets_from_hits"] = score(es_kw.facets_from_hits(hits, case.query))
    scores["es-kw, raw ranking"] = score(
        es_kw.facets(client, index, query, size=2 * FACETS, raw=True)
    )
    for method in METHODS[1:]:
        scores[f"es-kw, {method}"] = score(es_kw.facets(client, index, query, method=method))

    returned = [clicked(bucket.filter) for bucket in result.buckets]
    containing = [case.containing(bucket.label) for bucket in result.buckets]
    kept = sum(len(one & other) for one, other in zip(returned, containing, strict=True))
    scores["es-kw, over the hits that a click returns"] = case.subtopic_f(returned)
    scores["Share of a label's hits that a click keeps"] = kept / sum(map(len, containing))
    return scores


def measure_set(client: Client, lines: list[Json]) -> list[dict[str, float]]:
    documents = [
        {"title": doc["title"], "text": doc["text"], "case": number, "rank": rank}
        for number, line in enumerate(lines)
        for rank, doc in enumerate(line["docs"])
    ]
    with enriched_index(client, documents) as index:
        return [measure(client, index, number, Case(line)) for number, line in enumerate(lines)]


def main() -> None:
    arguments = argument_parser(__doc__).parse_args()
    with server_url(arguments.url) as url:
        results = [measure_set(es_kw.connect(url), read(arguments.data, name)) for name in SETS]
    rows = {}
    for system in results[0][0]:
        by_set = [[scores[system] for scores in result] for result in results]
        means = list(map(fmean, by_set))
        held_out = fmean(fmean(scores[1::2]) for scores in by_set)
        rows[system] = [f"{value:.3f}" for value in (*means, fmean(means), held_out)]
    print_markdown(["Subtopic F", *SETS, "mean", "held out"], rows)


if __name__ == "__main__":
    main()
