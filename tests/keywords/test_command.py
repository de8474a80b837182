import json

import msgspec
import pytest

import es_kw
from tests.texts import ARTICLE, BY_LANGUAGE

LINES = [
    {"id": "a", "title": "Tides", "text": ARTICLE},
    {"id": 2**70, "text": BY_LANGUAGE["fr"]},
    {"id": "c", "title": None, "text": ""},
]
JSONL = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in LINES)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="input.txt"):
        (path := tmp_path / name).write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return path

    return save


def answers(result):
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_standard_input_gives_a_table(run_cli):
    header, first, *_ = run_cli("extract", input=BY_LANGUAGE["ja"]).stdout.splitlines()
    assert header.split() == ["key", "label", "score", "count"]
    assert first.split()[:2] == ["太陽光発電", "太陽光発電"]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (JSONL, []),
        ("\ufeff" + JSONL, []),
        (JSONL.replace("\n", "\r\n"), []),
        ("\n" + JSONL.replace("\n", "\n \n").rstrip(), []),
        (JSONL.encode("utf-16"), ["--encoding", "utf-16"]),
        (JSONL.encode("cp1252"), ["--encoding", "cp1252"]),
    ],
    ids=["clean", "bom", "crlf", "blank lines", "utf-16", "cp1252"],
)
def test_json_lines_as_people_save_them(run_cli, saved, content, options):
    assert answers(run_cli("extract", "--jsonl", *options, saved(content))) == [
        {"id": line["id"], "keywords": msgspec.to_builtins(found)}
        for line, found in zip(LINES, es_kw.extract_many(LINES), strict=True)
    ]


def test_each_text_file_is_a_document(run_cli, saved):
    clean, windows = saved(ARTICLE, "a"), saved("\ufeff" + ARTICLE.replace("\n", "\r\n"), "b")
    one, other = answers(run_cli("extract", "--format", "json", clean, windows))
    assert (one["id"], other["id"]) == (str(clean), str(windows))
    assert one["keywords"] == other["keywords"] == msgspec.to_builtins(es_kw.extract(ARTICLE))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (JSONL.encode("cp1252"), "line 2: not utf-8 text"),
        (JSONL.encode("utf-16-le"), "line 1: not utf-8 text"),
        (JSONL + '{"text": "cut', "line 4: not JSON"),
        (
            JSONL + '{"body": "x"}',
            "line 4: A document needs 'text' or 'title'; this one has 'body'",
        ),
        ('{"text": 5}', "line 1: A title or text must be a string"),
        (json.dumps(LINES), "line 1: A document is a string or"),
    ],
    ids=["cp1252", "utf-16", "cut off", "other field", "number", "array"],
)
def test_a_bad_file_is_named_with_its_line_and_cause(run_cli, saved, content, cause):
    path = saved(content)
    result = run_cli("extract", "--jsonl", path)
    assert result.exit_code == 1
    assert f"{path}, {cause}" in result.stderr


def test_word_lists_come_from_files(run_cli, saved):
    options = {
        "--stop-words": "\ufeff# ours\r\nboiler\r\n\r\n",
        "--protected-phrases": "less energy\n",
        "--synonyms": "council, town hall => city\n",
    }
    arguments = [part for flag, text in options.items() for part in (flag, saved(text, flag[2:]))]
    [answer] = answers(run_cli("extract", "--format", "json", *arguments, input=BY_LANGUAGE["en"]))
    assert {k["key"] for k in answer["keywords"]} == {"city", "heat pump", "less energy", "gas"}


def test_another_language_is_counted(run_cli):
    assert "1 document(s) have no keywords" in run_cli("extract", input="เมืองใหญ่").stderr


def test_a_file_name_cannot_steer_the_terminal(run_cli, saved):
    result = run_cli("extract", saved("A tent.", "\x1b[2J"), saved("A stove."))
    assert "\\x1b[2J" in result.stdout
