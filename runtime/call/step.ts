/** One call of a tool as data in and data out, and the events of a run's steps. */
import type { Usage } from "../model/port.ts";
import type { CallSettings, FailureReason, Pause, Waiting } from "../policies/policy.ts";
import type { ModelResult } from "../results/result.ts";
import type { Json } from "../spec/spec.ts";
import type { Answer } from "../tools/types.ts";

/** Answers by the `id` of a pending call. */
export type Answers = Readonly<Record<string, Answer>>;

/** Where a call with child calls has stopped. Plain JSON. */
export interface Children {
  waiting: Waiting[];
  saved: Json;
  /** How often the call has stopped. It goes on from each stop once. */
  stops: number;
  /** The arguments, if a person edited them. */
  edited?: Json;
}

/** Plain JSON, unless a host passes revived `input` or an answer that is not. */
export interface CallRequest {
  id: string;
  /** Unique across runs, and the same across retries and resumes. */
  callId: string;
  tool: string;
  input: unknown;
  /** Set when the model did not write a JSON object. */
  malformed?: true | undefined;
  /** Why the call must not run as it was written, in words for the model. */
  fault?: string | undefined;
  /** What the person was shown. The `answer` is bound to it. */
  pause?: Pause | undefined;
  answer?: Answer | undefined;
  children?: Children | undefined;
  /** The answers for `children`, by their ids there. */
  answers?: Answers | undefined;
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
  reason?: FailureReason;
  /** With `showResult`: the result as text for the user. */
  shown?: string;
  /** How often the function was started: 0 for a cache hit, or a call that did not run. */
  attempts: number;
  durationMs: number;
}

/** What a step changes of its call. It has one of `pause`, `children` and `result`. Plain JSON. */
export interface CallChange {
  pause?: Pause;
  children?: Children;
  result?: ModelResult;
  /** With `stopAfterToolCall`: the result as the run's answer. */
  final?: Json;
}

export interface CallResult {
  change: CallChange;
  /** The tokens of a sub-agent. */
  usage?: Usage | undefined;
  /** With `change.result`: the call as the developer sees it. It is not JSON. */
  record?: ToolCall | undefined;
}

/** What every event has. */
export interface EventPlace {
  runId: string;
  /** The number of the model's turn, from 1, across resumes. */
  step: number;
  /** On the events of a sub-agent or a program: the id of the call that they belong to. */
  parent?: string;
}

/** `retry` says that the turn being streamed was dropped: discard its text, thinking and tool input. */
export type EventBody =
  | { type: "step-start" }
  | { type: "text"; text: string }
  | { type: "thinking"; text: string }
  | { type: "tool-input-delta"; id: string; tool: string; text: string }
  | { type: "retry" }
  | { type: "step-end"; usage: Usage }
  | { type: "tool-call"; id: string; tool: string; args: Record<string, Json> }
  | { type: "tool-progress"; id: string; tool: string; value: unknown }
  /** `encoded` is what the model is sent, and what `showResult` shows. The rest of a `ToolCall` is raw. */
  | ({ type: "tool-result"; encoded: Readonly<ModelResult> } & ToolCall);

export type StepEvent = EventBody & EventPlace;

export interface StepSettings extends CallSettings {
  /** Never throws. */
  emit?: ((event: StepEvent) => void) | undefined;
  /** For a host that wants only what this call yields, and not the cost of every event. */
  onProgress?: ((value: unknown) => void) | undefined;
  /**
   * Spends the right to end this call, just before it does. False if another copy of the run has spent it. Needed only
   * where there can be such copies.
   */
  spend?: ((request: CallRequest, isClosing: boolean) => Promise<boolean>) | undefined;
  /** The tools that the model was offered, from which an unknown name gets a hint. */
  offered?: readonly { name: string }[] | undefined;
  /** Set by a host that shows errors to the developer itself. */
  showsErrors?: boolean | undefined;
}
