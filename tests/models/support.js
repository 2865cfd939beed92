import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { standIn } from "./stand-in.js";

export const ROOT = resolve(import.meta.dirname, "../..");
export const COMMAND = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/openenv-playground");

/** A stand-in and an empty folder. Programs get none of this shell's variables, so no real key or endpoint. */
export async function bench(context, script) {
  const [endpoint, folder] = [await standIn(script), mkdtempSync(join(tmpdir(), "models-"))];
  context.after(() => (endpoint.close(), rmSync(folder, { recursive: true })));

  function start(program, args, variables = {}) {
    const child = spawn(program, args, { cwd: folder, env: { PATH: process.env.PATH, ...variables } });
    const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return Object.assign(
      ended.then(([stdout, stderr, [status]]) => ({ stdout, stderr, status })),
      { child },
    );
  }
  const evaluate = ({ env, options = {} }, flags, variables) =>
    start(
      COMMAND,
      ["eval", env, "-a", JSON.stringify(options), "-m", "stand-in", "-b", endpoint.url, ...flags.split(" ")],
      variables,
    );
  const path = (name = "r.jsonl") => join(folder, name);
  const saved = (name) => readFileSync(path(name), "utf8").trim().split("\n").map(JSON.parse);
  return { ...endpoint, start, evaluate, path, saved };
}
