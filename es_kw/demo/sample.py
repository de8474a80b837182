"""The demo's documents: the standard library's docstrings, and short articles in Japanese."""

import ast
import re
import sysconfig
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

import msgspec

from es_kw.index.failures import ClusterError
from es_kw.index.transport import Client, path_of

MIN_WORDS = 30
# Not the library proper, or not prose.
_SKIPPED = re.compile(
    r"\b(site-packages|dist-packages|tests?|idlelib|lib2to3|encodings|pydoc_data|turtle\w*|tkinter)\b"
)


def load_sample(client: Client, index: str) -> None:
    definition = {
        "settings": {"number_of_replicas": 0},
        "mappings": {"properties": {"title": {"type": "text"}, "text": {"type": "text"}}},
    }
    client.request("PUT", path_of(index), definition)
    lines: list[object] = []
    for title, text in (*docstrings(), *japanese_articles()):
        lines += [{"index": {}}, {"title": title, "text": text}]
    body = msgspec.json.Encoder().encode_lines(lines)
    answer = client.json(
        "POST", path_of(index, "_bulk"), body, params={"refresh": True}, ndjson=True
    )
    if answer["errors"]:
        raise ClusterError("OpenSearch rejected part of the sample. Check memory and disk space.")


def japanese_articles() -> Iterator[tuple[str, str]]:
    for line in files("es_kw.demo").joinpath("japanese.tsv").read_text("utf-8").splitlines():
        title, text = line.split("\t")
        yield title, text


def docstrings() -> list[tuple[str, str]]:
    """Names and texts, each text once. The source is parsed, because importing runs code."""
    root = Path(sysconfig.get_path("stdlib"))
    names: dict[str, str] = {}
    for path in sorted([*root.glob("*.py"), *root.glob("*/*.py"), *root.glob("*/*/*.py")]):
        module = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        if not _SKIPPED.search(module):
            for name, text in _documented(ast.parse(path.read_bytes()), module):
                names.setdefault(text, name)
    return [(name, text) for text, name in names.items()]


def _documented(
    node: ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef, name: str
) -> Iterator[tuple[str, str]]:
    paragraphs = (ast.get_docstring(node) or "").split("\n\n")
    # Indented blocks and doctests are code.
    prose = [" ".join(part.split()) for part in paragraphs if not re.search(r"^\s|>>>", part)]
    text = "\n\n".join(prose).encode(errors="replace").decode()
    if len(text.split()) >= MIN_WORDS:
        yield name, text
    for child in node.body:
        if isinstance(child, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            yield from _documented(child, f"{name}.{child.name}")
