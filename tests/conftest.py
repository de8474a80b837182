"""Real servers for the whole suite. One that cannot start fails its tests; nothing is skipped.

ES_KW_TEST_URL points the suite at a cluster of your own instead, such as an Elasticsearch.
"""

import os
import uuid
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from es_kw.cli.main import main
from es_kw.demo.server import LocalOpenSearch
from es_kw.index.connect import connect
from es_kw.index.transport import path_of
from tests.proxy import closed_port

OWN_URL = os.environ.get("ES_KW_TEST_URL")
OLD_VERSION = pytest.param("2.19", marks=pytest.mark.slow)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _no_other_cluster():
    """A command that is given no URL must reach neither the developer's cluster nor port 9200."""
    with pytest.MonkeyPatch.context() as patch, closed_port() as url:
        for name in ("USER", "PASSWORD", "API_KEY", "CLOUD_ID", "CA_FILE", "FINGERPRINT", "TOKEN"):
            patch.delenv(f"ES_KW_{name}", raising=False)
        patch.setenv("ES_KW_URL", url)
        yield


@pytest.fixture(scope="session")
def server():
    if OWN_URL:
        yield SimpleNamespace(url=OWN_URL)
    else:
        with LocalOpenSearch("3.5.0") as started:
            yield started


@pytest.fixture(scope="session")
def old_server():
    with LocalOpenSearch("2.19.1") as started:
        yield started


@pytest.fixture(scope="session", params=["own"] if OWN_URL else ["3.5", OLD_VERSION])
def any_server(request):
    return request.getfixturevalue("old_server" if request.param == "2.19" else "server")


@pytest.fixture(scope="session")
def client(server):
    return connect(server.url)


@pytest.fixture(scope="session")
def any_client(any_server):
    return connect(any_server.url)


@pytest.fixture
def index_name(request):
    """A fresh name. Afterwards, every index and data stream that starts with it is deleted."""
    fixtures = [name for name in ("server", "any_server") if name in request.fixturenames]
    servers = [request.getfixturevalue(name) for name in fixtures]
    name = f"test-{uuid.uuid4().hex[:12]}"
    yield name
    for used in servers:
        cluster = connect(used.url)
        # By name, because Elasticsearch refuses to delete by wildcard.
        found = cluster.json(
            "GET", path_of("_resolve", "index", f"{name}*"), params={"expand_wildcards": "all"}
        )
        for stream in found["data_streams"]:
            cluster.request("DELETE", path_of("_data_stream", stream["name"]))
        for index in found["indices"]:
            cluster.request("DELETE", path_of(index["name"]))


@pytest.fixture(scope="session")
def run_cli():
    """Run `es-kw` in this process. An exception that would print a traceback fails the test."""

    def run(*args, input=None, env=None):
        arguments = [str(arg) for arg in args]
        return CliRunner().invoke(main, arguments, input=input, env=env, catch_exceptions=False)

    return run
