import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from opensearchpy import OpenSearch

import es_kw
from es_kw import EsKwError, connect, facets, stored
from es_kw.errors import TooLargeError, UsageError
from es_kw.faceting import searches
from es_kw.faceting.background import NO_BACKGROUND
from es_kw.faceting.options import METHODS, FacetOptions
from es_kw.faceting.searches import FacetQuery, facet_searches
from es_kw.index import layout as layouts
from es_kw.settings import Settings
from tests.faceting.indices import (
    SUBJECTS,
    TEXT,
    add_tenant_aliases,
    create,
    document,
    energy_documents,
    load,
)
from tests.proxy import Proxy, Reply, closed_port


def keys_of(result):
    return [bucket.key for bucket in result.buckets]


def count(client, index, *filters):
    return client.json("POST", f"/{index}/_count", {"query": {"bool": {"filter": filters}}})[
        "count"
    ]


def test_each_count_is_the_hits_after_selecting_it(any_client, any_server, index_name):
    create(any_client, index_name, energy_documents(), shards=3)
    result = facets(any_client, index_name, "subsidy")
    assert (result.sampled, result.exact, result.notes) == (50, True, [])
    assert set(SUBJECTS) <= set(keys_of(result))
    for bucket in result.buckets:
        subsidy = {"match": {"text": "subsidy"}}
        assert bucket.doc_count == count(any_client, index_name, subsidy, bucket.filter)
        assert (
            bucket.doc_count
            == facets(any_client, index_name, "subsidy", selected=[bucket.key]).total
        )
        assert 2 <= bucket.sample_count <= bucket.doc_count < result.total


@pytest.mark.parametrize(
    ("query", "refusal", "last_paths"),
    [
        ("subsidy", None, ["_search", "_msearch"]),
        ("", None, ["_search", "_msearch"]),
        ({"bool": {"must": {"match": {"text": "subsidy"}}}}, None, ["_search", "_msearch"]),
        ({"match": {"text": {"query": "subsidi", "fuzziness": 1}}}, None, ["_search", "_search"]),
        ("subsidy", Reply(403, {"message": "Not this path."}), ["_msearch", "_search"]),
        ("subsidy", Reply(200, {"responses": [{"error": {}}]}), ["_msearch", "_search"]),
    ],
)
def test_many_matches_get_the_same_counts_from_separate_searches(
    any_client, any_server, index_name, monkeypatch, query, refusal, last_paths
):
    create(any_client, index_name, energy_documents(), shards=3)
    add_tenant_aliases(any_client, index_name)
    expected = facets(any_client, f"{index_name}-a", query, excluded=["radiator"])
    monkeypatch.setattr(searches, "MANY_MATCHES", 1)
    with Proxy(any_server.url, lambda sent: "_msearch" in sent.path and refusal) as proxy:
        assert (
            facets(connect(proxy.url), f"{index_name}-a", query, excluded=["radiator"]) == expected
        )
    assert [one.path.rpartition("/")[2] for one in proxy.requests[-2:]] == last_paths


def test_threads_that_begin_together_sample_the_index_once(server, energy):
    def slow_mapping(sent):
        time.sleep(0.2 * sent.path.endswith("_mapping"))

    with Proxy(server.url, slow_mapping) as proxy, ThreadPoolExecutor(8) as threads:
        client = connect(proxy.url)
        results = list(threads.map(lambda _: facets(client, energy, "energy"), range(8)))
    assert results == results[:1] * 8
    assert sum(b"random_score" in sent.body for sent in proxy.requests) == 1


def test_the_result_has_the_shape_of_an_aggregation(client, energy):
    result = json.loads(json.dumps(facets(client, energy, "energy").to_dict()))
    bucket = next(one for one in result["buckets"] if one["key"] == "heat pump")
    assert (result["total"], result["sampled"], len(result["hit_weights"])) == (240, 50, 50)
    assert list(bucket) == [
        "key",
        "label",
        "score",
        "doc_count",
        "sample_count",
        "selected",
        "filter",
        "excluded",
    ]
    assert bucket["label"] == "Heat Pump"


