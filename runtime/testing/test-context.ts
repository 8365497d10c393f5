import type { ToolContext } from "../tools/types.ts";

/** A `ToolContext` for calling a tool's function directly. What you leave out gets a harmless default. */
export function testContext<Deps = undefined>(given: Partial<ToolContext<Deps>> = {}): ToolContext<Deps> {
  return {
    deps: given.deps as Deps,
    signal: given.signal ?? new AbortController().signal,
    runId: given.runId ?? crypto.randomUUID(),
    callId: given.callId ?? crypto.randomUUID(),
  };
}
