// Shows the openapi.json beside it, and sends the requests that it describes.

/** @typedef {{ $ref?: string, type?: string | string[], enum?: string[], anyOf?: Schema[], description?: string, default?: unknown, properties?: Record<string, Schema> }} Schema */
/** @typedef {{ content: Record<string, { schema: Schema, example?: unknown }> }} Body */
/** @typedef {{ summary: string, requestBody?: Body, parameters?: { name: string, description: string }[], responses: Record<string, Body> }} Operation */

const JSON_TYPE = "application/json";
const base = new URL(".", location.href).href;
const root = base.replace(/envs\/[^/]+\/$/, "");

/**
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {HTMLElement}
 */
const find = (selector, within = document) => /** @type {HTMLElement} */ (within.querySelector(selector));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * @param {Schema} schema
 * @returns {string}
 */
const typeOf = (schema) => (schema.enum ?? schema.anyOf?.map(typeOf) ?? [schema.type ?? "any"].flat()).join(" | ");

/**
 * Its fields, and those of the named schemas in it.
 * @param {string} title
 * @param {Schema} given
 * @param {Record<string, Schema>} named
 * @returns {HTMLElement[]}
 */
function fieldLists(title, given, named) {
  const resolved = (/** @type {Schema} */ schema) => named[schema.$ref?.split("/").pop() ?? ""] ?? schema;
  const fields = Object.entries(resolved(given).properties ?? {});
  if (fields.length === 0) return [];
  const rows = fields.flatMap(([name, field]) => {
    const usual = field.default === undefined || field.default === null ? "" : ` = ${JSON.stringify(field.default)}`;
    const kind = element("span", { className: "note" }, typeOf(resolved(field)) + usual);
    return [element("dt", {}, element("code", {}, name)), element("dd", {}, kind, " ", field.description ?? "")];
  });
  const inner = fields
    .filter(([, field]) => field.$ref)
    .flatMap(([name, field]) => fieldLists(`${title}: ${name}`, field, named));
  return [element("details", {}, element("summary", {}, title), element("dl", {}, ...rows)), ...inner];
}

/**
 * @param {string} method
 * @param {string} path
 * @param {FormData} form
 * @returns {Promise<HTMLElement[]>} the reply
 */
async function send(method, path, form) {
  const url = new URL(`.${path}`, base);
  for (const [name, value] of form) if (name !== "body" && value) url.searchParams.set(name, String(value));
  try {
    const response = await fetch(url, { method, body: form.get("body"), headers: { "Content-Type": JSON_TYPE } });
    const text = await response.text();
    const status = element(
      "p",
      { className: response.ok ? "good" : "bad" },
      `${response.status} ${response.statusText}`,
    );
    return [status, element("pre", { tabIndex: 0 }, text && JSON.stringify(JSON.parse(text), null, 2))];
  } catch (error) {
    return [element("p", { className: "bad" }, `No reply that could be read: ${error}`)];
  }
}

/**
 * @param {string} method
 * @param {string} path
 * @param {Operation} operation
 * @param {Record<string, Schema>} named
 * @returns {HTMLElement}
 */
function route(method, path, { summary, requestBody, parameters = [], responses }, named) {
  const template = /** @type {HTMLTemplateElement} */ (find("#route"));
  const section = /** @type {HTMLElement} */ (find("section", template.content).cloneNode(true));
  const form = /** @type {HTMLFormElement} */ (find("form", section));
  const body = requestBody?.content[JSON_TYPE];
  find(".method", section).textContent = method;
  find("code", section).textContent = path;
  find("p", section).textContent = summary;
  find("button", section).ariaLabel = `Send ${method} ${path}`;
  form.before(...fieldLists("Body", body?.schema ?? {}, named));
  form.before(...fieldLists("Reply", responses[200].content[JSON_TYPE].schema, named));
  for (const { name, description } of parameters) {
    form.prepend(element("input", { name, ariaLabel: name, placeholder: `${name}. ${description}` }));
  }
  if (body) {
    const value = JSON.stringify(body.example);
    form.prepend(element("textarea", { name: "body", ariaLabel: `Body of ${path}`, spellcheck: false, value }));
  }
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    find("[role=status]", section).replaceChildren(...(await send(method, path, new FormData(form))));
  });
  return section;
}

/** @returns {Promise<void>} */
async function show() {
  const {
    info,
    paths,
    components,
    "x-environment": id,
    "x-environments": all,
  } = await (await fetch("openapi.json")).json();
  document.title = find("h1").textContent = `${info.title}: routes`;
  find("#summary").textContent = info.description;
  find("#play").setAttribute("href", `${root}web/#/${id ?? ""}`);
  for (const [other, title] of all) {
    find("nav").append(
      element("a", { href: `${root}envs/${other}/docs`, ariaCurrent: other === id ? "page" : null }, title),
    );
  }
  find("#socket").hidden = !id;
  find("#socket pre").textContent = `from openenv.core import GenericEnvClient

with GenericEnvClient(base_url=${JSON.stringify(base.slice(0, -1))}).sync() as env:
    print(env.reset(seed=7).observation)`;
  for (const [path, operations] of Object.entries(paths)) {
    for (const [method, operation] of Object.entries(operations)) {
      find("main").append(route(method.toUpperCase(), path, operation, components?.schemas ?? {}));
    }
  }
}

show().catch((error) => (find("#summary").textContent = `openapi.json could not be read: ${error}`));
