/** Runs a program's calls as child calls, and turns each outcome into what may cross into the sandbox. */
import { type CallEnding, callTool } from "../../call/call-tool.ts";
import { returnedBy } from "../../call/encode.ts";
import type { ParentCall } from "../../call/nesting.ts";
import type { Answers, StepEvent, StepSettings } from "../../call/step.ts";
import { programEnded, resultsTooLarge, tooManyLookups, withheldFromProgram } from "../../errors/code.ts";
import { CallOrder, requestFor } from "../../loop/scheduler.ts";
import { type OpenCall, waitingIn } from "../../loop/state.ts";
import type { ScheduledCall } from "../../loop/steps.ts";
import type { Failure, Success } from "../../policies/policy.ts";
import { DEFAULT_RESULT_CHARS, sendable, writeResult } from "../../results/result.ts";
import type { ToolDefinition } from "../../tools/definition.ts";
import type { Catalog } from "./catalog.ts";
import type { Effect, Journal } from "./journal.ts";
import type { Limits } from "./limits.ts";
import { LOOKUP, type Settlement } from "./sandbox/port.ts";

type SandboxValue = Pick<Settlement, "value" | "error">;

/** One step of a call. It has ended if there is a `sandboxValue`, and otherwise it waits. */
export interface ChildStep extends Pick<OpenCall, "pause" | "children"> {
  sandboxValue?: SandboxValue;
  effect?: Effect;
  shown?: string | undefined;
}

/** A search runs outside the sandbox, so it is not on the program's time. */
const MAX_LOOKUPS = 20;

const asError = (message: string): SandboxValue => ({ error: JSON.stringify(sendable(message, DEFAULT_RESULT_CHARS)) });

function effectOf(outcome: Success | Failure, request: ScheduledCall): Effect {
  if (outcome.status === "done" || outcome.reason === "withheld") return "done";
  if (outcome.attempts === 0) return request.children ? "unknown" : "none";
  return outcome.reason === "error" ? "failed" : "unknown";
}

/** Those who watch a run, such as a chat, get no more of an inner result than they would of a direct one. */
function withTruncatedResults({ emit, host }: StepSettings): (event: StepEvent) => void {
  return (event) => {
    if (event.type !== "tool-result") return emit?.(event);
    const text = sendable(event.encoded.text, host.maxResultChars ?? DEFAULT_RESULT_CHARS);
    return emit?.({ ...event, encoded: { ...event.encoded, text } });
  };
}

/** Lets a number of calls run at once, and the rest in the order in which they came. */
class Slots {
  readonly #queue: (() => void)[] = [];
  #free: number;

  constructor(count: number) {
    this.#free = count;
  }

  async run<Value>(work: () => Promise<Value>): Promise<Value> {
    if (this.#free-- <= 0) await new Promise<void>((resolve) => this.#queue.push(resolve));
    try {
      return await work();
    } finally {
      this.#free++;
      this.#queue.shift()?.();
    }
  }
}

export class ChildCalls {
  readonly #order = new CallOrder();
  readonly #catalog: Catalog;
  readonly #parent: ParentCall;
  readonly #settings: StepSettings;
  readonly #slots: Slots;
  readonly #maxResultChars: number;
  /** How many characters of results the journal can still take. */
  #room: number;
  #lookups = 0;
  #isClosed = false;

  constructor(catalog: Catalog, limits: Limits, parent: ParentCall, journal: Journal, signal: AbortSignal) {
    this.#catalog = catalog;
    this.#parent = parent;
    this.#slots = new Slots(limits.concurrentCalls);
    this.#maxResultChars = limits.resultChars;
    this.#room = journal.settlements.reduce((room, { value = "" }) => room - value.length, limits.memoryBytes);
    // A program can read more of a stream than a model could.
    const host = { ...parent.settings.host, maxResultChars: this.#maxResultChars };
    const emit = parent.settings.emit && withTruncatedResults(parent.settings);
    this.#settings = { ...parent.settings, host, emit, signal, offered: catalog.alwaysOffered };
  }

  /** Nothing if the call took no step: it has no answer yet, `sequential` holds it back, or the program has stopped. */
  async run(call: OpenCall, answers: Answers): Promise<ChildStep | undefined> {
    if (call.tool === LOOKUP) return this.#lookUp(String(Object(call.input).query));
    const definition = this.#catalog.find(call.tool);
    const request = requestFor(call, `${this.#parent.callId}-${call.id}`, answers);
    const step = (ready: ScheduledCall) => this.#slots.run(() => this.#step(definition, ready));
    const ending = await this.#order.run(request, !!definition?.options.sequential, step);
    if (!ending || !request) return undefined;
    if (ending.usage) this.#parent.addUsage(ending.usage);
    const { outcome, change } = ending;
    if (!outcome || !change.result) return change;
    const sandboxValue =
      outcome.status === "done"
        ? this.#toSandboxValue(definition as ToolDefinition, outcome)
        : asError(change.result.text);
    return { sandboxValue, effect: effectOf(outcome, request), shown: change.result.shown };
  }

  /** No call starts after this, except one that a person has answered: that is no longer the program's to withdraw. */
  close(): void {
    this.#isClosed = true;
  }

  /** Tells those who watch the run that these calls, which have begun and wait for answers, will never run. */
  drop(calls: readonly OpenCall[]): void {
    const { runId, step, emit } = this.#settings;
    const error = programEnded();
    const encoded = { isError: true, text: error.message };
    const ending = { status: "failed", reason: "aborted", error, encoded, attempts: 0, durationMs: 0 } as const;
    const parents = calls.filter((call) => call.children).map((call) => ({ ...call, parent: undefined }));
    for (const { id, parent, tool, input } of [...waitingIn(calls), ...parents]) {
      emit?.({ type: "tool-result", runId, step, id, tool, args: input, ...ending, ...(parent && { parent }) });
    }
  }

  async #step(definition: ToolDefinition | undefined, request: ScheduledCall): Promise<CallEnding | undefined> {
    if (this.#isClosed && !request.answer && !request.answers) return undefined;
    return callTool(definition, request, this.#settings);
  }

  async #lookUp(query: string): Promise<ChildStep> {
    if (++this.#lookups > MAX_LOOKUPS) return { sandboxValue: asError(tooManyLookups(MAX_LOOKUPS)), effect: "none" };
    const found = await this.#catalog.lookUp(query, this.#settings);
    return { sandboxValue: { value: JSON.stringify(found) }, effect: "none" };
  }

  #toSandboxValue(definition: ToolDefinition, success: Success): SandboxValue {
    const returned = returnedBy(definition, success);
    if (definition.options.showResult === true) return {};
    // A return type's schema, and so its declaration, has `null` for `undefined`.
    if (returned.value === undefined && !returned.schema) return {};
    const room = Math.min(this.#room, this.#maxResultChars);
    const { json, live, isCut } = writeResult(returned, room);
    if (live) return asError(withheldFromProgram());
    const value = JSON.stringify(json);
    if (isCut || value.length > room) return asError(resultsTooLarge(room));
    this.#room -= value.length;
    return { value };
  }
}
