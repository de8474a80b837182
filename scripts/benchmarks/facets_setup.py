"""What the two facet benchmarks share: a server, enriched indices and the peer's request."""

import argparse
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import msgspec

import es_kw
from es_kw.demo.server import LocalOpenSearch
from es_kw.index.transport import Client

Json = dict[str, Any]
HITS = 50
FACETS = 10


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="folder of the evaluation sets")
    parser.add_argument("--url", help="a server to use; otherwise a local OpenSearch is started")
    return parser


@contextmanager
def server_url(given: str | None) -> Iterator[str]:
    with ExitStack() as stack:
        yield given or stack.enter_context(LocalOpenSearch(java_options="-Xms2g -Xmx2g")).url


@contextmanager
def new_index(client: Client, mapping: Json) -> Iterator[str]:
    """One shard and no caches, so that a repeated query is worked out again."""
    name = f"bench-facets-{uuid.uuid4().hex[:8]}"
    settings = {
        "number_of_shards": 1,
        "number_of_replicas": 0,
        "requests.cache.enable": False,
        "queries.cache.enabled": False,
    }
    client.request("PUT", f"/{name}", {"settings": {"index": settings}, "mappings": mapping})
    try:
        yield name
    finally:
        client.request("DELETE", f"/{name}")


@contextmanager
def enriched_index(client: Client, documents: Sequence[Json]) -> Iterator[str]:
    text = {"type": "text"}
    with new_index(client, {"properties": {"title": text, "text": text}}) as name:
        load(client, name, documents)
        es_kw.reindex(client, name, fields=["text"], title_field="title", workers=1)
        settle(client, name)
        yield name


def load(client: Client, index: str, documents: Sequence[Json]) -> None:
    for start in range(0, len(documents), 500):
        lines = [line for one in documents[start : start + 500] for line in ({"index": {}}, one)]
        body = msgspec.json.Encoder().encode_lines(lines)
        if client.json("POST", f"/{index}/_bulk", body, ndjson=True)["errors"]:
            raise SystemExit(f"The server rejected documents for {index}.")
    client.request("POST", f"/{index}/_refresh")


def settle(client: Client, index: str) -> None:
    """Merge away the replaced documents now, and not while something is being measured."""
    client.request("POST", f"/{index}/_forcemerge?max_num_segments=1", timeout_s=3600)
    client.request("POST", f"/{index}/_refresh")


def sampled(query: Json, aggregation: Json, hits: int = HITS) -> Json:
    """A request for an aggregation over the query's top hits."""
    top = {"sampler": {"shard_size": hits}, "aggs": {"words": aggregation}}
    return {"size": 0, "query": query, "aggs": {"top": top}}


def significant_text(size: int = FACETS) -> Json:
    return {"significant_text": {"field": "text", "size": size}}
