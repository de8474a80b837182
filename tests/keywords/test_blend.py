import hashlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import es_kw
from es_kw.errors import TooLargeError, UsageError
from es_kw.keywords import network
from es_kw.keywords.extractor import Extractor, extractor_for
from es_kw.keywords.signal_names import SIGNAL_COUNT
from es_kw.keywords.types import MAX_DOCUMENT_CHARS, Document
from es_kw.markup.reading import visible_text
from es_kw.options import METHODS, REVISION, Options
from es_kw.text import analysis
from tests.texts import ARTICLE, BY_LANGUAGE, keys


def test_the_subject_comes_first_and_scores_fall():
    found = es_kw.extract(ARTICLE, title="Tidal turbines")
    assert found[0].key == "tidal turbine"
    assert len(found) == 10
    assert all(1 > a.score >= b.score > 0 for a, b in pairwise(found))


def test_the_title_lifts_its_phrase():
    def place(title):
        return keys(ARTICLE, title=title, top=50).index("power grid")

    assert place("The power grid") < place("")


def test_a_longer_list_starts_with_the_shorter_one():
    assert es_kw.extract(ARTICLE, top=20)[:5] == es_kw.extract(ARTICLE, top=5)


def test_past_the_tenth_place_come_the_nouns_of_the_best_phrases():
    assert "cable" not in keys(ARTICLE)
    assert "cable" in keys(ARTICLE, top=20)


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("The gas boiler broke. We sold the gas boiler.", "gas boiler", ["gas", "boiler"]),
        ("Use a fuel pump. Fuel pumps cost money.", "fuel pump", ["fuel", "cost money"]),
        ("The crane lifts heavy beams.", "heavy beam", ["crane lifts heavy beam"]),
        ("They met President Nelson Mandela. Mandela spoke.", "nelson mandela", ["mandela"]),
        ("It wrote to the Food and Drug Administration.", "food and drug administration", []),
        ("On Monday the mill shipped 40 tonnes of flour.", "flour", ["monday", "tonne"]),
        ("Shops are full on Black Friday.", "black friday", []),
        ("The rate of return fell. Rates of return vary.", "rate of return", ["rate", "return"]),
    ],
)
def test_no_fragment_or_near_duplicate(text, wanted, unwanted):
    found = keys(text)
    assert wanted in found
    assert not {*unwanted} & {*found}


@pytest.mark.parametrize("pair", [("e-mail", "email"), ("web site", "website"), ("U.S.", "US")])
def test_two_spellings_give_one_keyword(pair):
    assert len(keys("It is in the {} and in the {} too.".format(*pair))) == 1


def test_a_bare_list_of_nouns_still_has_keywords():
    assert "kayak" in " ".join(keys("kayak canoe paddle river helmet rope tent stove map boot axe"))


def test_the_network_equals_its_matrix_form():
    chance = np.random.default_rng(0)
    inputs = chance.normal(size=SIGNAL_COUNT).astype(np.float32)
    for model in network.fitted_weights():
        hidden = np.maximum(inputs @ model[: network.BIAS_ROW] + model[network.BIAS_ROW], 0)
        found = network.forward(inputs, model, np.empty(network.UNITS, np.float32))
        assert found == pytest.approx(hidden @ model[network.OUTPUT_ROW], abs=1e-3)


ODD_PIECES = "C++ U.S. l' 's -- @ :// <p> </b> & ・ ﾞ İ ß ㍿ 温泉 を . \n"
PIECES = [*ARTICLE.split()[:40], *ODD_PIECES.split(" ")]
ANY_TEXT = st.lists(
    st.sampled_from(PIECES) | st.just(" ") | st.text(st.characters(), max_size=4), max_size=40
).map("".join)


@pytest.mark.parametrize("method", METHODS)
@given(text=ANY_TEXT)
def test_any_text_gives_distinct_keys_whose_labels_occur_in_it(method, text):
    found = es_kw.extract(text, method=method, top=20)
    visible = " ".join(visible_text(text).split())
    assert len({k.key for k in found}) == len(found)
    for keyword in found:
        assert keyword.key == keyword.key.lower().strip() != ""
        assert keyword.label in visible
        assert keyword.count >= 1


