// Long episodes and long visits: long.js COMMAND PLAYGROUND_URL
import { readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { median, print, run, untilServed } from "./report.js";

const ROUNDS = 5;
const STEPS = 2000;
const SEEKS = 120;
const MINUTE_MS = 60_000;
const WARM_UP_MINUTES = 10;

const [command, url] = process.argv.slice(2);
await untilServed(url);
const browser = await chromium.launch({ executablePath: process.env.CHROME });

/** @returns {string} the link of a game of 2048 with that many steps */
function longGame() {
  const file = join(tmpdir(), `long-game-${process.pid}.jsonl`);
  const options = { game_params: { max_tile: 8192 } };
  run(
    command,
    "eval",
    "2048",
    "--policy",
    "lookahead",
    "-n",
    "60",
    "-a",
    JSON.stringify(options),
    "--records",
    file,
    "--json",
  );
  const records = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  rmSync(file);
  const { seed, actions } = records.find((record) => record.actions.length >= STEPS);
  const ids = actions.slice(0, STEPS).map((/** @type {{ action_id: number }} */ action) => action.action_id);
  return `#/2048?seed=${seed}&game_params=${JSON.stringify(options.game_params)}&actions=${ids}`;
}

/**
 * @param {string} link
 * @returns {Promise<{ frameMs: number, seekMs: number }>} the screen's period, and the time from a drag to its layout
 */
async function scrub(link) {
  const page = await browser.newPage({ serviceWorkers: "block" });
  await page.goto(url + link);
  await page.getByRole("tablist").waitFor();
  const { frames, seeks } = await page.evaluate(
    async ([steps, count]) => {
      const nextFrame = () => new Promise((resolve) => requestAnimationFrame(() => resolve(performance.now())));
      const slider = /** @type {HTMLInputElement} */ (document.querySelector("[aria-label=Timeline]"));
      const shown = /** @type {HTMLElement} */ (document.querySelector("[data-testid=step-count]"));
      /** @type {number[][]} */
      const [frames, seeks] = [[], []];
      for (let frame = 0; frame < 30; frame++) frames.push(-(await nextFrame()) + (await nextFrame()));
      for (let seek = 1; seek <= count; seek++) {
        const started = await nextFrame();
        slider.value = String(Math.round(steps * (1 - seek / count)));
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        await new Promise((resolve) =>
          new MutationObserver(resolve).observe(shown, { childList: true, characterData: true, subtree: true }),
        );
        document.body.getBoundingClientRect();
        seeks.push(performance.now() - started);
      }
      return { frames, seeks };
    },
    [STEPS, SEEKS],
  );
  await page.close();
  return { frameMs: median(frames), seekMs: median(seeks) };
}

/**
 * The page's timers are called at once, so that an hour takes a minute or two.
 * @param {string} hash
 * @returns {Promise<number>} the memory after an hour more, over that after the warm-up
 */
async function autoplay(hash) {
  const page = await browser.newPage({ serviceWorkers: "block", reducedMotion: "no-preference" });
  await page.addInitScript(() => {
    /** @type {Map<number, [() => void, number]>} */
    const timers = new Map();
    let latest = 0;
    Object.assign(window, {
      timers,
      setInterval: (/** @type {() => void} */ tick, /** @type {number} */ period) => (
        timers.set(++latest, [tick, period]),
        latest
      ),
      clearInterval: (/** @type {number} */ id) => timers.delete(id),
    });
  });
  await page.goto(url + hash);
  await page.locator(".board").first().waitFor();
  const session = await page.context().newCDPSession(page);
  /** @type {(minutes: number) => Promise<number>} */
  const bytesAfter = async (minutes) => {
    const moduleBytes = await page.evaluate(async (duration) => {
      const { timers } = /** @type {any} */ (window);
      const press = (/** @type {string} */ selector) =>
        /** @type {HTMLElement | null} */ (document.querySelector(selector))?.click();
      for (let elapsed = 0; elapsed < duration;) {
        if (timers.size === 0) press(document.querySelector(".ended") ? ".ended button" : ".play-pause");
        for (const [tick, period] of [...timers.values()]) {
          tick();
          elapsed += period;
        }
        await new Promise((resolve) => setTimeout(resolve));
      }
      const { wasmBindings } = /** @type {any} */ (window);
      return (await wasmBindings.default()).memory.buffer.byteLength;
    }, minutes * MINUTE_MS);
    await session.send("HeapProfiler.collectGarbage");
    const { usedSize, embedderHeapUsedSize } = await session.send("Runtime.getHeapUsage");
    return moduleBytes + usedSize + embedderHeapUsedSize;
  };
  const [warm, later] = [await bytesAfter(WARM_UP_MINUTES), await bytesAfter(60)];
  await page.close();
  return later / warm;
}

const link = longGame();
/** @type {Awaited<ReturnType<typeof scrub>>[]} */
const scrubs = [];
while (scrubs.length < ROUNDS) scrubs.push(await scrub(link));
const [frameMs, seekMs] = [median(scrubs.map((round) => round.frameMs)), median(scrubs.map((round) => round.seekMs))];
print([
  { name: "a seek in 2,000 steps of 2048, ms", value: seekMs },
  { name: "that seek, in frames of the screen", value: seekMs / frameMs, most: 1 },
  { name: "an hour of the home page, times the memory", value: await autoplay(""), most: 1.1 },
  {
    name: "an hour of the solver's games, times the memory",
    value: await autoplay("#/word_game?player=solver"),
    most: 1.1,
  },
]);
await browser.close();
