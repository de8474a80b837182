// The list of keywords: a click requires one, or allows any of several, or leaves one out.

import { element } from "./api.js";
import { byId, go, langOf, number, state, urlWith, words } from "./state.js";

const CHOICES = ["select", "any", "exclude"];
const SETTLE_MS = 400; // A click this soon after the list moved was aimed at the old one.

let drawnKeys = "";
let settling;

export const matchesAny = () => state().get("match") === "any" || state().has("any");

export function drawFacets(buckets) {
  const focused = document.activeElement?.dataset.key;
  const heaviest = Math.max(...buckets.map((bucket) => (isChosen(bucket) ? 0 : bucket.score)));
  byId("facets").replaceChildren(...buckets.map((bucket) => facetItem(bucket, buckets, heaviest)));
  byId("narrow").hidden = !buckets.length;
  byId("match").value = matchesAny() ? "any" : "all";
  settle(buckets.map((bucket) => bucket.key).join("\n"));
  // The button that was pressed has just been replaced; keep the keyboard's place.
  if (focused === undefined) return;
  const buttons = [...byId("facets").querySelectorAll(".facet")];
  (buttons.find((button) => button.dataset.key === focused) ?? buttons[0] ?? byId("q")).focus();
}

// Each bucket with `choice`, the parameter that holds its key, if one does.
export function withChoices(buckets) {
  const anyOf = state().getAll("any").map(folded);
  const choiceOf = ({ key, selected, excluded }) => {
    if (excluded) return "exclude";
    if (anyOf.includes(key)) return "any";
    return selected ? "select" : null;
  };
  return buckets.map((bucket) => ({ ...bucket, choice: choiceOf(bucket) }));
}

const folded = (key) => key.normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " ");
const isChosen = (bucket) => bucket.choice !== null;

function settle(keys) {
  if (drawnKeys && keys !== drawnKeys) {
    byId("facets").classList.add("settling");
    clearTimeout(settling);
    settling = setTimeout(() => byId("facets").classList.remove("settling"), SETTLE_MS);
  }
  drawnKeys = keys;
}

function facetItem(bucket, buckets, heaviest) {
  const { key, label, score, doc_count, choice } = bucket;
  const button = (to, properties, ...children) => {
    const onclick = (event) => {
      const stale = byId("main").ariaBusy === "true" || event.detail > 1;
      if (!stale) choose(buckets.map((one) => (one === bucket ? { key, choice: to } : one)));
    };
    const node = element("button", { ...properties, onclick }, ...children);
    node.dataset.key = key;
    return node;
  };
  const bar = element("span", { className: "bar" });
  bar.style.width = choice ? "0" : `${(100 * score) / (heaviest || 1)}%`;
  const main = button(
    choice ? null : matchesAny() ? "any" : "select",
    { className: `facet ${choice ?? ""}`, ariaPressed: String(isChosen(bucket)) },
    element("span", { className: "label", lang: langOf(label), dir: "auto" }, label),
    element("span", { className: "count" }, choice === "exclude" ? words().excluded : number(doc_count)),
    bar,
  );
  if (choice) return element("li", {}, main);
  const title = words().exclude(label);
  return element("li", {}, main, button("exclude", { className: "without", title, ariaLabel: title }, "−"));
}

function choose(buckets) {
  const keysOf = (choice) => buckets.filter((one) => one.choice === choice).map((one) => one.key);
  const choices = Object.fromEntries(CHOICES.map((choice) => [choice, keysOf(choice)]));
  go(urlWith({ ...choices, match: matchesAny() && "any", page: null }));
}

byId("match").onchange = ({ target }) => {
  const keys = [...state().getAll("select"), ...state().getAll("any")];
  const any = target.value === "any";
  go(urlWith({ match: any && "any", any: any && keys, select: !any && keys, page: null }));
};
