"""Each way in which writing a field back can damage a document or its application."""

import json
from contextlib import nullcontext

import pytest

import es_kw
from es_kw.connector.resolved import ResolvedSettings
from es_kw.errors import EsKwError
from es_kw.index.indices import Index
from es_kw.keywords.types import Extraction, Keyword
from tests.connector.shelf import (
    actions_in,
    article,
    before_first,
    error,
    is_bulk,
    is_page,
    is_write,
    once,
    text_on,
    with_items_refused,
    without_ours,
)
from tests.proxy import DROP, Reply

TEXT = text_on("heat pump")
NUMBER_FIELDS = {
    "code": {"type": "keyword"},
    "price": {"type": "double"},
    "size": {"type": "float", "fields": {"exact": {"type": "keyword"}}},
    "blob": {"type": "object", "enabled": False},
}


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ({"excludes": ["secret"]}, "would erase"),
        ({"includes": ["text"]}, "would erase"),
        ({"enabled": False}, "_source disabled"),
    ],
)
def test_an_index_without_its_whole_source_is_refused(shelf, run_cli, source, words):
    shelf.create(2, _source=source)
    with shelf.untouched():
        result = run_cli("reindex", shelf.name, "--url", shelf.url)
    assert result.exit_code == 1
    assert words in result.stderr


def test_stored_nested_joined_and_copied_values_still_match(shelf):
    fields = {
        "note": {"type": "keyword", "store": True, "copy_to": "everything"},
        "everything": {"type": "keyword"},
        "parts": {"type": "nested", "properties": {"name": {"type": "keyword"}}},
        "family": {"type": "join", "relations": {"parent": "child"}},
    }
    shelf.create(fields=fields, settings={"number_of_shards": 2})
    shelf.put("p", article(note="n", parts=[{"name": "x"}, {"name": "y"}], family="parent"))
    shelf.put("c", article(family={"name": "child", "parent": "p"}), routing="p")
    assert shelf.reindex().written == 2
    assert shelf.get("p", stored_fields="note")["fields"] == {"note": ["n"]}
    assert shelf.count({"term": {"everything": "n"}}) == 1
    assert shelf.count({"nested": {"path": "parts", "query": {"term": {"parts.name": "y"}}}}) == 1
    assert shelf.count({"has_child": {"type": "child", "query": {"match_all": {}}}}) == 1


@pytest.mark.parametrize(
    "fields",
    [
        '"code": 1.10',
        '"code": [7, 12345678.5]',
        '"code": -0',
        '"size": 1.10',
        '"price": 0.12345678901234567890123',
        '"blob": {"a": [1e400]}',
    ],
)
def test_a_number_that_an_update_would_alter_gets_the_byte_exact_write(shelf, fields):
    original = f'{{{fields},  "text": "{TEXT} caf\\u00e9"'
    shelf.create(fields=NUMBER_FIELDS).put("a", original + "}")
    report = shelf.reindex()
    assert (report.written, report.byte_exact) == (1, 1)
    assert shelf.raw("a").startswith(original)
    assert shelf.count({"term": {"keywords": "heat pump"}}) == 1
    assert es_kw.remove(shelf.client, shelf.name).byte_exact == 1
    assert shelf.raw("a") == original + "}"


def test_a_number_that_keeps_its_value_and_terms_gets_the_normal_update(shelf):
    huge = "123456789012345678901234567890"
    shelf.create(fields=NUMBER_FIELDS)
    numbers = f'"price": [1.10, 12345678.5, 1e-05], "code": [1.5, {huge}], "blob": {{"a": 2.50}}'
    shelf.put("a", f'{{{numbers}, "text": "{TEXT}"}}')
    before = json.loads(shelf.raw("a"))
    assert shelf.reindex().byte_exact == 0
    assert without_ours(json.loads(shelf.raw("a"))) == before
    assert shelf.count({"term": {"code": "1.5"}}) == shelf.count({"term": {"code": huge}}) == 1


def test_an_update_runs_no_pipeline_again(shelf, counting_pipeline):
    pipelines = {"default_pipeline": counting_pipeline, "final_pipeline": counting_pipeline}
    shelf.create(1, settings=pipelines)
    assert shelf.reindex().written == 1
    assert shelf.source("0")["runs"] == 2


def test_the_byte_exact_write_skips_the_default_pipeline(shelf, counting_pipeline):
    shelf.create(fields=NUMBER_FIELDS, settings={"default_pipeline": counting_pipeline})
    shelf.put("a", f'{{"code": 1.10, "text": "{TEXT}"}}', pipeline="_none")
    assert shelf.reindex().byte_exact == 1
    assert "runs" not in shelf.source("a")


