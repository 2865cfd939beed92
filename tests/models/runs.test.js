// Whole runs: the table, concurrency, results files and the hackathon's lines.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { DOWN, GRID, HEX, HEX_SOLUTION, RIGHT } from "./cases.js";
import { called, refusal, said } from "./stand-in.js";
import { bench, COMMAND, ROOT } from "./support.js";

const walk = ({ body }) => (body.messages.length === 2 ? DOWN : RIGHT);
const places = (results) => results.map(({ example, rollout }) => `${example}.${rollout}`).sort();
async function until(condition) {
  while (!condition()) await sleep(10);
}

test("a model plays the policies' episodes, and its results replay", async (context) => {
  const { evaluate, start, saved } = await bench(context, [called("play_move", { action: "Pickup" })]);
  const world = { env: "gpt_world", options: { max_turns: 2 } };
  const { stdout } = await evaluate(world, "-n 3 -r 2 --seed 5 --policy greedy -s");
  assert.match(stdout, /^stand-in +0% .* -0\.1 .* 0 +2 +214$/m);
  assert.match(stdout, /^greedy /m);
  assert.match(stdout, /errors: 0, prompt tokens: 1,200, completion tokens: 84/);

  const boards = JSON.parse((await start(COMMAND, ["boards", "--count", "3", "--seed", "10005"])).stdout);
  const results = saved("gpt_world-stand-in.jsonl");
  assert.deepEqual(places(results), ["0.0", "0.1", "1.0", "1.1", "2.0", "2.1"]);
  for (const { example, record } of results) assert.equal(record.options.board.board_id, boards[example].board_id);
  const replayed = await start(COMMAND, ["replay", "gpt_world-stand-in.jsonl"]);
  assert.equal(replayed.stdout.match(/"termination_reason":"max_turns"/g).length, 6);
});

test("as many rollouts run at once as allowed, and no more", async (context) => {
  let [open, most] = [0, 0];
  const { evaluate } = await bench(context, async (request) => {
    most = Math.max(most, ++open);
    await until(() => most >= 5);
    await sleep(20);
    open--;
    return walk(request);
  });
  assert.equal(JSON.parse((await evaluate(GRID, "-n 12 -c 5 --json")).stdout).episodes, 12);
  assert.equal(most, 5);
});

test("after a kill, --resume loses and repeats nothing", async (context) => {
  const { evaluate, saved, path, play, requests } = await bench(context, [
    DOWN,
    RIGHT,
    refusal(400, "once"),
    DOWN,
    RIGHT,
    { fault: "never answer" },
  ]);
  const killed = evaluate(GRID, "-n 3 -r 2 -c 1 -s r.jsonl");
  await until(() => requests.length === 6);
  assert.match((await evaluate(GRID, "-n 3 -r 2 --resume r.jsonl")).stderr, /in use by another run/);
  killed.child.kill("SIGKILL");
  await killed;
  const [first, , third] = saved();
  appendFileSync(path(), JSON.stringify(first).slice(0, 200));

  play(walk);
  const { stdout, status } = await evaluate(GRID, "-n 3 -r 2 -s r.jsonl --resume --json");
  const { episodes, errors, prompt_tokens } = JSON.parse(stdout);
  assert.deepEqual([status, episodes, errors, prompt_tokens, requests.length], [0, 6, 0, 1200, 8]);
  assert.deepEqual(saved().slice(0, 2), [first, third]);
  assert.deepEqual(places(saved()), ["0.0", "0.1", "1.0", "1.1", "2.0", "2.1"]);

  await evaluate(GRID, "-n 4 -r 2 --resume r.jsonl");
  assert.deepEqual([saved().length, requests.length], [8, 12]);
});

