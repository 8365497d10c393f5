/** All that a run needs to go on, as plain JSON with no code, keys or `deps`. Users store it, so it is versioned. */
import { copyJson } from "../base/plain-json.ts";
import type { CallChange } from "../call/step.ts";
import { MESSAGES_VERSION, type Message, type ToolCallPart } from "../model/messages.ts";
import type { Usage } from "../model/port.ts";
import type { Pause, Waiting } from "../policies/policy.ts";
import type { ModelResult } from "../results/result.ts";
import type { Json } from "../spec/spec.ts";

export const STATE_VERSION = 2;

/** A call of the latest turn. With no `result`, `pause` or `children`, it has not started: `sequential` holds it back. */
export interface OpenCall extends Pick<ToolCallPart, "id" | "tool" | "input" | "malformed" | "fault">, CallChange {
  /** Set when the request did not offer this tool. */
  unoffered?: true;
}

/** Where the copies of a state compete to go on. Only a state that has left its run has this. */
export type StateClaims = {
  /** The name of the ledger. */
  store: string;
  /** How many rounds came before the ledger, and so were never claimed. */
  after: number;
  /** The key that the one resume of this state claims. */
  key: string;
  /** Set when the user's `claims` were told that this state waits for answers. */
  asked?: true;
};

/** A run between two steps. Store it whole; its fields are not for programs to read. */
export interface RunState {
  readonly v: typeof STATE_VERSION;
  readonly runId: string;
  readonly step: number;
  /** How many of the steps had calls. Copies of a state compete for the next round. */
  readonly rounds: number;
  readonly usage: Usage;
  /** The run's own prompt. */
  readonly system: string;
  readonly messages: readonly Message[];
  /** The calls of the last message, until each has its result. */
  readonly calls: readonly OpenCall[];
  /** The results that `showResult` has given to the user. */
  readonly shown: readonly string[];
  /** The names of the tools that the Task or the run brought. */
  readonly taskTools: readonly string[];
  /** Whether the Task has an `output` schema. */
  readonly typed: boolean;
  readonly done: boolean;
  /** What `run` middleware keeps from one resume to the next. */
  readonly notes?: Readonly<Record<string, Json>>;
  readonly claims?: StateClaims;
}

/** A call that waits for an answer. It is plain JSON, and all that a client needs to see of a paused run. */
export interface PendingCall extends Omit<Pause, "fingerprint"> {
  id: string;
  tool: string;
  /** For a call of a sub-agent or a program: the id of the call that it belongs to. */
  parent?: string;
}

/** The calls that wait for an answer, children at any depth too, in the model's order. */
export function waitingIn(calls: readonly OpenCall[]): Waiting[] {
  return calls.flatMap(({ id, tool, input, pause, children }): Waiting[] => {
    if (pause) return [{ id, tool, via: [], input, pause }];
    return (children?.waiting ?? []).map((child) => ({
      ...child,
      id: `${id}/${child.id}`,
      parent: child.parent === undefined ? id : `${id}/${child.parent}`,
      via: [tool, ...child.via],
    }));
  });
}

export function toPending({ id, parent, tool, pause }: Waiting): PendingCall {
  const { fingerprint: _, ...shown } = pause;
  return copyJson({ id, parent, tool, ...shown });
}

export const pendingIn = (calls: readonly OpenCall[]): PendingCall[] => waitingIn(calls).map(toPending);

export const OUTCOME_UNKNOWN: ModelResult = {
  isError: true,
  text: "The outcome of this call is unknown: it may or may not have run. Check before repeating it.",
};

/** The one message that answers a turn's calls. What `showResult` keeps from the model stays out of it. */
export function resultsOf(calls: readonly Pick<OpenCall, "id" | "tool" | "result">[]): Message & { role: "tool" } {
  const content = calls.map(({ id, tool, result = OUTCOME_UNKNOWN }) => {
    const { isError, text, files } = result;
    return { type: "tool-result" as const, id, tool, isError, text, ...(files && { files }) };
  });
  return { v: MESSAGES_VERSION, role: "tool", content };
}
