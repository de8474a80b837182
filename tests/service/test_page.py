"""The search page in a real Chromium. Run with `pytest -m browser`."""

import shutil

import pytest

from es_kw import connect
from tests.faceting.indices import create, document
from tests.proxy import closed_port
from tests.service.conftest import running

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium")
    assert chromium, "These tests need chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def expect():
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect


@pytest.fixture
def page(browser):
    """A page that must raise no error and fetch nothing from another site."""
    faults = []
    with browser.new_context(locale="en-US") as context:
        opened = context.new_page()
        opened.on("pageerror", lambda error: faults.append(error))
        opened.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
        yield opened
    assert faults == []


def facet(page, label):
    return page.locator("#facets").get_by_role("button", name=label)


def test_a_click_narrows_and_the_url_holds_the_state(page, expect, http):
    status = page.get_by_role("status")
    page.goto(str(http.base_url))
    expect(status).to_have_text("240 results")
    page.get_by_role("searchbox").fill("energy")
    page.get_by_role("button", name="Search").click()
    expect(page.locator("#hits mark")).to_have_text(["energy"] * 10)
    count = facet(page, "Heat Pump").locator(".count").inner_text()
    assert facet(page, "Heat Pump").locator(".bar").bounding_box()["width"] > 0

    facet(page, "Heat Pump").click()
    expect(status).to_have_text(f"{count} results")
    page.get_by_role("button", name="Next").click()
    page.reload()
    assert page.url.endswith("?q=energy&select=heat+pump&page=2")
    expect(page.locator("#hits h3")).to_contain_text(["Heat pump report"] * 10)

    facet(page, "Heat Pump").click()
    expect(status).to_have_text("240 results")
    page.go_back()
    expect(facet(page, "Heat Pump")).to_have_attribute("aria-pressed", "true")


def test_the_keyboard_can_search_narrow_and_undo(page, expect, http):
    page.goto(str(http.base_url))
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type("energy\n")
    expect(page.locator("#hits mark").first).to_be_visible()
    for _ in ("search button", "language", "API", "first facet"):
        page.keyboard.press("Tab")
    for key, pressed in (("Enter", "true"), ("Space", "false")):
        page.keyboard.press(key)
        expect(page.locator("#facets button:focus")).to_have_attribute("aria-pressed", pressed)


def test_markup_in_a_document_or_a_query_stays_text(page, expect, client, index_name):
    markup = "<img src=x onerror=alert(1)>"
    documents = [document([key], markup, f"pump {markup}") for key in (markup, markup, "coil")]
    create(client, index_name, documents)
    with running(client, index_name) as http:
        page.goto(f"{http.base_url}/?q=pump <img>")
        expect(page.locator("#hits h3")).to_have_text([markup] * 3)
        expect(page.locator("#hits p")).to_have_text([f"pump {markup}"] * 3)
        facet(page, markup).click()
        expect(page.get_by_role("status")).to_have_text("2 results")
        assert page.locator("img").count() == 0


def test_japanese_fits_a_phone(page, expect, client, index_name):
    keys = ["露天風呂", "露天風呂", "w" * 80, "w" * 80, "旅館"]
    create(client, index_name, [document([key], key, f"温泉と{key}") for key in keys])
    page.set_viewport_size({"width": 360, "height": 640})
    with running(client, index_name) as http:
        page.goto(f"{http.base_url}/?q=温泉")
        page.get_by_role("link", name="日本語").click()
        expect(page.get_by_role("status")).to_have_text("5 件")
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
        facet(page, "露天風呂").click()
        expect(page.locator("#hits mark")).to_have_text(["温泉"] * 2)


def test_the_page_asks_for_the_token_and_switches_index(page, expect, client, energy):
    with running(client, energy, f"{energy}-a", token="sesame") as http:
        page.goto(str(http.base_url))
        page.get_by_label("Token").fill("sesame")
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_have_text("240 results")
        page.get_by_label("Index").select_option(f"{energy}-a")
        expect(page.get_by_role("status")).to_have_text("80 results")
        assert "sesame" not in page.url


def test_a_cluster_that_is_down_is_said_in_words(page, expect):
    with closed_port() as url, running(connect(url), "news") as http:
        page.goto(str(http.base_url))
        expect(page.get_by_role("status")).to_contain_text("not available")


def test_the_api_page_can_send_a_request(page, expect, http, energy):
    page.goto(f"{http.base_url}/docs")
    form = page.locator("form", has_text="GET /indices/{index}/facets")
    form.locator("[name=index]").fill(energy)
    form.get_by_role("button").click()
    expect(form.get_by_role("status")).to_contain_text('"total": 240')
    expect(page.get_by_role("heading", name="POST /extract")).to_be_visible()
