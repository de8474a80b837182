import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from es_kw.markup.reading import visible_text
from tests.markup.blocks import read

PAGES = [
    "The reservoir fell to a third of its volume over the summer, and the town rationed its water.",
    "New wells were drilled in the north valley, where the aquifer is full and rain soaks in.",
    "Leaks in the mains were mended, which saved a fifth of the supply and much of the cost.",
]
JAPANESE = (
    "町は川沿いの古い浄水場を建て替え、新しいポンプと太陽光パネルを設置する。"
    "停電のときにはリチウムイオン電池が水質センサーを動かし、職員はスマートフォンで数値を確かめる。"
)


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("irri-\ngation", "irrigation"),
        ("irri- gation", "irrigation"),
        ("Irri- \n  gation", "Irrigation"),
        ("IRRI-\nGATION", "IRRIGATION"),
        ("irri\xad\ngation", "irrigation"),
        ("irri\u2010\ngation", "irrigation"),
        ("net-\nwork", "network"),
        ("col-\nor", "color"),
        ("hylo-\nmorphism", "hylomorphism"),
        ("photo-\nvoltaic", "photovoltaic"),
        ("long-\nterm", "long-term"),
        ("well-\nknown", "well-known"),
        ("X-\nray", "X-ray"),
        ("DNA-\nbinding", "DNA-binding"),
        ("Anglo-\nSaxon", "Anglo-Saxon"),
        ("state-of-the-\nart", "state-of-the-art"),
        ("pumps- which", "pumps- which"),
    ],
)
def test_broken_words(broken, whole):
    assert read(f"They wrote about the {broken} here.") == [f"P They wrote about the {whole} here."]


def test_a_language_that_closes_its_compounds():
    text = "Die Wärme-\npumpe wird zwischen Ein- und Ausgang gegen einen Heiz- kessel getauscht."
    assert read(text) == [
        "P Die Wärmepumpe wird zwischen Ein- und Ausgang gegen einen Heizkessel getauscht."
    ]


def test_without_a_lexicon_the_text_is_its_own():
    assert visible_text("zorb- lat or zorblat") == "zorblat or zorblat"
    assert visible_text("zorb-\nlat or zorb-lat") == "zorb-lat or zorb-lat"


@given(st.integers(15, 45))
def test_japanese_wrapped_at_any_width(width):
    wrapped = visible_text("\n".join(textwrap.wrap(JAPANESE, width)))
    assert wrapped.replace("。\n", "。") == JAPANESE


def test_a_japanese_heading_is_not_joined_to_its_text():
    text = "浄水場の建て替え工事についてのお知らせ\n町は計画を発表した。"
    assert visible_text(text) == text


@pytest.mark.parametrize(
    "layout",
    [
        "Water Review, Vol. 3\n\n{text}\n\nPage {n} of 3\n\f",
        "{n}  Water Review\n{text}\n\f",
        "Water Review, Vol. 3\n{text}\n{n}\n",
        "{text}\n\nWater Review\n- {n} -\n\n",
        "{text}\nWater Review | Page {n} of 3\n",
    ],
)
def test_running_heads_and_page_numbers(layout):
    pages = [f"{text} {text}" for text in PAGES]
    printed = "".join(layout.format(text=text, n=n) for n, text in enumerate(pages, 1))
    assert read(printed) == [f"P {text}" for text in pages]


def test_a_word_broken_over_a_page():
    text = "Review\nFarms need irri-\n1\n\fReview\ngation in June.\n2\n"
    assert read(text) == ["P Farms need irrigation in June."]


def test_citations():
    text = "Wells fail (Ash & Oak, 2019; Elm 2020), as Yew et al. (2018) saw (see Fig. 2)."
    assert read(text) == ["P Wells fail (...), as ...(2018) saw (see Fig. 2)."]


def test_a_run_of_hashtags_is_parted_and_cut_short():
    text = "New well! #water #well, #farm#dig #june #sun #fun"
    assert read(text) == ["P New well!", "P #water", "P #well", "P #farm", "P #dig", "P #june"]


def test_a_reply():
    mail = """Hi Sam,

The boiler is fixed.

Kind regards,
Pat Doe
Senior Engineer, Acme Ltd

This email is confidential and meant for the intended recipient.

On Mon, 4 Mar 2024 at 09:12, Sam Roe
<sam@example.org> wrote:
> Is the gas
> boiler fixed?
>
>> It leaks.
> --
> Sam Roe, Widgets Inc
"""
    assert read(mail) == ["P The boiler is fixed.", "Q Is the gas\nboiler fixed?", "Q It leaks."]


@pytest.mark.parametrize(
    "mail",
    [
        "From: a@example.org\nSubject: Re: [home] Gutter\nX-Mailer: Post\n one\n\nIt leaks.",
        "---- Forwarded message ----\nFrom: Sam\nDate: Monday\nSubject: Fwd: Gutter\n\nIt leaks.",
        "Von: Sam\nGesendet: Montag\nBetreff: AW: Gutter\n\nIt leaks.\n\nSent from my iPad",
        "<b>From:</b> Sam<br><b>Subject:</b> Gutter<br><br>It leaks.<br>Best regards,<br>Pat",
    ],
)
def test_of_the_headers_only_the_subject_stays(mail):
    assert read(mail) == ["H Gutter", "P It leaks."]


def test_mail_that_has_lost_its_line_ends():
    mail = "Fixed. -----Original Message----- From: Sam Sent: Monday Subject: RE: It leaks."
    assert read(mail) == ["P Fixed.", "P It leaks."]


def test_sentences_after_a_sign_off_are_kept():
    mail = "It leaks.\n\nThanks,\nPat\n\nWe also need some more of the red tiles."
    assert read(mail) == ["P It leaks.", "P We also need some more of the red tiles."]
