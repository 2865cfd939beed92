import { environments, expect, PHONE, test } from "./support.js";

const SMALL_HEX = "#/gpt_world?seed=1&board=easy_wall";

test("each gallery card is playing, and is one click from playing yourself", async ({ app, page }) => {
  await app.open();
  const cardOf = (title) => page.getByRole("link").filter({ has: page.getByRole("heading", { name: title }) });
  const atFirst = await Promise.all(environments.map(({ title }) => cardOf(title).textContent()));
  await Promise.all(environments.map(({ title }, position) => expect(cardOf(title)).not.toHaveText(atFirst[position])));
  for (const { id, title } of environments) {
    await app.setHash("#/");
    const card = cardOf(title);
    await card.click();
    await expect(app.steps).toHaveText("0");
    expect(await app.hash()).toMatch(new RegExp(`^#/${id}\\?seed=\\d+$`));
  }
});

test("the gallery can be paused", async ({ app, page }) => {
  await page.clock.install();
  await app.open();
  await app.button("Pause the previews").click();
  const before = await page.getByRole("main").textContent();
  await page.clock.runFor(5000);
  expect(await page.getByRole("main").textContent()).toBe(before);
});

test("word game: by keyboard and mouse, with hits and misses on the keys", async ({ app, page }) => {
  await app.open("#/word_game?seed=1&word=zebra");
  await app.press("E", "q", "7", "Control+x");
  await app.action("r").click();
  await expect(app.board).toContainText("_e_r_");
  await expect(app.board).toContainText("9 attempts left");
  await expect(app.action("e")).toHaveAccessibleName("e, in the word");
  await expect(app.action("q")).toHaveAccessibleName("q, not in the word");
  await app.action("q").click();
  await expect(page.getByRole("status")).toContainText("Step 4. You already guessed 'q'");
  await app.press("z", "b", "a", "x");
  await expect(app.total).toHaveText("1");
  await expect(app.steps).toHaveText("7");
  await expect(page.getByRole("status")).toContainText("Reward 1, return 1. Word: z e b r a");
  await expect(app.action("x")).toBeDisabled();
  await app.button("New episode").click();
  expect(await app.hash()).toMatch(/^#\/word_game\?seed=\d+$/);
});

test("word game: the keyboard follows the list", async ({ app }) => {
  await app.open("#/word_game?seed=1&words=кот");
  await expect(app.action("q")).toHaveCount(0);
  await app.action("о").click();
  await expect(app.board).toContainText("_о_");
});

test("grid: by arrow keys, buttons and cells", async ({ app, page }) => {
  await app.open("#/grid_world?seed=1");
  await expect(page.locator(".suggestion")).toHaveAttribute("transform", "rotate(90)");
  await app.press("ArrowDown", "ArrowRight", "ArrowLeft");
  await app.action("UP").click();
  expect(await app.observation()).toMatchObject({ x: 0, y: 0 });
  await page.locator(".target").last().click();
  expect(await app.observation()).toMatchObject({ x: 0, y: 1, suggested_action: "DOWN" });
  await expect(page.locator(".trail-line")).toHaveAttribute("d", "M0 0L0 100L100 100L0 100L0 0L100 0");
  await expect(app.total).toHaveText("-0.5");
});

test("hex: by keys and cells, with both boards in view and the metrics at the end", async ({ app, page }) => {
  await app.open(SMALL_HEX);
  await app.press("d", "z", "w", "x", "e", "a", "a");
  expect(await app.hash()).toContain("actions=R,DL,UL,DR,UR,L,L");
  const text = page.getByTestId("board-text");
  expect(await text.textContent()).toBe((await app.observation()).board);
  await expect(text).toBeVisible();
  for (const landmark of [".key-cell", ".key-cell", ".goal"]) {
    const { x, y, width, height } = await page.locator(landmark).boundingBox();
    await page.mouse.click(x + width / 2, y + height / 2);
  }
  await expect(app.total).toHaveText("1.05");
  await expect(page.getByTestId("metrics")).toContainText("invalid actions 1");
  await expect(page.getByTestId("metrics")).toContainText("optimality gap 7");
});

test("keys go to the game after a click on a control, and to the control after Tab", async ({ app, page }) => {
  await app.open("#/grid_world?seed=1&actions=DOWN,DOWN");
  await app.tab("Observation");
  await app.press("ArrowRight");
  await expect(app.steps).toHaveText("3");
  await app.press("Tab", "Shift+Tab", "ArrowRight");
  await expect(page.getByRole("tab", { name: "Options" })).toBeFocused();
  await expect(page.getByRole("tabpanel")).toContainText("step_reward");
  await app.timeline.focus();
  await app.press("ArrowLeft");
  await expect(app.steps).toHaveText("2");
});

test.describe("on a phone", () => {
  test.use(PHONE);

  test("taps play, and the hex board toggles", async ({ app, page }) => {
    await app.open(SMALL_HEX);
    const { x, y, width, height } = await page.locator(".key-cell").boundingBox();
    await page.touchscreen.tap(x + width / 2, y + height / 2);
    await app.action("Pickup").tap();
    await expect(app.total).toHaveText("0.1");
    await expect(page.getByTestId("board-text")).toBeHidden();
    await page.getByRole("checkbox", { name: "As a model sees it" }).tap();
    await app.action("R").tap();
    await expect(page.getByTestId("board-text")).toBeVisible();
    await expect(page.locator(".canvas")).toBeHidden();
  });
});
