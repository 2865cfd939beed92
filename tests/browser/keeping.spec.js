// What only a browser can show of keeping people's work: its history, its stores, its tabs and its focus.
import { expect, expectAccessible, PANEL_PARTS, fixture, test } from "./support.js";

const LINK = "#/grid_world?seed=1&at=1&actions=DOWN,DOWN,RIGHT,RIGHT";
const words = (count) =>
  Array.from({ length: count }, (_, n) => `${n}`.padStart(6, "0").replace(/\d/g, (digit) => "abcdefghij"[digit]));

test("branches outlast a reload, in the log and in the history", async ({ app, page }) => {
  await app.open(LINK);
  await app.press("ArrowRight", ",", "ArrowUp");
  await expect(page).toHaveURL(/actions=DOWN,UP$/);
  await app.reload();
  await expect(app.button("Switch")).toHaveCount(2);
  await page.goBack();
  await expect(page).toHaveURL(/actions=DOWN,RIGHT$/);
  await page.goBack();
  expect(await app.hash()).toBe(LINK);
  await app.button("New seed").click();
  await page.getByText("Earlier episodes (3)").click();
  await app.button("Return").last().click();
  await expect(app.steps).toHaveText("4");
});

test("Switch goes back and forth between two branches", async ({ app, page }) => {
  await app.open("#/word_game?seed=7&actions=c,i,p&at=1");
  await app.press("z");
  for (const actions of ["c,i,p", "c,z", "c,i,p", "c,z"]) {
    await app.button("Switch").click();
    await expect(page).toHaveURL(new RegExp(`actions=${actions}$`));
  }
});

test("saved work is renamed, downloaded, deleted and brought back", async ({ app, page }) => {
  await app.open("#/catch?seed=1");
  await app.field("Player").selectOption("Your code");
  await app.writePolicy("// mine");
  await app.button("Saved").click();
  await app.button("Rename").click();
  await app.field("Name").fill("<b>Best</b>");
  await app.press("Enter");
  await expectAccessible(page);
  await app.button("Delete").dblclick();
  await expect(page.getByTestId("work")).toContainText("Deleted");
  await app.button("Undo").click();
  expect(await app.downloadFrom("Download")).toBe("// mine");
  await app.reload();
  await expect(page.getByTestId("work")).toContainText(/<b>Best<\/b>Catch · 1 line · .*20\d\d/);
  await page.getByTestId("work").getByRole("button", { name: "Open" }).click();
  await expect(app.policy).toHaveAttribute("text", "// mine");
});

test("with the storage full, the page says so, asks before leaving, and saves once there is room", async ({
  app,
  page,
  context,
  baseURL,
}) => {
  const browser = await context.newCDPSession(page);
  const setRoom = (quotaSize) =>
    browser.send("Storage.overrideQuotaForOrigin", { origin: new URL(baseURL).origin, quotaSize });
  await setRoom(1);
  await app.open("#/catch?seed=1");
  await app.field("Player").selectOption("Your code");
  await app.writePolicy("// mine");
  await expect(page.getByTestId("unsaved")).toContainText("storage is full");
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await page.evaluate(() => void setTimeout(() => location.reload()));
  await asked;
  await setRoom(undefined);
  await expect(page.getByTestId("unsaved")).toBeHidden();
  await app.reload();
  await app.field("Player").selectOption("Your code");
  await expect(app.policy).toHaveAttribute("text", "// mine");
});

test("Space after a click never presses that button again", async ({ app, page }) => {
  await app.open("#/grid_world?seed=1");
  await app.action("RIGHT").click();
  await app.press("Space");
  expect(await app.hash()).toBe("#/grid_world?seed=1&actions=RIGHT");
  await app.button("One step back").click();
  await app.press("Space");
  await expect(app.steps).toHaveText("1");
  await app.action("DOWN").focus();
  await page.keyboard.press("Space");
  await expect(app.steps, "a button that was reached by keyboard is still pressed").toHaveText("2");
});

test("a long list outlasts a reload, is shared as a file, and is hidden from whoever opens that", async ({
  app,
  page,
}) => {
  await app.open("#/word_game/edit");
  await app.openFile(words(20_000).join("\n"), "long.txt");
  await expect(page.getByTestId("list-reading")).toContainText("20,000 in play");
  await app.field("Your list").press("Control+End");
  await app.press("Enter", "z");
  await expect(page.getByText("Not applied yet")).toBeVisible();
  await app.view("Compare");
  await expect(page.getByTestId("interval-scope")).toContainText("20,001 words");
  await app.reload();
  await expect(page.getByTestId("interval-scope")).toContainText("20,001 words");
  await app.button("Share").click();
  await expect(page.getByText("This is too long for a link")).toBeVisible();
  await app.openFile(await app.downloadFrom("Download the file"));
  await app.view("Edit");
  await app.reload();
  await expect(page.getByTestId("list-reading")).toHaveText("20,001 in play");
  await expect(page.locator("body")).not.toContainText("aaaaab");
});

