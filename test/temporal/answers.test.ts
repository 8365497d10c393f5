/** An approved call runs as it was shown, and at most once. */
import { setTimeout as delay } from "node:timers/promises";
import { Agent } from "toolwright";
import { codeMode } from "toolwright/code";
import { agentRun } from "toolwright/temporal";
import { scriptedModel } from "toolwright/testing";
import { expect, test } from "vitest";
import { agentOf, call, client, deploy, failure, historiesOf, probe, report, resultsIn, start } from "./support.ts";

const APPROVE = { approve: true } as const;
const PAUSES = { requiresConfirmation: true };

const outcomesOf = async (answers: Promise<void>[]) =>
  (await Promise.allSettled(answers)).map((each) => (each.status === "fulfilled" ? "ok" : each.reason.code)).sort();

test("of five answers at once, one runs the call; other calls' answers all count", async () => {
  const { tool, runs } = probe("refund", PAUSES, (id) => delay(200, id));
  const run = await start(agentOf([[call("refund", "a"), call("refund", "b")], report], { tools: [tool] }));
  await run.pending();
  const ids = [...Array(5).fill("call_1"), "call_2"];
  const outcomes = await outcomesOf(ids.map((id) => agentRun(client, run.id).answer({ [id]: APPROVE })));
  expect(outcomes).toEqual([...Array(4).fill("already-answered"), "ok", "ok"]);
  expect(await run.result()).toBe("a | b");
  expect(runs.sort()).toEqual(["a", "b"]);
  expect((await failure(run.answer({ call_1: APPROVE }))).code).toBe("already-answered");
});

test("an answer that does not fit is refused and spends nothing, and one of the wrong form leaves no history", async () => {
  const { tool, runs } = probe("refund", PAUSES);
  const run = await start(agentOf([call("refund", "1"), report], { tools: [tool] }));
  await run.pending();
  const before = await historiesOf(run.id);
  for (const answers of [{ other: APPROVE }, { call_1: { approve: false } }, { call_1: null }, [], "yes"]) {
    expect((await failure(run.answer(answers as never))).code).toBe("invalid-answer");
  }
  expect(await historiesOf(run.id)).toEqual(before);
  const edit = await failure(run.answer({ call_1: { approve: true, args: { id: [] } } }));
  expect([edit.code, edit.message]).toEqual(["invalid-answer", expect.stringContaining("- id:")]);
  await run.answer({});
  expect(await run.pending()).toHaveLength(1);
  expect(runs).toEqual([]);
  await run.answer({ call_1: APPROVE });
  expect(await run.result()).toBe("refund 1");
});

test("a deploy that changes the tool asks again, and a second copy of the old answer cannot approve that", async () => {
  const model = scriptedModel([call("refund", "1"), report]);
  const run = await start(new Agent(model, { tools: [probe("refund", PAUSES).tool] }));
  await run.pending();
  const { tool, runs } = probe("refund", { ...PAUSES, description: "Refunds twice the amount." });
  deploy(run.id, new Agent(model, { tools: [tool] }));
  await run.answer({ call_1: APPROVE });
  expect(await run.pending()).toMatchObject([{ id: "call_1#2", changed: true }]);
  expect((await failure(run.answer({ call_1: APPROVE }))).code).toBe("already-answered");
  expect(runs).toEqual([]);
  await run.answer({ "call_1#2": APPROVE });
  expect(await run.result()).toBe("refund 1");
});

test("a call whose tool a deploy has removed can be denied, and not approved", async () => {
  const model = scriptedModel([call("refund"), "Sorry."]);
  const run = await start(new Agent(model, { tools: [probe("refund", PAUSES).tool] }));
  await run.pending();
  deploy(run.id, new Agent(model));
  expect((await failure(run.answer({ call_1: APPROVE }))).code).toBe("missing-tool");
  await run.answer({ call_1: { deny: "Gone." } });
  expect(await run.result()).toBe("Sorry.");
});

