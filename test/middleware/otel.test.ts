/** `telemetry()` on OpenTelemetry's own SDK. */
import { setImmediate as tick } from "node:timers/promises";
import Anthropic from "@anthropic-ai/sdk";
import { context, metrics, propagation, SpanKind, SpanStatusCode, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { W3CTraceContextPropagator } from "@opentelemetry/core";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import * as conventions from "@opentelemetry/semantic-conventions/incubating";
import { beforeEach, expect, test } from "vitest";
import { connectMcp, serveMcp } from "../../runtime/hosts/mcp/index.ts";
import { Agent, anthropic } from "../../runtime/index.ts";
import { telemetry } from "../../runtime/otel/index.ts";
import { scriptedModel } from "../../runtime/testing/index.ts";
import { collect, failure, MODEL, probe, setUp, stored } from "../agent/support.ts";
import { toolCall } from "../support/stand-in/index.ts";
import { standIn } from "../support/stand-in/vitest.ts";

const exporter = new InMemorySpanExporter();
trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));
context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
propagation.setGlobalPropagator(new W3CTraceContextPropagator());
beforeEach(() => exporter.reset());

const spans = () => exporter.getFinishedSpans();
const named = (name: string) => spans().filter((span) => span.name === name);

/** Each span as "parent > name", in the order that they ended. */
const tree = () =>
  spans().map(({ name, parentSpanContext }) => {
    const parent = spans().find((span) => span.spanContext().spanId === parentSpanContext?.spanId);
    return `${parent?.name ?? ""} > ${name}`;
  });

const query = probe("find", {}, async (id) => {
  await tick();
  trace.getTracer("database").startSpan("SELECT").end();
  return `Secret of ${id}`;
});

test("a run, its requests and its calls are spans, a tool's own is a child, and no content is recorded", async () => {
  const { agent } = await setUp([[toolCall("find", { id: "Ada" }, "t1")], "Hello, Ada."], {
    name: "desk",
    system: "Serve Ada.",
    tools: [query.tool],
    use: [telemetry()],
  });
  await collect(agent.stream("I am Ada."));
  expect(tree()).toEqual([
    `invoke_agent desk > chat ${MODEL}`,
    "execute_tool find > SELECT",
    "invoke_agent desk > execute_tool find",
    `invoke_agent desk > chat ${MODEL}`,
    " > invoke_agent desk",
  ]);
  expect(spans()[0]).toMatchObject({
    kind: SpanKind.CLIENT,
    attributes: { "gen_ai.provider.name": "anthropic", "gen_ai.response.finish_reasons": ["tool_call"] },
  });
  expect(spans()[2]?.attributes["gen_ai.tool.call.id"]).toBe("t1");
  expect(spans()[4]?.attributes["gen_ai.usage.input_tokens"]).toBe(20);
  expect(JSON.stringify(spans().map(({ attributes, events, status }) => [attributes, events, status]))).not.toContain(
    "Ada",
  );
});

test("content is recorded on request, under the conventions' names", async () => {
  const model = scriptedModel([{ tool: "find", args: { id: "Ada" } }, "Hello."]);
  await new Agent(model, { system: "Serve.", tools: [query.tool], use: [telemetry({ recordContent: true })] }).do("Hi");
  const [chat, call] = [named("chat scripted")[1]?.attributes ?? {}, named("execute_tool find")[0]?.attributes];
  expect(JSON.parse(String(chat["gen_ai.input.messages"])).map(({ parts }) => parts[0].type)).toEqual([
    "text",
    "tool_call",
    "tool_call_response",
  ]);
  expect(call).toMatchObject({
    "gen_ai.tool.call.arguments": '{"id":"Ada"}',
    "gen_ai.tool.call.result": "Secret of Ada",
  });
  const names = spans().flatMap(({ attributes }) =>
    Object.keys(attributes).filter((name) => !name.startsWith("toolwright.")),
  );
  expect(Object.values(conventions)).toEqual(expect.arrayContaining(names));
});

