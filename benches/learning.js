// The network learner in Chromium, beside one native thread: learning.js COMMAND PLAYGROUND_URL
import { chromium } from "@playwright/test";
import { measureProcess, median, print, run, untilServed } from "./report.js";

const [command, url] = process.argv.slice(2);
await untilServed(url);
const browser = await chromium.launch({ executablePath: process.env.CHROME });

/** @type {(game: string, steps: number) => string[]} */
const training = (game, steps) => ["train", game, "--algorithm", "ppo", "--threads", "1", "--steps", `${steps}`];

/**
 * Presses Train, and times the run from its first report until the figure `id` shows `goal`.
 * @param {string} address
 * @param {string} id
 * @param {number} goal
 * @returns {Promise<{ seconds: number, rate: number }>}
 */
async function inChromium(address, id, goal) {
  const page = await browser.newPage();
  await page.goto(url + address);
  await page.getByRole("button", { name: "Train", exact: true }).click();
  const figures = await page.evaluate(
    async ({ id, goal }) => {
      const figure = (/** @type {string} */ name) =>
        parseFloat(document.querySelector(`[data-testid=${name}]`)?.textContent?.replaceAll(",", "") ?? "");
      const reach = async (/** @type {string} */ name, /** @type {number} */ least) => {
        while (!(figure(name) >= least)) await new Promise((resolve) => setTimeout(resolve, 20));
        return [performance.now() / 1000, figure("step-count")];
      };
      const [[start, first], [end, last]] = [await reach("step-count", 1), await reach(id, goal)];
      return { seconds: end - start, rate: (last - first) / (end - start) };
    },
    { id, goal },
  );
  await page.close();
  return figures;
}

const measures = [];
for (const game of ["catch", "word_game", "2048"]) {
  const ratios = [];
  for (let round = 0; round < 3; round++) {
    const { steps, seconds } = run(command, ...training(game, 400_000), "--json");
    const { rate } = await inChromium(`#/${game}/learn?algorithm=ppo`, "step-count", 400_000);
    ratios.push(rate / (steps / seconds));
  }
  measures.push({ name: `${game} in Chromium, beside native`, value: median(ratios), least: 0.33 });
}
const python = [];
for (let seed = 0; seed < 5; seed++)
  python.push((await inChromium(`#/build/learn?seed=${seed}`, "success", 45)).seconds);
await browser.close();

const [short, long] = [300_000, 3_000_000].map((steps) => measureProcess(command, ...training("catch", steps)).mb);
print([
  ...measures,
  { name: "Python in the page: the slowest seed's seconds to 45% won", value: Math.max(...python), most: 60 },
  { name: "ten times the steps, times the memory", value: long / short, most: 1.2 },
]);
