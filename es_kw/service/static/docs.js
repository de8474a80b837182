// Draws the OpenAPI document as one form for each operation.

import { element, rememberToken, send } from "./api.js";

const spec = await (await send("openapi.json")).json();

// A schema as a short type, such as {key: string, counts: [integer]}.
function shape(schema = {}) {
  if (schema.$ref) return shape(spec.components.schemas[schema.$ref.split("/").pop()]);
  if (schema.anyOf) return schema.anyOf.map(shape).join(" | ");
  if (schema.enum) return schema.enum.join(" | ");
  if (schema.items) return `[${shape(schema.items)}]`;
  if (!schema.properties) return schema.type ?? "text";
  return `{${Object.entries(schema.properties).map(([name, one]) => `${name}: ${shape(one)}`).join(", ")}}`;
}

function field(name, help, control) {
  return element("label", {}, element("b", {}, name), control, element("small", {}, help));
}

function parameterField({ name, description, required, schema }) {
  const limit = schema.maximum ?? schema.maxLength ?? schema.maxItems;
  const isList = schema.type === "array";
  const help = [shape(schema), limit && `at most ${limit}`, description, isList && "One on each line."];
  const control = isList
    ? element("textarea", { name, rows: 2 })
    : element("input", { name, required, placeholder: schema.default ?? "" });
  return field(name, help.filter(Boolean).join(" · "), control);
}

async function tryOut(path, method, form) {
  const { body, ...values } = Object.fromEntries(new FormData(form));
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(values)) {
    if (path.includes(`{${name}}`)) path = path.replace(`{${name}}`, encodeURIComponent(value));
    else for (const line of value.split(/\r?\n/)) if (line) query.append(name, line);
  }
  const url = query.size ? `${path}?${query}` : path;
  const response = await send(`.${url}`, { method, body, headers: { "content-type": "application/json" } });
  const isJson = response.headers.get("content-type")?.includes("json");
  const text = isJson ? JSON.stringify(await response.json(), null, 2) : await response.text();
  return `${method} ${url} → ${response.status}\n\n${text}`;
}

function operationForm(path, method, { description, parameters = [], requestBody, responses }) {
  const output = element("pre", { role: "status" });
  const form = element("form", {}, element("h2", {}, `${method} ${path}`), element("p", {}, description));
  form.append(...parameters.map(parameterField));
  if (requestBody) {
    const { schema } = requestBody.content["application/json"];
    const value = JSON.stringify(schema.examples[0], null, 2);
    form.append(field("body", shape(schema), element("textarea", { name: "body", rows: 5, value })));
  }
  const answer = shape(responses[200].content?.["application/json"].schema);
  form.append(field("answer", "", element("code", {}, answer)), element("button", {}, "Send"), output);
  form.onsubmit = async (event) => {
    event.preventDefault();
    output.textContent = await tryOut(path, method, form).catch(String);
  };
  return form;
}

for (const [path, operations] of Object.entries(spec.paths)) {
  for (const [method, operation] of Object.entries(operations)) {
    document.getElementById("operations").append(operationForm(path, method.toUpperCase(), operation));
  }
}
document.getElementById("token").onchange = (event) => rememberToken(event.target.value.trim());
