// Writes the site's `python` folder from what scripts/lib/tools.sh has downloaded: assemble.js DOWNLOADS SITE
// static/sandbox.js reads the list of its files.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const PYODIDE_FILES = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"];
/** @type {Record<string, RegExp>} the archives of each part. The rest are OpenEnv's. */
const ARCHIVES = { python: /\.zip$/, numpy: /^numpy/, gymnasium: /^(gymnasium|cloudpickle|farama)/ };

const [downloads, site] = process.argv.slice(2).map((path) => resolve(path));
const [packages, archives] = [join(downloads, "node_modules"), join(downloads, "archives")];
const folder = join(site, "python");
const here = fileURLToPath(new URL(".", import.meta.url));
/** @type {Record<string, { name: string, bytes: number, hash: string }[]>} */
const parts = {};

/**
 * @param {string} part what the page asks for, to get this file and the others of that part
 * @param {string} name
 * @param {string | Uint8Array} contents
 * @returns {void}
 */
function add(part, name, contents) {
  writeFileSync(join(folder, name), contents);
  const hash = createHash("sha256").update(contents).digest("hex").slice(0, 16);
  (parts[part] ??= []).push({ name, bytes: Buffer.byteLength(contents), hash });
}

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesUnder(path) {
  const entries = readdirSync(path, { withFileTypes: true }).filter(({ name }) => !/^(\.|__pycache__)/.test(name));
  return entries.flatMap((entry) =>
    entry.isDirectory() ? filesUnder(join(path, entry.name)) : join(path, entry.name),
  );
}

/** @returns {string} */
function licences() {
  const lock = JSON.parse(readFileSync(join(here, "package-lock.json"), "utf8"));
  const shipped = Object.entries(lock.packages).filter(([path]) =>
    /codemirror|lezer|pyodide$|crelt|style-mod|keyname|marijn/.test(path),
  );
  const notices = shipped.map(([path, { version, license }]) => {
    const file = join(downloads, path, "LICENSE");
    return `${path.replace("node_modules/", "")} ${version}, ${license}\n\n${existsSync(file) ? readFileSync(file, "utf8") : ""}`;
  });
  return [
    "Each wheel in this folder holds its own licence. Pyodide's source is at https://pyodide.org\n",
    ...notices,
  ].join("\n");
}

rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
PYODIDE_FILES.forEach((name) => add("python", name, readFileSync(join(packages, "pyodide", name))));
const { info } = JSON.parse(readFileSync(join(packages, "pyodide/pyodide-lock.json"), "utf8"));
const own = filesUnder(join(here, "../page/playground"));
const sources = own.map((path) => [
  relative(join(here, "../page"), path).replaceAll("\\", "/"),
  readFileSync(path, "utf8"),
]);
sources.push(["_multiprocessing.py", readFileSync(join(here, "_multiprocessing.py"), "utf8")]);
add("python", "playground.json", JSON.stringify({ info, sources }));
for (const name of readdirSync(archives)) {
  const part = Object.keys(ARCHIVES).find((part) => ARCHIVES[part].test(name)) ?? "openenv";
  add(part, name, readFileSync(join(archives, name)));
}

/** @type {typeof import("esbuild")} */
const esbuild = createRequire(join(downloads, "package.json"))("esbuild");
const stdin = { contents: readFileSync(join(here, "editor.js"), "utf8"), resolveDir: downloads };
const { outputFiles } = esbuild.buildSync({ stdin, bundle: true, minify: true, format: "esm", write: false });
add("editor", "editor.js", outputFiles[0].contents);
writeFileSync(join(folder, "LICENSES.txt"), licences());
writeFileSync(join(folder, "runtime.json"), JSON.stringify(parts));
