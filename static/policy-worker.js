// Runs a policy that is written in JavaScript. The first request has the code, and each later one a list of calls.
// The other end is src/ui/browser/background/sandbox.rs, which ends this worker if it falls silent.
(() => {
  const SIGN_OF_LIFE_MS = 100;
  const MOST_LOG_LINES = 20;
  const LONGEST_TEXT = 500;
  /** @type {(text: string) => void} */
  let post;

  /** @type {string | undefined} */
  let code;
  /** @type {{ files: Record<string, string>, path: string }} a student's files, and which of them is the code */
  let handIn = { files: {}, path: "" };
  /** @typedef {(module: Module, exports: object, require: (name: string) => unknown) => unknown} TopLevel */
  /** @typedef {{ exports: any }} Module */
  /** @type {Map<string, TopLevel>} by path */
  const compiled = new Map();
  /** @type {unknown[]} one for each lane */
  const policies = [];
  /** @type {string[]} */
  let log = [];
  let state = 0;
  /** @type {any} what the code threw last. WebKit leaves it out of the error event of a worker that has no origin. */
  let error;

  /** @returns {number} from 0 up to 1. A Weyl sequence through MurmurHash3's finaliser, fixed so that a seed keeps its episode. */
  function random() {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }
  Math.random = random;

  /** @type {(value: unknown) => string} */
  function shown(value) {
    try {
      return typeof value === "object" && !(value instanceof Error) ? JSON.stringify(value) : String(value);
    } catch {
      return "[an object]";
    }
  }
  /** @type {(text: string) => string} */
  const shortened = (text) => [...text.slice(0, 2 * LONGEST_TEXT)].slice(0, LONGEST_TEXT).join("");
  console.log = (...values) => log.length < MOST_LOG_LINES && log.push(shortened(values.map(shown).join(" ")));

  /**
   * A real module would run only once, and variables must start afresh in each episode.
   * @param {string} source
   * @returns {string} it with `require` and `module.exports` for `import` and `export`, and each line in its place
   */
  function asScript(source) {
    /** @type {(list: string) => string[][]} each name of `a, b as c`, and its alias */
    const pairs = (list) => [...list.matchAll(/([\w$]+)(?:\s+as\s+([\w$]+))?/g)].map(([, own, as]) => [own, as ?? own]);
    /** @type {(text: string) => string} */
    const lineEnds = (text) => text.replace(/[^\n]/g, "");
    /** @type {string[][]} */
    const exported = [];
    const script = source
      .replace(
        /^[ \t]*import\s+([\w$]+)?[\s,]*(?:\*\s*as\s+([\w$]+)|\{([^}]*)\})?\s*from\s*(["'].+?["'])/gm,
        (all, main, whole, list = "", name) => {
          const parts = pairs(list).map(([own, alias]) => `const ${alias} = require(${name}).${own};`);
          if (main) parts.push(`const ${main} = require(${name}).default ?? require(${name});`);
          if (whole) parts.push(`const ${whole} = require(${name});`);
          return parts.join(" ") + lineEnds(all);
        },
      )
      .replace(
        /(?<=^[ \t]*|[;}] *)export\s*\{([^}]*)\}/gm,
        (all, list) => (exported.push(...pairs(list)), lineEnds(all)),
      )
      .replace(
        /(?<=^[ \t]*|[;}] *)export +(default +)?(?=(?:async +)?(?:function|class|const|let|var)[ *]+([\w$]+))/gm,
        (_, isDefault, name) => (exported.push([name, isDefault ? "default" : name]), ""),
      )
      .replace(/(?<=^[ \t]*|[;}] *)export +default\b/gm, "module.exports.default =");
    return `${script}\n;${exported.map(([own, alias]) => `module.exports.${alias} = ${own};`).join("")}`;
  }

  /** @type {(from: string, name: string) => string | undefined} the student's file that an import names */
  function pathOf(from, name) {
    const parts = from.split("/").slice(0, -1);
    name.split("/").forEach((part) => (part === ".." ? parts.pop() : part !== "." && parts.push(part)));
    const paths = ["", ".js", ".mjs", ".json", "/index.js"].map((ending) => parts.join("/") + ending);
    return paths.find((path) => Object.hasOwn(handIn.files, path));
  }

  /** @type {(path: string, source: string) => TopLevel} */
  function compile(path, source) {
    const script = asScript(path.endsWith(".json") ? `module.exports = ${source}` : source);
    // On the code's first line, so that its line numbers hold. The inner function lets it declare the three names itself.
    const text = `(module, exports, require) => (() => {${script}return typeof policy === "function" && policy})()`;
    return (0, eval)(`${text}\n//# sourceURL=${path === handIn.path ? "policy.js" : "helper.js"}`);
  }

  /**
   * @param {string} path
   * @param {string} source
   * @param {Map<string, Module>} modules those that this episode has run
   * @returns {unknown} the file's policy
   */
  function run(path, source, modules) {
    const topLevel = compiled.get(path) ?? compile(path, source);
    /** @type {Module} */
    const module = { exports: {} };
    compiled.set(path, topLevel);
    modules.set(path, module);
    const declared = topLevel(module, module.exports, (/** @type {string} */ name) => {
      const other = pathOf(path, name);
      if (other === undefined) throw `the module ${name} is missing. Only a hand-in's own files can be imported`;
      if (!modules.has(other)) run(other, handIn.files[other], modules);
      return modules.get(other)?.exports;
    });
    const { exports } = module;
    return [exports?.policy, declared, exports?.default?.policy, exports?.default, exports].find(
      (own) => typeof own === "function",
    );
  }

  /** @type {(source: string) => boolean} whether another file imports the code, which defines no `policy` */
  function isHelper(source) {
    /** @type {(file: [string, string]) => boolean} */
    const importsIt = ([path, text]) =>
      [...text.matchAll(/(?:from|require\()\s*["'](.+?)["']/g)].some(([, name]) => pathOf(path, name) === handIn.path);
    return !/\bpolicy\s*[(=:]/.test(source) && Object.entries(handIn.files).some(importsIt);
  }

  /**
   * @param {string} source
   * @param {[number, boolean, number, object, object[], number | null]} call
   * @returns {unknown}
   */
  function choose(source, [lane, isFirst, seed, observation, legalActions]) {
    state = seed;
    if (isFirst) policies[lane] = run(handIn.path, source, new Map());
    const policy = policies[lane];
    if (typeof policy !== "function") throw "it has no function called policy";
    const action = policy(observation, legalActions, random);
    if (action instanceof Promise) throw "policy must return an action, and so cannot be async";
    return action;
  }

  /**
   * @param {{ code: string, hand_in?: typeof handIn, calls: Parameters<typeof choose>[1][] }} request
   * @returns {object} the names of the code's policies, and an action for each call
   */
  function answer(request) {
    if (code === undefined) {
      [code, handIn] = [request.code, request.hand_in ?? handIn];
      return { policies: isHelper(code) ? [] : ["policy"] };
    }
    const source = code;
    let lastSign = performance.now();
    log = [];
    return request.calls.map((call) => {
      if (performance.now() - lastSign > SIGN_OF_LIFE_MS) {
        lastSign = performance.now();
        post("");
      }
      return choose(source, call);
    });
  }

  addEventListener(
    "message",
    ({ ports: [port] }) => {
      post = port.postMessage.bind(port);
      port.onmessage = ({ data }) => {
        try {
          post(JSON.stringify({ value: answer(JSON.parse(data)), log }));
        } catch (thrown) {
          error = thrown;
          throw thrown;
        }
      };
    },
    { once: true },
  );

  // A caught error is thrown on to here, since most browsers tell the line of a syntax error only in this event.
  addEventListener("error", (event) => {
    event.preventDefault();
    error = event.error ?? error ?? event.message;
    const isSyntax = compiled.size === 0 && error instanceof SyntaxError;
    const ownLine = isSyntax ? event.lineno : Number(/policy\.js:(\d+)/.exec(error?.stack ?? "")?.[1]);
    // WebKit puts the line on the error.
    const line = ownLine || error?.line;
    const lastLine = (code ?? "").trimEnd().split("\n").length;
    // Past the last line, the browser would blame a token of ours.
    const message =
      isSyntax && line > (code ?? "").split("\n").length
        ? "SyntaxError: a bracket or quote is not closed"
        : shown(error);
    post(JSON.stringify({ fault: { message: shortened(message), line: Math.min(line, lastLine) || null }, log }));
    error = undefined;
  });
})();
