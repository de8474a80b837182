"""The search page in a real Chromium. Run with `pytest -m browser`."""

import shutil

import pytest

from es_kw import connect
from es_kw.settings import Settings
from tests.connector.shelf import Shelf
from tests.faceting.indices import create, document
from tests.proxy import DROP, Proxy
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
    return page.locator("#facets .facet", has_text=label)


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
    for _ in ("search button", "language", "API", "all or any", "first facet"):
        page.keyboard.press("Tab")
    for key, pressed in (("Enter", "true"), ("Space", "false")):
        page.keyboard.press(key)
        expect(page.locator("#facets button:focus")).to_have_attribute("aria-pressed", pressed)


def test_markup_in_a_document_or_a_query_stays_text(page, expect, client, index_name):
    markup = "<img src=x onerror=alert(1)>"
    documents = [document([key], markup, f"pump {markup}") for key in (markup, markup, "coil")]
    create(client, index_name, documents)
    with running(client, index_name) as http:
        page.goto(f"{http.base_url}/?q=pump <img>&raw=true")
        expect(page.locator("#hits h3")).to_have_text([markup] * 3)
        expect(page.locator("#hits p")).to_have_text([f"pump {markup}"] * 3)
        facet(page, markup).click()
        expect(facet(page, markup)).to_have_attribute("aria-pressed", "true")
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
        page.get_by_label("Token").fill("barley")
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text("not right")
        page.get_by_label("Token").fill("sesame")
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_have_text("240 results")
        page.get_by_label("Index").select_option(f"{energy}-a")
        expect(page.get_by_role("status")).to_have_text("80 results")
        assert "sesame" not in page.url
        page.get_by_role("link", name="日本語").click()
        page.get_by_role("link", name="es-kw").click()
        expect(page.get_by_role("status")).to_have_text("80 件")


@pytest.mark.parametrize("button", ["Try again", "Search"])
def test_the_selection_and_the_page_outlast_an_outage(page, expect, server, energy, button):
    with Proxy(server.url, lambda _: DROP) as proxy, running(connect(proxy.url), energy) as http:
        page.goto(f"{http.base_url}/?q=energy&select=blade&page=2")
        expect(page.get_by_role("status")).to_contain_text("not available")
        proxy.hook = None
        page.get_by_role("button", name=button).click()
        expect(facet(page, "Blade")).to_have_attribute("aria-pressed", "true")
        expect(page.locator("#pages")).to_contain_text("2 / ")


def test_a_wrong_address_leads_somewhere(page, expect, http):
    page.goto(f"{http.base_url}/?page=90&utm_source=mail")
    expect(page.locator("#pages")).to_contain_text("24 / 24")
    expect(page.locator("#hits li")).to_have_count(10)
    page.goto(f"{http.base_url}/?lang=ja&q={'a+' * 101}")
    expect(page.get_by_role("status")).to_contain_text("長すぎます")
    page.goto(f"{http.base_url}/?lang=ja&index=gone")
    page.get_by_role("link", name="最初から検索する").click()
    expect(page.get_by_role("status")).to_have_text("240 件")


def test_keywords_can_be_alternatives_or_left_out(page, expect, http):
    status = page.get_by_role("status")
    page.goto(f"{http.base_url}/?q=energy")
    page.get_by_label("How keywords combine").select_option("any")
    total = 0
    for label in ("Heat Pump", "Solar Panel"):
        total += int(facet(page, label).locator(".count").inner_text())
        facet(page, label).click()
        expect(status).to_have_text(f"{total} results")
    page.get_by_label("How keywords combine").select_option("all")
    expect(status).to_contain_text("Nothing matches")

    page.goto(f"{http.base_url}/?q=energy")
    count = int(facet(page, "Heat Pump").locator(".count").inner_text())
    page.get_by_role("button", name="Leave out Heat Pump").click()
    expect(status).to_have_text(f"{240 - count} results")
    facet(page, "Heat Pump").click()
    expect(status).to_have_text("240 results")


