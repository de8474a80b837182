// A hit in the list of results, and a whole document.

import { element } from "./api.js";
import { byId, langOf, pageLink, urlWith, words } from "./state.js";

const TAGS = { title: "h3", heading: "h3", quotation: "blockquote", code: "pre" };

const marked = (spans) => spans.map(({ text, match }) => (match ? element("mark", {}, text) : text));

export function hitItem(hit) {
  const { id, within, title, title_spans, snippet } = hit;
  const heading = pageLink(urlWith({ doc: id, within }), "document", ...(title ? marked(title_spans) : [id]));
  const item = element("li", {}, element("h3", {}, heading), element("p", {}, ...marked(snippet)), ...details(hit));
  item.lang = langOf(title + snippet.map((span) => span.text).join(""));
  return item;
}

export function drawDocument(found) {
  const { id, title, blocks, truncated } = found;
  const body = element("div", { lang: langOf(title + (blocks[0]?.text ?? "")) });
  body.append(element("h1", {}, title || id), ...details(found));
  const rest = blocks[0]?.text === title ? blocks.slice(1) : blocks;
  for (const { role, text } of rest) body.append(element(TAGS[role] ?? "p", {}, text));
  const back = pageLink(urlWith({ doc: null, within: null }), "status", words().back);
  byId("document").replaceChildren(back, body, truncated ? element("em", {}, words().truncated) : "");
  document.title = `${title || id} – es-kw`;
}

// The service gives a link only for an http or https address.
function details({ link, fields }) {
  const line = (...children) => element("p", { className: "field" }, ...children);
  const others = Object.entries(fields).filter(([, values]) => values.length && values.join() !== link);
  return [
    ...(link ? [line(element("a", { href: link, rel: "noreferrer" }, link))] : []),
    ...others.map(([name, values]) => line(`${name}: ${values.join(", ")}`)),
  ];
}
