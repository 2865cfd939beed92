// Runs scripts/new-env on a copy of the project, follows the tutorial there too, and tests both results.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";

const target = resolve(process.env.CARGO_TARGET_DIR ?? "target");
const copy = resolve(target, "new-env-copy");
const env = { ...process.env, CARGO_TARGET_DIR: target };
const run = (program, args) => execFileSync(program, args, { cwd: copy, env }).toString();

rmSync(copy, { recursive: true, force: true });
const folders = ["examples", "python", "scripts", "src", "static", "tests"];
for (const part of ["Cargo.toml", "Cargo.lock", ".rustfmt.toml", ...folders]) {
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
for (const name of ["an-early-one", "zebra_walk", "walk"]) run("scripts/new-env", [name]);
run("cargo", ["fmt", "--check"]);

// The tutorial's view goes into one of the three.
const view = readFileSync("docs/your-environment.md", "utf8").match(/```rust\n(#\[cfg[^]*?)```/)[1];
const walk = resolve(copy, "src/envs/walk/mod.rs");
writeFileSync(walk, readFileSync(walk, "utf8").replace(/\.summary\(.*\n/, "$&.view()\n") + view);
run("cargo", ["clippy", "--locked", "--all-features", "--", "-D", "warnings"]);

// The built-in games have been tested already. Without them the tests are quick enough to run unoptimised.
const games = resolve(copy, "src/envs/mod.rs");
writeFileSync(games, readFileSync(games, "utf8").replace(/(?<== &\[\n)[^]*?(?= *an_early_one::entry)/, ""));
const unoptimised = ["--config", "profile.test.package.openenv-playground.opt-level=0"];
const filters = ["contract_tests", "zebra_walk", "::walk::"];
const results = run("cargo", ["test", "--locked", ...unoptimised, "--lib", "--", ...filters]);
for (const name of ["zebra_walk::the_best", "::walk::the_best", "contract_tests"])
  assert.match(results, new RegExp(`${name}.* ok`));
rmSync(copy, { recursive: true });