def test_a_click_on_a_list_that_is_stale_or_has_just_moved_does_nothing(page, expect, http):
    page.goto(f"{http.base_url}/?q=energy")
    page.locator("#facets .facet").first.wait_for()
    page.clock.install(time=0)
    page.clock.pause_at(60)
    held = []
    page.route("**/search?*", lambda route: held.append(route))
    spot = page.locator("#facets .facet").nth(1).bounding_box()
    page.locator("#facets .facet").nth(2).click()
    chosen = page.url
    page.mouse.click(spot["x"] + 9, spot["y"] + 9)
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    expect(page.locator("#facets [aria-pressed=true]")).to_have_count(1)
    page.mouse.click(spot["x"] + 9, spot["y"] + 9)
    assert page.url == chosen


def test_a_hit_without_a_title_can_be_read_and_followed(page, expect, client, index_name):
    text = "<h1>Bleeding a radiator</h1><p>Open the valve.</p><script>hidden()</script>"
    documents = [document(["x"], text=text, url="https://example.org/radiator")]
    create(client, index_name, documents, settings=Settings(fields=("text",)))
    with running(client, index_name, show=["text", "url"]) as http:
        page.goto(f"{http.base_url}/?q=valve")
        expect(page.locator("#hits .field a")).to_have_attribute("href", documents[0]["url"])
        page.get_by_role("link", name="Bleeding a radiator").click()
        page.reload()
        expect(page.get_by_role("article")).to_contain_text("Open the valve.")
        expect(page.get_by_role("article")).not_to_contain_text("hidden")
        page.get_by_role("link", name="Back to the results").click()
        expect(page.locator("#hits p mark")).to_have_text("valve")


def test_the_api_page_can_send_a_request(page, expect, http, energy):
    page.goto(f"{http.base_url}/docs")
    form = page.locator("form", has_text="GET /indices/{index}/facets")
    form.locator("[name=index]").fill(energy)
    form.get_by_role("button").click()
    expect(form.get_by_role("status")).to_contain_text('"total": 240')
    form.locator("[name=select]").fill("blade\nsubsidy")
    form.get_by_role("button").click()
    expect(form.get_by_role("status")).to_contain_text("?select=blade&select=subsidy → 200")
    expect(page.get_by_role("heading", name="POST /extract")).to_be_visible()


def side_gaps(locator):
    """The pixels between an element's text and each side of its box."""
    return locator.evaluate("""(node) => {
        const range = new Range();
        range.selectNodeContents(node);
        const [text, box] = [range, node].map((one) => one.getBoundingClientRect());
        return { leftGap: text.left - box.left, rightGap: box.right - text.right };
    }""")


def test_arabic_runs_from_the_right_beside_english(page, expect, server, client, index_name):
    solar, wind = "الطاقة الشمسية", "طاقة الرياح"
    documents = [
        {"title": f"{subject} اليوم", "text": f"تعتمد المدينة على {subject} منذ عام 2020."}
        for subject in (solar, wind) * 3
    ]
    documents += [{"title": "Heat pumps", "text": "The city fitted a heat pump."}] * 3
    Shelf(server.url, index_name).create().load(dict(enumerate(documents))).reindex()
    with running(client, index_name) as http:
        page.goto(str(http.base_url))
        for label, start in (("heat pump", "leftGap"), ("الرياح", "rightGap")):
            facet(page, label).click()
            expect(page.get_by_role("status")).to_have_text("3 results")
            for part in ("#facets [aria-pressed=true] .label", "#hits h3", "#hits p"):
                gaps = side_gaps(page.locator(part).first)
                assert gaps[start] < 1 < sum(gaps.values()), part
            page.locator("#hits h3 a").first.click()
            for part in ("#document h1", "#document p"):
                gaps = side_gaps(page.locator(part).first)
                assert gaps[start] < 1 < sum(gaps.values()), part
            page.goto(str(http.base_url))
