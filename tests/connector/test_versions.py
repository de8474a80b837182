"""An application that sets its own versions loses no write, with no option given."""

import time

import pytest

from es_kw.cli import runs
from es_kw.connector.questions import UnknownVersioningError
from es_kw.errors import EsKwError
from es_kw.index.versioning import PIPELINE
from es_kw.settings import recorded_settings
from tests.connector.shelf import (
    article,
    before_first,
    forbidding,
    is_bulk,
    is_write,
    text_on,
    until,
    without_ours,
)

CODE = {"code": {"type": "keyword"}}
ODD_NUMBER = f'{{"code": 1.10, "text": "{text_on("heat pump")}"}}'
NO_PIPELINE = forbidding(PIPELINE)


def put_external(shelf, id_, version, source=None, version_type="external"):
    return shelf.put(id_, source or article(), version=version, version_type=version_type)


@pytest.mark.parametrize("versions", [[1, 1, 1], [1_700_000_000_000, 1], [1, 2, 3], [0]])
def test_external_versions_are_kept(shelf, versions):
    shelf.create()
    for id_, version in enumerate(versions):
        put_external(shelf, str(id_), version)
    assert shelf.reindex().written == len(versions)
    for id_, version in enumerate(versions):
        put_external(shelf, str(id_), version + 1, article(1))
    shelf.reindex()
    shelf.assert_current(len(versions))
    assert [shelf.get(str(id_))["_version"] - 1 for id_ in range(len(versions))] == versions


def test_from_an_empty_index_under_watch_and_in_the_next_one_too(shelf):
    first = shelf.sibling("1").create(aliases={shelf.name: {}})
    with shelf.watching():
        for index in (first, shelf.sibling("2").create(aliases={shelf.name: {}})):
            for version, key in enumerate(["heat pump", "solar panel", "wind turbine"], 1):
                put_external(index, "a", version, article(version - 1))
                until(lambda: index.has_key("a", key))  # noqa: B023


@pytest.mark.parametrize("version", [1, 500])
@pytest.mark.parametrize("versioning", [None, "external"])
def test_a_rewrite_at_the_same_version_just_before_ours_is_kept(shelf, proxy, version, versioning):
    put_external(shelf.create(), "a", version)
    proxy.hook = before_first(
        is_write, lambda: put_external(shelf, "a", version, article(1), "external_gte")
    )
    assert shelf.reindex(proxy, versioning=versioning).conflicts == 1
    assert without_ours(shelf.source("a")) == article(1)
    shelf.assert_current(1)


@pytest.mark.parametrize("moment", [is_bulk, is_write])
@pytest.mark.parametrize("source", [None, ODD_NUMBER])
def test_no_document_is_revived_whose_delete_is_forgotten(shelf, proxy, moment, source):
    def delete():
        shelf.call("DELETE", "_doc", "a", version=600, version_type="external")
        time.sleep(0.3)  # The server's clock is cached for 0.2 s.

    put_external(shelf.create(fields=CODE, settings={"gc_deletes": "0s"}), "a", 500, source)
    proxy.hook = before_first(moment, delete)
    report = shelf.reindex(proxy, versioning="external")
    assert (report.ok, report.written, report.deleted) == (True, 0, 1)
    assert not shelf.hits()


@pytest.mark.parametrize("source", [ODD_NUMBER, article(_version_type="mine")])
def test_what_a_pipeline_would_alter_waits_for_word_that_versions_rise(shelf, source):
    put_external(shelf.create(fields=CODE), "a", 5, source)
    before = shelf.raw("a")
    for versioning in (None, "external_gte"):
        [failure] = shelf.reindex(versioning=versioning).failures
        assert "--versioning external" in failure.reason
    assert shelf.reindex(versioning="external").byte_exact == 1
    assert shelf.get("a")["_version"] == 5
    assert shelf.raw("a").startswith(before[:-1])


def test_internal_versioning_is_a_plain_update_that_keeps_the_order_of_keys(shelf):
    source = article(z=1, a={"y": 1, "b": 2})
    shelf.create().put("a", source)
    shelf.reindex(versioning="internal")
    assert str(without_ours(shelf.source("a"))) == str(source)
    assert shelf.get("a")["_version"] == 2
    put_external(shelf, "late", 500)
    shelf.reindex()
    assert shelf.get("late")["_version"] == 500


def test_without_the_pipeline_a_fresh_index_still_needs_no_option(shelf, proxy):
    shelf.create(3).call("DELETE", "_doc", "0")
    proxy.hook = NO_PIPELINE
    assert shelf.reindex(proxy).written == 2
    assert {hit["_version"] for hit in shelf.hits()} == {1}


@pytest.mark.parametrize("versions", [(1, 2), (500,)])
def test_without_the_pipeline_other_versions_are_asked_about_once(shelf, proxy, run_cli, versions):
    shelf.create()
    for version in versions:
        put_external(shelf, "a", version)
    proxy.hook = NO_PIPELINE
    with shelf.untouched():
        asked = run_cli("reindex", shelf.name, "--url", proxy.url)
    assert asked.exit_code == 2
    ready = asked.stderr.splitlines()[-1].split()
    assert ready[-2:] == ["--versioning", "external"]
    assert run_cli(*ready[1:], "--url", proxy.url).exit_code == 0
    put_external(shelf, "a", version + 1, article(1))
    assert shelf.reindex(proxy).written == 1
    assert shelf.get("a")["_version"] == version + 1


def test_at_a_terminal_the_question_is_a_prompt(new_shelf, proxy, run_cli, monkeypatch):
    new_shelf.create(1).put("0", article())
    monkeypatch.setattr(runs, "at_terminal", lambda: True)
    proxy.hook = NO_PIPELINE
    result = run_cli("reindex", new_shelf.name, "--url", proxy.url, input="internal\n")
    assert result.exit_code == 0
    assert recorded_settings(new_shelf.mapping())["keywords"].versioning == "internal"


def test_a_pipeline_that_was_deleted_is_installed_again(new_shelf):
    new_shelf.create(1).reindex()
    new_shelf.client.json("DELETE", f"/_ingest/pipeline/{PIPELINE}")
    put_external(new_shelf, "late", 500)
    assert new_shelf.reindex().written == 1


def test_with_a_final_pipeline_external_versions_are_refused(shelf, counting_pipeline):
    put_external(shelf.create(settings={"final_pipeline": counting_pipeline}), "a", 500)
    with shelf.untouched(), pytest.raises(EsKwError, match=r"external versions.*final pipeline"):
        shelf.reindex()
    assert shelf.reindex(versioning="internal").written == 1


def test_with_a_final_pipeline_one_overwrite_raises_the_question(shelf, counting_pipeline):
    shelf.create(2, settings={"final_pipeline": counting_pipeline}).update("0", {"title": "New"})
    with pytest.raises(UnknownVersioningError, match="final pipeline"):
        shelf.reindex()
