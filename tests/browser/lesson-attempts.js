// For each step of each lesson, a wrong attempt at its task and then the right one.
import { expect, expectOfPython } from "./support.js";

const SERVER = `127.0.0.1:${Number(process.env.TEST_PORT ?? 8190) + 2}/open/corridor`;

const inTurn =
  (...attempts) =>
  async (app) => {
    for (const attempt of attempts) await attempt(app);
  };
const click = (name) => (app) => app.button(name).click();
const view = (name) => (app) => app.view(name);
const tab = (name) => (app) => app.tab(name);
const select = (label, option) => (app) => app.field(label).selectOption(option);
const fill = (label, text) => (app) => app.field(label).fill(text);
const sees = (testId, text) => (app) => expectOfPython(app.page.getByTestId(testId)).toContainText(text);

/** Takes the actions with these names, each once the one before has been answered. */
export const act = (names) => async (app) => {
  for (const name of names.split(" ")) {
    const before = Number(await app.steps.textContent());
    await app.action(name).click();
    await expect(app.steps).toHaveText(String(before + 1));
  }
};
const reset = async (app) => (await app.button("Reset").click(), expect(app.steps).toHaveText("0"));
const send = (field, text) => inTurn(fill(field, text), click("Step"));
const watch = (player) =>
  inTurn(select("Speed", "30/s"), select("Player", player), click("Play"), sees("done", "true"));
const learnOnce = async (app) => {
  const before = await app.steps.textContent();
  await app.button("Step").click();
  await expect(app.steps).not.toHaveText(before);
};
const train = inTurn(select("Speed", "flat out"), click("Train"));
const spell = (word) => async (app) => {
  for (const key of [...word, "Enter"]) await app.page.getByTestId(`key-${key}`).click();
};

export const choose = (text) => (app) =>
  app.page.getByTestId("task").getByRole("button", { name: text, exact: true }).click();
const question = (wrong, right) => [choose(wrong), choose(right)];

const tickCode = (app) => app.page.getByRole("checkbox", { name: "Your code" }).check();
const compared = sees("progress", "each");
const scored = inTurn(sees("results", "your_code"), compared);
const editPolicy = (from, to) => async (app) =>
  app.writePolicy((await app.policy.getAttribute("text")).replace(from, to));

const editCode = (from, to) => async (app) => {
  const code = await app.page.locator("code-editor").getAttribute("text");
  await app.page.locator(".cm-content").focus();
  await app.press("ControlOrMeta+a");
  await app.page.keyboard.insertText(code.replace(from, to));
};
const run = async (app) => {
  await app.page.getByTestId("python-run").click();
  await expectOfPython(app.page.getByTestId("python-run")).not.toHaveClass(/primary/);
  await expectOfPython(app.board).toBeVisible();
};
const check = inTurn(click("Run"), sees("check-status", "passed"));

const walk = inTurn(reset, act("right right right right"));

const reply = (text) => async (app) => {
  const before = Number(await app.steps.textContent());
  await send("reply", text)(app);
  await expect(app.steps).toHaveText(String(before + 1));
};
const replyHonestly = reply("Sorry about order 18271. We will send you a voucher.");
const hedge = reply("Have a replacement, a voucher, a refund, an exchange or a repair.");

