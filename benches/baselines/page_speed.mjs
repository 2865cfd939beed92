#!/usr/bin/env node
// Loads the word game in the playground and in OpenEnv's own page, and prints one JSON line:
// weight, time to the first observation, and time from a click to the changed DOM (medians).
// usage: node page_speed.mjs [--playground http://127.0.0.1:8080/index.html] [--reference http://127.0.0.1:8000/web/]
import { execSync } from "node:child_process";

import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";

import { chromium } from "@playwright/test";

const { values: urls } = parseArgs({ options: { playground: { type: "string" }, reference: { type: "string" } } });
/** @type {(xs: number[]) => number} */
const median = (xs) => +[...xs].sort((a, b) => a - b)[xs.length >> 1].toFixed(2);
const LETTERS = "zqjwf";

/**
 * `first` is clicked once if the page needs it, `ready` marks the first observation, and a step changes `watch`.
 * @typedef {object} Layout
 * @property {string} hash
 * @property {string} [first]
 * @property {string} ready
 * @property {string} watch
 * @property {(page: import("@playwright/test").Page, letter: string) => Promise<string>} aim
 */

/** @type {Record<string, Layout>} */
const PAGES = {
  playground: {
    hash: "#/word_game?seed=1&word=python",
    ready: "[data-testid=action-z]",
    watch: "[data-testid=step-count]",
    aim: async (_page, letter) => `[data-testid=action-${letter}]`,
  },
  reference: {
    hash: "",
    first: "Reset",
    ready: ".oe-result",
    watch: ".oe-episode",
    aim: async (page, letter) => (await page.getByLabel(/guess/).first().fill(letter), "button.oe-run"),
  },
};

/** @type {(layout: { first?: string, ready: string }) => Promise<number>} */
const untilReady = ({ first, ready }) =>
  new Promise((resolve, reject) => {
    const poll = () => {
      const button = first && [...document.querySelectorAll("button")].find((b) => b.textContent?.trim() === first);
      if (button) {
        button.click();
        first = undefined;
      }
      if (document.querySelector(ready)) resolve(performance.now());
      else if (performance.now() > 20000) reject(new Error(`${ready} never appeared`));
      else setTimeout(poll, 5);
    };
    poll();
  });

/** @type {(selectors: string[]) => Promise<number>} */
const timeClick = ([target, watch]) =>
  new Promise((resolve, reject) => {
    const text = () => document.querySelector(watch)?.textContent;
    const before = text(),
      start = performance.now();
    new MutationObserver(() => text() !== before && resolve(performance.now() - start)).observe(document.body, {
      childList: true,
      characterData: true,
      subtree: true,
    });
    /** @type {HTMLElement} */ (document.querySelector(target)).click();
    setTimeout(() => reject(new Error(`${target} changed nothing`)), 5000);
  });

/**
 * @param {import("@playwright/test").Browser} browser
 * @param {string} url
 * @param {Layout} layout
 */
async function visit(browser, url, { hash, first, ready, watch, aim }) {
  const context = await browser.newContext({ serviceWorkers: "block" });
  await context.route(
    (u) => !["127.0.0.1", "localhost"].includes(u.hostname),
    (route) => route.abort(),
  );
  const page = await context.newPage();
  /** @type {Promise<import("@playwright/test").Response | null>[]} */
  const responses = [];
  page.on("requestfinished", (request) => responses.push(request.response()));
  await page.goto(url + hash, { waitUntil: "commit" });
  const firstMs = await page.evaluate(untilReady, { first, ready });
  await page.waitForTimeout(600);
  const bodies = await Promise.all(
    responses.map(async (r) => (await (await r)?.body().catch(() => null)) ?? Buffer.alloc(0)),
  );
  const clicks = [];
  for (const letter of LETTERS) {
    clicks.push(await page.evaluate(timeClick, [await aim(page, letter), watch]));
    await page.waitForTimeout(250);
  }
  await context.close();
  return { firstMs, clicks, bodies };
}

const browser = await chromium.launch({
  executablePath: process.env.CHROME ?? execSync("command -v chromium").toString().trim(),
});
/** @type {Record<string, object>} */
const report = {};
try {
  for (const [name, url] of Object.entries(urls)) {
    const visits = [];
    for (let i = 0; i < 3; i++) visits.push(await visit(browser, url, PAGES[name]));
    const { bodies } = visits[visits.length - 1];
    /** @type {(size: (body: Buffer) => number) => number} */
    const kB = (size) => Math.round(bodies.reduce((sum, body) => sum + size(body), 0) / 1000);
    report[name] = {
      requests: bodies.length,
      raw_kb: kB((b) => b.length),
      gzip_kb: kB((b) => gzipSync(b).length),
      first_ms: median(visits.map((v) => v.firstMs)),
      click_ms: median(visits.flatMap((v) => v.clicks)),
    };
  }
} finally {
  await browser.close();
}
console.log(JSON.stringify(report));
