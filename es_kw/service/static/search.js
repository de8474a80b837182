// The URL is the page's whole state: every action changes it, and `refresh` draws what it says.

import { element, rememberToken, send } from "./api.js";
import { MESSAGES } from "./messages.js";

const PAGE_HITS = 10;
const MAX_PAGE = 100;

const byId = (id) => document.getElementById(id);
const state = () => new URLSearchParams(location.search);
const language = () => ((state().get("lang") ?? navigator.language).startsWith("ja") ? "ja" : "en");
const words = () => MESSAGES[language()];
const number = (value) => value.toLocaleString(language());
// Tells the browser to use Japanese forms of kanji, and a screen reader its Japanese voice.
const langOf = (text) => (/[ぁ-ヿ一-鿿]/.test(text) ? "ja" : "");

let pending = new AbortController();

function urlWith(changes) {
  const params = state();
  for (const [name, values] of Object.entries(changes)) {
    params.delete(name);
    for (const value of [values].flat()) if (value) params.append(name, value);
  }
  return `?${params}`;
}

function go(url) {
  if (url !== location.search) history.pushState(null, "", url);
  return refresh();
}

async function get(path, signal) {
  const response = await send(path, { signal });
  const body = await response.json();
  if (!response.ok) throw { status: response.status, detail: body.detail };
  return body;
}

async function refresh() {
  pending.abort();
  const { signal } = (pending = new AbortController());
  const params = state();
  drawFrame(params);
  byId("main").ariaBusy = "true";
  try {
    const indices = byId("index");
    if (!indices.length) {
      indices.append(...(await get("indices", signal)).map((name) => new Option(name)));
      indices.hidden = indices.length < 2;
    }
    const index = (indices.value = params.get("index") ?? indices.options[0].value);
    drawAnswer(await get(`indices/${encodeURIComponent(index)}/search?${params}`, signal), params);
  } catch (failure) {
    if (signal.aborted) return;
    drawFailure(failure);
  }
  byId("main").ariaBusy = "false";
}

function drawFrame(params) {
  document.documentElement.lang = language();
  document.title = [params.get("q"), "es-kw"].filter(Boolean).join(" – ");
  for (const node of document.querySelectorAll("[data-text]")) {
    node.textContent = words()[node.dataset.text];
  }
  for (const node of document.querySelectorAll("[data-label]")) {
    node.ariaLabel = node.placeholder = words()[node.dataset.label];
  }
  byId("q").value = params.get("q") ?? "";
  byId("language").href = urlWith({ lang: language() === "ja" ? "en" : "ja" });
}

function drawAnswer({ total, hits, facets }, params) {
  const notes = [
    total ? words().found(number(total)) : words().nothing,
    facets.partial && words().partial,
    facets.unenriched && words().unenriched(number(facets.unenriched)),
  ];
  byId("status").textContent = notes.filter(Boolean).join(" · ");
  byId("login").hidden = true;
  byId("hits").replaceChildren(...hits.map(hitItem));
  drawFacets(facets.buckets);
  drawPages(Number(params.get("page") ?? 1), total);
}

function drawFailure({ status, detail }) {
  const needsToken = status === 401;
  const reason = status < 500 ? detail : words().unavailable;
  byId("status").textContent = needsToken ? words().needsToken : reason;
  byId("login").hidden = !needsToken;
  byId("narrow").hidden = true;
  byId("hits").replaceChildren();
  byId("pages").replaceChildren();
  if (needsToken) byId("token").focus();
}

function hitItem({ title, snippet, fields }) {
  const spans = snippet.map(({ text, match }) => (match ? element("mark", {}, text) : text));
  const details = Object.entries(fields).map(([name, values]) =>
    element("p", { className: "field" }, `${name}: ${values.join(", ")}`),
  );
  const item = element("li", {}, element("h3", {}, title || words().untitled));
  item.append(element("p", {}, ...spans), ...details);
  item.lang = langOf(title + snippet.map((span) => span.text).join(""));
  return item;
}

function drawFacets(buckets) {
  const focused = document.activeElement?.dataset.key;
  const selected = buckets.filter((bucket) => bucket.selected).map((bucket) => bucket.key);
  const heaviest = Math.max(...buckets.map((bucket) => (bucket.selected ? 0 : bucket.score)));
  const buttons = buckets.map((bucket) => facetButton(bucket, selected, heaviest));
  byId("facets").replaceChildren(...buttons.map((button) => element("li", {}, button)));
  byId("narrow").hidden = !buckets.length;
  // The button that was pressed has just been replaced; keep the keyboard's place.
  if (focused === undefined) return;
  (buttons.find((button) => button.dataset.key === focused) ?? buttons[0] ?? byId("q")).focus();
}

function facetButton({ key, label, score, doc_count, selected: isSelected }, selected, heaviest) {
  const select = isSelected ? selected.filter((other) => other !== key) : [...selected, key];
  const bar = element("span", { className: "bar" });
  bar.style.width = isSelected ? "0" : `${(100 * score) / (heaviest || 1)}%`;
  const button = element(
    "button",
    { ariaPressed: String(isSelected), onclick: () => go(urlWith({ select, page: null })) },
    element("span", { className: "label", lang: langOf(label) }, label),
    element("span", { className: "count" }, number(doc_count)),
    bar,
  );
  button.dataset.key = key;
  return button;
}

function drawPages(page, total) {
  const last = Math.min(MAX_PAGE, Math.ceil(total / PAGE_HITS));
  const turn = (text, to) =>
    element("button", {
      textContent: text,
      disabled: to < 1 || to > last,
      onclick: () => go(urlWith({ page: to > 1 && to })).then(() => byId("status").focus()),
    });
  const controls = [turn(words().previous, page - 1), `${page} / ${last}`, turn(words().next, page + 1)];
  byId("pages").replaceChildren(...(last > 1 ? controls : []));
}

function search() {
  const index = !byId("index").hidden && byId("index").value;
  go(urlWith({ index, q: byId("q").value.trim(), select: null, page: null }));
}

byId("index").onchange = search;
byId("search").onsubmit = (event) => {
  event.preventDefault();
  search();
};
byId("login").onsubmit = (event) => {
  event.preventDefault();
  rememberToken(byId("token").value.trim());
  refresh();
};
addEventListener("popstate", refresh);
refresh();
