"""Imports go one way. Those inside a function, and those for type checking, count too."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Lowest first. A layer imports only from those before it, and its members not from each other.
LAYERS = [
    "errors terminal fields machine_code",
    "jit",
    "hashing",
    "cores markup languages",
    "tagging.reference",
    "options",
    "text settings",
    "keywords tagging",
    "tuning stored marks curation.rules",
    "index",
    "connector faceting",
    "searching curation warm_up",
    "web",
    "service proxy demo",
    "cli",
]
HEIGHTS = {part: height for height, layer in enumerate(LAYERS) for part in layer.split()}
# The extractor calls the model that ranks its candidates, and a reference loads its model.
EXCEPTIONS = {("keywords", "tagging"), ("tagging", "keywords"), ("tagging.reference", "tagging")}


@pytest.fixture(scope="module")
def trees():
    paths = (path.relative_to(ROOT) for path in (ROOT / "es_kw").rglob("*.py"))
    return {
        ".".join(path.with_suffix("").parts).removesuffix(".__init__"): ast.parse(
            (ROOT / path).read_bytes()
        )
        for path in paths
        if path.name != "__main__.py"
    }


def imported(nodes, modules):
    names = set()
    for node in nodes:
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            inner = (f"{node.module}.{alias.name}" for alias in node.names)
            names.update(name if name in modules else node.module for name in inner)
    return names & modules.keys()


def part_of(module):
    name = module.removeprefix("es_kw.")
    return name if name in HEIGHTS else name.partition(".")[0]


def test_each_part_imports_only_from_lower_layers(trees):
    uses = {
        (part_of(module), part_of(other))
        for module, tree in trees.items()
        for other in imported(ast.walk(tree), trees)
        if "es_kw" not in (module, other)  # It only lists the public names.
    }
    upward = {
        (user, used) for user, used in uses if user != used and HEIGHTS[user] <= HEIGHTS[used]
    }
    assert upward == EXCEPTIONS


def test_no_modules_import_each_other(trees):
    graph = {module: imported(ast.walk(tree), trees) for module, tree in trees.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(trees)  # Or a CycleError.
