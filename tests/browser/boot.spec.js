import { gzipSync } from "node:zlib";
import { expect, fixture, test } from "./support.js";

test("one build boots at / and at /a/b/", async ({ app, page, baseURL }) => {
  const root = `http://127.0.0.1:${Number(new URL(baseURL).port) + 1}/`;
  for (const url of [root, baseURL]) {
    await page.goto(`${url}#/grid_world?seed=1&actions=DOWN`);
    await expect(app.total).toHaveText("-0.1");
  }
});

test("the first load keeps within its budget", async ({ app, page }) => {
  const responses = [];
  page.on("response", (response) => responses.push(response));
  await app.open("#/word_game");
  await page.waitForLoadState("networkidle");
  expect(responses.filter((response) => !response.ok()).map((response) => response.url())).toEqual([]);
  const bodies = await Promise.all(responses.map((response) => response.body()));
  const gzipped = bodies.reduce((sum, body) => sum + gzipSync(body).length, 0);
  expect(bodies.length).toBeLessThanOrEqual(10);
  expect(gzipped).toBeGreaterThan(100_000);
  expect(gzipped).toBeLessThan(340_000);
  expect(Buffer.concat(bodies).length).toBeLessThan(1_193_000);
});

const failures = {
  "the WebAssembly is missing": (page) => page.route("**/*.wasm", (route) => route.fulfill({ status: 404 })),
  "the connection drops": (page) => page.route("**/*.wasm", (route) => route.abort()),
  "the host answers with a page": (page) => page.route("**/*.wasm", (route) => route.fulfill({ body: "<html>" })),
  "the script is missing": (page) => page.route("**/*.js", (route) => route.fulfill({ status: 404 })),
  "WebAssembly is turned off": (page) => page.addInitScript(() => delete globalThis.WebAssembly),
};
for (const [name, arrange] of Object.entries(failures)) {
  test(`the page says so when ${name}`, async ({ page }) => {
    await arrange(page);
    await page.goto("index.html#/word_game");
    await expect(page.getByTestId("error")).toContainText("WebAssembly");
    await expect(page.getByRole("button", { name: "Reload" })).toBeVisible();
  });
}

test("another script's error leaves the page running", async ({ page }) => {
  await page.goto("index.html#/grid_world");
  await page.getByTestId("action-DOWN").waitFor();
  await page.addScriptTag({ content: "throw new Error('an extension')" });
  await page.getByTestId("action-DOWN").click();
  await expect(page.getByTestId("step-count")).toHaveText("1");
});

test("the theme follows the system until one is chosen", async ({ app, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await app.open();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await app.button("Theme").click();
  await app.reload();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "light");
});

test("a stored theme of format 1 is kept", async ({ app, page }) => {
  await page.addInitScript((stored) => Object.assign(localStorage, stored), JSON.parse(fixture("format-1/theme.json")));
  await app.open();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});

test("the page works with storage denied", async ({ app, page }) => {
  await page.addInitScript(() => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("denied", "SecurityError");
      },
    });
  });
  await app.open("#/grid_world");
  await app.button("Theme").click();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
});

test("the full build takes over with the focus, the typing and the open tab as they were", async ({ app, page }) => {
  let arrive;
  const arrival = new Promise((resolve) => (arrive = resolve));
  await page.route("**/playground-full_bg.wasm*", (route) => arrival.then(() => route.continue()));
  await app.open("#/word_game?seed=1&actions=e");
  await app.tab("State");
  await app.button("Lessons").click();
  await app.field("Seed").fill("13");
  await app.press("ArrowLeft");
  arrive();
  await page.getByRole("button", { name: /The loop/ }).waitFor();
  await app.press("2");
  await expect(app.field("Seed")).toHaveValue("123");
  await expect(page.getByRole("button", { expanded: true })).toHaveText("State");
  await expect(app.steps).toHaveText("1");
});
