/** Everything that belongs to one `run` or `resume`, so that one Agent can serve many at once. */
import { untilAborted } from "../base/abort.ts";
import { ToolwrightError } from "../errors/classes.ts";
import type { Model, Usage } from "../model/port.ts";
import type { Finish } from "./calls.ts";
import type { AgentOptions, RunOptions } from "./options.ts";
import type { RunEvent, ToolCall } from "./run.ts";
import type { OpenCall, RunState } from "./state.ts";
import type { Toolbox } from "./toolbox.ts";
import type { TypedOutput } from "./typed-output.ts";

/** Sees a run's events beside the user's callbacks: a stream, or the terminal. */
type Watcher = (event: RunEvent<unknown>) => unknown;

interface Setup {
  model: Model;
  agent: AgentOptions;
  options: RunOptions;
  toolbox: Toolbox;
  output: TypedOutput | undefined;
  state: RunState;
}

export interface Session extends Readonly<Setup> {}

// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the constructor assigns every field of Setup
export class Session {
  readonly toolCalls: ToolCall[] = [];
  /** The calls whose `tool-call` event has been sent. */
  readonly announced = new Set<OpenCall>();
  /** Paused calls whose answers have been checked and claimed. */
  readonly answered = new Map<OpenCall, Finish>();
  /** Spends the right to act on a call. Set only for a turn that came from a saved state, of which there may be copies. */
  claim: ((call: OpenCall, purpose?: string) => Promise<boolean>) | undefined;
  watcher: Watcher | undefined;
  /** The final answer without the shown results: all that another model may read. */
  answer = "";
  unfinishedText = "";
  /** The ids of the calls in the conversation, once they have been needed. */
  callIds: Set<unknown> | undefined;
  /** How often in a row the provider has paused the turn. */
  continuations = 0;
  /** Ends the run at the next `check`, which lets running tools finish. */
  fault: unknown;

  constructor(setup: Setup) {
    Object.assign(this, setup);
  }

  /** Never throws: what `onEvent` throws becomes the `fault`. */
  emit(event: RunEvent<unknown>): void {
    for (const onEvent of [this.watcher, this.agent.onEvent, this.options.onEvent]) {
      if (!onEvent) continue;
      const fail = (cause: unknown): void => {
        this.fault ??= callbackFault("onEvent", cause);
      };
      try {
        const returned = onEvent(event);
        if (returned instanceof Promise) returned.catch(fail);
      } catch (cause) {
        fail(cause);
      }
    }
  }

  /** Throws if the run must not go on. */
  check(): void {
    this.options.signal?.throwIfAborted();
    this.checkFault();
  }

  checkFault(): void {
    if (this.fault) throw this.fault;
  }

  /** Awaits the user's callback, but no longer than the run lasts. */
  wait<Value>(name: string, callback: () => Value | Promise<Value>): Promise<Value> {
    const answered = (async () => callback())().catch((cause) => {
      throw callbackFault(name, cause);
    });
    return untilAborted(answered, this.options.signal);
  }

  count(usage: Partial<Usage> = {}): void {
    const total = this.state.usage;
    for (const kind of Object.keys(total) as (keyof Usage)[]) total[kind] += usage[kind] ?? 0;
  }
}

const callbackFault = (name: string, cause: unknown): ToolwrightError =>
  new ToolwrightError("callback-failed", `${name} threw${cause instanceof Error ? `: ${cause.message}` : "."}`, {
    cause,
  });
