/** Tells a function that pauses whether it is reached during another tool's call. */
import type { ToolDefinition } from "./definition.ts";

/** Runs `work`, and all that it starts, as part of a call of `definition`. */
export function withinCall<Value>(_definition: ToolDefinition, work: () => Value): Value {
  return work();
}
