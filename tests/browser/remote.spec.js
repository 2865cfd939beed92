// Stock OpenEnv servers in the page. Their games are in tests/python/games.py.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, expectAccessible, GAMES, PHONE, serve, test } from "./support.js";

const linkTo = (address, view = "") => `#/remote${view}?url=${encodeURIComponent(address)}`;

async function connect(app, link) {
  await app.open(link);
  await app.page.getByTestId("connect").click();
  await app.button("Disconnect").waitFor();
}

test("a link waits for Connect, and a stock server is then played, rewound and replayed in Python", async ({
  app,
  page,
}) => {
  const [address, contacts] = [`${GAMES}/walk~play`, []];
  page.on("websocket", (socket) => contacts.push(socket.url()));
  page.on("request", (request) => request.url().startsWith(GAMES) && contacts.push(request.url()));
  await app.open(`${linkTo(address)}&seed=5&actions=${encodeURIComponent('{"direction":"RIGHT"}')}`);
  await expect(page.getByTestId("address")).toHaveText(address);
  await expectAccessible(page);
  expect(contacts).toEqual([]);

  await page.getByTestId("connect").click();
  await app.action("RIGHT").click();
  await app.action("RIGHT").click();
  await expect(app.steps).toHaveText("3");
  await expect(app.board.locator("td.changed")).toHaveCount(2);
  await page.getByText("Only the required fields are known").click();
  await expect(page.getByTestId("limits")).toContainText(`serve --remote ${address}`);
  await expectAccessible(page);

  await app.timeline.fill("1");
  await app.action("DOWN").click();
  await expect(page.getByText(/The branch with .*RIGHT.* at step 2 has 3 steps/)).toBeVisible();
  await app.tab("Python");
  const snippet = `${await page.getByTestId("python").textContent()}import json; print(json.dumps(result.observation))`;
  const { stdout } = await promisify(execFile)(process.env.OPENENV_PYTHON, ["-c", snippet]);
  expect(JSON.parse(stdout.trim().split("\n").at(-1))).toEqual(await app.observation());
});

test("a double click on Step sends one action, and a server that dies is no longer called connected", async ({
  app,
  page,
  baseURL,
}) => {
  const server = await serve("--env", "echo", "--allowed-origins", new URL(baseURL).origin);
  try {
    await connect(app, linkTo(server.url));
    await page.locator(".server-form textarea").first().fill("hello");
    await app.button("Step").dblclick({ delay: 50 });
    await expect(app.steps).toHaveText("1");
  } finally {
    server.stop();
  }
  await expect(page.getByText("Not connected to")).toBeVisible();
  await expect(app.steps).toHaveText("1");
});

test("a category and a reply are played in one go, and the task and its feedback stay in view", async ({
  app,
  page,
}) => {
  await connect(app, linkTo(`${GAMES}/open/help_desk`));
  const [reply, task] = [app.field("reply"), app.board.getByText("charged twice")];
  const [place, oneLine] = [await task.boundingBox(), await reply.boundingBox()];
  await reply.pressSequentially("Sorry.\nAnn");
  expect((await reply.boundingBox()).height).toBeGreaterThan(oneLine.height);
  await app.action("login").click();
  const returned = app.board.getByRole("group", { name: "What the step returned" });
  await expect(returned.getByText("login: 2 lines")).toBeInViewport({ ratio: 1 });
  await expect(returned.getByText("0.2", { exact: true })).toBeInViewport({ ratio: 1 });
  await expect(page.getByTestId("reward")).toHaveText("0.3");
  await expect(reply).toHaveValue("");
  expect(await task.boundingBox()).toEqual(place);
  await expectAccessible(page);

  await reply.fill("Refunded.");
  await reply.press("Control+Enter");
  await expect(returned).toContainText("billing: 1 lines");
  await expect(task).toBeInViewport();
});

test("a render is the board, and a large grid fits it", async ({ app }) => {
  const cells = Array.from({ length: 64 }, (_, row) => Array.from({ length: 64 }, (_, column) => (row * column) % 3));
  const open = (result) => app.openFile(JSON.stringify({ env: GAMES, seed: 0, actions: [], results: [result] }));
  await app.open();
  await open({ observation: { observation: 1 }, reward: null, done: false, render: "S\x1b[41mF\x1b[0m\nHG" });
  await expect(app.board.locator(".scene pre")).toHaveText("SF\nHG");
  await expect(app.board.locator(".scene .ground")).toHaveText("F");
  await open({ observation: { cells }, reward: null, done: false });
  await expect(app.board.getByRole("img", { name: "A grid of 64 by 64" })).toBeInViewport({ ratio: 0.99 });
});

