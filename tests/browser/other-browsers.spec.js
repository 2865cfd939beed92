// One smoke test, in Firefox and in WebKit.
import { firefox, webkit } from "./drivers.js";
import { waysOut, listen } from "./listener.js";
import { expect, expectOfPython, native, test } from "./support.js";

function enter(selector, value) {
  const field = document.querySelector(selector);
  if (!field) return false;
  field.value = value;
  for (const name of ["input", "change"]) field.dispatchEvent(new Event(name, { bubbles: true }));
  return true;
}

/** A move in JavaScript may take 3 seconds, and on a busy machine a blocked request can use them up. */
function textOrPlayAgain() {
  const [text, button] = [document.body.innerText, document.querySelector(".play-pause")];
  if (text.includes("gave no answer for 3 seconds") && !button.textContent.includes("Pause")) button.click();
  return text;
}

for (const [name, launch] of Object.entries({ Firefox: firefox, WebKit: webkit })) {
  test(`${name} plays, compares, learns, runs your code and keeps the build`, async ({ baseURL }) => {
    test.skip(launch === webkit && !process.env.WEBKIT_DRIVER, "this machine has no WebKitWebDriver");
    const [listener, { open, click, evaluate, close }] = [await listen(), await launch()];
    const shows = (text) => expectOfPython.poll(() => evaluate(() => document.body.innerText)).toContain(text);
    const fill = (selector, value) => expect.poll(() => evaluate(enter, selector, value)).toBe(true);
    const go = (hash) => evaluate((hash) => (location.hash = hash), hash);
    try {
      await open(`${baseURL}index.html?lesson=grpo`);
      await click("[title='One update']");
      await shows("✓ Done");
      await click(".lesson-foot .primary");
      await shows("Better than the rest");
      await evaluate(() => history.back());
      await shows("No table of values");

      await go("#/blackjack/compare?policies=basic&episodes=1000");
      await shows(native(["eval", "blackjack", "--policy", "basic", "-n", "1000", "--json"]).mean_return.toFixed(2));
      await click("input[aria-label='Your code']");
      await shows("your_code");

      await go("#/grid_world?seed=1&size=2");
      await click("[data-testid=action-DOWN]");
      await fill("#player", "Your code");
      for (const [code, shown] of [
        ["function policy() {\n  return nothing;\n}", "line 2: ReferenceError"],
        ["\nfunction policy() { return 1 +* 2 }\n\n", "line 2: SyntaxError"],
        [`const policy = () => { ${waysOut(listener.port)}; throw "tried"; };`, "stopped: tried"],
        ["def policy(obs):\n  return nothing", "line 2: NameError"],
        ["def policy(obs):\n  while True: pass", "line 2: it took over 3 seconds"],
        ["def policy(obs): return 'RIGHT'", "reached the goal"],
      ]) {
        await fill(".player-panel textarea", code);
        await click(".play-pause");
        await expectOfPython.poll(() => evaluate(textOrPlayAgain)).toContain(shown);
      }
      await expect.poll(() => evaluate(() => "offline" in document.documentElement.dataset)).toBe(true);
      expect(listener.contacts).toEqual([]);
    } finally {
      listener.close();
      await close();
    }
  });
}
