"""Prometheus metrics. Labels are route templates, so callers cannot make new series."""

import os
import time

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from es_kw.service.config import METRICS_FOLDER_VARIABLE

_BUCKETS_S = (0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)


class Metrics:
    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self._app = app
        shared = METRICS_FOLDER_VARIABLE in os.environ
        own = None if shared else registry
        self._requests = Counter(
            "es_kw_requests", "Requests answered.", ["route", "status"], registry=own
        )
        self._seconds = Histogram(
            "es_kw_request_seconds",
            "Time to answer a request.",
            ["route"],
            buckets=_BUCKETS_S,
            registry=own,
        )
        (MultiProcessCollector if shared else ProcessCollector)(registry=registry)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def record_and_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                route = getattr(scope.get("route"), "path", "other")
                self._requests.labels(route, message["status"]).inc()
                self._seconds.labels(route).observe(time.perf_counter() - started)
            await send(message)

        await self._app(scope, receive, record_and_send)
