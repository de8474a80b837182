// The URL is the search page's whole state: every action changes it, and the page draws what it says.

import { element } from "./api.js";
import { MESSAGES } from "./messages.js";

export const byId = (id) => document.getElementById(id);
export const state = () => new URLSearchParams(location.search);
export const language = () => ((state().get("lang") ?? navigator.language).startsWith("ja") ? "ja" : "en");
export const words = () => MESSAGES[language()];
export const number = (value) => value.toLocaleString(language());
// Tells the browser which forms of Han characters to use, and a screen reader which voice.
// Han characters alone may be Chinese too, so they are left to the reader's own language.
export const langOf = (text) => (/[ぁ-ヿ]/.test(text) ? "ja" : /[가-힣]/.test(text) ? "ko" : "");

// The page's parameters of these names, and no others.
export function only(...names) {
  return new URLSearchParams([...state()].filter(([name, value]) => value && names.includes(name)));
}

export function urlWith(changes) {
  const params = state();
  for (const [name, values] of Object.entries(changes)) {
    params.delete(name);
    for (const value of [values].flat()) if (value) params.append(name, value);
  }
  return `?${params}`;
}

// `focus` is the id of the element that takes the keyboard once the page is drawn.
export function go(url, focus) {
  if (url !== location.search) history.pushState(null, "", url);
  dispatchEvent(new CustomEvent("statechange", { detail: focus }));
}

// A link that redraws this page in place, and can still be opened in a new tab.
export function pageLink(href, focus, ...children) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(href, focus);
  };
  return element("a", { href, onclick }, ...children);
}
