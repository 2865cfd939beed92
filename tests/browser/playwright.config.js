import { defineConfig } from "@playwright/test";

const port = Number(process.env.TEST_PORT ?? 8190);

export default defineConfig({
  testDir: ".",
  outputDir: "../../test-results",
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  // Tests often wait, so one more than the cores of the CI machine.
  workers: 3,
  // These limits only end a test that is stuck. Beside the other suites, a test takes several times as long as it does alone.
  timeout: 600_000,
  expect: { timeout: 90_000 },
  reporter: "list",
  use: {
    baseURL: `http://127.0.0.1:${port}/a/b/`,
    viewport: { width: 1280, height: 720 },
    actionTimeout: 90_000,
    // offline.spec.js allows them. Elsewhere they would answer before a test's own routes.
    serviceWorkers: "block",
    // A test's page is short-lived, so optimising all but its hottest WebAssembly would take longer than it saves.
    launchOptions: { executablePath: process.env.CHROME, args: ["--js-flags=--wasm-tiering-budget=200000000"] },
  },
  webServer: [
    { command: `node static-host.js ../../dist ${port}`, port },
    { command: `"${process.env.OPENENV_PYTHON}" -B ../python/games.py ${port + 2}`, port: port + 2 },
  ],
});
