// Language models in the page, against a stand-in endpoint.
import { DOWN, FAILURES, GRID, HEX, HEX_SOLUTION, REPLIES, RIGHT } from "../models/cases.js";
import { called, completion, refusal, said, standIn } from "../models/stand-in.js";
import { expect, expectAccessible, fixture, LAPTOP, native, PHONE, test as base } from "./support.js";

const KEY = "sk-secret-0123456789";
const link = ({ env, options }, view = "") =>
  `#/${env}${view}?seed=0&${Object.entries(options)
    .map(([name, value]) => `${name}=${JSON.stringify(value)}`)
    .join("&")}`;
const actions = async (app) => new URLSearchParams((await app.hash()).split("?")[1]).get("actions")?.split(",") ?? [];

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  endpoint: async ({}, use) => {
    const endpoint = await standIn([DOWN, RIGHT]);
    await use(endpoint);
    endpoint.close();
  },
});

async function describe(app, url, model = "stand-in") {
  await app.field("Endpoint").fill(url);
  await app.page.getByRole("combobox", { name: "Model" }).fill(model);
}

async function pickModel(app, world, url, model) {
  await app.open(link(world));
  await app.field("Player").selectOption("Model");
  await app.field("Speed").selectOption("30/s");
  await app.button("Settings").click();
  await describe(app, url, model);
}

const play = (app) => app.page.locator(".play-pause").click();

for (const world of [GRID, HEX]) {
  test(`each shape of reply, in ${world.env}`, async ({ app, page, endpoint }) => {
    await pickModel(app, world, endpoint.url);
    for (const [name, expected] of Object.entries(REPLIES).filter(([, { env }]) => env === world.env)) {
      await test.step(name, async () => {
        endpoint.play(expected.script);
        await app.button("Reset").click();
        // Another model, so that nothing learned of the last one carries over.
        await app.button("Settings").click();
        await describe(app, endpoint.url, name);
        await play(app);
        await expect(page.getByTestId("model-status")).toContainText("The episode is over");
        await expect.poll(() => actions(app)).toEqual(expected.actions);
        const slips = await page.locator(".slip").allTextContents();
        expect(slips).toEqual(expected.unreadable ? ["✕ unreadable"] : expected.illegal ? ["✕ illegal"] : []);
        if (expected.reasoning) await expect(page.locator(".reasoning")).toHaveText(expected.reasoning);
        expect(endpoint.requests.length).toBe(expected.script.length);
        expected.check?.(endpoint.requests);
      });
    }
  });
}

test("each failure says what to do, and costs no turn", async ({ app, page, endpoint }) => {
  await pickModel(app, GRID, endpoint.url);
  for (const [name, [answer, , message]] of Object.entries(FAILURES)) {
    // The page retries that one for two minutes.
    if (name === "a lasting outage") continue;
    endpoint.play([answer]);
    await play(app);
    await expect(app.error).toContainText(message);
    await expect(app.error).toContainText("The model did not play");
    await expect(page.locator(".play-pause")).toHaveText("Play");
  }
  endpoint.play([DOWN, RIGHT]);
  await play(app);
  await expect(app.total).toHaveText("0.9");
  await expect(page.getByTestId("tokens")).toHaveText("Tokens: 200 in, 14 out");
  await expect(app.error).toHaveCount(0);
});

test("the test lists models, tells whether tools get through, and explains a blocked request", async ({
  app,
  page,
  endpoint,
}) => {
  endpoint.play([{ body: { data: [{ id: "only" }] } }, said("R"), HEX_SOLUTION[0]]);
  await pickModel(app, HEX, endpoint.url, "");
  for (const finding of ["lists 1 model", "Connected to only. It called no tool", "It called play_move"]) {
    await app.button("Test").click();
    await expect(page.getByTestId("connection")).toContainText(finding);
  }
  expect([endpoint.requests[0].path, await actions(app)]).toEqual(["/v1/models", []]);

  const closed = await standIn([DOWN], false);
  await describe(app, closed.url);
  await app.button("Test").click();
  await expect(app.error).toContainText(`OLLAMA_ORIGINS=${new URL(page.url()).origin}`);
  closed.close();
});

