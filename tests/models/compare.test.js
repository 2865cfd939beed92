// How sure a model's score is, and how two saved runs differ. The expected intervals are Wilson's and Agresti and
// Min's, with one figure for each example. Those of returns are scaled by the 1.1 between a win and a loss.
import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { called } from "./stand-in.js";
import { bench, COMMAND } from "./support.js";

/** One step: RIGHT wins and pays 1, and LEFT pays -0.1. */
const CORRIDOR = { env: "grid_world", options: { desc: ["SG"], max_steps: 1 } };
const moves = (letters) => [...letters].map((letter) => called("move", { action: letter === "W" ? "RIGHT" : "LEFT" }));
const assertNear = (found, expected) =>
  assert.ok(
    found.every((figure, position) => Math.abs(figure - expected[position]) < 1e-3),
    `${found}`,
  );

test("repeats of an example that end alike add no certainty, and pass@k is reported", async (context) => {
  const { evaluate, play } = await bench(context, moves("WWWW----WWWW----"));
  const alike = JSON.parse((await evaluate(CORRIDOR, "-n 4 -r 4 -c 1 --json")).stdout);
  assertNear([...alike.success_rate_interval, ...alike.mean_return_interval], [0.15, 0.85, 0.065, 0.835]);
  play(moves("W-----"));
  assert.match((await evaluate(CORRIDOR, "-n 2 -r 3 -c 1")).stdout, /pass@1 16.7%, pass@2 33.3%, pass@3 50%/);
});

test("a run and its file say the same of what there is to learn", async (context) => {
  const { evaluate, start } = await bench(context, moves("WWW---W--"));
  const live = JSON.parse((await evaluate(CORRIDOR, "-n 3 -r 3 -c 1 -s a.jsonl --json")).stdout);
  const [saved] = JSON.parse((await start(COMMAND, ["compare", "a.jsonl", "--json"])).stdout).runs;
  for (const run of [live, saved]) {
    assert.deepEqual(
      [run.groups, run.flat_examples, run.always_solved, run.never_solved, run.unsolved_earn_as_much],
      [3, [0, 1], [0], [1], []],
    );
  }
});

test("saved runs are paired by example", async (context) => {
  const { evaluate, play, start, path } = await bench(context, moves("-".repeat(18) + "WW"));
  const compare = (line) => start(COMMAND, ["compare", ...line.split(" ")]);
  await evaluate(CORRIDOR, "-n 10 -r 2 -c 1 -s a.jsonl");
  play(moves("W-".repeat(3) + "WW".repeat(9)));
  await evaluate(CORRIDOR, '-n 12 -r 2 -c 1 -s b.jsonl -S {"temperature":1}');
  writeFileSync(path("b.jsonl"), readFileSync(path("b.jsonl"), "utf8").trim().split("\n").reverse().join("\r\n"));
  appendFileSync(path("b.jsonl"), '\n{"format":1,"exam');

  const { examples, differences, warnings } = JSON.parse((await compare("a.jsonl b.jsonl --json")).stdout);
  const [{ mean_return, most_different }] = differences;
  // The gaps are 0.55 three times, 1.1 six times and 0 once.
  assertNear([examples, mean_return.difference, ...mean_return.interval], [10, 0.825, 0.3731, 1.0019]);
  assert.deepEqual(
    [mean_return.is_beyond_noise, most_different.map(({ example }) => example)],
    [true, [3, 4, 5, 6, 7]],
  );
  assert.match(
    warnings.join("\n"),
    /temperature is the default in a.jsonl, and 1 in b.jsonl.*\n.*2 examples.*\n.*line 25/,
  );
  assert.match((await compare("b.jsonl a.jsonl")).stdout, /a.jsonl trails b.jsonl by more than noise.*-0.82/);

  await evaluate({ env: "catch" }, "-n 1 -s catch.jsonl");
  await evaluate(CORRIDOR, "-n 2 --seed 1 -s seed.jsonl");
  for (const difficulty of ["easy", "hard"]) {
    await evaluate({ env: "gpt_world", options: { difficulty, max_turns: 1 } }, `-n 2 -s ${difficulty}.jsonl`);
  }
  writeFileSync(path("twice.jsonl"), readFileSync(path("a.jsonl"), "utf8").repeat(2));
  for (const [files, cause] of [
    ["a.jsonl catch.jsonl", /different environments: a.jsonl is of grid_world, and catch.jsonl is of catch/],
    ["a.jsonl seed.jsonl", /no example in common/],
    ["easy.jsonl hard.jsonl", /no example in common/],
    ["a.jsonl twice.jsonl", /line 21: this rollout is in the file twice/],
    ["a.jsonl gone.jsonl", /cannot read gone.jsonl/],
  ]) {
    const { stderr, status } = await compare(files);
    assert.match(stderr, cause);
    assert.equal(status, 1);
  }
});
