import asyncio
import json

import numpy as np
import pytest
from elasticsearch import AsyncElasticsearch
from hypothesis import given, settings
from hypothesis import strategies as st
from opensearchpy import AsyncOpenSearch, OpenSearch

import es_kw
from es_kw import async_facets, async_search, search
from es_kw.errors import UsageError
from es_kw.index.failures import ClusterError
from es_kw.searching.clicks import clicks_in
from es_kw.searching.placeholders import Filler, placeholder
from es_kw.settings import Settings
from tests.faceting.indices import TEXT, create, document, energy_documents
from tests.proxy import Proxy, Reply, closed_port
from tests.searching.conftest import ENERGY, FACETS, as_buckets, buckets, click, total, within

TENANT_A = {"term": {"tenant": "a"}}


def direct(client, index, body):
    return client.json("POST", f"/{index}/_search", body)


def test_only_the_keywords_aggregation_differs_from_the_clusters_answer(client, reports):
    body = {
        "query": ENERGY,
        "post_filter": TENANT_A,
        "sort": [{"number": "desc"}],
        "from": 3,
        "size": 4,
        "highlight": {"fields": {"text": {}}},
        "aggs": {"kw": {**FACETS["kw"], "meta": {"a": 1}}, "by": {"terms": {"field": "tenant"}}},
    }
    before = json.dumps(body)
    ours, theirs = search(client, reports, body), direct(client, reports, body)
    assert json.dumps(body) == before
    assert ours["hits"] == theirs["hits"]
    assert ours["aggregations"]["by"] == theirs["aggregations"]["by"]
    assert ours["aggregations"]["kw"].keys() == theirs["aggregations"]["kw"].keys()
    assert buckets(ours) == as_buckets(es_kw.facets(client, reports, ENERGY))
    assert "Heat Pump" in [one["label"] for one in buckets(ours)]


def test_clicks_in_the_query_are_the_selection_of_facets(client, reports):
    either = {"bool": {"should": [click("heat pump"), click("solar panel")]}}
    query = {"bool": {"must": ENERGY, "filter": [either, click("subsidy")]}}
    query["bool"] |= {"must_not": click("rooftop")}
    answer = search(client, reports, {"query": query, "aggs": FACETS})
    selected = [["heat pump", "solar panel"], "subsidy"]
    expected = es_kw.facets(client, reports, ENERGY, 50, 11, selected, excluded=["rooftop"])
    assert (total(answer), buckets(answer)) == (expected.total, as_buckets(expected))


def test_a_click_is_wider_than_its_term_and_leaves_order_and_highlights_alone(client, reports):
    body = {"size": 200, "highlight": {"fields": {"text": {}}}, "sort": ["_score", "number"]}
    clicked = {"query": within(click("heat pump")), **body}
    answer, everything = (
        search(client, reports, clicked),
        direct(client, reports, body | {"query": ENERGY}),
    )
    assert total(answer) == total(direct(client, reports, clicked)) + 6
    kept = {hit["_id"] for hit in answer["hits"]["hits"]}
    assert answer["hits"]["hits"] == [
        hit for hit in everything["hits"]["hits"] if hit["_id"] in kept
    ]


CLAUSES = st.recursive(
    st.sampled_from([click("heat pump"), click("subsidy"), click("blade", "radiator"), TENANT_A]),
    lambda inner: (
        st.dictionaries(
            st.sampled_from(["must", "filter", "should", "must_not"]),
            st.lists(inner, max_size=2),
            max_size=2,
        ).map(lambda parts: {"bool": parts})
        | inner.map(lambda one: {"constant_score": {"filter": one}})
    ),
    max_leaves=3,
)


@settings(max_examples=15)
@given(CLAUSES, CLAUSES, CLAUSES)
def test_each_count_is_what_its_click_returns(client, reports, query, enclosing, post_filter):
    aggs = {"in": {"filter": enclosing, "aggs": FACETS}}
    answer = search(client, reports, {"query": query, "post_filter": post_filter, "aggs": aggs})
    offered = answer["aggregations"]["in"]["kw"]["buckets"]
    assert all("label" in one for one in offered)
    each = {"filters": {"filters": [{"match_all": {}}, *(click(one["key"]) for one in offered)]}}
    clicked = search(client, reports, {"query": within(query, enclosing), "aggs": {"each": each}})
    counts = [one["doc_count"] for one in clicked["aggregations"]["each"]["buckets"]]
    assert counts == [answer["aggregations"]["in"]["doc_count"], *(b["doc_count"] for b in offered)]


