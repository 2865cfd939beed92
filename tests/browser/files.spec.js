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

test("files as editors save them read like clean ones", async ({ app }) => {
  const clean = record(1, "é");
  const variants = [
    `\ufeff${clean}\r\n\r\n`,
    Buffer.from(`\ufeff${clean}`, "utf16le"),
    Buffer.from(`\ufeff${clean}`, "utf16le").swap16(),
    JSON.stringify(JSON.parse(clean), null, 2).replaceAll("\n", "\r\n"),
    `[${clean}]`,
    clean.normalize("NFD"),
  ];
  for (const variant of variants) {
    await app.open("#/grid_world");
    await app.openFile(variant);
    await expect(app.board).toContainText("é_é");
  }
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

test("a damaged file names its cause and keeps the episode", async ({ app }) => {
  await app.open("#/grid_world?seed=1&actions=DOWN");
  const cases = [
    ["", "it is empty"],
    ["name,score\nann,3\n", "it holds no record"],
    [Buffer.from(record(1), "latin1"), "save it as UTF-8"],
    [record(1).replace("{", '{"format":2,'), "format 2 is unknown"],
    [record(1, "t", "oops"), "action 2: a guess must be exactly one letter"],
    [record(1, ...Array(100_001).fill("t")), "the limit is 100000"],
    [Buffer.alloc(16_000_001, " "), "the limit is 16 MB"],
    [`${record(1)}\n`.repeat(10_001), "more than 10000 records"],
  ];
  for (const [content, cause] of cases) {
    await app.openFile(content);
    await expect(app.error).toContainText(cause);
    expect(await app.hash()).toBe("#/grid_world?seed=1&actions=DOWN");
  }
});
