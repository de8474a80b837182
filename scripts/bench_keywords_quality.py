"""Score es-kw's methods and its peers against the labelled sets.

`blend` is always scored with weights that were fitted without the documents in question.
"""

from pathlib import Path
from statistics import fmean

import click
from datasets import ENGLISH_SETS, FRENCH_SET, JAPANESE_SET, Gold
from fit_weights import PAPER_SETS, Corpus
from peers import PEERS
from tables import print_markdown

import es_kw
from es_kw.keywords.signals import SIGNAL_GROUPS
from es_kw.options import METHODS

Results = list[list[es_kw.Keyword]]
PAPER_TOP = 15


def keywords_of(corpus: Corpus, name: str, method: str, top: int = 10) -> Results:
    if method == "blend":
        return corpus.held_out(name, top)
    return list(es_kw.extract_many(corpus.documents[name], top=top, method=method))


def f1_of_labels(corpus: Corpus, name: str, labels: list[list[str]]) -> float:
    pairs = zip(corpus.documents[name], labels, strict=True)
    return fmean(Gold(name, document).f1(found) for document, found in pairs)


def f1(corpus: Corpus, name: str, results: Results) -> float:
    return f1_of_labels(corpus, name, [[keyword.label for keyword in found] for found in results])


def compare_with_peers(corpus: Corpus) -> None:
    def peer_f1(peer: str, name: str) -> float | None:
        if name == JAPANESE_SET and peer != "YAKE":
            return None  # The others have no Japanese.
        return f1_of_labels(corpus, name, [*map(PEERS[peer](name[:2]), corpus.documents[name])])

    names = (*ENGLISH_SETS, JAPANESE_SET, FRENCH_SET)
    scores = {f"`{m}`": [f1(corpus, n, keywords_of(corpus, n, m)) for n in names] for m in METHODS}
    scores |= {peer: [peer_f1(peer, name) for name in names] for peer in PEERS}
    rows = {}
    for system, (*english, japanese, french) in scores.items():
        values = (*english, fmean(english), japanese, french)
        rows[system] = ["" if value is None else f"{value:.3f}" for value in values]
    print_markdown(["F1@10", *ENGLISH_SETS, "English mean", JAPANESE_SET, FRENCH_SET], rows)
    inspec = ENGLISH_SETS[0]
    alone = f1(corpus, inspec, corpus.held_out(inspec, also_without="en-inspec-train"))
    print(f"{inspec}, with en-inspec-train left out as well: {alone:.3f}\n")


def compare_as_the_paper_does(corpus: Corpus) -> None:
    """Tables 8 and 9 of Matsuo and Ishizuka, with gold keys in place of the authors' ticks."""
    rows = {}
    for method in METHODS:
        measures = []
        for name in PAPER_SETS:
            results = keywords_of(corpus, name, method, PAPER_TOP)
            for document, found in zip(corpus.documents[name], results, strict=True):
                gold = Gold(name, document)
                matches = gold.matches(keyword.label for keyword in found)
                frequency = fmean(keyword.count for keyword in found)
                phrases = fmean(" " in keyword.key for keyword in found)
                measures.append((matches / len(found), matches / gold.size, frequency, phrases))
        rows[f"`{method}`"] = [f"{fmean(column):.2f}" for column in zip(*measures, strict=True)]
    print_markdown(["Top 15", "Precision", "Coverage", "Frequency index", "Phrases"], rows)


def leave_out_signals(corpus: Corpus) -> None:
    def scores(ignored: list[str]) -> list[float]:
        *english, japanese = (
            f1(corpus, name, corpus.held_out(name, ignored=ignored))
            for name in (*ENGLISH_SETS, JAPANESE_SET)
        )
        return [fmean(english), japanese]

    in_full = scores([])
    rows = {
        group: [f"{a - b:+.3f}" for a, b in zip(in_full, scores(signals.split()), strict=True)]
        for group, signals in SIGNAL_GROUPS.items()
    }
    print_markdown(["F1@10 added by", "English mean", "Japanese"], rows)


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
def main(data: Path) -> None:
    corpus = Corpus(data)
    compare_with_peers(corpus)
    compare_as_the_paper_does(corpus)
    leave_out_signals(corpus)


if __name__ == "__main__":
    main()
