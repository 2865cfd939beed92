import { environments, expect, test } from "./support.js";

const ALONE = ["agent_player", "opponent_policy"];
/** The options that have no effect while the others are at their defaults. */
const HIDDEN_OPTIONS = {
  grid_world: ["pit_reward"],
  catch: ALONE,
  2048: ALONE,
  cliff_walking: [...ALONE, "script"],
  blackjack: [...ALONE, "game_params"],
  tic_tac_toe: ["game_params"],
};

for (const { id, title, schemas } of environments) {
  test(`${id} shows its fields, schemas, README and Python`, async ({ app, page }) => {
    await app.open(`#/${id}?seed=7`);
    const terms = async (tab) => (await app.tab(tab)).getByRole("term").allTextContents();
    expect(await terms("Observation")).toEqual(Object.keys(await app.observation()));
    expect(await terms("State")).toEqual(Object.keys(schemas.state.properties));
    const shown = await (await app.tab("Schemas")).locator("pre:visible").allTextContents();
    expect(shown.map(JSON.parse)).toEqual([schemas.action, schemas.observation, schemas.state, schemas.options]);
    await app.tab("Options");
    for (const name of Object.keys(schemas.options.properties)) {
      await expect(app.field(name)).toBeVisible({ visible: !HIDDEN_OPTIONS[id]?.includes(name) });
    }
    await expect((await app.tab("README")).getByRole("heading").first()).toHaveText(title);
    await expect(await app.tab("Python")).toContainText("env.reset(seed=7)");
    await app.tab("Raw JSON");
    await expect(page.getByTestId("result-json")).toBeVisible();
  });
}

test("the action form steps, and keeps a malformed guess for mending", async ({ app }) => {
  await app.open("#/word_game?seed=1&word=zebra");
  await app.field("guess").pressSequentially("ze");
  await app.button("Step").click();
  await expect(app.error).toContainText('exactly one letter, not "ze"');
  await expect(app.steps).toHaveText("0");
  await app.field("guess").press("End");
  await app.press("Backspace", "Enter");
  await expect(app.board).toContainText("z____");
  await expect(app.field("guess")).toHaveValue("");
  await expect(app.error).toHaveCount(0);

  await app.open("#/grid_world?seed=1");
  await app.field("action").fill("NORTH");
  await app.button("Step").click();
  await expect(app.error).toContainText(/UP.*"NORTH"/);
  await app.field("action").fill("RIGHT");
  await app.button("Step").click();
  expect(await app.hash()).toMatch(/actions=RIGHT$/);
});

test("there are four tabs, the log names a numbered action, and an option shows once it has an effect", async ({
  app,
  page,
}) => {
  await app.open("#/catch?seed=1&actions=2");
  await expect(page.getByRole("tab")).toHaveText(["Episode", "Observation", "Options", "Docs"]);
  await expect(page.getByRole("tabpanel")).toContainText("step(2: right)");
  await app.open("#/grid_world?seed=1");
  await app.tab("Options");
  await app.field("pits").pressSequentially("[1,1]");
  await expect(app.field("pit_reward")).toBeVisible();
  await app.field("desc").pressSequentially("SFG");
  await expect(app.field("desc")).toHaveValue("SFG");
  await expect(app.field("walls")).toBeHidden();
  await expect(app.field("pits")).toHaveValue("[1,1]");
});

test("Reset uses the seed field, and a bad seed keeps the episode", async ({ app }) => {
  await app.open("#/grid_world?seed=1&size=3&actions=DOWN");
  await app.field("Seed").fill("-5");
  await app.button("Reset").click();
  await expect(app.error).toContainText("seed must be a whole number");
  await expect(app.steps).toHaveText("1");
  await app.field("Seed").fill("42");
  await app.press("Enter");
  await expect(app.board).toBeFocused();
  await app.press("ArrowRight");
  expect(await app.hash()).toBe("#/grid_world?seed=42&size=3&actions=RIGHT");
});

test("the options form resets, and a refused one loses neither episode nor typing", async ({ app }) => {
  await app.open("#/grid_world?seed=1&actions=DOWN");
  await app.tab("Options");
  await app.field("size").fill("3");
  await app.field("slip").fill("1/4");
  await app.field("walls").fill("[0,1], [1,0]");
  await app.button("Apply and reset").click();
  await expect(app.error).toContainText("unreachable");
  await expect(app.steps).toHaveText("1");
  await app.tab("State");
  await app.tab("Options");
  await expect(app.field("size")).toHaveValue("3");
  await app.field("walls").fill("[[1,1]]");
  await app.press("Enter");
  expect(decodeURIComponent(await app.hash())).toBe("#/grid_world?seed=1&size=3&walls=[[1,1]]&slip=0.25");
  await app.button("Frozen lake").click();
  await expect(app.field("size")).toHaveValue("4");
  await app.button("Default").click();
  expect(await app.hash()).toBe("#/grid_world?seed=1");
});

test("a word list can be pasted as people write it", async ({ app, page }) => {
  await app.open("#/word_game?seed=1&player=solver");
  await app.tab("Options");
  await app.field("words").fill("Pear,\nplum; LIME\n\npear");
  await app.button("Apply and reset").click();
  await expect(page.getByLabel("Words that still fit").getByRole("listitem")).toHaveText(["pear", "plum", "lime"]);
});

test("hidden state stays behind Reveal, and hides again on Reset", async ({ app, page }) => {
  await app.open("#/word_game?seed=1&word=zebra&actions=e");
  for (const name of ["Episode", "Observation", "Options", "Raw JSON", "Python", "State"]) {
    await app.tab(name);
    expect(await page.content()).not.toContain("zebra");
  }
  await app.button("Reveal").click();
  await expect(page.getByRole("tabpanel")).toContainText('"zebra"');
  await expect(await app.tab("Python")).toContainText('env.reset(seed=1, word="zebra")');
  await app.button("Reset").click();
  await expect(page.locator("body")).not.toContainText("zebra");
});
