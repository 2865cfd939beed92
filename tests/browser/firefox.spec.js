// A smoke test in the system's Firefox. Playwright drives only a build of its own, so this uses Puppeteer.
import puppeteer from "puppeteer-core";
import { waysOut, listen } from "./listener.js";
import { expect, expectOfPython, native, test } from "./support.js";

test("Firefox plays, compares, learns, runs your code and keeps the build", async ({ baseURL }) => {
  const listener = await listen();
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    defaultViewport: { width: 1280, height: 720 },
  });
  try {
    const page = await browser.newPage();
    const click = (selector) => page.locator(selector).click();
    const shows = (text) => expectOfPython.poll(() => page.evaluate(() => document.body.innerText)).toContain(text);
    const go = (hash) => page.evaluate((hash) => (location.hash = hash), hash);
    await page.goto(`${baseURL}index.html?lesson=grpo`);
    await click("[title='One update']");
    await shows("✓ Done");

    await go("#/blackjack/compare?policies=basic&episodes=1000");
    await shows(native(["eval", "blackjack", "--policy", "basic", "-n", "1000", "--json"]).mean_return.toFixed(2));
    await click("input[aria-label='Your code']");
    await shows("your_code");

    await go("#/grid_world?seed=1&size=2");
    await click("[data-testid=action-DOWN]");
    await page.select("#player", "Your code");
    for (const [code, shown] of [
      ["function policy() {\n  return nothing;\n}", "line 2: ReferenceError"],
      ["\nfunction policy() { return 1 +* 2 }\n\n", "line 2: SyntaxError"],
      [`const policy = () => { ${waysOut(listener.port)}; throw "tried"; };`, "stopped: tried"],
      ["def policy(obs):\n  while True: pass", "line 2: it took over 3 seconds"],
      ["def policy(obs): return 'RIGHT'", "reached the goal"],
    ]) {
      await page.locator(".player-panel textarea").fill(code);
      await click(".play-pause");
      await shows(shown);
    }
    await page.waitForSelector("html[data-offline]");
    expect(listener.contacts).toEqual([]);
  } finally {
    listener.close();
    await browser.close();
  }
});
