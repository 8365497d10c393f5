/** What a policy is given and gives. Each policy wraps the next, and failures and pauses are returned data. */
import type { Usage } from "../model/port.ts";
import type { PauseKind } from "../spec/options.ts";
import type { Json, JsonSchema } from "../spec/spec.ts";
import type { ToolDefinition } from "../tools/definition.ts";
import type { ShareErrors } from "../tools/tool-options.ts";
import type { HookOptions, ToolArguments } from "../tools/types.ts";

/** What every middleware is told of the run. */
export interface RunInfo<Deps = unknown> {
  runId: string;
  /** The number of the model's turn, from 1, across resumes. Before the first turn, 0. */
  step: number;
  /** The tokens so far. */
  usage: Readonly<Usage>;
  deps: Deps;
  signal: AbortSignal | undefined;
}

/** The W3C trace headers `traceparent`, `tracestate` and `baggage`, on their way from or to another process. */
export type TraceHeaders = Readonly<Record<string, string>>;

/** `trace` goes along if the tool is on an MCP server. */
export type NextTool = (more?: { trace?: TraceHeaders }) => Promise<unknown>;

/** One execution of a tool, as a middleware sees it. */
export interface ToolRequest<Deps = unknown> extends RunInfo<Deps> {
  id: string;
  name: string;
  description: string;
  /** The checked arguments. Changing them changes nothing. */
  args: ToolArguments;
  /** What the tool gets as `context.callId`. */
  callId: string;
  /** What the MCP client that made this call sent along. */
  trace: TraceHeaders | undefined;
}

/** `next()` gives what the tool returned, or rejects with what it threw. What this gives or throws takes its place. */
export type ToolMiddleware<Deps = unknown> = (call: ToolRequest<Deps>, next: NextTool) => unknown;

// biome-ignore lint/suspicious/noConfusingVoidType: a callback that only logs returns void
type MaybeText = string | undefined | void;

/** How results and errors are put to a model. */
export interface EncodeSettings {
  /** A longer result is cut in the middle, with a notice. 100,000 by default. */
  maxResultChars?: number | undefined;
  /** Lets the model read the message of every error, or of errors of these classes. A tool's own option replaces it. */
  shareErrors?: ShareErrors | undefined;
  /** Chooses the text for an error that a tool or a hook threw. The default text stands if it returns none, or throws. */
  onToolError?: ((error: unknown, call: { name: string; args: unknown }) => MaybeText | Promise<MaybeText>) | undefined;
}

/** The options that an Agent and every other host apply to all of their tools. */
export interface HostOptions<Deps = unknown> extends EncodeSettings, HookOptions<ToolArguments, Deps> {
  use?: readonly { tool?: ToolMiddleware<Deps> | undefined }[] | undefined;
}

/** A call that timed out, and whose function has not yet returned. */
export interface Straggler {
  name: string;
  step: number;
  isExclusive: boolean;
  timeoutMs: number;
  ended: Promise<unknown>;
}

/** What the calls of one turn share. */
export interface CallSettings extends RunInfo {
  host: HostOptions;
  /** Where it differs from `signal`, the only one that aborts an approved call. Leaving a stream does not abort it. */
  approvedSignal?: AbortSignal | undefined;
  /** From the caller of a host, for middleware. */
  trace?: TraceHeaders | undefined;
  /** The stragglers among the calls that `sequential` orders. */
  stragglers?: Set<Straggler> | undefined;
}

/** A checked call on its way through the policies. */
export interface Call {
  id: string;
  callId: string;
  definition: ToolDefinition;
  args: ToolArguments;
  settings: CallSettings;
  /** Set when a person has let this call run. */
  isApproved: boolean;
  /** Set when this goes on from a `Suspended` outcome. Whatever came before that is not done again. */
  isContinued: boolean;
  /** From middleware, for a tool that calls another process. */
  trace?: TraceHeaders | undefined;
  /** The signal for the tool. Signals are costly to make, so it is asked for only when it is read. */
  getSignal(): AbortSignal;
  /** Gets each value that the tool yields. If it throws, the tool is closed. */
  onProgress(value: unknown): void;
}

/** What a paused call waits for, and all that an answer is bound to. Plain JSON. */
export interface Pause {
  kind: PauseKind;
  /** The checked arguments with their defaults. An approval runs exactly these. */
  args: Record<string, Json>;
  /** For `"input"`: an object schema of what the person must supply. */
  fields?: JsonSchema;
  /** Set when the call was answered, but the tool or its arguments had changed, so that it is asked about again. */
  changed?: true;
  /** With `expiresIn`: the ISO time after which an answer is a denial. */
  expiresAt?: string;
  /** A checksum of the tool's schema and description. Version 1 states have none. */
  fingerprint?: string;
}

/** A call that waits for an answer, at any depth. */
export interface Waiting {
  /** A child's id is its parent's, a slash and its own. */
  id: string;
  parent?: string;
  tool: string;
  /** The names of the tools that it is a child of, the outermost first. */
  via: string[];
  input: Json;
  pause: Pause;
}

interface Attempted {
  /** How often the tool's function was started: 0 for a cache hit and for a call that did not run. */
  attempts: number;
}

export interface Success extends Attempted {
  status: "done";
  result: unknown;
  /** Set when a hook, a middleware or an answer gave the result, so that the tool's return type does not describe it. */
  isReplaced?: true;
}

/**
 * - `arguments`, `denied`, `vetoed` (by a hook, a guard or `enabled`), `unknown-tool`: the tool did not run.
 * - `error`: the tool threw, or the answer was `{ error }`.
 * - `timeout`, `aborted`: the outcome is unknown, unless `attempts` is 0.
 * - `withheld`: the tool ran, but an `after` hook threw or the result holds a live object.
 */
export type FailureReason =
  "arguments" | "denied" | "vetoed" | "unknown-tool" | "error" | "timeout" | "aborted" | "withheld";

export interface Failure extends Attempted {
  status: "failed";
  reason: FailureReason;
  /** What was thrown, untouched, or a `ToolwrightError` whose code says what happened. */
  error: unknown;
}

/** A call whose child calls wait for answers. */
interface Suspended extends Attempted {
  status: "suspended";
  waiting: Waiting[];
  /** All that the tool needs to go on, in any process. */
  saved: Json;
}

export type Outcome = Success | Failure | Suspended;

/** Never rejects, and settles soon after an abort. */
export type Next = (call: Call) => Outcome | Promise<Outcome>;

export type Policy = (call: Call, next: Next) => Outcome | Promise<Outcome>;

export const failure = (reason: FailureReason, error: unknown, attempts = 0): Failure => ({
  status: "failed",
  reason,
  error,
  attempts,
});

/** Whatever is thrown once the signal has aborted counts as that abort. */
export function caught(error: unknown, reason: FailureReason, signal: AbortSignal | undefined, attempts = 0): Failure {
  return failure(signal?.aborted ? "aborted" : reason, error, attempts);
}
