import { expect, test } from "./support.js";

const SLIPPERY = "#/grid_world?seed=5&size=20&slip=0.5&actions=DOWN,DOWN,DOWN,DOWN,DOWN,DOWN";

test("scrubbing shows earlier steps and survives a reload", async ({ app, page }) => {
  await app.open("#/grid_world?seed=1&actions=DOWN,DOWN,RIGHT");
  await app.timeline.fill("1");
  await expect(app.total).toHaveText("-0.1");
  await app.reload();
  expect(await app.observation()).toMatchObject({ x: 1, y: 0 });
  await page.getByRole("button", { name: "step(RIGHT)" }).click();
  expect(await app.observation()).toMatchObject({ x: 2, y: 1 });
  await app.press(",");
  await expect(app.timeline).toHaveValue("2");
  await app.button("To the start").click();
  expect((await app.result()).reward).toBeNull();
});

test("acting from an earlier step branches under the same randomness", async ({ app }) => {
  await app.open(SLIPPERY);
  const original = await app.result();
  expect(original.observation.x, "the seed should slip").toBeLessThan(5);
  await app.timeline.fill("2");
  await app.action("LEFT").click();
  await app.press(",");
  await app.action("DOWN").click();
  expect(await app.hash()).toMatch(/actions=DOWN,DOWN,DOWN$/);
  await app.press("ArrowDown", "ArrowDown", "ArrowDown");
  expect(await app.result()).toEqual(original);
});

test("the branch that was left can be had back", async ({ app }) => {
  await app.open(SLIPPERY);
  await app.timeline.click({ position: { x: 2, y: 10 } });
  await app.press("ArrowRight");
  expect(await app.hash()).toMatch(/actions=RIGHT$/);
  await app.button("Switch").click();
  expect(await app.hash()).toBe(SLIPPERY);
  await expect(app.timeline).toHaveValue("6");
});

test("the longest episode opens, with a log of bounded size", async ({ app, page }) => {
  await app.open(`#/grid_world?seed=1&max_steps=100000&actions=${Array(100_000).fill("UP")}`);
  await expect(app.steps).toHaveText("100000");
  await app.timeline.fill("50000");
  await expect(page.locator("[aria-current=step]")).toBeInViewport();
  expect(await page.locator(".log-row").count()).toBeLessThan(300);
});
