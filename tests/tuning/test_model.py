"""A model in a file, and in a cluster."""

import pickle
import random

import numpy as np
import pytest
from distributed import LocalCluster
from msgspec.structs import replace

import es_kw
from es_kw.connector.enricher import Enricher
from es_kw.errors import EsKwError, StoredFormatError
from es_kw.index import models
from es_kw.index.state import MODELS_INDEX
from es_kw.options import Options
from es_kw.settings import Settings, recorded_settings
from es_kw.tagging.model import Model
from tests.connector.shelf import Shelf, until
from tests.tuning.recipes import posts

SUSHI = {"text": "I had onions with the miso and some nori."}
TAG = "japanese cuisine"


def test_the_hash_follows_the_content_and_not_the_path(model, tmp_path):
    model.save(tmp_path / "a")
    assert es_kw.extract(**SUSHI, model=tmp_path / "a") == es_kw.extract(**SUSHI, model=model)
    first = Options(model=str(tmp_path / "a")).fingerprint()
    assert first == Options(model=model).fingerprint() != Options().fingerprint()
    replace(model, closed=True).save(tmp_path / "a")
    assert Options(model=tmp_path / "a").fingerprint() != first


def test_any_cut_or_changed_byte_is_noticed(model):
    chance, content = random.Random(0), model.content
    for _ in range(100):
        at = chance.randrange(20, len(content))
        changed = content[:at] + bytes([content[at] ^ 0xFF]) + content[at + 1 :]
        for damaged in (content[:at], changed):
            with pytest.raises(StoredFormatError, match="damaged"):
                Model.from_content(damaged, "It")


def test_other_files_are_refused_by_cause(model):
    links = model.arrays()[2]
    links["tag"][0] = len(model.tags)
    for content, message in [
        (model.content.replace(b"model 1", b"model 2", 1), "Upgrade es-kw"),
        (pickle.dumps({}), "not an es-kw model"),
        (replace(model, links=links.tobytes()).content, "damaged"),
        (replace(model, weights=np.full(384, np.nan, "f4").tobytes()).content, "damaged"),
    ]:
        with pytest.raises(StoredFormatError, match=message):
            Model.from_content(content, "It")


def test_settings_from_before_models_still_read():
    entry = Settings(fields=("text",)).to_meta()
    del entry["options"]["model"]
    assert recorded_settings({"_meta": {"es_kw": {"k": entry}}}) == {
        "k": Settings(fields=("text",))
    }


@pytest.fixture
def own_model(model, server):
    """One that no other test stores."""
    own = replace(model, documents=random.randrange(100, 2**30))
    yield own
    es_kw.connect(server.url).json("DELETE", path_in_cluster(own))


@pytest.fixture
def shelf(server, index_name):
    return Shelf(server.url, index_name).create().load({"1": SUSHI})


def path_in_cluster(model):
    return f"/{MODELS_INDEX}/_doc/{Options(model=model).model.sha256}"


def test_later_commands_get_the_model_from_the_cluster(shelf, own_model):
    shelf.reindex(model=own_model)
    assert shelf.has_key("1", TAG)
    assert len(str(shelf.mapping()["_meta"])) < 1000
    enricher = pickle.loads(pickle.dumps(Enricher.of(shelf.client, shelf.name)))
    assert enricher.resolved.settings.options.model.content == own_model.content
    [enriched] = es_kw.enrich(shelf.client, shelf.name, [SUSHI])
    assert enriched == shelf.source("1")
    with shelf.watching():
        shelf.put("2", SUSHI)
        until(lambda: shelf.has_key("2", TAG), 30)
    assert es_kw.status(shelf.client, shelf.name).to_dict()["settings"]["options"]["model"]
    assert shelf.reindex(model="", yes=True).written == 2
    assert not shelf.has_key("1", TAG)


def test_facets_from_text_do_without_the_model(shelf, own_model):
    shelf.load({str(number): post | {"keywords": None} for number, post in enumerate(posts(30))})
    shelf.reindex(model=own_model, target="auto")
    shelf.call("POST", "_refresh")
    stored, from_text = (
        {bucket.key for bucket in es_kw.facets(shelf.client, shelf.name, "busy", **way).buckets}
        for way in ({"size": 30}, {"size": 30, "from_text": True})
    )
    assert TAG in stored - from_text
    assert from_text


def test_nothing_is_written_with_a_damaged_model(shelf, own_model, tmp_path):
    (tmp_path / "m").write_bytes(own_model.content[:-9])
    with shelf.untouched(), pytest.raises(StoredFormatError, match="damaged"):
        shelf.reindex(model=tmp_path / "m")
    shelf.reindex(model=own_model)
    shelf.put("2", SUSHI)
    shelf.client.json("PUT", path_in_cluster(own_model), {"content": "AAAA"})
    models._remembered.cache_clear()
    with shelf.untouched(), pytest.raises(EsKwError, match=r"damaged.*--model FILE"):
        shelf.reindex()
    assert shelf.reindex(model=own_model).written == 1
    assert shelf.reindex().ok


def test_tune_and_evaluate_read_an_index(shelf, own_model, run_cli, tmp_path):
    docs = [{"text": one["text"], "tags": one["keywords"]} for one in posts(30)]
    shelf.load({str(number): doc for number, doc in enumerate(docs)}).reindex(model=own_model)
    source = [shelf.name, "--url", shelf.url, "--tags-field", "tags"]
    assert "tuned" in run_cli("evaluate", *source).stdout
    assert "from 30 documents" in run_cli("tune", *source, "--out", tmp_path / "m").stdout


@pytest.mark.slow
def test_dask_workers_need_no_file(shelf, own_model):
    shelf.reindex(model=own_model)
    shelf.put("2", SUSHI)
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as dask:
        assert shelf.reindex(scheduler=dask.scheduler_address).written == 1
    assert shelf.has_key("2", TAG)