def test_with_a_final_pipeline_such_a_document_is_named_and_left(shelf, counting_pipeline, run_cli):
    shelf.create(1, fields=NUMBER_FIELDS).put("odd", f'{{"code": 1.10, "text": "{TEXT}"}}')
    shelf.configure({"final_pipeline": counting_pipeline})
    result = run_cli("reindex", shelf.name, "--url", shelf.url)
    assert result.exit_code == 1
    assert all(words in result.stderr for words in ("'odd'", "1.10", "final pipeline"))
    assert (shelf.get("odd")["_version"], shelf.get("0")["_version"]) == (1, 2)


def test_under_field_level_security_no_source_is_written_back(new_shelf, proxy):
    # Such a user sees part of each source, and the cluster refuses every update.
    def refuse_updates(request):
        if is_bulk(request) and actions_in(request)[0][0] == "update":
            return with_items_refused(request, lambda _: True, 400, "security_exception")
        return None

    new_shelf.create(fields=NUMBER_FIELDS).put("a", f'{{"code": 1.10, "text": "{TEXT}"}}')
    proxy.hook = refuse_updates
    assert new_shelf.reindex(proxy).failed == 1
    assert new_shelf.get("a")["_version"] == 1


@pytest.mark.parametrize(
    ("field", "settings"),
    [
        ({"type": "semantic_text"}, {}),
        ({"type": "dense_vector"}, {}),
        ({"type": "knn_vector"}, {"index.knn.derived_source.enabled": "true"}),
        ({"type": "text"}, {"index.mapping.source.mode": "SYNTHETIC"}),
        ({"type": "text"}, {"index.mode": "logsdb"}),
    ],
)
def test_a_source_that_the_cluster_rebuilds_is_updated_but_never_written_back(field, settings):
    index = Index("news", {"properties": {"a": {"properties": {"b": field}}}}, settings)
    index.check_updatable()
    assert index.whole_write_hazard()
    assert not Index("news", {"properties": {"a": {"type": "text"}}}, {}).whole_write_hazard()


@pytest.mark.parametrize(
    "settings", [{"index.mode": "time_series"}, {"index.disable_sequence_numbers": "true"}]
)
def test_elasticsearch_indices_that_take_no_updates_are_refused(settings):
    with pytest.raises(EsKwError, match="update"):
        Index("metrics", {}, settings).check_updatable()


@pytest.mark.opensearch
def test_a_derived_source_that_sorts_the_keys_is_not_rewritten_for_ever(new_shelf):
    stored = {"type": "text", "store": True}
    settings = {"derived_source.enabled": True}
    new_shelf.create(3, fields={"title": stored, "text": stored}, settings=settings)
    assert new_shelf.reindex().written == 3
    new_shelf.call("POST", "_flush")
    rescan = new_shelf.reindex(query={"match_all": {}})
    assert (rescan.unchanged, rescan.written) == (3, 0)
    assert new_shelf.count({"query_string": {"query": "es*"}}) == 0


@pytest.mark.parametrize("query", ["es*", "*kw*", "/.*0002.*/", "eskw0002~", ">zz"])
def test_a_query_that_names_no_field_never_matches_the_packed_field(shelf, query):
    shelf.create(3).put("essex", article(title="Essex"))
    before = shelf.count({"query_string": {"query": query}})
    shelf.reindex()
    assert shelf.count({"query_string": {"query": query}}) == before <= 1


def test_no_action_names_its_index(new_shelf, proxy):
    # rest.action.multi.allow_explicit_index=false refuses those that do.
    assert new_shelf.create(2).reindex(proxy).written == 2
    assert not any(b'"_index"' in one.body for one in proxy.requests)


@pytest.mark.parametrize(("created_by", "refused"), [("8521000", True), ("8525000", False)])
def test_copy_to_into_semantic_text_of_the_first_format_is_refused(created_by, refused):
    fields = {"text": {"type": "text", "copy_to": ["sense"]}, "sense": {"type": "semantic_text"}}
    index = Index("news", {"properties": fields}, {"index.version.created": created_by})
    with pytest.raises(EsKwError, match="semantic_text") if refused else nullcontext():
        index.check_updatable()


