import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from es_kw import facets_from_hits
from es_kw.errors import UsageError
from es_kw.faceting.options import MAX_SIZE, METHODS, SIMILARITIES
from tests.faceting.oracle import as_hit, principal


def connected_hits(seed, prefix="k"):
    """Hits of uneven length over a Zipf vocabulary, each sharing a key with an earlier one."""
    rng = random.Random(seed)
    vocabulary = [f"{prefix}{number}" for number in range(rng.randint(3, 150))]
    odds = [1 / (number + 2) for number in range(len(vocabulary))]
    hits = []
    for _ in range(rng.randint(1, 30)):
        keys = rng.choices(vocabulary, odds, k=rng.randint(1, 12))
        keys += [rng.choice(list(rng.choice(hits)))] if hits else []
        hits.append({key: rng.randint(1, 9) for key in keys})
    return hits


def ranked(hits, **options):
    result = facets_from_hits(list(map(as_hit, hits)), raw=True, size=MAX_SIZE, **options)
    return result.hit_weights, {bucket.key: bucket.score for bucket in result.buckets}


def assert_close(found, expected):
    assert found[0] == pytest.approx(expected[0], abs=1e-7)
    assert found[1] == pytest.approx(expected[1], abs=1e-7)


@pytest.mark.parametrize("similarity", SIMILARITIES)
@pytest.mark.parametrize("seed", range(12))
def test_extanp_equals_the_dense_eigenvector(seed, similarity):
    hits = connected_hits(seed)
    assert_close(ranked(hits, similarity=similarity), principal(hits, similarity))


@pytest.mark.parametrize("method", ["extanp", "anp"])
@pytest.mark.parametrize("seed", range(6))
def test_the_callers_weights_are_the_prior(seed, method):
    hits = connected_hits(seed)
    rng = random.Random(seed)
    weights = [rng.uniform(0.1, 20) for _ in hits]
    expected = principal(hits, "cosine" if method == "extanp" else None, weights)
    assert_close(ranked(hits, method=method, weights=weights), expected)


def test_rank_weights_fall_with_the_logarithm_of_the_rank():
    hits = connected_hits(3)
    weights = [1 / math.log2(rank + 1) for rank in range(1, len(hits) + 1)]
    assert_close(ranked(hits, weights="rank"), principal(hits, weights=weights))


def test_a_long_chain_of_hits_converges():
    # Its top eigenvalues lie so close that power iteration needs thousands of steps.
    hits = [{f"k{at}": 1, f"k{at + 1}": 1, f"own{at}": 1 + at % 2} for at in range(80)]
    assert_close(ranked(hits), principal(hits))


def test_unconnected_groups_are_solved_apart_and_weighed_by_their_hits():
    groups = [connected_hits(1, "a"), [{"lone": 3, "alone": 1}], connected_hits(2, "b")]
    hits = [hit for group in groups for hit in group]
    hit_weights, scores = [], {}
    for group in groups:
        of_hits, of_keys = principal(group)
        hit_weights += [weight * len(group) / len(hits) for weight in of_hits]
        scores |= {key: score * len(group) / len(hits) for key, score in of_keys.items()}
    assert_close(ranked(hits), (hit_weights, scores))


def test_baselines_are_sums_over_the_hits():
    hits = [{"flu": 3, "plan": 1}, {"flu": 1, "virus": 5}, {"flu": 1, "plan": 1}]
    assert ranked(hits, method="tf")[1] == {"flu": 5, "virus": 5, "plan": 2}
    assert ranked(hits, method="df")[1] == {"flu": 3, "plan": 2, "virus": 1}
    assert ranked(hits, method="tfidf")[1] == pytest.approx(
        {"virus": 5 * math.log(3), "plan": 2 * math.log(1.5), "flu": 0}
    )


def test_hit_weights_keep_their_rank_past_hits_without_keywords():
    hits = [{}, as_hit({"a": 1, "b": 2}), as_hit({}), as_hit({"a": 1}), as_hit({"c": 1})]
    result = facets_from_hits(hits, weights=[1, 1, 1, 1, 0])
    first, second = principal([{"a": 1, "b": 2}, {"a": 1}])[0]
    assert result.hit_weights == pytest.approx([0, first, 0, second, 0])


@pytest.mark.parametrize(
    "weights", [[1], [1, 2, 3], [1, -1], [0, 0], [1, math.nan], [1, math.inf], ["a", "b"], 3, "x"]
)
def test_bad_weights_are_refused(weights):
    with pytest.raises(UsageError, match="weights"):
        facets_from_hits([as_hit("ab"), as_hit("bc")], weights=weights)


any_hits = st.lists(
    st.dictionaries(st.sampled_from("abcdefghijklmnop"), st.integers(1, 10**6), max_size=6),
    max_size=12,
)


@settings(max_examples=60)
@given(any_hits, st.sampled_from(METHODS), st.randoms(use_true_random=False))
def test_scores_are_sorted_and_ignore_the_order_of_the_hits(hits, method, rng):
    _, scores = ranked(hits, method=method)
    assert scores.keys() == set().union(*hits)
    assert list(scores.values()) == pytest.approx(sorted(scores.values(), reverse=True))
    assert ranked(rng.sample(hits, len(hits)), method=method)[1] == pytest.approx(scores, abs=1e-6)
