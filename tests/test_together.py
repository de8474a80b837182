"""A model and curation rules reach the service, the proxy and a running watch."""

import pytest

import es_kw
from tests.connector.shelf import Shelf, article, until
from tests.proxying.conftest import proxying
from tests.service.conftest import running


@pytest.fixture
def shelf(server, index_name):
    return Shelf(server.url, index_name).create(18)


def test_rules_take_effect_everywhere_while_watch_goes_on(shelf):
    def offered():
        body = {"aggs": {"topics": {"terms": {"field": "keywords"}}}}
        answers = (
            service.get(f"/indices/{shelf.name}/facets").json(),
            proxy.post(f"/{shelf.name}/_search", json=body).json()["aggregations"]["topics"],
        )
        return [{one["label"]: one["doc_count"] for one in its["buckets"]} for its in answers]

    shelf.reindex()
    with running(shelf.client, shelf.name) as service, proxying(shelf.url) as proxy:
        assert all("coal mine" in labels for labels in offered())
        with shelf.watching() as watcher:
            es_kw.curate(
                shelf.client,
                shelf.name,
                block=["coal mine"],
                merge=[["heat pump", "gas boiler"]],
                label={"heat pump": "Heating"},
            )
            until(lambda: all(labels.get("Heating") == 6 for labels in offered()), timeout_s=10)
            assert not any({"coal mine", "gas boiler"} & labels.keys() for labels in offered())
            shelf.put("new", article())
            until(lambda: shelf.has_key("new", "heat pump"))
    assert (watcher.report.ok, watcher.report.written) == (True, 1)


def test_a_model_reaches_the_service_and_the_proxy_with_no_file(shelf):
    shelf.reindex(model=es_kw.tune(vocabulary={"Heating": ["heat pump"]}, closed=True))
    with running(shelf.client, shelf.name) as service, proxying(shelf.url) as proxy:
        fields = service.post(f"/indices/{shelf.name}/enrich", json=article()).json()
        assert proxy.put(f"/{shelf.name}/_doc/new", json=article()).status_code == 201
    assert fields["keywords"] == shelf.source("new")["keywords"] == ["heating"]
    assert shelf.reindex().written == 0
