import type { TraceHeaders } from "../../policies/policy.ts";

const TRACE_KEYS = ["traceparent", "tracestate", "baggage"];

/** The W3C trace headers among `fields`, and nothing else. They travel in a request's `_meta`. */
export function traceIn(fields: Readonly<Record<string, unknown>> | undefined): TraceHeaders | undefined {
  const keys = fields ? TRACE_KEYS.filter((key) => typeof fields[key] === "string") : [];
  return keys.length > 0 ? Object.fromEntries(keys.map((key) => [key, String(fields?.[key])])) : undefined;
}
