import pytest
from hypothesis import given
from hypothesis import strategies as st

import es_kw
from es_kw.keywords.keys import current_keys, key_of
from es_kw.languages import morphology
from tests.texts import keys

# A language, a key, and spellings that share it.
SPELLINGS = [
    ("en", "command line tool", ["command-line tools", "commandline tool", "COMMAND LINE TOOLS"]),
    ("en", "dataset", ["data set", "data-sets", "datasets"]),
    ("en", "nonlinear filter", ["non-linear filters"]),
    ("en", "x-ray", ["X ray", "X-rays"]),
    ("en", "color television", ["colour televisions"]),
    ("en", "tokenizer", ["tokenisers"]),
    ("en", "facade", ["façades"]),
    ("en", "uk economy", ["U.K. economy", "UK economy"]),
    ("en", "alga", ["algae"]),
    ("en", "rocky mountains", ["Rocky Mountains"]),
    ("en", "swiss franc", ["Swiss francs"]),
    ("en", "treasury bill", ["Treasury bills", "treasury bills"]),
    ("en", "united states", ["United States", "UNITED STATES"]),
    ("de", "straße", ["Strasse", "Straßen"]),
    ("de", "prozess", ["Prozeß"]),
    ("de", "klimapolitik", ["Klima-Politik"]),
    ("de", "neuronale netz", ["neuronales Netz", "neuronalen Netzen"]),
    ("es", "examen", ["exámenes"]),
    ("es", "información", ["informacion"]),
    ("fr", "cœur", ["coeur", "coeurs"]),
    ("ja", "癌", ["がん"]),
]


@pytest.mark.parametrize(("lang", "key", "spellings"), SPELLINGS)
def test_spellings_share_a_key(lang, key, spellings):
    assert {key_of(spelling, lang) for spelling in (key, *spellings)} == {key}


@pytest.mark.parametrize(("key", "spellings"), [row[1:] for row in SPELLINGS if row[0] == "en"])
def test_a_document_gives_the_same_key(key, spellings):
    for spelling in spellings:
        assert keys(f"We wrote about the {spelling} and about it.", lang="en")[0] == key


@pytest.mark.parametrize(
    ("lang", "one", "other"),
    [
        ("en", "blackbird", "black bird"),
        ("en", "résumé", "resume"),
        ("en", "Salesforce", "sales force"),
        ("de", "Masse", "Maße"),
        ("es", "año", "ano"),
        ("fr", "maïs", "mais"),
    ],
)
def test_other_words_keep_their_own_keys(lang, one, other):
    assert key_of(one, lang) != key_of(other, lang)


@pytest.mark.parametrize("method", ["blend", "tf"])
def test_a_document_lists_a_key_once(method):
    text = "It is a data set. " * 3 + "It is a dataset. " * 3
    assert keys(text, method=method).count("dataset") == 1


@given(st.text("aeinost -'.&1Aé", max_size=20))
def test_any_phrase_has_a_key_in_lower_case(phrase):
    assert key_of(phrase) == key_of(phrase).lower().strip()


@pytest.mark.parametrize(
    ("lang", "old", "text"),
    [
        ("en", "e-mail", "It is an e-mail."),
        ("en", "real-time system", "It is a real-time system."),
        ("en", "labour market", "It is the labour market."),
        ("en", "u.s. economy", "It is the U.S. economy."),
        ("en", "rolling stones", "It is by the Rolling Stones."),
        ("en", "wale", "Wales is there."),
        ("es", "exámen", "Son los exámenes."),
    ],
)
def test_a_key_of_revision_1_leads_to_todays(lang, old, text):
    assert keys(text, lang=lang)[0] in current_keys(old, lang)


@pytest.mark.parametrize(
    ("key", "spelling"),
    [
        ("rate of interest", "rates of interest"),
        ("réseau social", "réseaux sociaux"),
        ("labor market", "labour markets"),
        ("us dollar", "u.s. dollar"),
        ("email", "e-mail"),
        ("nonlinear filter", "non-linear filter"),
    ],
)
def test_a_key_leads_back_to_its_spellings(key, spelling):
    found = morphology.inflections(key, None)
    assert found[0] == key
    assert spelling in found


def test_an_unspaced_text_is_cut_into_its_shortest_words():
    assert morphology.segment("東京都知事", None) == ["東京", "都", "知事"]
    assert es_kw.extract("東京都知事")[0].key == "東京都知事"
