/** All that the loop asks of the world. A process and a workflow each supply these, and share the rest. */
import type { CallRequest, CallResult } from "../call/step.ts";
import type { AssistantPart, Message } from "../model/messages.ts";
import type { StopReason, Usage } from "../model/port.ts";
import type { Waiting } from "../policies/policy.ts";
import type { Json } from "../spec/spec.ts";
import type { Checked } from "../tools/foreign-schema.ts";
import type { Answer } from "../tools/types.ts";
import type { OpenCall, RunState } from "./state.ts";

/** What one turn of the model came to. It is plain JSON, but for `failure`. */
export interface Turn {
  /** Each call has an id that is new to the conversation. */
  content: AssistantPart[];
  stop: StopReason;
  /** Of every request of the turn, dropped ones too. */
  usage: Usage;
  /** The ids of calls to tools that the request did not offer. */
  unoffered: string[];
  /** The summaries that middleware has saved, by the index of the message that keeps each. */
  summaries: [index: number, text: string][];
  /** Set when the turn is of no use. Its usage and summaries still count. */
  failure?: { error: unknown };
}

export type ScheduledCall = CallRequest & Pick<OpenCall, "unoffered">;

export interface Steps {
  /** One turn of the model. Never rejects. */
  askModel(state: RunState): Promise<Turn>;
  /** One call of a tool. If it rejects, nothing has run: the call stays as it was, and the run fails. */
  callTool(request: ScheduledCall, state: RunState): Promise<CallResult>;
  isSequential(tool: string): boolean;
  /** Throws if the run must not go on, as after an abort. */
  check(): void;
  maxSteps: number;
  /** For a typed Task: whether a value is its answer. */
  checkOutput?: ((value: Json) => Promise<Checked<unknown>>) | undefined;
  /** Answers a paused call in place. An answer must already have been found to fit. */
  askPerson?: ((call: Waiting, state: RunState) => Promise<Answer | undefined>) | undefined;
  /** Awaited after each step that another follows. It may replace the conversation, and may end the run. */
  betweenSteps?: ((state: RunState) => Promise<{ messages?: readonly Message[]; error?: unknown }>) | undefined;
  /** Before a turn's calls enter the state. Gives an error if another copy of the run has made this round of calls. */
  claimRound?: ((state: RunState) => Promise<{ error: unknown } | undefined> | undefined) | undefined;
}
