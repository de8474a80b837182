"""Small indices whose keywords are given, so that a test of facets does not test the extractor."""

import json
import random

from es_kw.keywords.types import Keyword
from es_kw.settings import Settings
from es_kw.stored import pack

TEXT = {"type": "text"}
SUBJECTS = {
    "heat pump": ["compressor", "radiator", "subsidy"],
    "solar panel": ["inverter", "rooftop", "subsidy"],
    "wind turbine": ["gearbox", "blade", "subsidy"],
}


def document(keys, title="", text=None, target="keywords", **others):
    keywords = [Keyword(key, key.title(), 1.0, 1 + at % 2) for at, key in enumerate(keys)]
    stored = dict(zip((target, f"{target}_meta"), pack(keywords, "hash"), strict=True))
    return {"title": title, "text": text or ". ".join(keys), **stored, **others}


def energy_documents(count=240):
    """Every one is about energy and one subject; a third belong to each of two tenants."""
    rng = random.Random(1)
    documents = []
    for number in range(count):
        subject = rng.choice(list(SUBJECTS))
        tenant = "abc"[number % 3]
        keys = ["energy", subject, *rng.sample(SUBJECTS[subject], 2), f"own{number}"]
        keys += [f"plan{tenant}"] * (number % 2)
        title = f"{subject.capitalize()} report {number}"
        documents.append(document(keys, title, tenant=tenant, salary="confidential"))
    return documents


def create(client, name, documents, *, properties=None, shards=1, settings=None):
    settings = settings or Settings(fields=("text",), title_field="title")
    mapping = {
        "_meta": {"es_kw": {settings.target: settings.to_meta()}},
        "properties": {
            settings.target: {"type": "keyword"},
            f"{settings.target}_meta": {"type": "keyword", "index": False},
            **(properties or {"title": TEXT, "text": TEXT, "tenant": {"type": "keyword"}}),
        },
    }
    index_settings = {"number_of_shards": shards, "number_of_replicas": 0}
    client.request("PUT", f"/{name}", {"settings": index_settings, "mappings": mapping})
    load(client, name, documents)


def load(client, name, documents):
    body = "".join(
        f'{{"index":{{"_id":"{number}"}}}}\n{json.dumps(one)}\n'
        for number, one in enumerate(documents)
    )
    answer = client.json("POST", f"/{name}/_bulk?refresh=true", body.encode(), ndjson=True)
    assert not answer["errors"]


def add_tenant_aliases(client, name):
    for tenant in "ab":
        only = {"filter": {"term": {"tenant": tenant}}}
        client.request("PUT", f"/{name}/_alias/{name}-{tenant}", only)
