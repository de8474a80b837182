"""What reads and splices JSON as bytes, checked against the standard library's parser."""

import asyncio
import gzip
import json
from contextlib import suppress
from itertools import pairwise

import msgspec

from es_kw.errors import UsageError
from es_kw.index.source import (
    MAX_DEPTH,
    appended,
    as_strict_json,
    has_room_for,
    merged,
    one_line,
    parse,
    splice,
    without_deep_sources,
)
from es_kw.proxy.bulk import BulkReader, Write
from es_kw.proxy.documents import with_values
from es_kw.proxy.encoding import plain_body
from es_kw.proxy.request import Kind, Request

FIELDS = ["kw", "kw_packed", "m.kw", "m.kw_packed", "m.n.kw"]
NAMES = ["m", "n", "n.kw", "body", "", "sort", *FIELDS]
NUMBERS = ["0", "-0", "1.10", "1E+2", "1e400", "0.1234567890123456789012", "9" * 30]
IN_STRINGS = [*"a é日😀{}[],:/*\u2028\x7f\ufeff", "/*", "*/", "//", r",\"sort\":["]
IN_STRINGS += [r"\"", r"\\", r"\/", r"\n", r"\u0041", r"\ud83d\ude00", r"\\ud800"]
HALF_PAIRS = [r"\ud800", r"\uDC00"]
SPACES = ["", "", "", " ", "\t", "\r\n  "]
COMMENTS = ['/* " { */', "/**/", "/*/ ] */", '// " [\n', "//\r", '// ,"sort":[\n']
VALUE = ["é\n", "\\"]


def _object(chance, spaces=SPACES, in_strings=IN_STRINGS, depth=0):
    def spaced(token):
        return chance.choice(spaces) + token + chance.choice(spaces)

    def value():
        roll = chance.random()
        if roll < 0.3 and depth < 3:
            return _object(chance, spaces, in_strings, depth + 1)
        if roll < 0.4:
            return f"[{','.join(spaced(value()) for _ in range(chance.randrange(3)))}]"
        if roll < 0.6:
            return chance.choice([*NUMBERS, "null", "null", "true"])
        return f'"{"".join(chance.choices(in_strings, k=chance.randrange(5)))}"'

    names = [f'"{name}"' for name in chance.sample(NAMES, chance.randrange(5))]
    names = [chance.choice([name, name.replace("k", r"\u006b")]) for name in names]
    members = ",".join(f"{spaced(name)}:{spaced(value())}" for name in names)
    return "{" + (members or chance.choice(spaces)) + "}"


def _loaded(text):
    """With each number as it is spelled. The cluster refuses a name that comes twice."""

    def distinct(pairs):
        assert len(dict(pairs)) == len(pairs), text
        return dict(pairs)

    return json.loads(
        text, parse_float=str.encode, parse_int=str.encode, object_pairs_hook=distinct
    )


def _change(chance, source):
    """Values and dropped fields, all beside one target as ours are."""
    parent = chance.choice(["", "m.", "m.n."])
    fields = chance.sample([f"{parent}{name}" for name in ("kw", "kw_packed", "kw_marks")], 3)
    written = chance.randrange(4) if has_room_for(source, fields[0]) else 0
    return dict.fromkeys(fields[:written], VALUE), fields[written : chance.randrange(4)]


def splicing(chance):
    sent = _object(chance, in_strings=IN_STRINGS + HALF_PAIRS).encode()
    source = _loaded(sent)
    values, dropped = _change(chance, source)
    spliced = splice(sent, values, dropped)
    expected = merged(source, values, dropped)
    assert _loaded(spliced) == _loaded(one_line(spliced)) == expected, (sent, values, dropped)
    assert splice(sent, {}) == sent
    assert splice(sent, {"new": 1}).startswith(sent[:-1]), sent
    assert not source or appended(msgspec.Raw(sent), {"new": 1}) == splice(sent, {"new": 1}), sent


