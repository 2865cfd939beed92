import { readFileSync } from "node:fs";
import { act, ATTEMPTS, choose } from "./lesson-attempts.js";
import { smallText } from "./measures.js";
import { test as testWithOwnHost } from "./own-host.js";
import { expect, expectOfPython, fixture, ROOT, SHORT_PHONE, test } from "./support.js";

const read = (name) => JSON.parse(readFileSync(`${ROOT}/static/lessons/${name}.json`, "utf8"));
const LESSONS = read("index").lessons;

/** The task and its choices, before anything is scrolled. */
async function expectTaskInView({ page }) {
  for (const part of await page.locator(".task > :not(.task-outcome)").all())
    await expect(part).toBeInViewport({ ratio: 0.9 });
}

async function expectLegibleFromAfar({ page, board }) {
  expect.soft(await page.evaluate(smallText)).toEqual([]);
  if (await board.count()) expect.soft((await board.boundingBox()).width).toBeGreaterThan(300);
  await expect(page.locator("html")).toHaveJSProperty("scrollWidth", 1280);
}

const PRESENTED = { mode: "present&", onArrival: expectTaskInView, whenDone: expectLegibleFromAfar };

/** No task may be done on arrival or by its wrong attempt, and each must be done by the right one. */
async function complete(app, id, { mode = "", onArrival, whenDone }) {
  const task = app.page.getByTestId("task");
  await app.open(`?${mode}lesson=${id}`);
  for (const [position, { title }] of read(id).steps.entries()) {
    await test.step(`${id}: ${title}`, async () => {
      const [wrong, right] = ATTEMPTS[id][position];
      if (position > 0) await app.button("Next").click();
      await expect(app.page.getByRole("heading", { name: title, exact: true })).toBeVisible();
      await onArrival?.(app);
      for (const attempt of [() => app.page.waitForTimeout(200), wrong]) {
        await attempt(app);
        await app.settled();
        await expect(task).not.toContainText("Done");
      }
      await right(app);
      await expectOfPython(task).toContainText("Done");
      await expect(task.getByRole("status")).toBeInViewport();
      await whenDone?.(app);
    });
  }
  await expect(app.button("Pause")).toHaveCount(0);
}

test.describe("on a short phone", () => {
  test.use(SHORT_PHONE);
  for (const id of LESSONS)
    test(`the lesson ${id} can be done`, ({ app }) => complete(app, id, { onArrival: expectTaskInView }));

  test("the card can be enlarged, shrunk to its task, and opens again when its task is done", async ({ app, page }) => {
    await app.open("?lesson=grpo");
    await app.button("Enlarge the lesson").click();
    await expect(app.button("Start the lesson over")).toBeInViewport();
    await app.button("Shrink the lesson").click();
    await app.button("Shrink the lesson").click();
    await expect(page.getByRole("heading", { name: "No table of values" })).toBeHidden();
    await expectTaskInView(app);
    await app.button("Step").click();
    await expect(page.getByTestId("task").getByText("Done")).toBeInViewport();
  });
});

test("on a projector, the lesson that needs a server can be done", ({ app }) => complete(app, "servers", PRESENTED));

testWithOwnHost("on a projector, all others can be done with the network off", async ({ app, page, context, host }) => {
  test.slow();
  await app.open("?lesson=");
  await app.button("Make available offline").click();
  await expectOfPython(page.getByTestId("offline")).toContainText("now work without a network");
  host.state = "down";
  await context.setOffline(true);
  for (const id of LESSONS.filter((id) => id !== "servers")) await complete(app, id, PRESENTED);
});

test("the diagram follows the episode, and Back and Forward move between steps", async ({ app, page }) => {
  await app.open("?lesson=loop");
  await expect(page.getByTestId("loop")).toContainText(/reset\(\).*x=0, y=0.*reward none/);
  await act("DOWN")(app);
  await expect(page.getByTestId("loop")).toContainText(/step\(DOWN\).*x=1, y=0.*reward -0.1.*done false/);
  await app.button("Next").click();
  await act("RIGHT RIGHT")(app);
  for (const [move, title, steps] of [
    ["goBack", "Be the agent", "1"],
    ["goForward", "Rewards add up", "2"],
  ]) {
    await page[move]();
    await expect(page.getByRole("heading", { name: title })).toBeVisible();
    await expect(app.steps).toHaveText(steps);
  }
});

test("a teacher's mistakes are named, and close no more than they must", async ({ app, page }) => {
  const lesson = page.getByRole("complementary", { name: "Lesson" });
  const step = { title: "Powers", text: ["2**3 is 8, and 3**2 is 9."], task: "Do.", check: { done: "yes" } };
  const mine = JSON.stringify({ format: 1, title: "Mine", steps: [step] }, null, 2);
  await page.route("**/lessons/mine.json", (route) => route.fulfill({ body: mine }));
  await page.route("**/lessons/index.json", (route) =>
    route.fulfill({ json: { format: 1, lessons: ["my lesson", "mine"] } }),
  );
  await app.open("?lesson=");
  await page.getByRole("button", { name: /my lesson/ }).click();
  await expect(app.error).toContainText("lessons/index.json: line 1: a lesson's name has only letters");
  await app.button("All lessons").click();
  await page.getByRole("button", { name: /Mine/ }).click();
  await expect(lesson).toContainText(step.text[0]);
  await expect(app.error).toContainText("step 1, line 12: the check can never hold");

  await page.route("**/lessons/index.json", (route) => route.fulfill({ body: "{" }));
  await app.open("?lesson=loop");
  await expect(lesson).toContainText("Be the agent");
});

test("progress and the episode survive a reload, and the address follows", async ({ app, page }) => {
  await app.open();
  await app.button("Take the lessons").click();
  await expect(page.locator(".lesson-list li")).toHaveCount(LESSONS.length);
  await page.getByRole("button", { name: /The loop/ }).click();
  await ATTEMPTS.loop[0][1](app);
  await app.button("Next").click();
  await app.action("RIGHT").click();
  await expect(page).toHaveURL(/\?lesson=loop&step=2#.*actions=RIGHT$/);
  await app.reload();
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
  await choose("a")(app);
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
  await app.press("Tab", "x");
  await expect(app.policy).toHaveAttribute("text", /^ {4}x/);
  await app.press("Backspace", "Shift+Tab", "Escape");
  await tabTo(page.getByRole("link", { name: "Compare" }), "Shift+Tab");
  await app.press("Enter");
  await use(page.getByRole("checkbox", { name: "Your code" }), "Space");
  await expect(page.getByRole("columnheader", { name: "your_code" })).toBeVisible();
});
