"""Russian, Chinese, Korean and the general profile."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from es_kw.keywords.keys import key_of
from es_kw.languages import LANGUAGES, lookup, morphology, profile
from es_kw.languages.general import GENERAL
from es_kw.markup.blocks import Block, Role
from es_kw.options import Options
from es_kw.text.analysis import TextAnalysis
from tests.text.test_languages import extraction
from tests.texts import keys

# Each sentence has its key in an inflected form, where the language has one.
SENTENCES = {
    "sv": ("Staden bygger skolor eftersom det inte finns plats för alla.", "skola"),
    "da": ("Kommunen har ikke købt nogen af bilerne, fordi de var meget dyre.", "bil"),
    "no": ("Kommunen har ikke kjøpt noen av bilene, fordi de ble mye dyrere.", "bil"),
    "is": ("Það er ekki pláss fyrir öll börnin í skólanum.", "skóli"),
    "fi": ("Kirjastossa on paljon kirjoja, joita ei voi lainata.", "kirjasto"),
    "hu": ("A gyerekek nem az iskolában, hanem otthon tanulnak.", "iskola"),
    "lt": ("Vaikai šiandien yra ne mokykloje, o namuose.", "mokykla"),
    "lv": ("Bērni šodien nav skolā, jo ir ļoti auksts.", "skola"),
    "tr": ("Şimdi İstanbul'da çok daha fazla okul var.", "istanbul"),
    "hi": ("वे किताबों के साथ स्कूल में हैं।", "किताब"),
    "pl": ("Dzieci nie są dzisiaj w szkole, ponieważ jest bardzo zimno.", "szkoła"),
    "cs": ("Děti dnes nejsou ve škole, protože je velmi chladno.", "škola"),
    "sk": ("Deti dnes nie sú v škole, pretože je veľmi chladno.", "škola"),
    "sl": ("Otroci danes niso v šoli, ker je zelo mrzlo.", "šola"),
    "hr": ("Djeca danas nisu u školi jer je vrlo hladno.", "škola"),
    "uk": ("Діти сьогодні не в школі, бо дуже холодно.", "школа"),
    "bg": ("Децата днес не са в училището, защото е много студено.", "училище"),
    "sr": ("Деца данас нису у школи јер је веома хладно.", "школа"),
    "mk": ("Децата денес не се во училиштето, бидејќи е многу студено.", "училиште"),
    "el": ("Τα παιδιά δεν είναι σήμερα στα σχολεία.", "σχολείο"),
    "ro": ("Copiii nu sunt astăzi în oraşele lor, pentru că este frig.", "oraș"),
    "ca": ("Els nens no són avui a les escoles perquè fa molt de fred.", "escola"),
    "id": ("Anak itu tidak ada di sekolahnya karena sedang sakit.", "sekolah"),
    "ar": ("ذهب الطلاب إلى المدرسة والجامعة في الصباح.", "جامعة"),
    "ru": ("Дети сегодня не в школе, потому что очень холодно.", "школа"),
    "zh": ("这座城市的人工智能很有名。", "人工智能"),
    "ko": ("학생들이 국립중앙박물관을 방문했다.", "국립중앙박물관"),
}


def test_every_general_language_has_a_sentence():
    assert {one.code for one in GENERAL} <= SENTENCES.keys()


@pytest.mark.parametrize("lang", SENTENCES)
def test_one_sentence_gives_its_language_and_a_dictionary_form(lang):
    text, key = SENTENCES[lang]
    found = extraction(text)
    assert found.language == lang
    assert key in [keyword.key for keyword in found.keywords]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Он выступил в Государственной думе.", "Государственная дума"),
        ("Мы говорили о высшем образовании.", "высшее образование"),
        ("Он пришёл из министерства обороны.", "министерство обороны"),
        ("Мы говорили о президентских выборах.", "президентские выборы"),
        ("Он живёт в Соединенных Штатах.", "Соединенные Штаты"),
        ("Это книга об Анне Ахматовой.", "Анна Ахматова"),
        ("Мы говорили с писателем Львом Толстым о Михаиле Булгакове.", "Михаил Булгаков"),
    ],
)
def test_russian_is_in_the_dictionary_form_and_in_agreement(text, label):
    assert (label.lower(), label) in [(one.key, one.label) for one in extraction(text).keywords]
    assert key_of(label) == label.lower()


def test_a_synonym_is_found_in_any_case():
    assert keys("Мы видели машину.", synonyms=[["автомобиль", "машина"]]) == ["автомобиль"]


def test_turkish_keeps_its_two_letters_i_apart():
    assert {"ışık", "izmir"} <= {*keys("Işık ve İzmir için bir şey yok.", lang="tr")}


@pytest.mark.parametrize(
    ("key", "written"),
    [
        ("государственная дума", "государственной думе"),
        ("министерство обороны", "министерства обороны"),
        ("kirjasto", "kirjastossa"),
        ("szkoła", "szkole"),
        ("pompa ciepła", "pompy ciepła"),
        ("جامعة", "الجامعة"),
        ("박물관", "박물관을"),
    ],
)
def test_a_click_finds_inflected_forms_without_being_told_the_language(key, written):
    assert written in morphology.inflections(key, "auto")


@pytest.mark.parametrize(
    ("title", "lang"),
    [
        ("人工智能", "zh"),
        ("人工知能", "ja"),
        ("機器學習", "zh"),
        ("機械学習", "ja"),
        ("北京地铁", "zh"),
        ("株式会社", "ja"),
    ],
)
def test_han_alone_is_judged_by_its_characters(title, lang):
    assert extraction(title).language == lookup.profile_of(title, None).code == lang


def test_traditional_chinese_keeps_its_characters():
    assert "機器學習" in keys("這是關於機器學習的書，我們都喜歡機器學習。")


@pytest.mark.parametrize(("word", "lang"), [("год", "ru"), ("viikko", "fi"), ("去年", "zh")])
def test_dates_are_known(word, lang):
    assert morphology.is_date(word, lang)


def test_without_its_extra_a_language_is_not_read(monkeypatch):
    monkeypatch.setattr(profile, "_can_import", lambda _module: False)
    for lang in ("zh", "ko"):
        found = extraction(SENTENCES[lang][0])
        assert (found.language, found.keywords) == (None, [])
        morphology.load_tables(lang)
    assert morphology.segment("北京地铁", "zh") == ["北京地铁"]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.sampled_from(["ru", "tr", "ar", "zh", "ko"]),
    st.lists(st.sampled_from([*"İıI'-.\0 \n3аЁ́الّ学學한들", " новой ", "школы", "ال"])).map("".join),
)
def test_any_text_gives_whole_keys_and_labels(lang, text):
    for keyword in extraction(text, lang=lang).keywords:
        assert keyword.key.strip() == keyword.key != ""
        assert keyword.label.strip() == keyword.label != ""


@pytest.mark.slow
def test_english_loads_no_other_table():
    program = """if True:
        import sys, es_kw
        from es_kw.languages.lookup import lexicon_for
        from es_kw.text.common_words import all_words
        es_kw.extract("The α-helix was described in Москва, and not in 北京地铁 or 서울. " * 2
            + "A heat pump warms the house and the garden, and it needs little power. " * 9)
        assert lexicon_for.cache_info().currsize == 1 and not all_words.cache_info().currsize
        assert not {"rjieba", "mecab_ko"} & {*sys.modules}"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    "text",
    [
        "Hiriak metro linea berri bat eraikiko du datorren urtean.",  # Basque
        "Tá an chathair ag tógáil líne nua traenach.",  # Irish
        "Rong jõuab jaama alles hilja õhtul.",  # Estonian
        "Цягнік прыбывае на станцыю позна ўвечары.",  # Belarusian
        "Mae'r ddinas yn adeiladu rheilffordd newydd.",  # Welsh
        "Watoto wanacheza mpira katika uwanja wa shule.",  # Swahili
        "Хотын төвд шинэ төмөр зам барьж байна.",  # Mongolian, which has no column
        "Ĉiuj loĝantoj ŝatas la novajn ĝardenojn ĉirkaŭ la urbo.",  # Esperanto, likewise
    ],
)
def test_one_sentence_of_a_missing_language_is_left_alone(text):
    found = extraction(text)
    assert (found.language, found.keywords) == (None, [])