@pytest.mark.parametrize("method", METHODS)
def test_every_method_finds_the_subjects(client, energy, method):
    assert set(SUBJECTS) <= set(keys_of(facets(client, energy, "energy", method=method)))


def test_selected_keys_are_anded_and_come_first(client, energy):
    result = facets(client, energy, "energy", selected=["Heat  Pump", "subsidy"])
    both = [{"term": {"keywords": key}} for key in ("heat pump", "subsidy")]
    assert [(one.key, one.doc_count) for one in result.buckets if one.selected] == [
        ("heat pump", count(client, energy, *both)),
        ("subsidy", result.total),
    ]
    assert {"radiator", "compressor"} <= set(keys_of(result)[2:])


def test_a_list_among_the_selected_is_any_of_and_excluded_keys_drop_hits(client, energy):
    def having(*keys):
        return {"terms": {"keywords": keys}}

    either = ["heat pump", "wind turbine"]
    result = facets(client, energy, "energy", selected=["subsidy", either], excluded=["blade"])
    asked = [having("subsidy"), having(*either), {"bool": {"must_not": having("blade")}}]
    assert 0 < result.total == count(client, energy, *asked)
    assert [(one.key, one.selected, one.excluded) for one in result.buckets[:4]] == [
        *((key, True, False) for key in ("subsidy", *either)),
        ("blade", False, True),
    ]
    for bucket in result.buckets:
        assert bucket.doc_count == count(client, energy, *asked, bucket.filter)


def test_the_command_takes_any_of_and_exclusion(client, server, energy, run_cli):
    options = ["--any", "heat pump", "--any", "wind turbine", "--exclude", "blade"]
    done = run_cli("facets", energy, "energy", *options, "--url", server.url, "--format", "json")
    same = facets(
        client, energy, "energy", selected=[["heat pump", "wind turbine"]], excluded=["blade"]
    )
    assert json.loads(done.stdout) == same.to_dict()


def test_two_revisions_spellings_of_a_key_are_one_facet(client, index_name, monkeypatch):
    newer = [document(["pump", key]) for key in ("command line", "valve", "valve")]
    monkeypatch.setattr(stored, "REVISION", 1)
    create(client, index_name, [*newer, document(["pump", "command-line"])])
    buckets = {one.key: one for one in facets(client, index_name, "pump").buckets}
    assert set(buckets) == {"command line", "valve"}
    assert (buckets["command line"].sample_count, buckets["command line"].doc_count) == (2, 2)


def test_an_empty_query_shows_the_subjects_of_the_whole_index(client, index_name):
    first = [document([key]) for key in ("flange", "gasket") * 30]
    create(client, index_name, first + [document([key]) for key in ("turbine", "boiler") * 400])
    assert set(keys_of(facets(client, index_name, "", size=2))) == {"turbine", "boiler"}


def test_hits_that_share_a_field_count_once(client, index_name):
    chunks = [document(["pump", "flange"], "pump", tenant="readme") for _ in range(60)]
    pages = [document(["pump", ("coil", "valve")[n % 2]], tenant=f"page{n}") for n in range(8)]
    create(client, index_name, chunks + pages)
    result = facets(client, index_name, "pump", group_by="tenant")
    assert (result.total, result.sampled, sorted(keys_of(result))) == (68, 9, ["coil", "valve"])


def test_a_hybrid_query_stays_on_top_and_is_counted_with_the_same_k():
    parts = [{"match": {"text": "pump"}}, {"knn": {"vector": {"vector": [1, 0]}}}]
    options = FacetOptions(selected=["coil", ["valve", "pipe"]])
    layout = layouts.layout_of(Settings(fields=("text",)), [])
    searches = facet_searches(
        FacetQuery({"hybrid": {"queries": parts}}, 30, options), layout, NO_BACKGROUND
    )
    for_hits = next(searches)
    whole = {"timed_out": False, "_shards": {"total": 1, "successful": 1}}
    for_counts = searches.send(whole | {"hits": {"hits": [], "total": {"value": 0}}})
    assert (for_counts["query"], for_counts["size"]) == (for_hits["query"], 30)
    narrowed = [one["bool"] for one in for_hits["query"]["hybrid"]["queries"]]
    assert [(one["must"], len(one["filter"])) for one in narrowed] == [(part, 2) for part in parts]


