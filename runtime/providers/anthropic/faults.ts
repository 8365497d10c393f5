/** Sorts the SDK's errors. They are read by shape, as a user's own client has its own classes. */
import { ToolwrightError } from "../../errors/classes.ts";

interface SdkError extends Error {
  status?: number;
  type?: string | null;
}

/** Whether an error in mid-stream is worth another request. A broken connection has no `type`. */
export const isTransient = (error: unknown): boolean =>
  /^(overloaded_error|api_error|rate_limit_error|timeout_error|)$/.test((error as SdkError).type ?? "");

/** An error that says what to do, with the SDK's as its cause. */
export function explain(cause: unknown, id: string): ToolwrightError {
  if (cause instanceof ToolwrightError) return cause;
  const { status, message = String(cause) } = Object(cause) as SdkError;
  const fault = (code: string, text: string): ToolwrightError => new ToolwrightError(code, text, { cause });
  const giveKey = "Set ANTHROPIC_API_KEY, or pass the model as anthropic(id, { apiKey }).";
  if (message.startsWith("Could not resolve authentication")) {
    const orLogIn = "For a login profile or federation, pass your own SDK client as anthropic(id, { client }).";
    return new ToolwrightError("missing-api-key", `There is no Anthropic API key. ${giveKey} ${orLogIn}`);
  }
  if (status === 401) return fault("invalid-api-key", `Anthropic refused the API key. ${giveKey} (${message})`);
  if (status === 404 && message.includes("model")) {
    const fix = "It may be misspelt or retired: use a current id, such as claude-sonnet-5-6.";
    return fault("unknown-model", `Anthropic has no model ${JSON.stringify(id)}. ${fix}`);
  }
  return fault("model-failed", `The request to Anthropic failed: ${message}`);
}