@pytest.mark.parametrize(
    "text",
    [
        "kubectl nginx ldap memcached systemd zookeeper",
        "atorvastatin ezetimibe rhabdomyolysis myalgia hepatotoxicity",
        "Siobhán Ní Dhuibhir, Jüri Õunapuu, Iñaki Etxeberria, Nguyễn Văn Đức",
        "Makita DHP484Z Akku-Schlagbohrschrauber",
        "gnocchi, jalapeño, açaí, tzatziki, phở",
        "õhtul",
    ],
)
def test_jargon_names_and_single_words_keep_their_keywords(text):
    assert keys(text)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.text("abdeghiklnrtuxzõäëŵ", min_size=3, max_size=12), min_size=1, max_size=30))
def test_no_list_of_words_is_taken_for_a_missing_language(words):
    assert extraction(", ".join(words)).language
    assert extraction(" ".join(words).title()).language


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("Polkupyörän takavalo sammui yllättäen.", "fi"),
        ("Tallenna PDF-tiedosto muistitikulle.", "fi"),
        ("Piosenka „Let it be” była bardzo popularna.", "pl"),
        ("Große Straßenschäden", "de"),
    ],
)
def test_rare_words_and_quoted_english_do_not_make_a_text_english(text, lang):
    assert extraction(text).language == lang


def test_a_short_foreign_title_brings_in_no_language():
    text = "Kirjasto on auki myös kesällä, ja sieltä voi lainata paljon kirjoja. " * 3
    title = "Och det är inte jag. "
    analyse = TextAnalysis(Options()).analyse

    def languages(text):
        batch = analyse([[Block(Role.PROSE, text)]])
        return {LANGUAGES[at] for at in batch.tokens["language"][1:-1].tolist()}

    assert languages(text + title) == {"fi"}
    assert languages(text + SENTENCES["sv"][0] + " " + title) == {"fi", "sv"}


@pytest.mark.slow
def test_a_broken_word_loads_no_table_of_another_language():
    program = """if True:
        import es_kw
        from es_kw.languages.lookup import lexicon_for
        es_kw.extract("Kaupungin kirjasto avasi uuden luku- salin, jossa opiskelijat voivat lukea "
            "rauhassa iltaisin ja viikonloppuisin koko talven ajan.")
        assert lexicon_for.cache_info().currsize == 2  # English is always asked."""
    subprocess.run([sys.executable, "-c", program], check=True)
