"""What the proxy does not change must look as if it were not there."""

import gzip
import socket
import ssl
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from hashlib import sha256

import httpx
import pytest
import trustme

from es_kw.errors import UsageError
from es_kw.proxy.upstream import Upstream
from tests.proxy import DROP, Proxy, Reply, closed_port
from tests.proxying.conftest import JSON, NDJSON, proxying


@contextmanager
def scripted(script):
    """A server that does with its one connection what no real one can be made to."""

    def serve():
        with listener.accept()[0] as connection, suppress(OSError):
            connection.recv(65536)
            script(connection)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        with proxying(f"http://127.0.0.1:{listener.getsockname()[1]}") as http:
            yield http


@pytest.mark.parametrize(
    ("method", "target", "body"),
    [
        ("GET", "/", None),
        ("HEAD", "/", None),
        ("HEAD", "/no-such-index", None),
        ("GET", "/no-such-index/_doc/a%2Fb%20c?pretty", None),
        ("GET", "/_analyze?format=yaml", b'{"text": "heat pump"}'),
        ("POST", "/_search", b'{"query": '),
        ("POST", "/_bulk", b""),
        ("POST", "/_bulk", b'{"index":{"_index":"no-such-index"}}\n{}'),
        ("DELETE", "/_cluster/health", None),
    ],
)
def test_the_answer_is_the_clusters_own(server, http, method, target, body):
    direct = httpx.request(method, server.url + target, content=body, headers=JSON, trust_env=False)
    for _ in range(2):  # The second time on kept connections.
        passed = http.request(method, target, content=body, headers=JSON)
        assert (passed.status_code, passed.content) == (direct.status_code, direct.content)
        assert passed.headers == direct.headers


def test_headers_and_bytes_travel_both_ways_but_not_those_of_one_hop(tap, through_tap):
    packed = gzip.compress(b"{}")
    extra = {"warning": "299 old", "x-elastic-product": "Elasticsearch", "location": "/elsewhere"}
    tap.hook = lambda _: Reply(302, b"moved", extra)
    sent = {"authorization": "Basic YTpi", "content-encoding": "gzip", "x-opaque-id": "7"}
    hop = {"connection": "x-hop", "x-hop": "1"}
    answer = through_tap.post("/a%2Cb/_search?q=%2B+x", content=packed, headers=sent | hop)
    [arrived] = tap.requests
    assert (arrived.target, arrived.body) == ("/a%2Cb/_search?q=%2B+x", packed)
    assert sent.items() < arrived.headers.items()
    assert "x-hop" not in arrived.headers
    assert arrived.headers["host"] == tap.url.removeprefix("http://")
    assert (answer.status_code, answer.content) == (302, b"moved")
    assert extra.items() < dict(answer.headers).items()


def test_concurrent_callers_each_get_their_own_answer(http):
    def echo(number):
        return http.post("/_analyze", json={"text": f"w{number}"}).json()["tokens"][0]["token"]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(echo, range(80))) == [f"w{number}" for number in range(80)]


def test_an_offer_of_http_2_does_not_lose_the_body(http):
    offer = {"connection": "Upgrade, HTTP2-Settings", "upgrade": "h2c", "http2-settings": "AAEA"}
    for word in ("pump", "coil"):
        assert word in http.post("/_analyze", json={"text": word}, headers=offer, timeout=20).text


def test_a_chunked_body_arrives_whole(http):
    pieces = [b'{"text":', *[b" " * 100_000] * 20, b'"pump"}']
    assert "pump" in http.post("/_analyze", content=iter(pieces), headers=JSON).text


def test_an_answer_is_read_no_faster_than_the_caller_reads_it():
    size, sent = 200, []

    def flood(connection):
        connection.sendall(b"HTTP/1.1 200 OK\r\n\r\n")  # It ends where the connection does.
        for _ in range(size):
            connection.sendall(bytes(2**20))
            sent.append(1)

    with scripted(flood) as http, http.stream("GET", "/") as answer:
        time.sleep(0.5)
        assert len(sent) < size / 4
        assert sum(map(len, answer.iter_raw())) == size * 2**20


def test_half_an_answer_is_not_passed_off_as_whole():
    half = b"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n2\r\n{}\r\n"
    with (
        scripted(lambda connection: connection.sendall(half)) as http,
        pytest.raises(httpx.TransportError),
    ):
        http.get("/")


