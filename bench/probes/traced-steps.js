/** `steps.js` in a program that has OpenTelemetry's SDK. Spans and metrics are made, and then dropped. */
import assert from "node:assert/strict";
import { context, metrics, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { BasicTracerProvider } from "@opentelemetry/sdk-trace-base";

class IdleReader extends MetricReader {
  async onShutdown() {}
  async onForceFlush() {}
}

let spans = 0;
const counter = { onStart() {}, onEnd: () => spans++, forceFlush: async () => {}, shutdown: async () => {} };
trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [counter] }));
metrics.setGlobalMeterProvider(new MeterProvider({ readers: [new IdleReader()] }));
context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());

// A traced server has an active span for its request, so the untraced agent pays for the context's hooks too.
context.with(context.active().setValue(Symbol(), true), () => {});

let samples = 0;
process.on("message", () => {
  if (samples++ > 0) assert.equal(spans > 0, process.argv[2].endsWith("traced.js"));
});
await import("./steps.js");
