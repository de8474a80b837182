"""Whole web pages: how many of the article's keywords they give, and how fast.

The rules for the main content were developed on the even-numbered pages; the odd ones are held out.
"""

from collections.abc import Callable
from pathlib import Path
from statistics import mean

import click

import es_kw
from scripts.benchmarks.keywords_speed import Documents, compare, cpu_seconds
from scripts.benchmarks.peers import PEERS
from scripts.datasets import read
from scripts.markdown import print_markdown

PEER = "trafilatura, then yake-rust"
WARM_UP = "<html><body><p>A heat pump warms the house. It needs little power.</p></body></html>"


def top_ten(texts: list[str]) -> list[set[str]]:
    return [{keyword.key for keyword in es_kw.extract(text, top=10)} for text in texts]


def trafilatura_text(page: str) -> str:
    import trafilatura

    return trafilatura.extract(page, include_comments=False) or ""


def mean_share(pairs: list[tuple[set[str], set[str]]]) -> float:
    """An article with no keywords, as in a language that es-kw lacks, is left out."""
    return mean(len(wanted & found) / len(wanted) for wanted, found in pairs if wanted)


def quality(pages: Documents, with_peer: bool) -> None:
    wanted = top_ten([page["main"] for page in pages])
    readers: dict[str, Callable[[str], str]] = {"es-kw": str}
    if with_peer:
        readers["trafilatura, then es-kw"] = trafilatura_text
    rows = {}
    for name, reader in readers.items():
        found = top_ten([reader(page["text"]) for page in pages])
        pairs = list(zip(wanted, found, strict=True))
        rows[name] = [f"{mean_share(part):.1%}" for part in (pairs[::2], pairs[1::2], pairs)]
    print_markdown(["Share of the article's top ten", "Development", "Held out", "All"], rows)


def time_pages(contender: str, pages: Documents) -> float:
    work: Callable[[str], object] = es_kw.extract
    if contender == PEER:
        yake = PEERS["yake-rust"]("en")

        def work(page: str) -> object:
            return yake({"title": "", "text": trafilatura_text(page)})

    work(WARM_UP)
    return cpu_seconds(lambda: [work(page["text"]) for page in pages]) / len(pages)


def speed(pages: Documents) -> None:
    ours, theirs = compare(time_pages, ["es-kw", PEER], pages)
    row = [f"{1000 * ours:.1f} ms", f"{1000 * theirs:.1f} ms", f"{theirs / ours:.1f}×"]
    print_markdown(["CPU time", "es-kw", PEER, "Ratio"], {"A whole page": row})


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--only", type=click.Choice(["quality", "speed"]), help="Measure just this.")
@click.option("--peer/--no-peer", default=True, help="Score trafilatura's main content too.")
@click.option("--limit", type=int, help="Use only the first pages.")
def main(data: Path, only: str | None, peer: bool, limit: int | None) -> None:
    pages = read(data, "pages-articles")[:limit]
    if only != "speed":
        quality(pages, peer)
    if only != "quality":
        speed(pages)


if __name__ == "__main__":
    main()