def test_a_selected_key_is_returned_when_nothing_holds_it(client, energy):
    result = facets(client, energy, "energy", selected=["coal"])
    assert [(one.key, one.doc_count, one.selected) for one in result.buckets] == [("coal", 0, True)]
    assert result.notes == ["No document matches."]


def test_a_warm_call_is_two_requests_through_the_given_name(server, energy, monkeypatch):
    monkeypatch.setattr(layouts, "FRESH_S", 600)
    with Proxy(server.url) as proxy:
        client = connect(proxy.url)
        result = facets(client, f"{energy}-a", "energy", size=20)
        assert {request.path.split("/")[1] for request in proxy.requests} == {f"{energy}-a"}
        proxy.requests.clear()
        assert facets(client, f"{energy}-a", "energy", size=20) == result
        assert [request.path for request in proxy.requests] == [f"/{energy}-a/_search"] * 2
        ranked = facets(client, f"{energy}-a", "energy", size=200, raw=True)
    assert result.total == 80
    assert [key for key in keys_of(ranked) if key.startswith("plan")] == ["plana"]


def test_a_query_clause_is_searched_as_given_and_not_echoed(client, energy):
    query = {"bool": {"must": [{"match": {"text": {"query": "gearboxes blade"}}}]}}
    result = facets(client, energy, query)
    assert result.total == count(client, energy, query)
    assert "plana" in keys_of(result)
    assert not {"gearbox", "blade"} & set(keys_of(result))


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("heat gearbox", 0),
        ("own7 OR own8", 0),
        ("own1*", 1),
        ('"own7 (report:', 1),
        ("*", 0),
        (" ", 240),
    ],
)
def test_text_needs_all_its_words_and_is_never_syntax(client, energy, text, total):
    assert facets(client, energy, text).total == total


@settings(max_examples=20)
@given(st.text(st.characters(), max_size=30))
def test_any_text_can_be_searched_and_selected(client, energy, text):
    assert facets(client, energy, text, selected=[f"x{text}"]).total == 0


def test_a_run_of_japanese_is_a_phrase(client, index_name):
    texts = ["日本代表がiPhoneで勝った", "日本代表の監督", "本日の代金表"]
    create(client, index_name, [document(["x"], text=text) for text in texts])
    assert facets(client, index_name, "日本代表").total == 2
    assert facets(client, index_name, "iphoneで勝った　日本代表").total == 1


def test_words_may_be_spread_over_nested_fields_and_analysers(client, index_name):
    properties = {
        "title": {"type": "text", "fields": {"en": {"type": "text", "analyzer": "english"}}},
        "notes": {"type": "nested", "properties": {"body": TEXT}},
    }
    documents = [
        document(["x"], "Pumps", notes=[{"body": "quiet"}, {"body": "cheap"}]),
        document(["x"], "Pumps", notes=[{"body": "loud"}]),
    ]
    settings = Settings(fields=("notes.body",), title_field="title.en")
    create(client, index_name, documents, properties=properties, settings=settings)
    assert facets(client, index_name, "the pump").total == 2
    with_inner_hits = {
        "path": "notes",
        "query": {"match": {"notes.body": "loud"}},
        "inner_hits": {},
    }
    assert facets(client, index_name, {"nested": with_inner_hits}).sampled == 1
    assert facets(client, index_name, "the cheap quiet pump").total == 1


