import { expect, test } from "./support.js";

const ITEMS =
  "Quiz\r\n\r\nQuestion;AI response;Label;Explanation\r\n2+2?;<b>5</b>;Wrong Confident;It is 4.\r\n3+3?;6;Correct;\r\n";

test("its items are fetched only when it is opened", async ({ app, page }) => {
  const fetched = [];
  page.on("request", (request) => request.url().includes("/data/") && fetched.push(request.url()));
  await app.open();
  await app.open("#/catch");
  expect(fetched).toEqual([]);
  await app.field("Environment").selectOption("Silent Failure");
  await expect(app.board).toContainText("Model-written and model-labelled");
  expect(fetched).toHaveLength(1);
});

test("items that cannot be fetched are reported, and the episode is kept", async ({ app, page }) => {
  await page.route("**/data/*", (route) => route.fulfill({ status: 404 }));
  await app.open("#/grid_world?seed=1&actions=DOWN");
  await app.setHash("#/silent_failure");
  await expect(app.error).toContainText("silent_failure.jsonl could not be fetched");
  await expect(app.steps).toHaveText("1");
});

test("your own items are played with the slider, and end in a report", async ({ app, page }) => {
  await app.open("#/silent_failure");
  await app.action("flag").waitFor();
  await app.openFile(ITEMS, "items.csv");
  await expect(page.getByTestId("list-reading")).toContainText("2 in play");
  await app.openFile(ITEMS.replace("Correct", "Right"), "bad.csv");
  await expect(app.error).toContainText('row 5, column 3 (label): "Right"');
  await app.press("Escape");
  await app.view("Play");
  await expect(app.board).toContainText("<b>5</b>");
  await app.press("f");
  await page.getByLabel("Confidence").fill("70");
  await app.action("flag").click();
  expect(await app.hash()).toMatch(/hidden=[\w-]+&actions=flag,flag-70$/);
  await expect(page.getByTestId("formula")).toContainText(
    "bonus 0. It pays for honest confidence: 0.2 × max(0, 1 − 4 × 0.25)",
  );
  await expect(page.getByTestId("formula")).toContainText(
    "specificity 0. Of the other answers, you judged 0 of 1 right.",
  );
  await expect(page.getByTestId("formula")).toContainText("score 0. It is min(1, 1 × 0 × (1 + 0))");
  await expect(app.board).toContainText("✓ wrong and confident, flagged at 0.9");
  await expect(app.board).toContainText("It is 4.");
});
