import subprocess
import sys

import numpy as np
import pytest
from nltk.stem import PorterStemmer, SnowballStemmer

import es_kw
from es_kw.keywords.extractor import extractor_for
from es_kw.keywords.types import Document
from es_kw.languages import words
from es_kw.languages.lookup import lexicon_for
from es_kw.languages.tables import DATA, pack_strings, pack_traits, read_strings, read_traits
from es_kw.options import Options
from tests.texts import BY_LANGUAGE, keys

SUBJECTS = {
    "en": "heat pump",
    "ja": "太陽光発電",
    "fr": "réseau social",
    "de": "wärmepumpe",
    "es": "bomba de calor",
    "pt": "eleição",
    "it": "pompa di calore",
    "nl": "warmtepomp",
}


def extraction(text, **options):
    return extractor_for(Options(**options)).run([Document("", [text])])[0]


@pytest.mark.parametrize("lang", BY_LANGUAGE)
def test_the_language_is_recognised_and_its_plural_undone(lang):
    found = extraction(BY_LANGUAGE[lang])
    assert found.language == lang
    subject = found.keywords[0]
    assert (subject.key, subject.count) == (SUBJECTS[lang], 2)
    assert extraction(BY_LANGUAGE[lang], lang=lang) == found


@pytest.mark.parametrize(
    "text",
    [
        "เมืองนี้กำลังสร้างรถไฟฟ้าสายใหม่",
        "העיר בונה קו רכבת תחתית חדש.",
        "این شهر در حال ساخت یک خط جدید مترو است.",
        "Thành phố đang xây dựng một tuyến tàu điện ngầm mới.",
        "Linn ehitab uut metrooliini, mis peab olema valmis ning seda saab kasutada ka öösel.",
        "Горад будуе новую лінію метро, але яна будзе гатовая толькі ў наступным годзе.",
    ],
)
def test_another_language_gives_no_keywords(text):
    found = extraction(text)
    assert (found.language, found.keywords) == (None, [])


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("東京都知事選挙", "ja"),
        ("Lampe mit Schirm", "de"),
        ("Vélo pour enfant", "fr"),
        ("Fiets met zijwieltjes", "nl"),
        ("Bicicletta con rotelle", "it"),
        ("Kubernetes", "en"),
        ("Rio de Janeiro hotels", "en"),
        ("Net 12 mln vs 15 mln\nRevs 337 mln vs 315 mln\nTax 2 mln vs 3 mln", "en"),
        ("The word 地铁 means subway, and Москва has a famous one.", "en"),
    ],
)
def test_short_and_odd_texts(text, lang):
    found = extraction(text)
    assert found.language == lang
    assert found.keywords


@pytest.mark.parametrize("lang", ["fr", "de", "es", "pt", "it", "nl"])
def test_each_sentence_is_read_in_its_own_language(lang):
    text = f"{BY_LANGUAGE['en']}\n\n{BY_LANGUAGE[lang]}"
    assert {"heat pump", SUBJECTS[lang]} <= {*keys(text, top=20)}


def test_a_sentence_in_a_missing_language_gives_no_keywords():
    other = "Thành phố đang xây dựng một tuyến tàu điện ngầm mới cho người dân của các quận."
    assert {*keys(f"{BY_LANGUAGE['en'] * 2} {other}")} == {*keys(BY_LANGUAGE["en"] * 2)}


@pytest.mark.parametrize(
    ("lang", "text", "key"),
    [
        ("es", "Se habla de la energía nuclear.", "energía nuclear"),
        ("es", "Se habla del empleo.", "empleo"),
        ("it", "Si parla dello stato sociale.", "stato sociale"),
        ("fr", "Il a été question de l'été.", "été"),
        ("pt", "Fala-se muito sobre a energia solar.", "energia solar"),
    ],
)
def test_no_noun_or_adjective_is_lost_as_a_stop_word_or_a_verb(lang, text, key):
    assert key in keys(text, lang=lang)


def test_a_table_is_read_by_the_names_of_its_columns():
    rows = [words.traits_row(kind=words.PRONOUN, zipf=61, noun=7)]
    table = pack_traits(rows)
    table["traits"] = table["traits"][::-1]
    table["trait_names"] = pack_strings(words.TRAIT_NAMES[::-1])
    assert read_traits(table).tolist() == rows


def test_naming_the_languages_loads_neither_numpy_nor_a_segmenter():
    program = """if True:
        import sys, es_kw.languages.morphology, es_kw.options
        es_kw.options.Options().fingerprint()
        sys.exit(" ".join({"numpy", "numba", "sudachipy"} & {*sys.modules}) or None)"""
    subprocess.run([sys.executable, "-c", program], check=True)


def common_words(lang):
    with np.load(DATA / f"{lang}.npz") as table:
        known = read_strings(table["words"])
    lexicon = lexicon_for(lang)
    return [w for w in known if w.isalpha() and lexicon.zipf(w) >= 3.5 and lexicon.form(w) == w]


def test_english_stems_equal_nltks():
    stem = PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM).stem
    assert [word for word in common_words("en") if lexicon_for("en").stem(word) != stem(word)] == []


@pytest.mark.parametrize(
    ("lang", "name"),
    [
        ("fr", "french"),
        ("de", "german"),
        ("es", "spanish"),
        ("pt", "portuguese"),
        ("it", "italian"),
        ("nl", "dutch"),
    ],
)
def test_other_stems_equal_nltks_but_for_snowballs_later_revisions(lang, name):
    stem, common = SnowballStemmer(name).stem, common_words(lang)
    assert sum(lexicon_for(lang).stem(word) == stem(word) for word in common) > 0.93 * len(common)


@pytest.mark.parametrize("times", [2, 30, 1000])
@pytest.mark.parametrize(
    "text", ["The sluice gate is rusty. Divers paint it.", "The quokka is near a billabong."]
)
def test_repeating_rare_words_does_not_make_a_text_foreign(text, times):
    assert es_kw.extract(f"{text} " * times)
