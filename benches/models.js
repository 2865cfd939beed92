// What --max-concurrent gains at an endpoint that takes 100 ms a reply: models.js COMMAND
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { called, standIn } from "../tests/models/stand-in.js";
import { median, print } from "./report.js";

const ROUNDS = 3;
const ROLLOUTS_EACH = 4;

const [command] = process.argv.slice(2);
const endpoint = await standIn(() => ({ ...called("play_move", { action: "R" }), delayMs: 100 }));

/**
 * @param {number} atATime
 * @returns {Promise<number>} turns a second, over the whole process
 */
async function throughput(atATime) {
  const counts = ["-n", String(ROLLOUTS_EACH * atATime), "--max-concurrent", String(atATime)];
  const flags = [
    "--model",
    "stand-in",
    "--api-base-url",
    endpoint.url,
    "-a",
    '{"max_turns": 8}',
    "--json",
    "--no-save",
  ];
  const started = performance.now();
  const { stdout } = await promisify(execFile)(command, ["eval", "gpt_world", ...flags, ...counts]);
  return JSON.parse(stdout).steps / ((performance.now() - started) / 1000);
}

/** @type {number[][]} */
const rounds = [];
for (let round = 0; round < ROUNDS; round++) rounds.push([await throughput(1), await throughput(32)]);
endpoint.close();
print([
  { name: "one at a time, turns/s", value: median(rounds.map(([one]) => one)) },
  { name: "32 at a time, turns/s", value: median(rounds.map(([, many]) => many)) },
  { name: "32 at a time, times one", value: median(rounds.map(([one, many]) => many / one)), least: 25 },
]);
