import { standIn } from "../models/stand-in.js";
import { DOWN, RIGHT } from "../models/cases.js";
import { brokenWords, obscured, smallTargets, smallText } from "./measures.js";
import { expect, expectAccessible, finished, fixture, LAPTOP, PANEL_PARTS, PHONE, test } from "./support.js";

const HARD_SOLUTION = "R,DR,DR,DL,L,Pickup,R,R,R,R,DR,DR,DR,DR";
const SCENES = [
  "#/word_game?seed=3&player=solver&actions=z,e",
  "#/word_game?seed=1&word=internationalisation&max_attempts=1&actions=i,z",
  "#/word_game?seed=1&words=élève,forêt,garçon&player=solver",
  "#/grid_world?seed=1&size=20&pits=[[1,1]]&walls=[[2,2]]&player=suggested&actions=UP,DOWN&at=1",
  "#/grid_world?seed=1&size=2&actions=DOWN,RIGHT",
  "#/gpt_world?seed=1&board=evil_notebook&player=greedy&actions=R",
  `#/gpt_world?seed=1&board=hard_notebook&actions=${HARD_SOLUTION}`,
  "#/silent_failure?seed=1&task=hard&player=confident_tone",
  "#/silent_failure?seed=1&items=h_cm_001,h_wc_011&actions=flag,pass-60",
  "#/catch?seed=1&player=epsilon_greedy&actions=0",
  "#/cliff_walking?seed=1&actions=1,0,3",
  "#/2048?seed=1&player=lookahead&actions=0,3,0,3",
  "#/blackjack?seed=1&actions=1",
  "#/tic_tac_toe?seed=1&player=minimax&actions=4",
  '#/kuhn_poker?seed=1&game_params={"players":10}&agent_player=7',
  "#/echo?seed=1&actions=list_tools",
  "#/wordle?seed=1&player=solver&actions=[crane]",
];
// Each with what shows that it is ready, and the buttons to press.
const WORKSPACE_SCENES = [
  ["#/gpt_world/compare?episodes=1000", "[data-testid=hundreds]"],
  ["#/grid_world/learn?algorithm=grpo", ".rollout", "Step"],
  ["#/wordle/learn", ".rollout", "Step"],
  ["#/grid_world/edit?pits=[[0,1]]&step_reward=-1", "[data-testid=pit]"],
  ["#/gpt_world/learn?board=evil_notebook", ".formula", "Step", "World"],
  ["#/grid_world/edit?step_reward=0.1", ".numbers text"],
  ["#/blackjack/learn", ".square b", "Step"],
  ["#/tic_tac_toe/learn?algorithm=grpo", ".ringed", "Step", "Policy"],
  ["#/word_game/edit?words=cat,dog", ".list-sheet", "Show it"],
  ["#/grid_world/learn?algorithm=ppo&size=3&step_reward=0.1&max_steps=100", "[data-testid=gaming]", "Train"],
  ["#/grid_world/check?step_reward=0.1&max_steps=50", "[data-testid=ladder]", "Run"],
  ["#/build", ".cm-content"],
  ["#/saved", ".saved li"],
];
const MODE_SCENES = [
  ["?lesson=", (app) => app.page.getByText("1. The loop").waitFor()],
  ["?lesson=noise", async (app) => (await app.button("basic").click(), app.page.getByTestId("verdicts").waitFor())],
  ["?lesson=grpo", async (app) => (await app.button("Step").click(), app.page.locator(".task.done").waitFor())],
  ["?lesson=loop", (app) => app.page.getByTestId("loop").getByText("reset()").waitFor()],
  ["?lesson=servers", (app) => app.page.getByTestId("task").waitFor()],
  [
    "?present&lesson=wordle&step=2",
    async (app) => (await app.button("Step").click(), app.page.locator(".task.done").waitFor()),
  ],
  ["?present#/2048?seed=1", async (app) => (await app.board.waitFor(), app.press("?"))],
  ["?embed#/grid_world?seed=1", (app) => app.board.waitFor()],
  [
    "?a#/catch?seed=1",
    async (app) => {
      await app.field("Player").selectOption("Your code");
      await app.writePolicy(`console.log(1); ${"long_".repeat(40)}`);
      await app.button("Play").click();
      await app.error.waitFor();
    },
  ],
  [
    "?b#/blackjack/compare?episodes=100",
    async (app) => (await app.field("Your code").check(), app.page.getByText("your_code").first().waitFor()),
  ],
];

/** Themes differ only in their colours, so the second needs only the rules about those. */
async function expectAccessibleInBothThemes(page) {
  await expectAccessible(page);
  const setTheme = (theme) => page.evaluate((theme) => (document.documentElement.dataset.theme = theme), theme);
  await setTheme("dark");
  await expectAccessible(page, ["color-contrast", "link-in-text-block"]);
  await setTheme("light");
}

