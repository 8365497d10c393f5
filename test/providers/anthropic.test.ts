import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Anthropic from "@anthropic-ai/sdk";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { Agent, type AnthropicOptions, anthropic, defineTool } from "../../runtime/index.ts";
import { failure, MODEL, probe, resultsIn, setUp, stored, temporaryFolder } from "../agent/support.ts";
import {
  fallbackBlock,
  INVALID_KEY,
  incomplete,
  rawToolCall,
  type Script,
  serverToolCall,
  startStandIn,
  thinking,
  toolCall,
} from "../support/stand-in/index.ts";
import { standIn } from "../support/stand-in/vitest.ts";
import { ask, recorder, reordered, stepOf, toolOf, user } from "./support.ts";

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

async function modelOn(script: Script, options: AnthropicOptions = {}) {
  const api = await standIn(script);
  return { api, model: anthropic(MODEL, { ...api.options, ...options }) };
}

describe("a container", () => {
  const pending = serverToolCall("code_execution", { code: "1" }, "srvtoolu_1");
  const done = { type: "code_execution_tool_result", tool_use_id: "srvtoolu_1", content: {} };

  test.each([
    ["2099-01-01T00:00:00Z", "c1"],
    ["2020-01-01T00:00:00Z", undefined],
  ])(
    "that expires at %s goes back while work is pending, from a stored state, and later as %s",
    async (expires_at, later) => {
      const tools = [probe("pay", { requiresConfirmation: true }).tool];
      const first = { content: [pending, toolCall("pay", {}, "t1")], container: { id: "c1", expires_at } };
      const { agent, another, api } = await setUp([first, [done, "Paid."], "Yes."], {
        tools,
      });
      const paused = await agent.run("Go");
      const { messages } = await another().resume(stored(paused.state), { t1: { approve: true } });
      await agent.do("Sure?", { history: messages });
      expect(api.requests.map(({ container }) => container)).toEqual([undefined, "c1", later]);
    },
  );

  test("keeps the skills of extraBody", async () => {
    const first = { content: [pending], stop_reason: "pause_turn", container: { id: "c1", expires_at: "2099-01-01" } };
    const { agent, api } = await setUp([first, [done, "Ok"]], {}, { extraBody: { container: { skills: [] } } });
    await agent.do("Go");
    expect(api.requests.map(({ container }) => container)).toEqual([{ skills: [] }, { skills: [], id: "c1" }]);
  });
});

test("a call that is made again after a fallback runs once, and only what stands goes back", async () => {
  const { tool, runs } = probe("pay");
  const found = { type: "web_search_tool_result", tool_use_id: "s1", content: [] };
  const searches = [serverToolCall("web_search", {}, "s1"), found, serverToolCall("web_search", {}, "s2")];
  const declined = [thinking("One."), "Paying.", ...searches, toolCall("pay", { id: "a" })];
  const turn = [...declined, fallbackBlock(), thinking("Two."), toolCall("pay", { id: "a" })];
  const { agent, api } = await setUp([turn, "Paid."], { tools: [tool] });
  expect([await agent.do("Go"), runs]).toEqual(["Paid.", ["a"]]);
  const types = ["text", "server_tool_use", "web_search_tool_result", "fallback", "thinking", "tool_use"];
  expect(api.requests[1]?.messages[1]?.content).toMatchObject(types.map((type) => ({ type })));
});

test("an incomplete call never runs, even when its JSON is whole", async () => {
  const { tool, runs } = probe("pay");
  const cut = incomplete(toolCall("pay", { id: "cut" }, "t1"));
  const script = [{ content: [cut], stop_reason: "tool_use" }, [cut, toolCall("pay", { id: "whole" })], "Paid."];
  const { agent } = await setUp(script, { tools: [tool] });
  expect([await agent.do("Go"), runs]).toEqual(["Paid.", ["whole"]]);
});

test("a call with a number that parsing would alter does not run, and the model is told which", async () => {
  const { tool, runs } = probe("pay");
  const { agent, api } = await setUp([[rawToolCall("pay", '{"id":1234567890123456789}')], "Ok"], { tools: [tool] });
  await agent.do("Go");
  expect([runs, resultsIn(api.requests[1])]).toEqual([[], [expect.stringMatching(/^! .*1234567890123456789.*string/)]]);
});

test("a compaction goes back, and its tokens are counted", async () => {
  const iterations = [
    { type: "compaction", input_tokens: 180_000, output_tokens: 900 },
    { type: "message", input_tokens: 3000, output_tokens: 5 },
  ];
  const block = { type: "compaction", content: "So far." };
  const { agent, api } = await setUp([
    { content: [block], stop_reason: "compaction", usage: { input_tokens: 3000, iterations } },
    { content: ["Done."], usage: { input_tokens: 0 } },
  ]);
  expect(await agent.run("Go")).toMatchObject({ output: "Done.", usage: { inputTokens: 183_000, outputTokens: 910 } });
  expect(api.requests[1]?.messages[1]?.content).toEqual([block]);
});

