// The page's weight and speed beside OpenEnv's /web: page.js MEASURING_SCRIPT PLAYGROUND_URL REFERENCE_URL
import { print, run, untilServed } from "./report.js";

const [script, playgroundUrl, referenceUrl] = process.argv.slice(2);
await Promise.all([playgroundUrl, referenceUrl].map(untilServed));
/** @type {Record<string, Record<"requests" | "raw_kb" | "gzip_kb" | "first_ms" | "click_ms", number>>} */
const { playground, reference } = run("node", script, "--playground", playgroundUrl, "--reference", referenceUrl);

console.table({ playground, "/web": reference });
print([
  { name: "click to result, times faster", value: reference.click_ms / playground.click_ms, least: 15 },
  { name: "first observation, times sooner", value: reference.first_ms / playground.first_ms, least: 6 },
  { name: "requests", value: playground.requests, most: 10 },
  { name: "gzipped, kB", value: playground.gzip_kb, most: 340 },
  { name: "raw, kB", value: playground.raw_kb, most: 1193 },
]);
