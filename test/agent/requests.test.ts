/** What goes into a request: the prompt cache's marks, the options of anthropic(), and deferred tools. */
import Anthropic from "@anthropic-ai/sdk";
import { expect, test, vi } from "vitest";
import { Agent, type AnthropicOptions, anthropic } from "../../runtime/index.ts";
import { serverToolCall, textOf, thinking, toolCall } from "../support/stand-in/index.ts";
import { failure, MODEL, probe, setUp, toolNames } from "./support.ts";

test("six turns have the same prefix bytes, and cache marks do not pile up", async () => {
  const bodies: string[] = [];
  const spy: typeof fetch = (url, init) => {
    bodies.push(String(init?.body));
    return fetch(url, init);
  };
  const { agent } = await setUp(
    (_, index) => (index < 5 ? [thinking("Next."), toolCall("find")] : "Ok"),
    { system: "Be brief.", tools: [probe("find").tool, probe("more").tool] },
    { fetch: spy },
  );
  await agent.do("Go");
  expect(bodies.map((body) => body.match(/cache_control/g)?.length)).toEqual([3, 3, 3, 3, 3, 3]);
  for (const [index, body] of bodies.slice(1).entries()) {
    expect(body.startsWith(String(bodies[index]).slice(0, -"]}".length))).toBe(true);
  }
});

test("a run's system follows the cached prompt, which ends with the tools' instructions", async () => {
  const usage = { cache_read_input_tokens: 700, cache_creation_input_tokens: 30 };
  const { agent, api } = await setUp([{ content: ["Ok"], usage }], {
    system: "Be brief.",
    tools: [probe("find", { instructions: "Find first." }).tool],
  });
  const run = await agent.run("Go", { system: "It is Monday." });
  expect(api.requests[0]?.system).toEqual([
    { type: "text", text: "Be brief.\n\nInstructions for find:\nFind first.", cache_control: { type: "ephemeral" } },
    { type: "text", text: "It is Monday." },
  ]);
  expect(run.usage).toEqual({ inputTokens: 10, outputTokens: 5, cacheReadTokens: 700, cacheWriteTokens: 30 });
});

test("maxTokens, betas, extraBody and serverTools reach the request", async () => {
  const search = { type: "web_search_20260209", name: "web_search", max_uses: 2 };
  const options = { maxTokens: 99, betas: ["a-1", "b-2"], extraBody: { speed: "fast" }, serverTools: [search] };
  const { agent, api } = await setUp(["Ok"], { tools: [probe("find").tool] }, options);
  await agent.do("Go");
  expect(api.requests[0]).toMatchObject({ max_tokens: 99, speed: "fast", tools: [search, { name: "find" }] });
  expect(api.headers[0]).toMatchObject({ "anthropic-beta": "a-1,b-2", authorization: "Bearer stand-in-key" });
});

test("a client of the user's own sends the requests", async () => {
  const { api } = await setUp([[thinking("Hm."), toolCall("find")], "Ok"]);
  const client = new Anthropic({ ...api.options, defaultHeaders: { "x-team": "blue" } });
  expect(await new Agent({ model: anthropic(MODEL, { client }), tools: [probe("find").tool] }).do("Go")).toBe("Ok");
  expect(api.headers.map((headers) => headers["x-team"])).toEqual(["blue", "blue"]);
});

test.each([
  [{ max_tokens: 5 }, /"maxTokens"/],
  [{ maxTokens: 0.5 }, /whole number/],
  [{ extraBody: { tools: [] } }, /"serverTools"/],
  [{ client: { messages: { create: vi.fn() } } }, /on the client/],
  [{ betas: "a-1" }, /"betas" must be a list/],
  [{ serverTools: { name: "web_search" } }, /"serverTools" must be a list/],
  [{ serverTools: [{ type: "web_search_20260209", name: "find" }] }, /both named "find"/],
])("anthropic(id, %j) fails before any request", async (options, message) => {
  const { agent } = await setUp([], { tools: [probe("find").tool] }, options as AnthropicOptions);
  expect((await failure(agent.do("Go"))).message).toMatch(message);
});

test("strict tools are marked, and more than the provider allows fail before any request", async () => {
  const tools = Array.from({ length: 21 }, (_, index) => probe(`t${index}`, { strict: true }).tool);
  const { agent, api } = await setUp(["Ok"], { tools });
  expect((await failure(agent.do("Go"))).code).toBe("strict-limit");
  agent.removeTools("t0");
  await agent.do("Go");
  expect(api.requests[0]?.tools?.filter(({ strict }) => strict)).toHaveLength(20);
});

test("a deferred tool brings a tool search, runs once found, and may later be removed", async () => {
  const rare = probe("rare", { deferLoading: true });
  const content = { type: "tool_search_tool_search_result", tool_references: [{ tool_name: "rare" }] };
  const search = [
    serverToolCall("tool_search_tool_bm25", { query: "rare" }, "srvtoolu_1"),
    { type: "tool_search_tool_result", tool_use_id: "srvtoolu_1", content },
  ];
  const { agent, api } = await setUp([[...search, toolCall("rare")], "Ok", "Ok"], { tools: [rare.tool] });
  const { messages } = await agent.run("Go");
  expect(api.requests[0]?.tools).toMatchObject([{ name: "tool_search_tool_bm25" }, { defer_loading: true }]);
  expect(api.requests[1]?.messages[1]?.content[1]).toEqual(search[1]);
  expect(rare.runs).toHaveLength(1);
  agent.removeTools("rare");
  await agent.do("More", { history: messages });
  expect(api.requests[2]?.messages[1]?.content[1]).toMatchObject({ content: { tool_references: [] } });
});

test("the user's own tool search is the only one", async () => {
  const serverTools = [{ type: "tool_search_tool_regex_20251119", name: "tool_search_tool_regex" }];
  const { agent, api } = await setUp(["Ok"], { tools: [probe("rare", { deferLoading: true }).tool] }, { serverTools });
  await agent.do("Go");
  expect(toolNames(api.requests[0])).toEqual(["tool_search_tool_regex", "rare"]);
  expect(textOf(api.requests[0]?.system)).toBe("");
});
