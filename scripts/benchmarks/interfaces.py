"""Time every feature through each interface that offers it, at three sizes.

A text has 100, 3,000 or 30,000 characters, and is new to the process. An index has 20 titles, or
1,000 or 10,000 whole Cooking questions. A cell gives the three times in milliseconds, and the
growth from the second to the third: over 10× is faster than the input. Commands, and calls that
read or write a whole index, run once; a command's time includes its start. Other times are medians.
"""

import html
import json
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import count, cycle
from pathlib import Path
from statistics import median

import httpx

import es_kw
from scripts.benchmarks.facets_setup import (
    Json,
    argument_parser,
    enriched_index,
    load,
    new_index,
    server_url,
    settle,
)
from scripts.benchmarks.processes import ES_KW, listening, seconds
from scripts.datasets import read
from scripts.markdown import print_markdown

INTERFACES = COMMAND, PYTHON, SERVICE, PROXY = "Command", "Python", "Service", "Proxy"
SENTENCE_CHARS, USUAL_CHARS = 100, 3000
FEWEST_DOCUMENTS, USUAL_DOCUMENTS = 20, 1000  # `tune` needs 20.
REPEATS = 5
LANGUAGE_SETS = {
    "French": "fr-papyrus",
    "Russian": "ru-ng",
    "Arabic": "ar-akec",
    "Japanese": "corpus-ja-livedoor",
    "Chinese": "zh-csl",
}
SECTIONS: dict[str, Callable[[str, str], str]] = {
    "text": lambda title, text: f"{title}\n\n{text}",
    "html": lambda title, text: f"<h2>{html.escape(title)}</h2><p>{html.escape(text)}</p>",
    "markdown": lambda title, text: f"## {title}\n\n{text}",
    "latex": lambda title, text: f"\\section{{{title}}}\n{text}".replace("%", r"\%"),
    "rst": lambda title, text: f"{title}\n{'=' * len(title)}\n\n{text}",
}
MAPPING = {"properties": {"title": {"type": "text"}, "text": {"type": "text"}}}
QUERY, SELECTED, EXCLUDED = "how", "cook", "egg"
Calls = dict[str, Callable[..., object]]


class Bench:
    def __init__(self, url: str, service: httpx.Client, proxy: httpx.Client) -> None:
        self.url, self.client = url, es_kw.connect(url)
        self.service, self.proxy = service, proxy
        self.times: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))

    def once(self, feature: str, interface: str, call: Callable[[], object]) -> None:
        self.times[feature][interface].append(seconds(call))

    def repeated(self, feature: str, calls: Calls, argument: Callable[[], object]) -> None:
        """Each run gets a new argument. In a running process, a first run is not counted."""
        arguments = [argument() for _ in range(REPEATS + 1)]
        for interface, call in calls.items():
            if interface == COMMAND:
                self.once(feature, interface, partial(call, arguments[0]))
            else:
                taken = [seconds(partial(call, one)) for one in arguments]
                self.times[feature][interface].append(median(taken[1:]))

    def on_cluster(self, *arguments: str) -> None:
        command(*arguments, "--url", self.url)

    def print_table(self) -> None:
        rows = {
            feature: [cell(times[one]) if one in times else "" for one in INTERFACES]
            for feature, times in self.times.items()
        }
        print_markdown(["Milliseconds (growth)", *INTERFACES], rows)


def cell(times: list[float]) -> str:
    shown = (f"{1000 * one:,.{2 if one < 0.01 else 0}f}" for one in times)
    return f"{' / '.join(shown)} ({times[2] / times[1]:.1f}×)"


def command(*arguments: str, text: str = "") -> None:
    done = subprocess.run([*ES_KW, *arguments], input=text, text=True, capture_output=True)
    if done.returncode:
        raise SystemExit(f"es-kw {arguments[0]} failed: {done.stderr}")


def next_text(documents: Iterator[Json], chars: int, markup: str = "text") -> str:
    sections = []
    while chars > 0:
        document = next(documents)
        sections.append(SECTIONS[markup](document["title"], document["text"][:chars]))
        chars -= len(document["title"]) + len(document["text"])
    return "\n\n".join(sections)


def extraction(bench: Bench, markup: str = "auto") -> Calls:
    return {
        COMMAND: lambda text: command("extract", "--markup", markup, text=text),
        PYTHON: lambda text: es_kw.extract(text, markup=markup),
        SERVICE: lambda text: bench.service.post("/extract", json={"text": text, "markup": markup}),
    }


def extraction_with_model(model: es_kw.Model, folder: Path) -> Calls:
    model.save(path := folder / "usual.model")
    return {
        COMMAND: lambda text: command("extract", "--model", str(path), text=text),
        PYTHON: partial(es_kw.extract, model=model),
    }


def enrichment(bench: Bench, index: str) -> Calls:
    """The proxy also writes the document."""
    return {
        PYTHON: lambda text: list(es_kw.enrich(bench.client, index, [{"text": text}])),
        SERVICE: lambda text: bench.service.post(f"/indices/{index}/enrich", json={"text": text}),
        PROXY: lambda text: bench.proxy.post(f"/{index}/_doc", json={"text": text}),
    }


def time_texts(bench: Bench, data: Path, sizes: list[int], index: str, with_model: Calls) -> None:
    english = cycle(reversed(read(data, "corpus-en-cooking")))  # The model knows the first ones.
    features = [
        *((f"extract, {one}", extraction(bench, one), english, one) for one in SECTIONS),
        *(
            (f"extract, {language}", extraction(bench), cycle(read(data, name)), "text")
            for language, name in LANGUAGE_SETS.items()
        ),
        ("extract with a model", with_model, english, "text"),
        ("enrich", enrichment(bench, index), english, "text"),
    ]
    for feature, calls, documents, markup in features:
        for chars in sizes:
            bench.repeated(feature, calls, partial(next_text, documents, chars, markup))


