"""An index as release 0.1 wrote it."""

import json
from pathlib import Path

import pytest

import es_kw
from es_kw.stored import unpack
from tests.connector.shelf import article, without_ours

# Written by release 0.1. Never edit it.
OLD = json.loads((Path(__file__).parent / "format-1-index.json").read_text(encoding="utf-8"))
ORIGINALS = {id_: without_ours(source) for id_, source in OLD["documents"].items()}
STARTS_WITH_ES = {"query_string": {"query": "es*"}}


@pytest.fixture
def old(shelf):
    shelf.call("PUT", body={"mappings": OLD["mappings"], "settings": {"number_of_replicas": 0}})
    shelf.load(OLD["documents"]).call("POST", "_refresh")
    return shelf


def facet_counts(shelf):
    result = es_kw.facets(es_kw.connect(shelf.url), shelf.name, "energy")
    assert (result.sampled, result.unenriched) == (9, 0)
    return {bucket.key: bucket.doc_count for bucket in result.buckets}


def test_it_gives_facets_before_during_and_after_its_upgrade(old):
    subjects = {"heat pump": 3, "solar panel": 3, "wind turbine": 3}
    with old.untouched():
        assert facet_counts(old).items() >= subjects.items()
    assert old.count(STARTS_WITH_ES) == 9
    assert es_kw.reindex(old.client, old.name, query={"ids": {"values": [*"0123"]}}).written == 4
    assert facet_counts(old).items() >= subjects.items()
    report = es_kw.reindex(old.client, old.name)
    assert (report.ok, report.written) == (True, 5)
    assert facet_counts(old).items() >= subjects.items()
    assert old.count(STARTS_WITH_ES) == 1
    old.assert_current(9)
    sources = old.sources()
    assert not any("keywords_meta" in source for source in sources.values())
    assert {id_: without_ours(source) for id_, source in sources.items()} == ORIGINALS
    assert old.mapping()["_meta"]["schema"] == 3
    assert es_kw.reindex(old.client, old.name).read == 0


def test_status_counts_its_documents_as_pending(old):
    with old.untouched():
        found = es_kw.status(old.client, old.name)
    assert (found.pending, found.settings.fields) == (9, ("text",))


def test_until_the_upgrade_enrich_writes_the_fields_that_it_has(old):
    [enriched] = es_kw.enrich(old.client, old.name, [article()])
    old.put("new", enriched)
    assert enriched["keywords_meta"].startswith("eskw1:")
    assert unpack(enriched["keywords_meta"]).keys == enriched["keywords"]
    assert es_kw.reindex(old.client, old.name).written == 10


@pytest.mark.parametrize("left_as_nulls", [False, True])
def test_remove_gives_the_documents_back(old, left_as_nulls):
    if left_as_nulls:  # As that release's own `remove` did.
        nulls = {"keywords": None, "keywords_meta": None}
        old.load({id_: source | nulls for id_, source in ORIGINALS.items()})
        old.call("PUT", "_mapping", body={"_meta": {"es_kw": {}}})
    assert es_kw.remove(old.client, old.name).written == 9
    assert old.sources() == ORIGINALS
