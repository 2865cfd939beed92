// Learn with a network. src/ui/learn/network_tests.rs tests its state, and src/lab/neural its learning.
import { writeFileSync } from "node:fs";
import { expect, expectAccessible, expectOfPython, GAMES, native, readTable, test } from "./support.js";

const figure = async (page, id) => parseFloat((await page.getByTestId(id).textContent()).replaceAll(",", ""));
const reaches = (page, id, least) => expectOfPython.poll(() => figure(page, id)).toBeGreaterThan(least);

test("a network learns the word game, goes on after a reload, and plays as it does natively", async ({
  app,
  page,
}, testInfo) => {
  await app.open("#/word_game/learn");
  await app.button("Train").click();
  await expect(page.getByTestId("chances").getByRole("listitem")).toHaveCount(6);
  await reaches(page, "success", 50);
  await app.button("Pause").click();
  await expectAccessible(page);
  const [path, steps] = [testInfo.outputPath("agent.json"), await app.steps.textContent()];
  writeFileSync(path, await app.downloadFrom("Save it"));
  await app.reload();
  await expect(app.steps).toHaveText(steps);

  await app.button("Compare it").click();
  await expect(page.getByTestId("progress")).toContainText("episodes each");
  const { trained } = readTable(await app.downloadFrom("CSV"));
  const outside = native(["eval", "word_game", "--policy", path, "-n", String(trained.episodes), "--json"]);
  expect(trained.mean_return).toBeCloseTo(outside.mean_return, 6);
  expect(outside.mean_return).toBeGreaterThan(0.4);
});

test("when the return rises and success falls, the page says so and opens an episode", async ({ app, page }) => {
  await app.open("#/grid_world/learn?algorithm=ppo&step_reward=0.1&max_steps=100&size=3");
  await app.button("Train").click();
  await expectOfPython(page.getByTestId("gaming")).toContainText("while success fell");
  await expectAccessible(page);
  await app.button("Open an episode").click();
  await expect(app.total).toHaveText("10");
});

test("Train starts the editor's Python, and learns it", async ({ app, page }) => {
  await app.open("#/build/learn");
  await app.button("Train").click();
  await expectOfPython(page.getByTestId("fields")).toContainText("tries_left");
  await expect(page.getByTestId("fields")).toContainText("It picks among 10 actions.");
  // Random play wins 27%.
  await expectOfPython(page.getByTestId("success")).toBeVisible();
  await reaches(page, "success", 42);
  await app.button("Pause").click();
  await expectAccessible(page);
});

test("a server is learned once it is connected", async ({ app, page }) => {
  await app.open(`#/remote/learn?url=${encodeURIComponent(`${GAMES}/walk~learn`)}`);
  await page.getByTestId("connect").click();
  await app.button("Train").click();
  await expectOfPython(page.getByTestId("fields")).toContainText("It picks among 4 actions.");
  await reaches(page, "step-count", 100);
});
