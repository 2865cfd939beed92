// Each reply and failure, from the command.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { describe, test } from "node:test";
import { DOWN, FAILURES, GRID, HEX, REPLIES, RIGHT } from "./cases.js";
import { completion, refusal, said } from "./stand-in.js";
import { bench, COMMAND, ROOT } from "./support.js";

describe("a reply", { concurrency: 4 }, () => {
  for (const [name, expected] of Object.entries(REPLIES)) {
    test(name, async (context) => {
      const { evaluate, saved, requests } = await bench(context, expected.script);
      const { stdout, stderr, status } = await evaluate(expected, "-n 1 --json -s r.jsonl");
      assert.equal(status, 0, stderr);
      const [{ metrics, mean_return, errors }, [{ record, conversation, termination_reason }]] = [
        JSON.parse(stdout),
        saved(),
      ];
      assert.deepEqual(
        record.actions.map(({ action }) => action),
        expected.actions,
      );
      assert.deepEqual([mean_return, errors, termination_reason], [expected.total, 0, "solved"]);
      assert.deepEqual(
        [metrics.unreadable_replies, metrics.illegal_moves],
        [expected.unreadable ?? 0, expected.illegal ?? 0],
      );
      if (expected.reasoning) assert.equal(conversation[2].reasoning, expected.reasoning);
      assert.equal(requests.length, expected.script.length);
      expected.check?.(requests);
    });
  }
});

describe("a reply from a bug report", { concurrency: 4 }, () => {
  const lines = readFileSync(`${ROOT}/tests/vectors/replies.jsonl`, "utf8").trim().split("\n");
  for (const { name, env, message, status, body, outcome } of lines.map((line) => JSON.parse(line))) {
    test(name, async (context) => {
      const { evaluate, saved } = await bench(context, [message ? completion(message) : { status, body }, RIGHT]);
      await evaluate({ env, options: { max_steps: 1 } }, "-n 1 -s r.jsonl");
      const expected = { wasted: null, retried: { action: "RIGHT" } }[outcome];
      assert.deepEqual(
        saved()[0].turns.map(({ action }) => action),
        [expected === undefined ? outcome : expected],
      );
    });
  }
});

test("reasoning is turned off only if the user set no effort, and the run says so", async (context) => {
  const script = [refusal(400, "Function tools with reasoning_effort are not supported"), DOWN, RIGHT];
  const { evaluate, play, requests } = await bench(context, script);
  assert.match((await evaluate(GRID, "-n 1")).stderr, /Reasoning is off/);
  play(script);
  const { stderr } = await evaluate(GRID, '-n 3 -c 1 -S {"reasoning_effort":"high"}');
  assert.match(stderr, /2 not started.*Take reasoning_effort out/s);
  assert.equal(requests.length, 1);
});

test("failed rollouts are counted by cause", async (context) => {
  const times = (count, answer) => Array(count).fill(answer);
  const { evaluate } = await bench(context, [
    ...times(4, refusal(429, "slow down")),
    ...times(3, refusal(500, "broken")),
    ...times(2, { fault: "hang up" }),
    { fault: "never answer" },
  ]);
  const { stdout, stderr } = await evaluate(GRID, "-n 10 -c 1 --max-retries 0 --timeout 2 --json");
  assert.deepEqual(JSON.parse(stdout).errors_by_cause, { rate_limit: 4, server_error: 3, connection: 2, timeout: 1 });
  assert.match(
    stderr,
    /since 10 failed:\n {2}4 \(rate limit\).*Lower --max-concurrent.*\n {2}3 .*\n {2}2 .*\n {2}1 \(timeout\).*Raise --timeout/,
  );
});

describe("a failure is no loss", { concurrency: 4 }, () => {
  for (const [name, [answer, stopsEarly, message]] of Object.entries(FAILURES)) {
    test(name, async (context) => {
      const { evaluate, saved, requests } = await bench(context, [DOWN, RIGHT, answer]);
      const { stdout, stderr, status } = await evaluate(GRID, "-n 4 -c 1 --json -s r.jsonl --max-retries 3");
      const { episodes, errors, not_started, success_rate } = JSON.parse(stdout);
      assert.deepEqual(
        [status, episodes, success_rate, errors, not_started],
        [1, 1, 1, ...(stopsEarly ? [1, 2] : [3, 0])],
      );
      assert.match(stderr, message);
      const { termination_reason, metrics, turns } = saved()[1];
      assert.deepEqual([termination_reason, metrics, turns], ["error", null, []]);
      assert.ok(requests.every(({ path, body }) => path === "/v1/chat/completions" && body.tools && body.max_tokens));
    });
  }
});

