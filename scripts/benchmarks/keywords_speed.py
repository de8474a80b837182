"""Time es-kw's extractor beside its peers.

Every figure is the median of several rounds. In each round every contender gets a fresh process,
which first extracts two sentences of other text; so it has seen none of the timed text before.
"""

import resource
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from typing import Any

import click

import es_kw
from scripts.benchmarks.peers import PEERS, joined
from scripts.datasets import ENGLISH_SETS, read
from scripts.markdown import print_markdown

Documents = list[dict[str, Any]]

ROUNDS = 3
WARM_UP = {"title": "Heat pumps", "text": "A heat pump warms the house. It needs little power."}
JAPANESE_WARM_UP = "図書館で絵本を借りた。"
JAPANESE_ARTICLES, ARTICLES_PER_TURN = 3000, 300
SLOW_PEER = "YAKE"  # Timed in one round only.


def in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def time_set(contender: str, documents: Documents) -> float:
    if contender == "es-kw":
        list(es_kw.extract_many([WARM_UP]))
        return cpu_seconds(lambda: list(es_kw.extract_many(documents)))
    peer = PEERS[contender]("en")
    peer(WARM_UP)
    return cpu_seconds(lambda: list(map(peer, documents)))


def time_one_call(contender: str, documents: Documents) -> float:
    call = (
        PEERS[contender]("en")
        if contender in PEERS
        else lambda d: es_kw.extract(d["text"], d["title"])
    )
    call(WARM_UP)
    return median(cpu_seconds(lambda one=one: call(one)) for one in documents)


def time_japanese(documents: Documents) -> list[float]:
    """Ours, then Sudachi's. They take turns, since the speed of both drifts widely."""
    from sudachipy import Dictionary

    tokenizer = Dictionary().tokenizer()

    def ours(some: Documents) -> object:
        return list(es_kw.extract_many(some))

    def theirs(some: Documents) -> object:
        texts = map(joined, some)
        pieces = (text[at : at + 4000] for text in texts for at in range(0, len(text), 4000))
        return [len(tokenizer.tokenize(piece)) for piece in pieces]

    es_kw.extract(JAPANESE_WARM_UP)
    tokenizer.tokenize(JAPANESE_WARM_UP)
    seconds = {ours: 0.0, theirs: 0.0}
    for turn, start in enumerate(range(0, len(documents), ARTICLES_PER_TURN)):
        for work in (ours, theirs) if turn % 2 else (theirs, ours):
            seconds[work] += cpu_seconds(partial(work, documents[start:][:ARTICLES_PER_TURN]))
    return list(seconds.values())


def time_large(text: str) -> tuple[float, float]:
    es_kw.extract(text[:100])
    seconds = cpu_seconds(lambda: es_kw.extract(text))
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def compare(timer: Callable[..., float], names: Sequence[str], documents: Documents) -> list[float]:
    times: dict[str, list[float]] = {name: [] for name in names}
    for number in range(ROUNDS):
        for name in names:
            if number == 0 or name != SLOW_PEER:
                times[name].append(in_new_process(timer, name, documents))
    return list(map(median, times.values()))


def throughput(data: Path) -> None:
    names = ["es-kw", *PEERS]
    rows: dict[str, list[str]] = {name: [] for name in [*names, "es-kw over the fastest peer"]}
    for set_name in ENGLISH_SETS:
        documents = read(data, set_name)
        words = sum(len(joined(document).split()) for document in documents)
        ours, *theirs = times = compare(time_set, names, documents)
        cells = [f"{words / seconds / 1000:,.0f}" for seconds in times]
        for row, cell in zip(rows.values(), [*cells, f"{min(theirs) / ours:.1f}×"], strict=True):
            row.append(cell)
    print_markdown(["Thousand words per CPU second", *ENGLISH_SETS], rows)


def single_figures(data: Path) -> None:
    def row(ours: float, theirs: float, ratio: str) -> list[str]:
        return [f"{1000 * ours:,.3f} ms", f"{1000 * theirs:,.3f} ms", ratio]

    rows = {}
    ours, theirs = compare(time_one_call, ["es-kw", "yake-rust"], read(data, ENGLISH_SETS[0]))
    rows["One call on an abstract; yake-rust"] = row(ours, theirs, f"{theirs / ours:.1f}× as fast")
    articles = read(data, "corpus-ja-livedoor")[::2][:JAPANESE_ARTICLES]
    rounds = [in_new_process(time_japanese, articles) for _ in range(ROUNDS)]
    ours, theirs = (median(seconds) / len(articles) for seconds in zip(*rounds, strict=True))
    rows["A Japanese article; Sudachi's tokenising"] = row(
        ours, theirs, f"{theirs / ours:.0%} of its speed"
    )
    command = str(Path(sys.executable).with_name("es-kw"))
    for argument in ("--help", "extract"):
        both = [command, argument], [sys.executable, "-c", "import numpy"]
        ours, theirs = map(median, zip(*[map(whole_process, both) for _ in range(11)], strict=True))
        rows[f"`es-kw {argument}`; importing NumPy"] = row(
            ours, theirs, f"{ours / theirs:.1f}× as long"
        )
    print_markdown(["Work; reference", "es-kw", "Reference", "Ratio"], rows)


def whole_process(command: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run(command, input=WARM_UP["text"], text=True, capture_output=True, check=True)
    return time.perf_counter() - started


def large_documents(data: Path) -> None:
    rows = {}
    for language, sets in (("English", ENGLISH_SETS[::-1]), ("Japanese", ["corpus-ja-livedoor"])):
        text = "\n".join(
            joined(document) for name in sets for document in read(data, name)
        ).encode()
        cuts = (text[:size].decode(errors="ignore") for size in (1_000_000, 10_000_000))
        measured = [in_new_process(time_large, cut) for cut in cuts]
        rows[language] = [f"{seconds:.2f} s, {megabytes:.0f} MB" for seconds, megabytes in measured]
    print_markdown(["One document: time, peak memory", "1 MB", "10 MB"], rows)


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
def main(data: Path) -> None:
    throughput(data)
    single_figures(data)
    large_documents(data)


if __name__ == "__main__":
    main()
