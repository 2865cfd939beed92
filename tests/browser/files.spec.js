import { readFileSync } from "node:fs";
import { expect, native, test } from "./support.js";

const record = (seed, ...guesses) =>
  JSON.stringify({ env: "word_game", seed, options: { word: "été" }, actions: guesses.map((guess) => ({ guess })) });

test("a downloaded record replays natively and opens again", async ({ app, page }) => {
  const link = "#/grid_world?seed=18446744073709551615&slip=0.3&actions=DOWN,RIGHT,DOWN";
  await app.open(link);
  const [download] = await Promise.all([page.waitForEvent("download"), app.button("Download").click()]);
  const saved = readFileSync(await download.path());
  expect(native(["replay"], saved).steps.at(-1)).toEqual(await app.result());

  await app.open();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), app.button("Open").click()]);
  await chooser.setFiles(await download.path());
  await expect.poll(app.hash).toBe(link);
});

test("a file of several records can be leafed through, past a damaged one", async ({ app, page }) => {
  await app.open();
  await app.openFile([record(1, "é"), record(2).slice(0, 30), record(3, "t", "x")].join("\n"), "class.jsonl");
  await expect(page.getByText("class.jsonl, record 1 of 3")).toBeVisible();
  await app.button("Next record").click();
  await expect(app.error).toContainText("(line 2) cannot be opened: the JSON is cut short");
  await app.button("Next record").click();
  await expect(app.board).toContainText("_t_");
});

test("a dropped file opens, and Back returns to the episode that it replaced", async ({ app, page }) => {
  await app.open("#/grid_world?seed=1&actions=DOWN,DOWN");
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "dropped.json"));
      return transfer;
    },
    record(1, "t"),
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(app.board).toContainText("_t_");
  await page.goBack();
  await expect(app.total).toHaveText("-0.2");
});
