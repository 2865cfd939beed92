// docs/scoring.md on stock OpenEnv servers, whose games are in tests/python/misleading_games.py. The command and the page
// play each case, and must both give its figures.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { called, said, standIn } from "../models/stand-in.js";
import { COMMAND, expect, expectOfPython, GAMES, readTable, ROOT, serve, test as base } from "./support.js";

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  endpoint: async ({}, use) => {
    const endpoint = await standIn([]);
    await use(endpoint);
    endpoint.close();
  },
});

const calling =
  (args) =>
  ({ body }) =>
    called(body.tools.at(-1).function.name, args);

/** It is right whenever the question reaches it. */
function product({ body }) {
  const [, one, other] = JSON.stringify(body.messages).match(/Multiply (\d+) by (\d+)/) ?? [];
  return { answer: String(one * other) };
}

const multiplies = (request) => calling(product(request))(request);

const wrong = calling({ answer: "0" });
const NO_RATE = { success_rate: null };

/** `model` and `random` have the figures of the players that take part. Null stands for one that has no score. */
const CASES = {
  "a field called success is no win": {
    game: "product-ran",
    script: wrong,
    model: { ...NO_RATE, mean_return: 0 },
    says: /field success may only mean that an action ran/,
  },
  "a clamped reward is no win": { game: "product-clamped", script: wrong, model: { ...NO_RATE, mean_return: 0.001 } },
  "partial credit is no win": { game: "product-partial", random: NO_RATE, says: /does not say what a win is/ },
  "a rule gives a success rate": { game: "product-partial", success: "return>=1", random: { success_rate: 0.25 } },
  "a model that plays is scored": {
    game: "stairs",
    script: calling({ way: "up" }),
    model: { success_rate: 1, mean_return: -5 },
  },
  "a model that never moves gets the floor": {
    game: "stairs",
    script: () => said("Let me think."),
    episodes: 2,
    model: { success_rate: 0, mean_return: -30, gave_up: 2 },
    says: /at most -30, the lowest return of 20 random episodes/,
  },
  "a task in the metadata is told": { game: "product-metadata", script: multiplies, model: { mean_return: 1 } },
  "a tool environment's task and tools are told": { game: "desk", script: multiplies, model: { mean_return: 1 } },
  "bare arguments go to the tool that takes them": {
    game: "desk",
    script: (request) => said(JSON.stringify(product(request))),
    model: { mean_return: 1, mean_steps: 1 },
  },
  "an action may be a union of models": {
    game: "product-union",
    script: (request) => calling({ kind: "answer", ...product(request) })(request),
    model: { mean_return: 1 },
    random: { mean_steps: 1 },
  },
  "a catalogue lists actions by name": {
    game: "catalogue",
    script: calling({ reasoning: "To see.", action_name: "read", parameters: {} }),
    model: { mean_return: 1 },
    random: { mean_return: 1 },
  },
  "random play varies a move that has a default": {
    game: "garden",
    episodes: 30,
    random: { min_return: 0, max_return: 1 },
  },
  "talk is no move where every field is optional": {
    game: "garden",
    script: () => said("Let me think."),
    episodes: 1,
    model: { gave_up: 1 },
  },
  "a refusal in the metadata is told": {
    game: "stairs-locked",
    script: calling({ way: "up" }),
    episodes: 1,
    model: { mean_return: -2 },
    checkRequests: (requests) => expect(requests[1].body.messages.at(-1).content).toContain("the gate is locked"),
  },
  "a picture is sent as an image": {
    game: "product-picture",
    script: multiplies,
    episodes: 1,
    model: { mean_return: 1 },
    checkRequests([{ body }]) {
      const [words, picture] = body.messages[1].content;
      expect(words.text.length).toBeLessThan(200);
      expect(picture.image_url.url).toBe(
        `data:image/png;base64,${readFileSync(`${ROOT}/docs/screenshot.png`, "base64")}`,
      );
    },
  },
  "free text arrives unaltered": {
    game: "query",
    script: () => said("My answer: this one.\n```sql\nSELECT name\nFROM pets WHERE kind = 'cat'\n```"),
    model: { mean_return: 1 },
  },
  "an exception leaves no score": {
    game: "product-raises",
    script: multiplies,
    episodes: 40,
    model: { mean_return: 1, episodes: 32, errors: 8 },
    says: /32 of 40 scored.*8 \(exception\).*grader.*waste/s,
  },
  "a result that cannot be sent leaves no score": {
    game: "product-unsendable",
    script: wrong,
    model: null,
    says: /0 of 8 scored, since 8 failed/,
  },
  "a failed reset costs one episode": {
    game: "product-reset",
    script: multiplies,
    episodes: 20,
    model: { mean_return: 1, episodes: 19, errors: 1 },
    random: { episodes: 19, errors: 1 },
    says: /1 \(failed reset\).*no container was free/,
  },
  "numpy takes the seeds": { game: "product-numpy", script: multiplies, seed: 5, model: { mean_return: 1 } },
  "one task is pointed out": { game: "product-one", script: multiplies, model: {}, says: /There is one task/ },
  "players that met other tasks are not paired": {
    game: "product-next",
    script: multiplies,
    model: { mean_return: 1 },
    random: { mean_return: 0 },
    says: /compared without pairing/,
  },
  "huge rewards are added up": {
    game: "product-huge",
    script: multiplies,
    model: { mean_return: 1e13 },
    random: { mean_return: -3.4028234663852886e38 },
  },
};

