#!/usr/bin/env node
// Closed-loop WebSocket load for an OpenEnv word game: one request in flight per session.
// usage: node wsload.mjs <loopback-ws-url> [sessions=1] [seconds=10]
// env:   SERVER_PID=<pid> adds server CPU, RSS and thread figures (Linux); DEFLATE=1 offers compression.
// Latencies cover steps only. Resets happen inside the timed window but are not counted as steps.
import { readFileSync } from "node:fs";
import WebSocket from "ws";

const [url, n = "1", s = "10"] = process.argv.slice(2);
const sessions = Number(n),
  seconds = Number(s);
if (
  !/^ws:\/\/(127\.0\.0\.1|localhost)[:/]/.test(url ?? "") ||
  !Number.isInteger(sessions) ||
  sessions < 1 ||
  !(seconds > 0)
) {
  console.error("usage: node wsload.mjs <loopback-ws-url> [sessions] [seconds]");
  process.exit(2);
}
const STEPS = [..."etaoinshrdlcumwfgypbvkjxqz"].map((guess) => JSON.stringify({ type: "step", data: { guess } }));
/** @type {(x: number, digits?: number) => number} */
const round = (x, digits = 3) => +x.toFixed(digits);
/** @type {Record<string, number>} */
const errorKinds = {};
/** @type {number[]} */
const latencies = [];
let errors = 0,
  episodes = 0,
  seed = 0;
/** @type {(kind: string) => void} */
const fail = (kind) => {
  errors++;
  errorKinds[kind] = (errorKinds[kind] ?? 0) + 1;
};
const resetMessage = () => `{"type":"reset","data":{"seed":${seed++}}}`;
/** @type {(ms: number, promise: Promise<unknown>) => Promise<unknown>} */
const within = (ms, promise) => {
  /** @type {NodeJS.Timeout} */
  let timer;
  return Promise.race([
    promise,
    new Promise((r) => {
      timer = setTimeout(r, ms);
    }),
  ]).finally(() => clearTimeout(timer));
};

function sampleServer() {
  const pid = process.env.SERVER_PID;
  if (!pid) return null;
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8").replace(/.*\) /, "").split(" ");
  const rssKb = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
  return { cpu: (+stat[11] + +stat[12]) / 100, threads: +stat[17], rss: round(rssKb / 1024, 1) };
}

class Session {
  next = 0;
  sentAt = 0;
  deadline = 0;
  /** @type {(value?: unknown) => void} */
  wake = () => {};

  constructor() {
    this.ws = new WebSocket(url, { perMessageDeflate: process.env.DEFLATE === "1", handshakeTimeout: 20000 });
    this.closed = new Promise((r) => this.ws.on("close", r));
    this.ready = new Promise((r) => {
      this.wake = r;
    });
    this.phase = "opening";
    this.ws.on("open", () => this.reset());
    this.ws.on("message", (raw) => this.reply(raw));
    this.ws.on("error", (e) => this.die(e.message));
    this.ws.on("close", (code) => this.die(`closed_${code}`));
  }
  /** @param {string} kind */
  die(kind) {
    if (this.phase !== "over") fail(kind);
    this.phase = "over";
    this.wake();
  }
  reset() {
    this.next = 0;
    this.sentAt = 0;
    this.ws.send(resetMessage());
  }
  step() {
    this.sentAt = performance.now();
    this.ws.send(STEPS[this.next++]);
  }
  /** @param {number} deadline */
  play(deadline) {
    if (this.phase !== "ready") return;
    this.phase = "playing";
    this.deadline = deadline;
    this.step();
    return new Promise((r) => {
      this.wake = r;
    });
  }
  /** @param {WebSocket.RawData} raw */
  reply(raw) {
    const now = performance.now();
    let m;
    try {
      m = JSON.parse(String(raw));
    } catch {
      return this.die("not_json");
    }
    if (m?.type !== "observation" || typeof m.data?.done !== "boolean") return this.die(m?.data?.code ?? "bad_reply");
    if (this.phase === "opening") {
      this.phase = "ready";
      return this.wake();
    }
    if (this.phase !== "playing") return;
    if (this.sentAt) latencies.push(now - this.sentAt);
    if (m.data.done) episodes++;
    if (now >= this.deadline) {
      this.phase = "over";
      return this.wake();
    }
    if (m.data.done) this.reset();
    else if (this.next < STEPS.length) this.step();
    else this.die("episode_never_ended");
  }
}

const idle = sampleServer(),
  connectStart = performance.now();
/** @type {Session[]} */
const all = [];
while (all.length < sessions) {
  const batch = Array.from({ length: Math.min(100, sessions - all.length) }, () => new Session());
  all.push(...batch);
  await within(20000, Promise.all(batch.map((x) => x.ready)));
}
const connected = all.filter((x) => x.phase === "ready").length;
const before = sampleServer(),
  start = performance.now();
await within(seconds * 1000 + 5000, Promise.all(all.map((x) => x.play(start + seconds * 1000))));
const elapsed = (performance.now() - start) / 1000,
  after = sampleServer();
for (const x of all) {
  x.die("no_reply");
  if (x.ws.readyState === WebSocket.OPEN) x.ws.close(1000);
}
await within(5000, Promise.all(all.map((x) => x.closed)));

const sorted = Float64Array.from(latencies).sort(),
  steps = sorted.length;
/** @type {(q: number) => number | null} */
const quantile = (q) => (steps ? round(sorted[Math.min(steps - 1, Math.floor(q * steps))]) : null);
console.log(
  JSON.stringify({
    steps_per_s: steps ? Math.round(steps / elapsed) : 0,
    p50_ms: quantile(0.5),
    p99_ms: quantile(0.99),
    errors,
    sessions,
    connected,
    steps,
    episodes,
    elapsed_s: round(elapsed),
    connect_s: round((start - connectStart) / 1000),
    ...(errors && { error_kinds: errorKinds }),
    ...(idle &&
      before &&
      after && {
        server_cpu_s_per_10k_steps: steps ? round(((after.cpu - before.cpu) / steps) * 1e4) : null,
        rss_idle_mb: idle.rss,
        rss_loaded_mb: after.rss,
        threads: after.threads,
      }),
  }),
);
process.exit(errors ? 1 : 0);
