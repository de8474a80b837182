import math
import random

import numpy as np
import pytest

import es_kw
from es_kw.keywords.chi_square import chi_square
from tests.keywords.oracle import Paper

NOUNS = [f"{a}{b}{c}ton" for a in "bcdfghlmnprt" for b in "aeiou" for c in "lmnrs"]


def random_sentences(seed):
    """Text with subjects, so that phrases recur and terms cluster."""
    chance = random.Random(seed)
    nouns = chance.sample(NOUNS, chance.choice([6, 100, 300]))
    runs = [chance.choices(nouns, k=chance.choice([1] * 12 + [2, 3, 5])) for _ in range(200)]
    subjects = [chance.sample(runs, 12) for _ in range(chance.randint(1, 12))]
    sentences = [
        chance.choices(chance.choice(subjects), k=chance.randint(1, 8))
        for _ in range(chance.randint(1, 90))
    ]
    # Two synonyms: they never meet, and they keep the same company.
    shared = chance.sample(sentences, len(sentences) * (seed % 2) // 6)
    return sentences + [[*runs, [word]] for runs in shared for word in ("oak", "elm")]


def as_text(sentences):
    return " ".join("The " + " and the ".join(map(" ".join, runs)) + "." for runs in sentences)


@pytest.mark.parametrize("seed", range(25))
def test_scores_equal_the_formulas(seed):
    sentences = random_sentences(seed)
    paper = Paper(sentences)
    for method in ("chi2", "keygraph", "tf"):
        found = es_kw.extract(as_text(sentences), method=method, top=1000, lang="en")
        expected = {term: getattr(paper, method)(term) for term in paper.counts}
        assert {k.key: k.score for k in found} == pytest.approx(expected, abs=1e-7)
        assert {k.key: k.count for k in found} == paper.counts
        assert found == sorted(found, key=lambda k: (-k.score, -k.count))


def test_the_random_texts_use_phrases_and_both_clusterings():
    papers = [Paper(random_sentences(seed)) for seed in range(25)]
    assert any(" " in term for paper in papers for term in paper.frequent)
    assert any(len(paper.by_similarity) < len(paper.frequent) for paper in papers)
    assert any(len(paper.clusters) < len(paper.by_similarity) for paper in papers)
    assert all(len(paper.clusters) > 1 for paper in papers if len(paper.frequent) > 1)


@pytest.mark.parametrize(
    ("row", "in_full", "less_largest"),
    [
        ([3, 2, 7, 4, 3, 27, 7, 6, 27, 3], 141.27, 74.70),
        ([0, 7, 1, 0, 2, 0, 1, 0, 0, 1], 27.30, 7.00),
        ([8, 12, 2, 4, 1, 4, 6, 5, 2, 3], 13.13, 6.67),
        ([3, 6, 2, 2, 3, 0, 2, 2, 0, 2], 8.25, 4.36),
    ],
)
def test_equation_one_on_the_papers_tables(row, in_full, less_largest):
    frequencies = np.array([79, 59, 53, 51, 44, 41, 41, 39, 34, 33])
    found = chi_square(np.array(row, float), sum(row), frequencies / frequencies.sum(), -1)
    assert found == pytest.approx((in_full, less_largest), abs=0.005)


def test_tfidf_counts_the_documents_given():
    documents = [random_sentences(seed) for seed in range(6)]
    papers = list(map(Paper, documents))
    results = es_kw.extract_many(map(as_text, documents), method="tfidf", top=1000, lang="en")
    for paper, found in zip(papers, results, strict=True):
        expected = {
            term: count * (math.log(6 / sum(term in other.counts for other in papers)) + 1)
            for term, count in paper.counts.items()
        }
        assert {k.key: k.score for k in found} == pytest.approx(expected)


def test_ties_go_to_the_more_frequent_and_then_the_earlier():
    found = es_kw.extract("Oak, elm, fir, elm", method="chi2")
    assert [(k.key, k.score) for k in found] == [("elm", 0), ("oak", 0), ("fir", 0)]


def test_inflections_count_as_one_term_and_show_as_a_word():
    [keyword] = es_kw.extract("It connects. They connected. We connected.", method="tf")
    assert (keyword.key, keyword.count) == ("connected", 3)


def test_japanese_terms_are_the_independent_words():
    found = es_kw.extract("彼はとても速い電車に乗っている。", method="tf")
    assert [k.key for k in found] == ["とても", "速い", "電車", "乗る"]
