"""Which values are ours to replace, and when a document is current."""

import pytest

import es_kw
from es_kw import options, stored
from es_kw.errors import EsKwError
from es_kw.index.versioning import PIPELINE
from es_kw.options import REVISION
from tests.connector.shelf import article, forbidding, without_ours

KEYWORD = {"type": "keyword"}


@pytest.mark.parametrize(
    ("mapping", "values"),
    [
        ({"fields": {"keywords": KEYWORD}}, {"keywords": ["my own"]}),
        ({"fields": {"keywords_packed": KEYWORD}}, {"keywords_packed": "my own"}),
        ({}, {"keywords": "mapped as text"}),
        ({"dynamic": False}, {"keywords": ["only in the source"]}),
        ({"dynamic": False}, {"keywords.tag": "under a dotted key"}),
        ({"fields": {"keywords": KEYWORD, "tag": KEYWORD | {"copy_to": "keywords"}}}, {}),
        ({"fields": {"keywords": KEYWORD | {"copy_to": "text"}}}, {}),
        ({"fields": {"keywords": KEYWORD | {"ignore_above": 10}}}, {}),
    ],
)
def test_a_target_that_is_the_users_own_is_refused(shelf, mapping, values):
    shelf.create(12, **mapping).put("last", article(**values))
    with shelf.untouched(), pytest.raises(EsKwError, match="--target"):
        shelf.reindex()
    assert shelf.reindex(target="topics").written == 13
    assert shelf.source("last").items() >= values.items()


def test_a_target_that_the_user_mapped_for_us_is_taken(shelf):
    prepared = KEYWORD | {"eager_global_ordinals": True}
    shelf.create(fields={"keywords": prepared}).put("a", article(keywords=[]))
    assert shelf.reindex().written == 1
    assert shelf.mapping()["properties"]["keywords"] == prepared


def test_values_stay_ours_when_the_application_replaces_meta(shelf):
    shelf.create(3).reindex()
    shelf.call("PUT", "_mapping", body={"_meta": {"schema": 2}})
    shelf.put("new", article())
    assert shelf.reindex().written == 1
    assert shelf.mapping()["_meta"].keys() == {"schema", "es_kw"}


def test_values_stay_ours_in_a_copy_of_the_index(shelf):
    shelf.create(3).reindex()
    copy = shelf.sibling("copy").create(fields=shelf.mapping()["properties"]).load(shelf.sources())
    report = copy.reindex()
    assert (report.unchanged, report.written) == (3, 0)


def test_documents_sent_again_with_our_fields_old_missing_or_half_there_are_mended(shelf):
    shelf.create(1).reindex()
    done = shelf.source("0")
    shelf.load(
        {
            "old": done | article(1),
            "missing": without_ours(done),
            "keys only": without_ours(done) | {"keywords": done["keywords"]},
            "packed only": without_ours(done) | {"keywords_packed": done["keywords_packed"]},
            "keys edited": done | {"keywords": [*done["keywords"], "extra"]},
            "packed cut": done | {"keywords_packed": done["keywords_packed"][:40]},
            "whole": done,
        }
    )
    report = shelf.reindex()
    assert (report.written, report.unchanged) == (6, 1)
    shelf.assert_current(8)


def test_emptied_text_clears_the_keywords(shelf):
    shelf.create(1).reindex()
    shelf.update("0", {"title": None, "text": ""})
    assert shelf.reindex().empty == 1
    assert shelf.source("0")["keywords"] == []


def test_a_new_revision_redoes_the_documents_unasked(new_shelf, monkeypatch):
    new_shelf.create(2).reindex()
    monkeypatch.setattr(options, "REVISION", REVISION + 1)
    assert new_shelf.reindex().written == 2


@pytest.mark.parametrize("newer", [("REVISION", REVISION + 1), ("PREFIX", "eskw0003")])
def test_an_older_release_never_overwrites_a_newer_ones_keywords(shelf, newer, monkeypatch):
    shelf.create(1).reindex()
    with monkeypatch.context() as patch:
        patch.setattr(stored, *newer)
        _, packed = stored.pack([], "hash", prefix=stored.PREFIX)
    shelf.update("0", {"text": "Something else.", "keywords_packed": packed})
    with shelf.untouched():
        [failure] = shelf.reindex().failures
    assert "Upgrade es-kw" in failure.reason


def test_a_pattern_skips_an_index_without_the_fields_and_says_so(shelf):
    shelf.sibling("news").create(2)
    metrics = shelf.sibling("metrics")
    metrics.put("a", {"load": 1})
    shelf.sibling("empty").call("PUT")
    with metrics.untouched():
        report = es_kw.reindex(shelf.client, f"{shelf.name}-*", ["text"])
    assert (report.written, list(report.refused)) == (2, [metrics.name])


def test_a_question_about_one_index_comes_before_a_write_to_any(shelf, proxy):
    shelf.sibling("a").create(1, aliases={shelf.name: {}})
    shelf.sibling("b").create(1, aliases={shelf.name: {}}).put("0", article())
    proxy.hook = forbidding(PIPELINE)
    with shelf.untouched(), pytest.raises(EsKwError, match="--versioning"):
        shelf.reindex(proxy)


def test_the_applications_field_with_the_name_from_format_1_is_left_alone(shelf):
    shelf.create(fields={"keywords_meta": KEYWORD}).put("a", article(keywords_meta="my own"))
    assert shelf.reindex().written == 1
    assert shelf.source("a")["keywords_meta"] == "my own"
    es_kw.remove(shelf.client, shelf.name)
    assert shelf.source("a") == article(keywords_meta="my own")


@pytest.mark.parametrize("way", ["same version", "update", "update under a final pipeline"])
def test_a_target_inside_an_object_harms_no_neighbour(shelf, way):
    documents = {
        "object": article(metadata={"page": 3, "tags": ["a"]}),
        "absent": article(),
        "null": article(metadata=None),
        "dotted": article(**{"metadata.page": 4}),
        "list": article(metadata=[{"page": 1}, {"page": 2}]),
    }
    shelf.create().load(documents)
    if way.endswith("pipeline"):
        shelf.client.json("PUT", f"/_ingest/pipeline/{shelf.name}", {"processors": []})
        shelf.configure({"final_pipeline": shelf.name})
    versioning = None if way == "same version" else "internal"
    report = shelf.reindex(target="metadata.keywords", versioning=versioning)
    assert (report.written, [failure.id for failure in report.failures]) == (4, ["list"])
    assert shelf.count({"term": {"metadata.keywords": "heat pump"}}) == 4
    assert shelf.source("object")["metadata"].items() >= documents["object"]["metadata"].items()
    actions = [{"_source": source} for source in documents.values()]
    arriving = [action["_source"] for action in es_kw.enrich(shelf.client, shelf.name, actions)]
    assert arriving == [shelf.source(id_) for id_ in documents]
    assert es_kw.remove(shelf.client, shelf.name).written == 4
    emptied = {id_: documents[id_] | {"metadata": {}} for id_ in ("absent", "null", "dotted")}
    assert shelf.sources() == documents | emptied


def test_a_target_inside_a_nested_object_is_refused(shelf):
    shelf.create(1, fields={"metadata": {"type": "nested"}})
    with shelf.untouched(), pytest.raises(EsKwError, match="not an ordinary object"):
        shelf.reindex(target="metadata.keywords")
