"""TLS and credentials, checked by a proxy that stands where a secured cluster would."""

import hashlib
import logging
import pickle
import ssl
from base64 import b64encode
from types import SimpleNamespace
from urllib.parse import quote

import click
import pytest
import trustme
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from click.testing import CliRunner
from elasticsearch import Elasticsearch
from opensearchpy import OpenSearch, Urllib3AWSV4SignerAuth

from es_kw.cli.connection import connection_options
from es_kw.errors import UsageError
from es_kw.index.connect import connect
from es_kw.index.failures import ClusterError, UnreachableError
from es_kw.index.transport import as_client
from tests.proxy import Proxy, Reply, closed_port

SECRET = "s3cret/pass@1"
BASIC = "Basic " + b64encode(f"kw:{SECRET}".encode()).decode()
API_KEY = b64encode(f"id:{SECRET}".encode()).decode()
NEVER_CONTACTED = "https://127.0.0.1:1"


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    ca = trustme.CA()
    file = tmp_path_factory.mktemp("tls") / "ca.pem"
    ca.cert_pem.write_to_path(file)
    return SimpleNamespace(file=str(file), issue=ca.issue_cert)


@pytest.fixture
def secured(server, authority):
    def check(request):
        if request.headers.get("authorization") not in (BASIC, f"ApiKey {API_KEY}"):
            reason = "unable to authenticate user [kw]"
            return Reply(401, {"error": {"type": "security_exception", "reason": reason}})
        return None

    certificate = authority.issue("127.0.0.1")
    with Proxy(server.url, check, certificate=certificate) as proxy:
        der = ssl.PEM_cert_to_DER_cert(certificate.cert_chain_pems[0].bytes().decode())
        proxy.fingerprint = hashlib.sha256(der).digest().hex(":").upper()
        yield proxy


def with_login(url):
    return url.replace("://", f"://kw:{quote(SECRET, safe='')}@")


def about(client):
    return client.json("GET", "/")["cluster_uuid"]


def assert_no_secret(text):
    assert not [part for part in ("s3cret", BASIC.split()[1], API_KEY) if part in text]


@pytest.mark.parametrize(
    "open_client",
    [
        lambda url, ca: connect(url, ca_file=ca, user="kw", password=SECRET),
        lambda url, ca: connect(with_login(url), ca_file=ca),
        lambda url, ca: connect(url, ca_file=ca, api_key=API_KEY + "\n"),
        lambda url, ca: connect(url, ca_file=ca, api_key=f"id:{SECRET}"),
        lambda url, ca: Elasticsearch(url, ca_certs=ca, basic_auth=("kw", SECRET)),
        lambda url, ca: Elasticsearch(with_login(url), ca_certs=ca),
        lambda url, ca: Elasticsearch(url, ca_certs=ca).options(api_key=API_KEY),
    ],
)
def test_credentials_work_here_and_in_a_worker(secured, authority, open_client, client, caplog):
    caplog.set_level(logging.DEBUG)
    here = as_client(open_client(secured.url, authority.file))
    assert here.portable
    assert about(pickle.loads(pickle.dumps(here))) == about(here) == about(client)
    assert_no_secret(repr(here) + caplog.text)


def test_a_callers_opensearch_keeps_its_credentials_and_headers(secured, authority, client):
    own = OpenSearch(
        secured.url, ca_certs=authority.file, http_auth=("kw", "plain"), headers={"X-Team": "a"}
    )
    secured.hook = None
    assert about(as_client(own)) == about(client)
    headers = secured.requests[0].headers
    assert (headers["authorization"], headers["x-team"]) == ("Basic a3c6cGxhaW4=", "a")


def test_a_callers_opensearch_signs_what_is_really_sent(server):
    keys = Credentials("AKIDEXAMPLE", "not-a-real-key")
    with Proxy(server.url, lambda request: Reply(200, {})) as proxy:
        own = OpenSearch(proxy.url, http_auth=Urllib3AWSV4SignerAuth(keys, "eu-west-1"))
        params = {"preference": "_shards:0|_primary", "filter_path": "hits,_shards.*"}
        as_client(own).request("POST", "/news/_search", {"size": 1}, params=params)
    [sent] = proxy.requests
    fields = dict(part.split("=") for part in sent.headers["authorization"].split()[1:])
    signed = {name: sent.headers[name] for name in fields["SignedHeaders"][:-1].split(";")}
    received = AWSRequest(sent.method, proxy.url + sent.path, signed, sent.body, sent.params)
    received.context["timestamp"] = sent.headers["x-amz-date"]
    verifier = SigV4Auth(keys, "es", "eu-west-1")
    to_sign = verifier.string_to_sign(received, verifier.canonical_request(received))
    assert fields["Signature"] == verifier.signature(to_sign, received)


def test_a_fingerprint_stands_in_for_the_authority(secured, client):
    pinned = connect(secured.url, fingerprint=secured.fingerprint, api_key=API_KEY)
    assert about(pinned) == about(client)


