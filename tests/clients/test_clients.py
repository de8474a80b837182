"""Each client lists the facets, ticks each in turn, and then ticks the first two together."""

import json
import subprocess

import pytest

import es_kw
from tests.service.test_page import browser as browser
from tests.service.test_page import expect as expect
from tests.service.test_page import page as page

# Each script defines visit(ticked), which gives the total and each facet's [key, label, count].
VISITS = """
const first = await visit([]);
const keys = first.facets.map(([key]) => key);
const visits = [first];
for (const ticked of [...keys.map((key) => [key]), keys.slice(0, 2)]) {
  visits.push(await visit(ticked));
}
console.log(JSON.stringify(visits));
"""
JAVASCRIPT_CLIENT = """
async function visit(ticked) {
  const { hits, aggregations } = await search("energy", ticked);
  const facets = aggregations.topics.buckets.map((one) => [one.key, one.label, one.doc_count]);
  return { total: hits.total.value, facets };
}
"""
SEARCH_UI = """
function visit(ticked) {
  return new Promise((resolve, reject) => {
    const before = driver.getState().rawResponse;
    driver.subscribeToStateChanges((state) => {
      if (state.error) reject(state.error);
      if (state.rawResponse === before) return;
      const { data } = state.facets.keywords[0];
      const facets = data.map(({ value, count }) => [value, labelOf(value, state), count]);
      resolve({ total: state.totalResults, facets });
    });
    driver.setSearchTerm("energy");
    for (const key of ticked) driver.addFilter("keywords", key, "any");
  });
}
"""
BUNDLES = (
    "searchkit/dist/umd/index.global.js",
    "@searchkit/instantsearch-client/dist/umd/index.global.js",
    "instantsearch.js/dist/instantsearch.production.min.js",
)


@pytest.fixture(scope="module")
def expected(client, reports):
    """By `es_kw.facets`. No tick changes the list, and a tick's total is its count."""
    found = es_kw.facets(client, reports, "energy")
    facets = [[one.key, one.label, one.doc_count] for one in found.buckets]
    counts = [count for *_, count in facets]
    either = es_kw.facets(client, reports, "energy", selected=[[facets[0][0], facets[1][0]]]).total
    assert counts != sorted(counts, reverse=True)  # Or a sort by count would pass.
    assert either > max(counts[:2])
    return [{"total": total, "facets": facets} for total in (found.total, *counts, either)]


def ticks(expected):
    keys = [key for key, *_ in expected[0]["facets"]]
    return [[], *([key] for key in keys), keys[:2]]


@pytest.mark.slow
def test_opensearch_py(example, expected):
    names = {}
    exec(example("opensearch-py"), names)
    for ticked, visit in zip(ticks(expected), expected, strict=True):
        answer = names["search"]("energy", ticked)
        buckets = answer["aggregations"]["topics"]["buckets"]
        facets = [[one["key"], one["label"], one["doc_count"]] for one in buckets]
        assert {"total": answer["hits"]["total"]["value"], "facets": facets} == visit


@pytest.mark.slow
@pytest.mark.parametrize(
    ("heading", "visit"),
    [("The OpenSearch JavaScript client", JAVASCRIPT_CLIENT), ("Search UI", SEARCH_UI)],
    ids=["opensearch-js", "search-ui"],
)
def test_in_node(packages, example, expected, heading, visit):
    script = example(heading) + visit + VISITS
    command = ["node", "--input-type=module"]
    output = subprocess.check_output(command, input=script, cwd=packages, text=True, timeout=60)
    assert json.loads(output) == expected


@pytest.mark.browser
def test_searchkit_with_instantsearch(packages, example, expected, proxy_url, page, expect):
    # On the proxy's origin, because the test's cluster has CORS turned off.
    markup = '<div id="query"></div><div id="total"></div><div id="topics"></div>'
    page.route(f"{proxy_url}/", lambda route: route.fulfill(content_type="text/html", body=markup))
    page.goto(f"{proxy_url}/")
    for bundle in BUNDLES:
        page.add_script_tag(path=packages / "node_modules" / bundle)
    page.add_script_tag(content=example("Searchkit with InstantSearch"))
    page.get_by_role("searchbox").fill("energy")
    # Each document is about energy, so only the answer's query tells it from the first.
    page.wait_for_function("search.helper.lastResults?.query === 'energy'")

    before = []
    for ticked, visit in zip(ticks(expected), expected, strict=True):
        for key in {*before} ^ {*ticked}:
            box = page.locator(f'#topics input[value="{key}"]')
            box.click()
            expect(
                page.locator(f'.ais-RefinementList-item--selected input[value="{key}"]')
            ).to_have_count(ticked.count(key))
        before = ticked
        expect(page.locator("#total")).to_contain_text(f"{visit['total']} results")
        labels = page.locator("#topics .ais-RefinementList-labelText")
        expect(labels).to_have_text([label for _, label, _ in visit["facets"]])
        counts = page.locator("#topics .ais-RefinementList-count")
        expect(counts).to_have_text([str(count) for *_, count in visit["facets"]])