test("an endpoint that is silent or gone gives no score at all", async (context) => {
  const { evaluate, close } = await bench(context, [{ fault: "never answer" }]);
  const silent = await evaluate(GRID, "-n 2 --json --timeout 0.2 --max-retries 1");
  assert.match(silent.stderr, /did not answer within 0.2 s \(tried 2 times\)/);
  const { episodes, errors, mean_return } = JSON.parse(silent.stdout);
  assert.deepEqual([silent.status, episodes, errors, mean_return], [1, 0, 2, null]);
  close();
  const gone = await evaluate(GRID, "-n 100 -c 1 --retry-time 0.1");
  assert.match(gone.stderr, /20 failed, and it stopped with 80 not started.*could not be reached/s);
  assert.match(gone.stdout, /errors: 20/);
});

test("retries go on for as long as there is time", async (context) => {
  const busy = { ...refusal(503, "busy"), headers: { "retry-after-ms": "1" } };
  const { evaluate, requests } = await bench(context, [busy]);
  await evaluate(GRID, "-n 1 --retry-time 4");
  // Six come as soon as they are asked for, and one when the time is up.
  assert.equal(requests.length, 8);
});

test("rollouts are saved without being asked for, and never over an earlier run's", async (context) => {
  const { evaluate, path } = await bench(context, [DOWN, RIGHT]);
  for (const flags of ["-n 1", "-n 1", "-n 1 --no-save"]) await evaluate({ ...GRID, options: { max_steps: 1 } }, flags);
  assert.deepEqual(readdirSync(path(".")).sort(), ["grid_world-stand-in-2.jsonl", "grid_world-stand-in.jsonl"]);
});

test("the results say that a conversation was shortened, or seems to have been cut", async (context) => {
  const { evaluate, play, path, saved } = await bench(context, [DOWN, refusal(400, "prompt is too long"), RIGHT]);
  await evaluate(GRID, "-n 1 -s short.jsonl");
  assert.match(saved("short.jsonl")[0].caveats.join(), /earlier turns were left out/);

  // The stand-in counts 100 tokens for any prompt.
  play([DOWN, RIGHT]);
  writeFileSync(path("long.txt"), "Walk to the goal. ".repeat(500));
  await evaluate(GRID, "-n 1 -s cut.jsonl --system-prompt long.txt");
  assert.match(saved("cut.jsonl")[0].caveats.join(), /cut a long prompt without saying so/);
});

test("gpt_world needs the flag to accept text, or to do without tools", async (context) => {
  const script = [
    refusal(400, '"auto" tool choice requires --enable-auto-tool-choice'),
    said("R"),
    said("Pickup"),
    said("R"),
  ];
  const { evaluate, play } = await bench(context, script);
  assert.match((await evaluate(HEX, "-n 1")).stderr, /add --accept-text-moves/);
  play(script);
  assert.equal(JSON.parse((await evaluate(HEX, "-n 1 --json --accept-text-moves")).stdout).mean_return, 1.1);
});

test("sampling and the system prompt are sent as given", async (context) => {
  const { evaluate, requests, path } = await bench(context, [DOWN, RIGHT]);
  writeFileSync(path("prompt.txt"), "\ufeffBe brief.\r\nGo.\r\n");
  await evaluate(
    GRID,
    '-n 1 --system-prompt prompt.txt -S {"temperature":0,"max_tokens":null,"extra_body":{"top_k":5}}',
  );
  const { messages, tools, ...rest } = requests[0].body;
  assert.deepEqual([messages[0].content, tools.length], ["Be brief.\nGo.", 1]);
  assert.deepEqual(rest, { model: "stand-in", temperature: 0, top_k: 5 });
});

test("a key reaches only its own endpoint, and no output", async (context) => {
  const key = "hf_secret/0123456789";
  const { evaluate, start, requests, saved, url } = await bench(context, ({ headers }) =>
    refusal(401, `bad ${headers.authorization}`),
  );
  await evaluate(GRID, "-n 1", { HF_TOKEN: key, OPENAI_API_KEY: key });
  const named = await evaluate(GRID, "-n 1 -k MINE -s r.jsonl", { MINE: `${key}\n` });
  const variables = { API_BASE_URL: `${url}/`, MODEL_NAME: "from-variable", HF_TOKEN: key };
  await start(COMMAND, ["eval", "catch", "-n", "1", "-c", "1"], variables);
  assert.deepEqual(
    requests.map(({ headers }) => headers.authorization),
    [undefined, `Bearer ${key}`, `Bearer ${key}`],
  );
  assert.equal(requests[2].body.model, "from-variable");
  assert.match(named.stderr, /bad Bearer \[key\]/);
  assert.doesNotMatch(named.stdout + named.stderr + JSON.stringify(saved()), /secret/);

  const policies = await start(COMMAND, ["eval", "catch", "-n", "1", "--json"], variables);
  assert.deepEqual([JSON.parse(policies.stdout).policy, requests.length], ["random", 3]);
});
