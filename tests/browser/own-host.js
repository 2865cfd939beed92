// Gives a test a host of its own, which it can stop or redeploy, and lets the page's service worker run.
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { ROOT, test as base } from "./support.js";

const TYPES = { html: "text/html", js: "text/javascript", wasm: "application/wasm", svg: "image/svg+xml" };

/** The built site, or with `stamps` the same site as another build: another stamp, and other hashed names. */
export function build(stamps) {
  const names = readdirSync(`${ROOT}/dist`, { recursive: true }).filter((name) =>
    statSync(`${ROOT}/dist/${name}`).isFile(),
  );
  const renamed = (text) =>
    stamps ? text.replaceAll(/playground-page-/g, "playground-page_").replaceAll(...stamps) : text;
  const content = (name) => {
    const text = readFileSync(`${ROOT}/dist/${name}`, "latin1");
    // In a module, the script's name is an import's.
    return Buffer.from(name === "index.html" ? renamed(text) : stamps ? text.replaceAll(...stamps) : text, "latin1");
  };
  return new Map(names.map((name) => [renamed(name), content(name)]));
}

export const test = base.extend({
  serviceWorkers: "allow",
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  host: async ({}, use) => {
    const host = { files: build(), state: "up" };
    const server = createServer((request, response) => {
      if (host.state === "down") return response.destroy();
      if (host.state === "silent") return;
      const name = request.url.split("?")[0].replace("/site/", "") || "index.html";
      const headers = { "content-type": TYPES[name.split(".").at(-1)] ?? "text/plain", "cache-control": "no-store" };
      response.writeHead(host.files.has(name) ? 200 : 404, headers).end(host.files.get(name));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    await use(Object.assign(host, { url: `http://127.0.0.1:${server.address().port}/site/` }));
    server.close().closeAllConnections();
  },
  baseURL: ({ host }, use) => use(host.url),
});
