import { afterAll, describe, expect, test } from "vitest";
import {
  fallbackBlock,
  INVALID_KEY,
  incomplete,
  jpeg,
  png,
  redactedThinking,
  serverToolCall,
  startStandIn,
  thinking,
  toolCall,
} from "../support/stand-in/index.ts";

const api = await startStandIn(() => [thinking("First."), redactedThinking(), toolCall("a", {}, "t1")]);
afterAll(() => api.close());

const user = (content) => ({ role: "user", content });
const assistant = (content) => ({ role: "assistant", content });
const call = (id, extra = {}) => ({ type: "tool_use", id, name: "a", input: {}, ...extra });
const result = (id, extra = {}) => ({ type: "tool_result", tool_use_id: id, content: "ok", ...extra });
const text = (words, extra = {}) => ({ type: "text", text: words, ...extra });
const mark = { cache_control: { type: "ephemeral" } };
const object = (properties) => ({ type: "object", properties, additionalProperties: false });
const tool = (extra = {}) => ({ name: "a", input_schema: object({}), ...extra });
const withSchema = (input_schema) => ({ tools: [tool({ input_schema })] });
const strict = (x, $defs?) => ({ tools: [tool({ strict: true, input_schema: { ...object({ x }), $defs } })] });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const many = (count, schema) => object(Object.fromEntries(times(count, (index) => [`p${index}`, schema])));
const after = (...messages) => ({ messages: [user("Go"), ...messages] });
const search = { type: "tool_search_tool_bm25_20251119", name: "tool_search_tool_bm25" };
const image = (bytes) => ({
  type: "image",
  source: { type: "base64", media_type: "image/png", data: bytes.toString("base64") },
});
const showing = (...images) => ({ messages: [user(images.map(image))] });

async function send(fields, { key = "k", path = "/v1/messages", url = api.url } = {}) {
  const response = await fetch(url + path, {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "anthropic-version": "2026-10-21" },
    body: JSON.stringify({ model: "claude-sonnet-5-6", max_tokens: 9, messages: [user("Hi")], ...fields }),
  });
  return { status: response.status, ...(await response.json()) };
}

test.each([
  ["temperature", { temperature: 0 }],
  ["top_p", { top_p: 1 }],
  ["top_k", { top_k: 1 }],
  ["forced use", { tools: [tool()], tool_choice: { type: "any" } }],
  ["budgeted", { thinking: { type: "enabled", budget_tokens: 1024 } }],
  ["turned off", { thinking: { type: "disabled" } }],
  ["max_tokens", { max_tokens: undefined }],
  ["betas: Extra inputs", { betas: [] }],
  ["surrogate", { messages: [user("\ud83d")] }],
  ["prefill", after(assistant("{"))],
  ["tools.0.name", { tools: [tool({ name: "a.b" })] }],
  ["tools.0.name", { tools: [tool({ name: "a".repeat(129) })] }],
  ["unique", { tools: [tool(), tool()] }],
  ["tools.0.run", { tools: [tool({ run: 1 })] }],
  ["'$top'", withSchema(object({ $top: {} }))],
  ["draft 2020-12", withSchema(object({ x: { items: [{}] } }))],
  ["should be 'object'", withSchema({ type: "string" })],
  ...["anyOf", "oneOf", "allOf"].map((keyword) => ["top level", withSchema({ type: "object", [keyword]: [{}] })]),
  ["tool search", { tools: [tool({ defer_loading: true }), tool({ name: "b" })] }],
  ["not be deferred", { tools: [tool(), search].map((each) => ({ ...each, defer_loading: true })) }],
  ["deferred tool cannot", { tools: [tool({ defer_loading: true, ...mark }), search] }],
  ["recursive", strict({ $ref: "#/$defs/A" }, { A: object({ next: { $ref: "#/$defs/A" } }) })],
  ["must be local", strict({ $ref: "other.json" })],
  ["'oneOf'", strict({ oneOf: [{ type: "string" }] })],
  ["'maximum'", strict({ type: "number", maximum: 1 })],
  ["'minLength'", strict({ type: "array", items: { type: "string", minLength: 1 } })],
  ["'maxItems'", strict({ type: "array", maxItems: 1 })],
  ["'minItems'", strict({ type: "array", minItems: 2 })],
  ["'additionalProperties'", strict({ type: "object", additionalProperties: { type: "number" } })],
  ["'x-own'", strict({ type: "string", "x-own": 1 })],
  ["format 'regex'", strict({ type: "string", format: "regex" })],
  ["too complex", strict({ type: "string", pattern: "(?=a)" })],
  ["primitive", strict({ enum: [{}] })],
  ["type is required", strict({})],
  ["limit 20", { tools: times(21, (index) => tool({ name: `t${index}`, strict: true })) }],
  ["limit 24", strict(many(24, { type: "string" }))],
  ["limit 16", strict(many(17, { type: ["string", "null"] }))],
  ["output_config", { output_config: { format: { type: "json_schema", schema: { type: "object" } } } }],
  ["at least one message", { messages: [] }],
  ["t has no tool_result", after(assistant([call("t")]), user("Well?"))],
  ["t has no tool_result", after(assistant([call("t")]))],
  ["u has no tool_result", after(assistant([call("t"), call("u")]), user([result("t")]), user([result("u")]))],
  ["come first", after(assistant([call("t")]), user([text("Here"), result("t")]))],
  ["single result", after(assistant([call("t")]), user([result("t"), result("t")]))],
  ["unexpected tool_use_id", after(assistant("Yes"), user([result("t")]))],
  ["ids must be unique", after(...times(2, () => [assistant([call("t")]), user([result("t")])]).flat())],
  ["dictionary", after(assistant([call("t", { input: "{" })]), user([result("t")]))],
  ["is_error", after(assistant([call("t")]), user([result("t", { is_error: true, content: "" })]))],
  ["non-whitespace", { messages: [user([text(" \n")])] }],
  ["non-whitespace", after(assistant([call("t")]), user([result("t", { content: [text("")] })]))],
  ["non-empty content", after(assistant([]), user("Well?"))],
  ["content.0.parsed", { messages: [user([text("Hi", { parsed: 1 })])] }],
  ["messages.0.id", { messages: [{ ...user("Hi"), id: 1 }] }],
  ["media_type", { messages: [user([{ type: "image", source: { type: "base64", media_type: "image/bmp" } }])] }],
  ["maximum of 4", { ...mark, tools: [tool(mark)], system: times(3, () => text("Be brief.", mark)) }],
  ["ttl='1h'", { tools: [tool(mark)], cache_control: { type: "ephemeral", ttl: "1h" } }],
  ["workspace_id", { workspace_id: "w" }],
  ["effort", { output_config: { effort: "most" } }],
  ["input_examples.0", { tools: [tool({ input_examples: [{ extra: 1 }] })] }],
  ["does not match the provided media type", showing(jpeg())],
  ["maximum of 8000 pixels", showing(png(1, 8001))],
  ["maximum of 2000 pixels", showing(png(2001), ...times(20, () => png()))],
  ["too many images", showing(...times(101, () => png()))],
  ["maximum of 10485760", showing(png(1, 1, 7_864_321))],
  ["tool_use block before the final fallback", after(assistant([call("t"), fallbackBlock()]), user([result("t")]))],
  ["thinking block before the final fallback", after(assistant([thinking(), fallbackBlock()]), user("On"))],
  ["server_tool_use block before", after(assistant([serverToolCall("a", {}, "s"), fallbackBlock()]), user("On"))],
  ["malformed", { messages: [null] }],
])("400: %s", async (reason, fields) => {
  expect(await send(fields)).toMatchObject({ status: 400, error: { message: expect.stringContaining(reason) } });
  expect(api.refusals.at(-1).message).toContain(reason);
});

