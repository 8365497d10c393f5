/** The tool options that shape a turn, and an Agent as a tool. */
import { setImmediate as tick } from "node:timers/promises";
import { expect, test } from "vitest";
import { Agent, ToolError } from "../../runtime/index.ts";
import { scriptedModel } from "../../runtime/testing/index.ts";
import { BoundTool } from "../../runtime/toolbox/bound-tool.ts";
import { DEFINITION } from "../../runtime/tools/definition.ts";
import { toolCall } from "../support/stand-in/index.ts";
import { failure, never, probe, resultsIn, setUp, stored } from "./support.ts";

test("showResult gives the result to the user and to no model; 'also' gives it to both", async () => {
  const tools = [probe("pin", { showResult: true }, () => "4711").tool, probe("sum", { showResult: "also" }).tool];
  const { agent, api } = await setUp([[toolCall("pin"), toolCall("sum")], "There."], { tools });
  const run = await agent.run("Go");
  expect(run.output).toBe("4711\n\nsum\n\nThere.");
  expect(resultsIn(api.requests[1])).toEqual([expect.stringContaining("shown to the user"), "sum"]);
  expect(JSON.stringify(run.messages)).not.toContain("4711");
});

test("stopAfterToolCall ends the run on success only, once the turn's other calls have finished", async () => {
  const submit = probe("submit", { stopAfterToolCall: true }, (id) =>
    id ? { id } : Promise.reject(new ToolError("?")),
  );
  const slow = probe("slow", {}, () => tick("late"));
  const script = [[toolCall("submit")], [toolCall("submit", { id: "7" }), toolCall("slow")], "Next"];
  const { agent } = await setUp(script, { tools: [submit.tool, slow.tool] });
  const run = await agent.run("Go");
  expect([run.output, run.toolCalls.at(-1)?.result]).toEqual(['{"id":"7"}', "late"]);
  expect(await agent.do("More", { history: run.messages })).toBe("Next");
});

test("a method that returns `this` does not make its fields the answer", async () => {
  const owner = { apiKey: "secret" };
  const { tool } = probe("close", { stopAfterToolCall: true }, () => owner);
  const method = new BoundTool({ ...(tool as BoundTool)[DEFINITION], owner });
  expect(await new Agent(scriptedModel([{ tool: "close" }]), { tools: [method] }).do("Go")).toBe("");
});

test("calls run concurrently in the model's order, and a sequential one runs alone", async () => {
  const log: string[] = [];
  const body = async (id: string) => {
    log.push(`+${id}`);
    await tick();
    log.push(`-${id}`);
  };
  const calls = [..."abCde"].map((id) => toolCall(id === "C" ? "write" : "read", { id }));
  const tools = [probe("read", {}, body).tool, probe("write", { sequential: true }, body).tool];
  await (await setUp([calls, "Ok"], { tools })).agent.do("Go");
  expect(log.join(" ")).toBe("+a +b -a -b +C -C +d +e -d -e");
});

test("a paused sequential call holds back those after it, which then run once", async () => {
  const [write, read] = [probe("write", { sequential: true, requiresConfirmation: true }), probe("read")];
  const { agent, api } = await setUp([[toolCall("write", {}, "w"), toolCall("read")], "Ok", "Ok"], {
    tools: [write.tool, read.tool],
  });
  const { state } = await agent.run("Go");
  expect(read.runs).toEqual([]);
  await agent.resume(stored(state), { w: { approve: true } });
  expect(resultsIn(api.requests[1])).toEqual(["write", "read"]);
  expect([write.runs, read.runs]).toEqual([[""], [""]]);
});

const helperWith = (tool: object, ...turns: string[]) =>
  new Agent(scriptedModel([{ content: { tool: "inner" }, usage: { inputTokens: 100 } }, ...turns]), {
    name: "helper",
    tools: [tool],
  });
const delegate = [toolCall("helper", { task: "Help" })];

test("asTool passes on deps, counts usage, and keeps shown results from the outer model", async () => {
  const inner = probe("inner", { showResult: true }, (_, { deps }) => `PIN of ${deps}`);
  const helper = helperWith(inner.tool, "Helped.").asTool({ description: "Helps." });
  const { agent, api } = await setUp([delegate, "Done."], { tools: [helper] });
  const run = await agent.run("Go", { deps: "Ada" });
  expect(run).toMatchObject({ output: "PIN of Ada\n\nDone.", usage: { inputTokens: 120 } });
  expect(resultsIn(api.requests[1])).toEqual(["Helped."]);
  expect(helper.options.timeout).toBe(Number.POSITIVE_INFINITY);
});

test("asTool passes on an abort", async () => {
  const controller = new AbortController();
  let signal: AbortSignal | undefined;
  const inner = probe("inner", {}, (_, context) => {
    signal = context.signal;
    controller.abort();
    return never();
  });
  const { agent } = await setUp([delegate], { tools: [helperWith(inner.tool).asTool({ description: "Helps." })] });
  await failure(agent.do("Go", { signal: controller.signal }));
  expect(signal?.aborted).toBe(true);
});

test("an inner run that fails is one error result", async () => {
  const helper = helperWith(probe("inner").tool).asTool({ description: "Helps." });
  const { agent, api } = await setUp([delegate, "Sorry."], { tools: [helper] });
  expect((await agent.run("Go")).usage.inputTokens).toBe(120);
  expect(resultsIn(api.requests[1])).toEqual([
    "! The call stopped part way, and some of it may have taken effect: RunError (script-ended)",
  ]);
});

test("asTool refuses a cache that users would share, and a pause that nobody can answer", async () => {
  const inner = helperWith(probe("inner", { requiresConfirmation: true }).tool);
  expect(() => inner.asTool({ description: "Helps.", cacheResults: true })).toThrow(/cacheScope/);
  await expect(inner.asTool({ description: "Helps." }).call({ task: "Help" })).rejects.toMatchObject({
    code: "needs-answer",
  });
});

test("a run with no deps for a tool that declares them throws before any request, through asTool too", async () => {
  const definition = (probe("inner").tool as BoundTool)[DEFINITION];
  const needy = new BoundTool({ ...definition, spec: { deps: true, parameters: [] } as never });
  for (const tool of [needy, helperWith(needy).asTool({ description: "Helps." })]) {
    const { agent } = await setUp([], { tools: [tool] });
    await expect(agent.do("Go")).rejects.toMatchObject({ code: "missing-deps" });
  }
});
