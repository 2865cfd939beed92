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
      await start({ module_or_path: module });
      removeEventListener("message", hold);
      jobs.forEach((data) => dispatchEvent(new MessageEvent("message", { data })));
    } catch (error) {
      // A rejected promise would not reach the page.
      reportError(error);
    }
  },
  { once: true },
);