test("401 for a missing or wrong key, 404 for a retired model or another path", async () => {
  const replies = [
    await send({}, { key: "" }),
    await send({}, { key: INVALID_KEY }),
    await send({ model: "claude-sonnet-4-5" }),
    await send({}, { path: "/messages" }),
  ];
  expect(replies.map((reply) => reply.status)).toEqual([401, 401, 404, 404]);
});

test("413 past 32 MB", async () => {
  expect((await send({ system: "a".repeat(32_000_000) })).status).toBe(413);
});

test("Bedrock refuses a cache mark on the request", async () => {
  const path = "/model/us.anthropic.claude-sonnet-5-6/invoke-with-response-stream";
  const { error } = await send({ ...mark, anthropic_version: "2026-10-21" }, { path });
  expect(error.message).toContain("cache_control");
});

test("a pending server call needs its container, an incomplete call cannot return, and a window has an end", async () => {
  const pending = serverToolCall("code_execution", {}, "s1");
  const container = { id: "c1", expires_at: "2099-01-01T00:00:00Z" };
  const turn = { content: [pending, incomplete(toolCall("a", {}, "t1"))], container };
  const { url, close } = await startStandIn(() => turn, { contextTokens: 1000 });
  await send({}, { url });
  const replies = [
    await send(after(assistant([pending])), { url }),
    await send(after(assistant([call("t1")]), user([result("t1")])), { url }),
    await send({ system: "word ".repeat(1000) }, { url }),
    await send({ ...after(assistant([pending])), container: "c1" }, { url }),
  ];
  await close();
  expect(replies.map(({ error }) => error?.message)).toEqual([
    expect.stringContaining("container is required"),
    expect.stringContaining("incomplete block"),
    expect.stringContaining("prompt is too long"),
    undefined,
  ]);
});

test.each([
  showing(png(8000, 8000), ...times(19, () => png())),
  strict(many(23, { type: "string", format: "uuid", default: "" })),
  strict({ anyOf: [{ $ref: "#/$defs/A" }, { const: 1 }] }, { A: { type: "array", minItems: 1 } }),
  { tools: [tool({ defer_loading: true }), search] },
  { ...mark, system: times(3, () => text("Be brief.", mark)), messages: [user("\\ud83d 😀")] },
  after(assistant([call("t"), call("u")]), user([result("u"), result("t", { content: "" }), text("Go on")])),
])("a request just inside the rules is accepted (%#)", async (fields) => {
  expect((await send(fields)).status).toBe(200);
});

describe("thinking", async () => {
  const opening = { system: "Be brief.", tools: [tool()] };
  const [first, second, made] = (await send(opening)).content;
  const replay = (blocks, { question = "Hi", ...changes } = {}) =>
    send({ ...opening, messages: [user(question), assistant([...blocks, made]), user([result("t1")])], ...changes });

  test("is accepted unchanged, wherever the cache marks are, and may be shed under another prompt", async () => {
    expect((await replay([first, second], { system: [text("Be brief.", mark)] })).status).toBe(200);
    expect((await replay([], { system: "Be long." })).status).toBe(200);
  });

  test.each([
    ["edited", [{ ...first, thinking: "Other." }, second], {}],
    ["reordered", [second, first], {}],
    ["dropped", [first], {}],
    ["under another prompt", [first, second], { system: "Be long." }],
    ["under other tools", [first, second], { tools: [tool({ description: "New." })] }],
    ["after another message", [first, second], { question: "Hello" }],
  ])("is refused when %s", async (_, blocks, changes) => {
    expect(await replay(blocks, changes)).toMatchObject({
      status: 400,
      error: { message: expect.stringContaining("thinking block") },
    });
  });
});
