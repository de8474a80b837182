import threading
from contextlib import contextmanager

import httpx
import pytest

from es_kw.service.config import Config
from es_kw.service.server import http_server
from es_kw.web.address import listen, url_of
from tests.faceting.conftest import energy  # noqa: F401


@contextmanager
def running(client, *indices, **settings):
    """The real server on a free loopback port, and an HTTP client for it."""
    config = Config(indices=indices, port=0, **settings)
    with listening(http_server(client, config), config) as http:
        yield http


@contextmanager
def listening(server, config):
    with listen(config) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        with httpx.Client(base_url=url_of(listener), timeout=300, trust_env=False) as http:
            thread.start()
            try:
                yield http
            finally:
                server.should_exit = True
                thread.join()


@pytest.fixture(scope="module")
def http(client, energy):  # noqa: F811
    with running(client, energy) as started:
        yield started
