import time

import pytest

import es_kw
from es_kw.curation.curate import curate
from es_kw.curation.rules import RULES_KEY, Rules
from es_kw.errors import StoredFormatError, UsageError
from es_kw.index import layout as layouts
from es_kw.index.cluster import Cluster
from es_kw.index.indices import describe
from es_kw.index.rules import inherit_rules
from tests.faceting.indices import create, document, energy_documents


@pytest.fixture
def index(client, index_name):
    create(client, index_name, energy_documents(90))
    return index_name


def buckets(client, index, query="energy", **options):
    return {one.key: one for one in es_kw.facets(client, index, query, **options).buckets}


def mapping_of(client, index):
    return client.json("GET", f"/{index}/_mapping")[index]["mappings"]


@pytest.mark.parametrize("raw", [False, True])
def test_a_block_is_exact_unless_asked_otherwise(client, index, raw):
    curate(client, index, block=["heat", "Solar Panels"])
    offered = buckets(client, index, raw=raw)
    assert "heat pump" in offered
    assert "solar panel" not in offered
    assert es_kw.facets(client, index, "energy", selected=["solar panel"]).total > 0
    curate(client, index, block_containing=["heat"])
    assert "heat pump" not in buckets(client, index, raw=raw)


def test_a_merge_counts_each_document_once_and_an_old_key_still_selects(client, index):
    keys = {"heat pump", "radiator", "gearbox"}
    expected = sum(not keys.isdisjoint(one["keywords"]) for one in energy_documents(90))
    curate(client, index, merge=["heat pump, radiator", ["radiator", "gearbox"]])
    offered = buckets(client, index)
    assert keys & offered.keys() == {"heat pump"}
    assert (offered["heat pump"].doc_count, offered["heat pump"].label) == (expected, "Heat Pump")
    click = {"query": offered["heat pump"].filter}
    assert client.json("POST", f"/{index}/_count", click)["count"] == expected
    bookmarked = buckets(client, index, selected=["gearbox"])
    assert (bookmarked["gearbox"].doc_count, bookmarked["gearbox"].label) == (expected, "Heat Pump")
    assert "heat pump" not in bookmarked
    assert es_kw.facets(client, index, "energy", excluded=["gearbox"]).total == 90 - expected


def test_another_client_sees_a_label_and_no_document_is_rewritten(
    client, server, index, monkeypatch
):
    monkeypatch.setattr(layouts, "FRESH_S", 0.05)
    other, before = es_kw.connect(server.url), mapping_of(client, index)
    assert buckets(other, index)["heat pump"].label == "Heat Pump"
    curate(client, index, label={"Heat pumps": "Wärmepumpen"})
    time.sleep(0.1)
    assert buckets(other, index)["heat pump"].label == "Wärmepumpen"
    assert mapping_of(client, index)["_meta"]["es_kw"] == before["_meta"]["es_kw"]
    stats = client.json("GET", f"/{index}/_stats/indexing")["_all"]["primaries"]
    assert stats["indexing"]["index_total"] == 90


def test_rules_apply_to_fetched_hits(client, index):
    rules = curate(client, index, merge=["heat pump, gearbox"], block=["solar panel"]).rules
    hits = client.json("POST", f"/{index}/_search", {"size": 90})["hits"]["hits"]
    offered = {one.key: one for one in es_kw.facets_from_hits(hits, rules=rules).buckets}
    assert not {"gearbox", "solar panel"} & offered.keys()
    found = client.json("POST", f"/{index}/_count", {"query": offered["heat pump"].filter})
    assert offered["heat pump"].doc_count == found["count"]


def test_rules_are_exported_undone_and_restored(client, index):
    first = curate(
        client, index, block=["blade"], merge=["rooftop, inverter, radiator"], label=["blade=B"]
    )
    undone = curate(client, index, undo=["Blades", "radiator"])
    assert undone.rules == Rules(merge=(("rooftop", "inverter"),))
    assert "block: blade" in undone.removed
    assert not curate(client, index, clear=True, dry_run=True).rules
    assert curate(client, index).rules == undone.rules
    assert curate(client, index, clear=True, rules=first.export()).rules == first.rules


