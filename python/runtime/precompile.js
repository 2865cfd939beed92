// Adds bytecode to the archives of the page's Python, in place: precompile.js DOWNLOADS
// Bytecode fits one version of Python only, so precompile.py runs in the Pyodide that the page will run.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const downloads = resolve(process.argv[2]);
const [archives, here] = [join(downloads, "archives"), fileURLToPath(new URL(".", import.meta.url))];

// Node would also print the line that threw, which in Pyodide is a megabyte long.
process.on("uncaughtException", ({ message }) => (console.error(message), process.exit(1)));

/** @type {typeof import("pyodide")} */
const { loadPyodide } = createRequire(join(downloads, "package.json"))("pyodide");
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
for (const name of readdirSync(archives).filter((name) => name.endsWith(".whl"))) {
  pyodide.unpackArchive(new Uint8Array(readFileSync(join(archives, name))), "wheel", { extractDir: "/own" });
}
pyodide.mountNodeFS("/archives", archives);
pyodide.mountNodeFS("/page", join(here, "../page"));
pyodide.runPython("import sys; sys.dont_write_bytecode = True; sys.path += ['/own', '/page']");
pyodide.runPython(readFileSync(join(here, "precompile.py"), "utf8"));
await pyodide.runPythonAsync("await precompile(Path('/archives'), Path('/page/examples/guess_the_number.py'))");