test("failures mark their spans, with no message", async () => {
  const { tool } = probe("find", {}, () => Promise.reject(new TypeError("postgres://ada:hunter2@db")));
  const model = scriptedModel([{ tool: "find" }]);
  await failure(new Agent(model, { tools: [tool], use: [telemetry()], onToolError() {} }).do("Go"));
  const failed = spans().filter(({ status }) => status.code === SpanStatusCode.ERROR);
  expect(failed.map(({ attributes }) => attributes["error.type"])).toEqual([
    "TypeError",
    "script-ended",
    "script-ended",
  ]);
  expect(JSON.stringify(failed.map(({ status, events }) => [status, events]))).not.toContain("hunter2");
});

test("the spans of a sub-agent with its own telemetry are children of its call", async () => {
  const inner = new Agent(scriptedModel(["Found."]), { name: "inner", use: [telemetry()] });
  const tools = [inner.asTool({ name: "clerk", description: "Finds." })];
  const model = scriptedModel([{ tool: "clerk", args: { task: "Find." } }, "Ok"]);
  await new Agent(model, { name: "outer", tools, use: [telemetry()] }).do("Go");
  expect(tree().slice(1, 4)).toEqual([
    "invoke_agent inner > chat scripted",
    "execute_tool clerk > invoke_agent inner",
    "invoke_agent outer > execute_tool clerk",
  ]);
});

test("a resume links to the run that paused", async () => {
  const pay = probe("pay", { requiresConfirmation: true });
  const agent = new Agent(scriptedModel([{ tool: "pay", id: "a" }, "Ok"]), { tools: [pay.tool], use: [telemetry()] });
  await agent.resume(stored((await agent.run("Go")).state), { a: { approve: true } });
  const [first, second] = named("invoke_agent");
  expect(second?.links.map((link) => link.context.spanId)).toEqual([first?.spanContext().spanId]);
});

test("a trace goes on in an MCP server", async () => {
  await using server = await serveMcp([query.tool], { port: 0, use: [telemetry()] });
  await using remote = await connectMcp({ url: server.url, prefix: "far_" });
  await new Agent(scriptedModel([{ tool: "far_find" }, "Ok"]), { tools: [remote], use: [telemetry()] }).do("Go");
  expect(tree()).toEqual(
    expect.arrayContaining(["execute_tool far_find > execute_tool find", "execute_tool find > SELECT"]),
  );
});

test("a request through the user's own client has one span", async () => {
  const api = await standIn(["Ok"]);
  await new Agent(anthropic(MODEL, { client: new Anthropic(api.options) }), { use: [telemetry()] }).do("Go");
  await expect
    .poll(() => spans().filter(({ attributes }) => attributes["gen_ai.operation.name"] === "chat"))
    .toHaveLength(1);
  expect(tree().filter((line) => line.startsWith("invoke_agent >"))).toHaveLength(1);
});

test("tokens, cached ones among the input, and times are measured, also by a provider that is set later", async () => {
  const usage = { inputTokens: 10, cacheReadTokens: 100, outputTokens: 5 };
  const agent = new Agent(scriptedModel([{ content: "Ok", usage }]), { use: [telemetry()] });
  const reader = new (class extends MetricReader {
    async onShutdown() {}
    async onForceFlush() {}
  })();
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
  await agent.do("Go");
  const [tokens, durations] = (await reader.collect()).resourceMetrics.scopeMetrics[0]?.metrics ?? [];
  expect(tokens).toMatchObject({
    descriptor: { name: conventions.METRIC_GEN_AI_CLIENT_TOKEN_USAGE },
    dataPoints: [
      { attributes: { "gen_ai.token.type": "input" }, value: { sum: 110 } },
      { attributes: { "gen_ai.token.type": "output" }, value: { sum: 5 } },
    ],
  });
  expect(durations?.dataPoints.map(({ attributes }) => attributes["gen_ai.operation.name"])).toEqual([
    "chat",
    "invoke_agent",
  ]);
});
