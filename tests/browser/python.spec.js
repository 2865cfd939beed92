// Python environments in the page. An interpreter takes seconds to start, so each test does much with one.
// tests/python/page tests the same Python in CPython, with many more cases.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, expectAccessible, expectOfPython, PHONE, ROOT, test } from "./support.js";

const source = (path) => readFileSync(`${ROOT}/${path}`, "utf8");
const python = async (...args) =>
  (await promisify(execFile)(process.env.OPENENV_PYTHON, ["-B", ...args], { cwd: ROOT })).stdout;
const linkTo = (seed, actions) =>
  `#/build?seed=${seed}&actions=${actions.map((action) => encodeURIComponent(JSON.stringify(action)))}`;
const DICE = "tests/python/projects/dice.py";

const output = (app) => app.page.getByTestId("python-output");
const run = (app) => app.page.getByTestId("python-run").click();
const bring = (app, contents) => app.openFiles(contents, app.page.getByTestId("python-file"));

async function type(app, code) {
  await app.page.locator(".cm-content").click();
  await app.press("Control+a");
  await app.page.keyboard.insertText(code);
}

test("a first environment is run, edited and run again, and its draft is kept", async ({ app, page, context }) => {
  const fetched = [];
  let onSeen;
  const seen = new Promise((resolve) => (onSeen = resolve));
  page.on("request", (request) => fetched.push(...(request.url().match(/(?<=\/python\/)[^?]+/) ?? [])));
  await page.route(/pyodide\.asm\.wasm/, (route) => seen.then(() => route.continue()));
  await app.open();
  expect(fetched).toEqual([]);
  await page.getByRole("link", { name: "write one in Python" }).click();
  await expect(page.locator(".cm-content")).toContainText("class Guess(Action)");
  await expectAccessible(page);
  expect(fetched).toEqual(["runtime.json", "editor.js"]);

  await run(app);
  await expect(page.getByTestId("python-progress")).toContainText("Fetching Python");
  onSeen();
  await expectOfPython(app.board).toContainText("Guess my number.");
  await app.setHash(linkTo(5, [{ number: 1 }, { number: 10 }]));
  await run(app);
  // random.Random(5).randint(1, 10) is 10.
  await expect(app.total).toHaveText("1");
  await expectAccessible(page);
  expect(fetched.filter((name) => name.startsWith("numpy"))).toEqual([]);

  const [example, sandbox] = [source("python/page/examples/guess_the_number.py"), page.frames()[1]];
  await type(app, example.replace("reward=1.0 if", "reward=print('<b>paid</b>') or 7 if"));
  await app.press("Control+Enter");
  await expect(app.total).toHaveText("7");
  await expect(output(app)).toContainText("The first change is at step 2");
  await expect(app.field("It printed")).toHaveText("<b>paid</b>");

  // The start used the build's bytecode. In a .pyc, a fifth byte of 1 is the mark that the build gives it.
  const bytecode = "print(json.__file__[-4:], open(pydantic.__cached__, 'rb').read()[4])";
  await type(app, `import json, pydantic; ${bytecode}\n${example}`);
  await run(app);
  await expect(output(app)).toContainText(".pyc 1");

  await type(app, example.replace("self.tries += 1", "self.trys += 1"));
  await run(app);
  await expect(output(app)).toContainText("guess_the_number.py, line 34: AttributeError");
  await expect(page.locator(".cm-line.faulty")).toHaveText("self.trys += 1");
  expect(page.frames().slice(1)).toEqual([sandbox]);

  for (const tab of [page, await context.newPage()]) {
    await tab.goto("about:blank");
    await tab.goto("index.html#/build");
    await expect(tab.locator("code-editor")).toHaveJSProperty(
      "value",
      example.replace("self.tries +=", "self.trys +="),
    );
    await expect(tab.getByText("Press Run to play it")).toBeVisible();
  }
});

test("the same seed and actions give what CPython gives", async ({ app }) => {
  const seed = 2 ** 32 + 7;
  const cases = [
    [DICE, [{ sides: 6 }, { sides: 4 }, { sides: 20 }]],
    ["tests/python/projects/weather.py", [{ coat: "on" }, { coat: "off" }]],
    ["python/page/examples/word_game.py", [{ guess: "e" }, { guess: "a" }]],
    ["python/page/examples/grid.py", [{ direction: "DOWN" }, { direction: "RIGHT" }]],
    ["python/page/examples/coding_env.py", [{ code: "x = 2 ** 70" }, { code: "print(x / 3)" }, { code: "1/0" }]],
  ];
  const expected = python("tests/python/reference.py", `${seed}`, JSON.stringify(cases));
  await app.open("#/build");
  for (const [position, [path, actions]] of cases.entries()) {
    await bring(app, { [path.split("/").at(-1)]: source(path) });
    await expect(app.page.getByText("Press Run to play it")).toBeVisible();
    await app.setHash(linkTo(seed, actions));
    await run(app);
    await expectOfPython(app.steps).toHaveText(`${actions.length}`);
    for (const [step, result] of JSON.parse(await expected)[position].entries()) {
      await app.timeline.fill(`${step}`);
      expect(await app.result(), `${path}, step ${step}`).toEqual(result);
    }
  }
});