def test_one_hit_and_unenriched_hits_are_explained(client, index_name):
    documents = [document(["pump", key]) for key in ("coil", "coil", "valve")]
    create(client, index_name, [*documents, {"text": "pump"}, {"text": "pump, new"}])
    result = facets(client, index_name, "pump")
    assert (result.total, result.sampled, result.unenriched, keys_of(result)) == (5, 3, 2, ["coil"])
    assert "2 of the top 5 hits have no keywords" in result.notes[0]
    alone = facets(client, index_name, "valve")
    assert (alone.buckets, alone.notes) == (
        [],
        ["One document matches, so there is nothing to narrow."],
    )


@pytest.mark.parametrize("fault", [{"timed_out": True}, {"_shards": {"total": 3, "successful": 2}}])
@pytest.mark.parametrize("request_with", ["docvalue_fields", "counts"])
def test_a_missing_shard_is_reported(server, energy, run_cli, fault, request_with):
    def lose_a_shard(request):
        if request_with.encode() in request.body:
            return Reply(200, request.forward().json() | fault)
        return None

    with Proxy(server.url, lose_a_shard) as proxy:
        done = run_cli("facets", energy, "energy", "--url", proxy.url, "--format", "json")
    result = json.loads(done.stdout)
    assert (done.exit_code, result["partial"], result["exact"]) == (1, True, False)
    assert "shards did not answer" in result["notes"][0]


def test_counts_of_a_nearest_neighbour_query_are_marked_inexact(server, energy):
    knn = {"knn": {"vector": {"vector": [1, 0], "k": 5}}}

    def without_the_plugin(request):
        request.body = request.body.replace(
            json.dumps(knn, separators=",:").encode(), b'{"match_all":{}}'
        )

    with Proxy(server.url, without_the_plugin) as proxy:
        result = facets(connect(proxy.url), energy, knn)
    assert result.buckets
    assert (result.exact, result.partial) == (False, False)


def test_a_recreated_index_is_read_under_its_new_settings_at_once(client, index_name, monkeypatch):
    monkeypatch.setattr(layouts, "FRESH_S", 600)
    create(client, index_name, energy_documents(9))
    assert facets(client, index_name, "energy").sampled == 9
    client.request("DELETE", f"/{index_name}")
    documents = [document([key], target="tags", body="energy") for key in ("coal", "coal", "peat")]
    settings = Settings(fields=("body",), target="tags")
    create(client, index_name, documents, properties={"body": TEXT}, settings=settings)
    [bucket] = facets(client, index_name, "energy").buckets
    assert (bucket.key, count(client, index_name, bucket.filter)) == ("coal", 2)


def test_changed_settings_apply_once_the_old_ones_expire(client, index_name, monkeypatch):
    monkeypatch.setattr(layouts, "MAX_FRESH_S", 0)
    create(client, index_name, [document(["pump"]), document(["coil"], "pump")])
    assert facets(client, index_name, "pump").total == 2
    meta = {"es_kw": {"keywords": Settings(fields=("text",)).to_meta()}}
    client.request("PUT", f"/{index_name}/_mapping", {"_meta": meta})
    assert facets(client, index_name, "pump").total == 1


def test_what_the_whole_site_repeats_is_no_facet(client, index_name):
    footer = ["cookie policy"]
    pumps = [document(["pump", ("coil", "valve")[n % 2], *footer * (n % 3 > 0)]) for n in range(30)]
    others = [document([f"own{n}", *footer * (n % 3 > 0)]) for n in range(120)]
    create(client, index_name, pumps + others)
    assert sorted(keys_of(facets(client, index_name, "pump"))) == ["coil", "valve"]


def test_a_key_of_the_top_hits_alone_gives_way_to_one_with_many_matches(client, index_name):
    top = [document([key], "pump") for key in ["coil"] * 3 + ["valve"] * 2 + ["pipe"]]
    create(
        client,
        index_name,
        top + [document([key], text="pump and more") for key in ["valve", "x"] * 150],
    )
    anywhere = {"multi_match": {"query": "pump", "fields": ["title^9", "text"]}}
    ranked = facets(client, index_name, anywhere, hits=6, size=2, method="df", raw=True)
    assert keys_of(ranked) == ["coil", "valve"]
    assert keys_of(facets(client, index_name, anywhere, hits=6, size=2)) == ["valve", "coil"]


