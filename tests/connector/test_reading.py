"""Each way in which reading an index can pass a document over."""

import pytest

import es_kw
from es_kw.errors import EsKwError
from es_kw.index import reader, state
from es_kw.index.cluster import Cluster
from es_kw.index.indices import describe
from es_kw.index.reader import Span, pages
from es_kw.index.state import STATE_INDEX
from tests.connector.shelf import (
    article,
    before_first,
    error,
    forbidding,
    is_bulk,
    is_page,
    is_write,
    once,
    text_on,
    with_items_refused,
)
from tests.proxy import DROP, Proxy, Reply


@pytest.mark.parametrize("size", [1, 2, 7])
def test_pages_over_shards_that_share_sequence_numbers_skip_nothing(shelf, size):
    shelf.create(40, settings={"number_of_shards": 3}).call("POST", "_refresh")
    cluster = Cluster(shelf.client)
    [index] = describe(cluster, shelf.name)
    ids = [hit.id for hits in pages(cluster, Span(index), {}, size=size) for hit in hits]
    assert sorted(ids, key=int) == [str(number) for number in range(40)]


def test_no_search_context_is_opened_so_a_lost_page_is_asked_for_again(shelf, proxy):
    shelf.create(30, settings={"max_result_window": 4})
    proxy.hook = once(is_page, lambda request: request.forward() and DROP)
    assert shelf.reindex(proxy).written == 30
    assert not any(word in one.target for one in proxy.requests for word in ("scroll", "_pit"))


@pytest.mark.parametrize(
    "damage", [{"timed_out": True}, {"_shards": {"total": 1, "successful": 0, "failed": 0}}]
)
def test_a_partial_page_is_never_taken_for_the_whole(new_shelf, proxy, impatient, damage):
    def partial(request):
        if is_page(request):
            return Reply(200, request.forward().json() | damage | {"hits": {"hits": []}})
        return None

    new_shelf.create(3)
    proxy.hook = partial
    assert "would be missed" in new_shelf.reindex(proxy).refused[new_shelf.name]
    proxy.hook = once(is_page, partial)
    assert new_shelf.reindex(proxy).written == 3


def test_an_unassigned_shard_is_an_error(shelf, impatient):
    settings = {"number_of_shards": 2, "routing.allocation.total_shards_per_node": 1}
    body = {"settings": settings, "mappings": {"properties": {"text": {"type": "text"}}}}
    shelf.call("PUT", body=body, wait_for_active_shards=0)
    with pytest.raises(EsKwError, match="no active primary"):
        shelf.reindex()
    assert "keywords" not in shelf.mapping()["properties"]


def test_a_primary_that_goes_missing_later_is_named(new_shelf, proxy, impatient):
    def without_shard_1(request):
        if "_stats" not in request.path:
            return None
        answer = request.forward().json()
        del answer["indices"][new_shelf.name]["shards"]["1"]
        return Reply(200, answer)

    new_shelf.create(4, settings={"number_of_shards": 2}).reindex()
    proxy.hook = without_shard_1
    assert "shard 1" in new_shelf.reindex(proxy).refused[new_shelf.name]


TEXT = text_on("heat pump")
PARTS = {"parts": {"type": "nested", "properties": {"body": {"type": "text"}}}}


@pytest.mark.parametrize(
    ("fields", "field", "source"),
    [
        (PARTS, "parts.body", {"parts": [{"body": None}, {"body": [7, [TEXT]]}]}),
        ({"a.b.c": {"type": "text"}}, "a.b.c", {"a.b": [{"c": TEXT}], "a": {"b.c": True}}),
        ({"k": {"type": "keyword", "fields": {"en": {"type": "text"}}}}, "k.en", {"k": TEXT}),
        ({"body": {"type": "alias", "path": "text"}}, "body", {"text": TEXT}),
        ({"k": {"type": "keyword", "copy_to": "text"}}, "text", {"k": TEXT}),
    ],
    ids=["nested", "dotted", "multi-field", "alias", "copy_to"],
)
def test_text_is_found_wherever_the_mapping_puts_it(shelf, fields, field, source):
    shelf.create(fields=fields).put("a", source)
    shelf.reindex(fields=[field])
    assert shelf.has_key("a", "heat pump")