def faceting(bench: Bench, index: str, selected: list[str], excluded: list[str]) -> Calls:
    flags = [*(f"--select={key}" for key in selected), *(f"--exclude={key}" for key in excluded)]
    keys = {"select": selected, "exclude": excluded}
    return {
        COMMAND: lambda q: bench.on_cluster("facets", index, q, *flags),
        PYTHON: partial(es_kw.facets, bench.client, index, selected=selected, excluded=excluded),
        SERVICE: lambda q: bench.service.get(f"/indices/{index}/facets", params={"q": q, **keys}),
        PROXY: lambda q: bench.proxy.post(
            f"/{index}/_search", json=search_body(q, selected, excluded) | {"size": 0}
        ),
    }


def search_body(query: str, selected: list[str], excluded: list[str]) -> Json:
    clauses = {
        "must": {"match": {"text": query}},
        "filter": [{"term": {"keywords": key}} for key in selected],
        "must_not": [{"term": {"keywords": key}} for key in excluded],
    }
    return {"query": {"bool": clauses}, "aggs": {"topics": {"terms": {"field": "keywords"}}}}


def time_queries(bench: Bench, index: str) -> None:
    client, body = bench.client, partial(search_body, selected=[], excluded=[])
    features: dict[str, Calls] = {
        "facets": faceting(bench, index, [], []),
        "facets, one key selected and one excluded": faceting(bench, index, [SELECTED], [EXCLUDED]),
        "search": {
            PYTHON: lambda q: es_kw.search(client, index, body(q)),
            SERVICE: lambda q: bench.service.get(f"/indices/{index}/search", params={"q": q}),
            PROXY: lambda q: bench.proxy.post(f"/{index}/_search", json=body(q)),
        },
        "status": {
            COMMAND: lambda _: bench.on_cluster("status", index),
            PYTHON: lambda _: es_kw.status(client, index),
        },
    }
    for feature, calls in features.items():
        bench.repeated(feature, calls, lambda: QUERY)
    bench.once("keywords", COMMAND, partial(bench.on_cluster, "keywords", index))
    bench.once("keywords", PYTHON, partial(es_kw.index_keywords, client, index))
    curation: Calls = {
        COMMAND: lambda key: bench.on_cluster("curate", index, "--block", key),
        PYTHON: lambda key: es_kw.curate(client, index, block=[key]),
    }
    bench.repeated("curate", curation, map("step {}".format, count()).__next__)


def time_index(bench: Bench, index: str, documents: list[Json]) -> None:
    client, on_cluster = bench.client, bench.on_cluster
    load(client, index, documents)
    bench.once("reindex", COMMAND, partial(on_cluster, "reindex", index, "--field", "text"))
    bench.once("remove", COMMAND, partial(on_cluster, "remove", index, "--yes"))
    settle(client, index)
    bench.once("reindex", PYTHON, partial(es_kw.reindex, client, index, fields=["text"]))
    settle(client, index)
    time_queries(bench, index)
    bench.once("remove", PYTHON, partial(es_kw.remove, client, index))


def time_tagged(bench: Bench, documents: list[Json], folder: Path) -> None:
    lines = folder / "tagged.jsonl"
    lines.write_text("".join(f"{json.dumps(one)}\n" for one in documents))
    bench.once("evaluate", COMMAND, partial(command, "evaluate", f"--jsonl={lines}"))
    bench.once("evaluate", PYTHON, partial(es_kw.evaluate, documents))
    out = f"--out={folder / f'{len(documents)}.model'}"
    bench.once("tune", COMMAND, partial(command, "tune", f"--jsonl={lines}", out))
    bench.once("tune", PYTHON, partial(es_kw.tune, documents))


def http_client(stack: ExitStack, *arguments: str) -> httpx.Client:
    url, _ = stack.enter_context(listening([*ES_KW, *arguments, "--workers", "1"]))
    hooks = {"response": [httpx.Response.raise_for_status]}
    return stack.enter_context(
        httpx.Client(base_url=url, event_hooks=hooks, trust_env=False, timeout=60)
    )


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--chars", type=int, default=USUAL_CHARS, help="of a usual text")
    parser.add_argument("--documents", type=int, default=USUAL_DOCUMENTS, help="of a usual index")
    given = parser.parse_args()
    questions = read(given.data, "corpus-en-cooking")[: 10 * given.documents]
    plain = [{"title": one["title"], "text": one["text"]} for one in questions]
    corpora = [[{"text": one["title"]} for one in plain[:FEWEST_DOCUMENTS]]]
    corpora += [plain[: given.documents], plain]
    tagged = [
        [one | {"keywords": of["topics"]} for one, of in zip(corpus, questions, strict=False)]
        for corpus in corpora
    ]
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = stack.enter_context(server_url(given.url))
        client = es_kw.connect(url)
        enriched = stack.enter_context(enriched_index(client, plain[:1]))
        indices = [stack.enter_context(new_index(client, MAPPING)) for _ in corpora]
        service = http_client(stack, "serve", enriched, *indices, "--url", url)
        bench = Bench(url, service, http_client(stack, "proxy", "--url", url))
        with_model = extraction_with_model(es_kw.tune(tagged[1]), folder)
        sizes = [SENTENCE_CHARS, given.chars, 10 * given.chars]
        time_texts(bench, given.data, sizes, enriched, with_model)
        for index, corpus in zip(indices, corpora, strict=True):
            time_index(bench, index, corpus)
        for corpus in tagged:
            time_tagged(bench, corpus, folder)
    bench.print_table()


if __name__ == "__main__":
    main()