test("a notebook is played, compared, checked and exported, and the package plays the same", async ({ app, page }) => {
  const cells = ["!pip install -q openenv\nimport os", source(DICE), "print(DiceEnvironment().reset().done)\nfails"];
  const actions = [{ sides: 6 }, { sides: 6 }];
  await app.open(linkTo(3, actions));
  await bring(app, {
    "My dice.ipynb": JSON.stringify({ cells: cells.map((source) => ({ cell_type: "code", source })) }),
  });
  await expect(output(app)).toContainText("skips 1 line");
  await run(app);
  await expectOfPython(app.steps).toHaveText("2");
  await expect(output(app)).toContainText("Cell 3 stopped");
  const inPage = await app.result();

  const [download] = await Promise.all([page.waitForEvent("download"), page.getByTestId("python-export").click()]);
  await python("-m", "zipfile", "-e", await download.path(), test.info().outputPath());
  const served = python(
    `${ROOT}/tests/python/package.py`,
    test.info().outputPath("My_dice"),
    "3",
    JSON.stringify(actions),
  );

  await app.view("Compare");
  await page.getByRole("checkbox", { name: "random" }).waitFor();
  await page.getByRole("checkbox", { name: "Your code" }).check();
  await page.getByRole("checkbox", { name: "random" }).uncheck();
  // A one-sided die always reaches 21.
  await app.writePolicy("class Slow:\n    def select_action(self, obs):\n        return DiceAction(sides=1)");
  await page.getByText("Scoring", { exact: true }).click();
  await app.field("Success").fill("total=21");
  await app.button("Run").click();
  await expect(page.getByRole("row", { name: /success/ })).toContainText("100");
  await app.button("Open the best episode of your_code").click();
  await expect(app.total).toHaveText("1");

  await app.view("Check");
  await app.button("Run").click();
  await expectOfPython(page.getByRole("group", { name: "Findings" })).toContainText("ValueError");
  expect(JSON.parse(await served).at(-1)).toEqual(inPage);
});

test("a Gymnasium id that is typed for an address plays as it does in CPython", async ({ app, page }) => {
  await app.open();
  await app.field("Bring your own environment").fill("gymnasium:CartPole-v1");
  await app.button("Connect").click();
  await expectOfPython(app.steps).toHaveText("0");
  await app.action("1").click();
  await expect(app.total).toHaveText("1");
  const [seed] = (await app.hash()).match(/(?<=seed=)\d+/);
  const script = `import gymnasium as g; e = g.make('CartPole-v1'); e.reset(seed=${seed}); print(e.step(1)[0].tolist())`;
  expect((await app.observation()).observation).toEqual(JSON.parse(await python("-c", script)));

  await type(app, 'import gymnasium\nENVIRONMENT = lambda: gymnasium.make("CartPol-v1")');
  await run(app);
  await expect(output(app)).toContainText("Did you mean: `CartPole`?");
  await page.getByLabel("Drafts and examples").selectOption("Example: gymnasium_curling");
  await run(app);
  await expect(app.board).toContainText("target");
});

test("code that runs away is stopped with a message, and the page and the draft survive", async ({ app, page }) => {
  await app.open("#/build?seed=1");
  for (const [code, message] of [
    ["x = 1\nwhile True: x += 1", "line 2: it took over 5 seconds to load"],
    // The limits on output and memory must be reached at once, or a busy machine meets the limit on time first.
    ["while True: print('flood ' * 10_000)", "printed over 1,000,000 characters"],
    ["kept = bytearray(1_100_000_000)", "1 GB of memory"],
    ["import requests", "run it on your own machine"],
    // This loop is within one call, where Python cannot interrupt it.
    ["import itertools, collections\ncollections.deque(itertools.repeat(0), 1)", "gave no answer for 10 seconds"],
  ]) {
    await type(app, code);
    await run(app);
    await expectOfPython(output(app)).toContainText(message);
    await expect(page.locator("code-editor")).toHaveJSProperty("value", code);
  }
  await app.field("Drafts and examples").selectOption("Example: grid");
  await run(app);
  await expectOfPython(app.action("DOWN")).toBeVisible();
});

test.describe("on a phone", () => {
  test.use(PHONE);
  test("the editor fits", async ({ app, page }) => {
    await app.open("#/build");
    await expect(page.locator(".cm-content")).toBeVisible();
    await expect(page.getByTestId("python-run")).toBeInViewport();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  });
});

test("Check leads back to the code", async ({ app, page }) => {
  await app.open("#/build");
  await page.getByTestId("python-run").click();
  await expectOfPython(app.board).toBeVisible();
  await app.view("Check");
  await expect(page.locator("code-editor")).toBeHidden();
  await app.button("Edit the code").click();
  await expect(page.locator(".cm-content")).toBeVisible();
});
