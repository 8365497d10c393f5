/** What follows a request that failed. The SDK's errors are read by shape, as a user's client has its own classes. */
import { ToolwrightError } from "../../errors/classes.ts";
import {
  contextOverflow,
  credentialsRefused,
  missingAnthropicKey,
  pastDeadline,
  requestFailed,
  unknownClaudeModel,
} from "../../errors/models.ts";
import type { ModelReply, ModelRequest } from "../../model/port.ts";
import { DEADLINE_MINUTES } from "../deadline.ts";
import { backOff, isOutageStatus, isOverflow } from "../failures.ts";
import type { Settings } from "./options.ts";

export { unsendableKey } from "../../errors/models.ts";

const MAX_WAIT_SECONDS = 300;

/** The errors in mid-stream that are worth another request. A broken connection has no type. */
const TRANSIENT_TYPE = /^(overloaded_error|api_error|rate_limit_error|timeout_error|)$/;
const UNREACHABLE = /^(Connection|Failed to reach)|timed out/;
const ABOUT_CREDENTIALS = /credential|profile|config file|token (endpoint|exchange|refresh)/i;

interface SdkError {
  message?: string;
  status?: number;
  type?: string | null;
}

interface Failure {
  /** Missing if the stream ended early with no error. */
  error: unknown;
  hasBegun: boolean;
  isLate: boolean;
}

/** The SDK waits in silence for as long as `retry-after` says, even for days. Past the limit, the request fails instead. */
export function withoutLongWait(response: Response): Response {
  const headers = new Headers(response.headers);
  const after = headers.get("retry-after") ?? "";
  const seconds =
    Number(headers.get("retry-after-ms")) / 1000 || Number(after) || (Date.parse(after) - Date.now()) / 1000;
  if (!(seconds > MAX_WAIT_SECONDS)) return response;
  headers.set("x-should-retry", "false");
  return new Response(response.body, { status: response.status, headers });
}

/** An error that says what to do, with the SDK's as its cause. */
function explain(cause: unknown, { route, fields: { model } }: Settings): ToolwrightError {
  if (cause instanceof ToolwrightError) return cause;
  const { status, message = String(cause) }: SdkError = Object(cause);
  const isCloud = route === "Bedrock" || route === "Vertex";
  const isOutage = status ? isOutageStatus(status) : UNREACHABLE.test(message);
  if (message.startsWith("Could not resolve authentication")) return missingAnthropicKey();
  if (isOverflow(status, message)) return contextOverflow(model, cause);
  if (status === 401 || (status === 403 && isCloud)) return credentialsRefused(route, cause);
  if (!status && !isOutage && ABOUT_CREDENTIALS.test(message)) return credentialsRefused(route, cause);
  if ((status === 404 && /model/i.test(message)) || message.includes("model identifier is invalid")) {
    return unknownClaudeModel(model, route, cause);
  }
  return requestFailed(isCloud ? route : "Anthropic", cause, isOutage);
}

/** Throws, or gives the reply that makes the loop ask again. The SDK has already retried all that came before the stream. */
export async function afterFailure(request: ModelRequest, settings: Settings, failure: Failure): Promise<ModelReply> {
  const { error, hasBegun, isLate } = failure;
  request.signal?.throwIfAborted();
  if (isLate) throw pastDeadline("Anthropic", DEADLINE_MINUTES);
  const { type, message = "" }: SdkError = Object(error);
  if (!hasBegun || !TRANSIENT_TYPE.test(type ?? "") || isOverflow(undefined, message)) throw explain(error, settings);
  await backOff(request);
  return { content: [], stop: "retry", detail: `The reply broke off${message ? `: ${message}` : "."}`, cause: error };
}
