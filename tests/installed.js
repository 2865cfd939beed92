// Runs an installed binary from an empty folder, and looks at its /web: installed.js COMMAND playground|advice
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium, expect } from "@playwright/test";

const [command, shown] = process.argv.slice(2);
const cwd = mkdtempSync(join(tmpdir(), "playground-"));
const server = spawn(command, ["serve", "--port", "0"], { cwd });
const browser = await chromium.launch({ executablePath: process.env.CHROME });
try {
  const url = (await once(createInterface(server.stderr), "line"))[0].match(/listening on (\S+)/)[1];
  const page = await browser.newPage();
  await page.goto(`${url}/web#/silent_failure?seed=1`);
  if (shown === "advice") {
    await expect(page.getByText("rustup target add")).toBeVisible();
  } else {
    await page.getByTestId("action-flag").click();
    await expect(page.getByTestId("step-count")).toHaveText("1");
    await page.getByRole("link", { name: "Compare" }).click();
    await expect(page.getByRole("row", { name: /success rate/ })).toContainText("%", { timeout: 60_000 });
  }
  expect((await fetch(`${url}/envs/catch/reset`, { method: "POST" })).status).toBe(200);
} finally {
  await browser.close();
  server.kill();
  rmSync(cwd, { recursive: true });
}
