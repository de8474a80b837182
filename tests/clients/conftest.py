"""The examples of docs/clients.md, and the npm packages that they need."""

import hashlib
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from es_kw.demo.install import cache_dir
from tests.proxying.conftest import http as http
from tests.searching.conftest import reports as reports

MANIFEST = Path(__file__).with_name("package.json")
PAGE = Path(__file__).parents[2] / "docs" / "clients.md"


@pytest.fixture(scope="session")
def packages():
    """A folder with node_modules, installed once for each version of package.json."""
    folder = cache_dir() / f"clients-{hashlib.sha256(MANIFEST.read_bytes()).hexdigest()[:12]}"
    if not (folder / "installed").exists():
        assert shutil.which("npm"), "These tests need node and npm on PATH."
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(MANIFEST, folder)
        options = [
            "--ignore-scripts",
            "--no-audit",
            "--no-fund",
            "--no-package-lock",
            "--omit=peer",
        ]
        subprocess.run(["npm", "install", *options], cwd=folder, check=True)
        (folder / "installed").touch()
    return folder


@pytest.fixture
def proxy_url(http):
    return str(http.base_url).rstrip("/")


@pytest.fixture
def example(proxy_url, reports):
    """The code under a heading, for the test's proxy and index."""

    def code(heading):
        pattern = rf"^## {heading}\n.*?^```\w+\n(.*?)^```"
        found = re.search(pattern, PAGE.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
        return (
            found[1].replace("http://127.0.0.1:9201", proxy_url).replace('"news"', f'"{reports}"')
        )

    return code
