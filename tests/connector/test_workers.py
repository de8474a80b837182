"""Local processes and a real Dask cluster."""

import os
import signal
import subprocess
import sys

import psutil
import pytest
from distributed import LocalCluster
from opensearchpy import OpenSearch

import es_kw
from es_kw.connector import workers
from es_kw.errors import EsKwError, UsageError
from tests.connector.shelf import before_first, is_bulk, until
from tests.proxy import closed_port

# As a user's script may be: no __main__ guard, and a thread of its own.
SCRIPT = """
import sys, threading, time
import es_kw
from es_kw.connector import workers

workers.WARM_UP_CPU_S = workers.SLOW_DOCUMENT_CPU_S = 0
threading.Thread(target=time.sleep, args=(600,), daemon=True).start()
print("started", flush=True)
print(es_kw.reindex(es_kw.connect(sys.argv[1]), sys.argv[2], workers=2).written)
"""


@pytest.fixture
def script(new_shelf, proxy, tmp_path):
    new_shelf.create(600)
    (tmp_path / "script.py").write_text(SCRIPT)
    command = [sys.executable, tmp_path / "script.py", proxy.url, new_shelf.name]
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield process
        if process.poll() is None:
            process.kill()


def connected_to(proxy, processes):
    port = proxy.server_port
    return [
        process
        for process in processes
        if any(link.raddr and link.raddr.port == port for link in process.net_connections())
    ]


@pytest.mark.slow
def test_one_shard_is_split_over_processes_from_a_script_with_no_guard(new_shelf, proxy, script):
    writers = set()
    proxy.hook = lambda _: writers.update(connected_to(proxy, script.children()))
    assert script.communicate()[0].split() == ["started", "600"]
    assert len(writers) == 2
    new_shelf.assert_current(600)


def test_the_processes_end_with_a_run_that_is_killed(proxy, script):
    until(lambda: connected_to(proxy, script.children()))
    children = script.children()
    script.kill()
    script.wait()
    until(lambda: not any(one.is_running() and one.status() != "zombie" for one in children), 20)


def test_a_client_that_cannot_be_pickled_works_in_threads(new_shelf, monkeypatch):
    monkeypatch.setattr(workers, "WARM_UP_CPU_S", 0)
    monkeypatch.setattr(workers, "SLOW_DOCUMENT_CPU_S", 0)
    client = OpenSearch(new_shelf.create(500).url)
    assert es_kw.reindex(client, new_shelf.name, workers=2).written == 500
    with pytest.raises(UsageError, match=r"es_kw\.connect"):
        es_kw.reindex(client, new_shelf.name, scheduler="tcp://127.0.0.1:1")


@pytest.mark.slow
def test_a_dask_cluster_finishes_one_shard_although_a_worker_is_killed(new_shelf, proxy, run_cli):
    new_shelf.create(400)
    killed = []
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None,
        worker_dashboard_address=None, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    ) as dask:  # fmt: skip
        processes = [psutil.Process(nanny.pid) for nanny in dask.workers.values()]

        def kill_one():
            killed.append(connected_to(proxy, processes)[0])
            os.kill(killed[0].pid, signal.SIGKILL)

        proxy.hook = before_first(is_bulk, kill_one)
        options = ["--url", proxy.url, "--scheduler", dask.scheduler_address]
        assert run_cli("reindex", new_shelf.name, *options).exit_code == 0
    assert killed
    new_shelf.assert_current(400)
    assert {hit["_version"] for hit in new_shelf.hits()} == {1}


def test_a_scheduler_that_does_not_answer_is_an_error_before_any_write(new_shelf, monkeypatch):
    monkeypatch.setattr(workers, "DASK_TIMEOUT_S", 0.2)
    new_shelf.create(1)
    with closed_port() as url, new_shelf.untouched(), pytest.raises(EsKwError, match="--scheduler"):
        new_shelf.reindex(scheduler=url.replace("http", "tcp"))
