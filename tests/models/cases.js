// What real endpoints send, and what must come of it. The command's tests and the page's both play these.
import assert from "node:assert/strict";
import { call, called, completion, refusal, said } from "./stand-in.js";

/** Solved by DOWN, RIGHT, for 0.9. */
export const GRID = { env: "grid_world", options: { size: 2 } };
/** Solved by R, Pickup, R, for 1.1. */
export const HEX = {
  env: "gpt_world",
  options: { board: { boundary: [1, 5], init: [0, 0], key: [0, 2], flag: [0, 4] } },
};

export const [DOWN, RIGHT] = ["DOWN", "RIGHT"].map((action) => called("move", { action }));
export const HEX_SOLUTION = ["R", "Pickup", "R"].map((action) => called("play_move", { action }));
const ARGUMENTS = '{"action": "DOWN"}';
const calling = (...tool_calls) => completion({ content: "", tool_calls });
const soon = (answer) => ({ ...answer, headers: { "retry-after-ms": "1" } });
const lastSent = (request) => request.body.messages.at(-1).content;

const grid = (script, more) => ({ ...GRID, script, actions: ["DOWN", "RIGHT"], total: 0.9, ...more });
const playsDown = (answer, more) => grid([answer, RIGHT], more);
const costsATurn = (answer, feedback) =>
  grid([answer, DOWN, RIGHT], {
    total: 0.8,
    unreadable: 1,
    check: ([, next]) => assert.match(lastSent(next), feedback),
  });
const costsNothing = (answer, check) => grid([answer, DOWN, RIGHT], { check });
const invalidTurn = (answer, action, more) => ({
  ...HEX,
  script: [answer, ...HEX_SOLUTION],
  actions: [action, "R", "Pickup", "R"],
  total: 1.05,
  ...more,
});

const overflows = (status, message) =>
  grid([DOWN, refusal(status, message), RIGHT], {
    check: (requests) =>
      assert.deepEqual(
        requests.map(({ body }) => body.messages.length),
        [2, 4, 2],
      ),
  });
const dropsTheLimit = (status, message) =>
  costsNothing(refusal(status, message), ([, { body }]) => assert.equal(body.max_tokens, undefined));
const goesOnWithoutTools = (...refusals) =>
  grid([...refusals, said("DOWN"), said("RIGHT")], {
    check: (requests) => assert.deepEqual(Object.keys(requests.at(-1).body), ["model", "messages", "max_tokens"]),
  });
const NO_TOOLS_WHILE_REASONING = refusal(400, "Function tools with reasoning_effort are not supported", {
  param: "reasoning_effort",
});
const SIGNATURE = { google: { thought_signature: "c2ln" } };

