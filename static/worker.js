// Starts the page's full build in a worker. The first message brings the module, already compiled; the rest are jobs.
addEventListener(
  "message",
  async ({ data: module }) => {
    /** @type {MessageEvent[]} */
    const jobs = [];
    const hold = (/** @type {MessageEvent} */ job) => jobs.push(job);
    addEventListener("message", hold);
    try {
      const { default: start } = await import(`./playground-full.js${location.search}`);
      // Under scripts/serve the page's module has the same code, but it is tied to another script.
      const fits = WebAssembly.Module.imports(module).some((needed) => needed.module.includes("playground-full"));
      await start({ module_or_path: fits ? module : `./playground-full_bg.wasm${location.search}` });
      removeEventListener("message", hold);
      jobs.forEach(({ data, ports }) => dispatchEvent(new MessageEvent("message", { data, ports: [...ports] })));
    } catch (error) {
      // A rejected promise would not reach the page.
      reportError(error);
    }
  },
  { once: true },
);