def search_answer(chance):
    """The cluster returns a source as it was sent: with comments, and however deep."""
    state = chance.getstate()
    strings = IN_STRINGS + HALF_PAIRS
    lenient = _object(chance, COMMENTS, strings)
    chance.setstate(state)
    expected = [_loaded(_object(chance, [" "] * len(COMMENTS), strings))]
    sources = [chance.choice(["", "\ufeff"]) + lenient + chance.choice(["", "// end", "/**/\n"])]
    for depth in chance.choices([2, MAX_DEPTH, MAX_DEPTH + 1, 999], k=chance.randrange(3)):
        sources.append(f'{{"]":{"[" * (depth - 1)}{"]" * (depth - 1)}}}')
        expected.append(_loaded(sources[-1]) if depth <= MAX_DEPTH else None)
    hits = ",".join(f'{{"_id":"//","_source":{source},"sort":[1]}}' for source in sources)
    answer = without_deep_sources(as_strict_json(b'{"hits":{"hits":[%b]}}' % hits.encode()))
    found = msgspec.json.decode(answer, type=dict[str, dict[str, list[dict[str, msgspec.Raw]]]])
    for hit, source in zip(found["hits"]["hits"], expected, strict=True):
        if source is None:
            assert bytes(hit["_source"]) == b"null"
        else:
            assert parse(hit["_source"]).keys() == source.keys(), lenient
            assert _loaded(splice(hit["_source"], {"new": VALUE})) == source | {"new": VALUE}, (
                lenient
            )


def proxied_document(chance):
    before, after = chance.choices(SPACES, k=2)
    sent = (before + _object(chance) + after).encode()
    source = _loaded(sent)
    values, dropped = _change(chance, source)
    if values:
        written = with_values(sent, source, values, dropped)
        assert _loaded(written) == merged(source, values, dropped), (sent, values, dropped)
        assert written.startswith(before.encode()) and written.endswith(after.encode()), sent
        assert written.count(b"\n") <= sent.count(b"\n"), sent


def bulk_body(chance):
    lines, expected = [], []
    for _ in range(chance.randrange(6)):
        action = chance.choice(["index", "create", "update", "delete"])
        metadata = chance.choice([{}, {"_index": "other"}, {"pipeline": "p", "_id": "\n"}])
        lines += chance.choices(["", " ", "\r"], k=chance.choice([0, 0, 0, 2]))
        lines.append(json.dumps({action: metadata}) + chance.choice(["", "\r"]))
        if action != "delete":
            lines.append(chance.choice([_object(chance, SPACES[:-1]), "", '{"delete":{}}']))
        if action in ("index", "create"):
            index = metadata.get("_index", "news")
            expected.append(Write(index, metadata.get("pipeline"), lines[-1].encode()))
    body = "".join(f"{line}\n" for line in lines).encode()
    assert _writes(chance, body) == expected, body
    damaged = _damaged(chance, body)
    assert _writes(chance, damaged) == _writes(chance, damaged), damaged


def _writes(chance, body):
    reader = BulkReader("news", None)
    parts = [part for chunk in _chunks(chance, body) for part in reader.feed(chunk)] + reader.end()
    assert b"".join(part.source if isinstance(part, Write) else part for part in parts) == body
    return [part for part in parts if isinstance(part, Write)]


def gzip_body(chance):
    members = [_object(chance).encode() * chance.choice([0, 1, 3000]) for _ in range(3)]
    members = members[: chance.randint(1, 3)]
    body = b"".join(gzip.compress(member, 1, mtime=0) for member in members)
    assert asyncio.run(_inflated(_chunks(chance, body))) == b"".join(members)
    damaged = _damaged(chance, body)
    with suppress(UsageError):
        assert asyncio.run(_inflated(_chunks(chance, damaged))) == gzip.decompress(damaged)


async def _inflated(chunks):
    async def body():
        for chunk in chunks:
            yield chunk

    headers = [(b"content-encoding", b"gzip")]
    request = Request("POST", b"/_bulk", headers, body(), Kind.BULK, None)
    return b"".join([piece async for piece in plain_body(request, 10**9)])


def _chunks(chance, body):
    cuts = sorted(chance.choices(range(len(body) + 1), k=chance.choice([0, 1, 5, 50])))
    return [body[start:end] for start, end in pairwise([0, *cuts, len(body)])]


def _damaged(chance, body):
    start = chance.randint(0, len(body))
    inserted = chance.choice([b"", b"\n", b"{", b'"', b"\xff", b"\f", b"\0"])
    return body[:start] + inserted + body[start + chance.choice([0, 1, 20, len(body)]) :]


TARGETS = [splicing, search_answer, proxied_document, bulk_body, gzip_body]