@pytest.mark.parametrize(
    "source",
    [
        '{/* why */ "code": 1.10, // "x\n "text": "TEXT http://a/*b*/"} // end',
        '\ufeff{"code": 1.10, "text": "TEXT"}',
        '{"code": 1.10, "text": "TEXT \\ud83d \\\\ud800 \\ud83d\\ude00"}',
        '{\r\n  "code": 1.10,\r\n  "text": "TEXT"\r\n}\r\n',
    ],
    ids=["comments", "byte order mark", "half a surrogate pair", "pretty"],
)
def test_a_source_that_is_not_quite_json_is_enriched_and_keeps_its_values(shelf, source):
    def text():
        return shelf.client.request("GET", f"/{shelf.name}/_source/a", params={"_source": "text"})

    shelf.create(2, fields={"code": {"type": "keyword"}}).put("a", source.replace("TEXT", TEXT))
    before = text()
    assert shelf.reindex().written == 3
    assert text() == before
    assert shelf.count({"term": {"code": "1.10"}}) == 1
    assert shelf.count({"term": {"keywords": "heat pump"}}) == 2


@pytest.mark.parametrize("field", ["text", "blob"])
@pytest.mark.parametrize("scripts", ["allowed", "forbidden"])
def test_large_documents_after_small_ones_never_fill_a_page(
    new_shelf, proxy, monkeypatch, field, scripts
):
    def measure_answers(request):
        if scripts == "forbidden" and b"script_fields" in request.body:
            return error(400, "illegal_argument_exception", "cannot execute [inline] scripts")
        answer = request.forward()
        sizes.append(len(answer.body) if is_page(request) else 0)
        return answer

    monkeypatch.setattr(reader, "PAGE_BYTES", 45_000)
    new_shelf.create(150, fields={"blob": {"type": "binary"}})
    large = "QUJD" * 2500 if field == "blob" else "pump " * 2000
    new_shelf.load({f"large-{n}": article(n) | {field: large} for n in range(30)})
    proxy.hook, sizes = measure_answers, []
    assert new_shelf.reindex(proxy).written == 180
    assert max(sizes) < 60_000


@pytest.fixture
def rewriting_pipeline(shelf):
    """Hides every other document from searches, and renames a field in the hits."""
    only_even = {"filter_query": {"query": {"term": {"even": True}}}}
    rename = {"rename_field": {"field": "author", "target_field": "by", "ignore_missing": True}}
    body = {"request_processors": [only_even], "response_processors": [rename]}
    shelf.client.json("PUT", f"/_search/pipeline/{shelf.name}", body)
    return {"index.search.default_pipeline": shelf.name}


@pytest.mark.opensearch
@pytest.mark.parametrize("set_during_the_run", [False, True])
def test_a_default_search_pipeline_hides_and_rewrites_nothing(
    shelf, proxy, rewriting_pipeline, set_during_the_run
):
    documents = {str(n): article(n, author="desk", even=n % 2 == 0) for n in range(6)}
    shelf.create(fields={"author": {"type": "keyword"}}).load(documents)
    if set_during_the_run:
        proxy.hook = before_first(is_page, lambda: shelf.configure(rewriting_pipeline))
    else:
        shelf.configure(rewriting_pipeline)
    assert shelf.reindex(proxy).written == 6
    assert es_kw.status(shelf.client, shelf.name).enriched == 6
    assert es_kw.remove(shelf.client, shelf.name).written == 6
    assert {id_: shelf.source(id_) for id_ in documents} == documents


