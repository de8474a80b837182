"""Score es-kw's methods and its peers against the labelled sets.

`blend` is always scored with weights that were fitted without the documents in question.
"""

import hashlib
import json
from collections.abc import Sequence
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from statistics import fmean

import click

import es_kw
from es_kw.keywords.signal_names import SIGNAL_GROUPS
from es_kw.languages import profile_for
from es_kw.options import METHODS
from scripts.benchmarks.peers import PEERS, jieba_tfidf, joined, yake
from scripts.datasets import (
    CHINESE_SET,
    ENGLISH_SETS,
    EUROPEAN_SETS,
    FRENCH_NEWS,
    FURTHER_SETS,
    JAPANESE_SET,
    OTHER_DOMAINS,
    PAPER_SETS,
    gold_of,
    language_of,
)
from scripts.fitting.keywords import Corpus
from scripts.markdown import print_markdown

Results = list[list[es_kw.Keyword]]
PAPER_TOP = 15
JIEBA = "jieba, tf-idf"
QUALITY_PEERS = {**PEERS, "YAKE, single words": partial(yake, longest=1), JIEBA: jieba_tfidf}
PEER_PACKAGES = ("yake", "yake-rust", "rapid-textrank")


def keywords_of(corpus: Corpus, name: str, method: str, top: int = 10) -> Results:
    if method == "blend":
        return corpus.held_out(name, top)
    return list(es_kw.extract_many(corpus.scored_documents(name), top=top, method=method))


def f1_of_labels(corpus: Corpus, name: str, labels: list[list[str]]) -> float:
    pairs = zip(corpus.scored_documents(name), labels, strict=True)
    return fmean(gold_of(name, document).scores(found).f1 for document, found in pairs)


def f1(corpus: Corpus, name: str, results: Results) -> float:
    return f1_of_labels(corpus, name, [[keyword.label for keyword in found] for found in results])


@cache
def method_f1(corpus: Corpus, name: str, method: str) -> float:
    return f1(corpus, name, keywords_of(corpus, name, method))


def peer_f1(corpus: Corpus, name: str, peer: str, cache_dir: Path) -> float | None:
    """The peers are slow, so their labels are kept for as long as text and versions are equal."""
    if peer == JIEBA:
        if name != CHINESE_SET:
            return None
    elif profile_for(language_of(name)).segmentation and not peer.startswith("YAKE"):
        return None  # The others cannot cut such text into words.
    documents = corpus.scored_documents(name)
    inputs = [peer, name, *map(version, PEER_PACKAGES), *map(joined, documents)]
    path = cache_dir / f"{hashlib.sha256(json.dumps(inputs).encode()).hexdigest()}.json"
    if not path.exists():
        labels = list(map(QUALITY_PEERS[peer](language_of(name)), documents))
        cache_dir.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(labels))
    return f1_of_labels(corpus, name, json.loads(path.read_text()))


def compare_with_peers(corpus: Corpus, cache_dir: Path | None) -> None:
    for names, with_mean in (
        (ENGLISH_SETS, True),
        (OTHER_DOMAINS, True),
        ((JAPANESE_SET, *EUROPEAN_SETS), False),
        (FURTHER_SETS, False),
    ):
        scores = {f"`{m}`": [method_f1(corpus, name, m) for name in names] for m in METHODS}
        if cache_dir:
            scores |= {p: [peer_f1(corpus, n, p, cache_dir) for n in names] for p in QUALITY_PEERS}
        scores = {system: values for system, values in scores.items() if any(values)}
        rows = {
            system: _cells([*values, fmean(values)] if with_mean else values)
            for system, values in scores.items()
        }
        print_markdown(["F1@10", *names, *["Mean"] * with_mean], rows)
    for name, without in ((ENGLISH_SETS[0], "en-inspec-train"), (FRENCH_NEWS, FRENCH_NEWS)):
        score = f1(corpus, name, corpus.held_out(name, without=(without,)))
        print(f"{name}, with all of {without} left out: {score:.3f}\n")


def _cells(values: Sequence[float | None]) -> list[str]:
    return ["" if value is None else f"{value:.3f}" for value in values]


def compare_as_the_paper_does(corpus: Corpus) -> None:
    """Tables 8 and 9 of Matsuo and Ishizuka, with gold keys in place of the authors' ticks."""
    rows = {}
    for method in METHODS:
        measures = []
        for name in PAPER_SETS:
            results = keywords_of(corpus, name, method, PAPER_TOP)
            for document, found in zip(corpus.scored_documents(name), results, strict=True):
                gold = gold_of(name, document)
                matches = len(gold.found_by(keyword.label for keyword in found))
                precision, coverage = matches / len(found), matches / len(gold.tags)
                frequency = fmean(keyword.count for keyword in found)
                phrases = fmean(" " in keyword.key for keyword in found)
                measures.append((precision, coverage, frequency, phrases))
        rows[f"`{method}`"] = [f"{fmean(column):.2f}" for column in zip(*measures, strict=True)]
    print_markdown(["Top 15", "Precision", "Coverage", "Frequency index", "Phrases"], rows)


def leave_out_signals(corpus: Corpus) -> None:
    def loss(name: str, signals: str) -> float:
        results = corpus.held_out(name, ignored=tuple(signals.split()))
        return method_f1(corpus, name, "blend") - f1(corpus, name, results)

    columns = (ENGLISH_SETS, [JAPANESE_SET])
    rows = {
        group: [f"{fmean(loss(name, signals) for name in names):+.3f}" for names in columns]
        for group, signals in SIGNAL_GROUPS.items()
    }
    print_markdown(["F1@10 added by", "English mean", "Japanese"], rows)


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--peers/--no-peers", default=True, help="Run the peers too.")
@click.option("--signals/--no-signals", default=True, help="Refit without each group of signals.")
@click.option(
    "--cache",
    "cache_dir",
    type=click.Path(file_okay=False, path_type=Path),
    default=Path.home() / ".cache" / "es-kw" / "peers",
    help="Where the peers' results are kept.",
)
def main(data: Path, peers: bool, signals: bool, cache_dir: Path) -> None:
    corpus = Corpus(data)
    compare_with_peers(corpus, cache_dir if peers else None)
    compare_as_the_paper_does(corpus)
    if signals:
        leave_out_signals(corpus)


if __name__ == "__main__":
    main()
