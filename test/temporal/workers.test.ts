/** What stays in the worker, what happens when one is lost, and what is refused. */
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { CompleteAsyncError } from "@temporalio/activity";
import { Agent, type Model, Task, ToolwrightError } from "toolwright";
import { connectMcp, serveMcp } from "toolwright/mcp";
import { telemetry } from "toolwright/otel";
import { agentActivities, agentRun, startAgent } from "toolwright/temporal";
import { scriptedModel } from "toolwright/testing";
import { expect, test } from "vitest";
import { z } from "zod";
import { project } from "./project.ts";
import {
  agentOf,
  call,
  client,
  createWorker,
  deploy,
  failure,
  historiesOf,
  logged,
  probe,
  report,
  start,
  taskQueue,
  textInHistory,
} from "./support.ts";

/** Runs the first call, and then never reports it or beats its heart again, as if the worker had been killed. */
function losingFirstCall(then?: () => void) {
  let isLost = false;
  return {
    heartbeatTimeout: "3s",
    afterActivity(name: string) {
      if (name !== "toolwrightCall" || isLost) return;
      isLost = true;
      then?.();
      throw new CompleteAsyncError();
    },
  } as const;
}

test("the built workflow imports only Temporal's workflow package, and uses no platform", () => {
  const code = readFileSync(join(project, "node_modules/toolwright/dist/temporal-workflow.js"), "utf8");
  expect(code.match(/(?<=^import .* from ).*/gm)).toEqual(["'@temporalio/workflow';"]);
  expect(code).not.toMatch(/\bimport\(|\b(crypto|performance|process)\.|structuredClone|AbortController|\bBlob\b/);
});

test.concurrent.each([
  ["a plain tool is not repeated", {}, 1, /^! .*unknown/],
  ["an idempotent tool is", { idempotent: true }, 2, /^pay$/],
  ["a read-only tool is", { readOnly: true }, 2, /^pay$/],
  ["a tool with maxRetries: 0 is not", { idempotent: true, maxRetries: 0 }, 1, /^! .*unknown/],
])("after a lost worker, %s", async (_, options, count, answer) => {
  const callIds: string[] = [];
  const { tool } = probe("pay", options, (_, { callId }) => callIds.push(callId) && "pay");
  const run = await start(agentOf([call("pay"), report], { tools: [tool] }), "Go.", { hosting: losingFirstCall() });
  expect(await run.result()).toMatch(answer);
  expect(callIds).toEqual(Array(count).fill(callIds[0]));
});

test.concurrent.each([
  ["not repeated on its server's word", {}, /^! .*unknown/],
  ["repeated on the user's", { whoami: { readOnly: true } }, /^ada$/],
])("after a lost worker, an MCP tool is %s", async (_, toolOptions, answer) => {
  await using server = await serveMcp([probe("whoami", { readOnly: true }, () => "ada").tool], { port: 0 });
  await using remote = await connectMcp({ url: server.url, toolOptions });
  const agent = agentOf([call("whoami"), report], { tools: [remote] });
  const run = await start(agent, "Go.", { hosting: losingFirstCall() });
  expect(await run.result()).toMatch(answer);
});

test("a worker that shuts down finishes its running call first, and another worker takes the run from there", async () => {
  const queue = randomUUID();
  const { tool, runs } = probe("pay", {}, (_, { signal }) => {
    first.shutdown();
    return delay(500, "paid", { signal });
  });
  const activities = agentActivities({ agent: agentOf([call("pay"), report], { tools: [tool] }) });
  const first = await createWorker(queue, activities);
  const run = await startAgent(client, "agent", "Go.", { taskQueue: queue });
  await first.run();
  const second = await createWorker(queue, activities);
  expect(await second.runUntil(run.result())).toBe("paid");
  expect(runs).toHaveLength(1);
});

test("a failed run goes on in a new one from its messages, and repeats no call", async () => {
  const { tool, runs } = probe("pay");
  const refused = new ToolwrightError("model-failed", "Bad request.");
  const agent = agentOf([call("pay"), refused, report], { tools: [tool] });
  const failed = await start(agent);
  expect((await failure(failed.result())).code).toBe("model-failed");
  const next = await start(agent, "Go on.", { history: await failed.messages() });
  expect(await next.result()).toBe("pay");
  expect(runs).toHaveLength(1);
});

test.concurrent("after a lost worker, a question is still asked", async () => {
  const { tool } = probe("pay", { requiresConfirmation: true });
  const run = await start(agentOf([call("pay"), ""], { tools: [tool] }), "Go.", { hosting: losingFirstCall() });
  expect(await run.pending()).toMatchObject([{ tool: "pay" }]);
  await run.cancel();
});

test.concurrent("after a lost worker, a tool that a deploy has made unsafe to repeat is not repeated", async () => {
  const id = randomUUID();
  const model = scriptedModel([call("pay"), report]);
  const now = probe("pay");
  const hosting = losingFirstCall(() => deploy(id, new Agent(model, { tools: [now.tool] })));
  deploy(id, new Agent(model, { tools: [probe("pay", { idempotent: true }).tool] }), hosting);
  const run = await startAgent(client, "agent", "Go.", { id, taskQueue });
  expect(await run.result()).toMatch(/unknown/);
  expect(now.runs).toEqual([]);
});

test("a call whose deps fail has not run, so it is tried again; so is a turn in an outage", async () => {
  let made = 0;
  const deps = () => (++made === 4 ? Promise.reject(new Error("The database is down.")) : {});
  const outage = new ToolwrightError("model-failed", "Overloaded.", { outage: true });
  const { tool, runs } = probe("pay");
  const run = await start(agentOf([outage, call("pay"), report], { tools: [tool] }), "Go.", { hosting: { deps } });
  expect(await run.result()).toBe("pay");
  expect([runs.length, made]).toEqual([1, 6]);
});

test("deps, raw results and original errors stay out of the history", async () => {
  const seen: unknown[] = [];
  const tools = [
    probe("who", {}, (_, { deps, runId }) => void seen.push(deps, runId)).tool,
    probe("long", {}, () => `${"x".repeat(500)}SECRET${"x".repeat(500)}`).tool,
    probe("break", {}, () => Promise.reject(new Error("SECRET of a tool"))).tool,
  ];
  const turns = [[call("who"), call("long"), call("break")], new Error("SECRET of a model")];
  const deps = (input: unknown, { id }: { id: string }) => ({ input, id, key: "SECRET" });
  const agent = agentOf(turns, { tools, maxResultChars: 200, onToolError() {} });
  const run = await start(agent, "Go.", { input: { user: 7 }, hosting: { deps } });
  expect((await failure(run.result())).code).toBe("run-failed");
  expect(seen).toEqual([{ input: { user: 7 }, id: run.id, key: "SECRET" }, (await run.status()).runId]);
  const text = await textInHistory(run.id);
  expect(text).toContain("xxx");
  expect(text).not.toContain("SECRET");
  await expect
    .poll(() => logged.map(({ meta }) => Object(meta?.error).message), { timeout: 30_000 })
    .toContain("SECRET of a model");
});

test("streamed tokens reach onEvent in the worker, and stay out of the history", async () => {
  const streamed: string[] = [];
  const model: Model = {
    async generate({ onDelta }) {
      onDelta("text", "A DRAFT");
      return { content: [{ type: "text", text: "The answer." }], stop: "end" };
    },
  };
  const run = await start(
    new Agent(model, { onEvent: (event) => void (event.type === "text" && streamed.push(event.text)) }),
  );
  expect([await run.result(), streamed]).toEqual(["The answer.", ["A DRAFT"]]);
  expect(await textInHistory(run.id)).not.toContain("DRAFT");
});

test("a workflow that is reset goes on from its own conversation, not from the one that the worker has kept", async () => {
  const agent = agentOf([call("ask"), report, report], { tools: [probe("ask", { externalExecution: true }).tool] });
  const run = await start(agent);
  await run.pending();
  const [{ events }] = await historiesOf(run.id);
  await run.answer({ call_1: { result: "one" } });
  expect(await run.result()).toBe("one");
  await client.workflowService.resetWorkflowExecution({
    namespace: "default",
    workflowExecution: { workflowId: run.id },
    workflowTaskFinishEventId: events?.findLast((event) => event.workflowTaskCompletedEventAttributes)?.eventId,
    resetReapplyExcludeTypes: [1, 2],
    requestId: randomUUID(),
  });
  await run.pending();
  await run.answer({ call_1: { result: "two" } });
  expect(await run.result()).toBe("two");
});

test("a user's workflow runs an agent as a child, whose calls are answered by its id", async () => {
  const id = randomUUID();
  const turns = [call("refund"), ({ messages }: { messages: readonly unknown[] }) => `{"count":${messages.length}}`];
  const outputs = { tally: z.object({ count: z.number() }) };
  deploy(id, agentOf(turns, { tools: [probe("refund", { requiresConfirmation: true }).tool] }), { outputs });
  const request = { agent: "agent", task: "Go.", output: "tally", history: [{ role: "user", content: "Hi." }] };
  const parent = await client.workflow.start("parent", { workflowId: id, taskQueue, args: [request] });
  const child = agentRun(client, `${id}/child`);
  await expect.poll(() => child.pending().catch(() => []), { timeout: 60_000 }).toHaveLength(1);
  await child.answer({ call_1: { approve: true } });
  expect(await parent.result()).toEqual({ answer: { count: 4 } });
});

test.each([
  ["inline", { agent: "agent", task: "Go." }, "not-durable"],
  ["agentWorkflow", { agent: "agent" }, "invalid-task"],
  ["agentWorkflow", "Go.", "invalid-option"],
  ["agentWorkflow", { agent: "agent", task: "Go.", tools: [] }, "invalid-option"],
  ["agentWorkflow", { agent: "agent", task: "Go.", history: [null] }, "invalid-history"],
  ["agentWorkflow", { task: "Go." }, "unknown-agent"],
])("the workflow %s fails at once for %j", async (type, request, code) => {
  const workflowId = randomUUID();
  deploy(workflowId, agentOf([]));
  await client.workflow.start(type, { workflowId, taskQueue, args: [request] });
  expect((await failure(agentRun(client, workflowId).result())).code).toBe(code);
});

test("run middleware is refused, unless it is optional as telemetry's is", async () => {
  const guard = { run: () => Promise.reject(new Error("Not allowed.")) };
  expect(() => agentActivities({ support: agentOf([], { use: [guard] }) })).toThrow(/"support".*runIsOptional/);
  const spans: string[] = [];
  const span = new Proxy({}, { get: () => () => false });
  const tracerProvider = { getTracer: () => ({ startSpan: (name: string) => spans.push(name) && span }) } as never;
  const agent = agentOf([call("find"), report], { tools: [probe("find").tool], use: [telemetry({ tracerProvider })] });
  expect(await (await start(agent)).result()).toBe("find");
  expect(spans).toEqual(["chat scripted", "execute_tool find", "chat scripted"]);
});

test("what cannot travel, and what is mistyped, is refused by name", async () => {
  const codeOf = async (work: Promise<unknown>) => (await failure(work)).code;
  const agent = agentOf([call("find"), "Hi."], {
    tools: [probe("find").tool],
    onStep: ({ state }: never) => void state,
  });
  expect(await codeOf(start(agent, new Task({ description: "Go.", tools: [probe("own").tool] })))).toBe("not-durable");
  expect(await codeOf(start(agent, "Go.", { onPending() {} } as never))).toBe("invalid-option");
  expect(await codeOf(start(agent, "Go.", { workflow: { retry: {} } } as never))).toBe("invalid-option");
  expect(await codeOf(startAgent(client, "agent", "Go.", undefined as never))).toBe("invalid-option");
  const typed = await start(agent, new Task({ description: "Go.", output: z.object({}) }));
  expect((await failure(typed.result())).message).toContain("outputs");
  const saving = await start(agent);
  expect((await failure(saving.result())).message).toContain('no "state"');
  expect(await codeOf(startAgent(client, "agent", "Go.", { id: saving.id, taskQueue }))).toBe("run-exists");
  const absent = agentRun(client, "absent");
  for (const work of [absent.pending, absent.result, absent.messages, absent.cancel, () => absent.answer({})]) {
    expect(await codeOf(work.call(absent))).toBe("unknown-run");
  }
  expect(() => agentActivities(agent as never)).toThrow("support: agent");
  expect(() => agentActivities({ agent }, { deps: {} as never })).toThrow('"deps"');
});
