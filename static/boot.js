// Runs before the WebAssembly: sets the theme, says so if the page fails, loads the page's full build when it is first
// wanted, and starts the service worker. The other end is src/ui/browser/boot.rs.
(() => {
  // src/ui/browser/services.rs writes it.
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
    const isOurs = error instanceof Error && /playground-(page|full)|\.wasm|wasm-function/.test(error.stack ?? "");
    if (isOurs || document.getElementById("loading")) fail(String(error));
  }

  /** @type {((handover: string, files: File[]) => void) | undefined} */
  let takeOver;
  /** @type {(start: typeof takeOver) => void} */
  let offerFullBuild = () => {};
  // The full build reads the saved work before it offers to take over.
  const offered = new Promise((resolve) => (offerFullBuild = resolve));

  /** @returns {Promise<void>} rejected with the cause, as text */
  async function loadFullBuild() {
    const stamp = document.documentElement.dataset.build;
    try {
      const { default: start } = await import(`./playground-full.js?v=${stamp}`);
      await start({ module_or_path: `./playground-full_bg.wasm?v=${stamp}` });
      takeOver = await offered;
    } catch (error) {
      throw String(error);
    }
  }

  /** @returns {() => void} gives the focus, and the caret, to the element that has taken the focused one's place */
  function rememberFocus() {
    const old = /** @type {HTMLInputElement} */ (document.activeElement);
    const name = ["id", "data-view", "data-testid", "title"].find((name) => old.hasAttribute(name));
    const selector = name && `[${name}="${CSS.escape(old.getAttribute(name) ?? "")}"]`;
    const { selectionStart, selectionEnd } = old;
    return () => {
      const successor = /** @type {HTMLInputElement | null} */ (selector ? document.querySelector(selector) : null);
      successor?.focus({ preventScroll: true });
      if (typeof selectionStart === "number") successor?.setSelectionRange(selectionStart, selectionEnd);
    };
  }

  /**
   * @param {string} handover
   * @param {File[]} files those that the visitor chose, and that only the full build can open
   * @returns {Promise<void>}
   */
  async function handOver(handover, files) {
    const restoreFocus = rememberFocus();
    // The small build ends its app first, as soon as this returns to it.
    await Promise.resolve();
    // The full build gets a new root, since Yew leaves its marks on the old one.
    const root = Object.assign(element("div", ""), { id: "app" });
    document.getElementById("app")?.replaceWith(root);
    takeOver?.(handover, files);
    restoreFocus();
  }

  /**
   * Without service workers, as over plain HTTP, the page works as long as its host does.
   * @param {string} stamp
   * @param {string} paths of the files that only the page knows of, between commas
   * @returns {Promise<void>}
   */
  async function keepOffline(stamp, paths) {
    const files = paths.split(",").filter(Boolean);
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

  /**
   * The second click would send an action twice, or hit whatever has taken the button's place.
   * @param {MouseEvent} event
   * @returns {void}
   */
  function ignoreDoubleClick(event) {
    if (event.detail < 2 || !(/** @type {Element} */ (event.target).closest("[type=submit], .once"))) return;
    event.preventDefault();
    event.stopPropagation();
  }

  /**
   * An embed shares its host's history, so its links add nothing to that.
   * @param {MouseEvent} event
   * @returns {void}
   */
  function followInPlace(event) {
    const hash = /** @type {Element} */ (event.target).closest("a[href^='#/']")?.getAttribute("href");
    if (!hash || event.defaultPrevented || !new URLSearchParams(location.search).has("embed")) return;
    event.preventDefault();
    location.replace(hash);
  }

  applyTheme();
  Object.assign(window, { playground: { started: keepOffline, loadFullBuild, offerFullBuild, handOver } });
  darkSystem.addEventListener("change", applyTheme);
  addEventListener("click", ignoreDoubleClick, true);
  addEventListener("click", followInPlace);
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
