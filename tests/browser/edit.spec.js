import { expect, test } from "./support.js";

const cell = (page, place) => page.locator(`[data-place="${place}"]`);

async function stroke(page, ...places) {
  for (const [position, place] of places.entries()) {
    await cell(page, place).hover();
    if (position === 0) await page.mouse.down();
  }
  await page.mouse.up();
}

test("values follow the brush, and the world travels to Play", async ({ app, page }) => {
  await app.open("#/grid_world/edit");
  await expect(page.getByTestId("optimum")).toHaveText("0.3");
  await stroke(page, "1,0", "1,1", "1,2", "1,3");
  await app.button("Goal").click();
  await stroke(page, "2,0");
  // Four right, two down and four left.
  await expect(page.getByTestId("optimum")).toHaveText("0.1");
  await app.field("step_reward").fill("-1");
  await expect(page.getByTestId("optimum")).toHaveText("-8");
  await app.reload();
  await app.view("Play");
  expect((await app.observation()).suggested_action).toBe("RIGHT");
});

test("an unsolvable edit says why, stays out of the link and can be undone", async ({ app, page }) => {
  await app.open("#/gpt_world/edit?board=easy_notebook");
  await app.button("Key").click();
  await stroke(page, "0,2");
  await app.button("Wall").click();
  await stroke(page, "1,1");
  await expect(app.error).toContainText("the goal at (2, 2) cannot be reached");
  expect(decodeURIComponent(await app.hash())).toContain('"key":[0,2],"flag":[2,2],"walls":[]');
  await app.view("Learn");
  await app.view("Edit");
  await app.button("Undo it").click();
  await expect(page.getByTestId("optimum")).toHaveText("1.1");
  await app.button("Undo").click();
  await expect(page).toHaveURL(/board=easy_notebook$/);
});

test("the keyboard paints too, and the board can be resized", async ({ app, page }) => {
  await app.open("#/grid_world/edit");
  await app.button("Pit").click();
  await app.board.focus();
  await app.press("ArrowDown", "ArrowRight", "Space");
  await app.button("Smaller").click();
  await expect(page).toHaveURL(/goal=%5B3,3%5D&pits=%5B%5B1,1%5D%5D&size=4$/);
});

test("the frozen lake's best return is 14/17", async ({ app, page }) => {
  await app.open("#/grid_world/edit");
  await app.button("Frozen lake").click();
  await expect(page.getByTestId("optimum")).toHaveText("0.824");
  await app.field("Slide slip").fill("0");
  await expect(page.getByTestId("optimum")).toHaveText("1");
  await app.field("γ, discount").fill("0.5");
  await expect(page).toHaveURL(/gamma=0.5/);
  await app.reload();
  // The goal is six steps away.
  await expect(page.getByTestId("start-value")).toHaveText("0.031");
});

test("a learner catches up with an edit", async ({ app, page }) => {
  await app.open("#/grid_world/learn?size=3");
  await app.field("Speed").selectOption("flat out");
  await app.button("Train").click();
  await expect(app.total).toHaveText("0.7");
  await app.button("Pause").click();
  await app.button("World").click();
  await app.button("Start").click();
  await stroke(page, "2,0");
  await expect(app.total).toHaveText("0.9");
});

test("a word list opens as people save it, and a bad one changes nothing", async ({ app, page }) => {
  await app.open("#/word_game");
  await app.openFile(Buffer.from("\ufeffÉté;Forêt\r\n\r\n<b>x</b>;été\r\n", "utf16le"), "words.csv");
  const reading = page.getByTestId("list-reading");
  await expect(reading).toContainText("Which columns hold the words?");
  await page.getByLabel("Column 1").check();
  await page.getByLabel("Column 2").check();
  await app.button("Start at row 1").click();
  await expect(reading).toContainText("2 in play, 1 left out");
  await expect(reading).toContainText('Row 3: "<b>x</b>" has "<"');
  await app.openFile("12\n34", "numbers.txt");
  await expect(app.error).toContainText("no word that can be played. See line 1");
  expect(await app.hash()).not.toContain("for");
  await app.press("Escape");
  await app.view("Play");
  await expect(app.action("ê")).toBeVisible();
});

test("the keyboard picks a sheet's column and first row, and strikes out a word", async ({ app, page }) => {
  await app.open("#/word_game/edit");
  await app.field("Your list").fill("Plants\nGerman,English\nFarn,fern\nTang,sea kale\nMoos,moss\nEiche,oak");
  await page.getByLabel("Column 2").focus();
  await app.press("Space", "Tab", "ArrowDown", "ArrowDown", "Enter", "ArrowRight", "ArrowDown", "Space");
  await expect(page.getByRole("button", { name: /^moss ?, struck out$/ })).toBeFocused();
  await expect(page.locator(".cell-in-play bdi")).toHaveText(["fern", "oak"]);
  await app.button("Undo").click();
  await expect(page.locator(".cell-in-play bdi")).toHaveText(["fern", "moss", "oak"]);
  await expect(page.getByRole("gridcell", { name: "Eiche" })).toBeVisible();
});

test("a pasted list can be undone", async ({ app, page }) => {
  await app.open("#/word_game/edit?words=cat,dog");
  await app.button("Show it").click();
  await app.field("Your list").fill("Emu, yak, gnu");
  await expect(page.getByTestId("list-reading")).toContainText("3 in play");
  await app.button("Undo").click();
  await expect(app.field("Your list")).toHaveValue("cat\ndog\n");
});
