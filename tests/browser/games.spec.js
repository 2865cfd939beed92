import { expect, test } from "./support.js";

test("catch is played with the arrows, and an entry of info_state lights its cell", async ({ app, page }) => {
  await app.open('#/catch?seed=1&script={"chance":[0]}');
  await page.locator('[data-dial="47"]').hover();
  await expect(page.getByTestId("info-state")).toContainText("[47] = 1: the paddle or ball in row 9, column 2");
  await expect(page.locator(".spiel-picture .lit")).toHaveAttribute("d", /^M200 900/);
  await page.getByLabel("Entry of info_state").press("Home");
  await expect(page.getByTestId("info-state")).toContainText("[0] = 1: the ball in row 0, column 0");
  await app.board.focus();
  await app.press("ArrowLeft", "ArrowLeft", ...Array(7).fill("ArrowDown"));
  await expect(app.total).toHaveText("1");
});

test("2048 follows a swipe", async ({ app, page }) => {
  await app.open('#/2048?seed=1&script={"chance":[0,2]}');
  const { x, y } = await page.locator(".swipe").boundingBox();
  await page.mouse.move(x + 150, y + 50);
  await page.mouse.down();
  await page.mouse.move(x + 50, y + 60);
  await page.mouse.up();
  await expect(app.total).toHaveText("4");
});

test("the cliff is walked by picking cells", async ({ app, page }) => {
  await app.open("#/cliff_walking?seed=1");
  await page.locator('.target[data-action="0"]').click();
  await expect(app.total).toHaveText("-100");
});

test("blackjack keeps the dealer's card down until the end", async ({ app, page }) => {
  await app.open('#/blackjack?seed=1&script={"chance":[9,10,7,12]}');
  const table = page.locator(".spiel-picture");
  await expect(table).not.toContainText("8");
  await app.press("s");
  await expect(table).toContainText("Dealer: 18");
  await expect(app.total).toHaveText("1");
});

test("tic-tac-toe refuses a taken cell, and perfect play draws", async ({ app, page }) => {
  await app.open("#/tic_tac_toe?seed=1&opponent_policy=minimax");
  await page.locator('.target[data-action="4"]').click();
  await app.press("4");
  await expect(app.error).toContainText("cell 4 is taken");
  await app.field("Speed").selectOption("30/s");
  await app.button("Play").click();
  await expect(page.getByText("= Draw")).toBeVisible();
});

test("in Kuhn poker a fold shows no card, and a showdown does", async ({ app, page }) => {
  const deal = (reply) => app.open(`#/kuhn_poker?seed=1&script={"chance":[0,2],"opponent":[${reply}]}`);
  for (const [reply, total, faces] of [
    [0, "1", 1],
    [1, "-2", 0],
  ]) {
    await deal(reply);
    await app.press("b");
    await expect(app.total).toHaveText(total);
    await expect(page.locator(".playing-card.down")).toHaveCount(faces);
  }
});

test("echo has the default view, and its form calls a tool", async ({ app }) => {
  await app.open("#/echo?seed=1");
  await app.action("list_tools").click();
  await expect(app.board).toContainText("echo_with_length");
  await app.field("tool_name").fill("echo_with_length");
  await app.field("arguments").fill('{"message": "<b>, hi"}');
  await app.button("Step").click();
  await app.reload();
  expect((await app.observation()).result.data).toEqual({ message: "<b>, hi", length: 7 });
});

test("each game learns into a picture, with an optimum only where there is one", async ({ app, page }) => {
  const optima = { catch: "1", cliff_walking: "-9", blackjack: "–", tic_tac_toe: "0.995", kuhn_poker: "0.5" };
  for (const [id, optimum] of Object.entries(optima)) {
    await app.open(`#/${id}/learn`);
    await app.field("Speed").selectOption("3,000/s");
    await app.button("Train").click();
    await expect(app.board.locator("[style*='--share']").first()).toBeAttached();
    await expect(app.total).toHaveText(/\d/);
    await expect(page.getByTestId("optimum")).toHaveText(optimum);
    await expect(page.getByTestId("runs").getByText("optimum")).toHaveCount(id === "blackjack" ? 0 : 1);
  }
});

test("a world too large for a table says so, and a smaller one mends it", async ({ app, page }) => {
  await app.open('#/catch/learn?game_params={"rows":100,"columns":100}');
  await expect(app.error).toContainText("1000000 states");
  await app.button("World").click();
  await app.button("Default").click();
  await expect(page.getByTestId("optimum")).toHaveText("1");
  await app.field("game_params").fill('{"rows":60,"columns":60}');
  await expect(page.getByTestId("optimum")).toHaveText("–");
});

test("Wordle is typed on either keyboard, and its marks do not rely on colour", async ({ app, page }) => {
  await app.open("#/wordle?word=crane");
  await app.button("Reset").click();
  await app.press(..."reacx", "Backspace", "t", "Enter");
  await expect(page.locator(".guesses")).toHaveText("r↔e↔a✓c↔t✕");
  await expect(page.getByTestId("key-a")).toHaveAccessibleName("a, in its place");
  for (const letter of "qzxvb") await page.getByTestId(`key-${letter}`).click();
  await app.press("Enter");
  await expect(page.locator(".message")).toContainText("not in the list");
  await app.press("Enter");
  await expect(page.locator(".letter.typed")).toHaveText([..."qzxvb"]);
  await app.press(...Array(5).fill("Backspace"));
  for (const key of [..."crane", "Enter"]) await page.getByTestId(`key-${key}`).click();
  await expect(app.total).toHaveText("1");
  await expect(app.steps).toHaveText("2");
});

test("after a pick from the menu, the keys go to the game", async ({ app, page }) => {
  await app.open("#/?");
  await app.button("Play a game").click();
  await app.field("Environment").focus();
  await app.field("Environment").selectOption("Wordle");
  await page.getByTestId("key-a").waitFor();
  await app.press(..."crane");
  await expect(page.locator(".letter.typed")).toHaveText([..."crane"]);
  await expect(app.field("Environment")).toHaveValue("wordle");
});

test("a game that fails to load does not stay in the menu", async ({ app, page }) => {
  await page.route(/silent_failure\.jsonl/, (route) => route.abort());
  await app.open("#/catch");
  await app.field("Environment").selectOption("Silent Failure");
  await app.error.waitFor();
  await expect(app.field("Environment")).toHaveValue("catch");
});
