// Runs before the WebAssembly: sets the theme, loads the lab when it is first wanted, says so if either fails,
// and starts the service worker.
(() => {
  // src/ui/browser.rs writes it.
  const THEME_KEY = "openenv-playground:1:theme";
  const SLOW_MS = 10000;
  // So that keeping the build does not slow its first load.
  const KEEP_AFTER_MS = 1000;
  const darkSystem = matchMedia("(prefers-color-scheme: dark)");
  let hasFailed = false;

  /** @returns {string | null} */
  function storedTheme() {
    try {
      return localStorage.getItem(THEME_KEY);
    } catch {
      return null;
    }
  }

  /** @returns {void} */
  function applyTheme() {
    const stored = storedTheme();
    const isDark = stored === "dark" || (stored !== "light" && darkSystem.matches);
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
  }

  /**
   * @param {string} tag
   * @param {string} text
   * @returns {HTMLElement}
   */
  function element(tag, text) {
    return Object.assign(document.createElement(tag), { textContent: text });
  }

  /**
   * @param {string} cause
   * @returns {void}
   */
  function fail(cause) {
    const app = document.getElementById("app");
    if (!app) return addEventListener("DOMContentLoaded", () => fail(cause));
    if (hasFailed) return;
    hasFailed = true;
    const isLoading = document.getElementById("loading") !== null;
    const title = isLoading ? "The playground could not load" : "The playground stopped";
    const advice = isLoading ? loadingAdvice() : "This is a fault of ours. Your episode is in the address, so reload.";
    for (const id of ["lab", "lesson"]) document.getElementById(id)?.remove();
    app.replaceChildren(apology(title, advice, cause));
  }

  /**
   * @param {string} title
   * @param {string} advice
   * @param {string} cause
   * @returns {HTMLElement}
   */
  function apology(title, advice, cause) {
    const alert = element("div", "");
    alert.setAttribute("role", "alert");
    alert.dataset.testid = "error";
    alert.append(element("h1", title), element("p", advice), element("code", cause));
    const reload = element("button", "Reload");
    reload.addEventListener("click", () => location.reload());
    const main = element("main", "");
    main.className = "splash";
    main.append(alert, reload);
    return main;
  }

  /** @returns {string} */
  function loadingAdvice() {
    if (typeof WebAssembly !== "object") return "This browser has WebAssembly turned off, and the page needs it.";
    if (location.protocol === "file:") return "Browsers do not run WebAssembly from a folder. Serve it over HTTP.";
    return "Its WebAssembly did not arrive or did not start. Check the connection, then reload.";
  }

  /**
   * Browser extensions throw errors of their own, which must not take a working page down.
   * @param {unknown} error
   * @returns {void}
   */
  function failIfOurs(error) {
    const isOurs = error instanceof Error && /playground-(page|lab)|\.wasm|wasm-function/.test(error.stack ?? "");
    if (isOurs || document.getElementById("loading")) fail(String(error));
  }

  /**
   * Holds the page's messages to the lab until the lab is there to hear them. See src/ui/bridge.rs.
   * @param {Event} first
   * @returns {Promise<void>}
   */
  async function loadLab(first) {
    const held = [first];
    const hold = held.push.bind(held);
    addEventListener(first.type, hold);
    const stamp = document.documentElement.dataset.build;
    try {
      const { default: start } = await import(`./playground-lab.js?v=${stamp}`);
      await start({ module_or_path: `./playground-lab_bg.wasm?v=${stamp}` });
      removeEventListener(first.type, hold);
      held.forEach((event) => dispatchEvent(event));
    } catch (error) {
      const advice = "Play still works. Check the connection, then reload.";
      const lab = document.getElementById("lab");
      lab?.replaceChildren(apology("This view could not load", advice, String(error)));
      const detail = ["problem", "That could not load", "check the connection, then reload"];
      if (lab?.hidden) dispatchEvent(new CustomEvent("playground:to-page", { detail }));
    }
  }

  /**
   * Without service workers, as over plain HTTP, the page works as long as its host does.
   * @param {Event} started has the build's stamp, then the files that only the page knows of
   * @returns {Promise<void>}
   */
  async function keepOffline(started) {
    const [stamp, ...files] = /** @type {CustomEvent<string[]>} */ (started).detail;
    const { dataset } = document.documentElement;
    dataset.build = stamp;
    await new Promise((resolve) => setTimeout(resolve, KEEP_AFTER_MS));
    try {
      const { serviceWorker } = navigator;
      const note = () => serviceWorker.controller?.scriptURL.includes(`?v=${stamp}`) && (dataset.offline = "");
      serviceWorker.addEventListener("controllerchange", note);
      note();
      await serviceWorker.register(`service-worker.js?v=${stamp}${files.map((file) => `&file=${file}`).join("")}`);
    } catch {
      // They are denied, or the host is out of reach.
    }
  }

  applyTheme();
  addEventListener("playground:started", keepOffline);
  addEventListener("playground:to-lab", loadLab, { once: true });
  darkSystem.addEventListener("change", applyTheme);
  addEventListener("unhandledrejection", (event) => failIfOurs(event.reason));
  addEventListener(
    "error",
    (event) => {
      const { target } = event;
      if (target instanceof HTMLScriptElement && target.type === "module") fail("A script could not be fetched.");
      else if (target === window) failIfOurs(event.error ?? event.message);
    },
    true,
  );
  setTimeout(() => {
    document.getElementById("loading")?.replaceChildren("Still loading. The connection may be slow or blocked.");
  }, SLOW_MS);
})();
