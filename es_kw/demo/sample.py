"""The demo's own documents: short articles in English and Japanese, written for it by a model."""

from collections.abc import Iterator
from importlib.resources import files

QUERIES = ("mercury", "energy", "発電")


def articles() -> Iterator[dict[str, str]]:
    for name in ("english.tsv", "japanese.tsv"):
        for line in files("es_kw.demo").joinpath(name).read_text("utf-8").splitlines():
            title, text = line.split("\t")
            yield {"title": title, "text": text}
