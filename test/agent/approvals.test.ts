/** An approved action runs as it was shown, and at most once. */
import { randomUUID } from "node:crypto";
import { setTimeout as delay, setImmediate as tick } from "node:timers/promises";
import { afterEach, describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { Agent, type AgentOptions, defineTool, type Message, type ToolConfig } from "../../runtime/index.ts";
import { type ScriptedTurn, scriptedModel } from "../../runtime/testing/index.ts";
import { failure, probe, sharedClaims, stored, temporaryFolder } from "./support.ts";

const APPROVE = { approve: true } as const;
const pay = (args: object = {}, id = "a") => ({ tool: "pay", args, id });
const agentOf = (turns: ScriptedTurn[], tool: object, options: AgentOptions = {}) =>
  new Agent(scriptedModel(turns), { tools: [tool], ...options });
const resultsIn = (messages: readonly Message[]) =>
  messages.flatMap((message) => (message.role === "tool" ? message.content.map(({ text }) => text) : []));

function payment(config: Partial<ToolConfig<never>> = {}) {
  const paid: unknown[] = [];
  const input = z.object({ amount: z.int().default(1) });
  const run = (args: unknown) => void paid.push(args);
  return {
    paid,
    tool: defineTool({ name: "pay", description: "Pays.", input, requiresConfirmation: true, run, ...config }),
  };
}

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

describe("a tool that changes during a pause is asked about again", () => {
  const priced = (price: number) => ({ input: z.object({}).transform(() => ({ price })) });
  test.each<[string, object, object, object]>([
    ["a default", {}, { input: z.object({ amount: z.int().default(2) }) }, { amount: 2 }],
    ["a type", {}, { input: z.object({ amount: z.number().default(1) }) }, { amount: 1 }],
    ["the description", {}, { description: "Pays, in dollars." }, { amount: 1 }],
    ["a transform's result", priced(10), priced(9000), { price: 9000 }],
    ["its text, as it stops pausing", {}, { description: "Pays more.", requiresConfirmation: false }, { amount: 1 }],
  ])("%s", async (_, before, after, args) => {
    const [old, deployed] = [payment(before), payment(after)];
    const { state } = await agentOf([pay()], old.tool).run("Go");
    const agent = agentOf(["Ok"], deployed.tool);
    const again = await agent.resume(stored(state), { a: APPROVE });
    expect([again.pending, deployed.paid]).toEqual([
      [{ id: "a", tool: "pay", kind: "confirmation", args, changed: true }],
      [],
    ]);
    await agent.resume(stored(again.state), { a: APPROVE });
    expect([old.paid, deployed.paid]).toEqual([[], [args]]);
  });
});

test("a default that is new each time runs with the value that was shown", async () => {
  const { tool, paid } = payment({ input: z.object({ key: z.string().default(randomUUID) }) as never });
  const agent = agentOf([pay(), "Ok"], tool);
  const { state, pending } = await agent.run("Go");
  await agent.resume(state, { a: APPROVE });
  expect(paid).toEqual([pending[0]?.args]);
});

test("a hook cannot edit what was approved", async () => {
  const { tool, paid } = payment({ preHook: ({ args }) => void Object.assign(args, { amount: 99 }) });
  await agentOf([pay({ amount: 5 }), "Ok"], tool).do("Go", { onPending: () => APPROVE });
  expect(paid).toEqual([{ amount: 5 }]);
});

describe.each([
  ["the default claims", () => ({})],
  ["the user's claims", () => ({ claims: sharedClaims() })],
])("under %s", (_, options) => {
  async function twoPending() {
    const { tool, paid } = payment();
    const model = scriptedModel([[pay({ amount: 1 }, "a"), pay({ amount: 2 }, "b")], "Ok", "Ok"]);
    const agent = new Agent(model, { tools: [tool], ...options() });
    return { agent, model, paid, paused: await agent.run("Go") };
  }

  test.each([{ b: APPROVE }, { b: { deny: "No." } }, { a: { result: "Paid." } }, {}])(
    "a second resume with %j is refused, and spends nothing",
    async (answers) => {
      const { agent, paid, paused } = await twoPending();
      const newer = await agent.resume(stored(paused.state), { a: APPROVE });
      await expect(agent.resume(stored(paused.state), answers as never)).rejects.toMatchObject({
        code: "already-answered",
        message: expect.stringContaining("newer state"),
      });
      expect((await agent.resume(newer.state, { b: APPROVE })).output).toBe("Ok");
      expect(paid).toEqual([{ amount: 1 }, { amount: 2 }]);
    },
  );

  test("cancel spends every open answer, and gives a history that says so", async () => {
    const { agent, paid, paused } = await twoPending();
    const messages = await agent.cancel(stored(paused.state));
    expect(resultsIn(messages)).toEqual(Array(2).fill(expect.stringMatching(/cancelled.*did not run/)));
    for (const answer of [APPROVE, { result: "Paid." }]) {
      await expect(agent.resume(paused.state, { a: answer })).rejects.toMatchObject({ code: "already-answered" });
    }
    await expect(agent.cancel(paused.state)).rejects.toMatchObject({ code: "already-answered" });
    expect(paid).toEqual([]);
  });

  test("so does passing the messages as history", async () => {
    const { agent, paid, paused } = await twoPending();
    const { messages } = await agent.run("Never mind.", { history: stored(paused.messages) });
    expect(resultsIn(messages)).toEqual(Array(2).fill(expect.stringContaining("did not run")));
    expect(JSON.stringify(messages)).not.toContain(paused.runId);
    await expect(agent.resume(paused.state, { a: APPROVE })).rejects.toMatchObject({ code: "already-answered" });
    expect(paid).toEqual([]);
  });

  test("stale messages never say that a call did not run, and still spend the answers that are left", async () => {
    const { agent, paid, paused } = await twoPending();
    const newer = await agent.resume(paused.state, { a: APPROVE });
    const { messages } = await agent.run("And?", { history: paused.messages });
    expect(resultsIn(messages)).toEqual(Array(2).fill(expect.stringContaining("unknown")));
    await expect(agent.resume(newer.state, { b: APPROVE })).rejects.toMatchObject({ code: "already-answered" });
    expect(paid).toEqual([{ amount: 1 }]);
  });

  test("a call cannot be closed as crashed while this process runs it", async () => {
    const { tool } = payment({ run: () => delay(30) });
    const agent = agentOf([pay(), "Ok"], tool, options());
    const { state } = await agent.run("Go");
    for await (const event of agent.resumeStream(state, { a: APPROVE })) {
      if (event.type !== "tool-call") continue;
      await expect(agent.resume(state, { a: { error: "Lost." } })).rejects.toMatchObject({ code: "already-answered" });
    }
    expect.assertions(1);
  });
});

test("on another machine, a paused run's history has calls of unknown outcome", async () => {
  const agent = agentOf([pay(), "Ok"], payment().tool);
  const paused = await agent.run("Go");
  vi.stubEnv("XDG_STATE_HOME", temporaryFolder());
  const { messages } = await agent.run("And?", { history: paused.messages });
  expect(resultsIn(messages)).toEqual([expect.stringContaining("unknown")]);
});

test("approved calls run one at a time, in the model's order", async () => {
  let file = "";
  const { tool } = probe("edit", { requiresConfirmation: true }, async (id) => {
    const read = file;
    await tick();
    file = read + id;
  });
  const agent = agentOf([[..."xyz"].map((id) => ({ tool: "edit", args: { id }, id })), "Ok"], tool);
  await agent.resume((await agent.run("Go")).state, { z: APPROVE, y: APPROVE, x: APPROVE });
  expect(file).toBe("xyz");
});

test("edited arguments are checked, and the model is told of the edit", async () => {
  const { tool, paid } = payment();
  const agent = agentOf([pay({ amount: 900 }), "Ok"], tool);
  const { state } = await agent.run("Go");
  await expect(agent.resume(state, { a: { approve: true, args: { amount: "lots" } } })).rejects.toMatchObject({
    code: "invalid-answer",
    message: expect.stringContaining("amount"),
  });
  const run = await agent.resume(state, { a: { approve: true, args: { amount: 50 } } });
  expect([paid, resultsIn(run.messages)]).toEqual([
    [{ amount: 50 }],
    ['The user edited the arguments to {"amount":50}.\nDone.'],
  ]);
});

test.each([
  [59, 1, "Done."],
  [61, 0, expect.stringMatching(/expired.*did not run/)],
])("under expiresIn of an hour, an answer after %i minutes runs %i times", async (minutes, times, told) => {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2027-03-01T10:00:00Z") });
  const { tool, paid } = payment({ expiresIn: "1h" });
  const agent = agentOf([pay(), "Ok"], tool);
  const { state, pending } = await agent.run("Go");
  expect(pending[0]?.expiresAt).toBe("2027-03-01T11:00:00.000Z");
  vi.advanceTimersByTime(minutes * 60_000);
  const run = await agent.resume(stored(state), { a: APPROVE });
  expect([paid.length, resultsIn(run.messages)]).toEqual([times, [told]]);
});

test("callId differs between runs whose provider numbers calls alike", async () => {
  const ids = new Set<string>();
  const { tool } = probe("pay", {}, (_, { callId }) => void ids.add(callId));
  for (const _ of "ab") await agentOf([pay({}, "call_0"), pay({}, "call_0"), "Ok"], tool).do("Go");
  expect(ids.size).toBe(4);
});

test("leaving resumeStream lets a payment that has begun finish, and result has it", async () => {
  const { tool, runs } = probe("pay", { requiresConfirmation: true }, async function* (_, { signal }) {
    yield "started";
    await delay(10, undefined, { signal });
    return "Paid.";
  });
  const agent = agentOf([[pay({ id: "1" }, "a"), pay({ id: "2" }, "b")], "Ok"], tool);
  const stream = agent.resumeStream((await agent.run("Go")).state, { a: APPROVE, b: APPROVE });
  for await (const event of stream) if (event.type === "tool-progress") break;
  const { code, run } = await failure(stream.result);
  expect([code, run.toolCalls[0]?.result, run.pending.map(({ id }) => id)]).toEqual(["aborted", "Paid.", ["b"]]);
  expect([(await agent.resume(run.state, { b: APPROVE })).output, runs]).toEqual(["Ok", ["1", "2"]]);
});

test("a resume that is aborted before it starts spends nothing", async () => {
  const { tool, paid } = payment();
  const agent = agentOf([pay(), "Ok"], tool);
  const { state } = await agent.run("Go");
  expect((await failure(agent.resume(state, { a: APPROVE }, { signal: AbortSignal.abort() }))).code).toBe("aborted");
  await agent.resume(state, { a: APPROVE });
  expect(paid).toHaveLength(1);
});

test("a store that fails as the run pauses gives a state that still resumes", async () => {
  const claims = sharedClaims();
  const flaky = { claim: vi.fn(claims.claim).mockRejectedValueOnce(new Error("Down")) };
  const { tool, paid } = payment();
  const agent = agentOf([pay(), "Ok"], tool, { claims: flaky });
  const { code, run } = await failure(agent.run("Go"));
  await agent.resume(run.state, { a: APPROVE });
  expect([code, paid.length]).toEqual(["claims-failed", 1]);
});
