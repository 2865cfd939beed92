// `eval PATH` beside a stock server and beside a plain Python loop: paths.js PYTHON COMMAND
import { spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { EXAMPLE_POLICIES, median, print, run, untilServed } from "./report.js";

const PORT = 8189;
const ROUNDS = 5;
const SERVER = `
import uvicorn
from openenv.core.env_server import create_app
uvicorn.run(create_app(GuessTheNumber, Guess, Hint, max_concurrent_envs=32), port=${PORT}, log_level="error")`;

const [python, command] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "playground-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/**
 * @param {string} name
 * @param {string} code
 * @returns {string} its path
 */
function file(name, code) {
  writeFileSync(join(folder, name), code);
  return join(folder, name);
}

/**
 * @param {string[]} own the arguments of `eval`
 * @param {string[]} other a command that prints its steps and seconds
 * @returns {number} the median ratio of their steps a second
 */
function race(own, [program, ...rest]) {
  const round = () => [run(command, "eval", ...own, "--python", python, "--json"), run(program, ...rest)];
  const speeds = Array.from({ length: ROUNDS }, () => round().map(({ steps, seconds }) => steps / seconds));
  console.log(own[0], ...[0, 1].map((side) => Math.round(median(speeds.map((both) => both[side])))));
  return median(speeds.map(([own, other]) => own / other));
}

const example = (/** @type {string} */ name) => `python/page/examples/${name}.py`;
const served = file("served.py", readFileSync(example("guess_the_number"), "utf8") + SERVER);
const server = spawn(python, ["-B", served], { stdio: "ignore" });
process.on("exit", () => server.kill());
server.unref();
await untilServed(`http://127.0.0.1:${PORT}/health`);

const lean = file("lean.py", "def policy(obs):\n    return int(obs.observation[2] > 0)");
print([
  {
    name: "random play from a path, times a stock server",
    value: race([example("guess_the_number"), "-n2000"], [command, "eval", `127.0.0.1:${PORT}`, "-n2000", "--json"]),
    least: 1,
  },
  ...Object.entries(EXAMPLE_POLICIES).map(([name, code]) => {
    const policy = file(`${name}_policy.py`, code);
    const plainLoop = [python, "benches/python_loop.py", example(name), policy, "10000"];
    const value = race([example(name), "--policy", policy, "-n10000"], plainLoop);
    return { name: `a Python policy on ${name}, times a plain loop`, value, least: 0.5 };
  }),
  {
    name: "a Python policy on CartPole, times a plain loop",
    value: race(["gymnasium:CartPole-v1", "--policy", lean, "-n2000"], [python, "benches/cart_pole_loop.py", "2000"]),
    least: 0.5,
  },
]);