export const REPLIES = {
  "a signed call": playsDown(calling({ ...call("move", ARGUMENTS), extra_content: SIGNATURE }), {
    check: ([, { body }]) => assert.deepEqual(body.messages[2].tool_calls[0].extra_content, SIGNATURE),
  }),
  "reasoning that its own sender refuses": grid(
    [
      completion({ reasoning_content: "Hm.", content: "DOWN" }),
      refusal(400, "'reasoning_content' is unsupported"),
      RIGHT,
    ],
    { check: ([, , { body }]) => assert.deepEqual(body.messages[2], { role: "assistant", content: "DOWN" }) },
  ),
  "reasoning as a content part": playsDown(
    completion({
      content: [
        { type: "text", text: "DOWN" },
        { type: "reasoning", text: "\nUP" },
      ],
    }),
  ),
  "a bad call that holds a move and another error's words": costsATurn(
    refusal(400, "Failed", { code: "tool_use_failed", failed_generation: `context length\n${ARGUMENTS}` }),
    /could not parse/,
  ),
  "a bad call without its text": costsATurn(
    { status: 500, body: { error: "error parsing tool call: EOF" } },
    /could not parse/,
  ),
  "a failure after part of a move": costsNothing(soon(completion({ content: "UP" }, "error"))),
  "overflow on TGI": overflows(422, "Input validation error: `inputs` must have less than 1024 tokens. Given: 1100"),
  "overflow on Anthropic": overflows(400, "prompt is too long: 210000 tokens > 200000 maximum"),
  "overflow on Gemini": overflows(400, "The input token count (9) exceeds the maximum number of tokens allowed (8)"),
  "overflow on Ollama": overflows(500, "no user query found in messages"),
  "no room for the limit on TGI": dropsTheLimit(
    422,
    "Input validation error: `inputs` tokens + `max_new_tokens` must be <= 4096",
  ),
  "no room for the limit on vLLM": dropsTheLimit(400, "max_tokens=4096 cannot be greater than max_model_len=2048"),
  "tools only without reasoning": costsNothing(NO_TOOLS_WHILE_REASONING, (requests) =>
    assert.deepEqual(
      requests.map(({ body }) => body.tools && body.reasoning_effort),
      [undefined, "none", "none"],
    ),
  ),
  "no tools with or without reasoning": goesOnWithoutTools(
    NO_TOOLS_WHILE_REASONING,
    refusal(400, "Unsupported value: 'reasoning_effort' does not support 'none' with this model"),
  ),
  "no tools on OpenRouter": goesOnWithoutTools(refusal(404, "No endpoints found that support tool use")),
  "a plain call": playsDown(DOWN, {
    check([{ body, headers, path }]) {
      assert.deepEqual(Object.keys(body), ["model", "messages", "tools", "max_tokens"]);
      assert.deepEqual(body.tools[0].function.parameters.required, ["action"]);
      assert.match(body.messages[0].content, /UP, DOWN, LEFT and RIGHT/);
      assert.match(body.messages[1].content, /^A \.\n\. G$/m);
      assert.deepEqual([path, headers.authorization], ["/v1/chat/completions", undefined]);
    },
  }),
  "arguments as an object": playsDown(calling(call("move", { action: "DOWN" }))),
  "arguments encoded twice": playsDown(calling(call("move", JSON.stringify(ARGUMENTS)))),
  "an invented key, in other case": playsDown(called("move", { action: "down", why: "it is open" })),
  "a call without an id": playsDown(calling({ function: { name: "move", arguments: ARGUMENTS } })),
  "a call with an empty id": playsDown(calling(call("move", ARGUMENTS, ""))),
  "a call with no finish_reason": playsDown(completion({ tool_calls: [call("move", ARGUMENTS)] }, null)),
  "a call at the token limit": playsDown(completion({ tool_calls: [call("move", ARGUMENTS)] }, "length")),
  "several calls": playsDown(calling(call("move", ARGUMENTS, "a"), call("move", '{"action": "UP"}', "b")), {
    check: ([, next]) => assert.match(lastSent(next), /Not played/),
  }),
  "a move as text": playsDown(said('Down first.\n```json\n{"action": "DOWN"}\n```')),
  reasoning: playsDown(completion({ reasoning: "Not UP.", content: "DOWN" }), {
    reasoning: "Not UP.",
    check: ([, { body }]) => assert.deepEqual(body.messages[2], { role: "assistant", content: "DOWN" }),
  }),
  reasoning_content: playsDown(completion({ reasoning_content: "Not UP.", content: "DOWN" }), {
    reasoning: "Not UP.",
    check: ([, { body }]) => assert.equal(body.messages[2].reasoning_content, "Not UP."),
  }),
  "a think block": playsDown(said('<think>{"action": "UP"}?</think>\nDOWN'), { reasoning: '{"action": "UP"}?' }),
  "only a closing tag": playsDown(said("Not UP.</think>DOWN"), { reasoning: "Not UP." }),
  "a block that never closes": costsATurn(completion({ content: `<think>${ARGUMENTS}` }, "length"), /token limit/),
  "broken arguments": costsATurn(calling(call("move", '{"action": "DO')), /not a JSON object/),
  "an invented tool": costsATurn(called("jump", { action: "DOWN" }), /unknown tool "jump"/),
  "an invented move": costsATurn(called("move", { action: "SOUTH" }), /must be one of/),
  "null content and calls": costsATurn(completion({ content: null, tool_calls: null }), /no move could be read/),
  "a refusal": costsATurn(completion({ content: null, refusal: "I would rather not." }), /no move could be read/),
  "a content filter": costsATurn(completion({ content: null }, "content_filter"), /filter/),

  "gpt_world: a move as text": invalidTurn(said("R"), "no_move", { unreadable: 1 }),
  "gpt_world: several calls": invalidTurn(
    calling(...["a", "b"].map((id) => call("play_move", '{"action":"R"}', id))),
    "no_move",
    { unreadable: 1 },
  ),
  "gpt_world: an invented move": invalidTurn(called("play_move", { action: "north" }), "north", { unreadable: 1 }),
  "gpt_world: off the board": invalidTurn(called("play_move", { action: "L" }), "L", { illegal: 1 }),

  ...Object.fromEntries(
    [408, 409, 429, 500, 502].map((status) => [`a passing ${status}`, costsNothing(soon(refusal(status, "later")))]),
  ),
  "a model that is loading": costsNothing(refusal(503, "Loading model", { code: 503 })),
  "an error under 200": costsNothing(soon(refusal(200, "upstream failed"))),
  "a dropped connection": costsNothing({ fault: "hang up" }),
  "Retry-After in seconds": costsNothing(
    { ...refusal(429, "slow down"), headers: { "retry-after": "1" } },
    ([first, next]) => assert.ok(next.at - first.at >= 990),
  ),
  "max_tokens by its new name": costsNothing(
    refusal(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", { code: null }),
    ([, ...later]) =>
      later.forEach(({ body }) => assert.deepEqual([body.max_tokens, body.max_completion_tokens], [undefined, 4096])),
  ),
  "a context smaller than the token limit": costsNothing(
    {
      status: 400,
      body: { message: "'max_tokens' is too large. This model's maximum context length is 2048", code: 400 },
    },
    ([, { body }]) => assert.deepEqual(Object.keys(body), ["model", "messages", "tools"]),
  ),
  "a model without tools": goesOnWithoutTools(refusal(400, "gemma does not support tools")),
  "an overlong prompt": grid(
    [DOWN, refusal(400, "too long", { code: 400, type: "exceed_context_size_error" }), RIGHT],
    {
      check([, long, short]) {
        assert.deepEqual([long.body.messages.length, short.body.messages.length], [4, 2]);
        assert.match(lastSent(short), /^\. \.\nA G$/m);
      },
    },
  ),
};

/** With whether the run stops early, and what the command and the page must say. */
export const FAILURES = {
  "a wrong key": [refusal(401, "Incorrect API key"), true, /401: Incorrect API key.*key/s],
  "a forbidden model": [refusal(403, "Not allowed"), true, /403: Not allowed.*key/s],
  "no credit": [
    { status: 402, body: { error: "Monthly credits used up" } },
    true,
    /402: Monthly credits used up.*no credit/s,
  ],
  "an empty quota": [
    refusal(429, "Quota exceeded", { code: "insufficient_quota" }),
    true,
    /429: Quota exceeded.*no credit/s,
  ],
  "an unknown model": [refusal(404, "model not found"), true, /404: model not found.*model's name/s],
  "a model that the router cannot serve": [
    refusal(400, "The model 'a/tool' is not supported by any provider you have enabled"),
    true,
    /400: The model.*model's name/s,
  ],
  "a wrong key, in an array": [
    { status: 400, body: [{ error: { code: 400, message: "API key not valid" } }] },
    true,
    /400: API key not valid\./,
  ],
  "no credit, inside a 200": [refusal(200, "Insufficient credits", { code: 402 }), true, /no credit/],
  "a web page": [{ body: "<!doctype html><title>Hello</title>" }, true, /a web page.*\/v1/s],
  "a redirect": [{ status: 307, headers: { location: "/elsewhere" }, body: "" }, true, /redirects/],
  "a refused argument": [
    { status: 400, body: { message: "temperature must be 1", code: 400 } },
    false,
    /400: temperature must be 1/,
  ],
  "a refused option of tools": [
    refusal(400, "Unsupported parameter: 'parallel_tool_calls'"),
    false,
    /400: Unsupported/,
  ],
  "a limit that is too high": [refusal(400, "max_tokens must be at most 2048"), false, /400: max_tokens must/],
  "a lasting outage": [soon(refusal(500, "broken")), false, /500: broken \(tried \d times/],
  "a wait that is too long": [
    { ...refusal(429, "later"), headers: { "retry-after": "Fri, 31 Dec 2100 00:00:00 GMT" } },
    false,
    /asks for a wait of/,
  ],
  "a prompt that never fits": [refusal(400, "too long", { code: "context_length_exceeded" }), false, /400: too long/],
  "an oversized answer": [said("x".repeat(5e6)), false, /over 4 MB/],
};