@pytest.mark.parametrize("trust", [{}, {"fingerprint": "ab" * 32}])
def test_an_untrusted_server_is_sent_nothing(secured, trust):
    with pytest.raises(UnreachableError, match="--ca-file or --fingerprint") as caught:
        connect(secured.url, api_key=API_KEY, **trust).request("GET", "/")
    assert caught.value.kind == "tls"
    assert not secured.requests


def test_a_certificate_for_another_host_is_refused(server, authority):
    with Proxy(server.url, certificate=authority.issue("other.test")) as proxy:
        with pytest.raises(UnreachableError, match="TLS"):
            connect(proxy.url, ca_file=authority.file).request("GET", "/")
        assert not proxy.requests


def test_the_wrong_scheme_suggests_the_other(secured, server):
    with pytest.raises(UnreachableError, match="https:// if it uses TLS"):
        connect(secured.url.replace("https", "http")).request("GET", "/")
    with Proxy(server.url) as plain, pytest.raises(UnreachableError, match="use http://"):
        connect(plain.url.replace("http", "https"), timeout_s=5).request("GET", "/")


def test_a_cloud_id_gives_the_address():
    cloud_id = "name:" + b64encode(b"cloud.test:9243$search$kibana").decode()
    assert connect(cloud_id=cloud_id).address == "https://search.cloud.test:9243"


@pytest.mark.parametrize(
    ("status", "body", "advice"),
    [
        (401, b"Unauthorized", "--user and --password, or --api-key"),
        (403, {"Message": "User: anonymous is not authorized"}, "not authorized. Use credentials"),
    ],
)
def test_a_refusal_names_the_fix(server, status, body, advice):
    refusing = Proxy(server.url, lambda request: Reply(status, body))
    with refusing, pytest.raises(ClusterError, match=advice):
        connect(refusing.url).request("GET", "/")


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"url": "kw:s3cret@127.0.0.1:1"}, "https://host:9200"),
        ({"url": "ftp://kw:s3cret@127.0.0.1:1"}, "https://host:9200"),
        ({"url": "http://kw:s3cret/x@127.0.0.1:1"}, "Percent-encode"),
        ({"url": "http://kw:12/s3cret@127.0.0.1:1"}, "Percent-encode"),
        ({"url": "http://kw:12#s3cret@127.0.0.1:1"}, "Percent-encode"),
        ({"url": None, "cloud_id": "s3cret"}, "not a cloud id"),
        ({"cloud_id": "a:b"}, "not both"),
        ({"user": "kw"}, "--password"),
        ({"password": "s3cret"}, "--user"),
        ({"user": "kw", "password": "s3cret", "api_key": "s3cret"}, "not both"),
        ({"api_key": "s3cret\r\nmore"}, "--api-key"),
        ({"ca_file": "no-such-file.pem"}, "no-such-file.pem"),
        ({"ca_file": __file__}, "PEM"),
        ({"fingerprint": "abc"}, "64 hex digits"),
        ({"url": "http://127.0.0.1:1", "fingerprint": "ab" * 32}, "https://"),
    ],
)
def test_bad_options_are_refused_without_repeating_a_secret(options, named):
    with pytest.raises(UsageError, match=named) as caught:
        connect(**{"url": NEVER_CONTACTED, **options})
    assert_no_secret(str(caught.value))
    assert caught.value.__cause__ is None or "ca_file" in options


def test_every_option_has_its_variable(secured, authority, client):
    @click.command()
    @connection_options
    def version(client):
        click.echo(about(client))

    for variables in (
        {"ES_KW_USER": "kw", "ES_KW_PASSWORD": SECRET, "ES_KW_CA_FILE": authority.file},
        {"ES_KW_API_KEY": API_KEY, "ES_KW_FINGERPRINT": secured.fingerprint},
    ):
        env = {"ES_KW_URL": secured.url, **variables}
        assert CliRunner().invoke(version, env=env).output == f"{about(client)}\n"
        assert_no_secret(CliRunner().invoke(version, ["--help"], env=env).output)


@pytest.mark.parametrize(
    "command", [["reindex"], ["watch"], ["status"], ["remove", "--yes"], ["facets", "word"]]
)
def test_a_failed_command_says_why_and_shows_no_secret(run_cli, secured, authority, command):
    arguments = [command[0], "news", *command[1:], "--url"]
    wrong_password = with_login(secured.url).replace("kw:", "kw:x")
    refused = run_cli(*arguments, wrong_password, "--ca-file", authority.file)
    with closed_port() as url:
        unreachable = run_cli(*arguments, with_login(url))
    assert (refused.exit_code, unreachable.exit_code) == (1, 1)
    assert "--password" in refused.stderr
    assert "Cannot reach" in unreachable.stderr
    assert_no_secret(refused.output + unreachable.output)
