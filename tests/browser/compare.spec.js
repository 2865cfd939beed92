import { environments, expect, finished, fixture, native, readTable, test } from "./support.js";

const row = (page, name) => page.getByRole("row", { name }).getByRole("cell");

test("the page's figures equal the command's, to the last digit", async ({ app, page }) => {
  for (const { id, title } of environments) {
    await app.open(`#/${id}/compare?seed=7&episodes=100`);
    await expect(page.getByRole("heading", { level: 1 })).toContainText(title);
    await finished(page);
    const exported = Object.values(readTable(await app.downloadFrom("CSV"))).map((own) =>
      ["success_rate", "mean_return", "mean_return_low", "mean_steps"].map((name) => own[name]),
    );
    const { policies } = native(["eval", id, "--seed", "7", "-n", "100", "--json"]);
    expect(exported, id).toEqual(
      policies.map((own) => [own.success_rate, own.mean_return, own.mean_return_interval[0], own.mean_steps]),
    );
  }
});

test("the set-up lives in the link", async ({ app, page }) => {
  await app.open("#/word_game?seed=5&max_attempts=15");
  await app.view("Compare");
  await page.getByRole("checkbox", { name: "solver" }).uncheck();
  await app.button("1k").click();
  await app.button("Next seed").click();
  await expect(page).toHaveURL(/compare\?seed=1&policies=random,frequency&episodes=1000&max_attempts=15$/);
  await finished(page);
  const before = await page.getByTestId("results").textContent();
  await app.reload();
  await finished(page);
  await expect(page.getByTestId("results")).toHaveText(before);
  await expect(page.getByTestId("verdicts")).toContainText("frequency beats random by more than noise");
});

test("it shows how often 100 episodes find no win", async ({ app, page }) => {
  await app.open("#/word_game/compare?policies=random&episodes=100");
  await app.button("Play 100,000").click();
  await finished(page);
  await expect(page.getByTestId("hundreds")).toContainText(/random won nothing in [5-9](\.\d)?% of them/);
});

test("results stream in, and Cancel ends the worker and keeps them", async ({ app, page }) => {
  await app.open("#/grid_world/compare?episodes=1000000&size=20&max_steps=100000");
  await expect(row(page, "mean steps").last()).toHaveText("38");
  await app.button("Cancel").click();
  await expect(page.getByTestId("progress")).toContainText(/Cancelled after [\d,]+ of 1,000,000/);
  await expect.poll(() => page.workers().length).toBe(0);
  await expect(row(page, "mean steps").last()).toHaveText("38");
});

test("after a slow frame, the last run's figures are not taken for the next run's", async ({ app, page }) => {
  await app.open("#/grid_world/compare?policies=random");
  await finished(page);
  await app.button("Next seed").evaluate((nextSeed) => {
    const { now } = Date;
    const { setTimeout, Worker } = window;
    const held = [];
    // Every frame seems slow, and whatever the page leaves to a timer has to wait.
    let skew = 0;
    Date.now = () => now() + (skew += 20);
    window.setTimeout = (work, ms) => (ms ? setTimeout(work, ms) : held.push(work));
    // The visitor changes the set-up just before the first worker's last reply.
    window.Worker = class extends Worker {
      constructor(...args) {
        super(...args);
        window.Worker = Worker;
        this.addEventListener("message", ({ data }) => {
          if (JSON.parse(data).Progress.report.counts[0].scored < 1000) return;
          nextSeed.click();
          Object.assign(window, { setTimeout });
          Date.now = now;
          for (const work of held.splice(0)) setTimeout(work);
        });
      }
    };
  });
  await app.button("1k").click();
  await expect(page).toHaveURL(/seed=1&/);
  await finished(page);
  const { mean_steps } = native(["eval", "grid_world", "--policy", "random", "--seed", "1", "-n", "1000", "--json"]);
  expect(readTable(await app.downloadFrom("CSV")).random.mean_steps).toBe(mean_steps);
});

test("one click opens an episode in Play, and Back returns to the results", async ({ app, page }) => {
  await app.open("#/gpt_world/compare?episodes=500");
  await finished(page);
  const { min_return } = native(["eval", "gpt_world", "--policy", "random", "-n", "500", "--json"]);
  await app.button("Open the worst episode of random").click();
  await expect(app.total).toHaveText(String(min_return));
  await page.goBack();
  await app.button("Open the failed episode of greedy").click();
  await expect(app.steps).toHaveText("128");
  await expect(app.field("Player")).toHaveValue("greedy");
});

test("exported records open in the page, and a cut export says so", async ({ app, page }) => {
  await app.open("#/word_game/compare?policies=random,solver&episodes=6000");
  await finished(page);
  const records = await app.downloadFrom("Records");
  await expect(page.getByText("Exported the first 10,000 of 12,000 records")).toBeVisible();
  await app.openFile(records, "records.jsonl");
  await app.button("Next record").click();
  await expect(app.total).toHaveText("1");
});

test("the episode in Play waits while Compare is in view", async ({ app }) => {
  await app.open("#/grid_world?seed=3&actions=DOWN,DOWN");
  await app.view("Compare");
  await app.button("Run").waitFor();
  await app.press("ArrowDown");
  await app.view("Play");
  expect(await app.hash()).toBe("#/grid_world?seed=3&actions=DOWN,DOWN");
});

test("an agent's file enters Compare, until the world changes", async ({ app, page }) => {
  await app.open("#/grid_world/compare");
  await app.button("Cliff").click();
  await app.openFile(fixture("format-1/grid.agent.json"));
  await expect(page.getByRole("columnheader", { name: "learned" })).toBeVisible();
  await expect(row(page, "mean return").last()).toContainText("-6");
  await app.button("Maze").click();
  await expect(page.getByText("The learned agent was taken out")).toBeVisible();
  await expect(page.getByRole("checkbox", { name: "learned" })).toHaveCount(0);
});

test("a bad set-up is named, and the view still works", async ({ app, page }) => {
  for (const [query, cause] of [
    ["episodes=5", "from 100 to 1,000,000"],
    ["policies=random,<b>", 'unknown policy "<b>"'],
    ["lives=3", 'unknown parameter "lives"'],
  ]) {
    await app.open(`#/word_game/compare?${query}`);
    await expect(app.error).toContainText(cause);
    await finished(page);
  }
  await app.press("Escape");
  await app.field("Episodes").fill("2000000");
  await app.press("Enter");
  await expect(app.error).toContainText('not "2000000"');
  await app.button("1k").click();
  await app.field("max_attempts").fill("0");
  await app.press("Enter");
  await expect(app.error).toContainText("max_attempts must be");
  await app.button("Undo it").click();
  await expect(app.error).toHaveCount(0);
});

test("the page says so when the full build or its worker cannot be fetched", async ({ page, context }) => {
  await context.route("**/worker.js*", (route) => route.fulfill({ status: 404 }));
  await page.goto("index.html#/grid_world/compare");
  await expect(page.getByTestId("error")).toContainText("could not be fetched");
  await context.route("**/playground-full_bg.wasm*", (route) => route.abort());
  await page.reload();
  await expect(page.getByTestId("error")).toContainText("This view could not load");
  await page.getByRole("link", { name: "Play", exact: true }).click();
  await expect(page.getByTestId("step-count")).toHaveText("0");
});
