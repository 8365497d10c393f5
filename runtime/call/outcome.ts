/** What goes into one call of a tool, and what comes out. Failures and pauses are returned data. */
import type { PauseKind } from "../spec/options.ts";
import type { Json, JsonSchema } from "../spec/spec.ts";
import type { Answer, HookOptions, ToolArguments } from "../tools/types.ts";

export interface CallSettings {
  runId: string;
  callId: string;
  deps?: unknown;
  signal?: AbortSignal | undefined;
  /** The answer to this call's pause. `{ deny }`, `{ result }` and `{ error }` close any call without running it. */
  answer?: Answer | undefined;
  /** The Agent's hooks, which run around the tool's own. */
  hooks?: HookOptions | undefined;
  /** Gets each value that a generator yields. It is not called once the attempt has ended. */
  onProgress?: ((value: unknown) => void) | undefined;
}

interface Finished {
  /** The checked arguments; what was sent, if they did not pass. */
  args: unknown;
  /** How often the tool's function was started: 0 for a cache hit and for a call that did not run. */
  attempts: number;
}

interface Success extends Finished {
  status: "done";
  result: unknown;
}

/**
 * - `arguments`, `denied`, `vetoed` (a `before` hook or a `requiresConfirmation` function threw): the tool did not run.
 * - `error`: the tool threw, or the answer was `{ error }`.
 * - `timeout`, `aborted`: the outcome is unknown, unless `attempts` is 0.
 * - `withheld`: the tool ran, and an `after` hook threw.
 */
export type FailureReason = "arguments" | "denied" | "vetoed" | "error" | "timeout" | "aborted" | "withheld";

export interface Failure extends Finished {
  status: "failed";
  reason: FailureReason;
  /** What was thrown, untouched, or a `ToolwrightError` whose code says what happened. */
  error: unknown;
}

export type Outcome = Success | Failure;

export interface Pause {
  status: "paused";
  kind: PauseKind;
  /** The checked arguments with their defaults, as plain JSON. */
  args: Record<string, Json>;
  /** For `"input"`: an object schema of what the person must supply. */
  fields?: JsonSchema;
}

/** A call that has passed its checks. Nothing has run yet. */
interface ReadyCall {
  status: "ready";
  args: ToolArguments;
  /** Runs hooks, cache, retries and timeout. Never rejects, and settles at once on an abort. */
  run(): Promise<Outcome>;
}

export type PreparedCall = ReadyCall | Pause | Failure;

/** An image or a PDF, in base64. */
export interface ResultFile {
  mediaType: string;
  data: string;
}

/** An outcome as a model may read it, whoever the provider is. Plain JSON. */
export interface ModelResult {
  isError: boolean;
  /** Never blank, and never a result that `showResult: true` keeps from the model. */
  text: string;
  files?: ResultFile[];
  /** With `showResult`: the whole result as text, for the user. Never send it to a model. */
  shown?: string;
}

/** How results and errors are put to a model. */
export interface EncodeSettings {
  /** Longer text is cut, with a mark. 100,000 by default. */
  maxResultChars?: number | undefined;
  /** Chooses the text for an error that a tool or a hook threw. The default text stands if it returns none, or throws. */
  onToolError?: ((error: unknown, call: { name: string; args: unknown }) => MaybeText | Promise<MaybeText>) | undefined;
}

// biome-ignore lint/suspicious/noConfusingVoidType: a callback that only logs returns void
type MaybeText = string | undefined | void;
