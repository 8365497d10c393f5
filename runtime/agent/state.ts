/** All that a run needs to go on, as plain JSON with no code, keys or `deps`. Users store it, so it is versioned. */
import type { ModelResult } from "../call/outcome.ts";
import type { Message, ToolCallPart } from "../model/messages.ts";
import type { Usage } from "../model/port.ts";
import type { Json } from "../spec/spec.ts";
import type { PendingCall } from "./run.ts";

export const STATE_VERSION = 1;

/** A call of the latest turn. With neither `result` nor `pause`, it has not started: `sequential` holds it back. */
export interface OpenCall extends Pick<ToolCallPart, "id" | "tool" | "input" | "malformed"> {
  pause?: Omit<PendingCall, "id" | "tool">;
  result?: ModelResult;
  /** With `stopAfterToolCall`: the result as the run's answer. */
  final?: Json;
}

/** A run between two steps. Store it whole; its fields are not for programs to read. */
export interface RunState {
  v: typeof STATE_VERSION;
  runId: string;
  step: number;
  /** How many of the steps had calls. Copies of a state compete for the next round. */
  rounds: number;
  usage: Usage;
  /** The run's own prompt. */
  system: string;
  messages: Message[];
  /** The calls of the last message, until each has its result. */
  calls: OpenCall[];
  /** The results that `showResult` has given to the user. */
  shown: string[];
  /** The names of the Task's own tools. */
  taskTools: string[];
  /** Whether the Task has an `output` schema. */
  typed: boolean;
  done: boolean;
  /** Once a state has left the run: the store for its answers and rounds, and how many rounds came before that store. */
  claims?: { store: string; after: number };
}

/** A deep copy that shares nothing with the run. */
export const copyJson = <Value>(value: Value): Value => JSON.parse(JSON.stringify(value));

export const pendingIn = (calls: readonly OpenCall[]): PendingCall[] =>
  calls.flatMap(({ id, tool, pause }) => (pause ? copyJson({ id, tool, ...pause }) : []));
