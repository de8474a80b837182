import uuid

import pytest

from es_kw import search
from tests.faceting.indices import TEXT, add_tenant_aliases, create, document, energy_documents

ENERGY = {"match": {"text": "energy"}}
FACETS = {"kw": {"terms": {"field": "keywords"}}}
KEYWORD = {"type": "keyword"}


@pytest.fixture(scope="session")
def reports(client):
    """No test changes it. Six reports name a heat pump without having its key."""
    name = f"test-reports-{uuid.uuid4().hex[:8]}"
    documents = energy_documents(120) + [
        document(["energy"], "A note", "Energy from heat pumps.", tenant="a") for _ in range(6)
    ]
    for number, one in enumerate(documents):
        one |= {"number": number, "series": f"s{number // 4}" if number % 10 else None}
    properties = {"title": TEXT, "text": TEXT, "tenant": KEYWORD, "series": KEYWORD}
    create(client, name, documents, properties=properties, shards=2)
    add_tenant_aliases(client, name)
    search(client, name, {"aggs": FACETS})  # Compiles, which a proxy would not wait for.
    yield name
    client.request("DELETE", f"/{name}")


def click(*keys):
    return (
        {"term": {"keywords": keys[0]}} if len(keys) == 1 else {"terms": {"keywords": list(keys)}}
    )


def within(*filters):
    return {"bool": {"must": ENERGY, "filter": list(filters)}}


def as_buckets(facets):
    offered = [one for one in facets.buckets if not one.excluded]
    return [{"key": one.key, "doc_count": one.doc_count, "label": one.label} for one in offered]


def buckets(answer):
    return answer["aggregations"]["kw"]["buckets"]


def total(answer):
    return answer["hits"]["total"]["value"]
