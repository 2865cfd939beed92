// Starts the page's full build in a worker. The first message brings the module, already compiled; the rest are jobs.
addEventListener(
  "message",
  async ({ data: module }) => {
    /** @type {unknown[]} */
    const jobs = [];
    const hold = (/** @type {MessageEvent} */ { data }) => jobs.push(data);
    addEventListener("message", hold);
    try {
      const { default: start } = await import(`./playground-full.js${location.search}`);
      // Under scripts/serve the page's module has the same code, but it is tied to another script.
      const fits = WebAssembly.Module.imports(module).some((needed) => needed.module.includes("playground-full"));
      await start({ module_or_path: fits ? module : `./playground-full_bg.wasm${location.search}` });
      removeEventListener("message", hold);
      jobs.forEach((data) => dispatchEvent(new MessageEvent("message", { data })));
    } catch (error) {
      // A rejected promise would not reach the page.
      reportError(error);
    }
  },
  { once: true },
);