test("message_stop ends a turn whose socket stays open", async () => {
  const { agent, api } = await setUp([{ content: ["Whole."], stallAt: Infinity }]);
  expect([await agent.do("Go"), api.requests.length]).toEqual(["Whole.", 1]);
});

test("a stream of only pings fails at the deadline, as an outage, and is not asked again", async () => {
  const { model, api } = await modelOn([{ stallAt: 0, pingEvery: 1 }]);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const ticker = setInterval(() => api.requests.length > 0 && vi.advanceTimersByTime(60_000), 10);
  onTestFinished(() => clearInterval(ticker));
  await expect(ask(model)).rejects.toMatchObject({ outage: true, message: expect.stringContaining("60 minutes") });
  expect(api.requests).toHaveLength(1);
});

test.each([
  [400, "prompt is too long: 1000001 tokens > 1000000 maximum", "context-overflow", undefined],
  [400, "input length and `max_tokens` exceed context limit: 1 + 2 > 2", "context-overflow", undefined],
  [413, "Too large", "context-overflow", undefined],
  [400, "Bad field", "model-failed", undefined],
  [403, "Not allowed", "model-failed", undefined],
  [429, "Your prompt is too long for your rate limit", "model-failed", true],
  [500, "Oops", "model-failed", true],
  [529, "Overloaded", "model-failed", true],
])("%i %s is %s, with outage %s", async (status, message, code, outage) => {
  const { model } = await modelOn(() => ({ status, message }));
  const error = await ask(model).catch((thrown) => thrown);
  expect([error.code, error.outage]).toEqual([code, outage]);
});

test("a server that is out of reach is an outage, and a URL that is none is not", async () => {
  const fetch = () => Promise.reject(new TypeError("fetch failed"));
  const { api } = await modelOn([]);
  const client = new Anthropic({ ...api.options, fetch, maxRetries: 0 });
  await expect(ask(anthropic(MODEL, { client }))).rejects.toMatchObject({ code: "model-failed", outage: true });
  await expect(ask(anthropic(MODEL, { apiKey: "k", baseURL: "no url", fetch }))).rejects.not.toHaveProperty("outage");
});

test("a 401 through the user's client points at that client", async () => {
  const api = await startStandIn([]);
  const client = new Anthropic({ baseURL: api.url, apiKey: INVALID_KEY });
  const error = await failure(new Agent(anthropic(MODEL, { client })).do("Go")).finally(api.close);
  expect([error.code, /"client"/.test(error.message), /_API_KEY/.test(error.message)]).toEqual([
    "invalid-api-key",
    true,
    false,
  ]);
});

test("a login profile works with no client", async () => {
  const api = await standIn(["Hello."]);
  const folder = temporaryFolder();
  for (const name of Object.keys(process.env)) if (name.startsWith("ANTHROPIC_")) vi.stubEnv(name, undefined);
  vi.stubEnv("ANTHROPIC_CONFIG_DIR", folder);
  const files = {
    configs: { authentication: { type: "user_oauth" } },
    credentials: { type: "oauth_token", access_token: "profile-token", expires_at: 4_102_444_800 },
  };
  for (const [name, value] of Object.entries(files)) {
    mkdirSync(join(folder, name), { mode: 0o700 });
    writeFileSync(join(folder, name, "default.json"), JSON.stringify(value), { mode: 0o600 });
  }
  expect(await new Agent(anthropic(MODEL, { baseURL: api.url })).do("Go")).toBe("Hello.");
  expect(api.headers[0]?.authorization).toBe("Bearer profile-token");
});

test("effort, thinking, cacheTtl, headers and examples reach the request", async () => {
  const { model, api } = await modelOn(["{}"], {
    effort: "low",
    thinking: "summarized",
    cacheTtl: "1h",
    headers: { "X-Team": "blue", "Anthropic-Beta": "a-1" },
    betas: ["b-2"],
    extraBody: { workspace_id: "w1" },
  });
  const output = { type: "object", properties: {}, additionalProperties: false } as const;
  await ask(model, { system: "Be brief.", tools: [toolOf("find", { examples: [{ id: "a" }] })], output });
  const mark = { cache_control: { ttl: "1h" } };
  expect(api.requests[0]).toMatchObject({
    ...mark,
    output_config: { effort: "low", format: { type: "json_schema" } },
    thinking: { type: "adaptive", display: "summarized" },
    system: [mark],
    tools: [{ ...mark, input_examples: [{ id: "a" }] }],
  });
  expect(api.headers[0]).toMatchObject({
    "x-team": "blue",
    "anthropic-beta": "a-1,b-2",
    "anthropic-workspace-id": "w1",
  });
});

