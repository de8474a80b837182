"""What `tune` gains on each labelled set, and what a model costs.

Each set is shuffled with a fixed seed. A model is tuned on one half and scored on the other.
"""

import json
import os
import random
import subprocess
import sys
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from hashlib import sha256
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

import click
import numpy as np

import es_kw
from es_kw.keywords import extractor
from es_kw.languages import MODELS
from es_kw.tagging.model import Model
from es_kw.tuning.tune import tune
from scripts.benchmarks.peers import joined
from scripts.datasets import gold_of, language_of, read
from scripts.fitting.keywords import Corpus

Documents = list[dict[str, Any]]

TAGGED_SETS = ("en-stack-cooking", "en-pubmed", "en-fao780", "en-citeulike")
NOT_KEYWORD_SETS = ("corpus", "facets", "pages")
LARGE_SET = "corpus-en-cooking"
MANY_TAGS = 51_000  # Some are spellings of one tag.
TIMED_CHARS = 1_000_000
CACHE = Path.home() / ".cache" / "es-kw" / "tuning"
RELEASE_PROGRAM = """
import es_kw, json, sys
json.dump([[k.label for k in one] for one in es_kw.extract_many(json.load(sys.stdin))], sys.stdout)
"""


def halves(data: Path, name: str) -> tuple[Documents, Documents]:
    documents = read(data, name)
    random.Random(0).shuffle(documents)
    return documents[: len(documents) // 2], documents[len(documents) // 2 :]


def labels(documents: Documents, model: Model | None = None) -> list[list[str]]:
    return [[one.label for one in found] for found in es_kw.extract_many(documents, model=model)]


def f1(name: str, documents: Documents, found: list[list[str]]) -> float:
    pairs = zip(documents, found, strict=True)
    return fmean(gold_of(name, document).scores(own).f1 for document, own in pairs)


def answer_of(command: list[str], job: object, folder: Path | None, *, cached: bool = True) -> Any:
    """Another program's JSON answer, with `folder` as its place and its Python path."""
    given = json.dumps(job).encode()
    path = CACHE / sha256(command[-1].encode() + given).hexdigest()[:16]
    if not (cached and path.exists()):
        environment = os.environ | {"PYTHONPATH": str(folder or "")}
        done = subprocess.run(
            command, input=given, stdout=subprocess.PIPE, cwd=folder, env=environment, check=True
        )
        CACHE.mkdir(parents=True, exist_ok=True)
        path.write_bytes(done.stdout)
    return json.loads(path.read_bytes())


def mllm(python: Path, name: str, train: Documents, test: Documents, *, cached: bool = True) -> Any:
    job = {
        "language": language_of(name),
        "train": [(joined(one), one["keywords"]) for one in train],
        "test": list(map(joined, test)),
    }
    command = [str(python), os.path.relpath(Path(__file__).with_name("annif_mllm.py"))]
    return answer_of(command, job, None, cached=cached)


@contextmanager
def weights_fitted_without(name: str, corpus: Corpus) -> Iterator[None]:
    """A model builds on blend's keywords, and the shipped weights have seen the scored half."""
    weights = np.stack([corpus.model("english", (name,))] * len(MODELS))
    with (
        patch.object(extractor, "fitted_weights", lambda: weights),
        patch("es_kw.keywords.api.extractor_for", extractor.Extractor),
    ):
        yield


def print_row(*cells: object) -> None:
    shown = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    click.echo(f"| {' | '.join(shown)} |")


def quality(data: Path, names: list[str], release: Path | None, annif: Path | None) -> None:
    print_row("F1@10", "default", "tuned", "model kept", "release 0.1", "MLLM")
    rows, corpus = [], Corpus(data)
    for name in names:
        train, test = halves(data, name)
        with weights_fitted_without(name, corpus) if name in TAGGED_SETS else nullcontext():
            model = tune(train)
            found = [labels(test), labels(test, model), None, None]
        if release and name in TAGGED_SETS:
            found[2] = answer_of([sys.executable, "-c", RELEASE_PROGRAM], test, release)
        if annif and name in TAGGED_SETS:
            found[3] = mllm(annif, name, train, test)["labels"]
        scores = ["" if one is None else f1(name, test, one) for one in found]
        print_row(name, *scores[:2], "yes" if model.weights else "no", *scores[2:])
        rows += [scores] * (name in TAGGED_SETS)
    if len(rows) == len(TAGGED_SETS):
        means = ["" if "" in column else fmean(column) for column in zip(*rows, strict=True)]
        print_row("Mean of the four tagged sets", *means[:2], "", *means[2:])


def least_seconds(*calls: Callable[[], object], rounds: int = 5) -> list[float]:
    """The calls take turns, so that a busy spell hits all alike."""
    least = [float("inf")] * len(calls)
    for _ in range(rounds):
        for at, call in enumerate(calls):
            started = time.perf_counter()
            call()
            least[at] = min(least[at], time.perf_counter() - started)
    return least


def first_characters(documents: Documents, size: int) -> Documents:
    taken = []
    for document in documents:
        taken.append(document)
        if (size := size - len(document["text"])) <= 0:
            break
    return taken


def common_phrases(documents: Documents, count: int) -> list[str]:
    """A hard vocabulary: the collection's own commonest keywords, so that very many match."""
    found = Counter(k.key for one in es_kw.extract_many(documents, top=100) for k in one)
    return [key for key, _ in found.most_common(count)]


def speed(data: Path, annif: Path | None, scale: float) -> None:
    large = read(data, LARGE_SET)[: int(15_000 * scale)]
    large = [{"title": d["title"], "text": d["text"], "keywords": d["topics"]} for d in large]
    print_row("Extraction", "tags", "share of the default's speed")
    for name in ("en-stack-cooking", "en-fao780"):
        train, test = halves(data, name)
        train = train[: max(int(len(train) * scale), 20)]
        terms = common_phrases(train + large, int(MANY_TAGS * scale))
        model, test = (
            tune(train, vocabulary=terms),
            first_characters(test, int(TIMED_CHARS * scale)),
        )
        default, tuned = least_seconds(partial(labels, test), partial(labels, test, model))
        print_row(name, len(model.tags), default / tuned)
    if annif:
        train, test = (half[: int(500 * scale)] for half in halves(data, TAGGED_SETS[0]))
        [own] = least_seconds(partial(labels, test, tune(train)))
        theirs = mllm(annif, TAGGED_SETS[0], train, test, cached=False)["seconds"]
        click.echo(f"Tagging {TAGGED_SETS[0]}: {theirs / own:.0f} times as fast as MLLM.")
    print_row("tune, documents", "seconds", "peak MB")
    for size in (int(1000 * scale), int(10_000 * scale)):
        [seconds] = least_seconds(partial(tune, large[:size]), rounds=1)
        tracemalloc.start()
        tune(large[:size])
        print_row(size, seconds, tracemalloc.get_traced_memory()[1] // 1_000_000)
        tracemalloc.stop()


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--only", type=click.Choice(["quality", "speed"]))
@click.option("--set", "names", multiple=True, help="Score only this set. May be repeated.")
@click.option("--release", type=click.Path(exists=True, path_type=Path), help="A checkout of 0.1.")
@click.option("--annif", type=click.Path(exists=True, path_type=Path), help="A Python with Annif.")
@click.option("--scale", default=1.0, help="Shrink the speed part's inputs, to try the script.")
def main(
    data: Path,
    only: str | None,
    names: list[str],
    release: Path | None,
    annif: Path | None,
    scale: float,
) -> None:
    stored = sorted(path.name.partition(".")[0] for path in data.glob("*.jsonl.gz"))
    others = [
        one for one in stored if one not in TAGGED_SETS and not one.startswith(NOT_KEYWORD_SETS)
    ]
    if only != "speed":
        quality(data, names or [*TAGGED_SETS, *others], release, annif)
    if only != "quality":
        speed(data, annif, scale)


if __name__ == "__main__":
    main()
