import pytest

import es_kw
from es_kw.curation.rules import Rules
from tests.faceting.indices import document


def reasons(result):
    return {one.key: one.reason for one in result.explanations}


@pytest.mark.parametrize("options", [{}, {"raw": True}, {"size": 1, "selected": ["subsidy"]}])
def test_explaining_changes_nothing_and_agrees_with_the_facets(client, energy, options):
    plain = es_kw.facets(client, energy, "energy", **options)
    result = es_kw.facets(client, energy, "energy", explain=True, **options)
    assert result.buckets == plain.buckets
    assert "explanations" not in plain.to_dict()
    offered = [one["key"] for one in result.to_dict()["explanations"] if one["offered"]]
    assert offered == [one.key for one in plain.buckets]
    assert len(result.explanations) > len(offered)


@pytest.mark.parametrize(
    ("key", "words"),
    [
        ("Tides", "adds nothing to 'tide'"),
        ("harbour", "A click keeps 6 of 12"),
        ("bulletin", "Nearly all"),
        ("people", "commonest words"),
        ("monday", "names a time"),
        ("own3", "Only one"),
        ("zebra", "None of the top 12"),
        ("crane", "A rule blocks it"),
        ("oil spill", "blocked phrase"),
        ("port", "merges it into 'harbour'"),
    ],
)
def test_each_kind_of_refusal_has_its_reason(key, words):
    kinds = [
        ["harbour", "crane"],
        ["port", "people"],
        ["barrage", "monday"],
        ["oil spill", "tides"],
    ]
    hits = [{"_source": document([*kinds[n % 4], "bulletin", f"own{n}"])} for n in range(12)]
    rules = Rules(block=("crane",), merge=(("harbour", "port"),))
    result = es_kw.facets_from_hits(hits, "tide", rules=rules, block=["oil"], explain=[key])
    assert words in reasons(result)[key.lower()]


def test_the_command_explains_the_keys_named(run_cli, server, energy):
    result = run_cli("facets", energy, "energy", "--explain", "Zebra", "--url", server.url)
    assert "zebra  no       None of the top 50 hits" in result.stdout
    assert run_cli("facets", energy, "heat", "pump", "--url", server.url).exit_code == 2
