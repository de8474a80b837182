"""`es-kw demo` as a user runs it: a process of its own, with a server of its own."""

import json
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import pytest


@contextmanager
def running(*arguments):
    with subprocess.Popen(
        [sys.executable, "-m", "es_kw", "demo", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        # A shell's background job inherits an ignored SIGINT; a terminal's command would not.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def alive(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


def server_of(process):
    """The folder of the demo's server, once its JVM runs."""
    for child in psutil.Process(process.pid).children():
        with suppress(psutil.NoSuchProcess):
            for argument in child.cmdline():
                if argument.startswith("-Dopensearch.path.conf="):
                    return Path(argument.partition("=")[2]).parent
    return None


def end_and_find_nothing_left(process, ending):
    folder = eventually(lambda: server_of(process))
    children = psutil.Process(process.pid).children(recursive=True)
    assert folder.exists()
    assert alive(children)
    process.send_signal(ending)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    eventually(lambda: not alive(children) and not folder.exists(), seconds=30)


@pytest.mark.slow
def test_the_demo_serves_its_facets_and_ctrl_c_leaves_nothing():
    with running("--port", "0", "--format", "json") as process:
        summary = json.loads(process.stdout.readline() or pytest.fail(process.stderr.read()))
        with httpx.Client(base_url=summary["url"], trust_env=False, timeout=60) as web:
            assert "<html" in web.get("/").text
            for query, printed in summary["facets"].items():
                assert len(printed["buckets"]) >= 5
                first = printed["buckets"][0]
                narrowed = web.get(
                    "/indices/demo/search", params={"q": query, "select": first["key"]}
                )
                assert narrowed.json()["total"] == first["doc_count"] < printed["total"]
        assert [query.isascii() for query in summary["facets"]] == [True, True, False]
        end_and_find_nothing_left(process, signal.SIGINT)
        assert process.returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_demo_ended_while_its_server_starts_leaves_nothing(ending):
    with running("--no-serve") as process:
        end_and_find_nothing_left(process, ending)


def test_a_taken_port_is_reported_before_anything_starts(run_cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run_cli("demo", "--port", taken.getsockname()[1])
    assert result.exit_code == 1
    assert "--port" in result.stderr
    assert "Starting" not in result.stderr


def test_a_missing_extra_gives_its_install_command(run_cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "rattler", None)
    result = run_cli("demo")
    assert result.exit_code == 1
    assert "pip install '.[demo]'" in result.stderr


@pytest.mark.slow
def test_it_takes_a_folder_of_the_users_own(run_cli, tmp_path):
    for number, subject in enumerate(["heat pump", "wind turbine"] * 3):
        (tmp_path / f"{number}.md").write_text(f"# A {subject}\n\nWe fitted the {subject}.")
    (tmp_path / "old.txt").write_bytes("café".encode("latin-1"))
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")
    result = run_cli("demo", tmp_path, "--no-serve", "--format", "json")
    summary = json.loads(result.stdout)
    assert summary["reindex"]["written"] == 6
    assert {one["key"] for one in summary["facets"][""]["buckets"]} == {"heat pump", "wind turbine"}
    assert "old.txt" in result.stderr
    assert ".png (1)" in result.stderr


@pytest.mark.parametrize(("content", "words"), [("", "no documents"), ('{"body": "x"}', "line 1")])
def test_a_bad_file_is_reported_before_anything_starts(run_cli, tmp_path, content, words):
    (tmp_path / "articles.jsonl").write_text(content)
    result = run_cli("demo", tmp_path / "articles.jsonl")
    assert result.exit_code != 0
    assert words in result.stderr
    assert "Starting" not in result.stderr
