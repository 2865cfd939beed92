// Evaluation and learning beside plain Python: eval.js PYTHON_LOOP COMMAND PLAYGROUND_URL
import { execFileSync } from "node:child_process";
import { chromium } from "@playwright/test";
import { measureProcess, median, print, run, untilServed } from "./report.js";

const ROUNDS = 5;
const MILLION = "1000000";

const [pythonLoop, command, url] = process.argv.slice(2);
await untilServed(url);
const browser = await chromium.launch({ executablePath: process.env.CHROME });

/** @type {(env: string, count: string) => string[]} */
const randomPlay = (env, count) => ["eval", env, "--policy", "random", "-n", count, "--threads", "1", "--json"];
/** @type {(figures: { steps: number, seconds: number }) => number} */
const rate = ({ steps, seconds }) => steps / seconds;

/** @returns {Promise<{ rate: number, longestTaskMs: number, cancelMs: number }>} */
async function inChromium() {
  const page = await browser.newPage();
  await page.goto(`${url}#/word_game/compare?policies=random`);
  await page.getByText("episodes each").first().waitFor();
  // All in one call, since Playwright's own searches are long tasks of the page.
  const figures = await page.evaluate(async () => {
    /** @type {(selector: string) => HTMLElement} */
    const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
    const [progress, toggle] = [find("[data-testid=progress]"), find("button.run")];
    let longestTaskMs = 0;
    // The longest wait for a turn of the event loop is the longest task, or a little more.
    const until = async (/** @type {() => boolean} */ isOver) => {
      do {
        const due = performance.now() + 4;
        await new Promise((resolve) => setTimeout(resolve, 4));
        longestTaskMs = Math.max(longestTaskMs, performance.now() - due);
      } while (!isOver());
    };
    const finished = () => until(() => toggle.textContent === "Run");
    await new Promise((resolve) => setTimeout(resolve, 500));

    find("[title='1,000,000']").click();
    await finished();
    const rate = Number(progress.dataset.steps) / Number(progress.dataset.seconds);
    find("[aria-label=solver]").click();
    await finished();

    toggle.click();
    await until(() => progress.dataset.steps !== "0");
    const cancelled = performance.now();
    toggle.click();
    await finished();
    return { rate, longestTaskMs, cancelMs: performance.now() - cancelled };
  });
  await page.close();
  return figures;
}

/** @returns {number} */
function boardsMs() {
  const start = performance.now();
  execFileSync(command, ["boards", "--count", "4096"], { stdio: "ignore" });
  return performance.now() - start;
}

// Each round measures everything, so that a busy moment weighs on both sides of a ratio.
/** @type {Record<string, number>[]} */
const rounds = [];
for (let round = 0; round < ROUNDS; round++) {
  const python = run("python3", pythonLoop).steps_per_s;
  const [one, ten] = [MILLION, `${MILLION}0`].map((count) => run(command, ...randomPlay("word_game", count)));
  const { rate: inPage, ...page } = await inChromium();
  const learning = rate(run(command, "train", "grid_world", "-n", MILLION, "--json"));
  rounds.push({
    python,
    native: rate(one),
    inPage,
    nativeRatio: rate(one) / python,
    pageRatio: inPage / python,
    ...page,
    learningCost: rate(run(command, ...randomPlay("grid_world", "100000"))) / learning,
    boardsMs: boardsMs(),
    tenfoldTime: ten.seconds / one.seconds,
  });
}
await browser.close();

/** @type {(name: string) => number} */
const typical = (name) => median(rounds.map((round) => round[name]));
const [peak, tenfoldPeak] = [MILLION, `${MILLION}0`].map(
  (count) => measureProcess(command, ...randomPlay("word_game", count)).mb,
);
print([
  { name: "Python, steps/s", value: typical("python") },
  { name: "one native thread, steps/s", value: typical("native") },
  { name: "Chromium, steps/s", value: typical("inPage") },
  { name: "one native thread, times Python", value: typical("nativeRatio"), least: 200 },
  { name: "Chromium, times Python", value: typical("pageRatio"), least: 100 },
  {
    name: "longest task in a million episodes, ms",
    value: Math.max(...rounds.map((round) => round.longestTaskMs)),
    most: 50,
  },
  { name: "Cancel, ms", value: typical("cancelMs"), most: 50 },
  { name: "Q-learning step, in random steps", value: typical("learningCost"), most: 3, isAim: true },
  { name: "4,096 boards, ms", value: typical("boardsMs"), most: 50, isAim: true },
  { name: "ten times the episodes, times the time", value: typical("tenfoldTime") },
  { name: "ten times the episodes, times the memory", value: tenfoldPeak / peak, most: 1.2 },
]);
