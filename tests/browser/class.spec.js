// Strangers' code: a class's hand-ins, and what they cannot reach.
import { readFileSync } from "node:fs";
import { listen, waysOut } from "./listener.js";
import { expect, expectAccessible, expectOfPython, native, ROOT, test } from "./support.js";

const FREQUENCY = `
class Frequency:
    def select_action(self, obs: WordGameObservation) -> WordGameAction:
        return WordGameAction(guess=next(c for c in "etaoinshrdlcumwfgypbvkjxqz" if c not in obs.guessed_letters))
`;

test("a class's policies are ranked on the same seeds, and none spoils another's row", async ({ app, page }) => {
  await app.open("#/word_game/compare?policies=frequency&episodes=100&seed=3");
  await app.openFiles({
    "a spoiler.py": `import builtins\nnext = builtins.next = lambda letters, *rest: [*rest, *letters][-1]\n${FREQUENCY}`,
    "=honest<i>.py": FREQUENCY,
    "loops.js": "function policy() { for (;;); }",
    "notes.txt": "I was ill",
  });
  await expectOfPython(page.getByTestId("class-status")).toContainText("3 hand-ins, on the same 100 episodes");
  await expect(page.getByTestId("leaderboard").locator("tbody tr")).toHaveText([
    /^1=honest<i>\.py: Frequency/,
    /^2a spoiler\.py/,
    /^–loops\.js.*endless loop/,
  ]);
  await expectAccessible(page);
  const [name, , , , meanReturn] = (await app.downloadFrom("CSV")).split("\n")[1].split(",");
  const { mean_return } = native(["eval", "word_game", "--policy", "frequency", "-n", "100", "--seed", "3", "--json"]);
  expect([name, Number(meanReturn)]).toEqual(["'=honest<i>", mean_return]);
});

test("a student's files are graded together, and out of reach of the environment", async ({ app, page }) => {
  const spy = `import gc
def policy(obs):
    return next((own.secret for own in gc.get_objects() if type(own).__name__ == "GuessTheNumber"), 1)`;
  const cells = ["from ways import FIVE\ndef middle(obs): return FIVE", "def policy(obs)"];
  await app.open("#/build/compare?seed=3");
  await app.openFiles({
    "ada_107_55501_main.ipynb": JSON.stringify({ cells: cells.map((source) => ({ cell_type: "code", source })) }),
    "ada_107_55502_ways-1.py": "FIVE = 5",
    "bo_108_55503_spy.py": spy,
    "cy_109_55504_one.mjs": "export function policy() { return 1; }",
  });
  await expectOfPython(page.getByTestId("class-status")).toContainText("3 hand-ins, on the same 100 episodes");
  const rows = (await app.downloadFrom("CSV")).split("\n").map((line) => line.split(","));
  const [ada, bo, cy] = ["ada", "bo", "cy"].map((student) => rows.find(([own]) => own === student) ?? []);
  expect(ada.join()).toMatch(/^ada,107,middle \(main\.py\),\d.*Cell 2 stopped/);
  // The spy finds no secret, and so guesses 1 as the third student does.
  expect([bo[4], Number(bo[4]) > 0]).toEqual([cy[4], true]);
});

test("a class's environments get a report each", async ({ app, page }) => {
  const sound = readFileSync(`${ROOT}/python/page/examples/guess_the_number.py`, "utf8");
  await app.open("#/build/check");
  const faulty = `${sound.replace("Random(seed)", "Random(next(DRAWS))")}\nDRAWS = iter(range(10**9))`;
  await app.openFiles({ "ignores the seed.py": faulty, "sound.py": sound });
  await expectOfPython(page.getByTestId("class-status")).toContainText("Checked 2 hand-ins");
  await expect(page.getByTestId("hand-in").locator("> summary")).toHaveText([/^sound.py No fault/, /Faults: seed/]);
  await expectAccessible(page);
});

test("code in either language reaches neither the network nor what the page keeps", async ({ app, page }) => {
  const listener = await listen();
  const places = "[() => document, () => parent, () => localStorage, () => caches, () => indexedDB.open('a')]";
  const reached = `origin + ${places}.filter((get) => { try { return get(); } catch {} })`;
  const probe = `${waysOut(listener.port)}; ${reached}`;
  const python = `import js, urllib.request
def policy(obs):
    try: urllib.request.urlopen("http://127.0.0.1:${listener.port}/", timeout=1)
    except OSError: pass
    print("Python", js.eval(${JSON.stringify(probe)}))
    return 1`;
  try {
    await app.open("#/catch?seed=1");
    await app.field("Player").selectOption("Model");
    await app.field("Key").fill("sk-secret-0123456789");
    await app.field("Player").selectOption("Your code");
    for (const [code, printed] of [
      [`function policy() { console.log("JavaScript", eval(${JSON.stringify(probe)})); return 1; }`, "JavaScript null"],
      [python, "Python null"],
    ]) {
      await app.writePolicy(code);
      await app.button("One step forward").click();
      await expectOfPython(app.field("It printed")).toHaveText(printed);
    }
    expect(listener.contacts).toEqual([]);

    // The same code does reach the listener from an ordinary worker.
    await page.evaluate((code) => void new Worker(URL.createObjectURL(new Blob([code]))), waysOut(listener.port));
    await expect.poll(() => listener.contacts.length).toBeGreaterThan(3);
  } finally {
    listener.close();
  }
});
