import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from es_kw import facets_from_hits
from es_kw.errors import StoredFormatError, TooLargeError, UsageError
from es_kw.faceting.choice import Background, Context
from es_kw.faceting.from_hits import stored_keywords, summarise
from es_kw.faceting.options import FacetOptions
from es_kw.index.query import text_of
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
    assert text_of(query).split() == ["heat", "pump", "coil"]


@pytest.mark.parametrize(
    "twins",
    [
        ("crude oil", "oil"),
        ("wheat export", "export of wheat"),
        ("european community", "ec"),
        ("web page", "webpage"),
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
    cars = [as_hit({"jaguar": 2, "sedan": 3, "dealer": 3, "gearbox": 3})] * 20
    cats = [as_hit(["jaguar", "predator", "rainforest"])] * 5
    games = [as_hit(["jaguar", "atari"])] * 3
    keys = [one.key for one in facets_from_hits(cars + cats + games, "jaguar", size=3).buckets]
    assert keys[0] in ("sedan", "dealer", "gearbox")
    assert keys[1] in ("predator", "rainforest")
    assert keys[2] == "atari"


def test_a_sections_template_gives_way_to_a_subject_that_is_as_common():
    hits = [as_hit({"newsletter": 4, f"own{n}": 2}) for n in range(12)]
    hits += [as_hit({"turbine": 1 + n % 5, f"other{n}": 2}) for n in range(8)]

    def first(background):
        context = Context("", "en", 20, background)
        stored = stored_keywords(hits, "keywords")
        return summarise(stored, context, FacetOptions(), "keywords").buckets[0].key

    assert first(Background()) == "newsletter"
    assert first(Background(1000, {"newsletter": 0.06, "turbine": 0.06})) == "turbine"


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
        ([{}] * 501, {}, TooLargeError),
        ([{"_source": {"keywords_meta": "eskw2:[]"}}], {}, StoredFormatError),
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
    assert buckets == facets_from_hits(hits, query, size=size + 1).buckets[:size]
    assert len({bucket.key for bucket in buckets}) == len(buckets)
    for bucket in buckets:
        assert 2 <= bucket.sample_count == sum(bucket.key in keys for keys in held) < len(hits)
