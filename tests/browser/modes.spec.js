// Presenting, embedding, the sheet of keys, and a Space's frame.
import { expect, fixture, test } from "./support.js";

test("presenting enlarges the board, holds across a reload, and ends with Esc", async ({ app, page }) => {
  await app.open("#/grid_world?seed=1");
  const usual = await app.board.boundingBox();
  await app.button("Present").click();
  await app.press("ArrowDown");
  await expect(page).toHaveURL(/\?present=#.*actions=DOWN$/);
  await app.reload();
  await expect(app.steps).toHaveText("1");
  await expect(page.getByRole("tablist")).toBeHidden();
  expect((await app.board.boundingBox()).height).toBeGreaterThan(1.15 * usual.height);
  await app.press("?");
  await expect(page.locator(".key-sheet")).toContainText(/arrow.*Play or pause/is);
  await app.press("Escape");
  await expect(page.locator(".key-sheet")).toBeHidden();
  await expect(page.getByRole("tablist")).toBeHidden();
  await app.press("Escape");
  await expect(page.getByRole("tablist")).toBeVisible();
  await expect(page).toHaveURL(/index\.html#/);
});

test("an embed hides the chosen parts and no others, and fits its frame", async ({ app, page }) => {
  await page.setViewportSize({ width: 800, height: 450 });
  const parts = {
    header: page.locator("header"),
    panel: page.locator(".panel"),
    score: app.total,
    caption: page.locator(".caption"),
    actions: app.action("UP"),
    player: app.field("Player"),
    playback: page.locator(".play-pause"),
    timeline: app.timeline,
    reset: app.field("Seed"),
  };
  for (const chosen of [...Object.keys(parts), "score,reset", ""]) {
    await page.goto(`index.html?embed=${chosen}#/grid_world?seed=1`);
    await app.board.waitFor();
    for (const [name, part] of Object.entries(parts)) {
      await expect(part, `${name} in ${chosen}`).toBeVisible({
        visible: !(chosen || "header,panel").split(",").includes(name),
      });
    }
  }
  expect(await page.evaluate(() => document.documentElement.scrollHeight)).toBe(450);
  await page.goto("index.html?embed=bord#/grid_world");
  await expect(app.error).toContainText('embed cannot hide "bord"');
});

test("Share offers an embed, without the host's own query", async ({ app }) => {
  await app.open("?token=secret#/catch?seed=2");
  await app.button("Share").click();
  await expect(app.field("To embed in a slide or a course page")).toHaveValue(/index\.html\?embed#\/catch\?seed=2$/);
});

for (const [parent, isTold] of [
  ["https://huggingface.co", true],
  ["https://slides.invalid", false],
]) {
  test(`in a frame, ${parent} is ${isTold ? "told" : "not told"} the address`, async ({ page, baseURL }) => {
    // Both hosts are played by these routes: nothing leaves the machine.
    await page.route("**", async (route) => {
      const { origin, pathname } = new URL(route.request().url());
      if (origin !== parent)
        return route.fulfill({ response: await route.fetch({ url: baseURL + pathname.slice(1) }) });
      const body = `<script>heard = []; onmessage = ({ data }) => heard.push(data)</script>
        <iframe width=1200 height=700 src="https://space.invalid/index.html?present&__sign=secret#/catch?seed=1"></iframe>`;
      return route.fulfill({ contentType: "text/html", body });
    });
    await page.goto(parent);
    await page.frameLocator("iframe").getByTestId("action-2").click();
    await expect.poll(() => page.frames()[1].url()).toContain("actions=2");
    const told = { hash: "#/catch?seed=1&actions=2", queryString: "present=" };
    await expect.poll(() => page.evaluate("heard.at(-1)")).toEqual(isTold ? told : undefined);
  });
}

test("an embed adds nothing to the history", async ({ app, page }) => {
  await app.open("?embed=panel#/grid_world?seed=1&actions=DOWN");
  const entries = await page.evaluate("history.length");
  await app.button("Reset").click();
  await app.view("Compare");
  await page.locator(".brand").click();
  await expect(page.locator(".cards")).toBeVisible();
  expect(await page.evaluate("history.length")).toBe(entries);
});

test("a confirmation goes away by itself, and an error stays", async ({ app, page }) => {
  await page.clock.install();
  await app.open("#/grid_world?seed=1");
  await app.openFile(JSON.parse(fixture("format-1/episodes.jsonl").split("\n")[0]).record);
  await expect(page.locator(".notice")).toContainText("Opened episode.json");
  // Its timer starts a little after it is drawn, so one jump of the clock may come too soon.
  await expect.poll(() => page.clock.fastForward(10_000).then(() => page.locator(".notice").count())).toBe(0);
  await app.setHash("#/grid_world?size=99");
  await app.error.waitFor();
  await app.settled();
  await page.clock.fastForward(60_000);
  await app.settled();
  await expect(app.error).toBeVisible();
});
