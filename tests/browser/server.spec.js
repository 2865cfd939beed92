// The page as `serve` serves it, and what ties it to the server.
import { execFile, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { COMMAND, expect, expectAccessible, PHONE, ROOT, test as base } from "./support.js";

const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  server: async ({}, use) => {
    const server = spawn(COMMAND, ["serve", "--port", "0", "--env", "grid_world", "--web-dir", `${ROOT}/dist`]);
    for await (const line of createInterface(server.stderr)) {
      await use(line.match(/listening on (\S+)/)[1]);
      break;
    }
    server.kill();
  },
  baseURL: ({ server }, use) => use(`${server}/web/`),
});

test("the root opens its environment, and the full build loads too", async ({ app, page, server }) => {
  await page.goto(server);
  await app.action("DOWN").click();
  await expect(app.steps).toHaveText("1");
  await page.goto(`${server}/web#/catch/compare`);
  await expect(page.getByRole("row", { name: /success rate/ })).toContainText("100");
  await page.goto(`${server}/envs/silent_failure/web`);
  await expect(app.action("flag")).toBeVisible();
});

test("the Python snippet reproduces the page's episode, with both clients", async ({ app, page, server }) => {
  const [snippets, expected] = [[], []];
  for (const link of [
    '#/word_game?seed=18446744073709551615&words=["été","naïve"]&actions=é,t',
    "#/grid_world?seed=3&slip=0.5&walls=[[1,1]]&actions=DOWN,RIGHT,DOWN",
    "#/gpt_world?seed=5&difficulty=hard&actions=R,Pickup",
    "#/silent_failure?seed=2&shaping=true&actions=flag,pass-60",
    "#/2048?seed=9&actions=0,1,2,3",
    "#/kuhn_poker?seed=4&agent_player=1&actions=1",
    "#/echo?seed=1&actions=echo_with_length:%22hi%5C",
  ]) {
    await page.goto("about:blank");
    await app.open(link);
    await app.tab("Python");
    if (link.includes("words=")) await app.button("Show it").click();
    snippets.push(await page.getByTestId("python").textContent());
    expect(snippets.at(-1)).toContain(`"${server}/envs/`);
    expected.push(await app.result());
  }
  const runner = `import json, sys
for snippet in sys.argv[1:]:
    names = {"print": lambda *shown: None}
    exec(snippet, names)
    print(json.dumps({key: getattr(names["result"], key) for key in ["observation", "reward", "done"]}))`;
  for (const python of [process.env.OPENENV_PYTHON, process.env.OPENENV_CORE_PYTHON]) {
    const { stdout } = await promisify(execFile)(python, ["-c", runner, ...snippets]);
    expect(stdout.trim().split("\n").map(JSON.parse)).toEqual(expected);
  }
});

test.describe("the viewer of routes", () => {
  test.use(PHONE);

  test("plays an episode, shows a refusal as text, and fits a phone", async ({ app, page, server }) => {
    await page.goto(`${server}/docs`);
    await page.getByRole("link", { name: "Word Game" }).click();
    const reply = async (route) => {
      await app.button(`Send ${route}`).click();
      return page.locator("section", { has: app.button(`Send ${route}`) }).getByRole("status");
    };
    await expect(await reply("POST /reset")).toContainText("episode_id");
    await expect(await reply("POST /step")).toContainText("200 OK");
    await expect(await reply("GET /state")).toContainText('"step_count": 1');
    await app.field("Body of /step").fill('{"action": {"guess": "<b>no</b>"}}');
    await expect(await reply("POST /step")).toContainText(/422.*<b>no<\/b>/s);
    await page.getByText("Body", { exact: true }).first().click();
    await expect(page.getByText("Misses allowed.")).toBeVisible();
    await expectAccessible(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
  });
});
