/** A span for each run, request and call. Each is the active span while it lasts, so a tool's own are its children. */
import * as api from "@opentelemetry/api";
import { checkNames } from "../base/check-names.ts";
import { oldOpenTelemetry } from "../errors/otel.ts";
import type {
  Middleware,
  ModelCall,
  ModelReply,
  NextModel,
  NextRun,
  NextTool,
  Run,
  RunRequest,
  ToolRequest,
  Usage,
} from "../index.ts";
import { addUsage, NO_USAGE } from "../model/usage.ts";
import {
  contentText,
  errorType,
  finishReason,
  modelAttributes,
  replyContent,
  requestContent,
  SCHEMA_URL,
  usageAttributes,
} from "./attributes.ts";
import { Metrics } from "./metrics.ts";

if (!api.metrics) throw oldOpenTelemetry();

/** The options of `telemetry`. */
export interface TelemetryOptions {
  /** Records prompts, messages, arguments, results and errors' messages. They can hold personal data and secrets. */
  recordContent?: boolean | undefined;
  /** The global ones by default. */
  tracerProvider?: api.TracerProvider | undefined;
  meterProvider?: api.MeterProvider | undefined;
}

/** The note in a run's state that holds the span of its latest `run` or `resume`. */
const NOTE = "otel.span";

interface Operation {
  /** What the span's name has after the operation: an agent, a model or a tool. */
  subject: string | undefined;
  /** For the metrics and the span. They have few values. */
  labels: api.Attributes & { "gen_ai.operation.name": string };
  /** For the span alone. */
  attributes: api.Attributes;
  options?: api.SpanOptions;
  parent?: api.Context | undefined;
  /** Set where a span comes from elsewhere, so that only the metrics are ours. */
  hasOwnSpan?: boolean | undefined;
}

const NO_SPAN = api.trace.wrapSpanContext(api.INVALID_SPAN_CONTEXT);

function linksIn(notes: RunRequest["notes"]): api.Link[] {
  const context: api.SpanContext = Object(notes[NOTE]);
  return api.isSpanContextValid(context) ? [{ context }] : [];
}

const usageSince = (now: Usage, before: Usage): Usage => ({
  inputTokens: now.inputTokens - before.inputTokens,
  outputTokens: now.outputTokens - before.outputTokens,
  cacheReadTokens: now.cacheReadTokens - before.cacheReadTokens,
  cacheWriteTokens: now.cacheWriteTokens - before.cacheWriteTokens,
});

class Telemetry implements Middleware {
  readonly #tracer: api.Tracer;
  readonly #metrics: Metrics;
  readonly #recordsContent: boolean;

  constructor({ tracerProvider = api.trace.getTracerProvider(), meterProvider, recordContent }: TelemetryOptions) {
    this.#tracer = tracerProvider.getTracer("toolwright", undefined, { schemaUrl: SCHEMA_URL });
    this.#metrics = new Metrics(meterProvider);
    this.#recordsContent = recordContent === true;
  }

  readonly runIsOptional = true;

  /** A resume may come days later, so it has a span of its own with a link to the one before. */
  readonly run = ({ name, model, runId, usage, notes }: RunRequest, next: NextRun): Promise<Run<unknown>> => {
    const operation: Operation = {
      subject: name,
      labels: { "gen_ai.operation.name": "invoke_agent", ...modelAttributes(model) },
      attributes: { "toolwright.run.id": runId, ...(name && { "gen_ai.agent.name": name }) },
      options: { links: linksIn(notes) },
    };
    return this.#trace(operation, async (span) => {
      const { traceId, spanId, traceFlags } = span.spanContext();
      const run = await next(span.isRecording() ? { [NOTE]: { traceId, spanId, traceFlags } } : {});
      span.setAttributes({ "toolwright.run.status": run.status, ...usageAttributes(usageSince(run.usage, usage)) });
      return run;
    });
  };

  readonly model = (request: ModelCall, next: NextModel): Promise<ModelReply> => {
    const { model, runId, step, output } = request;
    const labels = { "gen_ai.operation.name": "chat", ...modelAttributes(model) };
    const operation: Operation = {
      subject: model.id,
      labels,
      attributes: {
        "toolwright.run.id": runId,
        "toolwright.step": step,
        ...(output && { "gen_ai.output.type": "json" }),
      },
      options: { kind: api.SpanKind.CLIENT },
      hasOwnSpan: model.hasOwnSpans,
    };
    return this.#trace(operation, async (span) => {
      const isDetailed = this.#recordsContent && span.isRecording();
      if (isDetailed) span.setAttributes(requestContent(request));
      const reply = await next(request);
      const usage = addUsage(NO_USAGE, reply.usage);
      this.#metrics.addTokens(usage, labels);
      span.setAttributes(usageAttributes(usage));
      span.setAttribute("gen_ai.response.finish_reasons", [finishReason(reply)]);
      if (reply.response?.id) span.setAttribute("gen_ai.response.id", reply.response.id);
      if (reply.response?.model) span.setAttribute("gen_ai.response.model", reply.response.model);
      if (reply.stop === "retry")
        span.setAttribute("error.type", "broke-off").setStatus({ code: api.SpanStatusCode.ERROR });
      if (isDetailed) span.setAttributes(replyContent(reply));
      return reply;
    });
  };

  readonly tool = (call: ToolRequest, next: NextTool): Promise<unknown> => {
    const operation: Operation = {
      subject: call.name,
      labels: { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": call.name },
      attributes: { "gen_ai.tool.call.id": call.id, "gen_ai.tool.type": "function", "toolwright.run.id": call.runId },
      parent: call.trace && api.propagation.extract(api.context.active(), call.trace),
    };
    return this.#trace(operation, async (span) => {
      const isDetailed = this.#recordsContent && span.isRecording();
      if (isDetailed) span.setAttribute("gen_ai.tool.description", call.description);
      if (isDetailed) span.setAttribute("gen_ai.tool.call.arguments", contentText(call.args));
      const trace: Record<string, string> = {};
      api.propagation.inject(api.context.active(), trace);
      const result = await next({ trace });
      if (isDetailed) span.setAttribute("gen_ai.tool.call.result", contentText(result));
      return result;
    });
  };

  async #trace<Value>(operation: Operation, work: (span: api.Span) => Promise<Value>): Promise<Value> {
    const { subject, attributes, options, hasOwnSpan, parent = api.context.active() } = operation;
    let { labels } = operation;
    const name = [labels["gen_ai.operation.name"], subject].filter(Boolean).join(" ");
    const began = performance.now();
    const span = hasOwnSpan
      ? NO_SPAN
      : this.#tracer.startSpan(name, { ...options, attributes: { ...labels, ...attributes } }, parent);
    try {
      return await api.context.with(hasOwnSpan ? parent : api.trace.setSpan(parent, span), work, undefined, span);
    } catch (error) {
      labels = { ...labels, "error.type": errorType(error) };
      span.setAttributes(labels);
      span.setStatus({ code: api.SpanStatusCode.ERROR });
      if (this.#recordsContent && error instanceof Error) span.recordException(error);
      throw error;
    } finally {
      span.end();
      this.#metrics.addDuration(performance.now() - began, labels);
    }
  }
}

/** Traces runs, requests and calls, and measures their tokens and times. It records no content unless told to. */
export function telemetry(options: TelemetryOptions = {}): Middleware {
  checkNames("telemetry()", options, ["recordContent", "tracerProvider", "meterProvider"]);
  return new Telemetry(options);
}
