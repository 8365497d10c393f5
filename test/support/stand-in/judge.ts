/** Decides whether the real API would refuse a request. */
import type { IncomingMessage } from "node:http";
import { historyFaults, type Issued } from "./history-rules.ts";
import type { MessagesRequest } from "./request.ts";
import { schemaFaults } from "./schema-rules.ts";
import { imageFaults, MAX_BYTES, type Platform } from "./size-rules.ts";

export interface Refusal {
  status: number;
  message: string;
}

export interface Limits {
  /** The model's window, at four characters of JSON a token. There is none by default. */
  contextTokens?: number;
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
  if ("workspace_id" in request) yield "workspace_id: this is a header";
  if (!/^(low|medium|high|xhigh|max)$/.test(request.output_config?.effort ?? "low")) yield "effort: unknown level";
  if (!request.model.endsWith("5-6")) return;
  for (const field of ["temperature", "top_p", "top_k"]) {
    if (field in request) yield `${field}: not supported for this model`;
  }
  if (["any", "tool"].includes(request.tool_choice?.type)) yield "tool_choice: forced use is not supported";
  if (["enabled", "disabled"].includes(request.thinking?.type)) yield "thinking: cannot be budgeted or turned off";
}

/** JSON writes half of a surrogate pair as an escape, and a whole pair as it is. */
const hasLoneSurrogate = (request: unknown): boolean => /(?<!\\)(\\\\)*\\ud[89a-f]/.test(JSON.stringify(request));

function* bodyFaults(
  request: MessagesRequest,
  hasBetas: boolean,
  issued: Issued,
  platform: Platform,
  { contextTokens }: Limits,
): Generator<string> {
  if (hasLoneSurrogate(request)) yield "The request body is not valid JSON: a string has half of a surrogate pair";
  yield* parameterFaults(request, hasBetas);
  yield* schemaFaults(request);
  yield* historyFaults(request, issued);
  yield* imageFaults(request, platform);
  if (platform === "bedrock" && request.cache_control) yield "cache_control: Extra inputs are not permitted";
  if (contextTokens === undefined) return;
  const tokens = Math.ceil(JSON.stringify([request.system, request.tools, request.messages]).length / 4);
  if (tokens > contextTokens) yield `prompt is too long: ${tokens} tokens > ${contextTokens} maximum`;
}

/** The clouds name the model in the path, and the API's version in the body. */
const PATHS: [Platform, RegExp][] = [
  ["anthropic", /^\/v1\/messages$/],
  ["bedrock", /^\/model\/(?:\w+\.)?anthropic\.([^/]+)\/invoke-with-response-stream$/],
  ["vertex", /^\/v1\/projects\/[^/]+\/locations\/[^/]+\/publishers\/anthropic\/models\/([^/]+):streamRawPredict$/],
];

/** The request in `body`, or the first reason to refuse it. */
export function judge(
  http: IncomingMessage,
  body: string,
  issued: Issued,
  limits: Limits,
): { request: MessagesRequest } | Refusal {
  const { headers, method, url = "" } = http;
  const [path = ""] = url.split("?");
  const [platform, pattern] = PATHS.find(([, each]) => each.test(path)) ?? [];
  if (method !== "POST" || !platform) return { status: 404, message: "Not found" };
  const key = headers["x-api-key"] ?? headers.authorization?.replace(/^Bearer ?/, "");
  if (!key || key === INVALID_KEY) return { status: 401, message: "invalid API key" };
  if (Buffer.byteLength(body) > MAX_BYTES[platform])
    return { status: 413, message: "Request exceeds the maximum size" };
  try {
    let request: MessagesRequest = JSON.parse(body);
    let version = headers["anthropic-version"];
    if (platform !== "anthropic") {
      const { anthropic_version, ...rest } = request;
      version = anthropic_version;
      request = { ...rest, model: pattern?.exec(path)?.[1] as string, stream: true };
    }
    if (!version) return { status: 400, message: "anthropic-version: header is required" };
    if (!MODELS.includes(request.model)) return { status: 404, message: `model: ${request.model}` };
    const [message] = bodyFaults(request, "anthropic-beta" in headers, issued, platform, limits);
    return message === undefined ? { request } : { status: 400, message };
  } catch (error) {
    return { status: 400, message: `The request body is malformed: ${(error as Error).message}` };
  }
}
