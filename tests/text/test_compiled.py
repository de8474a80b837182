"""The kernels give the same keywords as plain Python."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import es_kw
from tests.texts import ARTICLE, BY_LANGUAGE

ODD_TEXTS = [
    "",
    "I",
    "type 2",
    "Vélo pour enfant",
    "The Boeing 737, vitamin A and Parkinson's disease. See Fig. 2, C++, .NET and U.S. e-mails'",
    "Write to first.last+tag@example.org about the #tide in the New York Times",
    "# Ferns\n\n> A powerful set of ferns.\n\n```\nx = 1\n```",
    f"{BY_LANGUAGE['en']} {BY_LANGUAGE['de']}",
    "Город строит новую линию метро.",
    "ジョン・レノンのCD・",
]
RUNS = [
    {"top": 12},
    {"method": "chi2"},
    {"protected_phrases": ["New York", "New York Times", "#tide"], "stop_words": ["cable"]},
]


def keywords():
    texts = [ARTICLE, *BY_LANGUAGE.values(), *ODD_TEXTS]
    found = [one for options in RUNS for one in es_kw.extract_many(texts, **options)]
    return [[[k.key, k.label, k.count, k.score] for k in one] for one in found]


def assert_same_in_another_process(**environment):
    program = f"import json, {__name__} as tests; print(json.dumps(tests.keywords()))"
    printed = subprocess.check_output(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", program],
        env=os.environ | environment,
        cwd=Path(__file__).parents[2],
    )
    # Python keeps more digits than compiled code does between two single-precision steps.
    expected = [[[*k[:3], pytest.approx(k[3], rel=1e-4)] for k in one] for one in keywords()]
    assert json.loads(printed) == expected


def test_plain_python_gives_the_same_keywords():
    assert_same_in_another_process(NUMBA_DISABLE_JIT="1")
