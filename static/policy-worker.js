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
  /** @type {(() => unknown) | undefined} */
  let runTopLevel;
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
   * @param {string} source
   * @param {[number, boolean, number, object, object[], number | null]} call
   * @returns {unknown}
   */
  function choose(source, [lane, isFirst, seed, observation, legalActions]) {
    state = seed;
    // On the code's first line, so that its line numbers hold.
    runTopLevel ??= (0, eval)(
      `() => {${source}\n;return typeof policy === "function" && policy}\n//# sourceURL=policy.js`,
    );
    if (isFirst) policies[lane] = runTopLevel?.();
    const policy = policies[lane];
    if (typeof policy !== "function") throw "it has no function called policy";
    const action = policy(observation, legalActions, random);
    if (action instanceof Promise) throw "policy must return an action, and so cannot be async";
    return action;
  }

  /**
   * @param {{ code?: string, calls: Parameters<typeof choose>[1][] }} request
   * @returns {unknown[]} the policy's name for the code, and an action for each call
   */
  function answer(request) {
    if (code === undefined) {
      code = request.code;
      return ["policy"];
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
    const isSyntax = !runTopLevel && error instanceof SyntaxError;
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
