// The service worker: offline use, and redeploys. Each test has a host of its own, which it can stop or redeploy.
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { expect, expectOfPython, ROOT, test as base } from "./support.js";

const TYPES = { html: "text/html", js: "text/javascript", wasm: "application/wasm", svg: "image/svg+xml" };

/** The built site, or with `stamps` the same site as another build: another stamp, and other hashed names. */
function build(stamps) {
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

const test = base.extend({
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

const stampOf = (page) => page.locator("html[data-build]").getAttribute("data-build");
const untilKept = (page) => expect(page.locator("html")).toHaveAttribute("data-offline", "");
const nextTo = (stamp, digit) => [stamp, stamp.replace(/^./, stamp[0] === digit ? "e" : digit)];
async function compares(page) {
  await page.getByRole("link", { name: "Compare" }).click();
  await expect(page.getByTestId("progress")).toContainText("episodes each");
}

test("after one visit to the home page, the rest works with the host down or silent", async ({ app, page, host }) => {
  await page.goto("./");
  await expect(page.getByText("It now works offline too.")).toBeVisible();
  for (const state of ["down", "silent"]) {
    host.state = state;
    await page.goto("about:blank");
    await app.open("?lesson=grpo#/silent_failure?seed=1");
    await app.action("flag").click();
    await expect(page.getByRole("heading", { name: "No table of values" })).toBeVisible();
    await app.field("Player").selectOption("Your code");
    await app.button("One step forward").click();
    await expect(app.steps).toHaveText("2");
    await compares(page);
    await app.button("Set up again").click();
    await app.button("Step").click();
    await expect(page.getByTestId("task")).toContainText("Done");
  }
});

test("Python, once it has been used, works with the host down", async ({ app, page, host }) => {
  for (const state of ["up", "down"]) {
    host.state = state;
    await page.goto("about:blank");
    await app.open("#/build?seed=1");
    await page.getByTestId("python-run").click();
    await expectOfPython(app.board).toContainText("Guess my number.");
    await expect(page.locator(".cm-editor")).toBeVisible();
    await untilKept(page);
  }
});

test("a redeploy reaches the next visit, while an open tab keeps its own build", async ({
  app,
  page,
  context,
  host,
}) => {
  await app.open("#/catch");
  await untilKept(page);
  const stamps = nextTo(await stampOf(page), "1");
  host.files = build(stamps);
  const lesson = JSON.parse(host.files.get("lessons/loop.json"));
  host.files.set("lessons/loop.json", JSON.stringify({ ...lesson, title: "Edited" }));

  const later = await context.newPage();
  await later.goto("./#/catch");
  await untilKept(later);
  expect(await stampOf(later)).toBe(stamps[1]);
  await compares(page);
  host.state = "down";
  await later.goto("./?lesson=loop#/catch");
  await expect(later.getByRole("heading", { name: "Edited" })).toBeVisible();
  await compares(later);
  expect(await stampOf(later)).toBe(stamps[1]);
});

test("a deploy that is half done is neither run nor kept", async ({ app, page, host }) => {
  await app.open("#/catch");
  await untilKept(page);
  const [old, stamps] = [host.files, nextTo(await stampOf(page), "2")];
  host.files = build(stamps).set("playground-full_bg.wasm", old.get("playground-full_bg.wasm"));
  await page.reload();
  const refused = page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await new Promise((resolve) => (registration.onupdatefound = resolve));
    const worker = registration.installing;
    await new Promise((resolve) => (worker.onstatechange = resolve));
    return worker.state;
  });
  expect(await refused).toBe("redundant");
  await app.view("Compare");
  await expect(app.error).toContainText("has been updated");

  host.state = "down";
  await page.goto("./?again#/catch");
  await compares(page);
  expect(await stampOf(page)).toBe(stamps[0]);
});

test("with storage and service workers denied, lessons and code still work", async ({ app, page }) => {
  await page.addInitScript(() => {
    const denied = {
      get() {
        throw new DOMException("denied", "SecurityError");
      },
    };
    Object.defineProperty(window, "localStorage", denied);
    Object.defineProperty(navigator, "serviceWorker", denied);
  });
  await app.open("?lesson=loop");
  await app.field("Player").selectOption("Your code");
  await app.policy.fill("const policy = (seen) => seen.suggested_action;");
  await expect(page.getByText("will not keep the draft")).toBeVisible();
  await app.button("Play").click();
  await expect(app.total).toHaveText("0.3");
  await app.field("Player").selectOption("You");
  await expect(page.getByTestId("task")).toContainText("Done");
});