test("a secure page explains mixed content before it sends anything", async ({ app, page, baseURL }) => {
  const secure = baseURL.replace("http:", "https:");
  await page.route(`${secure}**`, async (route) =>
    route.fulfill({ response: await route.fetch({ url: route.request().url().replace("https:", "http:") }) }),
  );
  await page.goto(`${secure}index.html#/catch`);
  await app.field("Player").selectOption("Model");
  await describe(app, "http://models.invalid/v1");
  await play(app);
  await expect(app.error).toContainText("mixed content");
});

test("step, stop, take over, pause and replay", async ({ app, page, endpoint }) => {
  let release;
  const held = (answer) => () => new Promise((resolve) => (release = () => resolve(answer)));
  endpoint.play([completion({ content: "<img src=x onerror=alert(1)> DOWN" }), { fault: "never answer" }]);
  await pickModel(app, { ...GRID, options: { size: 3 } }, endpoint.url);
  await app.field("System prompt").fill("Be brief.");
  await app.field("Temperature").fill(".5");
  await app.button("One step forward").click();
  await expect(page.locator(".words")).toHaveText("<img src=x onerror=alert(1)> DOWN");
  expect(endpoint.requests.map(({ body }) => [body.messages[0].content, body.temperature])).toEqual([
    ["Be brief.", 0.5],
  ]);

  for (const [position, callOff] of [app.button("Stop"), app.action("DOWN")].entries()) {
    await play(app);
    await expect.poll(() => endpoint.requests.length).toBe(position + 2);
    await callOff.click();
    await expect.poll(() => endpoint.requests.at(-1).isClosed).toBe(true);
  }
  endpoint.play(held(RIGHT));
  await play(app);
  await expect.poll(() => endpoint.requests.length).toBe(1);
  expect(endpoint.requests[0].body.messages.at(-1).content).toMatch(/Someone else has played.*you are at \(2, 0\)/s);
  await app.button("Pause").click();
  release();
  await expect(app.steps).toHaveText("3");

  endpoint.play([RIGHT]);
  await app.button("To the start").click();
  await expect(page.locator(".turn")).toHaveCount(0);
  await play(app);
  await expect(app.total).toHaveText("0.7");
  await expect(page.locator(".turn")).toHaveCount(3);
  expect(endpoint.requests.length).toBe(1);
  await app.view("Compare");
  await page.getByTestId("results").waitFor();
  await app.view("Play");
  await expect(page.locator(".turn")).toHaveCount(3);
});

test("a model in Compare stops when its Cancel button is out of sight", async ({ app, page, endpoint }) => {
  for (const leave of [() => app.field("Model").first().uncheck(), () => app.view("Play")]) {
    endpoint.play([{ fault: "never answer" }]);
    await app.open("#/catch/compare?episodes=100");
    await page.getByRole("checkbox", { name: "Model" }).check();
    await describe(app, endpoint.url);
    await app.button("Run").click();
    await expect.poll(() => endpoint.requests.length).toBe(4);
    await leave();
    await expect.poll(() => endpoint.requests.map(({ isClosed }) => isClosed)).toEqual(Array(4).fill(true));
  }
});

test("a model that never moves is given up on, and a person can go on", async ({ app, page, endpoint }) => {
  endpoint.play([said("Hello!")]);
  await pickModel(app, GRID, endpoint.url);
  await play(app);
  await expect(page.getByTestId("model-status")).toContainText("too many replies with no usable move");
  await expect(page.locator(".play-pause")).toHaveText("Play");
  expect(endpoint.requests.length).toBe(10);
  await app.action("DOWN").click();
  await expect(page.getByTestId("model-status")).toContainText("Its wasted turns add -1 to the return");
});

