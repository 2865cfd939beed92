// Prints the page's weight and speed beside OpenEnv's /web: page.js MEASURING_SCRIPT PLAYGROUND_URL REFERENCE_URL
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

/** @typedef {Record<"requests" | "raw_kb" | "gzip_kb" | "first_ms" | "click_ms", number>} Figures */

/** @type {{ name: string, figure: keyof Figures, leastRatio?: number, most?: number }[]} */
const MEASURES = [
  { name: "click to result, ms", figure: "click_ms", leastRatio: 15 },
  { name: "first observation, ms", figure: "first_ms", leastRatio: 5 },
  { name: "requests", figure: "requests", most: 10 },
  { name: "gzipped, kB", figure: "gzip_kb", most: 250 },
  { name: "raw, kB", figure: "raw_kb", most: 1193 },
];

/**
 * @param {string} url
 * @returns {Promise<void>}
 */
async function untilServed(url) {
  for (let attempt = 0; attempt < 120; attempt++) {
    if ((await fetch(url).catch(() => null))?.ok) return;
    await sleep(500);
  }
  throw new Error(`${url} did not answer within a minute`);
}

const [script, playgroundUrl, referenceUrl] = process.argv.slice(2);
await Promise.all([playgroundUrl, referenceUrl].map(untilServed));
const output = execFileSync("node", [script, "--playground", playgroundUrl, "--reference", referenceUrl]);
/** @type {{ playground: Figures, reference: Figures }} */
const { playground, reference } = JSON.parse(output.toString());

const rows = MEASURES.map(({ name, figure, leastRatio = 0, most = Infinity }) => {
  const ratio = reference[figure] / playground[figure];
  const row = {
    playground: playground[figure],
    "/web": reference[figure],
    ratio: Number(ratio.toFixed(1)),
    target: leastRatio ? `ratio >= ${leastRatio}` : `<= ${most}`,
    met: ratio >= leastRatio && playground[figure] <= most,
  };
  if (!row.met) process.exitCode = 1;
  return [name, row];
});
console.table(Object.fromEntries(rows));
