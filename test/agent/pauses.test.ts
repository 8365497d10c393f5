import { expect, test } from "vitest";
import { z } from "zod";
import { type Answer, defineTool, type PendingCall, Task } from "../../runtime/index.ts";
import { thinking, toolCall } from "../support/stand-in/index.ts";
import { collect, failure, probe, resultsIn, setUp, stored } from "./support.ts";

const APPROVE = { approve: true } as const;
const wipes = [
  thinking("Hm."),
  toolCall("count"),
  toolCall("wipe", { id: "a" }, "a"),
  toolCall("wipe", { id: "b" }, "b"),
];

async function wiping() {
  const [count, wipe] = [probe("count"), probe("wipe", { requiresConfirmation: true }, (id, { deps }) => deps ?? id)];
  return { count, wipe, ...(await setUp([wipes, "Ok"], { tools: [count.tool, wipe.tool] })) };
}

test("a new Agent denies one call and approves another, with fresh deps", async () => {
  const { agent, another, api, count, wipe } = await wiping();
  const paused = await agent.run("Go", { deps: "old token" });
  expect(paused.status).toBe("paused");
  expect(paused.pending).toEqual(["a", "b"].map((id) => ({ id, kind: "confirmation", tool: "wipe", args: { id } })));
  expect(JSON.stringify(paused.state)).not.toMatch(/old token|stand-in-key/);
  const run = await another().resume(stored(paused.state), { a: { deny: "Keep it." }, b: APPROVE }, { deps: "fresh" });
  expect(run).toMatchObject({ status: "done", output: "Ok", usage: { inputTokens: 20 } });
  expect(resultsIn(api.requests[1])).toEqual(["count", expect.stringMatching(/^! .*denied.*Keep it/), "fresh"]);
  expect([count.runs, wipe.runs]).toEqual([[""], ["b"]]);
  await expect(agent.resume(run.state)).rejects.toMatchObject({ code: "run-finished" });
});

test("unanswered calls stay pending, and resumeStream gives the events", async () => {
  const { agent, wipe } = await wiping();
  const half = await agent.resume((await agent.run("Go")).state, { b: APPROVE });
  expect(half).toMatchObject({ status: "paused", pending: [{ id: "a" }] });
  const events = await collect(agent.resumeStream(half.state, { a: APPROVE }));
  expect(events.map(({ type }) => type)).toEqual(["tool-call", "tool-result", "step-start", "text", "step-end", "end"]);
  expect(wipe.runs).toEqual(["b", "a"]);
});

test("onPending answers in place, and a pause that it leaves fails `do` with a state to resume", async () => {
  const { agent, wipe } = await wiping();
  const error = await failure(
    agent.do("Go", { onPending: async ({ id }: PendingCall) => (id === "a" ? APPROVE : undefined) }),
  );
  expect(error).toMatchObject({ code: "paused", message: expect.stringContaining("onPending") });
  expect((await agent.resume(error.run.state, {}, { onPending: () => APPROVE })).output).toBe("Ok");
  expect(wipe.runs).toEqual(["a", "b"]);
});

test.each<[unknown, RegExp]>([
  [{ a: { approve: false } }, /approve: true/],
  [{ a: { approve: "true" } }, /approve: true/],
  [{ a: APPROVE, b: { approve: true, deny: "no" } }, /approve: true/],
  [{ a: APPROVE, c: APPROVE }, /"c".*Pending: a, b/],
  [new Map([["a", APPROVE]]), /as an object/],
])("the answers %j are refused, and nothing is spent", async (answers, message) => {
  const { agent, wipe } = await wiping();
  const { state } = await agent.run("Go");
  await expect(agent.resume(state, answers as never)).rejects.toThrow(message);
  expect(wipe.runs).toEqual([]);
  expect((await agent.resume(state, { a: APPROVE, b: APPROVE })).status).toBe("done");
});

test("what is not a whole state is refused with the fix", async () => {
  const { agent } = await wiping();
  const run = await agent.run("Go");
  await expect(agent.resume(JSON.stringify(run.state) as never)).rejects.toThrow(/JSON.parse/);
  await expect(agent.resume(run as never)).rejects.toThrow(/run.state/);
  await expect(agent.resume({ ...run.state, v: 3 as never })).rejects.toThrow(/Upgrade/);
});

test("arguments are checked before a person is asked, and again when the call is approved", async () => {
  const wipe = probe("wipe", { requiresConfirmation: true });
  const { agent, api } = await setUp([[toolCall("wipe", { di: 1 }), toolCall("wipe", {}, "a")], "Ok"], {
    tools: [wipe.tool],
  });
  const { pending, state } = await agent.run("Go");
  expect(pending).toMatchObject([{ id: "a" }]);
  Object.assign(state.calls[1]?.input ?? {}, { id: [] });
  await agent.resume(state, { a: APPROVE });
  expect(resultsIn(api.requests[1])).toEqual(Array(2).fill(expect.stringContaining("Invalid arguments")));
  expect(wipe.runs).toEqual([]);
});

const login = defineTool({
  name: "login",
  description: "Logs in.",
  input: z.object({ user: z.string(), pin: z.int() }),
  userInputFields: ["pin"],
  run: ({ user, pin }) => `${user} ${pin === 4711}`,
});
const external = probe("locate", { externalExecution: true });

test.each<[string, string, Answer, RegExp]>([
  ["login", "input", { input: { pin: 4711 } }, /^ada true$/],
  ["login", "input", { deny: "No." }, /^! .*denied/],
  ["locate", "external", { result: { lat: 60 } }, /^{"lat":60}$/],
  ["locate", "external", { error: "No signal." }, /^! No signal.$/],
  ["locate", "external", { deny: "No." }, /^! .*denied/],
])("%s pauses for %s and takes %j", async (name, kind, answer, result) => {
  const args = name === "login" ? { user: "ada", pin: 1 } : {};
  const { agent, api } = await setUp([[toolCall(name, args, "a")], "Ok"], { tools: [login, external.tool] });
  const { pending, state } = await agent.run("Go");
  expect(pending).toMatchObject([{ kind, ...(kind === "input" && { fields: { required: ["pin"] } }) }]);
  await expect(agent.resume(state, { a: { input: { pin: "x" } } })).rejects.toMatchObject({ code: "invalid-answer" });
  const run = await agent.resume(stored(state), { a: answer });
  expect(resultsIn(api.requests[1])).toEqual([expect.stringMatching(result)]);
  expect(JSON.stringify(run.messages)).not.toContain("4711");
  expect(external.runs).toEqual([]);
});

test("a task's tools are given again, and the Agent's tool of that name never runs in their place", async () => {
  const [mine, agents] = [probe("wipe", { requiresConfirmation: true }), probe("wipe")];
  const { agent } = await setUp((_, index) => (index % 2 ? "Ok" : [toolCall("wipe", {}, "a")]), {
    tools: [agents.tool],
  });
  const task = new Task({ description: "Go", tools: [mine.tool] });
  const { state } = await agent.run(task);
  await expect(agent.resume(state, { a: APPROVE })).rejects.toMatchObject({ code: "missing-tool" });
  await agent.resume(state, { a: APPROVE }, { tools: [mine.tool] });
  expect((await agent.resume((await agent.run(task)).state, { a: { deny: "No." } })).status).toBe("done");
  expect([mine.runs, agents.runs]).toEqual([[""], []]);
});
