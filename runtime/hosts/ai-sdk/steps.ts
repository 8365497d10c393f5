/**
 * The SDK tells a tool nothing of its run. But the calls of one step share their `messages` array, and the next step's
 * messages hold the very objects that were those calls' inputs.
 */
import type { ModelMessage } from "ai";
import { raceTimer } from "../../base/abort.ts";
import { Lane } from "../../base/lane.ts";
import type { Straggler } from "../../policies/policy.ts";
import { approvalsIn, type HostCall } from "./messages.ts";

/** The SDK starts approved calls together. One that has not come by now is not ours, or was refused by the SDK. */
const ARRIVAL_MS = 250;

const byMessages = new WeakMap<object, Step>();
const byInput = new WeakMap<object, Step>();

/** The latest step since the user last spoke that called one of our tools. */
function stepBefore(messages: readonly ModelMessage[]): Step | undefined {
  const sinceUser = messages.slice(messages.findLastIndex(({ role }) => role === "user") + 1);
  for (const { role, content } of sinceUser.reverse()) {
    for (const part of role === "assistant" && Array.isArray(content) ? content : []) {
      const step = part.type === "tool-call" && byInput.get(part.input as object);
      if (step) return step;
    }
  }
  return undefined;
}

export class Step {
  readonly runId: string;
  readonly number: number;
  readonly stragglers: Set<Straggler>;
  /** The ids of this step's approvals, by call id. */
  readonly approvals: ReadonlyMap<string, string>;
  readonly #lane = new Lane();
  /** For each approved call, in the model's order: `queued` settles once the call has its place in the lane. */
  readonly #places: { id: string; queued: Promise<void>; markQueued(): void }[] = [];

  private constructor(messages: readonly ModelMessage[]) {
    const before = stepBefore(messages);
    this.runId = before?.runId ?? crypto.randomUUID();
    this.number = (before?.number ?? 0) + 1;
    this.stragglers = before?.stragglers ?? new Set();
    this.approvals = approvalsIn(messages);
    for (const id of this.approvals.keys()) {
      let markQueued = (): void => {};
      const queued = new Promise<void>((resolve) => {
        markQueued = resolve;
      });
      this.#places.push({ id, queued, markQueued });
    }
  }

  static of({ messages = [] }: HostCall): Step {
    const step = byMessages.get(messages) ?? new Step(messages);
    // A caller that is not the SDK may pass one empty list for everyone.
    if (messages.length > 0) byMessages.set(messages, step);
    return step;
  }

  /** Runs a call in its turn. Approved calls go one at a time in the model's order, whatever the order of the answers. */
  async run<Value>(
    id: string,
    input: unknown,
    isSequential: boolean | undefined,
    work: () => Promise<Value>,
  ): Promise<Value> {
    if (Object(input) === input) byInput.set(input as object, this);
    const index = this.#places.findIndex((place) => place.id === id);
    if (index > 0) await raceTimer(this.#places[index - 1]?.queued, ARRIVAL_MS * index);
    this.#places[index]?.markQueued();
    return this.#lane.run(isSequential || index >= 0, work);
  }
}