def test_a_ticked_box_leaves_the_list_alone_and_is_always_in_it(client, reports):
    plain = buckets(search(client, reports, {"query": ENERGY, "aggs": FACETS}))
    body = {"query": ENERGY, "aggs": FACETS, "post_filter": click(plain[1]["key"])}
    assert buckets(search(client, reports, body)) == plain
    body |= {
        "post_filter": click("own7"),
        "aggs": {"kw": {"terms": {"field": "keywords", "size": 3}}},
    }
    *offered, ticked = buckets(search(client, reports, body))
    assert (len(offered), ticked) == (2, {"key": "own7", "doc_count": 1, "label": "Own7"})


def test_with_collapse_a_count_is_the_rows_that_its_click_shows(client, reports):
    body = {"collapse": {"field": "series"}, "size": 200, "aggs": FACETS}
    offered = buckets(search(client, reports, body | {"query": within(click("subsidy"))}))
    assert len(offered) > 3
    for one in offered:
        query = within(click("subsidy"), click(one["key"]))
        assert (
            len(search(client, reports, body | {"query": query})["hits"]["hits"])
            == one["doc_count"]
        )


@pytest.mark.parametrize(
    ("name", "body", "parameters"),
    [
        ("{}-a", {"query": ENERGY}, {}),
        ("{}", {"query": ENERGY}, {"preference": "_shards:1"}),
        ("{}", {"query": {"match": {"text": "energy subsidy"}}, "min_score": 0.1}, {}),
    ],
)
def test_facets_count_only_what_the_search_sees(client, reports, name, body, parameters):
    index = name.format(reports)
    answer = search(client, index, body | {"aggs": FACETS}, **parameters)
    assert total(answer) < 126
    assert "label" in buckets(answer)[0]
    for one in buckets(answer):
        clicked = search(client, index, body | {"post_filter": click(one["key"])}, **parameters)
        assert total(clicked) == one["doc_count"]


def test_a_global_aggregation_ignores_the_query_and_keys_can_be_in_order(client, reports):
    aggs = {
        "all": {
            "global": {},
            "aggs": {"kw": {"terms": {"field": "keywords", "order": {"_key": "asc"}}}},
        }
    }
    answer = search(client, reports, {"query": {"match_none": {}}, "aggs": aggs})
    expected = sorted(as_buckets(es_kw.facets(client, reports, "")), key=lambda one: one["key"])
    assert answer["aggregations"]["all"]["kw"]["buckets"] == expected


@pytest.mark.parametrize(
    "body",
    [
        {"aggs": {"kw": {"terms": {"field": "keywords", "include": "s.*"}}}},
        {"aggs": {"kw": {"terms": {"field": "keywords", "size": 1000}}}},
        {"aggs": {"kw": {"terms": {"field": "keywords", "order": {"_count": "asc"}}}}},
        {"aggs": {"kw": {**FACETS["kw"], "aggs": {"n": {"max": {"field": "number"}}}}}},
        {"aggs": {**FACETS, "most": {"max_bucket": {"buckets_path": "kw>_count"}}}},
        {"aggs": {"by": {"terms": {"field": "tenant"}, "aggs": FACETS}}},
        {"aggs": FACETS, "terminate_after": 1000},
        {"aggs": FACETS, "query": click("heat pump", *(f"k{n}" for n in range(50)))},
    ],
)
def test_what_cannot_be_answered_faithfully_is_the_clusters(client, reports, body):
    ours, theirs = search(client, reports, body), direct(client, reports, body)
    assert (ours["hits"], ours["aggregations"]) == (theirs["hits"], theirs["aggregations"])


def test_a_target_inside_an_object_of_an_index_with_a_dot(client, index_name):
    target, name = "metadata.keywords", f"{index_name}.v1"
    documents = [document(one["keywords"], target=target) for one in energy_documents(40)]
    chosen = Settings(fields=("text",), target=target)
    create(client, name, documents, properties={"text": TEXT}, settings=chosen)
    answer = search(client, name, {"aggs": {"kw": {"terms": {"field": target}}}})
    assert buckets(answer) == as_buckets(es_kw.facets(client, name, "")) != []


