import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect } from "@playwright/test";
import axe from "axe-core";

export { expect };

export const ROOT = resolve(import.meta.dirname, "../..");
export const COMMAND = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/openenv-playground");

/** Where tests/python/games.py listens. */
export const GAMES = `http://127.0.0.1:${Number(process.env.TEST_PORT ?? 8190) + 2}`;
export const PHONE = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };
export const SHORT_PHONE = { ...PHONE, viewport: { width: 375, height: 553 } };
export const LAPTOP = { viewport: { width: 1280, height: 720 } };

/** For what waits until Python has started, on a busy machine. */
export const expectOfPython = expect.configure({ timeout: 240_000 });

/** Waits until Compare has played all its episodes. */
export const finished = (page) => expect(page.getByTestId("progress")).toContainText("episodes each");

export const fixture = (name) => readFileSync(resolve(ROOT, "tests/fixtures", name), "utf8");

/** Runs the native command, which the page must agree with. */
export const native = (args, input) => JSON.parse(execFileSync(COMMAND, args, { input }));
export const environments = native(["list", "--json"]).environments;

/** Each player's figures, by its name. */
export function readTable(csv) {
  const [names, ...rows] = csv.split("\n").map((line) => line.split(","));
  const figures = (row) => Object.fromEntries(row.map((cell, column) => [names[column], cell ? Number(cell) : null]));
  return Object.fromEntries(rows.filter((row) => row.length > 1).map((row) => [row[0], figures(row)]));
}

export async function serve(...flags) {
  const server = spawn(COMMAND, ["serve", "--port", "0", "--web-dir", `${ROOT}/dist`, ...flags]);
  const [line] = await once(createInterface(server.stderr), "line");
  return { url: line.match(/listening on (\S+)/)[1], stop: () => server.kill("SIGKILL") };
}

/** `rules` are axe's, or all of them if left out. */
export async function expectAccessible(page, rules) {
  if (await page.evaluate(() => !window.axe)) await page.evaluate(axe.source);
  const violations = await page.evaluate(async (runOnly) => {
    // axe leaves this rule out unless it is asked for.
    const rules = { "label-content-name-mismatch": { enabled: !runOnly } };
    const { violations } = await window.axe.run({ resultTypes: ["violations"], runOnly, rules });
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
  }, rules);
  expect(violations).toEqual([]);
}

const FOLDED = { Observation: ["State", "Raw JSON"], Docs: ["README", "Python", "Schemas"] };
export const PANEL_PARTS = ["Episode", "Observation", "Options", ...Object.values(FOLDED).flat()];

class Playground {
  constructor(page) {
    this.page = page;
    this.board = page.getByTestId("board");
    this.steps = page.getByTestId("step-count");
    this.total = page.getByTestId("return");
    this.error = page.getByTestId("error");
    this.policy = page.locator("code-editor[data-label^='Your policy']");
    this.timeline = page.getByLabel("Timeline");
  }

  async open(hash = "") {
    await this.page.goto(`index.html${hash}`);
    await this.page.getByRole("banner").waitFor();
    await this.arrived();
  }

  async arrived() {
    await this.settled();
    // An environment may be waiting for its data.
    await this.page.locator("[aria-busy], .arriving").first().waitFor({ state: "detached" });
    await this.settled();
  }

  /** The address is written in a timer, and so is the scrolling of the log. */
  settled = () => this.page.evaluate(() => new Promise((resolve) => setTimeout(() => setTimeout(resolve))));
  reload = () => this.settled().then(() => this.page.reload());
  hash = () => this.settled().then(() => this.page.evaluate(() => location.hash));
  setHash = (hash) => this.page.evaluate((hash) => (location.hash = hash), hash);
  action = (name) => this.page.getByTestId(`action-${name}`);
  button = (name) => this.page.getByRole("button", { name, exact: true });
  field = (name) => this.page.getByLabel(name, { exact: true });
  result = () => this.settled().then(async () => JSON.parse(await this.page.getByTestId("result-json").textContent()));
  observation = async () => (await this.result()).observation;

  /** Opens a tab of the side panel, or a part that is folded inside one. */
  async tab(name) {
    const holder = Object.keys(FOLDED).find((tab) => FOLDED[tab].includes(name));
    await this.page.getByRole("tab", { name: holder ?? name }).click();
    if (holder) await this.page.getByRole("tabpanel").getByRole("button", { name, exact: true }).click();
    await this.page.getByRole("tabpanel").getByText("Loading…").waitFor({ state: "detached" });
    await this.settled();
    return this.page.locator("#panel-body");
  }

  async writePolicy(code) {
    await this.policy.locator(".cm-content").focus();
    await this.press("ControlOrMeta+a");
    await this.page.keyboard.insertText(code);
    await expect(this.policy).toHaveAttribute("text", code);
  }

  view = (name) => this.page.getByRole("navigation").getByRole("link", { name }).click();

  async downloadFrom(button) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return readFileSync(await download.path(), "utf8");
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  openFile(content, name = "episode.json") {
    return this.openFiles({ [name]: content });
  }

  /** The full build may replace the input at any moment, and setInputFiles would then fill one that has left the page. */
  async openFiles(contents, input = this.page.locator("input[type=file]").first()) {
    const files = Object.entries(contents).map(([name, content]) => [name, new Uint8Array(Buffer.from(content))]);
    const choose = (element, files) => {
      if (!element.isConnected) return false;
      const chosen = new DataTransfer();
      for (const [name, bytes] of files) chosen.items.add(new File([bytes], name));
      element.files = chosen.files;
      element.dispatchEvent(new Event("change", { bubbles: true }));
      return true;
    };
    await expect.poll(() => input.evaluate(choose, files)).toBe(true);
  }
}

/** Training stops after a minute, and how far that gets depends on the machine. So tests go on, as the page invites. */
function keepTraining() {
  setInterval(() => {
    const isTimeUp = document.querySelector(".learn .settled")?.textContent.includes("for another minute");
    if (isTimeUp) document.querySelector(".learn .run").click();
  }, 1000);
}

/** Every test that uses `app` also fails on an uncaught error, or on a request to another host. */
export const test = base.extend({
  app: async ({ page }, use) => {
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    await page.route(
      (url) => url.hostname !== "127.0.0.1",
      (route) => (faults.push(route.request().url()), route.abort()),
    );
    await page.addInitScript(keepTraining);
    await use(new Playground(page));
    expect(faults).toEqual([]);
  },
});
