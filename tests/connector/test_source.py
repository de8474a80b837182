"""Properties of reading and splicing `_source`, and our model of the server's numbers."""

import json
import random

import msgspec
from hypothesis import assume, given
from hypothesis import strategies as st

from es_kw.fields import field_values, values_at
from es_kw.index.source import (
    appended,
    as_strict_json,
    has_room_for,
    merged,
    one_line,
    parse,
    respell,
    source_text,
    splice,
)

TEXT = st.text(st.characters() | st.sampled_from('"\\/*{},:\n\ud800\udc00'), max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e300, 1e300) | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)
SOURCES = st.dictionaries(TEXT | st.just("keywords"), VALUES, max_size=4)


@given(SOURCES, st.sampled_from([None, 2]))
def test_a_splice_sets_our_fields_and_keeps_every_other_byte(source, indent):
    sent = json.dumps(source, indent=indent)
    spliced = splice(sent.encode(), {"keywords": ["a"]})
    assert json.loads(spliced) == json.loads(sent) | {"keywords": ["a"]}
    assert json.loads(one_line(spliced)) == json.loads(spliced)
    assert "keywords" in source or spliced.startswith(sent[:-1].encode())
    assert list(parse(spliced)).count("keywords") == 1


@given(SOURCES, st.none() | SOURCES, st.sampled_from(["keywords", "m.keywords", "m.a.b"]))
def test_splicing_and_merging_agree_and_dropping_undoes_them(source, inside, field):
    source = json.loads(json.dumps(source | {"m": inside}))
    assume(has_room_for(source, field))
    spliced = splice(json.dumps(source).encode(), {field: ["a"]})
    assert json.loads(spliced) == merged(source, {field: ["a"]})
    assert field_values(json.loads(spliced), field) == ["a"]
    left = json.loads(splice(spliced, {}, [field]))
    assert left == merged(json.loads(spliced), {}, [field])
    assert not values_at(left, field)


@given(SOURCES.filter(lambda source: source and "keywords" not in source))
def test_appending_is_a_splice(source):
    raw = msgspec.Raw(json.dumps(source, indent=1).encode())
    assert json.loads(appended(raw, {"keywords": []})) == json.loads(splice(raw, {"keywords": []}))


@given(SOURCES)
def test_making_an_answer_strict_changes_no_source(source):
    sent = json.dumps(source)
    answer = as_strict_json(b'[/* " */ %b // "\n]' % sent.encode())
    [raw] = msgspec.json.decode(answer, type=list[msgspec.Raw])
    assert source_text(raw) == sent


def test_a_comment_in_a_source_ends_with_its_line_and_one_after_it_with_the_source():
    source = b'{"a":1 // ,"sort":["old"]\n} // end'
    answer = as_strict_json(b'{"hits":{"hits":[{"_source":%b,"sort":[7]}]}}' % source)
    assert json.loads(answer)["hits"]["hits"] == [{"_source": {"a": 1}, "sort": [7]}]


@given(st.lists(st.booleans(), min_size=1, max_size=4), st.integers(0, 2))
def test_a_value_is_found_however_its_path_is_dotted_and_wrapped(dotted, arrays):
    key, value = "leaf", ["found", None]
    for joins in dotted:
        key, value = (f"p.{key}", value) if joins else ("p", {key: value, "other": "no"})
        for _ in range(arrays):
            value = [value, None]
    assert field_values({key: value}, "p." * len(dotted) + "leaf") == ["found"]


def test_numbers_are_respelled_as_the_server_does(shelf):
    draw = random.Random(1)
    numbers = ["0.0", "-0.0", "-0", "1e400", "1e-400", "0.001", "0.00099", "9999999.0", "1e7"]
    numbers += [f"{draw.uniform(-9, 9):.{draw.randrange(20)}e}" for _ in range(100)]
    numbers += [repr(draw.uniform(-9, 9) * 10.0 ** draw.randint(-12, 18)) for _ in range(200)]
    shelf.create(dynamic=False).put("a", f'{{"numbers": [{",".join(numbers)}]}}')
    shelf.update("a", {"other": 1})
    assert parse(shelf.raw("a").encode())["numbers"] == [respell(number) for number in numbers]
