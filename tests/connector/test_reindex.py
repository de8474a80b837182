"""The command and the call as a user meets them: options, report and bad input."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
from elasticsearch import Elasticsearch
from opensearchpy import OpenSearch

import es_kw
from es_kw.cli import runs
from es_kw.errors import EsKwError, UsageError
from es_kw.index.state import STATE_INDEX
from es_kw.keywords import extractor
from es_kw.settings import recorded_settings
from es_kw.stored import unpack
from tests.connector.shelf import article, error, is_page, keys_of, text_on, without_ours
from tests.proxy import closed_port

MAPPINGS = Path(__file__).parents[2] / "mappings"


@pytest.fixture
def cli(run_cli, new_shelf):
    def run(*args, command="reindex", **options):
        return run_cli(command, new_shelf.name, "--url", new_shelf.url, *args, **options)

    return run


def test_every_document_of_three_shards_is_enriched_and_nothing_else_changes(shelf):
    shelf.create(400, settings={"number_of_shards": 3})
    before = shelf.sources()
    report = shelf.reindex()
    assert (report.ok, report.read, report.written) == (True, 400, 400)
    assert {id_: without_ours(source) for id_, source in shelf.sources().items()} == before
    shelf.assert_current(400)
    assert shelf.has_key("0", "heat pump")
    assert unpack(shelf.source("0")["keywords_packed"]).keys == shelf.source("0")["keywords"]


def test_the_keywords_are_searchable_when_the_run_ends(shelf):
    shelf.create(6).reindex()
    query = {"query": {"term": {"keywords": "heat pump"}}}
    assert shelf.call("POST", "_count", body=query)["count"] == 1


def test_a_second_run_needs_only_the_name_and_reads_and_writes_nothing(shelf, proxy):
    shelf.create(30, settings={"number_of_shards": 3}).reindex(method="chi2", top=5)
    with shelf.untouched():
        report = es_kw.reindex(es_kw.connect(proxy.url), shelf.name)
    assert (report.ok, report.read, report.written) == (True, 0, 0)
    assert len(proxy.requests) == 3


def test_the_command_prints_a_table_or_json_and_its_progress_goes_to_stderr(new_shelf, cli):
    new_shelf.create(5)
    first = cli()
    assert first.exit_code == 0
    assert ["written", "5"] in [line.split() for line in first.stdout.splitlines()]
    assert "5/5" in first.stderr
    new_shelf.put("new", article())
    assert json.loads(cli("--format", "json").stdout)["written"] == 1


def test_the_only_text_field_besides_the_title_needs_no_naming(new_shelf, cli):
    new_shelf.create(1)
    assert cli().exit_code == 0
    settings = recorded_settings(new_shelf.mapping())["keywords"]
    assert (settings.fields, settings.title_field) == (("text",), "title")


def test_among_several_text_fields_it_does_not_guess(new_shelf, cli):
    new_shelf.create(1, fields={"private_notes": {"type": "text"}})
    with new_shelf.untouched():
        result = cli()
    assert result.exit_code == 2
    assert "private_notes, text, title" in result.stderr
    assert f"es-kw reindex {new_shelf.name} --field " in result.stderr


def test_an_empty_title_field_leaves_the_title_out(new_shelf):
    new_shelf.create().put("a", {"title": "Secret merger", "text": text_on("heat pump")})
    new_shelf.reindex(title_field="")
    assert not any("merger" in key for key in new_shelf.source("a")["keywords"])


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["--field", "body"], "no field 'body'"),
        (["--title-field", "headline"], "no field 'headline'"),
        (["--target", "my keywords"], "must be a field name"),
        (["--field", "text", "--target", "text"], "cannot be an analysed field"),
        (["--query", '{"term": '], "not valid JSON"),
        (["--query", '{"no_such_query": {}}'], "rejects the query"),
        (["--workers", "0"], "--workers"),
        (["--method", "tfidf"], "--method"),
    ],
)
def test_wrong_usage_exits_2_with_the_cause_and_writes_nothing(new_shelf, cli, args, words):
    new_shelf.create(1)
    with new_shelf.untouched():
        result = cli(*args)
    assert result.exit_code == 2
    assert words in result.stderr


@pytest.mark.parametrize(
    "options",
    [{"method": "tfidf"}, {"topp": 3}, {"workers": 0}, {"rate": -1}, {"versioning": "own"}],
)
def test_the_call_refuses_a_bad_option_before_any_request(new_shelf, proxy, options):
    with pytest.raises(UsageError):
        new_shelf.reindex(proxy, **options)
    assert not proxy.requests


@pytest.mark.parametrize("command", ["reindex", "watch", "status", "remove --yes"])
def test_a_missing_index_is_named_and_not_created(new_shelf, cli, command):
    name, *flags = command.split()
    result = cli(*flags, command=name)
    assert result.exit_code == 1
    assert f"no index '{new_shelf.name}'" in result.stderr
    assert not new_shelf.exists()


def test_a_pattern_that_matches_nothing_is_an_error(new_shelf):
    with pytest.raises(EsKwError, match="No index matches"):
        es_kw.reindex(new_shelf.client, f"{new_shelf.name}*")


def test_an_unreachable_server_is_not_waited_for(run_cli, monkeypatch):
    monkeypatch.setattr("es_kw.index.cluster.PATIENCE_S", float("inf"))
    with closed_port() as url:
        result = run_cli("reindex", "news", "--url", url)
    assert result.exit_code == 1
    assert f"Cannot reach {url}" in result.stderr


def test_wrong_credentials_are_tried_once_and_not_shown(new_shelf, proxy, run_cli):
    proxy.hook = lambda _: error(401, "security_exception", "unable to authenticate")
    result = run_cli("reindex", "news", "--url", proxy.url, "--user", "u", "--password", "hunter2")
    assert (result.exit_code, len(proxy.requests)) == (1, 1)
    assert "--password" in result.stderr
    assert "hunter2" not in result.output


def test_text_without_keywords_is_counted_and_is_no_error(new_shelf):
    texts = ["", "the of and", None, "เมืองนี้กำลังสร้างรถไฟฟ้าสายใหม่"]
    new_shelf.create().load({str(at): {"text": text} for at, text in enumerate(texts)})
    report = new_shelf.reindex()
    assert (report.ok, report.written, report.empty, report.unsupported_language) == (True, 4, 3, 1)
    assert [source["keywords"] for source in new_shelf.sources().values()] == [[]] * 4


def test_a_document_past_the_size_limit_is_read_up_to_it_and_counted(new_shelf, monkeypatch):
    monkeypatch.setattr(extractor, "MAX_DOCUMENT_CHARS", 200)
    new_shelf.create(1).put("long", {"text": text_on("heat pump") * 5 + text_on("coal mine")})
    assert new_shelf.reindex().truncated == 1
    assert new_shelf.has_key("long", "heat pump")
    assert not new_shelf.has_key("long", "coal mine")


def test_a_dry_run_shows_keywords_and_only_reads(new_shelf, proxy, run_cli):
    new_shelf.create(30).call("POST", "_refresh")
    result = run_cli("reindex", new_shelf.name, "--dry-run", "--url", proxy.url)
    assert result.exit_code == 0
    assert "heat pump" in result.stdout
    assert "30 documents" in result.stderr
    assert all(
        one.method == "GET" or one.path.endswith(("/_search", "/_analyze"))
        for one in proxy.requests
    )


@pytest.mark.parametrize(
    "query", ["heat pump", '{"match": {"text": "pump"}}', {"query": {"match": {"text": "pump"}}}]
)
def test_a_query_limits_the_run_and_leaves_the_rest_for_a_later_one(new_shelf, query):
    new_shelf.create(12)
    assert new_shelf.reindex(query=query).written == 2
    assert {id_ for id_, one in new_shelf.sources().items() if "keywords" in one} == {"0", "6"}
    assert new_shelf.reindex().written == 10


def test_a_document_that_enters_a_query_without_changing_is_found(new_shelf):
    due_s = time.time() + 1.5
    new_shelf.create(fields={"due": {"type": "date"}}).put("a", article(due=int(due_s * 1000)))
    query = {"range": {"due": {"lte": "now"}}}
    first = new_shelf.reindex(query=query)
    time.sleep(max(due_s + 0.1 - time.time(), 0))
    assert first.written + new_shelf.reindex(query=query).written == 1


def test_changed_settings_need_a_yes_and_then_redo_every_document(new_shelf, cli, monkeypatch):
    new_shelf.create(4).reindex()
    with new_shelf.untouched():
        refused = cli("--top", "1")
        monkeypatch.setattr(runs, "at_terminal", lambda: True)
        declined = cli("--top", "1", input="n\n")
    assert (refused.exit_code, declined.exit_code) == (2, 1)
    assert "(top)" in refused.stderr
    assert "--yes" in refused.stderr
    assert cli("--top", "1", input="y\n").exit_code == 0
    assert [len(source["keywords"]) for source in new_shelf.sources().values()] == [1] * 4
    assert cli("--top", "2", "--yes").exit_code == 0
    assert len(new_shelf.source("0")["keywords"]) == 2


def test_a_word_list_is_recorded_by_its_contents(new_shelf, cli, tmp_path):
    words = tmp_path / "stop.txt"
    words.write_text("pump\n")
    new_shelf.create(1)
    assert cli("--stop-words", words).exit_code == 0
    words.unlink()
    new_shelf.put("later", article())
    assert cli().exit_code == 0
    assert not any("pump" in key for key in new_shelf.source("later")["keywords"])


def test_two_targets_live_side_by_side(new_shelf):
    new_shelf.create(2).reindex(target="topics", top=1)
    assert es_kw.reindex(new_shelf.client, new_shelf.name).written == 0
    new_shelf.reindex(target="keywords")
    assert len(new_shelf.source("0")["topics"]) == 1
    assert new_shelf.reindex(target="topics").written == 0
    new_shelf.assert_current(2)


def test_a_rate_limit_spreads_the_writes(new_shelf, proxy):
    new_shelf.create(30, settings={"number_of_shards": 3})
    assert new_shelf.reindex(proxy, rate=40).seconds >= 30 / 40
    assert max(one.json()["size"] for one in proxy.requests if is_page(one)) <= 40
    new_shelf.assert_current(30)


@pytest.mark.parametrize("client_class", [Elasticsearch, OpenSearch])
def test_the_callers_own_client_keeps_numbers_as_they_are(new_shelf, client_class):
    new_shelf.create(fields={"code": {"type": "keyword"}})
    new_shelf.put("a", f'{{"code": 1.10, "text": "{text_on("heat pump")}"}}')
    assert es_kw.reindex(client_class(new_shelf.url), new_shelf.name, ["text"]).written == 1
    assert '"code": 1.10' in new_shelf.raw("a")


def test_the_state_index_is_hidden_from_patterns_and_is_never_enriched(new_shelf):
    new_shelf.create(1).reindex()
    assert new_shelf.client.json("GET", f"/{STATE_INDEX[:-1]}*") == {}
    with pytest.raises(EsKwError, match="No index matches"):
        es_kw.reindex(new_shelf.client, STATE_INDEX)


@pytest.mark.parametrize(
    ("example", "text"),
    [
        ("english", text_on("heat pump")),
        ("japanese", "太陽光発電の設備が増えた。太陽光発電は安い。"),
    ],
)
def test_the_example_index_definitions_work(shelf, example, text):
    shelf.call("PUT", body=(MAPPINGS / f"example-{example}.json").read_bytes())
    shelf.put("a", {"text": text})
    assert not es_kw.reindex(shelf.client, shelf.name).notes
    assert shelf.source("a")["keywords"] == keys_of({"text": text}) != []


def test_a_run_with_nothing_to_do_loads_no_extractor_and_no_process_pool(new_shelf):
    new_shelf.create(1).reindex()
    command = [sys.executable, "-X", "importtime", "-m", "es_kw", "reindex", new_shelf.name]
    run = subprocess.run([*command, "--url", new_shelf.url], capture_output=True, check=True)
    loaded = {line.split()[-1] for line in run.stderr.decode().splitlines()}
    assert "es_kw.connector.sweep" in loaded
    assert not loaded & {"numba", "numpy", "loky", "distributed", "elasticsearch"}
