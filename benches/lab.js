// Evaluation and learning beside plain Python: lab.js PYTHON_LOOP COMMAND PLAYGROUND_URL
import { execFileSync } from "node:child_process";
import { chromium } from "@playwright/test";
import { median, print, run, untilServed } from "./report.js";

const ROUNDS = 5;
const MILLION = "1000000";
// Python reads a child's peak memory on every system, which Node cannot.
const PEAK_MEMORY = `import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)`;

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
  const progress = page.getByTestId("progress");
  const finished = () => progress.getByText("episodes each").waitFor({ timeout: 120_000 });
  await page.goto(`${url}#/word_game/compare?policies=random`);
  await finished();

  // The longest gap between two turns of the event loop is the longest task, or a little more.
  const watch = await page.evaluateHandle(() => {
    const watch = { last: performance.now(), longest: 0 };
    setInterval(() => {
      watch.longest = Math.max(watch.longest, performance.now() - watch.last);
      watch.last = performance.now();
    }, 10);
    return watch;
  });
  await page.getByRole("button", { name: "1M" }).click();
  await progress.getByText("1,000,000 episodes each").waitFor();
  const [steps, seconds] = await Promise.all(
    ["steps", "seconds"].map(async (name) => Number(await progress.getAttribute(`data-${name}`))),
  );
  await page.getByRole("checkbox", { name: "solver" }).check();
  await finished();
  const longestTaskMs = await watch.evaluate(({ longest }) => longest);

  await page.getByRole("button", { name: "Run" }).click();
  await page.getByTestId("results").waitFor();
  const cancelMs = await page
    .getByRole("button", { name: "Cancel" })
    .evaluate(async (/** @type {HTMLElement} */ button) => {
      const start = performance.now();
      button.click();
      while (button.textContent === "Cancel") await new Promise((resolve) => setTimeout(resolve));
      return performance.now() - start;
    });
  await page.close();
  return { rate: steps / seconds, longestTaskMs, cancelMs };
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
const [peak, tenfoldPeak] = [MILLION, `${MILLION}0`].map((count) =>
  run("python3", "-c", PEAK_MEMORY, command, ...randomPlay("word_game", count)),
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
