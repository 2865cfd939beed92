// Makes the sandboxes that users' code runs in, and fetches Python for them. The other end is
// src/ui/browser/background/frame.rs.
//
// A sandbox is a worker inside a frame. The frame has no origin, so the code reaches nothing that the page keeps. The
// worker inherits the frame's content security policy, which leaves it no network. No user's code runs in the frame.
(() => {
  const RULES = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' data:; worker-src data:";
  const FRAME = `<meta http-equiv="Content-Security-Policy" content="${RULES}"><script>
    onmessage = ({ source, data: { script, type }, ports }) => source === parent &&
      new Worker("data:text/javascript;charset=utf-8," + encodeURIComponent(script), { type }).postMessage(null, ports);
  </script>`;
  const FOLDER = new URL("python/", location.href).href;
  const STAMP = document.documentElement.dataset.build;
  const CACHE = `openenv-playground-python:${FOLDER}`;
  const NOT_BUILT = "this copy of the playground was built without Python; see docs/your-environment.md";
  const NO_OFFLINE = "a browser keeps pages only from HTTPS or localhost, and only while it may store site data";
  const LOOK_EVERY_MS = 200;
  const PATIENCE_MS = 60000;

  /** @typedef {{ name: string, bytes: number, hash: string }} Listed */
  /** @type {Map<string, Promise<Blob>>} */
  const blobs = new Map();
  const progress = { wanted: 0, arrived: 0 };

  /**
   * @param {number} wanted how many more bytes are on their way
   * @param {number} arrived how many more have come
   * @returns {void}
   */
  function count(wanted, arrived) {
    progress.wanted += wanted;
    progress.arrived += arrived;
    if (progress.arrived >= progress.wanted) Object.assign(progress, { wanted: 0, arrived: 0 });
    dispatchEvent(new MessageEvent("python-progress", { data: JSON.stringify([progress.arrived, progress.wanted]) }));
  }

  /** @returns {Promise<Cache | undefined>} none over plain HTTP, or where storage is denied */
  const openCache = async () => window.caches?.open(CACHE).catch(() => undefined);

  /**
   * @param {string} url
   * @param {number} bytes the file's size if its progress is to be shown, and otherwise 0
   * @returns {Promise<Blob>}
   */
  async function download(url, bytes) {
    let left = bytes;
    count(bytes, 0);
    try {
      const response = await fetch(url);
      if (response.status === 404) throw NOT_BUILT;
      if (!response.ok || !response.body) throw `Python could not be fetched (the host answered ${response.status})`;
      const counter = new TransformStream({
        transform(chunk, controller) {
          const arrived = Math.min(left, chunk.length);
          left -= arrived;
          count(0, arrived);
          controller.enqueue(chunk);
        },
      });
      const blob = await new Response(response.body.pipeThrough(counter)).blob();
      if (bytes && blob.size !== bytes) throw "the playground has been updated since this page was opened; reload it";
      return blob;
    } catch (error) {
      throw typeof error === "string" ? error : "Python could not be fetched; check the connection, and try again";
    } finally {
      count(0, left);
    }
  }

  /**
   * @param {string} url
   * @param {number} bytes as for `download`
   * @returns {Promise<Blob>} from this visit's memory, the browser's cache or the site
   */
  function fileAt(url, bytes) {
    async function find() {
      const cache = await openCache();
      const kept = await cache?.match(url);
      if (kept) return kept.blob();
      const blob = await download(url, bytes);
      await cache?.put(url, new Response(blob)).catch(() => {});
      // The same file of an earlier release is of no more use.
      const versions = (await cache?.keys(url, { ignoreSearch: true })) ?? [];
      versions.filter((version) => version.url !== url).forEach((version) => cache?.delete(version));
      return blob;
    }
    const blob = blobs.get(url) ?? find();
    blobs.set(url, blob);
    blob.catch(() => blobs.delete(url));
    return blob;
  }

  /** @returns {Promise<Record<string, Listed[]>>} the files of each part of Python */
  const listing = async () => JSON.parse(await (await fileAt(`${FOLDER}runtime.json?v=${STAMP}`, 0)).text());

  /**
   * @param {string[]} parts as python/runtime/assemble.js names them
   * @returns {Promise<Record<string, ArrayBuffer>>} their files, by name. WebKit lets no sandbox read a blob.
   */
  async function filesOf(parts) {
    const files = Object.entries(await listing()).flatMap(([part, files]) =>
      (parts.includes(part) ? files : []).map(async ({ name, bytes, hash }) => [
        name,
        await (await fileAt(`${FOLDER}${name}?v=${hash}`, part === "editor" ? 0 : bytes)).arrayBuffer(),
      ]),
    );
    return Object.fromEntries(await Promise.all(files));
  }

  /**
   * @param {string} script the worker's. It gets `port`, and a second one on which it can ask for parts of Python.
   * @param {WorkerType} type
   * @param {MessagePort} port
   * @returns {HTMLElement} the frame. Removing it ends the worker.
   */
  function open(script, type, port) {
    const supply = new MessageChannel();
    supply.port1.onmessage = async ({ data }) => {
      const files = await filesOf(data).catch(String);
      supply.port1.postMessage(files, typeof files === "string" ? [] : Object.values(files));
    };
    const frame = Object.assign(document.createElement("iframe"), { hidden: true, title: "Sandbox" });
    frame.sandbox.add("allow-scripts");
    frame.srcdoc = FRAME;
    const start = () => frame.contentWindow?.postMessage({ script, type }, "*", [port, supply.port2]);
    frame.addEventListener("load", start, { once: true });
    return document.body.appendChild(frame);
  }

  /** @returns {Promise<void>} if it fails, a plain text box stands in for the editor */
  async function loadEditor() {
    try {
      if (customElements.get("code-editor")) return;
      const files = await filesOf(["editor"]);
      await import(URL.createObjectURL(new Blob([files["editor.js"]], { type: "text/javascript" })));
    } catch {
      // Run says why, since Python comes from the same place.
    }
  }

  /** @returns {Promise<void>} rejected with the cause, as text */
  async function keepOffline() {
    const cache = await openCache();
    if (!cache || !navigator.serviceWorker) throw NO_OFFLINE;
    // What this visit has in memory may have been dropped from the cache since.
    blobs.clear();
    await filesOf(Object.keys(await listing()));
    const copies = await Promise.all([...blobs.keys()].map((url) => cache.match(url)));
    if (!copies.every(Boolean)) throw "this browser has too little room for Python; free some, and try again";
    // static/boot.js has asked the service worker to keep the page itself, and marks it when that is done.
    for (let waited = 0; !("offline" in document.documentElement.dataset); waited += LOOK_EVERY_MS) {
      if (waited > PATIENCE_MS) throw "the page itself has not been kept; check the connection, reload, and try again";
      await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MS));
    }
  }

  Object.assign(window, { playgroundSandbox: { open, loadEditor, keepOffline } });
})();
