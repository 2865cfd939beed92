import { environments, expect, test } from "./support.js";

test("a policy plays, pauses, steps, changes speed and can be taken over", async ({ app, page }) => {
  await page.clock.install({ time: 0 });
  await app.open("#/grid_world?seed=1&size=20");
  await page.clock.pauseAt(600_000);
  await app.field("Player").selectOption("suggested");
  await app.button("One step forward").click();
  await app.button("Play").click();
  await expect(app.steps).toHaveText("2");
  await page.clock.runFor(1000);
  await expect(app.steps).toHaveText("4");
  await app.field("Speed").selectOption("5/s");
  await page.clock.runFor(1000);
  await expect(app.steps).toHaveText("9");
  await app.button("Pause").click();
  await page.clock.runFor(1000);
  await expect(app.steps).toHaveText("9");

  await app.button("Play").click();
  await app.action("UP").click();
  await page.clock.runFor(1000);
  await expect(app.steps).toHaveText("11");
  await app.button("Play").click();
  await page.clock.runFor(10_000);
  await expect(app.steps).toHaveText("40");
  await expect(app.button("Replay")).toBeVisible();
});

for (const { id, policies } of environments) {
  test(`every policy of ${id} says what it will do, and does that`, async ({ app, page }) => {
    for (const policy of policies) {
      await app.open(`#/${id}?seed=2&player=${policy}`);
      await expect(app.field("Player")).toHaveValue(policy);
      // A numbered action is followed by its word, as in "0: left".
      const [announced] = (await page.locator(".detail b").textContent()).split(": ");
      // A word has no button of its own.
      if (id !== "wordle") await expect(app.action(announced.split("-")[0])).toHaveClass(/next/);
      await app.press(".");
      expect(await app.hash()).toBe(`#/${id}?seed=2&player=${policy}&actions=${encodeURIComponent(announced)}`);
    }
  });
}

test("the solver shows the words that fit and its letter scores", async ({ app, page }) => {
  await app.open("#/word_game?seed=1&word=tensor&player=solver&actions=e");
  await expect(page.getByLabel("Words that still fit").getByRole("listitem")).toHaveText([
    "neural",
    "tensor",
    "vector",
  ]);
  // t is in a different place in each of the three, or absent: log2(3) bits. u splits one from two.
  await expect(app.action("t")).toHaveAccessibleName("t, 1.6 bits");
  await expect(app.action("u")).toHaveAccessibleName("u, 0.9 bits");
});

test("planned paths are drawn on the board", async ({ app, page }) => {
  await app.open("#/grid_world?seed=1&size=2&player=suggested");
  await expect(page.locator(".plan")).toHaveAttribute("d", "M0 0L0 100L100 100");
  await app.open("#/gpt_world?seed=1&board=easy_wall&player=shortest");
  await expect(page.locator(".plan")).toHaveAttribute("d", "M0 0L50 87L50 87L100 174");
  await app.open("#/gpt_world?seed=1&board=evil_notebook&player=greedy");
  await expect(page.locator(".detail")).toContainText("Walls will trap it");
});

test("Space hands a person's episode to the best policy", async ({ app }) => {
  await app.open("#/word_game?seed=4");
  await app.press("Space");
  await expect(app.field("Player")).toHaveValue("solver");
  await app.field("Speed").selectOption("30/s");
  await expect(app.total).toHaveText("1");
});
