"""Click F of es-kw's facets on a real server, beside significant_text and a terms aggregation.

Every system's facet stands for the documents that its own click returns from the server.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import es_kw
from es_kw.faceting.choice import Weights, fitted_weights
from es_kw.faceting.result import Bucket
from es_kw.index.transport import Client
from es_kw.languages.morphology import stem
from scripts.benchmarks.facets_setup import (
    FACETS,
    HITS,
    Json,
    argument_parser,
    enriched_index,
    sampled,
    server_url,
)
from scripts.click_f import CORPORA, HIT_SETS, click_f, corpus_queries, subtopics_of
from scripts.datasets import read
from scripts.markdown import print_markdown

MAX_MATCHES = 10_000
CORPUS_SAMPLE = 200  # The hits that significant_text reads in a whole corpus.
FIELDS = ["title", "text"]


class Case:
    """One query, and the subtopics of those of its matches that are judged."""

    def __init__(
        self, client: Client, index: str, words: str, query: Json, topics: Sequence[list | None]
    ) -> None:
        self._client, self._index, self._words, self._query = client, index, words, query
        self._matches = self.clicked({"match_all": {}})
        self._judged = {at: topics[at] for at in self._matches if topics[at] is not None}
        self._subtopics = subtopics_of(self._judged)

    def search(self, body: Json) -> Json:
        return self._client.json("POST", f"/{self._index}/_search", body)

    def clicked(self, narrowing: Json) -> set[int]:
        body = {"query": {"bool": {"filter": [self._query, narrowing]}}, "size": MAX_MATCHES}
        found = self.search(body | {"stored_fields": "_none_", "docvalue_fields": ["number"]})
        return {hit["fields"]["number"][0] for hit in found["hits"]["hits"]}

    def score(self, clicks: Sequence[set[int]]) -> float:
        return click_f(self._subtopics, [click.intersection(self._judged) for click in clicks])

    def facets(self, **options: object) -> list[Bucket]:
        return es_kw.facets(self._client, self._index, self._query, **options).buckets

    def peer(self, buckets: list[Json], field: str) -> float:
        """The peers are asked for more, since the query's own words are then taken out."""
        keys = [one["key"] for one in buckets if not _stems(one["key"]) <= _stems(self._words)]
        return self.score([self.clicked({"term": {field: key}}) for key in keys[:FACETS]])

    def measure(self, sample_size: int, tally: Counter[str]) -> dict[str, float]:
        buckets = self.facets()
        clicks = [self.clicked(bucket.filter) for bucket in buckets]
        for bucket, click in zip(buckets, clicks, strict=True):
            assert bucket.doc_count == len(click), bucket
            for name, fields in (("anywhere", FIELDS), ("in the title", ["title"])):
                phrase = {"query": bucket.label, "fields": fields, "type": "phrase"}
                containing = self.clicked({"multi_match": phrase})
                tally.update({name: len(containing), f"kept {name}": len(containing & click)})
        tally.update(matches=len(self._matches), covered=len(set().union(*clicks)))
        terms = {"words": {"terms": {"field": "keywords", "size": 2 * FACETS}}}
        of_terms = self.search({"size": 0, "query": self._query, "aggs": terms})["aggregations"]
        significant = {"field": "text", "size": 2 * FACETS, "mutual_information": {}}
        of_text = self.search(sampled(self._query, {"significant_text": significant}, sample_size))
        return {
            "es-kw": self.score(clicks),
            "es-kw, --method tf": self.score(
                [self.clicked(bucket.filter) for bucket in self.facets(method="tf")]
            ),
            "A terms aggregation on its keywords": self.peer(
                of_terms["words"]["buckets"], "keywords"
            ),
            "significant_text, mutual information": self.peer(
                of_text["aggregations"]["top"]["words"]["buckets"], "text"
            ),
        }


def _stems(text: str) -> set[str]:
    return {stem(word, None) for word in text.lower().split()}


def cases_of(client: Client, data: Path, name: str) -> Iterator[Case]:
    lines = read(data, name)
    if name in HIT_SETS:
        documents = [doc | {"case": at} for at, line in enumerate(lines) for doc in line["docs"]]
        topics = [doc["subtopics"] for doc in documents]
        queries = {
            line["query"]: {
                "bool": {"filter": {"term": {"case": at}}, "should": _match(line["query"])}
            }
            for at, line in enumerate(lines)
        }
    else:
        documents, topics = lines, [doc["topics"] or None for doc in lines]
        queries = {words: _match(words) for words in corpus_queries(data, name)}
    sources = [
        {"title": doc["title"], "text": doc["text"], "case": doc.get("case"), "number": number}
        for number, doc in enumerate(documents)
    ]
    with enriched_index(client, sources) as index:
        for words, query in queries.items():
            yield Case(client, index, words, query, topics)


def _match(words: str) -> Json:
    return {"multi_match": {"query": words, "fields": FIELDS}}


def measure_set(client: Client, data: Path, name: str, weights: Weights) -> Json:
    tally: Counter[str] = Counter()
    sample_size = HITS if name in HIT_SETS else CORPUS_SAMPLE
    with patch("es_kw.faceting.offer.fitted_weights", lambda: weights):
        scores = [case.measure(sample_size, tally) for case in cases_of(client, data, name)]
    column = {system: f"{fmean(one[system] for one in scores):.3f}" for system in scores[0]}
    for where in ("anywhere", "in the title"):
        column[f"Kept, of those with the label {where}"] = (
            f"{tally[f'kept {where}'] / tally[where]:.1%}"
        )
    return column | {"Matches under some facet": f"{tally['covered'] / tally['matches']:.0%}"}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--held-out", type=Path, help="each set's weights, from fitting.facets")
    parser.add_argument("--sets", nargs="+", default=(*HIT_SETS, *CORPORA))
    arguments = parser.parse_args()
    held_out = json.loads(arguments.held_out.read_bytes()) if arguments.held_out else None
    columns = []
    with server_url(arguments.url) as url:
        for name in arguments.sets:
            weights = Weights.named(held_out[name]) if held_out else fitted_weights()
            columns.append(measure_set(es_kw.connect(url), arguments.data, name, weights))
    rows = {row: [column[row] for column in columns] for row in columns[0]}
    print_markdown([f"Click F, {'held out' if held_out else 'as fitted'}", *arguments.sets], rows)


if __name__ == "__main__":
    main()
