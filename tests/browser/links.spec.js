import { expect, fixture, native, test } from "./support.js";

const stored = fixture("format-1/episodes.jsonl").trim().split("\n").map(JSON.parse);

test("golden records give the same results in Chromium as natively, by link and by file", async ({ app }) => {
  for (const { link, record } of stored) {
    const { reset, steps, metrics } = native(["replay"], record);
    await app.open(link);
    await expect(app.total).toHaveText(String(metrics.reward));
    for (const [step, expected] of [...[reset, ...steps].entries()].reverse()) {
      if (steps.length > 0) await app.timeline.fill(String(step));
      expect(await app.result(), `${link} at ${step}`).toEqual(expected);
    }
    await app.openFile(record);
    await expect.poll(app.hash).toBe(link);
    expect(await app.result()).toEqual(steps.at(-1) ?? reset);
  }
});

test("the address holds the episode without filling the history", async ({ app, page }) => {
  await app.open();
  await page.getByRole("link", { name: "Grid World" }).click();
  await app.action("DOWN").click();
  await app.button("New seed").click();
  await app.action("RIGHT").click();
  const [hash, result] = [await app.hash(), await app.result()];
  await app.reload();
  expect([await app.hash(), await app.result()]).toEqual([hash, result]);

  await app.field("Environment").selectOption("word_game");
  await expect(app.action("e")).toBeVisible();
  await page.goBack();
  await expect(app.field("Environment")).toHaveValue("grid_world");
  expect(await app.result()).toEqual(result);
  await page.goBack();
  await expect(page).toHaveURL(/actions=DOWN$/);
  await page.goBack();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("you can play");
});

test("the address catches up with more steps than a browser takes history calls", async ({ app, page }) => {
  await app.open("#/grid_world?seed=1");
  await page.evaluate(async () => {
    for (let step = 0; step < 400; step++) await document.querySelector("[data-testid=action-UP]").click();
  });
  await expect.poll(app.hash).toBe(`#/grid_world?seed=1&actions=${Array(400).fill("UP")}`);
});

test("Share copies a link that reproduces the episode and hides the answer", async ({ app, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.open("#/word_game?seed=1&word=zebra&actions=e");
  await app.button("Share").click();
  await expect(page.getByText("Link copied")).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  expect(link).toBe(page.url());
  expect(link).not.toContain("zebra");

  const student = await context.newPage();
  await student.goto(link);
  await expect(student.getByTestId("board")).toContainText("_e___");
  await student.keyboard.press("z");
  await expect(student.getByTestId("board")).toContainText("ze___");
  await expect(app.board).toContainText("_e___");
});

test("a class link gives each student a seed of their own", async ({ app, page }) => {
  await page.addInitScript(() => Object.defineProperty(navigator, "clipboard", { value: undefined }));
  await app.open("#/word_game?seed=1&max_attempts=6&actions=e");
  await app.button("Share").click();
  await expect(page.getByText("Select a link and copy it")).toBeVisible();
  const link = await page.getByLabel("For a class").inputValue();
  const seeds = new Set();
  for (let student = 0; student < 3; student++) {
    await page.goto("about:blank");
    await page.goto(link);
    await expect(app.board).toContainText("6 attempts left");
    seeds.add(Number(await app.field("Seed").inputValue()));
  }
  expect(seeds.size).toBe(3);
  expect(Math.max(...seeds)).toBeLessThan(2 ** 32);
});

test("a broken link names its cause and keeps the episode", async ({ app }) => {
  const episode = "#/grid_world?seed=1&actions=DOWN";
  await app.open(episode);
  await app.setHash("#/chess");
  await expect(app.error).toContainText('unknown environment "chess"');
  await expect(app.steps).toHaveText("1");
  expect(await app.hash()).toBe(episode);
  await app.action("DOWN").click();
  await expect(app.error).toHaveCount(0);
});

test("a broken first link offers ways on", async ({ app, page }) => {
  await app.open("#/word_game?seed=1&actions=e,a,th");
  await expect(page.getByRole("link", { name: "Grid World" })).toBeVisible();
  await app.button("Open its first 2 steps").click();
  expect(await app.hash()).toBe("#/word_game?seed=1&actions=e,a");
  await app.setHash("#/grid_world?size=99");
  await app.button("Start a new Grid World").click();
  await expect(app.action("DOWN")).toBeVisible();
});

test("text from a link is only ever text", async ({ app, page }) => {
  const markup = `<img src=x onerror=alert(1)>"\\`;
  const board = { board_id: markup, boundary: [1, 3], init: [0, 0], key: [0, 2], flag: [0, 2] };
  await app.open(`#/gpt_world?${new URLSearchParams({ seed: 1, board: JSON.stringify(board), actions: markup })}`);
  for (const name of ["Episode", "State", "Raw JSON", "Python"]) {
    await expect(await app.tab(name)).toContainText("<img src=x");
    await expect(page.locator("img")).toHaveCount(0);
  }
  await expect(page.getByTestId("python")).toContainText(String.raw`{"action": "<img src=x onerror=alert(1)>\"\\"},`);
  await app.setHash(`#/word_game?${markup}=1`);
  await expect(app.error).toContainText("<img src");
  await expect(page.locator("img")).toHaveCount(0);
});
