import json
import uuid

import pytest

from es_kw.curation.rules import NO_RULES
from es_kw.curation.suggestions import suggestions, template_keys
from es_kw.curation.survey import index_keywords
from es_kw.errors import UsageError
from es_kw.faceting.sample import Sample
from es_kw.stored import Stored
from tests.faceting.indices import TEXT, create, document

FOOTER = ["intended recipient", "sole use", "legal privilege"]
SUBJECTS = [["harbour crane", "dock"], ["wheat", "silo"], ["tram", "depot"], ["cheese", "dairy"]]


def documents():
    for number in range(120):
        keys = [*SUBJECTS[number % 4], f"own{number}", "acme newsletter"]
        keys += FOOTER * (number % 5 == 0)
        keys += ["harbor crane"] * (number % 30 == 1) + ["arm", "arms"] * (number % 40 == 2)
        yield document(keys, day=f"2024-0{1 + number % 4}-28T12:00:00")


@pytest.fixture(scope="module")
def index(client):
    name = f"test-survey-{uuid.uuid4().hex[:8]}"
    fields = {"title": TEXT, "text": TEXT, "day": {"type": "date"}}
    create(client, name, list(documents()), properties=fields, shards=2)
    yield name
    client.request("DELETE", f"/{name}")


def counts(survey):
    return {one.key: one.doc_count for one in survey.keywords}


def test_the_main_keywords_are_subjects_with_exact_counts(client, index):
    found = counts(index_keywords(client, index, size=8))
    assert set(found) == {key for keys in SUBJECTS for key in keys}
    assert (found["wheat"], found["cheese"]) == (30, 30)


def test_a_query_shows_what_stands_out_beside_its_own_words(client, index):
    survey = index_keywords(client, index, "wheat")
    assert (survey.total, survey.documents) == (30, 120)
    assert (survey.keywords[0].key, survey.keywords[0].lift) == ("silo", 4)
    assert not {"wheat", "acme newsletter", "tram"} & counts(survey).keys()


@pytest.mark.parametrize("until", ["2024-03", "2024-03-28", "2024-03-28 12:00"])
def test_a_time_range_includes_its_end(client, index, until):
    found = counts(index_keywords(client, index, since="2024-03", until=until, size=2))
    assert found == {"tram": 30, "depot": 30}


@pytest.mark.parametrize("bad", [{"since": "03/04/2024"}, {"since": "7d", "time_field": "text"}])
def test_a_bad_time_range_is_refused(client, index, bad):
    with pytest.raises(UsageError):
        index_keywords(client, index, **bad)


def test_a_filtered_alias_shows_only_its_own_keys(client, energy):
    survey = index_keywords(client, f"{energy}-a", size=200)
    assert survey.documents == 80
    assert {key for key in counts(survey) if key.startswith("plan")} == {"plana"}


def test_suggestions_go_to_curate_and_are_then_not_made_again(server, index, run_cli):
    def run(command, *arguments, text=None):
        result = run_cli(command, index, *arguments, "--url", server.url, input=text)
        assert result.exit_code == 0, result.output
        return result.stdout

    try:
        run("curate", "--file", "-", text=run("keywords", "--suggest"))
        assert run("curate", "--export").splitlines() == [
            *(f"block: {key}" for key in sorted([*FOOTER, "acme newsletter"])),
            "merge: harbour crane, harbor crane",
        ]
        assert json.loads(run("keywords", "--format", "json"))["suggestions"] == []
    finally:
        run("curate", "--clear")


def test_an_acronym_is_merged_only_with_the_phrase_that_it_stands_beside():
    def stored(*labels):
        return Stored(2, "", [one.lower() for one in labels], [1] * len(labels), list(labels), "en")

    hits = [stored("WTO", "World Trade Organization")] * 3 + [stored("wheat tariff order")] * 3
    hits += [stored("CD")] * 3 + [stored("cheese dairy")] * 3
    sample = Sample(hits)
    [found] = suggestions(sample, template_keys(sample), NO_RULES)
    assert found.rule == "merge: world trade organization, wto"


def test_an_empty_query_says_that_its_sample_is_random(run_cli, server, energy):
    def first_line(query):
        return run_cli("facets", energy, query, "--url", server.url).stdout.splitlines()[0]

    assert first_line("").endswith(" random matches")
    assert "keywords from the top " in first_line("energy")