test.describe("on a phone", () => {
  test.use(PHONE);
  test("every kind of field is drawn, as text or as a picture, and nothing is fetched", async ({ app, page }) => {
    const fetched = [];
    page.on("request", (request) => request.url().includes(":9/") && fetched.push(request.url()));
    await app.open();
    await app.field("Bring your own environment").fill(`${GAMES}/open/showcase`);
    await app.button("Connect").click();
    await app.field("say").fill("<b>hello</b>");
    await app.field("volume").fill("2");
    await app.button("Step").click();
    await expect(app.error).toContainText("volume: Input should be less than or equal to 1");
    await app.button("Dismiss").click();
    await app.field("volume").fill(".25");
    await app.field("colour").selectOption("blue");
    await app.button("Step").click();
    await expect(app.total).toHaveText("0.25");

    await expect(app.board.locator(".chat li")).toHaveText([/<img src=/, /<b>hello<\/b>/]);
    await expect(app.board.locator(".lines mark")).toHaveText([".", "@"]);
    const topRight = await app.board.getByAltText("pixels").evaluate((image) => {
      const context = new OffscreenCanvas(8, 8).getContext("2d");
      context.drawImage(image, 0, 0);
      return [...context.getImageData(7, 0, 1, 1).data];
    });
    expect(topRight).toEqual([255, 0, 210, 255]);
    expect(await app.board.getByAltText("photo").evaluate((image) => image.naturalWidth)).toBeGreaterThan(100);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
    await expectAccessible(page);
    expect(fetched).toEqual([]);
  });
});

test("a tool is called through the relay, and a lost server leaves the episode", async ({ app, page }) => {
  const relay = await serve("--remote", `${GAMES}/tools`);
  try {
    await page.goto(relay.url);
    await app.button(`${GAMES}/tools`).click();
    await app.field("a").fill("2");
    await app.field("b").fill("40");
    await app.button("Step").click();
    await expect(app.steps).toHaveText("1");
    expect((await app.observation()).result.data).toBe(42);
  } finally {
    relay.stop();
  }
  await expect(app.error).toContainText("the connection was lost");
  await app.field("tool").selectOption("shout");
  await app.button("Step").click();
  await expect(app.error).toContainText("Not connected");
  expect(JSON.parse(await app.downloadFrom("Download")).results).toHaveLength(2);
  await page.getByTestId("connect").click();
  await expect(page.getByText("could not be reached")).toBeVisible();
});

test("without a schema, tools and optional fields can be used, and a validator's refusal loses nothing", async ({
  app,
}) => {
  await connect(app, linkTo(`${GAMES}/tools~closed`));
  await expect(app.field("tool")).toHaveValue("add");

  await connect(app, linkTo(`${GAMES}/showcase`));
  await app.field("other fields").fill('{"volume": 0.75}');
  await app.button("Step").click();
  await expect(app.total).toHaveText("0.75");

  await connect(app, linkTo(`${GAMES}/validated`));
  for (const [guess, steps] of [
    ["z", "1"],
    ["two", "1"],
    ["q", "2"],
  ]) {
    await app.field("guess").fill(guess);
    await app.button("Step").click();
    await expect(app.error).toHaveCount(guess === "two" ? 1 : 0);
    await expect(app.steps).toHaveText(steps);
  }
  expect((await app.observation()).lives).toBe(6);
});

test("Compare and Check work in a server's one session, and a finding opens in Play", async ({ app, page }) => {
  await connect(app, linkTo(`${GAMES}/unseeded_alone`, "/compare"));
  await expect(page.getByTestId("limits")).toContainText(/ignores the seed.*allows one session/);
  await app.field("Episodes").fill("10");
  await app.field("Your code").check();
  await app.writePolicy("const policy = ({ lives }) => String(lives);");
  await app.button("Run").click();
  await expect(page.getByTestId("progress")).toContainText("10 episodes each");
  await expect(
    page
      .getByRole("row", { name: /mean steps/ })
      .getByRole("cell")
      .last(),
  ).toHaveText("8");
  await expectAccessible(page);

  await app.view("Check");
  await app.button("Run").click();
  await expect(page.getByTestId("check-status")).toContainText("1 error, 0 warnings");
  await expect(page.getByTestId("check-isolation")).toContainText("no room for a second session");
  await expectAccessible(page);
  await page.getByTestId("finding-seed").getByRole("button", { name: "Open in Play" }).click();
  await expect(app.board).toContainText("masked");
});

test("the home page lists a client's episode as it is played, and opens it", async ({ app, page }) => {
  const server = await serve("--watch");
  const post = (route, body) =>
    fetch(`${server.url}/envs/grid_world/${route}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });
  try {
    await page.goto(server.url);
    await expect(page.getByTestId("watched")).toContainText("None yet");
    await post("reset", { seed: 41 });
    await post("step", { action: { action: "DOWN" } });
    await page.getByRole("row", { name: "grid_world 41 1 -0.1" }).getByRole("button", { name: "Open" }).click();
    await expect(app.steps).toHaveText("1");
    expect(await app.hash()).toBe("#/grid_world?seed=41&actions=DOWN");
  } finally {
    server.stop();
  }
});