test("the key goes to its endpoint and nowhere else, and no link starts a model", async ({ app, page, endpoint }) => {
  const logged = [];
  page.on("console", (message) => logged.push(message.text()));
  endpoint.play([said(`Your key is ${KEY}.\nDOWN`), refusal(401, `bad key ${KEY}`)]);
  await pickModel(app, GRID, endpoint.url);
  await app.field("Key").fill(KEY);
  await play(app);
  await expect(app.error).toContainText("bad key [key]");
  expect(endpoint.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  const record = await app.downloadFrom("Download");
  await app.button("Share").click();
  await app.button("Dismiss").click();
  await app.button("Settings").click();
  const stored = await page.evaluate(async () => {
    const outcome = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await outcome(indexedDB.open("openenv-playground:1"));
    const saved = await outcome(database.transaction("texts").objectStore("texts").getAll());
    return JSON.stringify([saved, localStorage, sessionStorage, document.cookie, history.state]);
  });
  expect([record, stored, page.url(), await page.content(), ...logged].join()).not.toMatch(/secret/);
  await app.button("OpenAI").click();
  await expect(app.field("Key")).toHaveValue("");

  for (const hash of [`#/catch?player=Model`, `#/catch?endpoint=${endpoint.url}`, `#/catch/compare?policies=Model`]) {
    await page.goto("about:blank");
    await app.open(hash);
    await expect(app.error).toContainText("unknown");
  }
  expect(endpoint.requests.length).toBe(2);
});

test("a conversation is there again after a reload", async ({ app, page, endpoint }) => {
  await pickModel(app, GRID, endpoint.url);
  await app.button("One step forward").click();
  await expect(page).toHaveURL(/actions=DOWN$/);
  await app.reload();
  await expect(page.getByTestId("conversation")).toContainText("Turn 1");
  await app.button("One step forward").click();
  await expect(page.getByTestId("conversation")).toContainText("Turn 2");
  expect(endpoint.requests.length).toBe(2);
});

test("Compare states the most requests, then plays the policies' episodes", async ({ app, page, endpoint }) => {
  endpoint.play([refusal(400, "once"), called("move_paddle", { action_id: 1 })]);
  await app.open("#/catch/compare?policies=always_stay&seed=4&max_steps=12");
  await page.getByRole("checkbox", { name: "Model" }).check();
  await describe(app, endpoint.url, "=stay");
  await app.field("Episodes").fill("7");
  await expect(page.getByTestId("most-requests")).toContainText("At most 84 requests");
  expect(endpoint.requests.length).toBe(0);
  await app.button("Run").click();
  await expect(page.getByTestId("model-progress")).toContainText("6 of 7 episodes, 1 error");
  await app.button("Go on").click();
  await expect(page.getByTestId("model-progress")).toContainText("7 of 7 episodes, 0 errors");
  await expect(page.getByTestId("verdicts")).toContainText("They earned the same in every episode");
  expect(endpoint.requests.length).toBe(1 + 7 * 9);

  const { mean_return } = native(["eval", "catch", "--policy", "always_stay", "-n", "7", "--seed", "4", "--json"]);
  const [, row] = (await app.downloadFrom("CSV")).split("\n").map((line) => line.split(","));
  expect([row[0], Number(row[5])]).toEqual(["'=stay", mean_return]);
  const results = await app.downloadFrom("Results");
  await app.button("Open the worst episode of =stay").click();
  await expect(page.getByTestId("rollout-status")).toHaveText("Turn 0 of 9 by =stay.");
  await page.goBack();
  await expect(page.getByTestId("model-progress")).toContainText("7 of 7");
  await app.openFile(results, "saved.jsonl");
  await expect(app.field("Outcome").locator("option").first()).toHaveText("all (7)");
});

test("results of format 1 are browsed by outcome, beside the board", async ({ app, page }) => {
  const text = fixture("format-1/results.jsonl");
  await app.open();
  await app.openFile(text + text.slice(0, 99), "results.jsonl");
  await expect(app.error).toContainText("Left out: 1 line, such as line 5");
  await expect(app.field("Outcome").locator("option")).toHaveText([
    "all (4)",
    "error (1)",
    "no_usable_action (1)",
    "solved (2)",
  ]);
  await app.field("Outcome").selectOption("solved");
  await app.button("Next rollout").click();
  await expect(page.locator(".slip")).toHaveText("✕ unreadable");
  await expect(page.locator(".detail")).toContainText("The best policy would play DOWN");
  await app.button("One step forward").click();
  await expect(page.getByTestId("rollout-status")).toHaveText("Turn 2 of 3 by stand-in.");
  await play(app);
  await expect(app.total).toHaveText("0.9");
  await app.field("Outcome").selectOption("error");
  await expect(app.error.last()).toContainText("Not scored");

  await app.openFile(text.replaceAll('{"format":1,"example', '{"format":2,"example'), "later.jsonl");
  await expect(app.error.first()).toContainText("format 2 is unknown");
  await app.openFile(
    '{"env": "word_game", "seed": 1, "options": {"words": ["record", "conversation"]}, "actions": []}',
  );
  await expect(app.action("e")).toBeVisible();
  await app.openFile(text.replace("Be careful.", "x".repeat(17e6)), "large.jsonl");
  await expect(page.getByRole("heading", { name: "large.jsonl" })).toBeVisible();
});

for (const [name, device] of Object.entries({ laptop: LAPTOP, phone: PHONE })) {
  test.describe(name, () => {
    test.use({ ...device, colorScheme: name === "phone" ? "dark" : "light" });
    test("the model's views fit, and are accessible", async ({ app, page, endpoint }) => {
      async function check() {
        await expectAccessible(page);
        expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(device.viewport.width);
      }
      endpoint.play([completion({ reasoning: "Hm.", content: "w".repeat(300) }), ...HEX_SOLUTION]);
      await pickModel(app, HEX, endpoint.url);
      await check();
      await play(app);
      await expect(app.total).toHaveText("1.05");
      await check();
      await app.view("Compare");
      await page.getByRole("checkbox", { name: "Model" }).check();
      await check();
      await app.openFile(fixture("format-1/results.jsonl"), "results.jsonl");
      await page.getByTestId("conversation").waitFor();
      await check();
    });
  });
}

test("a server's saved group is drawn without a connection, and each of its rollouts opens", async ({ app, page }) => {
  const first = JSON.parse(fixture("format-1/results.jsonl").split("\n")[0]);
  const line = (reward, rollout) => {
    const results = [null, 0, reward].map((reward, step) => ({ observation: { step }, reward, done: step === 2 }));
    const record = {
      format: 1,
      env: "http://127.0.0.1:18999",
      seed: 0,
      options: {},
      actions: first.record.actions,
      results,
    };
    return JSON.stringify({ ...first, rollout, record, metrics: { reward } });
  };
  await app.open("#/catch");
  await app.openFiles({ "tries.jsonl": [0.9, 0.5].map(line).join("\n") });
  await app.button("See its group").click();
  await expect(page.getByTestId("learning")).toContainText("No group is flat");
  await expect(page.getByTestId("group").locator(".advantage")).toHaveText(["▲ +1.00", "▼ -1.00"]);
  await expectAccessible(page);
  await app.button("Open #0.1").click();
  await expect(page.locator("#rollout")).toHaveValue("0.1");
});

test("two results files are compared, and the example that differs opens in Play", async ({ app, page }) => {
  const before = String(fixture("format-1/results.jsonl"));
  await app.open("#/catch");
  await app.openFiles({
    "<b>before.jsonl": before,
    "after.jsonl": before.replace('"reward":0.8,"solved":1', '"reward":-3.0,"solved":0'),
  });
  await expect(page.getByTestId("contrast")).toContainText("after.jsonl and <b>before.jsonl are too close to call");
  await expectAccessible(page);
  await app.button("Open example 1 of after.jsonl").click();
  // Its first turn was wasted, so that turn belongs to the opening position.
  await expect(page.getByTestId("rollout-status")).toContainText("Turn 1 of 3");
});