test.each([
  [{ effort: "most" }, /"effort" must be one of "low"/],
  [{ thinking: false }, /"thinking" must be one of/],
  [{ cacheTtl: 3600 }, /"cacheTtl" must be one of "5m", "1h"/],
  [{ headers: { "x-key": "secret\nmore" } }, /^(?!.*secret).*"x-key" must be one line/],
  [{ headers: new Headers() }, /plain object/],
])("anthropic(id, %o) is refused before any request", async (options, message) => {
  const { model } = await modelOn([], options as AnthropicOptions);
  await expect(ask(model)).rejects.toThrow(message);
});

test("the model says who it is, streams a call's input, and names its reply", async () => {
  const { model } = await modelOn([
    [serverToolCall("web_search", { q: 1 }), rawToolCall("find", '{"id": "abcdef"}', "t1")],
  ]);
  const pieces: string[][] = [];
  const reply = await ask(model, { onToolInput: (...piece) => void pieces.push(piece) });
  expect(model).toMatchObject({ id: MODEL, provider: "anthropic", contextWindow: 1_000_000 });
  expect(reply.response).toEqual({ id: expect.stringMatching(/^msg_/), model: MODEL });
  expect(pieces).toEqual(["", '{"id":', ' "abcd', 'ef"}'].map((text) => ["t1", "find", text]));
});

test("messages whose keys a store has reordered give the same bytes, under another cacheTtl the same thinking", async () => {
  const input = z.object({ to: z.object({ z: z.number(), a: z.number() }), by: z.array(z.any()) });
  const tools = [defineTool({ name: "move", description: "Moves.", input, run: () => "Moved." })];
  const hit = { url: "https://a.example", title: "A", type: "web_search_result" };
  const found = { type: "web_search_tool_result", tool_use_id: "s1", content: [hit] };
  const move = toolCall("move", { to: { z: 1, a: 2 }, by: [{ y: 1, x: 2 }] });
  const cited = { type: "text", text: "Done.", citations: [{ url: "u", cited_text: "c" }] };
  const { bodies, fetch } = recorder();
  const script = [
    [serverToolCall("web_search", { q: 1, n: 2 }, "s1"), found, move],
    [thinking("Hm."), cited],
    "A",
    "B",
    "C",
  ];
  const { agent, api } = await setUp(script, { tools, system: "Be brief." }, { fetch });
  const { messages } = await agent.run("Go");
  await agent.do("On", { history: messages });
  await agent.do("On", { history: reordered(messages) });
  expect(bodies[3]).toBe(bodies[2]);
  expect(bodies[3]).toContain('{"to":{"z":1,"a":2},"by":[{"y":1,"x":2}]}');
  const longer = anthropic(MODEL, { ...api.options, cacheTtl: "1h", fetch });
  await new Agent(longer, { tools, system: "Be brief." }).do("On", { history: messages });
  expect(bodies.slice(3).map((body) => body.includes("Hm."))).toEqual([true, true]);
});

test("a summary, and another provider's data, change nothing", async () => {
  const { model, api } = await modelOn(["A", "B"]);
  await ask(model);
  const part = { type: "text", text: "Go", native: { chat: { id: "m1" } } } as const;
  await ask(model, { messages: [{ role: "user", content: [part], summary: "Earlier." }] });
  expect(api.requests[1]).toEqual(api.requests[0]);
});

test("after a turn of many calls, the end of the last request is marked too", async () => {
  const calls = Array.from({ length: 10 }, () => toolCall("find"));
  const { agent, api } = await setUp([calls, "Ok"], { system: "Be brief.", tools: [probe("find").tool] });
  await agent.do("Go");
  expect(api.requests[1]?.messages[0]?.content).toMatchObject([{ cache_control: { type: "ephemeral" } }]);
});

test("a message is read once, although each request has a new array", async () => {
  const { model } = await modelOn(() => [thinking("Hm."), "Ok"]);
  const [call, result] = stepOf("t1", "Seen.");
  const read = vi.fn(() => "Seen.");
  Object.defineProperty(result.content[0], "text", { get: read, enumerable: true });
  await ask(model, { messages: [user("Go"), call, result] });
  read.mockClear();
  await ask(model, { messages: [user("Go"), call, result, ...stepOf("t2", "More.")] });
  expect(read).not.toHaveBeenCalled();
});