@pytest.mark.parametrize(
    "bad",
    [
        {"block": "blade"},
        {"block": [" "]},
        {"merge": ["Blade, blade"]},
        {"label": {"blade": "\x1b[2J"}},
        {"undo": ["rooftop"]},
        {"rules": "blade"},
    ],
)
def test_one_bad_rule_records_nothing(client, energy, bad):
    with pytest.raises(UsageError):
        curate(client, energy, block_containing=["gearbox"], **bad)
    assert RULES_KEY not in mapping_of(client, energy)["_meta"]


def test_a_key_that_no_document_has_is_noted(client, energy):
    [note] = curate(client, energy, block=["blade", "blaed"], dry_run=True).notes
    assert "'blaed'" in note
    assert "'blade'" not in note


def test_damaged_rules_are_named_and_can_be_cleared(client, index):
    meta = mapping_of(client, index)["_meta"] | {RULES_KEY: {"keywords": {"format": 1, "block": 3}}}
    client.request("PUT", f"/{index}/_mapping", {"_meta": meta})
    with pytest.raises(StoredFormatError, match="--clear"):
        buckets(client, index)
    curate(client, index, clear=True)
    assert buckets(client, index)


def test_rules_cover_a_new_index_and_each_index_keeps_its_own(client, index):
    curate(client, index, block=["heat pump"])
    create(client, f"{index}-2", [document(["energy", "heat pump"])] * 3)
    try:
        assert "heat pump" not in buckets(client, f"{index}*")
        curate(client, f"{index}-2", block=["blade"])
        curate(client, f"{index}*", block=["rooftop"])
        assert curate(client, index).rules.block == ("heat pump", "rooftop")
        assert curate(client, f"{index}-2").rules.block == ("blade", "rooftop")
    finally:
        client.request("DELETE", f"/{index}-2")


@pytest.mark.parametrize("shares_an_alias", [True, False])
def test_only_an_index_of_the_same_alias_inherits_rules(client, index, shares_an_alias):
    rules = curate(client, index, block=["heat pump"]).rules
    create(client, f"{index}-2", [document(["energy"])])
    try:
        if shares_an_alias:
            client.request("PUT", f"/{index}*/_alias/{index}-all")
        cluster = Cluster(client)
        inherit_rules(cluster, describe(cluster, f"{index}*"), "keywords")
        assert curate(client, f"{index}-2").rules == (rules if shares_an_alias else Rules())
    finally:
        client.request("DELETE", f"/{index}-2")


def test_rules_survive_new_settings_and_outlive_their_index(client, index_name):
    alias, later = f"{index_name}-all", f"{index_name}-2"

    def add(name):
        client.request("PUT", f"/{name}", {"aliases": {alias: {}}})
        client.request("POST", f"/{name}/_doc?refresh=true", {"text": "A heat pump warms a house."})

    try:
        add(index_name)
        es_kw.reindex(client, alias, workers=1)
        rules = curate(client, alias, block=["house"]).rules
        assert es_kw.reindex(client, alias, workers=1).written == 0
        add(later)
        es_kw.reindex(client, alias, workers=1, top=5, yes=True)
        assert curate(client, index_name).rules == curate(client, later).rules == rules
    finally:
        client.request("DELETE", f"/{later}?ignore_unavailable=true")


def test_an_empty_file_does_not_replace_the_rules(run_cli, client, server, index):
    curate(client, index, block=["blade"])
    result = run_cli("curate", index, "--clear", "--file", "-", "--url", server.url, input="")
    assert result.exit_code == 2
    assert curate(client, index).rules.block == ("blade",)


def test_rules_apply_to_keywords_made_from_the_text(client, index):
    curate(client, index, merge=["heat pump, solar panel"], label=["heat pump=Home energy"])
    merged = buckets(client, index, from_text=True, raw=True, size=30)["heat pump"]
    homes = sum("wind turbine" not in one["keywords"] for one in energy_documents(90))
    assert (merged.label, merged.doc_count) == ("Home energy", homes)