def test_a_concurrent_edit_is_read_again_and_a_concurrent_delete_stays(shelf, proxy):
    def meddle():
        shelf.put("0", article(3, edited=True))
        shelf.update("1", {"text": text_on("coal mine")})
        shelf.call("DELETE", "_doc", "2")

    shelf.create(4)
    proxy.hook = before_first(is_write, meddle)
    report = shelf.reindex(proxy)
    assert (report.ok, report.written, report.conflicts, report.deleted) == (True, 3, 2, 1)
    assert shelf.source("0")["edited"]
    shelf.assert_current(3)


def test_a_document_that_changes_before_every_write_is_named(new_shelf, proxy):
    def meddle(request):
        if is_write(request):
            new_shelf.put("0", article())

    new_shelf.create(2)
    proxy.hook = meddle
    assert [failure.id for failure in new_shelf.reindex(proxy).failures] == ["0"]
    assert new_shelf.reindex().written == 1


def test_one_id_under_two_routings_is_two_documents(shelf):
    shelf.create(settings={"number_of_shards": 2}, _routing={"required": True})
    for number, routing in enumerate("abcd"):
        shelf.put(f"{routing}/ ?#😀", article(number), routing=routing)
        shelf.put("same", article(number), routing=routing)
    assert shelf.reindex(versioning="internal").ok
    shelf.assert_current(6)


def test_through_an_alias_each_document_is_written_to_its_own_index(shelf):
    shelf.sibling("a").create(aliases={shelf.name: {}}).put("same", article(0))
    shelf.sibling("b").create(aliases={shelf.name: {"is_write_index": True}}).put(
        "same", article(1)
    )
    assert shelf.reindex().written == 2
    shelf.assert_current(2)


def test_a_filtered_alias_limits_the_writes_and_has_its_own_cursor(shelf):
    tenants = {f"{shelf.name}-{one}": {"filter": {"term": {"tenant": one}}} for one in "ab"}
    shelf.create(fields={"tenant": {"type": "keyword"}}, aliases=tenants)
    shelf.load({one: article(tenant=one) for one in "ab"})
    assert shelf.sibling("a").reindex().written == 1
    assert "keywords" not in shelf.source("b")
    assert shelf.sibling("b").reindex().written == 1


def test_a_routed_alias_reaches_only_its_shard(shelf):
    alias = shelf.sibling("routed")
    shelf.create(20, settings={"number_of_shards": 2}, aliases={alias.name: {"routing": "x"}})
    assert 0 < alias.reindex().written == len(alias.hits()) < 20


@pytest.mark.parametrize("recreate", [False, True])
def test_an_index_that_was_deleted_after_the_read_is_not_written(shelf, proxy, recreate):
    def read_then_replace(request):
        page = request.forward()
        shelf.call("DELETE")
        if recreate:
            shelf.create().put("0", article(1))
        return page

    shelf.create(1)
    proxy.hook = once(is_page, read_then_replace)
    assert shelf.name in shelf.reindex(proxy).refused
    assert shelf.sources() == {"0": article(1)} if recreate else not shelf.exists()


@pytest.mark.parametrize("block", ["write", "read_only_allow_delete"])
def test_a_blocked_index_is_refused_and_a_block_is_never_retried(shelf, proxy, block):
    shelf.create(2).configure({f"index.blocks.{block}": True})
    with shelf.untouched(), pytest.raises(EsKwError, match=f"blocks.{block}"):
        shelf.reindex()
    shelf.configure({f"index.blocks.{block}": None})
    proxy.hook = before_first(is_write, lambda: shelf.configure({f"index.blocks.{block}": True}))
    assert "cluster_block_exception" in shelf.reindex(proxy).refused[shelf.name]
    assert sum(map(is_write, proxy.requests)) == 1
    shelf.configure({f"index.blocks.{block}": None})
    assert shelf.reindex().written == 2


def test_a_blocked_index_with_nothing_to_do_is_no_error(shelf):
    shelf.create(1).reindex()
    shelf.configure({"blocks.write": True})
    assert shelf.reindex().ok


@pytest.mark.opensearch
def test_a_closed_or_append_only_index_is_refused_and_the_others_go_on(shelf):
    alias = {shelf.name: {}}
    closed = shelf.sibling("closed").create(1, aliases=alias)
    closed.call("POST", "_close")
    log = shelf.sibling("log").create(aliases=alias, settings={"append_only.enabled": True})
    usual = shelf.sibling("usual").create(2, aliases=alias)
    report = shelf.reindex()
    assert "closed" in report.refused[closed.name]
    assert "append-only" in report.refused[log.name]
    assert not report.ok
    usual.assert_current(2)


