"""No caller, however heavy or slow, may take the service from the others."""

import asyncio
import json
import os
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import replace

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from starlette.requests import ClientDisconnect

from es_kw.faceting.search import FacetSearch
from es_kw.service import calls, server
from es_kw.web import bodies
from es_kw.web.connections import MAX_HEAD_BYTES
from es_kw.web.queues import BusyError, ProcessQueue, WorkQueue
from tests.service.conftest import running

POST = b"POST /extract HTTP/1.1\r\nhost: localhost\r\ncontent-length: 900000\r\n\r\n"
STALLS = {"idle": b"", "headers": b"GET / HTTP/1.1\r\nx: ", "body": POST + b"{"}


def connect(http, sent=b""):
    connection = socket.create_connection((http.base_url.host, http.base_url.port), timeout=30)
    connection.sendall(sent)
    return connection


@pytest.fixture(scope="module")
def impatient(client, energy):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(server, "LIMITS", replace(server.LIMITS, stall_s=0.5))
        with running(client, energy) as http:
            yield http


def test_an_idle_connection_is_closed(impatient):
    with connect(impatient) as connection, suppress(ConnectionResetError):
        assert connection.recv(1) == b""


@pytest.mark.parametrize("stall", ["headers", "body"])
def test_a_caller_that_drips_bytes_is_cut_off(impatient, stall):
    with connect(impatient, STALLS[stall]) as connection, pytest.raises(ConnectionError):
        for _ in range(400):
            connection.sendall(b" ")
            time.sleep(0.05)


def test_a_caller_that_reads_nothing_is_cut_off(impatient):
    request = b"GET /openapi.json HTTP/1.1\r\nhost: localhost\r\n\r\n"
    with connect(impatient, request * 2000) as connection, pytest.raises(ConnectionError):
        for _ in range(400):
            connection.sendall(b"\r\n")
            time.sleep(0.05)


def test_a_steady_upload_and_a_slow_answer_may_outlast_the_deadline(impatient, monkeypatch):
    def slowly():
        for _ in range(15):
            time.sleep(0.05)
            yield b" " * 5000
        yield b'{"text": "pump"}'

    monkeypatch.setattr(calls, "extract_many", lambda *_, **__: time.sleep(0.8) or [[]])
    assert impatient.post("/extract", content=slowly()).status_code == 200


def test_endless_headers_are_refused(http):
    with connect(http, STALLS["headers"] + b"x" * MAX_HEAD_BYTES) as connection:
        assert b"headers are over" in connection.recv(1000)


@pytest.mark.parametrize("stall", STALLS)
def test_stalled_connections_make_way_for_a_real_one(client, energy, monkeypatch, stall):
    monkeypatch.setattr(server, "LIMITS", replace(server.LIMITS, stall_s=300, connections=20))
    with running(client, energy) as http, ExitStack() as stack:
        stalled = [stack.enter_context(connect(http, STALLS[stall])) for _ in range(60)]
        assert http.post("/extract", json={"text": "heat pump"}).status_code == 200
        with suppress(ConnectionResetError):
            assert stalled[0].recv(1) == b""


def test_heavy_requests_run_outside_the_process_that_answers_ordinary_ones(
    http, energy, monkeypatch
):
    path, text = f"/indices/{energy}/facets", "A heat pump warms the house. "
    monkeypatch.delattr(FacetSearch, "run")
    monkeypatch.delattr(calls, "extract_many")
    assert http.get(path, params={"hits": 500, "size": 200}).json()["buckets"]
    assert "heat pump" in http.post("/extract", json={"text": text * 4000}).text
    assert "heat pump" in http.post(f"/indices/{energy}/enrich", json={"text": text * 4000}).text
    assert "magic" in http.get(path, params={"hits": 500, "method": "magic"}).json()["detail"]


@pytest.mark.slow
def test_a_helper_that_dies_fails_its_own_call_only():
    async def die_then_answer():
        with closing(ProcessQueue()) as queue:
            with pytest.raises(BusyError):
                await queue.run(os._exit, 1)
            return await queue.run(os.getppid)

    assert asyncio.run(die_then_answer()) == os.getpid()


def test_a_lane_serves_in_order_refuses_a_long_queue_and_skips_callers_that_left():
    async def left():
        return True

    async def crowd():
        queue = WorkQueue(done, max_waiting=3)
        turns = [queue.run(list.append, n, abandoned=left if n == 2 else None) for n in range(5)]
        return await asyncio.gather(*turns, return_exceptions=True)

    done = []
    outcomes = asyncio.run(crowd())
    assert done == [0, 1, 3]
    assert (type(outcomes[2]), type(outcomes[4])) == (ClientDisconnect, BusyError)


@settings(max_examples=25)
@given(st.lists(st.integers(1, 40), min_size=1, max_size=50))
def test_all_bodies_get_read_within_the_budget(lengths):
    chunk, held, peaks = 250_000, {}, []

    async def read(budget, number):
        async with budget.share() as hold:
            for count in range(1, lengths[number] + 1):
                held[number] = count * chunk
                peaks.append(sum(held.values()))
                await hold(held[number])
                await asyncio.sleep(0)
            del held[number]

    async def read_all():
        budget = bodies.BodyBudget()
        readers = asyncio.gather(*(read(budget, number) for number in range(len(lengths))))
        await asyncio.wait_for(readers, 30)

    asyncio.run(read_all())
    assert max(peaks) <= bodies.BUDGET_BYTES + (max(lengths) + len(lengths)) * chunk


@pytest.mark.slow
def test_fifty_large_bodies_take_little_memory(http):
    body = json.dumps({"text": "heat pump"}).encode().ljust(9_500_000)
    pieces = [body[at : at + 100_000] for at in range(0, len(body), 100_000)]
    process = psutil.Process()
    before = peak = process.memory_info().rss
    with ThreadPoolExecutor(50) as pool:
        posts = [pool.submit(http.post, "/extract", content=iter(pieces)) for _ in range(50)]
        while not all(post.done() for post in posts):
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
    assert [post.result().status_code for post in posts] == [200] * 50
    assert peak - before < 200e6
