"""What must hold alike for our client and for a caller's Elasticsearch or OpenSearch."""

import pickle
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import unquote

import pytest
from elasticsearch import Elasticsearch
from hypothesis import given
from hypothesis import strategies as st
from opensearchpy import OpenSearch, RequestsHttpConnection

from es_kw.errors import UsageError
from es_kw.index.connect import connect
from es_kw.index.failures import ClusterError, UnreachableError
from es_kw.index.transport import as_client, path_of
from tests.proxy import DROP, Proxy, Reply, closed_port

KINDS = {
    "ours": connect,
    "elasticsearch": Elasticsearch,
    "opensearch": OpenSearch,
    "opensearch over requests": lambda url: OpenSearch(
        url, connection_class=RequestsHttpConnection
    ),
}


@pytest.fixture(params=KINDS)
def open_client(request):
    return lambda url: as_client(KINDS[request.param](url))


@pytest.fixture
def proxy(server):
    with Proxy(server.url) as started:
        yield started


def failure(client, *request, **options):
    with pytest.raises(ClusterError) as caught:
        client.json(*request, **options)
    return caught.value


def test_a_source_comes_back_byte_for_byte(open_client, server, index_name):
    source = '{"z":1.10,  "a":1e400, "n":123456789012345678901234, "s":"日本\\u00e9😀"}'.encode()
    client = open_client(server.url)
    client.request("PUT", path_of(index_name), {"mappings": {"dynamic": False}})
    lines = b'{"index":{"_id":"a/b ?#%+"}}\n' + source + b"\n"
    client.request("POST", path_of(index_name, "_bulk"), lines, ndjson=True)
    assert source in client.request("GET", path_of(index_name, "_doc", "a/b ?#%+"))


@pytest.mark.parametrize("reply", [DROP, Reply(429), Reply(502), Reply(503), Reply(504)])
def test_a_failed_request_is_not_sent_again(open_client, proxy, reply):
    proxy.hook = lambda request: reply
    error = failure(open_client(proxy.url), "POST", "/_bulk", b"{}\n", ndjson=True)
    assert error.status == (None if reply is DROP else reply.status)
    assert len(proxy.requests) == 1


def test_a_client_works_again_after_a_dropped_connection(open_client, proxy):
    proxy.hook = lambda request: DROP if len(proxy.requests) == 1 else None
    client = open_client(proxy.url)
    assert isinstance(failure(client, "GET", "/"), UnreachableError)
    assert "version" in client.json("GET", "/")


def test_a_path_prefix_and_parameters_reach_the_server(open_client, proxy):
    proxy.hook = lambda request: Reply(200, {})
    params = {"preference": "_shards:0|_primary", "a": False, "b": None, "c": "x &y"}
    open_client(f"{proxy.url}/search/").request("GET", "/news/_search", params=params)
    assert proxy.requests[0].path == "/search/news/_search"
    assert proxy.requests[0].params == {
        "preference": "_shards:0|_primary",
        "a": "false",
        "c": "x &y",
    }


def test_an_unreachable_server_is_named_with_the_fix(open_client):
    with closed_port() as url:
        error = failure(open_client(url), "GET", "/")
    assert (type(error), error.status, error.kind) == (UnreachableError, None, "connection")
    assert f"Cannot reach {url}" in str(error)
    assert "--url" in str(error)


def test_a_silent_server_times_out(open_client, proxy):
    done = threading.Event()
    proxy.hook = lambda request: done.wait(30) and DROP
    error = failure(open_client(proxy.url), "GET", "/", timeout_s=0.05)
    done.set()
    assert error.kind == "timeout"


def test_a_missing_index_is_named(open_client, server, index_name):
    error = failure(open_client(server.url), "GET", path_of(index_name, "_mapping"))
    assert (error.status, error.kind) == (404, "index_not_found_exception")
    assert f"no index '{index_name}'" in str(error)


def test_a_failed_search_gives_its_root_cause(client, index_name):
    client.request("PUT", path_of(index_name))
    error = failure(client, "POST", path_of(index_name, "_search"), {"sort": "colour"})
    assert "No mapping found for [colour]" in str(error)


@pytest.mark.parametrize(
    "reply",
    [
        Reply(200, b"<html>Welcome</html>", {"content-type": "text/html"}),
        Reply(404, b"<html>Not found</html>", {"content-type": "text/html"}),
        Reply(302, b"", {"location": "/login"}),
        Reply(200, b'{"cut sho'),
    ],
)
def test_another_kind_of_server_is_called_that(proxy, reply):
    proxy.hook = lambda request: reply
    with pytest.raises(ClusterError, match="does not answer like Elasticsearch or OpenSearch"):
        connect(proxy.url).json("GET", "/")


@pytest.mark.parametrize("trouble", ["down", DROP, Reply(503)])
@pytest.mark.parametrize("kind", KINDS)
def test_another_node_stands_in_for_one_in_trouble(kind, trouble, server, proxy):
    proxy.hook = lambda request: trouble
    with closed_port() as closed:
        client = as_client(KINDS[kind]([closed if trouble == "down" else proxy.url, server.url]))
        assert all("version" in client.json("GET", "/") for _ in range(4))


def test_the_command_takes_several_nodes(run_cli, server, client, index_name):
    client.request("PUT", path_of(index_name))
    with closed_port() as closed:
        repeated = run_cli("status", index_name, "--url", closed, "--url", server.url)
        listed = run_cli("status", index_name, env={"ES_KW_URL": f"{closed}, {server.url}"})
    assert (repeated.exit_code, listed.exit_code) == (0, 0)


def test_forty_threads_have_requests_in_flight_at_once(proxy):
    all_arrived = threading.Barrier(40, timeout=30)

    def echo(request):
        all_arrived.wait()
        return Reply(200, request.body)

    proxy.hook = echo
    client = connect(proxy.url)
    with ThreadPoolExecutor(40) as threads:
        answers = threads.map(lambda n: client.json("POST", "/", {"n": n})["n"], range(40))
        assert list(answers) == list(range(40))


def test_a_client_that_cannot_be_rebuilt_is_not_portable():
    url = "https://127.0.0.1:1"  # Never contacted.
    assert not as_client(OpenSearch(url)).portable
    assert not as_client(Elasticsearch(url, ssl_context=ssl.create_default_context())).portable


def test_an_error_keeps_its_details_across_processes(client, index_name):
    error = failure(client, "GET", path_of(index_name))
    copy = pickle.loads(pickle.dumps(error))
    assert (str(copy), vars(copy)) == (str(error), vars(error))


def test_something_that_is_no_client_is_refused():
    with pytest.raises(UsageError, match=r"es_kw\.connect"):
        as_client("http://127.0.0.1:1")


@given(st.lists(st.text(), min_size=1))
def test_a_name_stays_one_path_segment(names):
    path = path_of(*names)
    assert [unquote(segment) for segment in path.split("/")[1:]] == names
    assert path.isascii() and not set(path) & set("?# \r\n")
