// What the benchmarks share.
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

/** @typedef {{ name: string, value: number, least?: number, most?: number, isAim?: boolean }} Measure */

/** @type {Record<string, string>} Python policies, by the page's example that each plays */
export const EXAMPLE_POLICIES = {
  word_game: "import random\ndef policy(obs):\n    return WordAction(guess=random.choice(obs.legal_actions))",
  grid: "import random\ndef policy(obs):\n    return GridAction(direction=random.choice(['UP', 'DOWN', 'LEFT', 'RIGHT']))",
};

/**
 * @param {string} url
 * @returns {Promise<void>}
 */
export async function untilServed(url) {
  for (let attempt = 0; attempt < 120; attempt++) {
    if ((await fetch(url).catch(() => null))?.ok) return;
    await sleep(500);
  }
  throw new Error(`${url} did not answer within a minute`);
}

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {any} what it printed, as JSON
 */
export const run = (program, ...args) => JSON.parse(execFileSync(program, args, { maxBuffer: 1e8 }).toString());

/**
 * @param {number[]} values
 * @returns {number}
 */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * A missed target sets the exit status. A missed aim is only shown.
 * @param {Measure[]} measures
 * @returns {void}
 */
export function print(measures) {
  const rows = measures.map(({ name, value, least, most, isAim }) => {
    const bound = least === undefined ? most && `<= ${most}` : `>= ${least}`;
    const met = value >= (least ?? 0) && value <= (most ?? Infinity);
    if (!met && !isAim) process.exitCode = 1;
    const target = bound && { target: `${isAim ? "aim " : ""}${bound}`, met };
    return [name, { value: Number(value.toPrecision(4)), ...target }];
  });
  console.table(Object.fromEntries(rows));
}

// Python reads a child's peak memory on every system, which Node cannot.
const MEASURE_PROCESS = `import json, resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps({"seconds": time.perf_counter() - start, "mb": peak}))`;

/**
 * @param {string[]} command
 * @returns {{ seconds: number, mb: number }} how long it ran, and its peak memory
 */
export const measureProcess = (...command) => run("python3", "-c", MEASURE_PROCESS, ...command);

/**
 * @param {number} count
 * @returns {string[]} different words of 5 to 12 letters, the same on every run, with common letters more often
 */
export function inventedWords(count) {
  const letters = "eeeetttaaaooiinnsshrrdlcumwfgypbvkjxqz";
  const words = new Set();
  let state = 1;
  const below = (/** @type {number} */ bound) => (state = (state * 48271) % 2147483647) % bound;
  while (words.size < count)
    words.add(Array.from({ length: 5 + below(8) }, () => letters[below(letters.length)]).join(""));
  return [...words];
}
