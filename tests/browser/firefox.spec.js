// A smoke test in the system's Firefox, by WebDriver BiDi.
import { firefox } from "@playwright/test";
import { expect, native, test } from "./support.js";

test("Firefox plays, compares, learns, runs your code and keeps the build", async ({ baseURL }) => {
  const browser = await firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX });
  try {
    const page = await browser.newPage({ serviceWorkers: "allow" });
    const button = (name) => page.getByRole("button", { name, exact: true });
    await page.goto(`${baseURL}index.html?lesson=grpo`);
    await button("Step").click();
    await expect(page.getByTestId("task")).toContainText("Done");

    await page.evaluate(() => (location.hash = "#/blackjack/compare?policies=basic&episodes=1000"));
    const { mean_return } = native(["eval", "blackjack", "--policy", "basic", "-n", "1000", "--json"]);
    await expect(page.getByRole("row", { name: /mean return/ })).toContainText(mean_return.toFixed(2));
    await page.getByRole("checkbox", { name: "Your code" }).check();
    await expect(page.getByRole("columnheader", { name: "your_code" })).toBeVisible();

    await page.evaluate(() => (location.hash = "#/grid_world?seed=1&size=2"));
    await page.getByTestId("action-DOWN").click();
    await page.getByLabel("Player", { exact: true }).selectOption("Your code");
    for (const [code, shown] of [
      ["function policy() {\n  return nothing;\n}", "line 2: ReferenceError"],
      ["\nfunction policy() { return 1 +* 2 }\n\n", "line 2: SyntaxError"],
      ["const policy = () => 'RIGHT';", "reached the goal"],
    ]) {
      await page.getByLabel("Your policy, in JavaScript").fill(code);
      await button("Play").click();
      await expect(page.getByText(shown).first()).toBeVisible();
    }
    await expect(page.locator("html")).toHaveAttribute("data-offline", "");
  } finally {
    await browser.close();
  }
});
