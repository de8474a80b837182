import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from es_kw.cli.main import main
from es_kw.errors import UsageError
from es_kw.tuning.evaluation import MissedTag, evaluate
from es_kw.tuning.tagged import clean_tags

# Each text has two nouns, so every method's top two are known.
DOCS = [
    {"id": "a", "text": "The oaks and the elms.", "keywords": ["Oak", "elm"]},
    {"id": "b", "text": "The oak and the fern.", "keywords": ["oaks", "woodland", "botany"]},
    {"id": "c", "text": "The moss and the fern.", "keywords": "Woodlands"},
    {"id": "d", "text": "The yew.", "keywords": [" "]},
]
F1 = (1 + 2 / (2 + 3) + 0) / 3


def test_the_scores_are_means_over_the_tagged_documents():
    found = evaluate(iter(DOCS * 60), top=2)
    assert (found.documents, found.untagged) == (180, 60)
    assert (found.precision, found.recall, found.f1) == pytest.approx((1 / 2, 4 / 9, F1))
    assert {name: scores.f1 for name, scores in found.baselines.items()} == pytest.approx(
        {"tf": F1, "chi2": F1}
    )
    assert [one.id for one in found.worst] == ["c"] * 10
    assert found.most_missed == [MissedTag("woodland", 120, 120), MissedTag("botany", 60, 60)]


def test_a_baseline_is_scored_on_its_own_keywords():
    found = evaluate([{"text": "The heat pump hums. We like heat pumps.", "keywords": "heat pump"}])
    assert (found.recall, found.baselines["tf"].recall) == (1, 0)


def test_a_synonym_finds_its_key():
    docs = [{"text": "The lorry is late.", "keywords": ["truck"]}]
    assert evaluate(docs).recall == 0
    assert evaluate(docs, synonyms=[["truck", "lorry"]]).recall == 1


@given(
    tags=st.lists(st.sampled_from(["oak", "ash tree", "温泉"]), min_size=1),
    separator=st.sampled_from([",", ", ", " ;", ",,", "、", "; ; "]),
)
def test_one_string_gives_the_same_tags_as_a_list(tags, separator):
    assert clean_tags(separator.join(tags)) == clean_tags([None, *tags, ""]) == tags


def test_a_comma_stays_inside_a_listed_tag_or_between_semicolons():
    assert clean_tags("Oak, red; elm") == clean_tags(["Oak, red", "elm"]) == ["Oak, red", "elm"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: evaluate(DOCS[0]), "list of tagged documents"),
        (lambda: evaluate(["text"]), "Document 1: A tagged document"),
        (lambda: evaluate([{"text": "x", "tags": "x"}]), "has tags in 'keywords'"),
        (lambda: evaluate([DOCS[0], {"text": "x", "keywords": [{}]}]), "Document 2: Tags must"),
        (lambda: evaluate(DOCS, method="tfidf"), "tfidf"),
        (lambda: evaluate(DOCS, "model.json"), "Cannot read the model model.json"),
        (lambda: evaluate(DOCS, size=3), "no option 'size'"),
    ],
)
def test_wrong_use_is_explained(call, message):
    with pytest.raises(UsageError, match=message):
        call()


def run(*arguments, input=None, status=0):
    result = CliRunner().invoke(main, ["evaluate", *arguments], input=input, catch_exceptions=False)
    assert result.exit_code == status
    return result.stderr if status else result.stdout


def test_the_command_reads_a_file():
    lines = "\n".join(map(json.dumps, DOCS))
    as_json = run("--jsonl", "-", "--top", "2", "--format", "json", input=lines)
    assert json.loads(as_json) == evaluate(DOCS, top=2).to_dict()
    table = run("--jsonl", "-", "--top", "2", input=lines)
    assert ["blend", "0.500", "0.444", "0.467"] in map(str.split, table.splitlines())
    assert "line 2: not JSON" in run("--jsonl", "-", input="\noak", status=1)


def test_the_command_reads_an_index_as_it_reads_a_file(server, client, index_name):
    mappings = {"properties": {"meta": {"properties": {"tags": {"type": "keyword"}}}}}
    client.request("PUT", f"/{index_name}", {"mappings": mappings})
    for doc in DOCS:
        source = {"body": doc["text"], "meta": {"tags": doc["keywords"]}}
        client.request("PUT", f"/{index_name}/_doc/{doc['id']}?refresh=true", source)
    start = (index_name, "--url", server.url, "--tags-field")
    found = run(*start, "meta.tags", "--top", "2", "--format", "json")
    assert json.loads(found) == evaluate(DOCS, top=2).to_dict()
    assert "has no field 'labels'" in run(*start, "labels", status=2)
    assert "cannot be analysed" in run(*start, "meta.tags", "--field", "meta.tags", status=2)


def test_a_text_field_of_tags_is_not_taken_for_the_text(server, client, index_name):
    source = {"body": "The oak.", "tags": "oak; woodland"}
    client.request("PUT", f"/{index_name}/_doc/1?refresh=true", source)
    found = run(index_name, "--url", server.url, "--tags-field", "tags.keyword", "--format", "json")
    assert json.loads(found)["recall"] == 0.5
