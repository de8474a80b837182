// What both pages share: requests that carry the token, and elements built without HTML strings.

const TOKEN = "es-kw-token";

export function rememberToken(token) {
  sessionStorage.setItem(TOKEN, token);
}

export const hasToken = () => Boolean(sessionStorage.getItem(TOKEN));

// Paths are relative, so the pages also work under a reverse proxy's prefix.
export function send(path, options = {}) {
  const token = sessionStorage.getItem(TOKEN);
  const headers = { ...options.headers };
  if (token && /^[!-~]+$/.test(token)) headers.authorization = `Bearer ${token}`;
  return fetch(path, { ...options, headers });
}

// A child that is a string becomes a text node, so a document's text can never run as markup.
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}
