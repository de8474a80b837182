"""The launcher's failures. Every other test of a server shows that it starts."""

import tempfile
from pathlib import Path

import pytest

from es_kw.demo.server import LocalOpenSearch
from es_kw.errors import EsKwError


def test_a_server_that_cannot_start_shows_its_log_and_leaves_nothing(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        monkeypatch.setattr(tempfile, "tempdir", folder)
        with pytest.raises(EsKwError, match=r"(?s)did not start.*NoSuchOption"):
            LocalOpenSearch(java_options="-XX:+NoSuchOption").__enter__()
        assert not list(Path(folder).iterdir())


def test_a_cache_that_cannot_be_written_names_the_variable(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ES_KW_CACHE_DIR", str(tmp_path / "file" / "cache"))
    with pytest.raises(EsKwError, match="ES_KW_CACHE_DIR"):
        LocalOpenSearch().__enter__()
