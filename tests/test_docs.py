"""The manual's examples run, and its reference and links are current."""

import doctest
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from opensearchpy import OpenSearch

import es_kw
from es_kw.languages import LANGUAGES
from es_kw.languages.tables import DATA
from scripts import write_commands
from tests.faceting.indices import TEXT, load
from tests.service.conftest import running
from tests.texts import ARTICLE, BY_LANGUAGE

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def page_name(page):
    return page.name


def anchor_of(heading):
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def shell(script, **variables):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "NO_PROXY": "127.0.0.1"} | variables
    return subprocess.check_output(["sh", "-ec", script], env=environment, text=True)


@pytest.fixture
def news(client, index_name):
    """The index that the examples call "news"."""
    mappings = {"properties": {"title": TEXT, "text": TEXT}}
    client.request("PUT", f"/{index_name}", {"mappings": mappings})
    texts = [f"{BY_LANGUAGE['en']} {more}" for more in (ARTICLE, "There is a subsidy.") * 2]
    load(client, index_name, [{"title": "Energy", "text": text} for text in texts])
    return index_name


@pytest.mark.parametrize("page", ["README.md", "docs/commands.md"])
def test_the_extract_command_shows_real_output(page):
    [example] = blocks(page, "console")
    command, output = re.fullmatch(r"\$ (.*?es-kw extract.*?\n)(.*)", example, re.DOTALL).groups()
    assert shell(command) == output


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")], ids=page_name)
def test_python_sessions_show_real_output(page):
    session = "\n".join(blocks(page, "pycon"))
    examples = doctest.DocTestParser().get_doctest(session, {"es_kw": es_kw}, page.name, None, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


def test_the_readmes_commands_for_an_index_run(server, client, news):
    [script] = [block for block in blocks("README.md", "sh") if "reindex" in block]
    # The two that never end have tests of their own.
    lines = [
        line for line in script.splitlines() if not re.match("export|es-kw (watch|serve)", line)
    ]
    shell("\n".join(lines).replace("news", news), ES_KW_URL=server.url)
    assert es_kw.status(client, news).enriched == 4


def test_the_python_examples_run(server, news):
    names = {"query": {"match": {"text": "heat pump"}}}
    for page in ("docs/python.md", "docs/facets.md"):
        for code in blocks(page, "python"):
            exec(code.replace("http://localhost:9200", server.url).replace("news", news), names)
        names["client"] = OpenSearch(server.url)
    assert names["result"].sampled == 4


def test_the_extract_example_runs():
    [script] = blocks("docs/commands.md", "sh")
    assert json.loads(shell(script))["keywords"][0]["key"] == "heat pump"


def test_the_http_examples_run(client, news):
    es_kw.reindex(client, news)
    calls = [block for block in blocks("docs/http.md", "sh") if block.startswith("curl")]
    with running(client, news) as http:
        address = str(http.base_url).rstrip("/")
        scripts = [call.replace("http://127.0.0.1:8000", address) for call in calls]
        search, extract, enrich = (json.loads(shell(s.replace("news", news))) for s in scripts)
    assert search["total"] == 2
    assert extract["keywords"][0]["key"] == enrich["keywords"][0] == "heat pump"


def test_the_command_reference_is_current():
    page = write_commands.PAGE.read_text(encoding="utf-8")
    assert page.partition(write_commands.MARK)[2] == write_commands.reference()


def test_every_language_is_listed_with_its_score():
    page = (ROOT / "docs/languages.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\|(.*?)\|.*\| (?:\.\d{3}.*|Unmeasured) \|$", page, re.MULTILINE)
    assert sorted(re.findall(r"`(\w+)`", "".join(rows))) == sorted(LANGUAGES)


@pytest.mark.parametrize("page", ["README.md", "docs/languages.md"])
def test_repeated_scores_are_those_of_the_benchmarks(page):
    repeated, measured = (
        set(re.findall(r"(?<!\w)\.\d{3}\b", (ROOT / one).read_text(encoding="utf-8")))
        for one in (page, "docs/benchmarks.md")
    )
    assert repeated
    assert repeated <= measured


def test_the_notice_names_every_table():
    notice = (DATA / "NOTICE").read_text(encoding="utf-8")
    tables = {re.sub("^words_.*", "words_*", table.stem) for table in DATA.glob("*.npz")}
    assert tables <= set(re.findall(r"[\w*]+", notice))


@pytest.mark.parametrize("page", PAGES, ids=page_name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    for file, anchor in links:
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [anchor_of(heading) for heading in headings]


def test_help_imports_neither_numba_nor_a_client():
    script = """import sys
from es_kw.cli.main import main
main(["--help"], standalone_mode=False)
print({"numpy", "numba", "elastic_transport"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).endswith("set()\n")
