// Runs examples/own-environment, a crate that has only the public API, through each command that it gets from it.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import test from "node:test";
import { said } from "./models/stand-in.js";
import { bench, ROOT } from "./models/support.js";

const EXAMPLE = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/examples/own-environment");
const json = (args, input) => JSON.parse(execFileSync(EXAMPLE, args, { input }));

test("it is at most 120 lines", () => {
  assert.ok(readFileSync(resolve(ROOT, "examples/own-environment/src/main.rs"), "utf8").split("\n").length <= 120);
});

test("list has the game after the built-in ones", () => {
  const { environments } = json(["list", "--json"]);
  const { id, policies, options } = environments.at(-1);
  assert.deepEqual(
    [environments[0].id, id, policies, options],
    ["word_game", "nim", ["random", "perfect"], { sticks: 13 }],
  );
});

test("replay plays a record, and names what the schema or the rules refuse", () => {
  const record = (take) => JSON.stringify({ env: "nim", seed: 1, options: { sticks: 2 }, actions: [{ take }] });
  const won = { observation: { sticks: 0, metadata: {} }, reward: 1, done: true };
  assert.deepEqual(json(["replay"], record(2)).steps, [won]);
  const refusal = (take) => JSON.parse(spawnSync(EXAMPLE, ["replay"], { input: record(take) }).stdout).error;
  assert.equal(refusal(3), "action 1: there are not that many sticks");
  assert.equal(refusal(4), "action 1: take must be a whole number from 1 to 3, not 4");
});

test("check finds no fault in it", () => {
  const { findings, passed } = json(["check", "nim", "--json"]);
  assert.deepEqual([findings, passed.length], [[], 12]);
});

test("eval finds that perfect play always wins, and that random play wins half the games of two sticks", () => {
  assert.equal(json(["eval", "nim", "--policy", "perfect", "--json"]).success_rate, 1);
  const { success_rate } = json(["eval", "nim", "--policy", "random", "-a", '{"sticks": 2}', "--json"]);
  assert.ok(Math.abs(success_rate - 0.5) < 0.02, String(success_rate));
});

test("a model plays it, and its results can be resumed", async (context) => {
  const { start, url, saved } = await bench(context, [said('{"take": 3}')]);
  const flags = ["eval", "nim", "-a", '{"sticks": 3}', "-m", "stand-in", "-b", url, "--json"];
  await start(EXAMPLE, [...flags, "-n", "1", "--save-results", "r.jsonl"]);
  const { stdout, stderr } = await start(EXAMPLE, [...flags, "-n", "2", "--resume", "r.jsonl"]);
  assert.match(stderr, /has 1 finished rollout/);
  assert.deepEqual([JSON.parse(stdout).success_rate, saved().length], [1, 2]);
});

test("serve plays it by OpenEnv's protocol", async (context) => {
  const server = spawn(EXAMPLE, ["serve", "--env", "nim", "--port", "0"]);
  context.after(() => server.kill());
  let address;
  for await (const line of createInterface(server.stderr)) if ((address = line.match(/http:\S+\d/)?.[0])) break;
  const call = async (path, body) => {
    const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
    return (await fetch(address + path, body && post)).json();
  };
  assert.equal((await call("/envs/nim/schema")).action.properties.take.maximum, 3);
  assert.equal((await call("/reset", { sticks: 3 })).observation.sticks, 3);
  assert.equal((await call("/step", { action: { take: 3 } })).reward, 1);
  assert.equal((await fetch(`${address}/envs/nim/web`)).url, `${address}/envs/nim/docs`);
});
