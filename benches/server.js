// The server beside OpenEnv's own: server.js BASELINES PYTHON COMMAND
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { WebSocket } from "ws";
import { inventedWords, median, print, untilServed } from "./report.js";

const ROUNDS = 3;
const SESSIONS = 64;
const SECONDS = 5;
const WAVE = 10_000;
const WAVES = 3;
const LIST_WORDS = 10_000;
const [OWN_PORT, REFERENCE_PORT, LIST_PORT] = [8184, 8185, 8186];

const [baselines, python, command] = process.argv.slice(2);

/**
 * @param {string} program
 * @param {string[]} args
 * @param {number} port
 * @returns {Promise<{ pid: number, url: string, idleMb: number }>}
 */
async function start(program, args, port) {
  const server = spawn(program, [...args, `${port}`], { stdio: "ignore" });
  process.on("exit", () => server.kill());
  server.unref();
  await untilServed(`http://127.0.0.1:${port}/health`);
  const pid = server.pid ?? 0;
  return { pid, url: `ws://127.0.0.1:${port}/ws`, idleMb: residentMb(pid) };
}

/**
 * @param {number} pid
 * @returns {number}
 */
const residentMb = (pid) => Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmRSS:\s+(\d+)/)?.[1]) / 1024;

/**
 * It throws if any session met an error.
 * @param {{ pid: number, url: string }} server
 * @returns {{ steps_per_s: number, server_cpu_s_per_10k_steps: number }}
 */
function load({ pid, url }) {
  const args = [`${baselines}/wsload.mjs`, url, `${SESSIONS}`, `${SECONDS}`];
  return JSON.parse(execFileSync("node", args, { env: { ...process.env, SERVER_PID: `${pid}` } }).toString());
}

/**
 * @param {WebSocket} socket
 * @param {object} message
 * @returns {Promise<any>} the reply's data
 */
async function ask(socket, message) {
  socket.send(JSON.stringify(message));
  return JSON.parse((await once(socket, "message"))[0]).data;
}

/**
 * Each session plays a word that no other has, with all of them open, and must see that word alone.
 * @param {{ pid: number, url: string }} server
 * @param {object} options for each reset
 * @returns {Promise<{ wrong: number, openMb: number }>}
 */
async function wave({ pid, url }, options = {}) {
  const wordOf = (/** @type {number} */ number) =>
    [...`${number}`.padStart(5, "0")].map((d) => "abcdefghij"[+d]).join("");
  /** @type {WebSocket[]} */
  const sockets = [];
  while (sockets.length < WAVE) {
    const batch = Array.from({ length: 100 }, () => new WebSocket(url));
    await Promise.all(batch.map((socket) => once(socket, "open")));
    for (const socket of batch)
      await ask(socket, { type: "reset", data: { ...options, word: wordOf(sockets.push(socket)) } });
  }
  const areRight = await Promise.all(
    sockets.map(async (socket, position) => {
      const [word, found] = [wordOf(position + 1), new Set()];
      for (const guess of new Set(word)) {
        const { observation } = await ask(socket, { type: "step", data: { guess } });
        found.add(guess);
        if (observation?.masked_word !== word.replace(/./g, (letter) => (found.has(letter) ? letter : "_")))
          return false;
      }
      return (await ask(socket, { type: "state" })).target_word === word;
    }),
  );
  const openMb = residentMb(pid);
  await Promise.all(sockets.map((socket) => (socket.close(), once(socket, "close"))));
  return { wrong: areRight.filter((isRight) => !isRight).length, openMb };
}

const own = await start(command, ["serve", "--env", "word_game", "--port"], OWN_PORT);
const reference = await start(python, [`${baselines}/word_game_server.py`], REFERENCE_PORT);
const rounds = Array.from({ length: ROUNDS }, () => [load(own), load(reference)]);
const [ours, theirs] = [own, reference].map(({ idleMb }, side) => ({
  "CPU microseconds a step": Math.round(100 * median(rounds.map((round) => round[side].server_cpu_s_per_10k_steps))),
  "steps a second": median(rounds.map((round) => round[side].steps_per_s)),
  "idle MB": Number(idleMb.toFixed(1)),
}));
/** @type {Awaited<ReturnType<typeof wave>>[]} */
const waves = [];
while (waves.length < WAVES) waves.push(await wave(own));
const fresh = await start(command, ["serve", "--env", "word_game", "--port"], LIST_PORT);
const withList = await wave(fresh, { words: inventedWords(LIST_WORDS) });

console.table({ playground: ours, openenv: theirs });
print([
  {
    name: "CPU a step, times less",
    value: median(rounds.map(([a, b]) => b.server_cpu_s_per_10k_steps / a.server_cpu_s_per_10k_steps)),
    least: 15,
  },
  { name: "idle memory, times less", value: reference.idleMb / own.idleMb, least: 10 },
  {
    name: `of ${WAVES} waves of ${WAVE} sessions, right`,
    value: waves.reduce((sum, { wrong }) => sum + WAVE - wrong, 0),
    least: WAVES * WAVE,
  },
  { name: "kB an open session", value: ((waves[0].openMb - own.idleMb) * 1024) / WAVE },
  { name: "MB for a wave", value: waves[0].openMb },
  {
    name: `a wave that is sent one list of ${LIST_WORDS} words, times the memory`,
    value: withList.openMb / waves[0].openMb,
    most: 2,
  },
  { name: "of that wave, right", value: WAVE - withList.wrong, least: WAVE },
  ...waves.slice(1).map(({ openMb }, later) => ({
    name: `memory in wave ${later + 2}, times the first's`,
    value: openMb / waves[0].openMb,
    most: 1.05,
  })),
]);
