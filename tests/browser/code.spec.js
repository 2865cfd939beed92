// A policy written in the page.
import { environments, expect, finished, fixture, native, test } from "./support.js";

async function pickModel(app, link, code) {
  await app.open(link);
  await app.field("Player").selectOption("Your code");
  await app.field("Speed").selectOption("30/s");
  if (code) await app.writePolicy(code);
}
async function enter(app, link, code) {
  await app.open(link);
  await app.page.getByRole("checkbox", { name: "Your code" }).check();
  if (code) {
    await app.writePolicy(code);
    await app.button("Run").click();
  }
}

test("every environment's example plays 100 episodes", async ({ app, page }) => {
  for (const { id } of environments) {
    await page.goto("about:blank");
    const limit = id === "gpt_world" ? "" : "&max_steps=40";
    await enter(app, `#/${id}/compare?policies=random&episodes=100${limit}`);
    await expect(page.getByRole("columnheader", { name: "your_code" }), id).toBeVisible();
    await finished(page);
  }
});

test("code that does what a policy does scores the same, and its episodes replay", async ({ app, page }) => {
  const code = `let tried = 0;\nconst policy = () => "etaoinshrdlcumwfgypbvkjxqz"[tried++];`;
  await enter(app, "#/word_game/compare?policies=frequency&episodes=120&seed=3", code);
  await expect(page.getByTestId("verdicts")).toContainText("They earned the same in every episode");
  await finished(page);
  const lines = (await app.downloadFrom("Records")).trim().split("\n").map(JSON.parse);
  expect(lines.length).toBe(240);
  expect(lines[239]).toEqual({ ...lines[238], policy: "your_code" });
  await app.button("Open the best episode of your_code").click();
  await expect(app.total).toHaveText("1");
  const { best_episode } = native(["eval", "word_game", "--policy", "frequency", "-n", "120", "--seed", "3", "--json"]);
  expect(await app.hash()).toContain(`seed=${3e9 + best_episode}&`);
  expect(await app.hash()).not.toContain("tried");
});

test("a stored draft of format 1 opens, and its seed keeps its episode", async ({ app, page }) => {
  const { stored, link, actions } = JSON.parse(fixture("format-1/policy.json"));
  // The script also runs in the sandbox's frame, which has no storage.
  await page.addInitScript((stored) => window === top && Object.assign(localStorage, stored), stored);
  await pickModel(app, link);
  for (let round = 0; round < 2; round++) {
    await app.button("Reset").click();
    await app.button("Play").click();
    await expect(page.getByTestId("done")).toHaveText("true");
    await expect.poll(app.hash).toMatch(new RegExp(`actions=${actions}$`));
  }
});

test("each fault gives a message, with its line, and a page that still works", async ({ app, page }) => {
  await pickModel(app, "#/grid_world?seed=1");
  for (const [code, message] of [
    ["function policy() {\n  return nothing.here;\n}", "line 2: ReferenceError: nothing is not defined"],
    ["\n\nfunction policy() { return 1 +* 2 }\n\n", "line 3: SyntaxError"],
    ["function policy() {\n  return 1;", "line 2: SyntaxError: a bracket or quote is not closed"],
    ["function policy() {\n\n  JSON.parse('{');\n}", "line 3: SyntaxError"],
    ["function policy() { return policy(); }", "line 1: RangeError"],
    ["function policy() { throw '<b>mine</b>'; }", "<b>mine</b>"],
    ["function policy() { throw '\\ud800'; }", "Your code stopped"],
    ["function choose() {}", "no function called policy"],
    ["async function policy() { return 'UP'; }", "cannot be async"],
    ["function policy() {}", "returned nothing"],
    ["function policy() { return 'north'; }", 'it returned "north", which was refused'],
    ["function policy() { for (;;) self.postMessage?.(''); }", "endless loop"],
  ]) {
    await app.writePolicy(code);
    await app.button("Play").click();
    await expect(app.error).toContainText(message);
    await expect(app.button("Play")).toBeVisible();
  }
  await expect.poll(() => page.workers().length).toBe(0);
  await app.writePolicy("function policy(seen) { console.log('at', seen.x, [1]); return seen.suggested_action; }");
  await app.button("Play").click();
  await expect(app.total).toHaveText("0.3");
  await expect(app.field("It printed")).toHaveText("at 4 [1]");
  await expect(app.error).toHaveCount(0);
});

test("in Compare, a refused action wastes a turn and a fault stops the code", async ({ app, page }) => {
  await enter(app, "#/tic_tac_toe/compare?episodes=100", "const policy = () => 4;");
  await expect(page.getByTestId("notes")).toContainText("episode 0, step 2: it returned 4, which was refused");
  await app.writePolicy("while (true) {}");
  await app.button("Run").click();
  await expect(app.error).toContainText("endless loop");
  await page.getByRole("checkbox", { name: "Your code" }).uncheck();
  await finished(page);
});

test("the draft survives a reload and the example, and downloads", async ({ app }) => {
  const code = "const policy = () => 'stay'; // naïve";
  await pickModel(app, "#/catch?seed=1", code);
  await app.reload();
  await expect(app.field("Player")).toHaveValue("You");
  await app.field("Player").selectOption("Your code");
  expect(await app.downloadFrom("Save")).toBe(code);
  await app.button("Example").click();
  await expect(app.policy).toHaveAttribute("text", /catch every ball/);
  await app.button("Undo").click();
  await expect(app.policy).toHaveAttribute("text", code);
  await app.button("One step forward").click();
  await expect.poll(app.hash).toMatch(/actions=1$/);
});
