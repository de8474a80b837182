import re
from contextlib import contextmanager

import pytest

import es_kw
from es_kw.proxy.app import ProxyApp
from es_kw.proxy.config import ProxyConfig
from es_kw.proxy.server import proxy_server
from tests.faceting.indices import load
from tests.proxy import Proxy
from tests.service.conftest import listening

JSON = {"content-type": "application/json"}
NDJSON = {"content-type": "application/x-ndjson"}


@contextmanager
def proxying(url, **settings):
    """`es-kw proxy` for this URL on a free loopback port, and an HTTP client for it."""
    config = ProxyConfig(url=url, port=0, **settings)
    with listening(proxy_server(ProxyApp(config)), config) as http:
        yield http


@pytest.fixture(scope="module")
def _tapped(server):
    with Proxy(server.url) as tap, proxying(tap.url) as http:
        yield tap, http


@pytest.fixture
def tap(_tapped):
    """Between the proxy and the real server, to see what arrives and to cause faults."""
    tap = _tapped[0]
    tap.hook = None
    tap.requests.clear()
    return tap


@pytest.fixture
def through_tap(_tapped, tap):
    return _tapped[1]


@pytest.fixture(scope="module")
def http(server):
    with proxying(server.url) as started:
        yield started


@pytest.fixture
def news(server, client, index_name):
    load(client, index_name, [{"title": "Boilers", "text": "A gas boiler burns gas."}])
    es_kw.reindex(client, index_name, fields=["text"], title_field="title", workers=1)
    return index_name


def counted(http, outcome):
    pattern = rf'es_kw_proxy_documents_total{{outcome="{outcome}"}} (\S+)'
    return float(re.search(pattern, http.get("/metrics").text)[1])
