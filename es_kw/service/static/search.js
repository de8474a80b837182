// Fetches and draws what the URL asks for.

import { element, hasToken, rememberToken, send } from "./api.js";
import { drawFacets, matchesAny, withChoices } from "./facets.js";
import { drawDocument, hitItem } from "./hits.js";
import { byId, go, language, number, only, state, urlWith, words } from "./state.js";

const PAGE_HITS = 10;
const MAX_PAGE = 100;
const RANKING = ["hits", "size", "method", "similarity", "weights", "raw"];
const FAILURES = { 400: "badAddress", 409: "notEnriched", 413: "tooLong", 422: "badAddress" };

let pending = new AbortController();

const currentPage = () => Math.min(Math.max(parseInt(state().get("page")) || 1, 1), MAX_PAGE);
const lastPage = (total) => Math.min(Math.max(Math.ceil(total / PAGE_HITS), 1), MAX_PAGE);

async function get(path, signal) {
  const response = await send(path, { signal });
  if (!response.ok) throw { status: response.status };
  return response.json();
}

async function refresh(focus) {
  pending.abort();
  const { signal } = (pending = new AbortController());
  drawFrame();
  byId("main").ariaBusy = "true";
  try {
    const index = `indices/${encodeURIComponent(await chosenIndex(signal))}`;
    await (state().has("doc") ? showDocument : showResults)(index, signal);
    if (focus) scrollTo(0, 0);
    byId(focus)?.focus({ preventScroll: true });
  } catch (failure) {
    if (signal.aborted) return;
    drawFailure(failure);
  }
  byId("main").ariaBusy = "false";
}

async function chosenIndex(signal) {
  const indices = byId("index");
  if (!indices.length) {
    indices.append(...(await get("indices", signal)).map((name) => new Option(name)));
    indices.hidden = indices.length < 2;
  }
  return (indices.value = state().get("index") ?? indices.options[0].value);
}

async function showDocument(index, signal) {
  const params = only("within");
  params.set("id", state().get("doc"));
  drawDocument(await get(`${index}/document?${params}`, signal));
  showOnly("document");
}

async function showResults(index, signal) {
  const page = currentPage();
  const params = only("q", "select", "any", "exclude", ...RANKING);
  params.set("page", page);
  const [answer, wider] = await Promise.all([
    get(`${index}/search?${params}`, signal),
    // The alternatives to a key are among the hits that it would hide.
    state().has("any") && get(`${index}/facets?${only("q", "select", "exclude", ...RANKING)}`, signal),
  ]);
  const { total, hits, facets } = answer;
  if (page > lastPage(total)) {
    history.replaceState(null, "", urlWith({ page: lastPage(total) > 1 && lastPage(total) }));
    drawFrame();
    return showResults(index, signal);
  }
  showOnly("summary", "results");
  const notes = [
    total ? words().found(number(total)) : words().nothing,
    facets.partial && words().partial,
    facets.unenriched && words().unenriched(number(facets.unenriched)),
  ];
  byId("status").textContent = notes.filter(Boolean).join(" · ");
  byId("hits").replaceChildren(...hits.map(hitItem));
  drawFacets(offered(withChoices(facets.buckets), wider && withChoices(wider.buckets)));
  drawPages(page, lastPage(total));
}

function offered(buckets, wider) {
  if (!wider) return buckets;
  const unlisted = buckets.filter(({ key, choice }) => choice && !wider.some((one) => one.key === key));
  return [...wider, ...unlisted];
}

function showOnly(...ids) {
  for (const id of ["summary", "results", "document", "login", "retry", "restart"]) {
    byId(id).hidden = !ids.includes(id);
  }
  if (!ids.includes("results")) byId("narrow").hidden = true;
}

function drawFrame() {
  const text = state().get("q") ?? "";
  document.documentElement.lang = language();
  document.title = [text, "es-kw"].filter(Boolean).join(" – ");
  for (const node of document.querySelectorAll("[data-text]")) {
    node.textContent = words()[node.dataset.text];
  }
  for (const node of document.querySelectorAll("[data-label]")) {
    node.ariaLabel = node.placeholder = words()[node.dataset.label];
  }
  byId("q").value = text;
  byId("language").href = urlWith({ lang: language() === "ja" ? "en" : "ja" });
  byId("home").href = `?${only("index", "lang")}`;
}

function drawFailure({ status }) {
  const missing = state().has("doc") ? "noDocument" : "noIndex";
  const message = status === 404 ? missing : FAILURES[status];
  if (status === 401) {
    showOnly("summary", "login");
    byId("status").textContent = hasToken() ? words().wrongToken : words().needsToken;
    byId("token").ariaInvalid = String(hasToken());
    byId("token").focus();
    byId("token").select();
  } else {
    showOnly("summary", message ? "restart" : "retry");
    byId("status").textContent = words()[message ?? "unavailable"];
    byId("restart").href = `?${status === 404 && missing === "noIndex" ? only("lang") : only("index", "lang")}`;
  }
}

function drawPages(page, last) {
  const turn = (text, to) =>
    element("button", {
      textContent: text,
      disabled: to < 1 || to > last,
      onclick: () => go(urlWith({ page: to > 1 && to }), "status"),
    });
  const controls = [turn(words().previous, page - 1), `${page} / ${last}`, turn(words().next, page + 1)];
  byId("pages").replaceChildren(...(last > 1 ? controls : []));
}

function search() {
  const params = only("lang", ...RANKING);
  if (!byId("index").hidden && byId("index").value) params.set("index", byId("index").value);
  if (byId("q").value.trim()) params.set("q", byId("q").value.trim());
  if (matchesAny()) params.set("match", "any");
  go(`?${params}`);
}

byId("index").onchange = search;
byId("search").onsubmit = (event) => {
  event.preventDefault();
  // After an outage, the same words mean "try again", with the keywords and the page kept.
  const again = !byId("retry").hidden && byId("q").value.trim() === (state().get("q") ?? "");
  again ? refresh() : search();
};
byId("retry").onclick = () => refresh("status");
byId("login").onsubmit = (event) => {
  event.preventDefault();
  rememberToken(byId("token").value.trim());
  byId("status").textContent = "";
  refresh();
};
addEventListener("popstate", () => refresh());
addEventListener("statechange", (event) => refresh(event.detail));
refresh();
