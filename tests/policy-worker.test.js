// The ways in which a JavaScript policy may be written, run by the page's worker without a browser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { runInNewContext } from "node:vm";

const WORKER = readFileSync(new URL("../static/policy-worker.js", import.meta.url), "utf8");

/**
 * @param {Record<string, string>} files
 * @param {string} path
 * @returns {{ policies: string[], moves: (firsts: boolean[]) => unknown[] }}
 */
function load(files, path) {
  /** @type {any} */
  let reply;
  /** @type {any} */
  const port = { postMessage: (/** @type {string} */ text) => text && (reply = JSON.parse(text)) };
  /** @type {(name: string, listener: (event: object) => void) => unknown} */
  const addEventListener = (name, listener) => name === "message" && listener({ ports: [port] });
  runInNewContext(WORKER, { addEventListener, performance, console: {} });
  /** @type {(request: object) => any} */
  const ask = (request) => (port.onmessage({ data: JSON.stringify(request) }), reply.value);
  const { policies } = ask({ code: files[path], hand_in: { files, path } });
  return { policies, moves: (firsts) => ask({ calls: firsts.map((isFirst) => [0, isFirst, 1, {}, [7], null]) }) };
}

test("a policy may be declared or exported, and its variables start afresh in each episode", () => {
  const body = "(observation, legal) { return legal[0] + moves++; }";
  for (const code of [
    `function policy${body}`,
    `export function policy${body}`,
    `export const policy = function ${body}`,
    `export default function ${body}`,
    `export default function mine${body}`,
    `function mine${body}\nexport {\n  mine as policy,\n};`,
    `function policy${body} export default policy; // the end`,
    `function policy${body}\nmodule.exports = { policy };`,
    `module.exports = function ${body}`,
    `exports.policy = function ${body}`,
    `const module = 1, require = 2;\nfunction policy${body}`,
  ]) {
    assert.deepEqual(load({ "a.js": `let moves = 0;\n${code}` }, "a.js").moves([true, false, true]), [7, 8, 7], code);
  }
});

test("a hand-in imports its helpers, which are no policies themselves", () => {
  const files = {
    "a.js": `import two, {\n  one as first,\n} from "./lib/b.js";\nimport * as all from "./lib/b.js";
      export const policy = () => [first, two(), all.one, require("./c").three];`,
    "lib/b.js": `export const one = require("../d.json").one;\nexport default () => 2;`,
    "c.js": "exports.three = 3;",
    "d.json": '{"one": 1}',
  };
  assert.deepEqual(load(files, "a.js").moves([true]), [[1, 2, 1, 3]]);
  assert.deepEqual([load(files, "lib/b.js").policies, load(files, "c.js").policies], [[], []]);
  assert.throws(() => load({ "a.js": 'require("fs")' }, "a.js").moves([true]), /the module fs is missing/);
});

test("an error keeps its line after imports and exports", () => {
  const files = { "a.js": 'import {\n  b,\n} from "./b.js";\nexport function policy() {\n  b.c.d;\n}', "b.js": "" };
  assert.throws(() => load(files, "a.js").moves([true]), { stack: /policy\.js:5:/ });
});
