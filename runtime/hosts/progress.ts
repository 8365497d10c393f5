/** What a host's client may see of a value that a tool yields. */
import { writeResult } from "../results/result.ts";
import type { Json } from "../spec/spec.ts";
import type { ToolDefinition } from "../tools/definition.ts";

/**
 * A generator's yields can be its result, so they hide what the result would: all with `showResult`, and what the type
 * of the result's items does not show. Past `room` characters the value is not whole.
 */
export function progressOf({ spec, owner, options }: ToolDefinition, value: unknown, room: number): Json | undefined {
  if (options.showResult === true) return undefined;
  const returned = spec?.returns?.schema;
  const { json, live } = writeResult(
    { value, owner, schema: returned?.items && { ...returned.items, $defs: returned.$defs } },
    room,
  );
  return live ? undefined : json;
}
