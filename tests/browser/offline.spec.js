// The service worker: offline use, and redeploys.
import { build, test } from "./own-host.js";
import { expect, expectOfPython } from "./support.js";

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

test("Python, once it has been used, works with the host down, also after a redeploy", async ({ app, page, host }) => {
  async function runPython() {
    await page.goto("about:blank");
    await app.open("#/build?seed=1");
    await page.getByTestId("python-run").click();
    await expectOfPython(app.board).toContainText("Guess my number.");
    await expect(page.locator(".cm-editor")).toBeVisible();
    await untilKept(page);
  }
  await runPython();
  host.files = build(nextTo(await stampOf(page), "3"));
  await page.goto("./?again#/catch");
  await untilKept(page);
  host.state = "down";
  await runPython();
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
  await app.reload();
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
    for (const name of ["localStorage", "sessionStorage", "indexedDB"]) Object.defineProperty(window, name, denied);
    Object.defineProperty(navigator, "serviceWorker", denied);
  });
  await app.open("?lesson=loop");
  await app.field("Player").selectOption("Your code");
  await app.writePolicy("const policy = (seen) => seen.suggested_action;");
  await expect(page.getByTestId("unsaved")).toContainText("does not let the page store");
  await app.button("Play").click();
  await expect(app.total).toHaveText("0.3");
  await app.field("Player").selectOption("You");
  await app.button("Reset").click();
  await app.press(...Array(4).fill(["ArrowDown", "ArrowRight"]).flat());
  await expect(page.getByTestId("task")).toContainText("Done");
  await app.button("All lessons").click();
  await app.button("Make available offline").click();
  await expect(page.getByTestId("offline")).toContainText("It is not available offline");
});

test("Make available offline says so when Python cannot be fetched, and works when it is tried again", async ({
  app,
  page,
  host,
}) => {
  await app.open("?lesson=");
  await untilKept(page);
  for (const [state, status] of Object.entries({
    down: "Python could not be fetched",
    up: "now work without a network",
  })) {
    host.state = state;
    await app.button("Make available offline").click();
    await expectOfPython(page.getByTestId("offline")).toContainText(status);
  }
});