@given(texts=st.lists(ANY_TEXT | st.sampled_from([ARTICLE, *BY_LANGUAGE.values()]), max_size=6))
def test_the_batch_changes_nothing(texts):
    assert list(es_kw.extract_many(texts)) == [es_kw.extract(text) for text in texts]


def test_forgetting_the_vocabulary_changes_nothing(monkeypatch):
    monkeypatch.setattr(analysis, "_MOST_WORDS_REMEMBERED", 10)
    forgetful = Extractor(Options())
    for text in [ARTICLE, *BY_LANGUAGE.values(), ARTICLE]:
        assert forgetful.run([Document("", [text])])[0].keywords == es_kw.extract(text)


def test_more_new_words_than_the_tables_start_with():
    noise = ", ".join(f"q{number}x" for number in range(150_000))
    found = Extractor(Options()).run([Document("Tidal turbines", [noise, ARTICLE])])
    assert found[0].keywords[0].key == "tidal turbine"


def test_ties_fall_the_same_way_under_any_hash_seed():
    text = "Plum, pear, quince, fig, lime, mango, guava, melon, peach, cherry, lemon and papaya."
    program = f"import es_kw; print(es_kw.extract({text!r}))"
    for seed in ("1", "2"):
        environment = os.environ | {"PYTHONHASHSEED": seed}
        printed = subprocess.check_output(
            [sys.executable, "-c", program], env=environment, text=True
        )
        assert printed == f"{es_kw.extract(text)}\n"


def test_threads_share_an_extractor():
    texts = [f"{text} w{n}x" for n in range(200) for text in (BY_LANGUAGE["ja"], ARTICLE)]
    with ThreadPoolExecutor(8) as threads:
        found = list(threads.map(es_kw.extract, texts))
    assert found == list(es_kw.extract_many(texts))


def test_extract_many_is_lazy():
    endless = ({"title": "Tides", "text": f"Tide table {n}"} for n in count())
    assert len(list(islice(es_kw.extract_many(endless), 3))) == 3


def test_a_million_characters():
    [first, *_] = es_kw.extract("The sluice gate is rusty. Divers paint the sluice gate. " * 20_000)
    assert (first.key, first.count) == ("sluice gate", 40_000)


def test_past_the_limit_extract_refuses_and_the_connector_reads_the_start():
    text = "The sluice gate." + " " * MAX_DOCUMENT_CHARS + "The lock keeper."
    with pytest.raises(TooLargeError, match="12,000,000"):
        es_kw.extract(text)
    [found] = extractor_for(Options()).run([Document("", [text])])
    assert found.truncated
    assert [k.key for k in found.keywords] == ["sluice gate"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: es_kw.extract(b"bytes"), "must be a string"),
        (lambda: es_kw.extract("x", method="yake"), "blend, chi2, tf, tfidf, keygraph"),
        (lambda: es_kw.extract("x", top=0), "top must be"),
        (lambda: es_kw.extract("x", lang="xx"), "Unknown language"),
        (lambda: es_kw.extract("x", stop_words="the"), "list of strings"),
        (lambda: es_kw.extract_many("one text"), "call extract"),
        (lambda: list(es_kw.extract_many([{"body": "x"}])), "'body'"),
    ],
)
def test_wrong_use_is_explained(call, message):
    with pytest.raises(UsageError, match=message):
        call()


def test_other_keywords_need_another_revision():
    """Stored keywords are redone only if the revision rises. Raise it, then update the digest."""
    found = [keys(text, top=20) for text in (ARTICLE, *BY_LANGUAGE.values())]
    digest = hashlib.sha256(repr(found).encode() + network.fitted_weights().tobytes())
    assert (REVISION, digest.hexdigest()[:12]) == (2, "ea62f0955211")
