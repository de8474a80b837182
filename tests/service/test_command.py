import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx
import psutil
import pytest
from opensearchpy import OpenSearch

import es_kw
from es_kw.errors import UsageError
from es_kw.service.server import serve
from tests.proxy import closed_port


@contextmanager
def serving(url, index, workers, tmp_path):
    arguments = ["serve", index, "--port", "0", "--url", url, "--workers", str(workers)]
    with subprocess.Popen(
        [sys.executable, "-m", "es_kw", *arguments, "--format", "json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"TMPDIR": str(tmp_path)},
        start_new_session=True,
        # A test run in the background inherits SIGINT as ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process, json.loads(process.stdout.readline())["url"]
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def get(url):
    return httpx.get(url, timeout=60, trust_env=False)


def listeners(process):
    family = psutil.Process(process.pid).children()
    return [one for one in family if any(c.status == "LISTEN" for c in one.net_connections())]


@pytest.mark.parametrize(
    ("workers", "send", "stop"),
    [
        (1, os.killpg, signal.SIGINT),
        (1, os.kill, signal.SIGTERM),
        pytest.param(2, os.killpg, signal.SIGINT, marks=pytest.mark.slow),
        pytest.param(2, os.kill, signal.SIGTERM, marks=pytest.mark.slow),
        pytest.param(2, os.killpg, signal.SIGTERM, marks=pytest.mark.slow),
    ],
)
def test_it_starts_without_the_cluster_and_stops_cleanly(workers, send, stop, tmp_path):
    with closed_port() as url, serving(url, "news", workers, tmp_path) as (process, address):
        assert address.startswith("http://127.0.0.1:")
        assert get(f"{address}/indices/news/facets").status_code == 503
        send(process.pid, stop)
        assert "Traceback" not in process.communicate(timeout=60)[1]
        assert process.returncode == 0
    assert not list(tmp_path.iterdir())


def test_workers_agree_and_their_metrics_add_up(server, client, energy, tmp_path):
    expected = es_kw.facets(client, energy, "").to_dict()
    with serving(server.url, energy, 2, tmp_path) as (process, address):
        answers = []
        for paused in listeners(process):  # So that the other one answers.
            paused.suspend()
            answers += [get(f"{address}/indices/{energy}/facets").json() for _ in range(3)]
            paused.resume()
        assert answers == [expected] * 6
        counted = 'es_kw_requests_total{route="/indices/{index}/facets",status="200"} 6.0'
        assert get(f"{address}/metrics").text.count(counted) == 1


@pytest.mark.slow
def test_the_death_of_a_worker_ends_the_service(server, energy, tmp_path):
    with serving(server.url, energy, 2, tmp_path) as (process, _):
        listeners(process)[0].kill()
        assert "A worker process died" in process.communicate(timeout=60)[1]
        assert process.returncode == 1


@pytest.mark.slow
def test_no_worker_outlives_a_killed_service(server, energy, tmp_path):
    with serving(server.url, energy, 2, tmp_path) as (process, address):
        process.kill()
        process.communicate(timeout=60)  # The workers hold the pipes until they end.
        with pytest.raises(httpx.ConnectError):
            get(address)


def test_workers_need_a_client_that_they_can_be_sent(server, energy):
    with pytest.raises(UsageError, match=r"es_kw\.connect"):
        serve(OpenSearch(server.url), [energy], port=0, workers=2)


def test_it_refuses_a_missing_index_and_a_port_in_use(server, energy, http, run_cli):
    for index, message in (("no-such-index", "no index"), (energy, "another --port")):
        done = run_cli("serve", index, "--url", server.url, "--port", http.base_url.port)
        assert done.exit_code == 1
        assert message in done.stderr