async function expectAccessibleByFinger(page) {
  await expectAccessible(page);
  expect.soft(await page.evaluate(smallTargets), page.url()).toEqual([]);
}

for (const [device, settings] of Object.entries({ laptop: LAPTOP, phone: PHONE })) {
  test.describe(device, () => {
    test.use({ ...settings, colorScheme: device === "phone" ? "dark" : "light", reducedMotion: "reduce" });

    test("board, actions and return are on screen without scrolling", async ({ app, page }) => {
      for (const scene of SCENES) {
        await app.open(scene);
        expect((await app.board.boundingBox()).height, scene).toBeGreaterThan(150);
        expect(await page.evaluate(obscured, device === "laptop"), scene).toEqual([]);
        await expect(page.locator(".play-pause")).toBeInViewport({ ratio: 1 });
      }
      await app.open(SCENES[6]);
      const toggle = page.getByRole("checkbox");
      if (device === "phone") await toggle.check();
      await expect(page.getByTestId("board-text")).toBeVisible();
      expect(await page.evaluate(obscured, device === "laptop")).toEqual([]);
    });

    // A theme's colours are the same on both, so the phone needs only one.
    const check = device === "phone" ? expectAccessibleByFinger : expectAccessibleInBothThemes;

    test("no axe violation on any board", async ({ app, page }) => {
      for (const scene of ["", "#/word_game?actions=e,th", ...SCENES]) {
        await app.open(scene);
        await check(page);
      }
    });

    test("no axe violation or sideways scrolling in the other views", async ({ app, page }) => {
      for (const [scene, ready, ...buttons] of WORKSPACE_SCENES) {
        await app.open(scene);
        for (const name of buttons) await app.button(name).click();
        await page.locator(ready).first().waitFor();
        await check(page);
        expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), scene).toBe(true);
      }
    });

    test("no axe violation or sideways scrolling in a lesson or another mode", async ({ app, page }) => {
      for (const [scene, arrange] of MODE_SCENES) {
        await page.goto(`index.html${scene}`);
        await arrange(app);
        await app.settled();
        await check(page);
        expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), scene).toBe(true);
      }
    });

    test("long names of models, students and files break only between their parts", async ({ app, page }) => {
      const model = "Featherweight/Reasoner_Instruct-Quantised-Preview";
      const words = [...model.split(/\W|_/), "Featherstonehaugh", "Rajagopalachari", "js"];
      async function expectWhole() {
        await check(page);
        expect(await page.evaluate(brokenWords, words)).toEqual([]);
        await expect(page.locator("html")).toHaveJSProperty("scrollWidth", settings.viewport.width);
      }
      const endpoint = await standIn([DOWN, RIGHT]);
      await app.open("#/grid_world/compare?size=2&max_steps=4");
      await page.getByRole("checkbox", { name: "Model" }).check();
      await app.field("Endpoint").fill(endpoint.url);
      await page.getByRole("combobox", { name: "Model" }).fill(model);
      await app.button("Run").click();
      await finished(page);
      endpoint.close();
      await expectWhole();

      const results = fixture("format-1/results.jsonl").replace(/"model":"[^"]*"/g, `"model":"${model}"`);
      await app.openFiles({ "Featherstonehaugh_first.jsonl": results, "Rajagopalachari_second.jsonl": results });
      await page.getByTestId("contrast").waitFor();
      await expectWhole();

      await app.open("?class#/catch/compare?episodes=100");
      const policy = "function policy() { return 1; }";
      await app.openFiles({ "Rajagopalachari_Featherstonehaugh.js": policy, "Featherstonehaugh.js": policy });
      await expect(page.getByTestId("class-status")).toContainText("2 hand-ins, on the same");
      await expectWhole();

      await app.setHash("#/saved");
      await page.locator(".saved").getByText("Featherweight").first().waitFor();
      await expectWhole();
    });

    test("no axe violation in any tab or notice", async ({ app, page }) => {
      await app.open(device === "phone" ? SCENES[1] : SCENES[5]);
      for (const name of PANEL_PARTS) {
        await app.tab(name);
        await check(page);
      }
      await app.button("Share").click();
      await check(page);
      await app.setHash("#/word_game?actions=e,th");
      await app.error.waitFor();
      await check(page);
    });
  });
}

