"""The first calls after an install and a restart, in units of `python -c "import numpy"`.

The commands run from a plain install. The service and the proxy run from one made by the
Dockerfile's recipe, with one worker. Each process has a read-only install and no home, so every
round is a first one. A server is at full speed from the first pass through its calls that takes
under twice as long as its best pass. An uncounted round logs whatever Numba compiles, and any entry
ends the benchmark.
"""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import httpx
import psutil

import es_kw
from scripts.benchmarks.facets_setup import Json, argument_parser, enriched_index, server_url
from scripts.benchmarks.processes import listening, seconds
from scripts.datasets import read
from scripts.markdown import print_markdown

CHECKOUT = Path(__file__).parents[2]
NUMPY = 'python -c "import numpy"'
PASSES = 6
AS_NOBODY = {"user": "nobody", "group": "nogroup", "extra_groups": []}
LANGUAGE_SETS = ("en-www", "de-dhd", "ru-ng", "ar-akec", "ja-fujiwara2025", "zh-csl", "ko-kci")
# Python imports a sitecustomize module at its start, so this reaches helper processes too.
COMPILE_LOGGER = """
from pathlib import Path
from numba.core import event

class Logger(event.Listener):
    def on_start(self, started):
        with Path(__file__).with_name("compiled.log").open("a") as log:
            print(started.data["dispatcher"], started.data["args"], file=log)

    def on_end(self, ended):
        pass

event.register("numba:compile", Logger())
"""


class Install:
    """A virtual environment with this checkout in it. One that is there already is kept."""

    def __init__(self, folder: Path, python: str, extras: str = "", **variables: str) -> None:
        self.python, self.es_kw = str(folder / "bin/python"), str(folder / "bin/es-kw")
        self._variables = variables
        if not Path(self.es_kw).exists():
            subprocess.run([python, "-m", "venv", folder], check=True)
            command = [self.python, "-I", "-m", "pip", "install", "-q", f"{CHECKOUT}{extras}"]
            subprocess.run(command, env=os.environ | variables | {"PYTHONPATH": ""}, check=True)
            subprocess.run(["chmod", "-R", "a+rX,a-w", folder], check=True)

    def options(self, variables: dict[str, str]) -> dict[str, Any]:
        environment = {"PATH": os.defpath, "HOME": "/nonexistent", **self._variables, **variables}
        return {"env": environment, "cwd": "/", **(AS_NOBODY if os.geteuid() == 0 else {})}


def command_s(command: Sequence[str], options: dict[str, Any], text: str = "") -> list[float]:
    run = partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True, **options)
    return [seconds(partial(run, input=text.encode()))]


def restart_s(
    command: Sequence[str], options: dict[str, Any], calls: Callable[[httpx.Client], None]
) -> list[float]:
    """Seconds until full speed and until it listens, and CPU seconds until full speed."""
    with httpx.Client(trust_env=False, timeout=300) as http:
        started = time.perf_counter()
        with listening([*command, "--workers", "1"], **options) as (url, pid):
            http.base_url, passes = url, []
            for _ in range(PASSES):
                elapsed = time.perf_counter() - started
                passes.append((elapsed, cpu_s(pid), seconds(partial(calls, http))))
    best = min(taken for *_, taken in passes)
    elapsed, cpu = next((elapsed, cpu) for elapsed, cpu, taken in passes if taken < 2 * best)
    return [elapsed, passes[0][0], cpu]


def cpu_s(pid: int) -> float:
    process = psutil.Process(pid)
    return sum(sum(one.cpu_times()[:4]) for one in (process, *process.children(recursive=True)))


def service_calls(index: str, small: list[Json], large: list[Json], http: httpx.Client) -> None:
    for document in small:
        http.post("/extract", json=document).raise_for_status()
        http.post(f"/indices/{index}/enrich", json=document).raise_for_status()
    http.post("/extract", json={"documents": large}).raise_for_status()
    for call, hits in (("facets", 50), ("search", 50), ("facets", 200)):
        http.get(f"/indices/{index}/{call}", params={"q": "oil", "hits": hits}).raise_for_status()