def test_an_applications_own_search_gives_the_same_ranking(server, energy):
    client = OpenSearch(server.url)
    query = {"match": {"text": "subsidy"}}
    expected = facets(client, energy, query, raw=True)
    for fetch in ({}, {"_source": False, **es_kw.search_fragment()}):
        response = client.search(index=energy, body={"query": query, "size": 50, **fetch})
        found = es_kw.facets_from_hits(response["hits"]["hits"], query, raw=True)
        assert (keys_of(found), found.hit_weights) == (keys_of(expected), expected.hit_weights)
        assert [one.doc_count for one in found.buckets] == [
            one.sample_count for one in expected.buckets
        ]
        assert not found.exact


def test_from_text_needs_no_enrichment_and_filters_by_phrase(client, index_name):
    texts = ["Heat pumps warm the home. Heat pumps are quiet.", "The home has a wind turbine."]
    load(client, index_name, [{"title": "", "text": text} for text in texts * 3])
    with pytest.raises(EsKwError, match=r"reindex .* or use --from-text"):
        facets(client, index_name, "home")
    result = facets(client, index_name, "home", from_text=True)
    assert {"heat pumps", "wind turbine"} <= set(keys_of(result))
    for bucket in result.buckets:
        after = facets(client, index_name, "home", from_text=True, selected=[bucket.key])
        assert bucket.doc_count == count(client, index_name, bucket.filter) == after.total == 3


def test_an_index_with_several_text_fields_and_no_settings_asks_which(client, index_name):
    load(client, index_name, [{"body": "pump", "private": "pump"}])
    with pytest.raises(UsageError, match=r"(?s)body, private.*--field"):
        facets(client, index_name, "pump", from_text=True)


@pytest.mark.parametrize(
    "arguments",
    [
        {"hits": 0},
        {"hits": 501},
        {"size": "3"},
        {"selected": "heat pump"},
        {"selected": [" "]},
        {"selected": map(str, range(51))},
        {"selected": [["a", ["b"]]]},
        {"excluded": "coal"},
        {"excluded": ["coal"], "selected": ["coal"]},
        {"exclude": ["coal"]},
        {"group_by": 3},
        {"raw": "no"},
        {"from_text": "no"},
        {"target": 1},
        {"block": [1]},
        {"method": "pagerank"},
        {"similarity": "euclid"},
        {"weights": [1, 2]},
        {"query": None},
        {"query": {"query": {"match_all": {}}}},
        {"query": "x" * 1001},
        {"query": "x " * 101},
        {"index": ""},
    ],
    ids=lambda arguments: next(iter(arguments)),
)
def test_bad_arguments_are_refused_before_any_request(arguments):
    with closed_port() as url, pytest.raises((UsageError, TooLargeError)):
        facets(connect(url), **{"index": "news", "query": "pump", **arguments})


def test_the_command_prints_a_table_and_blocks_from_a_file(server, energy, run_cli, tmp_path):
    (tmp_path / "block.txt").write_text("# Not these\nRadiators\n")
    options = [
        "--select",
        "heat pump",
        "--block",
        "subsidy",
        "--block-file",
        tmp_path / "block.txt",
    ]
    done = run_cli("facets", energy, "energy", *options, "--url", server.url)
    assert done.exit_code == 0
    assert done.stdout.splitlines()[2].startswith("*  Heat Pump")
    assert "compressor" in done.stdout
    assert "radiator" not in done.stdout
    assert "subsidy" not in done.stdout


def test_the_command_names_what_is_missing(server, energy, run_cli):
    for arguments, status, message in [
        (["no-such-index", "pump"], 1, "no index 'no-such-index'"),
        (["no-such-*", "pump"], 1, "No index matches"),
        ([energy, "pump", "--field", "body"], 2, "no field 'body'"),
    ]:
        done = run_cli("facets", *arguments, "--url", server.url)
        assert (done.exit_code, done.stdout) == (status, "")
        assert message in done.stderr