for (const [scene, width, height, hasRoomForTransport] of [
  ["?present", 1280, 720, true],
  ["?present&lesson=wire", 1280, 720, true],
  ["?embed", 800, 450, true],
  ["?lesson=", 1280, 720, true],
  ["?", 1024, 768, true],
  ["?lesson=wire", 1024, 768, true],
  ["?", 844, 340, false],
  ["?", 320, 568, false],
  ["?lesson=wire", 375, 667, false],
  ["?lesson=wire", 375, 553, false],
  ["?", 1366, 650, true],
]) {
  test(`with ${scene} at ${width}x${height}, board, actions and return are on screen`, async ({ app, page }) => {
    await page.setViewportSize({ width, height });
    await page.emulateMedia({ reducedMotion: "reduce" });
    await page.goto(`index.html${scene}#/catch`);
    await app.board.waitFor();
    for (const link of SCENES) {
      await app.setHash(link);
      await app.arrived();
      await expect(page).toHaveURL((url) => url.hash.startsWith(link.split("?")[0]));
      await app.board.waitFor();
      if (scene.includes("lesson")) await page.locator(".lesson-body").getByText(/./).nth(2).waitFor();
      expect.soft(await page.evaluate(obscured, hasRoomForTransport), link).toEqual([]);
    }
  });
}

test("on a projector, no board or view has text under 18 px", async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  for (const [scene, ready, ...buttons] of [...SCENES.map((scene) => [scene, ".board"]), ...WORKSPACE_SCENES]) {
    await app.open(scene);
    for (const name of buttons) await app.button(name).click();
    await page.locator(ready).first().waitFor();
    await app.button("Present").click();
    await app.settled();
    // A board's labels shrink with its cells.
    expect.soft(await page.evaluate(smallText, "svg"), scene).toEqual([]);
    await app.press("Escape");
  }
});

test("presenting enlarges the large hex board, the lesson's text and a chart's labels", async ({ app, page }) => {
  const sizes = [];
  for (const mode of ["?", "?present&"]) {
    await app.open(`${mode}${SCENES[5]}`);
    const { width } = await page.locator(".hex-drawn .cell").boundingBox();
    await app.open(`${mode}lesson=values`);
    const fontOf = (selector) =>
      page
        .locator(selector)
        .first()
        .evaluate((part) => parseFloat(getComputedStyle(part).fontSize));
    sizes.push([width, await fontOf(".task p"), await fontOf(".axis span")]);
  }
  const [usual, presented] = sizes;
  presented.forEach((size, at) => expect(size / usual[at]).toBeGreaterThan(1.25));
});

test("on a phone, a long info_state and a learned table have squares that can be read", async ({ app, page }) => {
  await page.setViewportSize(PHONE.viewport);
  await app.open("#/blackjack?seed=1");
  await app.field("Show info_state").check();
  expect((await page.locator(".tensor .on").first().boundingBox()).width).toBeGreaterThan(16);
  for (const game of ["blackjack", "catch"]) {
    await app.open(`#/${game}/learn`);
    expect((await page.locator(".square").first().boundingBox()).width).toBeGreaterThan(24);
  }
});

test("nothing moves under reduced motion", async ({ app, page }) => {
  const animationsAfter = (letter) =>
    page.evaluate(async (letter) => {
      await document.querySelector(`[data-testid=action-${letter}]`).click();
      return document.getAnimations().length;
    }, letter);
  await app.open("#/word_game?seed=1&word=zebra");
  expect(await animationsAfter("z")).toBeGreaterThan(0);
  await page.emulateMedia({ reducedMotion: "reduce" });
  expect(await animationsAfter("e")).toBe(0);
});

test("on a projector, each task's controls are in view", async ({ app }) => {
  for (const [step, control] of [
    ["wire&step=2", app.field("guess")],
    ["policies&step=2", app.field("Your code")],
    ["noise&step=3", app.button("100k")],
    ["reward&step=3", app.button("World")],
    ["wordle&step=5", app.field("greens")],
    ["wordle&step=5", app.field("correct")],
  ]) {
    await app.open(`?present&lesson=${step}`);
    await expect(control).toBeInViewport({ ratio: 0.9 });
  }
});

test.describe("by touch", () => {
  test.use(PHONE);

  test("a tablet's header has room for the game's name", async ({ app, page }) => {
    await page.setViewportSize({ width: 768, height: 1024 });
    await app.open("#/word_game");
    expect((await app.field("Environment").boundingBox()).width).toBeGreaterThan(140);
    await expect(page.locator("html")).toHaveJSProperty("scrollWidth", 768);
  });

  test("a phone on its side shows a lesson's task, and a board that can be read", async ({ app, page }) => {
    await page.setViewportSize({ width: 844, height: 390 });
    await app.open("?lesson=wordle");
    await expect(page.getByTestId("task")).toBeInViewport({ ratio: 0.9 });
    expect((await page.locator(".letter").first().boundingBox()).width).toBeGreaterThan(24);
  });
});
