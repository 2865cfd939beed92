// Large inputs beside small ones: lists.js COMMAND PLAYGROUND_URL
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { inventedWords, measureProcess, median, print, untilServed } from "./report.js";

const ROUNDS = 3;
const PRESSES = 20;
const FRAME_MS = 1000 / 60;
const DICTIONARY = 370_000;

const [command, url] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "lists-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** @type {(count: number, line: (number: number) => string) => string} */
const lines = (count, line) => Array.from({ length: count }, (_, number) => `${line(number)}\n`).join("");
/** @type {(env: string) => string[]} */
const withList = (env) => ["eval", env, "-n", "1", "--policy", "random", "--list"];
/** @type {(steps: number) => string} */
const hexRecord = (steps) => {
  const options = { board: "evil_notebook", max_turns: steps };
  return JSON.stringify({ env: "gpt_world", seed: 1, options, actions: Array(steps).fill({ action: "UL" }) });
};

/** @type {[name: string, usualSize: number, text: (size: number) => string, args: string[]][]} */
const INPUTS = [
  ["words", DICTIONARY / 10, (size) => inventedWords(size).join("\n"), withList("word_game")],
  [
    "items",
    5000,
    (size) =>
      `label,question,answer\n${lines(size, (n) => `correct,"What follows ${n}, then?",It is surely ${n + 1}.`)}`,
    withList("silent_failure"),
  ],
  [
    "records",
    10_000,
    (size) => lines(size, (n) => `{"env":"catch","seed":${n},"actions":[{"action_id":1}]}`),
    ["replay"],
  ],
  ["steps of a record", 10_000, hexRecord, ["replay"]],
];

/** @type {import("./report.js").Measure[]} */
const measures = INPUTS.flatMap(([name, usualSize, text, args]) => {
  const [usual, tenfold] = [usualSize, 10 * usualSize].map((size) => {
    const file = join(folder, "input");
    writeFileSync(file, text(size));
    const rounds = Array.from({ length: ROUNDS }, () => measureProcess(command, ...args, file));
    return { seconds: median(rounds.map((round) => round.seconds)), mb: median(rounds.map((round) => round.mb)) };
  });
  return [
    { name: `${10 * usualSize} ${name}, seconds`, value: tenfold.seconds },
    { name: `${10 * usualSize} ${name}, MB`, value: tenfold.mb },
    // Caches make a large input a little dearer for each entry.
    { name: `ten times the ${name}, times the time`, value: tenfold.seconds / usual.seconds, most: 13 },
    { name: `ten times the ${name}, times the memory`, value: tenfold.mb / usual.mb, most: 10 },
  ];
});

await untilServed(url);
const browser = await chromium.launch({ executablePath: process.env.CHROME });

/**
 * @param {import("@playwright/test").Page} page
 * @param {string} selector of a text field to type a letter or a digit into, or of a button to press
 * @returns {Promise<number>} the milliseconds from the event to the finished layout
 */
function respond(page, selector) {
  return page.evaluate(async (selector) => {
    const control = /** @type {HTMLInputElement} */ (document.querySelector(selector));
    control.focus();
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const started = performance.now();
    if (control.matches("button")) control.click();
    else if (control.matches("textarea")) document.execCommand("insertText", false, "a");
    else (control.select(), document.execCommand("insertText", false, control.value === "7" ? "8" : "7"));
    // The address is written in a timer.
    await new Promise((resolve) => setTimeout(() => setTimeout(resolve)));
    document.body.getBoundingClientRect();
    return performance.now() - started;
  }, selector);
}

/**
 * @param {number} count of words
 * @returns {Promise<Record<string, number>>} milliseconds
 */
async function inPage(count) {
  const page = await browser.newPage({ serviceWorkers: "block" });
  await page.goto(`${url}#/word_game/edit`);
  await page.getByLabel("Your list").waitFor();
  const file = join(folder, "words.txt");
  writeFileSync(file, inventedWords(count).join("\n"));
  const started = performance.now();
  await page.locator("input[type=file]").setInputFiles(file);
  await page.getByText(`${count.toLocaleString("en")} in play`).waitFor();
  const opening = performance.now() - started;
  /** @type {(selector: string, before?: () => Promise<unknown>) => Promise<number>} */
  const typical = async (selector, before) => {
    const times = [];
    while (times.length < PRESSES) times.push((await before?.(), await respond(page, selector)));
    return median(times);
  };
  const [list, option] = [await typical("#list"), await typical("#option-field-max_attempts")];
  await page.getByRole("link", { name: "Play", exact: true }).click();
  await page.getByLabel("Player").selectOption("solver");
  // The first click of an episode costs most, since the most words still fit.
  const click = await typical(".key.next", () => page.getByRole("button", { name: "New seed" }).click());
  await page.close();
  return { opening, "a key in the list": list, "a key in an option": option, "a click under the solver": click };
}

// The first page is slow whatever it holds, since the browser is still starting.
await inPage(15);
const [few, many, dictionary] = [await inPage(15), await inPage(100_000), await inPage(DICTIONARY)];
await browser.close();
console.table({ 15: few, 100_000: many, [DICTIONARY]: dictionary }, Object.keys(few));
const slower = Object.keys(few).slice(1);
print([
  ...measures,
  ...slower.map((name) => ({
    name: `${name} with 100,000 words, frames more than with 15`,
    value: Math.max(0, many[name] - few[name]) / FRAME_MS,
    most: 1,
  })),
]);
