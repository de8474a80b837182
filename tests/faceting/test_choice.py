import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from es_kw import facets_from_hits
from es_kw.errors import StoredFormatError, TooLargeError, UsageError
from es_kw.faceting.background import NO_BACKGROUND, background_of
from es_kw.faceting.candidates import Context
from es_kw.faceting.from_hits import stored_keywords
from es_kw.faceting.junk import faults_of
from es_kw.faceting.offer import Offer
from es_kw.faceting.options import FacetOptions
from es_kw.faceting.padding import padded_queries
from es_kw.index.query import searched_text
from es_kw.stored import Stored
from tests.faceting.oracle import as_hit


def offered(keys, query="", **options):
    """The facets when each key is held by two hits of its own."""
    hits = [as_hit([key]) for key in ["gearbox", *keys] * 2]
    return {bucket.key for bucket in facets_from_hits(hits, query, **options).buckets} - {"gearbox"}


@pytest.mark.parametrize(
    ("query", "echo", "narrower"),
    [
        ("Heat Pumps", "heat pump", "heat pump subsidy"),
        ("exports of wheat", "wheat export", "soft wheat"),
        ("ＯＰＥＣ", "opec", "opec quota"),
        ("United States", "u.s.", "united nations"),
        ("email", "e-mail", "mailbox"),
        ("editor", "editing", "text editor"),
        ("timezone", "time zone", "time server"),
        ("日本代表 監督", "代表", "u-23日本代表"),
    ],
)
def test_the_query_is_not_echoed(query, echo, narrower):
    assert offered([echo], "") == {echo}
    assert offered([echo, narrower], query) == {narrower}


def test_a_query_clause_has_the_words_of_its_text_leaves():
    must = [
        {"match": {"title": "heat"}},
        {"multi_match": {"query": "pump", "fields": ["body"]}},
        {"nested": {"path": "notes", "query": {"query_string": {"query": "notes.body:coil"}}}},
    ]
    query = {"bool": {"must": must, "filter": {"term": {"status": "published"}}}}
    assert searched_text(query).split() == ["heat", "pump", "coil"]


@pytest.mark.parametrize(
    "twins",
    [
        ("crude oil", "oil"),
        ("wheat export", "export of wheat"),
        ("european community", "ec"),
        ("web page", "webpage"),
        ("bank of england", "boe"),
        ("paul volcker", "volcker"),
        ("ゴルフ場", "ゴルフ"),
    ],
)
def test_only_one_of_two_near_duplicates_is_offered(twins):
    assert len(offered(twins)) == 1


def test_a_word_gives_way_to_the_phrase_that_it_mostly_stands_in():
    def keys(*held):
        hits = [as_hit(one) for one in (*held, *[["gearbox"]] * 4)]
        return {bucket.key for bucket in facets_from_hits(hits).buckets} - {"gearbox"}

    soft, durum = ({f"{kind} wheat": 3, "wheat": 3} for kind in ("soft", "durum"))
    assert keys(*[soft] * 4, {"wheat": 3}) == {"soft wheat"}
    assert keys(soft, soft, durum, durum, {"wheat": 3}) == {"wheat"}


def test_generic_words_and_dates_are_not_offered():
    dull = ["information", "new", "people", "last year", "monday", "自分", "昨年"]
    telling = ["information retrieval", "new york", "who", "jurassic period", "温泉", "c++", "c#"]
    assert offered(dull + telling) == set(telling)


def test_a_key_in_one_hit_or_nearly_all_is_not_offered():
    hits = [as_hit(["footer", f"own{n}", *["coil"] * (n < 4)]) for n in range(20)]
    assert [bucket.key for bucket in facets_from_hits(hits).buckets] == ["coil"]


def test_a_small_subject_gets_a_facet_before_a_large_one_gets_a_second():
    counts = [1, 1, 2, 4, 7] * 4  # Equal counts would make them a template.
    cars = [as_hit({"jaguar": 2, "sedan": n, "dealer": n, "gearbox": n}) for n in counts]
    cats = [as_hit(["jaguar", "predator", "rainforest"])] * 5
    games = [as_hit(["jaguar", "atari"])] * 3
    keys = [one.key for one in facets_from_hits(cars + cats + games, "jaguar", size=3).buckets]
    assert keys[0] in ("sedan", "dealer", "gearbox")
    assert keys[1] in ("predator", "rainforest")
    assert keys[2] == "atari"


def test_a_sections_template_gives_way_to_a_subject_that_is_as_common():
    hits = [as_hit({f"a{n}": 2, f"b{n}": 2, f"c{n}": 2, "newsletter": 4}) for n in range(12)]
    hits += [as_hit({"turbine": 1 + n % 5, f"other{n}": 2}) for n in range(8)]

    def kept(background):
        offer = Offer(stored, Context("", 20, background), FacetOptions())
        assert offer.shortlist[0] == "turbine"
        return offer.candidates.junk[offer.candidates.keys.index("newsletter")]

    stored = stored_keywords(hits, "keywords", "en")
    others = stored_keywords([as_hit({f"rest{n}": 3}) for n in range(180)], "keywords", "en")
    assert kept(background_of(stored + others, 5000)) < kept(NO_BACKGROUND)


def test_a_contributors_name_is_no_facet_but_a_subjects_is():
    names = {"ada quill": "Ada Quill", "bo finch": "Bo Finch"}
    notes = [as_hit({"ada quill": 9, f"own{n}": 2}, names) for n in range(6)]
    news = [as_hit({"bo finch": 1, f"other{n}": 4}, names) for n in range(6)]
    rest = [as_hit({key: 3}) for key in ("gearbox", "turbine") * 3]
    keys = {bucket.key for bucket in facets_from_hits(notes + news + rest).buckets}
    assert keys == {"bo finch", "gearbox", "turbine"}