@pytest.mark.parametrize("dynamic", ["strict", "true", "false"])
def test_the_fields_are_mapped_before_the_first_write(shelf, dynamic):
    shelf.create(1, dynamic=dynamic).reindex()
    assert shelf.mapping()["dynamic"] == dynamic
    assert shelf.mapping()["properties"]["keywords"]["type"] == "keyword"
    assert shelf.count({"term": {"keywords": "heat pump"}}) == 1


def test_values_that_were_stored_before_they_were_mapped_get_indexed(shelf):
    shelf.create(2).reindex()
    copy = shelf.sibling("copy").create(dynamic=False).load(shelf.sources())
    assert copy.reindex().written == 2
    assert copy.count({"term": {"keywords": "heat pump"}}) == 1


def test_an_index_at_its_field_limit_is_refused(shelf):
    shelf.create(1, settings={"mapping.total_fields.limit": 2})
    with shelf.untouched(), pytest.raises(EsKwError, match="total fields"):
        shelf.reindex()


def test_the_applications_own_meta_is_kept(shelf):
    shelf.create(1, _meta={"schema": {"version": 7}}).reindex()
    es_kw.remove(shelf.client, shelf.name)
    assert shelf.mapping()["_meta"]["schema"] == {"version": 7}


def test_a_key_too_long_to_index_is_left_out(shelf, monkeypatch):
    keywords = [Keyword(key, key, 1.0, 1) for key in ("x" * 40_000, "y" * 257, "heat pump")]
    made = Extraction(keywords, "en", False)
    monkeypatch.setattr(ResolvedSettings, "extract", lambda _, contents: [made] * len(contents))
    shelf.create(1, fields={"keywords": {"type": "keyword", "ignore_above": 256}})
    assert shelf.reindex().ok
    assert shelf.source("0")["keywords"] == ["heat pump"]


def test_a_document_that_breaks_a_newer_mapping_is_named_and_tried_again(shelf):
    shelf.create(2, dynamic=False).put("old", article(year="unknown"))
    shelf.call("PUT", "_mapping", body={"dynamic": "strict"})
    for written in (2, 0):
        report = shelf.reindex()
        assert (report.written, [failure.id for failure in report.failures]) == (written, ["old"])
    assert "year" in report.failures[0].reason
    shelf.call("PUT", "_mapping", body={"properties": {"year": {"type": "keyword"}}})
    report = shelf.reindex()
    assert (report.ok, report.read, report.written) == (True, 1, 1)


def test_the_first_run_says_that_all_field_queries_will_search_the_keywords(shelf):
    [note] = shelf.create(1).reindex().notes
    assert "index.query.default_field" in note
    assert "query" not in shelf.call("GET", "_settings")[shelf.name]["settings"]["index"]
    assert not shelf.reindex().notes


def test_only_the_rejected_items_are_sent_again(shelf, proxy):
    def reject_some(request):
        return with_items_refused(request, {"1", "3"}.__contains__, 429, "rejected_execution")

    shelf.create(5)
    proxy.hook = once(is_write, reject_some)
    assert shelf.reindex(proxy).written == 5
    again = [one for one in proxy.requests if is_write(one)][1]
    assert [parameters["_id"] for _, parameters in actions_in(again)] == ["1", "3"]


def test_lasting_overload_ends_the_run_and_loses_nothing(new_shelf, proxy, impatient):
    new_shelf.create(5)
    proxy.hook = lambda request: error(429, "rejected_execution") if is_bulk(request) else None
    assert "rejected_execution" in new_shelf.reindex(proxy).refused[new_shelf.name]
    assert 1 < sum(map(is_bulk, proxy.requests)) < 20
    assert new_shelf.reindex().written == 5


@pytest.mark.parametrize("status", [413, 400])
def test_a_refused_request_is_halved_down_to_the_document_at_fault(shelf, proxy, status):
    def refuse(request):
        spoiled = b'"_id":"5"' in request.body or len(request.body) > 2000
        reply = Reply(413) if status == 413 else error(400, "illegal_argument_exception")
        return reply if is_bulk(request) and spoiled else None

    shelf.create(12)
    proxy.hook = refuse
    report = shelf.reindex(proxy)
    assert (report.written, [failure.id for failure in report.failures]) == (11, ["5"])


def test_a_write_whose_answer_is_lost_is_not_made_twice(shelf, proxy):
    shelf.create(3)
    proxy.hook = once(is_write, lambda request: request.forward() and DROP)
    assert shelf.reindex(proxy).ok
    assert sorted(shelf.get(id_)["_seq_no"] for id_ in "012") == [3, 4, 5]