async function inCommand(address, flags, endpoint) {
  const csv = test.info().outputPath("table.csv");
  const ofModel = endpoint ? ["-m", "model", "-b", endpoint.url, "--no-save"] : [];
  const { status, text } = await new Promise((resolve) =>
    execFile(COMMAND, ["eval", address, "--csv", csv, ...flags, ...ofModel], { env: {} }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, text: stdout + stderr }),
    ),
  );
  expect(text).toContain("episodes for each policy");
  return { status, text, table: readTable(readFileSync(csv, "utf8")) };
}

async function runInPage(app, episodes, endpoint) {
  const { page } = app;
  if (endpoint) {
    await page.getByRole("checkbox", { name: "Model" }).check();
    await app.field("Endpoint").fill(endpoint.url);
    await page.getByRole("combobox", { name: "Model" }).fill("model");
  }
  await app.field("Episodes").fill(String(episodes));
  await app.button("Run").click();
  await expectOfPython(page.getByTestId("progress")).toContainText(/episodes? each/);
  const table = (await app.button("CSV").isEnabled()) ? readTable(await app.downloadFrom("CSV")) : {};
  return { table, text: await page.locator(".findings").textContent() };
}

async function connect(app, address, parameters) {
  await app.open(`#/remote/compare?${new URLSearchParams({ url: address, ...parameters })}`);
  await app.page.getByTestId("connect").click();
  await app.button("Disconnect").waitFor();
}

for (const [name, own] of Object.entries(CASES)) {
  test(name, async ({ app, endpoint }) => {
    const { game, script, model, random, success, episodes = 8, seed = 0 } = own;
    const address = `${GAMES}/open/${game}~${test.info().testId}`;
    function check({ table, text }) {
      const players = Object.entries({ model, random }).filter(([, figures]) => figures);
      expect(Object.keys(table)).toEqual(players.map(([player]) => player));
      for (const [player, figures] of players) expect(table[player]).toMatchObject({ episodes, errors: 0, ...figures });
      if (own.says) expect(text).toMatch(own.says);
      own.checkRequests?.(endpoint.requests);
    }

    endpoint.play(script);
    const flags = [`-n=${episodes}`, `--seed=${seed}`, random && "--policy=random", success && `--success=${success}`];
    const ofCommand = await inCommand(address, flags.filter(Boolean), script && endpoint);
    check(ofCommand);
    expect(ofCommand.status).toBe(model === null || model?.errors ? 1 : 0);

    endpoint.play(script);
    await connect(app, address, { seed, policies: random ? "random" : "", ...(success && { success }) });
    check(await runInPage(app, episodes, script && endpoint));
  });
}

test("rollouts make a group only if they met one task", async ({ endpoint }) => {
  endpoint.play(multiplies);
  const said = async (game, rollouts) =>
    (await inCommand(`${GAMES}/${game}~groups`, ["-n3", `-r${rollouts}`, "--success=return>=1"], endpoint)).text;
  expect(await said("product", 4)).toContain("pass@4 100%");
  const mixed = await said("product-next", 4);
  expect(mixed).toContain("no pass@k");
  expect(mixed).not.toContain("pass@1");
  expect(await said("product-ignored", 8)).toContain("Every group is flat");
});

test("the grid gives the same figures as a game, through our server, and as Python", async ({
  app,
  page,
  endpoint,
}) => {
  const [options, shared] = [
    { size: 3, max_steps: 12 },
    { seed: 3, success: "return>=0.5" },
  ];
  const policy = "def policy(obs): return 'DOWN' if obs.x < 2 else 'RIGHT'";
  endpoint.play(calling({ action: "UP" }));
  async function figures() {
    await app.field("Your code").check();
    await app.writePolicy(policy);
    const { table } = await runInPage(app, 30, endpoint);
    const names = ["episodes", "success_rate", "success_rate_low", "mean_return", "mean_return_low", "mean_steps"];
    return Object.entries(table).map(([player, own]) => [player, ...names.map((name) => own[name])]);
  }

  await app.open(`#/grid_world/compare?${new URLSearchParams({ ...shared, ...options, policies: "random" })}`);
  const ofGame = await figures();
  expect(ofGame.map(([player]) => player)).toEqual(["model", "random", "your_code"]);
  expect(ofGame[2].slice(1, 5)).toEqual([30, 1, expect.closeTo(0.8865, 3), 0.7]);

  const server = await serve("--env", "grid_world", "--allowed-origins", new URL(page.url()).origin);
  try {
    await connect(app, server.url, { ...shared, options: JSON.stringify(options) });
    expect(await figures()).toEqual(ofGame);
  } finally {
    server.stop();
  }

  await app.open("#/build");
  await app.openFiles({ "grid.py": readFileSync(`${ROOT}/tests/python/projects/plain_grid.py`) });
  await expect(page.locator(".cm-content")).toContainText("class Grid");
  await app.setHash(`#/build/compare?${new URLSearchParams({ ...shared, options: JSON.stringify(options) })}`);
  expect(await figures()).toEqual(ofGame);
});