def test_a_caller_that_leaves_is_seen_to_leave():
    left = threading.Event()
    with scripted(lambda connection: connection.recv(1) or left.set()) as http:
        with pytest.raises(httpx.ReadTimeout):
            http.get("/_search", timeout=0.5)
        assert left.wait(20)


def test_a_cluster_that_is_away_is_a_502_in_the_clusters_shape(tap, through_tap):
    tap.hook = lambda _: DROP
    assert through_tap.post("/_refresh").status_code == 502
    assert len(tap.requests) == 1  # Whether to send it again is the caller's choice.
    with closed_port() as url, proxying(url) as http:
        for answer in (http.get("/"), http.put("/news/_doc/1", json={"text": "pump"})):
            assert answer.json()["status"] == answer.status_code == 502
            assert "cannot reach" in answer.json()["error"]["reason"]


def test_it_checks_the_host_and_talks_only_to_its_url(tap):
    tap.hook = lambda _: Reply(200, {})
    with proxying(f"{tap.url}/es") as http, closed_port() as elsewhere:

        def status(target):
            return http.get("/", extensions={"target": target.encode()}).status_code

        assert http.get("/", headers={"host": "rebound.example"}).status_code == 400
        assert status("/../admin") == status("/a/%2E%2E/%2E%2E/admin") == 400
        assert status(f"{elsewhere}/_cat") == 200
    assert [request.target for request in tap.requests] == ["/es/_cat"]


def test_it_holds_no_credentials():
    with pytest.raises(UsageError, match="holds no credentials") as refused:
        Upstream("http://admin:hunter2@127.0.0.1:1")
    assert "hunter2" not in str(refused.value)


def test_tls_is_verified(server, tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with Proxy(server.url, certificate=authority.issue_cert("127.0.0.1")) as secure:
        with proxying(secure.url) as http:
            assert "--ca-file" in http.get("/").json()["error"]["reason"]
        with proxying(secure.url, ca_file=str(tmp_path / "ca.pem")) as http:
            assert "version" in http.get("/").json()


def test_a_fingerprint_is_trusted_only_for_what_its_certificate_signed(server):
    def fingerprint(pem):
        return sha256(ssl.PEM_cert_to_DER_cert(pem.bytes().decode())).hexdigest()

    authority, other = trustme.CA(), trustme.CA()
    certificate = authority.issue_cert("node-1")
    own = certificate.cert_chain_pems[0]
    chain = [authority.cert_pem.bytes(), other.cert_pem.bytes()]
    shown = trustme.LeafCert(certificate.private_key_pem.bytes(), own.bytes(), chain)
    trusted = ((own, 200), (authority.cert_pem, 200), (other.cert_pem, 502))
    with Proxy(server.url, certificate=shown) as secure:
        for pem, status in (*trusted, (trustme.CA().cert_pem, 502)):
            with proxying(secure.url, fingerprint=fingerprint(pem)) as http:
                assert http.get("/").status_code == status


def test_nodes_take_turns_and_stand_in_for_one_that_is_down(server):
    with (
        Proxy(server.url) as first,
        Proxy(server.url) as second,
        closed_port() as dead,
        proxying([first.url, dead, second.url]) as http,
    ):
        assert [http.get("/").status_code for _ in range(6)] == [200] * 6
    assert len(first.requests) + len(second.requests) == 6
    for node in (first, second):
        assert {f"http://{one.headers['host']}" for one in node.requests} == {node.url}


def test_a_body_past_the_limit_is_refused_and_nothing_is_written(server, client, index_name):
    pair = b'{"index":{}}\n{"text":"' + b"a " * 5000 + b'"}\n'
    packed = gzip.compress(pair * 200)
    zipped = NDJSON | {"content-encoding": "gzip"}
    with proxying(server.url, max_body_mib=1) as http:
        for content, headers, status in (
            (pair * 200, NDJSON, 413),
            (iter([pair] * 200), NDJSON, 413),
            (packed, zipped, 413),
            (gzip.compress(pair * 90)[:-4], zipped, 400),
            (pair, zipped, 400),
        ):
            answer = http.post(f"/{index_name}/_bulk", content=content, headers=headers)
            assert answer.status_code == status
        assert http.head(f"/{index_name}").status_code == 404


def test_metrics_name_no_index_and_hide_none(http):
    http.get("/no-such-index/_search")
    metrics = http.get("/metrics").text
    assert 'es_kw_requests_total{route="search",status="404"}' in metrics
    assert "no-such-index" not in metrics
    assert http.get("/metrics", headers=JSON).json()["error"]["index"] == "metrics"
