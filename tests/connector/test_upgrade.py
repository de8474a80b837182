"""An index as release 0.1 wrote it."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import es_kw
from es_kw.stored import unpack
from tests.connector.shelf import article, until, without_ours
from tests.service.conftest import running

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


@pytest.mark.slow
def test_a_running_service_answers_rightly_throughout_the_upgrade(old):
    copies = 50
    old.load({f"{id_}-{n}": one for n in range(1, copies) for id_, one in OLD["documents"].items()})
    old.configure({"refresh_interval": "100ms"})
    old.call("POST", "_refresh")
    answers, stop = [], threading.Event()

    def keep_asking(http):
        while not stop.is_set():
            path, query = f"/indices/{old.name}/search", {"q": "energy"}
            facets = http.get(path, params=query).raise_for_status().json()["facets"]
            clicked = http.get(path, params=query | {"select": "heat pump"}).raise_for_status()
            answers.append((facets["unenriched"], bool(facets["buckets"]), clicked.json()["total"]))

    with running(old.client, old.name) as http, ThreadPoolExecutor(1) as pool:
        asking = pool.submit(keep_asking, http)
        try:
            until(lambda: answers or asking.done())
            before = len(answers)
            report = es_kw.reindex(old.client, old.name, rate=150, workers=1)
            after = len(answers)
            until(lambda: len(answers) > after + 1 or asking.done())
        finally:
            stop.set()
        asking.result()
        enriched = http.post(f"/indices/{old.name}/enrich", json=article()).json()
    assert (report.ok, report.written) == (True, 9 * copies)
    assert after > before + 1
    assert set(answers) == {(0, True, 3 * copies)}
    assert "keywords_packed" in enriched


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