test("a file of another run, or of anything else, is refused and left as it is", async (context) => {
  const { evaluate, start, path, requests, url } = await bench(context, walk);
  await evaluate(GRID, "-n 2 -s r.jsonl");
  const good = readFileSync(path(), "utf8");
  const otherModel = () => start(COMMAND, ["eval", "grid_world", "-m", "other", "-b", url, "--resume", "r.jsonl"]);
  const resume = (world, flags) => () => evaluate(world, `${flags} --resume r.jsonl`);
  for (const [content, run, message] of [
    [good, () => evaluate(GRID, "-n 2 -s r.jsonl"), /already exists; add --resume/],
    [good, otherModel, /other settings: model was "stand-in", and is now "other"/],
    [good, resume(GRID, '-S {"temperature":1}'), /other settings: sampling_args/],
    [good, resume(GRID, "--accept-text-moves"), /other settings: accept_text_moves/],
    [good, resume(GRID, "--seed 1"), /other settings: the seed/],
    [good, resume(GRID, "-n 1"), /other settings: it has more/],
    [good, resume({ ...GRID, options: { size: 3 } }, "-n 2"), /other settings: the options/],
    [good, resume(HEX, "-n 2"), /other settings: the environment/],
    [good + good, resume(GRID, "-n 2"), /line 3: .* twice/],
    [`${good.slice(0, 50)}\n${good}`, resume(GRID, "-n 2"), /line 1: the JSON is cut short/],
    [good.replace('"format":1', '"format":2'), resume(GRID, "-n 2"), /format 2 is unknown/],
    [good.replace(/}\n$/, ",}\n"), resume(GRID, "-n 2"), /line 2: this is not valid JSON/],
    ["my notes", resume(GRID, "-n 2"), /line 1: this is not valid JSON/],
  ]) {
    writeFileSync(path(), content);
    const { stderr, status } = await run();
    assert.match(stderr, message);
    assert.deepEqual([status, readFileSync(path(), "utf8"), readdirSync(path("."))], [1, content, ["r.jsonl"]]);
  }
  assert.equal(requests.length, 4);
});

test("results of format 1 resume, with the scores that they were saved with", async (context) => {
  const { evaluate, path, saved, requests } = await bench(context, walk);
  copyFileSync(`${ROOT}/tests/fixtures/format-1/results.jsonl`, path());
  const before = saved().filter(({ error }) => !error);
  // Resuming notes the floor of the forfeit, whose score lies below it already.
  before[2].floor = -1.2;
  const { episodes, mean_return } = JSON.parse((await evaluate(GRID, "-n 4 --resume r.jsonl --json")).stdout);
  assert.deepEqual([episodes, requests.length, saved().slice(0, 3)], [4, 2, before]);
  assert.ok(Math.abs(mean_return - (0.9 + 0.8 - 100 + 0.9) / 4) < 1e-9);
});

test("the hackathon's lines, with END after any failure", async (context) => {
  const { evaluate, play } = await bench(context, [said("Hm.\nNo."), ...HEX_SOLUTION]);
  const lines = async (flags = "") =>
    (await evaluate(HEX, `-n 1 --log-format hackathon${flags}`)).stdout.trim().split("\n");
  const start = "[START] task=gpt_world env=gpt_world model=stand-in";
  assert.deepEqual(await lines(), [
    start,
    "[STEP] step=1 action=no_move reward=-0.05 done=false error=That cost a turn: the reply called no tool. Call play_move exactly once",
    "[STEP] step=2 action=R reward=0.00 done=false error=null",
    "[STEP] step=3 action=Pickup reward=0.10 done=false error=null",
    "[STEP] step=4 action=R reward=1.00 done=true error=null",
    "[END] success=true steps=4 score=1.050 rewards=-0.05,0.00,0.10,1.00",
  ]);
  play([called("play_move", { action: "x\n[END] success=true" }), refusal(401, "no")]);
  const failed = await lines();
  assert.deepEqual([failed.length, failed[2]], [3, "[END] success=false steps=1 score=0.000 rewards=-0.05"]);
  assert.deepEqual(await lines(" -k UNSET"), [start, "[END] success=false steps=0 score=0.000 rewards="]);

  play(HEX_SOLUTION);
  assert.match((await lines(" --clamp-score")).at(-1), /score=0.999 rewards=0.00,0.10,1.00$/);
  assert.match((await lines(" --clamp-score -k UNSET")).at(-1), /score=0.001 /);
});

