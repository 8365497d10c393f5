/** What a run gives back, while it goes and when it ends. */
import type { FailureReason } from "../call/outcome.ts";
import type { Message } from "../model/messages.ts";
import type { Usage } from "../model/port.ts";
import type { PauseKind } from "../spec/options.ts";
import type { Json, JsonSchema } from "../spec/spec.ts";
import type { RunState } from "./state.ts";

/** A call that waits for an answer. It is plain JSON, and all that a client needs to see of a paused run. */
export interface PendingCall {
  id: string;
  kind: PauseKind;
  tool: string;
  /** The checked arguments. */
  args: Record<string, Json>;
  /** For `"input"`: an object schema of what the person must supply. */
  fields?: JsonSchema;
}

/** A call that has ended. */
export interface ToolCall {
  id: string;
  tool: string;
  /** The checked arguments; what the model sent, if they did not pass. */
  args: unknown;
  status: "done" | "failed";
  /** What the tool returned, whole. */
  result?: unknown;
  /** What was thrown, untouched, or a `ToolwrightError` that says what happened. */
  error?: unknown;
  reason?: FailureReason | "unknown-tool";
  /** With `showResult`: the result as text for the user. */
  shown?: string;
  /** How often the function was started: 0 for a cache hit, or a call that did not run. */
  attempts: number;
  durationMs: number;
}

interface RunSoFar {
  pending: PendingCall[];
  /** The calls that ended since this `run` or `resume` began. */
  toolCalls: ToolCall[];
  /** The total since the run began, across resumes. */
  usage: Usage;
  /** The whole conversation, always valid as `history`. */
  readonly messages: Message[];
  /** For `resume`. Keep it on the server. */
  readonly state: RunState;
}

/** A run that has its answer, or waits for the answers to `pending`. */
export type Run<Output = string> = RunSoFar &
  ({ status: "done"; output: Output } | { status: "paused"; output: undefined });

/** The `run` of a `RunError`. */
export interface FailedRun extends RunSoFar {
  status: "failed";
  output: undefined;
  /** The text of a turn that was cut off or refused. It is in neither `messages` nor `state`. */
  unfinishedText: string;
}

/** `retry` says that the turn being streamed was dropped: discard its text and thinking. */
export type RunEvent<Output = string> =
  | { type: "text"; text: string }
  | { type: "thinking"; text: string }
  | { type: "retry" }
  | { type: "tool-call"; id: string; tool: string; args: Record<string, Json> }
  | { type: "tool-progress"; id: string; tool: string; value: unknown }
  | ({ type: "tool-result" } & ToolCall)
  | { type: "end"; run: Run<Output> };

/** What `onStep` is given. `messages` and `state` are copies, made when first read. */
export interface Step {
  /** How many turns the model has taken, across resumes. */
  step: number;
  usage: Usage;
  readonly messages: Message[];
  readonly state: RunState;
}