@pytest.mark.parametrize("depth", [150, 990])
@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":', "}")])
def test_a_very_deep_document_fails_alone(new_shelf, depth, opening, closing):
    deep = f'{{"text": "{TEXT}", "blob": {{"a": {opening * depth}1{closing * depth}}}}}'
    new_shelf.create(2, fields={"blob": {"type": "object", "enabled": False}}).put("deep", deep)
    new_shelf.put("after", article())
    new_shelf.call("POST", "_refresh")
    assert len(new_shelf.reindex(dry_run=True).samples) >= 3
    report = new_shelf.reindex()
    assert (report.written, [failure.id for failure in report.failures]) == (3, ["deep"])
    assert "levels deep" in report.failures[0].reason
    found = es_kw.status(new_shelf.client, new_shelf.name)
    assert (found.enriched, found.failed) == (3, 1)


def test_a_text_query_reaches_into_a_nested_field(shelf):
    shelf.create(fields=PARTS).put("pump", {"parts": [{"body": TEXT}]})
    shelf.put("other", {"parts": [{"body": text_on("coal mine")}]})
    assert shelf.reindex(fields=["parts.body"], query="pump").written == 1
    assert shelf.has_key("pump", "heat pump")


@pytest.mark.parametrize(
    ("status", "kind"),
    [(500, "node_disconnected_exception"), (404, "search_phase_execution_exception")],
)
def test_a_search_that_loses_its_node_or_its_shard_is_waited_out(new_shelf, proxy, status, kind):
    proxy.hook = once(is_page, lambda _: error(status, kind))
    assert new_shelf.create(3).reindex(proxy).written == 3


def test_a_serverless_cluster_gets_a_state_index_without_shard_settings(new_shelf, monkeypatch):
    def serverless(request):
        is_creation = request.path == f"/{new_shelf.name}-state"
        refused = is_creation and b"number_of_shards" in request.body
        return error(400, "illegal_argument_exception") if refused else None

    monkeypatch.setattr(state, "STATE_INDEX", f"{new_shelf.name}-state")
    with Proxy(new_shelf.url, serverless) as proxy:
        assert new_shelf.create(2).reindex(proxy).written == 2
        assert new_shelf.reindex(proxy).read == 0


def test_a_write_between_checkpoint_and_refresh_is_not_missed(shelf, proxy):
    def refresh_then_write(request):
        answer = request.forward()
        shelf.put("late", article())
        return answer

    shelf.create(1).reindex()
    shelf.put("early", article())
    proxy.hook = once(lambda request: "_refresh" in request.path, refresh_then_write)
    shelf.reindex(proxy)
    shelf.assert_current(3)


@pytest.mark.opensearch
def test_segment_replication_is_read_from_the_primary(shelf, proxy):
    shelf.create(3, settings={"replication.type": "SEGMENT", "number_of_replicas": 1})
    assert shelf.reindex(proxy).written == 3
    asked = {one.params["preference"] for one in proxy.requests if is_page(one)}
    assert asked == {"_shards:0|_primary"}


def test_skipping_our_own_writes_never_skips_one_among_them(shelf, proxy):
    shelf.create(120)
    second_bulk = iter([False, True])
    proxy.hook = before_first(
        lambda request: is_write(request) and next(second_bulk, False),
        lambda: shelf.put("between", article()),
    )
    assert shelf.reindex(proxy).written == 121
    assert shelf.reindex().read == 0


def test_a_document_that_moves_ahead_of_the_reader_is_done_in_the_same_run(shelf, proxy):
    def move():
        shelf.put("1", article(2))
        shelf.call("POST", "_refresh")

    shelf.create(3)
    proxy.hook = before_first(is_page, move)
    shelf.reindex(proxy)
    shelf.assert_current(3)


@pytest.mark.slow
def test_a_restored_snapshot_does_not_keep_the_cursor(local_server, new_shelf):
    shelf = type(new_shelf)(local_server.url, new_shelf.name).create(2)
    shelf.reindex()
    shelf.put("unseen", article())
    repository = f"/_snapshot/{shelf.name}"
    location = {"location": str(local_server.repo_path / shelf.name)}
    wait = {"wait_for_completion": True}
    shelf.client.json("PUT", repository, {"type": "fs", "settings": location})
    shelf.client.json("PUT", f"{repository}/one", {"indices": shelf.name}, params=wait)
    shelf.reindex()
    shelf.call("POST", "_close")
    shelf.client.json("POST", f"{repository}/one/_restore", params=wait)
    shelf.load({f"new-{number}": article(number) for number in range(5)})
    shelf.reindex()
    shelf.assert_current(8)


