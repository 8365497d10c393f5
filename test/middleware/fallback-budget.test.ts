import { expect, test } from "vitest";
import { Agent, anthropic } from "../../runtime/index.ts";
import { budget, fallback } from "../../runtime/middleware/index.ts";
import { scriptedModel } from "../../runtime/testing/index.ts";
import { collect, failure, MODEL, probe } from "../agent/support.ts";
import type { Turn } from "../support/stand-in/index.ts";
import { standIn } from "../support/stand-in/vitest.ts";

async function withSpare(turn: Turn) {
  const api = await standIn(() => turn);
  const spare = scriptedModel(["From the spare."]);
  return { spare, agent: new Agent(anthropic(MODEL, api.options), { use: [fallback(spare)] }) };
}

test("fallback moves on after an outage", async () => {
  expect(await (await withSpare({ status: 529 })).agent.do("Go")).toBe("From the spare.");
});

test("fallback moves on in mid-stream, and withdraws what was streamed", async () => {
  const { agent } = await withSpare({ content: ["Half an answer"], cutAt: -80 });
  const said = (await collect(agent.stream("Go"))).map((event) =>
    event.type === "text" ? event.text : `[${event.type}]`,
  );
  expect(said.join("")).toMatch(/^\[step-start\]Half.*\[retry\]From the spare\.\[step-end\]\[end\]$/);
});

test.each<[string, Turn]>([
  ["model-failed", { status: 400 }],
  ["invalid-api-key", { status: 401 }],
  ["refused", { content: ["No."], stop_reason: "refusal" }],
])("fallback lets %s stand", async (code, turn) => {
  const { agent, spare } = await withSpare(turn);
  expect([(await failure(agent.do("Go"))).code, spare.requests]).toEqual([code, []]);
});

test("fallback tries each model in turn, and gives the last one's error", async () => {
  const down = (name: string) => scriptedModel([new Error(`${name} is down`)]);
  await expect(new Agent(down("A"), { use: [fallback(down("B"), down("C"))] }).do("Go")).rejects.toThrow("C is down");
});

test("budget stops before the next request, counts cached tokens and resumes, and loses no result", async () => {
  const usage = { inputTokens: 10, outputTokens: 20, cacheReadTokens: 30 };
  const model = scriptedModel([...Array(2).fill({ content: { tool: "find" }, usage }), "Ok"]);
  const find = probe("find");
  const agent = new Agent(model, { tools: [find.tool] });
  const use = [budget({ tokens: 100 })];
  const first = await failure(agent.do("Go", { use }));
  const second = await failure(agent.resume(first.run.state, {}, { use }));
  expect([first.code, second.code, model.requests.length]).toEqual(["stopped", "stopped", 2]);
  expect([(await agent.resume(second.run.state)).output, find.runs.length]).toEqual(["Ok", 2]);
});

test("budget counts a sub-agent's tokens once it has returned, and does not wrap its requests", async () => {
  const usage = { inputTokens: 100 };
  const inner = scriptedModel([{ content: { tool: "find" }, usage }, "Found."]);
  const clerk = new Agent(inner, { tools: [probe("find").tool] }).asTool({ name: "clerk", description: "Finds." });
  const outer = scriptedModel([{ tool: "clerk", args: { task: "Find." } }, "Ok"]);
  const { code } = await failure(new Agent(outer, { tools: [clerk], use: [budget({ tokens: 100 })] }).do("Go"));
  expect([code, inner.requests.length, outer.requests.length]).toEqual(["stopped", 2, 1]);
});
