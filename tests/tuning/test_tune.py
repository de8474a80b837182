import json
import os
import random
import subprocess
import sys

import msgspec
import pytest

import es_kw
from es_kw.errors import UsageError
from es_kw.tuning import learner
from es_kw.tuning.tune import tune
from tests.tuning.recipes import posts

TEXT = "We fried an egg in olive oil, and ate it with miso and wasabi near the garden shed."


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(learner, "_SETTINGS", learner._SETTINGS._replace(steps=40))


def labels(text, **options):
    return [keyword.label for keyword in es_kw.extract(text, **options)]


def test_new_documents_get_their_tags_as_the_user_spells_them(model):
    found = {one.label: one for one in es_kw.extract(TEXT, model=model, top=3)}
    assert {label: one.count for label, one in found.items()} == {
        "Eggs": 1,
        "olive-oil": 1,
        "Japanese Cuisine": 0,
    }
    assert found["Eggs"].key == "egg"
    assert "garden shed" in labels(TEXT, model=model)
    assert "olive oil" not in labels(TEXT, model=model)


def test_evaluate_confirms_the_held_out_score(model):
    found = es_kw.evaluate(posts(40, seed=1), model)
    assert found.recall > 0.95 > found.baselines["blend"].recall
    assert model.validation.beats_default
    assert model.validation.after == pytest.approx(found.f1, abs=0.02)


def test_keywords_depend_on_the_document_alone(model):
    docs = [*posts(30, seed=2), {"text": ""}, {"text": "egg " * 5000}]
    together = list(es_kw.extract_many(docs, model=model))
    assert together == [next(es_kw.extract_many([doc], model=model)) for doc in docs]
    assert together[-2] == []
    for found in together:
        assert len({one.key for one in found}) == len(found)
        assert [one.score for one in found] == sorted((one.score for one in found), reverse=True)


def test_word_lists_rule_over_a_model(model):
    assert "olive-oil" not in labels(TEXT, model=model, stop_words=["oil"])
    assert labels(TEXT, model=model, top=1, protected_phrases=["garden shed"]) == ["garden shed"]
    found = es_kw.extract(TEXT, model=model, synonyms=[["ovum", "egg"]])
    assert [one.label for one in found if one.key in ("ovum", "egg")] == ["Eggs"]


def test_tags_that_teach_nothing_leave_the_default_as_it_is(quick):
    docs = [doc | {"keywords": [f"code{number}"]} for number, doc in enumerate(posts(30))]
    useless = tune(docs)
    assert not useless.validation.beats_default
    assert es_kw.extract(TEXT, model=useless) == es_kw.extract(TEXT)


def test_untidy_tags_in_any_order_give_the_same_model(quick):
    chance, clean = random.Random(0), posts(30)
    forms = [", ".join, lambda tags: f" {';'.join(tags)}; ;", lambda tags: ["", *tags[::-1], None]]
    untidy = [doc | {"keywords": chance.choice(forms)(doc["keywords"])} for doc in clean]
    untidy += [{"text": "No tags.", "keywords": ""}, {"text": "None at all."}]
    chance.shuffle(untidy)
    expected = tune(clean)
    assert tune(untidy).content == expected.content
    shouted = tune(doc | {"keywords": [tag.upper() for tag in doc["keywords"]]} for doc in clean)
    assert (shouted.weights, shouted.links) == (expected.weights, expected.links)
    assert [tag.key for tag in shouted.tags] == [tag.key for tag in expected.tags]


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        ("昨日は{}について友人と長い話をしました。", ["温泉", "鉄道", "野球"]),
        ("ትናንት ስለ {} ብዙ ተነጋገርን።", ["ቡና", "ሙዚቃ", "እግር ኳስ"]),  # No profile for Amharic,
        ("ម្សិលមិញយើងនិយាយអំពី{}យ៉ាងយូរ", ["កាហ្វេ", "តន្ត្រី", "បាល់ទាត់"]),  # nor for unspaced Khmer.
    ],
)
def test_any_language(quick, frame, words):
    docs = [{"text": frame.format(word), "keywords": [word, "misc"]} for word in words * 8]
    found = es_kw.extract(frame.format(words[2]), model=tune(docs, closed=True))
    assert [one.label for one in found if one.count] == [words[2]]


def test_a_vocabulary_needs_no_documents():
    terms = {"Hen's Egg": ["egg"], "Soy Paste": ["miso", "doenjang"], "Cabbage": []}
    closed = tune(vocabulary=terms, closed=True)
    assert sorted(labels(TEXT, model=closed)) == ["Hen's Egg", "Soy Paste"]
    found = labels(TEXT, model=tune(vocabulary=terms))
    assert {"Soy Paste", "garden shed"} <= {*found}
    assert "miso" not in found


def test_foreign_terms_are_found_in_english_text():
    menu = tune(vocabulary=["pizza", "pasta", "risotto"], closed=True)
    assert labels("We have ordered two pizzas for the evening.", model=menu) == ["pizza"]


def test_a_closed_vocabulary_overrules_the_documents_tags(quick):
    terms = [["Washoku", "Japanese cuisine"], "Eggs", "Wasabi"]
    found = labels(TEXT, model=tune(posts(40), vocabulary=terms, closed=True))
    assert sorted(found) == ["Eggs", "Wasabi", "Washoku"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tune(posts(5)), "5 of the 5 documents have tags"),
        (lambda: tune([{"text": "a", "tags": ["b"]}]), "Check the field's name"),
        (lambda: tune([{"text": "a", "keywords": "b " * 200}]), "commas or semicolons"),
        (lambda: tune(vocabulary="terms.txt"), "must be a list"),
        (lambda: tune(vocabulary=[" "]), "no terms"),
        (lambda: tune(posts(30), method="tf"), "Leave out `method`"),
        (lambda: es_kw.extract("a", model=3), "or its path"),
    ],
)
def test_wrong_use_is_explained(call, message):
    with pytest.raises(UsageError, match=message):
        call()


def test_the_commands(quick, run_cli, tmp_path):
    lines, out, terms = tmp_path / "posts.jsonl", tmp_path / "m", tmp_path / "terms.csv"
    lines.write_text("".join(json.dumps(doc) + "\n" for doc in posts(40)))
    assert "40 held-out documents" in run_cli("tune", "--jsonl", lines, "--out", out).stdout
    assert "tuned" in run_cli("evaluate", "--jsonl", lines, "--model", out).stdout
    terms.write_text('\ufeff"Oil, Olive",\r\nmiso => Soy Paste\r\n')
    assert run_cli("tune", "--vocabulary", terms, "--closed", "--out", out).exit_code == 0
    assert sorted(labels(TEXT, model=out)) == ["Oil, Olive", "Soy Paste"]
    assert "Soy Paste" in run_cli("extract", "--model", out, input=TEXT).stdout
    terms.write_text("Soy Paste; miso\nOil, Olive\n")
    assert "is unclear" in run_cli("tune", "--vocabulary", terms, "--out", out).stderr


@pytest.mark.slow
def test_uncompiled_code_gives_the_same_keywords(model, tmp_path):
    model.save(tmp_path / "m")
    program = (
        "import es_kw, msgspec, sys;"
        "print(msgspec.json.encode(es_kw.extract(sys.argv[1], model=sys.argv[2])).decode())"
    )
    command = [sys.executable, "-c", program, TEXT, tmp_path / "m"]
    printed = subprocess.check_output(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    assert json.loads(printed) == msgspec.to_builtins(es_kw.extract(TEXT, model=model))
