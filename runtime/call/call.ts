import type { ToolDefinition } from "../tools/definition.ts";
import type { ToolArguments, ToolContext } from "../tools/types.ts";
import type { CallSettings } from "./outcome.ts";

/** One call on its way through the policies. */
export interface Call {
  definition: ToolDefinition;
  args: ToolArguments;
  settings: CallSettings;
  /** Called each time that the tool's function is about to start. */
  onAttempt(): void;
}

/** A policy takes a call and gives the raw result, or throws. */
export type Runner = (call: Call) => Promise<unknown>;

/** Its getters are own, so that a spread keeps them, and shared: new ones for each call cost more than the rest of it. */
class Context implements ToolContext {
  static readonly #GETTERS: PropertyDescriptorMap = {
    signal: {
      enumerable: true,
      get(this: Context): AbortSignal {
        return this.#signal();
      },
    },
    deps: {
      enumerable: true,
      get(this: Context): unknown {
        return this.#settings.deps;
      },
    },
  };

  declare readonly signal: AbortSignal;
  declare readonly deps: unknown;
  readonly runId: string;
  readonly callId: string;
  readonly #signal: () => AbortSignal;
  readonly #settings: CallSettings;

  constructor(settings: CallSettings, signal: () => AbortSignal) {
    this.#signal = signal;
    this.#settings = settings;
    this.runId = settings.runId;
    this.callId = settings.callId;
    Object.defineProperties(this, Context.#GETTERS);
  }
}

/** The context of a call. Signals are costly to make, so `signal` is asked for only when it is read. */
export const contextOf = (
  settings: CallSettings,
  signal = (): AbortSignal => settings.signal ?? new AbortController().signal,
): ToolContext => new Context(settings, signal);
