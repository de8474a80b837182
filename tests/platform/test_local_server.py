"""The launcher's failures. Every other test of a server shows that it starts."""

import pytest

from es_kw.demo.server import LocalOpenSearch
from es_kw.errors import EsKwError


def test_a_server_that_cannot_start_shows_its_log_and_leaves_nothing():
    server = LocalOpenSearch(java_options="-XX:+NoSuchOption")
    with pytest.raises(EsKwError, match=r"(?s)did not start.*NoSuchOption"):
        server.__enter__()
    assert not server.repo_path.parent.exists()


def test_a_cache_that_cannot_be_written_names_the_variable(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("ES_KW_CACHE_DIR", str(tmp_path / "file" / "cache"))
    with pytest.raises(EsKwError, match="ES_KW_CACHE_DIR"):
        LocalOpenSearch().__enter__()