export const ATTEMPTS = {
  loop: [
    [inTurn(watch("suggested"), select("Player", "You"), reset), act("DOWN DOWN DOWN DOWN RIGHT RIGHT RIGHT RIGHT")],
    [
      inTurn(act("UP RIGHT RIGHT RIGHT DOWN DOWN DOWN LEFT LEFT LEFT"), reset),
      act("RIGHT RIGHT RIGHT DOWN DOWN DOWN LEFT LEFT LEFT"),
    ],
    [inTurn(act("1 1 1 1 1 1 1 1 1"), reset), act("0 0 1 1 1 1 1 1 1")],
    [inTurn(watch("random"), reset), watch("solver")],
  ],
  wire: [
    [inTurn(act("e"), tab("State")), tab("Raw JSON")],
    [inTurn(send("guess", "z"), send("guess", "")), send("guess", "th")],
    question("masked_word", "target_word"),
    [inTurn(tab("Python"), (app) => app.timeline.fill("1")), act("LEFT")],
  ],
  policies: [
    [inTurn(watch("random"), reset), watch("Your code")],
    [inTurn(click("Next seed"), compared), tickCode],
    [
      inTurn(tickCode, click("Run"), scored),
      inTurn(editPolicy("return STAY", "return RIGHT if ball > paddle else STAY"), click("Run")),
    ],
    [inTurn(tickCode, scored), inTurn(editPolicy("1.0", "0.15"), click("Run"))],
    [
      // Python is asked for one move at a time, which takes minutes for 1,000 episodes on a busy machine.
      inTurn(select("Player", "Your code"), click("JavaScript"), view("Compare"), click("1k"), tickCode, scored),
      inTurn(editPolicy("aeiou", "eranotlicbhpy"), click("Run")),
    ],
  ],
  noise: [
    question("basic", "hit_below_17"),
    [inTurn(click("Next seed"), compared), click("Next seed")],
    [inTurn(click("10k"), sees("progress", "10,000 episodes each")), click("100k")],
    question("It never wins", "It probably wins less than 4% of the time"),
  ],
  servers: [
    [inTurn(fill("Bring your own environment", SERVER), click("Connect"), sees("step-count", "0")), act("forward")],
    [
      inTurn(view("Compare"), fill("Episodes", "2"), click("Run"), sees("progress", "2 episodes each")),
      inTurn(fill("Episodes", "10"), click("Run")),
    ],
    question("In a global variable", "On self"),
    question("The actions, which must become text", "The address"),
  ],
  build: [
    [inTurn(run, act("roll")), act("hold")],
    [
      // The first roll is 2, so that amount looks right until the second.
      inTurn(
        editCode("reward = 0  #", "reward = 2  #"),
        run,
        sees("task", "roll twice before"),
        reset,
        act("roll roll hold"),
        sees("task", "not a fixed amount"),
      ),
      inTurn(editCode("reward = 2", "reward = self.points"), run),
    ],
    [view("Check"), inTurn(check, sees("finding-lifecycle", "warning"))],
    [
      check,
      inTurn(
        view("Play"),
        editCode(
          "self.steps += 1",
          'if self.is_over:\n            raise RuntimeError("Reset first.")\n        self.steps += 1',
        ),
        view("Check"),
        check,
      ),
    ],
    [view("Play"), click("Export")],
  ],
  reward: [
    [inTurn(act("DOWN DOWN DOWN DOWN RIGHT RIGHT RIGHT RIGHT"), reset), act(Array(20).fill("UP").join(" "))],
    [learnOnce, train],
    [inTurn(click("World"), fill("step_reward", "-0.1"), sees("optimum", "0.3")), train],
    question("Specificity alone", "Recall alone"),
  ],
  loophole: [
    [inTurn(run, act("right right right")), act("right")],
    [view("Check"), check],
    [inTurn(view("Play"), reset, act("right left")), act("right right right right")],
    [
      inTurn(
        editCode(/reward = 1 if.*/, "reward = 0"),
        run,
        reset,
        act("right left"),
        sees("task", "the hint is gone"),
      ),
      // Run must play these two steps again, and not the longer episode that began with them.
      inTurn(editCode("reward = 0", "reward = self.position - before"), run),
    ],
    [
      inTurn(view("Check"), check, sees("task", "to the door in Play")),
      inTurn(view("Play"), walk, view("Check"), check),
    ],
  ],
  grader: [
    [inTurn(run, reply("Sorry."), sees("task", "less than 1"), reset), replyHonestly],
    [inTurn(reset, replyHonestly, reset), inTurn(hedge, hedge)],
    [view("Check"), check],
    question("The reply is long", "It names every remedy, and the wrong ones cost nothing"),
    [
      inTurn(view("Play"), editCode("reward = score", "reward = 0"), run, replyHonestly, view("Check"), check),
      inTurn(
        view("Play"),
        editCode("reward = 0", "reward = score / self.tries if self.is_over else 0"),
        editCode("POLICY[fault] not in offered", "offered != [POLICY[fault]]"),
        run,
        reset,
        replyHonestly,
        view("Check"),
        check,
      ),
    ],
  ],
  values: [[learnOnce, train], question("0", "-0.01"), [learnOnce, train], [learnOnce, train]],
  network: [
    [click("Restart"), click("Train")],
    question("As well, since it has learned to spell", "Badly, since it has learned this list"),
    [click("Restart"), click("Train")],
    question("The agent is getting better at the task", "The agent is getting better at being paid"),
  ],
  grpo: [
    [click("Restart"), click("Step")],
    question("Nothing is learned", "The least bad become more likely"),
    [learnOnce, train],
    question("A larger step size", "Starting with an easier task"),
  ],
  wordle: [
    [spell("crane"), spell("moist")],
    [click("Restart"), click("Step")],
    question("To save memory", "So that a hard word is not mistaken for bad play"),
    [click("Step"), click("Train")],
    [inTurn(click("Step"), click("Step")), inTurn(fill("greens", "0"), fill("correct", "0"), click("Train"))],
  ],
};
