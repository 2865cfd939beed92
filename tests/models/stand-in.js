// A chat-completions endpoint on loopback. It refuses the histories that real ones refuse.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * What to answer. `body` is sent as it is if it is text. `fault` is "hang up" or "never answer".
 * @typedef {{ status?: number, body?: any, headers?: Record<string, string>, delayMs?: number, fault?: string }} Answer
 */

/** @type {(message: object, finish_reason?: string | null) => Answer} */
export const completion = (message, finish_reason = "stop") => ({
  body: {
    choices: [{ index: 0, message: { role: "assistant", ...message }, finish_reason }],
    usage: { prompt_tokens: 100, completion_tokens: 7 },
  },
});
/** @type {(name: string, args: unknown, id?: string) => object} */
export const call = (name, args, id = "call_1") => ({ id, type: "function", function: { name, arguments: args } });
/** @type {(name: string, args: object) => Answer} */
export const called = (name, args) =>
  completion({ content: null, tool_calls: [call(name, JSON.stringify(args))] }, "tool_calls");
/** @type {(content: string) => Answer} */
export const said = (content) => completion({ content });
/** @type {(status: number, message: string, more?: object) => Answer} */
export const refusal = (status, message, more) => ({ status, body: { error: { message, ...more } } });

/**
 * @param {any[]} messages
 * @returns {string | undefined}
 */
function historyFault(messages) {
  const ids = messages.flatMap((message) => message.tool_calls ?? []).map((/** @type {any} */ made) => made.id);
  if (ids.some((id) => !id) || new Set(ids).size < ids.length) return "a call has no id of its own";
  if (messages[0].role !== "system" || messages[1].role !== "user") return "it must start with system and user";
  for (const [position, message] of messages.entries()) {
    if (message.role === "user" && Array.isArray(message.content)) continue;
    if (typeof message.content !== "string") return "content must be text";
    if (message.role === "assistant" && !message.content && !message.tool_calls) return "a reply is empty";
    if (message.reasoning || message.content.includes("think>")) return "reasoning was sent back";
    if (message.role === "user" && ["user", "tool"].includes(messages[position - 1].role))
      return "roles must alternate";
    if (message.role === "tool" && !ids.includes(message.tool_call_id)) return "an answer has no call";
    for (const [offset, made] of (message.tool_calls ?? []).entries()) {
      if (messages[position + 1 + offset]?.tool_call_id !== made.id) return "a call has no answer";
      if (made.function.name.includes("<|")) return "a call's name holds a token";
      if (made.type !== "function" || !/^\{.*\}$/s.test(made.function.arguments)) return "a call is broken";
    }
  }
}

/** @typedef {Answer[] | ((request: any) => Answer | Promise<Answer>)} Script */

/**
 * @param {Script} script a list's last answer is repeated
 * @param {boolean} allowsPages whether it sends CORS headers
 * @returns {Promise<{ url: string, requests: any[], play: (next: Script) => void, close: () => void }>}
 */
export async function standIn(script, allowsPages = true) {
  /** @type {any[]} */
  const requests = [];
  const cors = {
    "access-control-allow-origin": "*",
    "access-control-allow-headers": "authorization, content-type",
    "access-control-expose-headers": "*",
  };
  const server = createServer(async (incoming, response) => {
    if (incoming.method === "OPTIONS") return response.writeHead(204, allowsPages ? cors : {}).end();
    const body = incoming.method === "POST" ? /** @type {any} */ (await json(incoming).catch(() => null)) : null;
    const request = { path: incoming.url, headers: incoming.headers, body, at: Date.now(), isClosed: false };
    const position = requests.push(request) - 1;
    response.on("close", () => (request.isClosed = true));
    const fault = body && historyFault(body.messages);
    const scripted = () => (Array.isArray(script) ? script[Math.min(position, script.length - 1)] : script(request));
    const answer = fault ? refusal(400, fault) : await scripted();
    if (answer.delayMs) await sleep(answer.delayMs);
    if (answer.fault === "hang up")
      return response.writeHead(200, { "content-length": 99 }).write("{", () => response.destroy());
    if (answer.fault) return;
    response.writeHead(answer.status ?? 200, { ...(allowsPages && cors), ...answer.headers });
    response.end(typeof answer.body === "string" ? answer.body : JSON.stringify(answer.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/v1`,
    requests,
    play(next) {
      script = next;
      requests.length = 0;
    },
    close: () => server.close().closeAllConnections(),
  };
}
