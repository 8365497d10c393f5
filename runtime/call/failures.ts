/** Decides what a model may read of a call that failed, and tells the developer the rest. */
import { untilAborted } from "../base/abort.ts";
import { plain } from "../base/plain-text.ts";
import { ToolError, ToolwrightError } from "../errors/classes.ts";
import type { Failure } from "../policies/policy.ts";
import { describeError, isError } from "../results/kinds.ts";
import type { ToolDefinition } from "../tools/definition.ts";
import { nestingOf } from "./nesting.ts";
import type { CallRequest, StepSettings, ToolCall } from "./step.ts";

const UNKNOWN = "Its outcome is unknown: it may have taken effect.";
const MAX_LOGGED_CHARS = 10_000;

const HOW_TO_SHARE = 'To let it read the message, throw a ToolError, or set "shareErrors" or "onToolError".';

function isShared(error: unknown, { options }: ToolDefinition, { host }: StepSettings): boolean {
  const shared = options.shareErrors ?? host.shareErrors ?? false;
  return (
    error instanceof ToolError || shared === true || (shared !== false && shared.some((type) => error instanceof type))
  );
}

/** An error's stack and those of its causes. Its other fields are left out, as they can hold a request with its token. */
function stacksOf(error: unknown): string {
  const chain = new Set([error]);
  for (const each of chain) {
    if (isError(each) && (each as Error).cause !== undefined) chain.add((each as Error).cause);
  }
  const stacks = [...chain].map((each) => Object(each).stack ?? Object(each).message ?? String(each));
  return stacks.join("\nCaused by: ");
}

function log(name: string, error: unknown, told: string): void {
  try {
    const isOurs = error instanceof ToolwrightError && /^(live-result|unknown-argument|lost-pause)$/.test(error.code);
    const text = isOurs
      ? error.message
      : `"${name}" failed, and the model was told only "${told}". ${HOW_TO_SHARE}\n${stacksOf(error)}`;
    console.error(`toolwright: ${plain(text.slice(0, MAX_LOGGED_CHARS))}`);
  } catch {
    // What was thrown cannot even be read, and the call still needs its result.
  }
}

async function chosenText(failure: Failure, name: string, args: unknown, settings: StepSettings): Promise<unknown> {
  try {
    return await untilAborted(settings.host.onToolError?.(failure.error, { name, args }), settings.signal);
  } catch {
    // The call still needs its one result, and the default text is always safe.
    return undefined;
  }
}

/** The error in the words that the model may read. `isWhole` says that they need no "The tool failed" before them. */
async function explain(
  definition: ToolDefinition,
  failure: Failure & { args: unknown },
  settings: StepSettings,
): Promise<{ text: string; isWhole: boolean }> {
  const { error, args, reason } = failure;
  const chosen = await chosenText(failure, definition.name, args, settings);
  // A program's report says which of its calls took effect, and the model would repeat them without it.
  const isReport = reason === "error" && error instanceof ToolError && !!nestingOf(definition);
  if (!isReport && typeof chosen === "string" && /\S/.test(chosen)) return { text: chosen, isWhole: true };
  if (reason === "timeout") return { text: "The call timed out.", isWhole: true };
  const message: unknown = isShared(error, definition, settings) && (Object(error).message ?? error);
  if (typeof message === "string" && /\S/.test(message)) return { text: message, isWhole: error instanceof ToolError };
  const isLive = error instanceof ToolwrightError && error.code === "live-result";
  const text = isLive ? "it is not plain data. Do not repeat the call." : describeError(error);
  if (!settings.host.onToolError && !settings.showsErrors && !(error instanceof ToolError)) {
    log(definition.name, error, text);
  }
  return { text, isWhole: error instanceof ToolError };
}

/** Whether `error` is that of a failed run, such as a sub-agent's, in which a tool was started. */
function hasRunCalls(error: unknown): boolean {
  const calls: ToolCall[] | undefined = error instanceof ToolwrightError ? Object(error).run?.toolCalls : undefined;
  return !!calls?.some(({ attempts }) => attempts > 0);
}

/** Never rejects. */
export async function failureText(
  definition: ToolDefinition | undefined,
  request: CallRequest,
  failure: Failure & { args: unknown },
  settings: StepSettings,
): Promise<string> {
  const { reason, error, attempts } = failure;
  if (reason === "aborted") {
    return attempts > 0 || request.children ? `The call was interrupted. ${UNKNOWN}` : "The call was not run.";
  }
  const isOwnMessage = !definition || reason === "arguments" || reason === "denied";
  const { text, isWhole } = isOwnMessage
    ? { text: (error as Error).message, isWhole: true }
    : await explain(definition, failure, settings).catch(() => ({ text: "Error", isWhole: false }));
  if (reason === "timeout") return `${text} ${UNKNOWN}`;
  if (reason === "withheld") return `The call ran, but its result was withheld: ${text}`;
  if (request.children || hasRunCalls(error))
    return `The call stopped part way, and some of it may have taken effect: ${text}`;
  if (reason === "vetoed") return `The call was not run: ${text}`;
  return isWhole ? text : `The tool failed: ${text}`;
}
