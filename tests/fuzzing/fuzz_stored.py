"""The packed field, which an application can damage, and the facets that are made from it."""

import json
import math
import zlib
from base64 import b64encode
from contextlib import suppress

from es_kw.errors import StoredFormatError
from es_kw.faceting.from_hits import facets_from_hits
from es_kw.faceting.options import METHODS, SIMILARITIES, fold
from es_kw.languages import LANGUAGES
from es_kw.options import REVISION
from es_kw.stored import FORMAT_1_PREFIX, PREFIX, unpack
from tests.fuzzing import texts

ODD_VALUES = [None, "", " ", "xx", "\n", -1, 0, 2**63, 10**400, 1.5, [], {}, "\ud800"]


def _keys(chance, count):
    source = " ".join(chance.choices(texts.PROSE, k=2))
    return list(filter(None, {fold(texts.phrase(chance, source)): 0 for _ in range(count)}))


def _fields(chance, vocabulary):
    keys = chance.sample(vocabulary, min(len(vocabulary), chance.choice([0, 1, 2, 5, 20, 200])))
    counts = chance.choices(chance.choice([[1], [0, 1, 2, 9], [1, 3_000_000]]), k=len(keys))
    labels = [chance.choice(["", key.title()]) for key in keys]
    language = chance.choice(["en", "en", None, chance.choice(LANGUAGES)])
    return [chance.choice([1, *[REVISION] * 9]), "hash", keys, counts, labels, language]


def _packed(fields, prefix=PREFIX):
    return prefix + b64encode(zlib.compress(json.dumps(fields).encode())).decode()


def _hits(values):
    return [{"fields": {"keywords_packed": [value]}} for value in values]


def packed_field(chance):
    """A value is refused, or else it gives facets beside sound ones."""
    vocabulary = _keys(chance, 8)
    fields = _fields(chance, vocabulary)
    holder = chance.choice([fields, *fields[2:5]]) or fields
    holder[chance.randrange(len(holder))] = chance.choice([*ODD_VALUES, holder[0]])
    value = _packed(fields, chance.choice([PREFIX, FORMAT_1_PREFIX]))
    if chance.random() < 0.3:
        start = chance.randrange(len(value))
        value = value[:start] + chance.choice(texts.SIGNS) + value[start + chance.randrange(3) :]
    with suppress(StoredFormatError):
        if unpack(value):
            sound = [_packed(_fields(chance, vocabulary)) for _ in range(chance.randrange(4))]
            _check_facets(chance, [value, value, *sound], vocabulary)


def facets(chance):
    vocabulary = _keys(chance, chance.choice([1, 3, 10, 60, 400]))
    hits = chance.choice([0, 1, 2, 3, 10, 50, 65, 130])
    values = [_packed(_fields(chance, vocabulary)) for _ in range(hits)]
    if chance.random() < 0.3:  # Copies, and hits without keywords.
        values = chance.choices([*values[:3], "none"], k=hits)
    _check_facets(chance, values, vocabulary)


def _check_facets(chance, values, vocabulary):
    size = chance.choice([1, 10, 200])
    weights = [1.0, *chance.choices([0.0, 1e-9, 1.0, 1e9], k=len(values))][: len(values)]
    result = facets_from_hits(
        _hits(values),
        chance.choice(["", *vocabulary[:2]]),
        size=size,
        method=chance.choice(["extanp", *METHODS]),
        similarity=chance.choice(SIMILARITIES),
        weights=chance.choice(["uniform", "rank", weights]),
        selected=vocabulary[: chance.choice([0, 0, 1])],
        raw=chance.random() < 0.2,
        explain=chance.random() < 0.2,
    )
    stored = list(filter(None, map(unpack, values)))
    assert len({bucket.key for bucket in result.buckets}) == len(result.buckets) <= size
    assert all(map(math.isfinite, result.hit_weights)), result.hit_weights
    for bucket in result.buckets:
        assert math.isfinite(bucket.score), bucket
        if len({one.revision for one in stored}) == 1:
            assert bucket.doc_count == sum(bucket.key in one.keys for one in stored), bucket


TARGETS = [packed_field, facets]
