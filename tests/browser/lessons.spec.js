// Two lessons that use every kind of control, done as a student would do them. src/ui/tests/lessons.rs does all six.
import { expect, fixture, test } from "./support.js";

const pick = (text) => (app) => app.page.getByTestId("task").getByRole("button", { name: text, exact: true }).click();
const keys =
  (...names) =>
  async (app) => {
    await app.board.focus();
    await app.press(...names.flatMap(([name, count]) => Array(count).fill(name)));
  };
const click = (name) => (app) => app.button(name).click();
async function train(app) {
  await app.field("Speed").selectOption("flat out");
  await app.button("Train").click();
}

const SOLUTIONS = {
  loop: [
    keys(["ArrowDown", 4], ["ArrowRight", 4]),
    keys(["ArrowRight", 3], ["ArrowDown", 3], ["ArrowLeft", 3]),
    async (app) => {
      await app.field("Player").selectOption("solver");
      await app.field("Speed").selectOption("30/s");
      await app.button("Play").click();
    },
    async (app) => {
      await app.field("Player").selectOption("Your code");
      // Python is asked for one move at a time, which takes minutes for 1,000 episodes on a busy machine.
      await app.button("JavaScript").click();
      const editor = app.policy;
      await expect(editor).toHaveValue(/function policy/);
      await editor.fill((await editor.inputValue()).replace("aeiou", "eranotlicbhpy"));
      await app.view("Compare");
      await app.button("1k").click();
      await app.page.getByRole("checkbox", { name: "Your code" }).check();
    },
  ],
  grpo: [click("Step"), pick("The least bad become more likely"), train, pick("Starting with an easier task")],
};

for (const [id, solutions] of Object.entries(SOLUTIONS)) {
  test(`the lesson ${id} can be done, and no task is done by itself`, async ({ app, page }) => {
    await app.open(`?lesson=${id}`);
    for (const [position, solve] of solutions.entries()) {
      if (position > 0) await app.button("Next").click();
      await expect(
        page.locator("main.play, .learn [data-testid=optimum], [data-testid=results]").first(),
      ).toBeVisible();
      await page.waitForTimeout(300);
      await expect(page.getByTestId("task")).not.toContainText("Done");
      await solve(app);
      await expect(page.getByTestId("task"), `step ${position + 1}`).toContainText("Done");
    }
    await expect(app.button("Next")).toHaveCount(0);
    await expect(app.button("Pause")).toHaveCount(0);
  });
}

test("progress and the episode survive a reload, and the address follows", async ({ app, page }) => {
  await app.open();
  await app.button("Take the lessons").click();
  await expect(page.locator(".lesson-list li")).toHaveCount(6);
  await page.getByRole("button", { name: /The loop/ }).click();
  await SOLUTIONS.loop[0](app);
  await app.button("Next").click();
  await app.action("RIGHT").click();
  await expect(page).toHaveURL(/\?lesson=loop#.*actions=RIGHT$/);
  await page.reload();
  await expect(page.getByRole("heading", { name: "Rewards add up" })).toBeVisible();
  await expect(app.steps).toHaveText("1");
  await app.button("All lessons").click();
  await expect(page.getByRole("button", { name: /The loop/ })).toContainText("1/4");
  await app.button("Close the lessons").click();
  await expect(page).toHaveURL(/index\.html#/);
});

test("a teacher's lesson of format 1 opens with its stored progress, and a broken one says why", async ({
  app,
  page,
}) => {
  const { stored, lesson } = JSON.parse(fixture("format-1/lesson.json"));
  await page.addInitScript((stored) => Object.assign(localStorage, stored), stored);
  const saved = Buffer.from(`\ufeff${JSON.stringify(lesson, null, 2).replaceAll("\n", "\r\n")}`, "utf16le");
  await page.route("**/lessons/mine.json", (route) => route.fulfill({ body: saved }));
  await app.open("?lesson=mine");
  await expect(page.getByRole("complementary", { name: "Lesson" })).toContainText(
    /Mine <i>.*Some bold, code and <script>\./s,
  );
  await app.action("DOWN").click();
  await expect(page.getByTestId("task")).toContainText("Well done.");
  await app.button("Start the lesson over").click();
  await pick("a")(app);
  await expect(page.getByTestId("task")).toContainText("Not that one");

  await page.route("**/lessons/broken.json", (route) => route.fulfill({ body: '{"format": 1, "title": "T",}' }));
  for (const [name, cause] of Object.entries({ broken: "not valid JSON", absent: "404", "../index": "only letters" })) {
    await app.open(`?lesson=${name}`);
    await expect(app.error).toContainText(cause);
  }
});

test("a lesson, your code and Compare need only the keyboard", async ({ app, page }) => {
  async function tabTo(target, key = "Tab") {
    await target.waitFor();
    for (let presses = 0; !(await target.evaluate((part) => part === document.activeElement)); presses++) {
      expect(presses).toBeLessThan(90);
      await app.press(key);
    }
  }
  const use = async (target, key = "Enter") => (await tabTo(target), app.press(key));
  await app.open();
  await use(app.button("Take the lessons"));
  await use(page.getByRole("button", { name: /The loop/ }));
  await expect(page.getByRole("heading", { name: "Be the agent" })).toBeFocused();
  await app.board.waitFor();
  await app.press(...Array(4).fill(["ArrowDown", "ArrowRight"]).flat());
  await expect(page.getByTestId("task")).toContainText("Done");
  await use(app.field("Player"), "y");
  await tabTo(app.policy);
  await use(page.getByRole("link", { name: "Compare" }));
  await use(page.getByRole("checkbox", { name: "Your code" }), "Space");
  await expect(page.getByRole("columnheader", { name: "your_code" })).toBeVisible();
});