def proxy_calls(index: str, small: list[Json], large: list[Json], http: httpx.Client) -> None:
    for documents in (small, large):
        lines = "".join(f'{{"index":{{}}}}\n{json.dumps(one)}\n' for one in documents)
        headers = {"content-type": "application/x-ndjson"}
        http.post(f"/{index}/_bulk", content=lines, headers=headers).raise_for_status()
    body = {"query": {"match": {"text": "oil"}}, "aggs": {"k": {"terms": {"field": "keywords"}}}}
    answer = http.post(f"/{index}/_search", json=body).json()
    if "label" not in answer["aggregations"]["k"]["buckets"][0]:
        raise SystemExit("The proxy gave no facets.")


def refuse_compiling(install: Install, one_round: Callable[[dict[str, str]], object]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, variables = Path(name), {"PYTHONPATH": name}
        (folder / "sitecustomize.py").write_text(COMPILE_LOGGER)
        log = folder / "compiled.log"
        log.touch()
        folder.chmod(0o755)
        log.chmod(0o666)
        one_round(variables)
        if compiled := log.read_text():
            raise SystemExit(f"These were compiled after the install:\n{compiled}")
        control = [install.python, "-c", "import numba; numba.njit(lambda: 1)()"]
        command_s(control, install.options(variables))
        if not log.read_text():
            raise SystemExit("The log of compilations does not work.")


def measure(data: Path, url: str, plain: Install, image: Install, rounds: int) -> None:
    news = [
        {"title": o["title"], "text": o["text"]} for o in read(data, "corpus-en-reuters")[:2000]
    ]
    small = [{"text": read(data, name)[0]["text"][:1000]} for name in LANGUAGE_SETS]
    large = small + news[:200]  # Over 100,000 bytes, which go to a helper process.
    with enriched_index(es_kw.connect(url), news) as index:

        def one_round(variables: dict[str, str]) -> dict[str, list[float]]:
            user, container = plain.options(variables), image.options(variables)
            facets = [plain.es_kw, "facets", index, "oil", "--url", url]
            serve = [image.es_kw, "serve", index, "--url", url]
            proxy = [image.es_kw, "proxy", "--url", url]
            return {
                NUMPY: command_s([plain.python, "-c", "import numpy"], user),
                "First `extract`": command_s([plain.es_kw, "extract"], user, small[0]["text"]),
                "First `facets`": command_s(facets, user),
                "The service, until at full speed": restart_s(
                    serve, container, partial(service_calls, index, small, large)
                ),
                "The proxy, until at full speed": restart_s(
                    proxy, container, partial(proxy_calls, index, small, large)
                ),
            }

        refuse_compiling(plain, one_round)
        print("No kernel was compiled after the install.\n", flush=True)
        if timings := [one_round({}) for _ in range(rounds)]:
            print_medians(timings)


def print_medians(timings: list[dict[str, list[float]]]) -> None:
    unit, rows = median(one[NUMPY][0] for one in timings), {}
    for name in timings[0]:
        taken, *more = map(median, zip(*(one[name] for one in timings), strict=True))
        others = [f"{one:.2f} s" for one in more] or ["", ""]
        rows[name] = [f"{taken:.2f} s", f"{taken / unit:.1f}×", *others]
    print_markdown(["Median", "Time", "Over NumPy's import", "Listening after", "CPU"], rows)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument(
        "--installs", type=Path, help="keep the installs here, or take them from it"
    )
    parser.add_argument(
        "--python", default="/usr/bin/python3", help="as root, one that any user may run"
    )
    parser.add_argument("--rounds", type=int, default=5, help="0 only checks that nothing compiles")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        folder = (given.installs or Path(scratch)).resolve()
        plain = Install(folder / "plain", given.python)
        image = Install(folder / "image", given.python, "[serve,zh,ko]", NUMBA_CPU_NAME="generic")
        with server_url(given.url) as url:
            measure(given.data, url, plain, image, given.rounds)


if __name__ == "__main__":
    main()
