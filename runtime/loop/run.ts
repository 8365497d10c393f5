/** What a run gives back, while it goes and when it ends. */
import type { EventPlace, StepEvent, ToolCall } from "../call/step.ts";
import type { Message } from "../model/messages.ts";
import type { Usage } from "../model/port.ts";
import type { PendingCall, RunState } from "./state.ts";

/** A run at one moment. `messages` and `state` are copies, made when first read. */
export interface Snapshot {
  runId: string;
  /** The total since the run began, across resumes. */
  usage: Usage;
  /** The whole conversation, always valid as `history`. */
  readonly messages: Message[];
  /** For `resume`. Keep it on the server. */
  readonly state: RunState;
}

interface RunSoFar extends Snapshot {
  pending: PendingCall[];
  /** The calls that ended since this `run` or `resume` began. */
  toolCalls: ToolCall[];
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

/** What a run reports as it goes. `end` comes last, unless the run fails. */
export type RunEvent<Output = string> = StepEvent | ({ type: "end"; run: Run<Output> } & EventPlace);

/** What `onStep` is given. */
export interface Step extends Snapshot {
  /** How many turns the model has taken, across resumes. */
  step: number;
}