def test_copies_of_one_text_count_once():
    copies = [
        as_hit([f"own{n}", *["flange", "gasket", "rivet", "bolt", "washer", "shim", "spline"]])
        for n in range(9)
    ]
    rest = [as_hit([key]) for key in ("gearbox", "turbine") * 2]
    assert {one.key for one in facets_from_hits(copies + rest).buckets} == {"gearbox", "turbine"}


def test_where_all_hits_are_copies_a_word_still_gives_way_to_its_phrase():
    def copies(phrase):
        word = phrase.split()[1]
        return [as_hit({phrase: 4, word: 5, **{f"{word}{n}": 1 for n in range(6)}})] * 3

    buckets = facets_from_hits(copies("heat pump") + copies("wind turbine")).buckets
    assert {one.key for one in buckets} == {"heat pump", "wind turbine"}


def test_the_chunks_of_one_document_count_once():
    chunks = [as_hit(["flange", f"own{n}"]) | {"_source": {"url": "readme"}} for n in range(9)]
    rest = [as_hit([key]) for key in ("gearbox", "turbine") * 2]
    assert "flange" in {one.key for one in facets_from_hits(chunks + rest).buckets}
    grouped = facets_from_hits(chunks + rest, group_by="url")
    assert {one.key for one in grouped.buckets} == {"gearbox", "turbine"}


def test_an_echo_is_judged_in_the_language_of_the_hit():
    hits = [as_hit([key], language="fr") for key in ["réseau social", "vie privée", "tarif"] * 2]
    keys = {one.key for one in facets_from_hits(hits, "réseaux sociaux").buckets}
    assert keys == {"vie privée", "tarif"}


@pytest.mark.parametrize("raw", [False, True])
def test_a_block_list_bars_every_key_that_holds_its_phrases(raw):
    keys = ["cookie policy", "cookie", "reuters staff", "関連記事一覧", "関連企業"]
    block = ["Cookie Policies", "reuters", "関連記事", "", "!"]
    assert offered(keys, block=block, raw=raw) == {"cookie", "関連企業"}


def test_selected_keys_outrank_the_size_and_the_block_list():
    selected = ["coil", "valve", "absent"]
    assert offered(["coil", "valve", "pipe"], selected=selected, size=1, block=["coil"]) == {
        *selected
    }


def test_a_label_is_the_commonest_spelling():
    hits = [as_hit(["nasa"], {"nasa": label}) for label in ("Nasa", "NASA", "NASA", "nasa")]
    assert facets_from_hits(hits, raw=True).buckets[0].label == "NASA"


def test_counts_are_exact_only_if_the_hits_are_all_the_matches():
    hits = [as_hit(["coil"])] * 2
    assert [facets_from_hits(hits, total=n).exact for n in (None, 2, 9)] == [False, True, False]


@pytest.mark.parametrize(
    ("hits", "options", "error"),
    [
        ({"hits": []}, {}, UsageError),
        ([], {"total": {"value": 0}}, UsageError),
        ([], {"lang": "xx"}, UsageError),
        ([], {"sise": 3}, UsageError),
        ([{}], {"group_by": "url"}, UsageError),
        ([{}] * 501, {}, TooLargeError),
        ([{"_source": {"keywords_meta": "eskw3:[]"}}], {}, StoredFormatError),
    ],
)
def test_bad_hits_are_refused(hits, options, error):
    with pytest.raises(error):
        facets_from_hits(hits, "pump", **options)


@settings(max_examples=60)
@given(
    st.lists(st.text(st.characters(codec="utf-8"), min_size=1, max_size=8), min_size=1, max_size=8),
    st.lists(st.sets(st.integers(0, 7)), max_size=10),
    st.text(max_size=8),
    st.integers(1, 5),
)
def test_any_keys_give_distinct_facets_that_narrow(vocabulary, picks, query, size):
    held = [{vocabulary[at % len(vocabulary)] for at in sorted(pick)} for pick in picks]
    hits = [as_hit(sorted(keys)) for keys in held]
    buckets = facets_from_hits(hits, query, size=size).buckets
    assert len(buckets) <= size
    assert len({bucket.key for bucket in buckets}) == len(buckets)
    for bucket in buckets:
        assert 2 <= bucket.sample_count == sum(bucket.key in keys for keys in held) < len(hits)


@pytest.mark.parametrize(
    ("query", "key", "is_padded"),
    [
        ("Timber", "timber industry", True),
        ("timber", "timber truck", False),
        ("timber", "timberland company", False),
        ("就職", "就職活動", True),
        ("", "timber industry", False),
    ],
)
def test_a_key_pads_the_query_if_it_adds_only_an_empty_word(query, key, is_padded):
    assert padded_queries(query, [key], [None]).tolist() == [is_padded]


@pytest.mark.parametrize("stands_alone", [True, False])
def test_a_word_is_no_fragment_if_it_stands_alone_in_the_rest_of_the_index(stands_alone):
    def stored(*keys):
        return Stored(2, "", list(keys), [1] * len(keys), [""] * len(keys), "en")

    hits = [stored("tea", "tea board", f"own{n}") for n in range(4)]
    hits += [stored("copper", f"other{n}") for n in range(4)]
    elsewhere = [stored("tea", f"a{n}" if stands_alone else "tea board") for n in range(20)]
    background = background_of(elsewhere + [stored(f"b{n}") for n in range(500)], 5000)
    found = Offer(hits, Context("", 8, background), FacetOptions()).candidates
    assert faults_of(found.evidence).is_fragment[found.keys.index("tea")] != stands_alone
