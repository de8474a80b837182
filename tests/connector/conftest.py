import pytest

from es_kw.demo.server import LocalOpenSearch
from es_kw.index import cluster, shards
from tests.connector.shelf import Shelf
from tests.proxy import Proxy


@pytest.fixture
def shelf(any_server, index_name):
    """An index, not yet created, on each version of the server."""
    return Shelf(any_server.url, index_name)


@pytest.fixture
def new_shelf(server, index_name):
    """The same on the newest server alone, for what does not depend on the version."""
    return Shelf(server.url, index_name)


@pytest.fixture
def proxy(request):
    name = "shelf" if "shelf" in request.fixturenames else "new_shelf"
    with Proxy(request.getfixturevalue(name).url) as started:
        yield started


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_S", 0.3)
    monkeypatch.setattr(shards, "_RECOVERY_S", 0.1)


@pytest.fixture
def local_server(server):
    """A server that a test may restart, which the one at ES_KW_TEST_URL is not."""
    if isinstance(server, LocalOpenSearch):
        yield server
    else:
        with LocalOpenSearch() as started:
            yield started


@pytest.fixture
def counting_pipeline(shelf):
    """Adds 1 to a document's `runs` each time."""
    path = f"/_ingest/pipeline/{shelf.name}"
    script = {"script": {"source": "ctx.runs = ctx.runs == null ? 1 : ctx.runs + 1"}}
    shelf.client.json("PUT", path, {"processors": [script]})
    return shelf.name
