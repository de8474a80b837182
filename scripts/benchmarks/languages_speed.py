"""Time es-kw beside the fastest peers in the spaced scripts, and beside its own segmenters.

Each figure is the median of three fresh processes, which have seen none of the timed text before.
"""

from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import click

import es_kw
from es_kw.languages import profile_for
from scripts.benchmarks.keywords_speed import Documents, cpu_seconds, in_new_process
from scripts.benchmarks.peers import PEERS, jieba_tfidf, joined
from scripts.datasets import FURTHER_SETS, language_of, read
from scripts.markdown import print_markdown

ROUNDS = 3
FAST_PEERS = ("yake-rust", "rapid-textrank, TextRank")
SEGMENTER, JIEBA = "its segmenter", "jieba's tf-idf"


def _contender(name: str, lang: str) -> Callable[[Documents], Any]:
    if name == "es-kw":
        return lambda documents: list(es_kw.extract_many(documents))
    if name != SEGMENTER:
        peer = jieba_tfidf(lang) if name == JIEBA else PEERS[name](lang)
        return lambda documents: list(map(peer, documents))
    if lang == "zh":
        from rjieba import tag
    else:
        from mecab_ko import Tagger

        tag = Tagger().parse
    return lambda documents: [len(tag(joined(one))) for one in documents]


def time_set(name: str, lang: str, documents: Documents) -> float:
    run = _contender(name, lang)
    run(documents[:1])
    return cpu_seconds(lambda: run(documents[1:]))


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--limit", type=int, help="Documents of each set.  [default: all]")
@click.option("--rounds", default=ROUNDS, show_default=True)
def main(data: Path, limit: int | None, rounds: int) -> None:
    rows = {}
    for name in FURTHER_SETS:
        lang, documents = language_of(name), read(data, name)[:limit]
        others = (SEGMENTER,) if profile_for(lang).segmentation else FAST_PEERS
        seconds = {
            one: median(in_new_process(time_set, one, lang, documents) for _ in range(rounds))
            for one in ("es-kw", *others, *[JIEBA] * (lang == "zh"))
        }
        for other in {min(others, key=seconds.__getitem__), JIEBA} & seconds.keys():
            speeds = [f"{(len(documents) - 1) / seconds[one]:,.0f}" for one in ("es-kw", other)]
            rows[f"{name}, against {other}"] = [
                *speeds,
                f"{seconds[other] / seconds['es-kw']:.2f}×",
            ]
    print_markdown(["Documents a second", "es-kw", "The other", "Ratio"], rows)


if __name__ == "__main__":
    main()
