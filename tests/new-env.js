// Runs scripts/new-env on a copy of the project, follows the tutorial there too, and tests both results.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";

const target = resolve(process.env.CARGO_TARGET_DIR ?? "target");
const copy = resolve(target, "new-env-copy");
const env = { ...process.env, CARGO_TARGET_DIR: target };
const run = (program, args, more) => execFileSync(program, args, { cwd: copy, env: { ...env, ...more } }).toString();

rmSync(copy, { recursive: true, force: true });
for (const part of [
  "Cargo.toml",
  "Cargo.lock",
  "build",
  "rustfmt.toml",
  "clippy.toml",
  "scripts",
  "src",
  "static",
  "tests",
]) {
  cpSync(part, resolve(copy, part), { recursive: true });
}
// As another version, or cargo would take its builds for the project's own.
for (const file of ["Cargo.toml", "Cargo.lock"].map((name) => resolve(copy, name))) {
  writeFileSync(file, readFileSync(file, "utf8").replace(/(name = "openenv-playground"\nversion = "[^"]+)/, "$1-copy"));
}

for (const [name, cause] of [
  ["Two words", "lower-case"],
  ["loop", "keyword"],
  ["catch", "taken"],
  ["card", "class"],
]) {
  const { status, stderr } = spawnSync("scripts/new-env", [name], { cwd: copy });
  assert.ok(status === 1 && stderr.includes(cause), `${name}: ${stderr}`);
}
for (const name of ["an-early-one", "zebra_walk", "nim"]) run("scripts/new-env", [name]);
run("cargo", ["fmt", "--check"]);
const template = readFileSync(resolve(copy, "src/envs/zebra_walk/schemas.json"), "utf8");

/** Each item of `code` takes the place of the item in `file` that starts with the same words. */
function replaceItems(file, code) {
  const path = resolve(copy, "src/envs/nim", file);
  let text = readFileSync(path, "utf8");
  for (const item of code.split(/\n\n(?= {0,4}(?:#|fn|pub|type))/)) {
    const body = item.replace(/^#.*\n/, "").trimEnd();
    const [start, indent] = body.match(/^( *)(?:pub )?\w+ \w+/);
    const rest = body.includes("\n") ? `[^]*?\n${indent}(?:}|\\];)` : ".*";
    const pattern = new RegExp(`^${start}\\b${rest}`, "m");
    assert.match(text, pattern);
    text = text.replace(pattern, () => body);
  }
  writeFileSync(path, file === "policies.rs" ? `use crate::engine::Chance;\n${text}` : text);
}
const blocks = [...readFileSync("docs/new-environment.md", "utf8").matchAll(/```rust\n([^]*?)```/g)].map(
  (match) => match[1],
);
["types.rs", "rules.rs", "rules.rs", "policies.rs"].forEach((file, position) => replaceItems(file, blocks[position]));
writeFileSync(resolve(copy, "src/envs/nim/view.rs"), blocks[4]);
writeFileSync(resolve(copy, "src/envs/nim/README.md"), "`sticks`", { flag: "a" });

const results = run("cargo", ["test", "--locked", "--lib", "--", "contract_tests", "zebra_walk", "::nim::"], {
  UPDATE_SCHEMAS: "1",
});
for (const name of ["zebra_walk::tests", "nim::tests", "contract_tests"])
  assert.match(results, new RegExp(`${name}.* ok`));
assert.equal(
  readFileSync(resolve(copy, "src/envs/zebra_walk/schemas.json"), "utf8"),
  template,
  "the template's schemas are stale",
);
run("cargo", ["clippy", "--locked", "--all-features", "--", "-D", "warnings"]);
rmSync(copy, { recursive: true });
