/** Decides whether the real API would refuse a request. */
import type { IncomingMessage } from "node:http";
import { historyFaults, type Issued } from "./history-rules.ts";
import type { MessagesRequest } from "./request.ts";
import { schemaFaults } from "./schema-rules.ts";

export interface Refusal {
  status: number;
  message: string;
}

/** The one key that the stand-in answers with 401. */
export const INVALID_KEY = "invalid-key";

const MODELS = ["claude-sonnet-5-6", "claude-opus-5-6", "claude-haiku-5-5"];

const FIELDS = new Set(
  `model messages max_tokens system tools tool_choice stream thinking output_config cache_control metadata
  stop_sequences service_tier speed container diagnostics inference_geo temperature top_p top_k`.split(/\s+/),
);

function* parameterFaults(request: MessagesRequest, hasBetas: boolean): Generator<string> {
  for (const field of hasBetas ? [] : Object.keys(request)) {
    if (!FIELDS.has(field)) yield `${field}: Extra inputs are not permitted`;
  }
  if (!Number.isInteger(request.max_tokens) || request.max_tokens < 1) yield "max_tokens: a whole number is required";
  if (!request.model.endsWith("5-6")) return;
  for (const field of ["temperature", "top_p", "top_k"]) {
    if (field in request) yield `${field}: not supported for this model`;
  }
  if (["any", "tool"].includes(request.tool_choice?.type)) yield "tool_choice: forced use is not supported";
  if (["enabled", "disabled"].includes(request.thinking?.type)) yield "thinking: cannot be budgeted or turned off";
}

/** JSON writes half of a surrogate pair as an escape, and a whole pair as it is. */
const hasLoneSurrogate = (request: unknown): boolean => /(?<!\\)(\\\\)*\\ud[89a-f]/.test(JSON.stringify(request));

function* bodyFaults(request: MessagesRequest, hasBetas: boolean, issued: Issued): Generator<string> {
  if (hasLoneSurrogate(request)) yield "The request body is not valid JSON: a string has half of a surrogate pair";
  yield* parameterFaults(request, hasBetas);
  yield* schemaFaults(request);
  yield* historyFaults(request, issued);
}

/** The request in `body`, or the first reason to refuse it. */
export function judge(http: IncomingMessage, body: string, issued: Issued): { request: MessagesRequest } | Refusal {
  const { headers, method, url = "" } = http;
  if (method !== "POST" || url.split("?")[0] !== "/v1/messages") return { status: 404, message: "Not found" };
  const key = headers["x-api-key"] ?? headers.authorization?.replace(/^Bearer ?/, "");
  if (!key || key === INVALID_KEY) return { status: 401, message: "invalid API key" };
  if (!headers["anthropic-version"]) return { status: 400, message: "anthropic-version: header is required" };
  try {
    const request: MessagesRequest = JSON.parse(body);
    if (!MODELS.includes(request.model)) return { status: 404, message: `model: ${request.model}` };
    const [message] = bodyFaults(request, "anthropic-beta" in headers, issued);
    return message === undefined ? { request } : { status: 400, message };
  } catch (error) {
    return { status: 400, message: `The request body is malformed: ${(error as Error).message}` };
  }
}
