/** A sub-agent's pauses and events reach the outer run, at any depth. */
import { expect, test } from "vitest";
import { Agent, type ToolOptions } from "../../runtime/index.ts";
import { type ScriptedTurn, scriptedModel } from "../../runtime/testing/index.ts";
import { reordered } from "../providers/support.ts";
import { collect, probe } from "./support.ts";

const APPROVE = { approve: true } as const;
const REFUND = "c/c/c";

/** Calls `tool` once, then answers with its result. It keeps no count, so a new one can go on in any process. */
function relay(name: string, tool: object, call: object): Agent {
  const turn: ScriptedTurn = ({ messages }) => {
    const last = messages.at(-1);
    const content = last?.role === "tool" ? `${name}: ${last.content[0]?.text}` : ({ id: "c", ...call } as never);
    return { content, usage: { inputTokens: 1 } };
  };
  return new Agent(scriptedModel(Array(9).fill(turn)), { name, tools: [tool] });
}

function threeDeep(options: ToolOptions = {}, middle: ToolOptions = {}) {
  const { tool, runs } = probe("refund", { requiresConfirmation: true, ...options });
  const clerk = relay("clerk", tool, { tool: "refund", args: { id: "A1" } }).asTool({ description: "Refunds." });
  const desk = relay("desk", clerk, { tool: "clerk", args: { task: "Refund A1" } });
  const delegate = desk.asTool({ description: "Helps.", ...middle });
  return { runs, agent: relay("front", delegate, { tool: "desk", args: { task: "Help" } }) };
}

test("a pause three deep is answered from a stored state, by Agents that are new", async () => {
  const paused = await threeDeep().agent.run("Go");
  expect(paused.pending).toEqual([
    { id: REFUND, parent: "c/c", tool: "refund", kind: "confirmation", args: { id: "A1" } },
  ]);
  const { agent, runs } = threeDeep();
  const run = await agent.resume(reordered(paused.state), { [REFUND]: APPROVE });
  expect([run.output, run.usage.inputTokens, runs]).toEqual(["front: desk: clerk: refund A1", 6, ["A1"]]);
  await expect(agent.resume(paused.state, { [REFUND]: APPROVE })).rejects.toMatchObject({ code: "already-answered" });
});

test("the events of children name their parent, and each call is announced once", async () => {
  const events = await collect(threeDeep().agent.stream("Go", { onPending: () => APPROVE }));
  const told = events.flatMap((event) => {
    if (event.type === "tool-call" || event.type === "tool-result") return `${event.type} ${event.id} ${event.parent}`;
    return event.type === "text" || event.type === "end" ? `${event.type} ${event.parent}` : [];
  });
  expect(told).toEqual([
    "tool-call c undefined",
    "tool-call c/c c",
    "tool-call c/c/c c/c",
    "tool-result c/c/c c/c",
    "text c/c",
    "tool-result c/c c",
    "text c",
    "tool-result c undefined",
    "text undefined",
    "end undefined",
  ]);
});

test("an inner tool that has changed is asked about again, and an inner edit is checked first", async () => {
  const { state } = await threeDeep().agent.run("Go");
  const { agent, runs } = threeDeep({ description: "Refunds twice as much." });
  const again = await agent.resume(state, { [REFUND]: APPROVE });
  expect([again.pending, runs]).toMatchObject([[{ id: REFUND, changed: true }], []]);
  await expect(agent.resume(again.state, { [REFUND]: { approve: true, args: { id: [] } } })).rejects.toMatchObject({
    code: "invalid-answer",
  });
  await agent.resume(again.state, { [REFUND]: { approve: true, args: { id: "B2" } } });
  expect(runs).toEqual(["B2"]);
});

test("a sub-agent's own approval and hooks come once, however often it stops", async () => {
  const log: string[] = [];
  const hooks = { preHook: () => void log.push("before"), postHook: () => void log.push("after") };
  const { agent, runs } = threeDeep({}, { requiresConfirmation: true, idempotent: true, ...hooks });
  await agent.do("Go", { onPending: ({ tool }) => (log.push(tool) > 0 ? APPROVE : undefined) });
  expect([log, runs]).toEqual([["desk", "before", "refund", "after"], ["A1"]]);
});

test("a denial reaches the inner model, and a cancelled sub-agent's outcome is unknown", async () => {
  const { agent, runs } = threeDeep();
  expect(await agent.do("Go", { onPending: () => ({ deny: "Too late." }) })).toMatch(/clerk: .*denied.*Too late/);
  const { state } = await agent.run("Go");
  expect(JSON.stringify(await agent.cancel(state))).toContain("unknown");
  await expect(agent.resume(state, { [REFUND]: APPROVE })).rejects.toMatchObject({ code: "already-answered" });
  expect(runs).toEqual([]);
});

test("the outer model is told that a sub-agent which failed after a call may have had effects", async () => {
  const toldAfter = async (turns: Parameters<typeof scriptedModel>[0]) => {
    const inner = new Agent(scriptedModel([...turns, new Error("Down.")]), { name: "in", tools: [probe("pay").tool] });
    const model = scriptedModel([{ tool: "in", args: { task: "Pay." } }, "Sorry."]);
    await new Agent(model, { tools: [inner.asTool({ description: "Pays." })], onToolError: () => "It failed." }).do(
      "Go.",
    );
    return Object(model.requests[1]?.messages.at(-1)?.content[0]).text;
  };
  expect(await toldAfter([])).toBe("It failed.");
  expect(await toldAfter([{ tool: "pay" }])).toContain("may have taken effect");
});
