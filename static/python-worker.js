// Starts Pyodide in a sandbox, and passes each request to python/page/playground/service.py. The other end is
// src/ui/browser/background/sandbox.rs.
(() => {
  const MOST_MEMORY_BYTES = 2 ** 30;
  const TICK_MS = 200;
  const SIGINT = 2;
  // No request goes there. The sandbox has no network, so `fetch` is replaced.
  const HOME = "https://python.invalid/";
  /** @type {Record<string, string[]>} what to import from each part as soon as it has come */
  const MODULES = {
    openenv: ["playground.finding", "playground.episodes"],
    numpy: ["numpy.random"],
    gymnasium: ["playground.adapter_gymnasium", "gymnasium.envs.classic_control", "gymnasium.envs.toy_text"],
  };

  /** @type {any} */
  let pyodide;
  /** @type {(request: string) => Promise<string>} */
  let handle;
  const installed = new Set();

  // Python then raises MemoryError, where the browser would end the whole tab.
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (/** @type {number} */ pages) {
    if (this.buffer.byteLength + pages * 2 ** 16 > MOST_MEMORY_BYTES) throw new RangeError("out of memory");
    return grow.call(this, pages);
  };

  /** @returns {object} Python reads its first element very often, and takes a number there as a signal */
  function ticker() {
    let [reads, next] = [0, 0];
    return {
      get 0() {
        if (++reads % 16 !== 0 || performance.now() < next) return 0;
        next = performance.now() + TICK_MS;
        return SIGINT;
      },
      set 0(_cleared) {},
    };
  }

  /**
   * @param {Record<string, ArrayBuffer>} files
   * @param {() => void} onProgress
   * @returns {Promise<void>}
   */
  async function start(files, onProgress) {
    const textOf = (/** @type {string} */ name) => new TextDecoder().decode(files[name]);
    self.fetch = async (url) => {
      const name = String(url).replace(HOME, "");
      if (!files[name]) throw new TypeError("code in the page has no network");
      return new Response(files[name], { headers: { "content-type": "application/wasm" } });
    };
    /** @type {(name: string) => Promise<any>} */
    const load = (name) => import(`data:text/javascript;charset=utf-8,${encodeURIComponent(textOf(name))}`);
    const [loader, engine] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(load));
    const { info, sources } = JSON.parse(textOf("playground.json"));
    pyodide = await loader.loadPyodide({
      indexURL: HOME,
      createPyodideModule: engine.default,
      lockFileContents: { info, packages: {} },
      // The order of a set of strings is then the same in every sandbox.
      env: { PYTHONHASHSEED: "0" },
    });
    for (const [path, text] of sources) {
      pyodide.FS.mkdirTree(`/own/${path.replace(/[^/]*$/, "")}`);
      pyodide.FS.writeFile(`/own/${path}`, text);
    }
    pyodide.pyimport("sys").path.append("/own");
    handle = pyodide.pyimport("playground.service").start("/home/pyodide/project", onProgress);
    pyodide.setInterruptBuffer(ticker());
  }

  /**
   * @param {string[]} parts
   * @param {MessagePort} supply
   * @param {() => void} onProgress
   * @returns {Promise<string>}
   */
  async function prepare(parts, supply, onProgress) {
    const missing = ["python", ...parts].filter((part) => !installed.has(part));
    if (missing.length === 0) return "{}";
    supply.postMessage(missing);
    /** @type {Record<string, ArrayBuffer> | string} */
    const files = await new Promise((resolve) => (supply.onmessage = ({ data }) => resolve(data)));
    if (typeof files === "string") throw files;
    if (!pyodide) await start(files, onProgress);
    for (const name of Object.keys(files).filter((name) => name.endsWith(".whl"))) {
      pyodide.unpackArchive(files[name], "wheel", { extractDir: "/own" });
    }
    missing.forEach((part) => installed.add(part));
    return handle(JSON.stringify({ do: "warm_up", modules: missing.flatMap((part) => MODULES[part] ?? []) }));
  }

  addEventListener(
    "message",
    ({ ports: [port, supply] }) => {
      const post = port.postMessage.bind(port);
      /** @type {(error: any) => void} */
      function fail(error) {
        const cause = error instanceof RangeError ? "its calls were nested too deeply" : error?.message;
        const message = typeof error === "string" ? error : `Python stopped: ${String(cause).trim().slice(-500)}`;
        post(JSON.stringify({ fault: { message, is_fatal: true } }));
      }
      // Python runs a request as a task, so what ends the interpreter is thrown outside that request's promise.
      addEventListener("error", (event) => (event.preventDefault(), fail(event.error ?? event)));
      port.onmessage = async ({ data }) => {
        try {
          const isPreparing = data.startsWith('{"do":"prepare"');
          post(await (isPreparing ? prepare(JSON.parse(data).parts, supply, () => post("")) : handle(data)));
        } catch (error) {
          fail(error);
        }
      };
    },
    { once: true },
  );
})();
