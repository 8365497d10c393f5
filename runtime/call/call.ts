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

/** The context of a call. Signals are costly to make, so `signal` is asked for only when it is read. */
export function contextOf(
  settings: CallSettings,
  signal = (): AbortSignal => settings.signal ?? new AbortController().signal,
): ToolContext {
  return {
    get signal(): AbortSignal {
      return signal();
    },
    get deps(): unknown {
      return settings.deps;
    },
    runId: settings.runId,
    callId: settings.callId,
  };
}