test("expiresIn is a timer: the run goes on with no answer, in a sub-agent too", async () => {
  const refund = probe("refund", { ...PAUSES, expiresIn: "1s" });
  const ship = probe("ship", { externalExecution: true, expiresIn: "1s" });
  const slow = probe("slow", { ...PAUSES, expiresIn: "400d" });
  const inner = agentOf([call("refund"), report], { tools: [refund.tool] }).asTool({ name: "inner", description: "." });
  const calls = [call("refund"), call("ship"), { tool: "inner", args: { task: "Go." } }, call("slow")];
  const run = await start(agentOf([calls, report], { tools: [refund.tool, ship.tool, slow.tool, inner] }));
  await expect.poll(async () => (await run.pending()).map(({ tool }) => tool), { timeout: 60_000 }).toEqual(["slow"]);
  expect((await failure(run.answer({ call_1: APPROVE }))).code).toBe("already-answered");
  await run.answer({ call_4: APPROVE });
  expect(await run.result()).toMatch(/^! .*expired.* \| ! .*may have run\. \| ! .*expired.* \| slow$/);
  expect(refund.runs).toEqual([]);
});

test("a program pauses in the middle, and goes on elsewhere without repeating a call", async () => {
  const find = probe("find");
  const refund = probe("refund", PAUSES);
  const code = `const found = await tools.find({ id: "1" });
    const both = await Promise.all(["2", "3"].map((id) => tools.refund({ id }).catch(() => "denied")));
    return [found, ...both, await tools.refund({ id: "4" })].join();`;
  const agent = agentOf([{ tool: "run_code", args: { code } }, report], {
    tools: [codeMode([find.tool, refund.tool])],
  });
  const run = await start(agent, "Go.", { hosting: { isCold: true } });
  const [second, third] = await run.pending();
  expect([second, third]).toMatchObject([{ parent: "call_1", args: { id: "2" } }, { args: { id: "3" } }]);
  await Promise.all([run.answer({ [third.id]: APPROVE }), run.answer({ [second.id]: { deny: "No." } })]);
  const [fourth] = await run.pending();
  await run.answer({ [fourth.id]: APPROVE });
  expect(await run.result()).toContain("find 1,denied,refund 3,refund 4");
  expect([find.runs, refund.runs]).toEqual([["1"], ["3", "4"]]);
});

test("cancel closes the open calls, and its messages start another run", async () => {
  const { tool, runs } = probe("refund", PAUSES);
  const run = await start(agentOf([[call("find"), call("refund")]], { tools: [probe("find").tool, tool] }));
  await run.pending();
  const history = await run.cancel();
  expect(resultsIn(history)).toEqual(["find", expect.stringContaining("did not run")]);
  expect((await failure(run.answer({ call_2: APPROVE }))).code).toBe("already-answered");
  expect((await failure(run.result())).code).toBe("aborted");
  expect(await run.status()).toMatchObject({ status: "cancelled", pending: [] });
  expect(await run.cancel()).toEqual(history);
  expect(await (await start(agentOf([report]), "And?", { history })).result()).toMatch(/^find \| ! /);
  expect(runs).toEqual([]);
});

test("cancel aborts a running tool", async () => {
  let signal: AbortSignal | undefined;
  const { tool } = probe("wait", { timeout: "2m" }, (_, context) => {
    signal = context.signal;
    return delay(100_000, "", { signal });
  });
  const run = await start(agentOf([call("wait")], { tools: [tool] }), "Go.", { hosting: { heartbeatTimeout: "3s" } });
  await expect.poll(() => signal, { timeout: 60_000 }).toBeDefined();
  expect(resultsIn(await run.cancel())).toEqual([expect.stringMatching(/^! .*unknown/)]);
  await expect.poll(() => signal?.aborted, { timeout: 60_000 }).toBe(true);
});

test("a terminated run has nothing pending", async () => {
  const run = await start(agentOf([call("refund")], { tools: [probe("refund", PAUSES).tool] }));
  await run.pending();
  await client.workflow.getHandle(run.id).terminate();
  expect(await run.status()).toMatchObject({ status: "cancelled", pending: [] });
  expect((await failure(run.result())).code).toBe("aborted");
});

test("the messages of a run that paused in process spend its answers, through the Agent's claims", async () => {
  const spent = new Set<string>();
  const claims = { claim: async (key: string) => !spent.has(key) && !!spent.add(key) };
  const agent = agentOf([call("refund"), report], { tools: [probe("refund", PAUSES).tool], claims });
  const paused = await agent.run("Go.");
  const run = await start(agent, "Never mind.", { history: paused.messages });
  expect(await run.result()).toContain("cancelled");
  expect((await failure(agent.resume(paused.state, { call_1: APPROVE }))).code).toBe("already-answered");
});