test("no view or tab shows a teacher's list until it is asked for", async ({ app, page }) => {
  const isShown = () =>
    page.evaluate(() =>
      [document.body.innerText, ...[...document.querySelectorAll("input, textarea")].map((field) => field.value)]
        .join()
        .includes("quokka"),
    );
  await app.open("#/word_game?seed=1&words=quokka,wombat");
  for (const name of PANEL_PARTS) {
    await app.tab(name);
    expect(await isShown(), name).toBe(false);
  }
  for (const view of ["Compare", "Edit"]) {
    await app.view(view);
    await app.button("Show it").waitFor();
    expect(await isShown(), view).toBe(false);
  }
  await app.button("Show it").click();
  await expect.poll(isShown).toBe(true);
});

test("a training run outlasts a reload", async ({ app }) => {
  await app.open("#/grid_world/learn");
  for (let step = 0; step < 3; step++) await app.button("Step").click();
  await expect(app.steps).toHaveText("3");
  await app.reload();
  await expect(app.steps).toHaveText("3");
});

test("two tabs each keep their draft, and a saved one opens again", async ({ app, page, context }) => {
  const other = await context.newPage();
  const openCode = async (tab) => (
    await tab.getByLabel("Player").selectOption("Your code"),
    tab.getByRole("textbox", { name: "Your policy" }).and(tab.locator(".cm-content"))
  );
  await app.open("#/catch?seed=1");
  await other.goto(page.url());
  const [mine, theirs] = [await openCode(page), await openCode(other)];
  await mine.fill("// mine");
  await theirs.fill("// theirs");
  await app.reload();
  await expect(await openCode(page)).toHaveText("// mine");
  const saved = await app.downloadFrom("Save");
  await app.field("Drafts").selectOption({ index: 2 });
  await expect(mine).toHaveText("// theirs");
  await app.openFile(saved, "catch-policy.js");
  await expect(mine).toHaveText("// mine");
});

test("a refused number stays in its field, which keeps the focus", async ({ app }) => {
  const cases = [
    ["#/grid_world/compare?episodes=100", ["Episodes", "Seed", "size"]],
    ["#/grid_world/edit", ["slip"]],
    ["#/word_game/edit", ["max_attempts"]],
    ["#/grid_world?seed=1", ["Seed"]],
  ];
  for (const [hash, names] of cases) {
    await app.open(hash);
    for (const name of names) {
      await app.field(name).fill("-5");
      await app.press("Enter");
      await expect(app.error.filter({ hasText: "-5" }).last()).toBeVisible();
      await expect(app.field(name), `${hash} ${name}`).toBeFocused();
      await expect(app.field(name)).toHaveValue("-5");
    }
  }
});

test("what the tab and the database of format 1 hold opens", async ({ app, page }) => {
  const { local, tab, database, listLink } = JSON.parse(fixture("format-1/kept.json"));
  await app.open("#/catch?seed=1");
  await page.evaluate(
    async ([local, tab, database]) => {
      Object.assign(localStorage, local);
      Object.assign(sessionStorage, tab);
      const request = indexedDB.open("openenv-playground:1");
      request.onupgradeneeded = () =>
        Object.entries(database).reduce(
          (store, [key, text]) => (store.put(text, key), store),
          request.result.createObjectStore("texts"),
        );
      await new Promise((resolve) => (request.onsuccess = resolve));
    },
    [local, tab, database],
  );
  await app.reload();
  await expect(page.getByText(/The branch with .+ at step \d has 2 steps/)).toBeVisible();
  await app.field("Player").selectOption("Your code");
  await expect(app.policy).toHaveAttribute("text", "// the first draft");
  await app.setHash("#/grid_world/learn?size=2");
  await expect(app.steps).toHaveText("4");
  await app.setHash("#/catch/compare?episodes=100");
  await app.field("Model").check();
  await expect(page.getByTestId("model-progress")).toContainText("1 of 1 episode, 0 errors. 9 turns, 90 tokens in");
  await app.setHash(listLink);
  await expect(page.getByTestId("list-reading")).toHaveText("2 in play");
});
