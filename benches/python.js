// Python in the page, beside CPython: python.js PYTHON PLAYGROUND_URL
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { EXAMPLE_POLICIES, median, print, run, untilServed } from "./report.js";

const ROUNDS = 3;
const EPISODES = "10000";

const [python, url] = process.argv.slice(2);
await untilServed(url);
const folder = mkdtempSync(join(tmpdir(), "playground-"));

/**
 * @param {import("@playwright/test").Page} page
 * @param {string} button a selector
 * @param {string} sign a selector of what is there once the work is over, and not while it goes on
 * @returns {Promise<number>} in seconds
 */
function timeOf(page, button, sign) {
  return page.evaluate(
    async ([button, sign]) => {
      const started = performance.now();
      /** @type {HTMLElement} */ (document.querySelector(button)).click();
      for (const isThere of [false, true]) {
        while (Boolean(document.querySelector(sign)) !== isThere) {
          await new Promise((changed) =>
            new MutationObserver(changed).observe(document.body, { subtree: true, childList: true, attributes: true }),
          );
          // A page that is watched at every change is slower.
          if (performance.now() - started > 200) await new Promise((resolve) => setTimeout(resolve, 10));
        }
      }
      return (performance.now() - started) / 1000;
    },
    [button, sign],
  );
}

/** @returns {Promise<Record<string, number>>} */
async function round() {
  const context = await chromium.launchPersistentContext(mkdtempSync(join(folder, "profile-")), {
    executablePath: process.env.CHROME,
  });
  const page = await context.newPage();
  const timeOfRun = () =>
    timeOf(page, "[data-testid=python-run]", ".build:has(.run:not(.primary)[data-testid]) + .play [data-testid=board]");
  /** @type {Record<string, number>} */
  const figures = {};
  for (const visit of ["cold", "warm"]) {
    await page.goto("about:blank");
    await page.goto(`${url}#/build?seed=1`);
    await page.locator("html[data-offline] .cm-content").waitFor();
    figures[visit] = await timeOfRun();
  }
  await page.locator(".cm-content").pressSequentially("\n");
  figures.again = await timeOfRun();

  for (const [example, code] of Object.entries(EXAMPLE_POLICIES)) {
    await page.getByLabel("Drafts and examples").selectOption(`Example: ${example}`);
    await timeOfRun();
    await page.getByRole("navigation").getByRole("link", { name: "Compare" }).click();
    await page.getByRole("checkbox", { name: "Your code" }).check();
    await page.getByRole("checkbox", { name: "random" }).uncheck();
    await page.getByLabel("Your policy").fill(code);
    await page.getByLabel("Episodes", { exact: true }).fill(EPISODES);
    const seconds = await timeOf(page, "button.run", ".status [role=status]:not(:empty)");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "CSV" }).click(),
    ]);
    const [headings, row] = readFileSync(await download.path(), "utf8")
      .split("\n")
      .map((line) => line.split(","));
    const inPage = (Number(row[headings.indexOf("mean_steps")]) * Number(EPISODES)) / seconds;
    writeFileSync(join(folder, "policy.py"), code);
    const native = run(
      python,
      "-B",
      "benches/python_loop.py",
      `python/page/examples/${example}.py`,
      join(folder, "policy.py"),
      EPISODES,
    );
    Object.assign(figures, {
      [`${example} in the page`]: inPage,
      [`${example} in CPython`]: native.steps / native.seconds,
      [example]: (inPage * native.seconds) / native.steps,
    });
    await page.getByRole("button", { name: "Edit the code" }).click();
  }
  await context.close();
  return figures;
}

/** @type {Record<string, number>[]} */
const rounds = [];
for (let count = 0; count < ROUNDS; count++) rounds.push(await round());
rmSync(folder, { recursive: true });
const of = (/** @type {string} */ name) => median(rounds.map((figures) => figures[name]));
print([
  { name: "Run to the first observation, with nothing cached, seconds", value: of("cold") },
  { name: "the same on a later visit, seconds", value: of("warm") },
  { name: "a second Run after an edit, seconds", value: of("again"), most: 0.2, isAim: true },
  ...Object.keys(EXAMPLE_POLICIES).flatMap((example) => [
    ...["the page", "CPython"].map((place) => ({
      name: `${example} in ${place}, steps a second`,
      value: of(`${example} in ${place}`),
    })),
    { name: `${example}, times CPython`, value: of(example), least: 0.25 },
  ]),
]);