def test_an_index_with_keywords_of_its_own_keeps_them_among_ours(client, reports, index_name):
    own, empty = f"{index_name}-own", f"{index_name}-empty"
    client.request("PUT", f"/{empty}")
    client.request(
        "PUT", f"/{own}", {"mappings": {"properties": {"keywords": {"type": "keyword"}}}}
    )
    body = {"query": click("heat pump"), "aggs": FACETS}
    assert "label" in buckets(search(client, f"{reports},{empty}", body))[0]
    both = f"{reports},{own}"
    assert buckets(search(client, both, body)) == buckets(direct(client, both, body))


def test_a_null_part_of_a_bool_query_is_an_absent_one(client, reports):
    query = {"bool": {"must": ENERGY, "filter": None, "must_not": None}}
    answer = search(client, reports, {"query": query, "aggs": FACETS})
    assert buckets(answer) == as_buckets(es_kw.facets(client, reports, ENERGY))


def test_a_key_may_be_both_selected_and_excluded(client, reports):
    query = {"bool": {"filter": click("blade", "radiator"), "must_not": click("blade")}}
    answer = search(client, reports, {"query": query, "aggs": FACETS})
    assert {"key": "radiator", "doc_count": total(answer), "label": "Radiator"} in buckets(answer)


def test_clicks_are_found_in_clauses_and_not_in_data():
    body = {
        "query": {
            "hybrid": {
                "queries": [
                    {"knn": {"vector": {"k": 5, "filter": click("a")}}},
                    {"knn": {"field": "vector", "filter": [click("b")]}},
                    {"function_score": {"functions": [{"filter": click("c"), "weight": 2}]}},
                    {"percolate": {"document": click("no")}},
                    {"script_score": {"query": click("D"), "script": {"params": click("no")}}},
                    {"terms": {"keywords": {"index": "lists", "id": "1", "path": "keys"}}},
                ]
            }
        }
    }
    assert [one.keys for one in clicks_in(body, ["keywords"])] == [("a",), ("b",), ("c",), ("d",)]


def test_a_body_may_hold_what_the_official_clients_take(server, reports):
    body = {"query": {"terms": {"number": np.arange(3)}}}
    assert total(search(OpenSearch(server.url), reports, body)) == 3


@pytest.mark.parametrize("body", ["{}", {"query": object()}])
def test_a_body_that_is_not_json_is_refused(client, body):
    with pytest.raises(UsageError, match="The body"):
        search(client, "any", body)


@pytest.mark.parametrize("client_class", [AsyncOpenSearch, AsyncElasticsearch])
def test_async_clients_get_the_same_answers(server, client, reports, client_class):
    body = {"query": within(click("subsidy")), "aggs": FACETS}

    async def ask(urls):
        async with client_class(urls) as own:
            with pytest.raises(ClusterError, match="unknown query"):
                await async_search(own, reports, body | {"query": {"nonsense": {}}})
            assert total(await async_search(own, reports)) == 126
            found = await async_facets(own, reports, ENERGY, selected=["subsidy"])
            return await async_search(own, reports, body), found

    with closed_port() as dead_node:
        answer, found = asyncio.run(ask([dead_node, server.url]))
    assert found == es_kw.facets(client, reports, ENERGY, selected=["subsidy"])
    assert (total(answer), buckets(answer)) == (found.total, as_buckets(found))


def test_an_async_call_refuses_a_blocking_client(client):
    with pytest.raises(UsageError, match="AsyncOpenSearch"):
        asyncio.run(async_search(client, "any", {}))


def test_the_search_still_answers_if_facets_fail(server, client, reports):
    def no_counts(request):
        return Reply(429, {"error": "busy"}) if b'"counts"' in request.body else None

    async def ask(url):
        async with AsyncOpenSearch(url) as own:
            return await async_search(own, reports, body)

    body = {"query": ENERGY, "aggs": FACETS}
    with Proxy(server.url, no_counts) as tap:
        answers = search(es_kw.connect(tap.url), reports, body), asyncio.run(ask(tap.url))
    assert [buckets(one) for one in answers] == [buckets(direct(client, reports, body))] * 2


@given(st.integers(1, 6000), st.sampled_from([None, 2]))
def test_a_placeholder_is_filled_wherever_the_answer_is_cut(size, indent):
    empty = {"meta": placeholder(0)["meta"], "sum_other_doc_count": 0, "buckets": []}
    text = json.dumps({"a": "x" * 3000, "kw": empty, "z": "y" * 3000}, indent=indent).encode()
    filler = Filler([b"7"])
    pieces = [filler.fill(text[at : at + size], is_last=False) for at in range(0, len(text), size)]
    assert json.loads(b"".join(pieces) + filler.fill(b"")) == json.loads(text) | {"kw": 7}
