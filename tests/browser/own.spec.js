// Environments as their authors have them: a server without a socket, and a file that `serve` loads again.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { expect, expectAccessible, serve, test } from "./support.js";

const PYTHON = process.env.OPENENV_PYTHON;
const PLAIN_SERVERS = new URL("../python/plain_servers.py", import.meta.url).pathname;

const doubler = (pay) => `
class Doubler:
    def reset(self):
        return {"said": 0}

    def step(self, action: bool):
        return {"said": int(action), "reward": ${pay} * action, "done": False}
`;

test("a server without a socket is played, compared by task and checked", async ({ app, page }) => {
  const plain = spawn(PYTHON, ["-B", PLAIN_SERVERS]);
  const [address] = await once(createInterface(plain.stdout), "line");
  const relay = await serve("--remote", `${address}/in_header`);
  try {
    // This one allows any page, and so needs no relay.
    await app.open(`#/remote?url=${address}/in_body/docs`);
    await page.getByTestId("connect").click();
    await page.getByLabel("Task").selectOption("hard");
    await expect(page).toHaveURL(/task_id.*hard/);
    await app.action(`${(await app.observation()).number}`).click();
    await expect(app.total).toHaveText("3");
    await expectAccessible(page);

    await page.goto(`${relay.url}/web/#/remote/compare?url=${address}/in_header&episodes=10`);
    await page.getByTestId("connect").click();
    await app.button("Run").click();
    await expect(page.getByTestId("tasks").locator("tbody tr")).toHaveText([/^easy5/, /^hard5/]);
    await expectAccessible(page);

    await page.goto(`${relay.url}/web/#/remote?url=${relay.url}`);
    await page.getByTestId("connect").click();
    await page.getByTestId("games").getByText("catch").click();
    await expect(page.getByText(`Connected to ${relay.url}/envs/catch`)).toBeVisible();
  } finally {
    relay.stop();
    plain.kill();
  }
});

test("a path opens by itself, and its episode is played again at each save", async ({ app, page }, testInfo) => {
  const file = testInfo.outputPath("doubler.py");
  writeFileSync(file, doubler(2));
  const server = await serve(file, "--python", PYTHON);
  try {
    await page.goto(server.url);
    await app.action("true").click();
    await expect(app.total).toHaveText("2");

    writeFileSync(file, doubler("2 +* "));
    await expect(app.error).toContainText("doubler.py, line 7: SyntaxError");
    writeFileSync(file, doubler(50));
    await expect(app.total).toHaveText("50");
    await app.action("true").click();
    await expect(app.total).toHaveText("100");
    // The step that was taken since belongs to the episode too.
    writeFileSync(file, doubler(7));
    await expect(app.total).toHaveText("14");
    await expect(app.error).toHaveCount(0);
  } finally {
    server.stop();
  }
});
