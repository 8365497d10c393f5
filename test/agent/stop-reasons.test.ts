import { expect, test } from "vitest";
import { rawToolCall, serverToolCall, thinking, toolCall } from "../support/stand-in/index.ts";
import { failure, probe, resultsIn, setUp } from "./support.ts";

test("tool_use runs the calls and answers each", async () => {
  const { tool } = probe("find");
  const { agent, api } = await setUp([["Looking.", toolCall("find", { id: "a" }), toolCall("find")], "Found."], {
    tools: [tool],
  });
  const run = await agent.run("Go");
  expect(run).toMatchObject({ status: "done", output: "Found.", usage: { inputTokens: 20, outputTokens: 10 } });
  expect(run.toolCalls[0]).toMatchObject({ tool: "find", args: { id: "a" }, result: "find a", attempts: 1 });
  expect(resultsIn(api.requests[1])).toEqual(["find a", "find"]);
  expect(api.requests.map(({ stream }) => stream)).toEqual([true, true]);
});

test.each(["end_turn", "stop_sequence"])(
  "a call that comes with %s never runs, and the turn is asked again",
  async (stop_reason) => {
    const { tool, runs } = probe("pay");
    const script = [
      { content: ["Paying.", toolCall("pay")], stop_reason },
      { content: ["Again."], stop_reason },
    ];
    const { agent, api } = await setUp(script, { tools: [tool] });
    expect([await agent.do("Go"), runs]).toEqual(["Again.", []]);
    expect(api.requests[1]).toEqual(api.requests[0]);
  },
);

test.each([[[]], [[" \n"]], [[thinking("Hm.")]]])("an empty turn is never replayed: %j", async (content) => {
  const { agent, api } = await setUp([content, "Hello."]);
  const run = await agent.run("Go");
  expect(run.output).toBe("");
  await agent.do("Well?", { history: run.messages });
  expect(api.requests[1]?.messages.map(({ role }) => role)).toEqual(["user", "user"]);
});

test.each([
  ["max_tokens", "truncated", /maxTokens/],
  ["model_context_window_exceeded", "truncated", /context window/],
  ["server_timeout", "truncated", /time limit/],
  ["refusal", "refused", /refused/],
  ["something_new", "unknown-stop", /"something_new"/],
])("%s runs nothing, gives no answer, and resumes", async (stop_reason, code, message) => {
  const { tool, runs } = probe("pay");
  const content = ["Paying", toolCall("pay", { id: "whole" }), rawToolCall("pay", '{"id":"19')];
  const { agent, api } = await setUp([{ content, stop_reason }, "Whole."], { tools: [tool] });
  const error = await failure(agent.do("Go"));
  expect(error).toMatchObject({ code, message: expect.stringMatching(message) });
  expect(error.run).toMatchObject({ output: undefined, unfinishedText: "Paying", usage: { outputTokens: 5 } });
  expect((await agent.resume(error.run.state)).output).toBe("Whole.");
  expect(api.requests[1]).toEqual(api.requests[0]);
  expect(runs).toEqual([]);
});

test("a refusal surfaces its stop_details", async () => {
  const stop_details = { type: "refusal", category: "cyber", explanation: "Not allowed." };
  const { agent } = await setUp([{ stop_reason: "refusal", stop_details }]);
  const error = await failure(agent.do("Go"));
  expect(error.message).toContain("Not allowed. (cyber)");
  expect((error.cause as Error).cause).toEqual(stop_details);
});

test("pause_turn goes back unchanged, with no new user message", async () => {
  const found = { type: "web_search_tool_result", tool_use_id: "srvtoolu_1", content: [] };
  const paused = [thinking("Search."), "First.", serverToolCall("web_search", { query: "x" }, "srvtoolu_1")];
  const { agent, api } = await setUp([{ content: paused, stop_reason: "pause_turn" }, [found, "Second."]]);
  expect(await agent.do("Go")).toBe("First.\n\nSecond.");
  expect(api.requests[1]?.messages.slice(1)).toMatchObject([
    { role: "assistant", content: [{ thinking: "Search." }, { text: "First." }, { input: { query: "x" } }] },
  ]);
});

test("pause_turn is followed a bounded number of times", async () => {
  const { agent, api } = await setUp(() => ({ content: ["More"], stop_reason: "pause_turn" }));
  expect((await failure(agent.do("Go"))).code).toBe("too-many-continuations");
  expect(api.requests).toHaveLength(11);
});

test("schema_enforcement_failed drops the turn and asks again, a bounded number of times", async () => {
  const { tool, runs } = probe("pay");
  const bad = { content: [toolCall("pay")], stop_reason: "schema_enforcement_failed" };
  const { agent, api } = await setUp([bad, "Fine.", bad, bad, bad], { tools: [tool] });
  expect(await agent.do("Go")).toBe("Fine.");
  expect(api.requests[1]).toEqual(api.requests[0]);
  expect((await failure(agent.do("Go"))).message).toMatch(/3 tries.*strict schema/);
  expect(runs).toEqual([]);
});

test("maxSteps ends a run after 50 turns, and its state goes on", async () => {
  const { tool, runs } = probe("look");
  const { agent } = await setUp((_, index) => (index < 50 ? [toolCall("look")] : "Done."), { tools: [tool] });
  const error = await failure(agent.do("Go"));
  expect(error.code).toBe("max-steps");
  expect((await agent.resume(error.run.state)).output).toBe("Done.");
  expect(runs).toHaveLength(50);
});
