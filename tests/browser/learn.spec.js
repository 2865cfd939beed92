import { readFileSync } from "node:fs";
import { expect, fixture, native, test } from "./support.js";

const episodes = async (page) => Number((await page.getByTestId("episode-count").textContent()).replaceAll(",", ""));

async function trainFlatOut(app, count = 3000) {
  await app.field("Speed").selectOption("flat out");
  await app.button("Train").click();
  await expect.poll(() => episodes(app.page)).toBeGreaterThan(count);
  await app.button("Pause").click();
}

test("value iteration goes sweep by sweep, and shows its sums", async ({ app, page }) => {
  await app.open("#/grid_world/learn?algorithm=value_iteration&gamma=0.9");
  await app.button("Step").click();
  await expect(page.getByTestId("working")).toContainText("1 · (1 + 0.9 · 0) = 1");
  await app.button("Step").click();
  await expect(page.getByTestId("working")).toContainText("1 · (-0.1 + 0.9 · 1) = 0.8");
  await expect(app.board.getByText("0.8", { exact: true })).toHaveCount(3);
  await app.field("Speed").selectOption("flat out");
  await app.button("Train").click();
  await expect(page.getByTestId("working")).toContainText("Converged");
  await expect(app.total).toHaveText("0.3");
  await app.field("γ, discount").fill("0.5");
  await expect(app.board.getByText("0.4", { exact: true })).toHaveCount(3);
});

test("a step shows its formula with the sliders' numbers, and GRPO its group", async ({ app, page }) => {
  await app.open("#/grid_world/learn");
  await app.field("α, learning rate").fill("0.5");
  await app.button("Step").click();
  await expect(page.getByTestId("working")).toContainText("0 + 0.5 · (-0.1 + 0.99 · 0 − 0) = -0.05");
  await app.field("Algorithm").selectOption("GRPO");
  await app.field("G, group size").fill("5");
  await app.button("Step").click();
  await expect(page.getByTestId("group").locator(".canvas")).toHaveCount(5);
  const advantages = await page
    .locator(".rollout")
    .evaluateAll((cards) => cards.map((card) => Number(card.dataset.advantage)));
  expect(advantages).toEqual(advantages.toSorted((one, other) => other - one));
  await expect(page.locator(".advantage").first()).toHaveText(`▲ +${advantages[0].toFixed(2)}`);
  await expect(page.getByTestId("shifts").getByRole("listitem")).toHaveText(Array(4).fill(/25\.0 → \d\d\.\d%/));
  await expect(page).toHaveURL(/algorithm=grpo&alpha=0.5&group_size=5$/);
});

test("each learner reaches the optimum, and earlier curves stay", async ({ app, page }) => {
  await app.open("#/grid_world/learn");
  for (const algorithm of ["Q-learning", "SARSA", "GRPO"]) {
    await app.field("Algorithm").selectOption(algorithm);
    await expect(page.getByTestId("episode-count")).toHaveText("0");
    await trainFlatOut(app);
    await expect(app.total).toHaveText("0.3");
  }
  await app.field("Curve").selectOption("Greedy return");
  await expect(page.getByTestId("runs").getByRole("listitem")).toHaveText([
    "Q-learning 0.3",
    /SARSA/,
    /GRPO/,
    "optimum 0.3",
  ]);
});

test("the page learns the same table as the command", async ({ app }, testInfo) => {
  for (const algorithm of ["sarsa", "grpo"]) {
    await app.open(`#/grid_world/learn?algorithm=${algorithm}&slip=0.3`);
    await app.field("Speed").selectOption(algorithm === "grpo" ? "60/s" : "3,000/s");
    await app.button("Train").click();
    await expect.poll(() => episodes(app.page)).toBeGreaterThan(20);
    await app.button("Pause").click();
    // The command stops only where an episode does.
    const paused = await app.page.waitForTimeout(300).then(() => episodes(app.page));
    while ((await episodes(app.page)) === paused) {
      const steps = await app.steps.textContent();
      await app.button("Step").click();
      await expect(app.steps).not.toHaveText(steps);
    }
    const saved = JSON.parse(await app.downloadFrom("Save it"));
    const path = testInfo.outputPath("agent.json");
    native([
      "train",
      "grid_world",
      "--algorithm",
      algorithm,
      "-n",
      `${saved.episodes}`,
      "-a",
      '{"slip":0.3}',
      "--save",
      path,
      "--json",
    ]);
    expect(saved).toEqual(JSON.parse(readFileSync(path, "utf8")));
  }
});

test("a slider acts on the run in progress", async ({ app, page }) => {
  await app.open("#/grid_world/learn?size=2");
  await app.field("Speed").selectOption("flat out");
  await app.button("Train").click();
  await expect(app.board.getByText("0.89", { exact: true })).toBeVisible();
  await app.field("γ, discount").fill("0.5");
  await expect(app.board.getByText("0.4", { exact: true })).toBeVisible();
  await expect(page.getByTestId("runs").getByText("Q-learning")).toHaveCount(1);
});

test("the agent plays its own hex board in Play and in Compare", async ({ app, page }) => {
  await app.open("#/gpt_world?seed=3");
  const { board } = await app.observation();
  await app.view("Learn");
  await trainFlatOut(app);
  await app.button("Play it").click();
  await app.reload();
  await expect(app.field("Player")).toHaveValue("learned");
  expect((await app.observation()).board).toBe(board);
  await app.field("Speed").selectOption("30/s");
  await app.button("Play").click();
  await expect(app.total).toHaveText("1.1");
  await app.view("Compare");
  await expect(page.getByTestId("verdicts")).toContainText("learned and shortest are level");
});

test("a saved agent goes on learning, and is refused by name in another world", async ({ app, page }) => {
  await app.open("#/grid_world/learn");
  await app.openFile(fixture("format-1/grid.agent.json"), "cliff.json");
  await expect(app.error).toContainText(
    "cliff.json cannot be opened: it was trained on another world, where size is 6 and not 5",
  );
  await app.button("Play it in its own world").click();
  await app.view("Learn");
  await app.button("Train").waitFor();
  await app.openFile(fixture("format-1/grid.agent.json"));
  await expect(page.getByTestId("episode-count")).toHaveText("2,000");
  await expect(app.total).toHaveText("-6");
  await app.button("Step").click();
  await expect(app.steps).toHaveText("18,331");
});

test("settings that diverge are reported, and never drawn as NaN", async ({ app, page }) => {
  await app.open("#/grid_world/learn?gamma=1&step_reward=0.1");
  await expect(app.error).toContainText("grow without limit");
  await app.open("#/grid_world/learn?alpha=2");
  await app.field("Speed").selectOption("flat out");
  await app.button("Train").click();
  await expect(app.error).toContainText("set alpha to 1 or less");
  expect(await page.getByRole("main").innerHTML()).not.toMatch(/NaN|\binf\b/);
  await app.field("α, learning rate").fill("0.5");
  await trainFlatOut(app);
  await expect(app.total).toHaveText("0.3");
});

test("format 1 links keep their set-up", async ({ app, page }) => {
  for (const { link, shows } of JSON.parse(fixture("format-1/views.json"))) {
    await app.open(link);
    await expect(page.getByRole("main")).toContainText(shows);
    expect(await app.hash()).toBe(link);
  }
});
