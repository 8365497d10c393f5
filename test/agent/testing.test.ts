import { expect, test } from "vitest";
import { Agent } from "../../runtime/index.ts";
import { scriptedModel, testContext } from "../../runtime/testing/index.ts";
import { failure, probe } from "./support.ts";

test("scriptedModel plays its turns and records each request as it was", async () => {
  const model = scriptedModel([
    ["Looking.", { tool: "find", args: { id: "a" } }],
    ({ messages }) => `Saw ${messages.length} messages.`,
  ]);
  const run = await new Agent(model, { system: "Be brief.", tools: [probe("find").tool] }).run("Go");
  expect(run).toMatchObject({ output: "Saw 3 messages.", toolCalls: [{ id: "call_1", result: "find a" }] });
  expect(model.requests).toMatchObject([
    { system: "Be brief.", tools: [{ name: "find" }], messages: [{ role: "user" }] },
    { messages: [{ role: "user" }, { role: "assistant" }, { role: "tool", content: [{ text: "find a" }] }] },
  ]);
});

test.each([
  [[], "script-ended"],
  [[new Error("Down")], "run-failed"],
  [[{ content: "Half", stop: "truncated" }], "truncated"],
  [[{ name: "find", input: {} }], "invalid-script"],
])("the script %j fails the run with %s", async (turns, code) => {
  expect((await failure(new Agent(scriptedModel(turns as never)).do("Go"))).code).toBe(code);
});

test("testContext fills in what is left out", () => {
  const context = testContext({ deps: { user: "ada" }, callId: "a" });
  expect(context).toMatchObject({ deps: { user: "ada" }, callId: "a", signal: { aborted: false } });
  expect(context.runId).not.toBe(testContext().runId);
});