def test_a_recreated_index_does_not_keep_the_cursor(shelf):
    shelf.create(2).reindex()
    shelf.call("DELETE")
    assert shelf.create(6).reindex().written == 6


def test_an_asynchronous_translog_is_waited_for_and_our_writes_are_read_back(shelf):
    shelf.create(3, settings={"translog.durability": "async", "translog.sync_interval": "400ms"})
    report = shelf.reindex()
    assert (report.ok, report.written, report.read) == (True, 3, 6)
    assert shelf.reindex().read == 0


@pytest.mark.parametrize("withheld", ["_stats", "_refresh", "_search_shards"])
def test_without_a_privilege_it_falls_back_to_scan_and_hash(shelf, proxy, withheld):
    alias = shelf.sibling("alias")
    only_public = {alias.name: {"filter": {"bool": {"must_not": {"ids": {"values": ["0"]}}}}}}
    shelf.create(30, settings={"number_of_shards": 3}, aliases=only_public).call("POST", "_refresh")
    proxy.hook = forbidding(withheld)
    report = alias.reindex(proxy)
    assert (report.ok, report.written) == (True, 29)
    assert any("Every document is read" in note for note in report.notes)
    shelf.update("1", {"text": text_on("coal mine")})
    shelf.call("POST", "_refresh")
    report = alias.reindex(proxy)
    assert (report.written, report.unchanged) == (1, 28)
    alias.assert_current(29)


def test_a_partial_update_of_the_text_is_seen_and_of_anything_else_is_not_rewritten(shelf):
    shelf.create(2).reindex()
    shelf.update("0", {"text": text_on("coal mine")})
    shelf.update("1", {"views": 1})
    report = shelf.reindex()
    assert (report.written, report.unchanged) == (1, 1)
    shelf.assert_current(2)


def test_losing_the_state_costs_only_a_rescan(shelf, monkeypatch):
    monkeypatch.setattr(state, "STATE_INDEX", f"{shelf.name}-state")
    shelf.create(4).reindex()
    shelf.sibling("state").call("DELETE")
    with shelf.untouched():
        assert shelf.reindex().unchanged == 4
    assert shelf.reindex().read == 0


def test_a_state_index_that_may_not_be_written_is_only_a_note(new_shelf, proxy):
    proxy.hook = forbidding(STATE_INDEX)
    report = new_shelf.create(4).reindex(proxy)
    assert (report.ok, report.written, report.read) == (True, 4, 4)
    assert any("read everything again" in note for note in report.notes)


def test_a_cursor_is_saved_together_with_the_failures_that_it_passes(new_shelf, proxy):
    def refuse_one(request):
        if is_bulk(request):
            return with_items_refused(request, "7".__eq__, 400, "mapper_parsing_exception")
        return None

    new_shelf.create(120)
    proxy.hook = refuse_one
    assert new_shelf.reindex(proxy).failed == 1
    saved = [one.json() for one in proxy.requests if b'"seq_no"' in one.body]
    assert len(saved) >= 3
    assert all([id_ for id_, _ in cursor["failures"]] == ["7"] for cursor in saved)


def test_more_failures_than_can_be_named_are_all_counted_and_retried(new_shelf, proxy, monkeypatch):
    def refuse_all(request):
        return with_items_refused(request, bool, 400, "failed") if is_bulk(request) else None

    monkeypatch.setattr(state, "MAX_FAILURES", 3)
    new_shelf.create(10)
    proxy.hook = refuse_all
    for _ in range(2):
        report = new_shelf.reindex(proxy)
        assert (report.failed, len(report.failures)) == (10, 3)
    report = new_shelf.reindex()
    assert (report.ok, report.written) == (True, 10)
