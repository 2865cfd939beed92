// `eval ADDRESS` beside OpenEnv's Python client, and `check`, on a stock server: remote.js PYTHON COMMAND
import { spawn } from "node:child_process";
import { median, print, run, untilServed } from "./report.js";

const PORT = 8188;
const ROUNDS = 3;
const GAMES = `http://127.0.0.1:${PORT}`;

const [python, command] = process.argv.slice(2);

/**
 * @param {string} game
 * @param {number} episodes
 * @param {number} sessions
 * @returns {{ eval: number, python: number, ratio: number }} the median steps a second of each, and their median ratio
 */
function race(game, episodes, sessions) {
  const [address, count, width] = [`${GAMES}/${game}`, `${episodes}`, `${sessions}`];
  const rounds = Array.from({ length: ROUNDS }, () =>
    [
      run(command, "eval", address, "-n", count, "--sessions", width, "--json"),
      run(python, "benches/client_loop.py", address, count, width),
    ].map(({ steps, seconds }) => steps / seconds),
  );
  const [own, other] = [0, 1].map((side) => Math.round(median(rounds.map((round) => round[side]))));
  return { eval: own, python: other, ratio: median(rounds.map(([own, other]) => own / other)) };
}

const server = spawn(python, ["-B", "tests/python/games.py", `${PORT}`], { stdio: "ignore" });
process.on("exit", () => server.kill());
server.unref();
await untilServed(`${GAMES}/hangman/health`);

const quick = [1, 8].map((sessions) => ({ game: "hangman", sessions, ...race("hangman", 400, sessions) }));
const slow = [1, 8, 32].map((sessions) => ({ game: "slow", sessions, ...race("slow", 16 * sessions, sessions) }));
console.table([...quick, ...slow]);
print([
  ...quick.map(({ sessions, ratio }) => ({
    name: `${sessions} at a time, times the Python client`,
    value: ratio,
    least: 1,
  })),
  ...slow
    .slice(1)
    .map((row) => ({ name: `10 ms a step, ${row.sessions} sessions, times one`, value: row.eval / slow[0].eval })),
  ...["walk", "hangman", "bandit", "ending"].map((game) => ({
    name: `check of ${game}, seconds`,
    value: run(command, "check", `${GAMES}/${game}`, "--json").seconds,
    most: 10,
  })),
]);
