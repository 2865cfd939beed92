// The system's Firefox and WebKit behind one small interface. Playwright drives only builds of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import puppeteer from "puppeteer-core";
import { expect } from "./support.js";

export async function firefox() {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    defaultViewport: { width: 1280, height: 720 },
  });
  const page = await browser.newPage();
  return {
    open: (url) => page.goto(url),
    click: (selector) => page.locator(selector).click(),
    evaluate: (work, ...args) => page.evaluate(work, ...args),
    close: () => browser.close(),
  };
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** WebKitGTK's own browser, over the WebDriver protocol. It has no headless mode, so it gets a screen in memory. */
export async function webkit() {
  const port = await freePort();
  const args = ["--auto-servernum", "--server-args=-screen 0 1400x900x24", process.env.WEBKIT_DRIVER, `--port=${port}`];
  const driver = spawn("xvfb-run", args, { detached: true, stdio: "ignore" });
  async function call(path, body, method = "POST") {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }
  let session;
  const close = async () => {
    await call(session, undefined, "DELETE").catch(() => {});
    process.kill(-driver.pid);
  };
  try {
    await expect(() => call("/status", undefined, "GET")).toPass({ timeout: 90_000 });
    session = `/session/${(await call("/session", { capabilities: {} })).sessionId}`;
    await call(`${session}/window/rect`, { width: 1280, height: 800 });
  } catch (error) {
    await close();
    throw error;
  }
  async function click(value) {
    const [element] = Object.values(await call(`${session}/element`, { using: "css selector", value }));
    await call(`${session}/element/${element}/click`, {});
  }
  return {
    open: (url) => call(`${session}/url`, { url }),
    click: (selector) => expect(() => click(selector)).toPass({ timeout: 90_000 }),
    evaluate: (work, ...args) => call(`${session}/execute/sync`, { script: `return (${work})(...arguments)`, args }),
    close,
  };
}