test("Ctrl-C says what was kept, and how to go on", async (context) => {
  const { evaluate, play, requests, saved } = await bench(context, [DOWN, RIGHT, { fault: "never answer" }]);
  const interrupted = evaluate(GRID, "-n 3 -c 1 -s r.jsonl --json");
  await until(() => requests.length === 3);
  interrupted.child.kill("SIGINT");
  const { stdout, stderr, status } = await interrupted;
  assert.deepEqual([status, JSON.parse(stdout).episodes], [130, 1]);
  assert.match(stderr, /Interrupted, with 1 of 3 rollouts finished.*--resume r.jsonl/);
  play(walk);
  await evaluate(GRID, "-n 3 -c 1 -s r.jsonl --json --resume r.jsonl");
  assert.deepEqual(places(saved()), ["0.0", "1.0", "2.0"]);
});

test("the lines of GPT-World's README work under this command's name", async (context) => {
  const { start, saved, url } = await bench(context, [called("play_move", { action: "Pickup" })]);
  const run = (line, variables) => start(COMMAND, `eval run gpt-world ${line}`.split(" "), variables);
  const short = await run('-a {"difficulty":"hard","num_examples":4,"max_turns":96} --json');
  assert.equal(JSON.parse(short.stdout).episodes, 4);

  const columns = "termination_reason,turn_count,picked_key,invalid_actions,total_reward";
  const line = `--model m --api-base-url ${url} --api-key-var KEY --num-examples 25 --rollouts-per-example 2 --max-concurrent 4 --sampling-args {"max_tokens":9} --env-args {"seed":5,"num_examples":9,"eval_examples":3,"max_turns":2} --save-results --tui`;
  assert.match((await run(`${line} -C mood`, { KEY: "k" })).stderr, /unknown state column "mood".*picked_key/);
  assert.match((await run(`${line} --state-columns ${columns}`, { KEY: "k" })).stderr, /Playing 3 examples/);
  await run(`${line} --resume`, { KEY: "k" });
  const results = saved("gpt_world-m.jsonl");
  assert.deepEqual(
    columns.split(",").map((name) => results[0][name]),
    ["max_turns", 2, false, 2, -0.1],
  );
  const boards = JSON.parse((await start(COMMAND, ["boards", "--count", "3", "--seed", "10005"])).stdout);
  assert.deepEqual(
    results.map(({ record }) => record.options.board.board_id).sort(),
    boards.flatMap(({ board_id }) => [board_id, board_id]).sort(),
  );
});

test("the example runs the detector's three tasks", async (context) => {
  const { start, url } = await bench(context, [called("judge", { flag: "true", confidence: "0.9" })]);
  const variables = { PLAYGROUND_COMMAND: COMMAND, API_BASE_URL: url, MODEL_NAME: "m" };
  const { stdout, status } = await start(`${ROOT}/examples/detector_hackathon.sh`, [], variables);
  assert.equal(status, 0);
  assert.deepEqual(stdout.match(/task=\w+|steps=\d+/g), [
    "task=easy",
    "steps=10",
    "task=medium",
    "steps=20",
    "task=hard",
    "steps=30",
  ]);
  assert.equal(stdout.match(/action=flag .* error=null/g).length, 60);
});

test("a model plays a server beside the random policy, and its results resume and replay", async (context) => {
  const { evaluate, start, saved, requests } = await bench(context, ({ body }) =>
    called("take_action", { action: body.messages.length === 2 ? "DOWN" : "RIGHT" }),
  );
  const server = spawn(COMMAND, ["serve", "--port", "0", "--env", "grid_world", "--max-sessions", "1"]);
  context.after(() => server.kill());
  const [line] = await once(createInterface(server.stderr), "line");
  const world = { env: line.match(/listening on (\S+)/)[1], options: { size: 2 } };

  await evaluate(world, "-n 2 --save-results r.jsonl");
  const report = JSON.parse((await evaluate(world, "-n 3 --policy random --resume r.jsonl --json")).stdout);
  assert.deepEqual([report.episodes, report.mean_return, report.policies[1].policy], [3, 0.9, "random"]);
  assert.equal(requests.length, 6);

  const cut = JSON.parse((await evaluate(world, "-n 1 --max-steps 1 --json")).stdout);
  assert.deepEqual([cut.steps, cut.mean_return], [1, -0.1]);
  server.kill();
  assert.equal(saved()[0].record.results.length, 3);
  assert.equal((await start(COMMAND, ["replay", "r.jsonl"])).stdout.match(/"reward":0\.9/g).length, 3);
});
