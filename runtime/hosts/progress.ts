/** What a host's client may see of a value that a tool yields. */
import type { HostOptions } from "../policies/policy.ts";
import { writeResult } from "../results/result.ts";
import type { Json, JsonSchema } from "../spec/spec.ts";
import { hooksIn, type ToolDefinition } from "../tools/definition.ts";

/** Whether a hook of the tool, its kit or the host may replace the tool's result. */
export function hasAfterHook({ hooks }: ToolDefinition, host: HostOptions): boolean {
  return [...hooks, ...hooksIn(host)].some(({ toolHooks, postHook }) => toolHooks?.after ?? postHook);
}

/** The yields of a generator that returns nothing are its result, so they have the type of the result's items. */
function yieldSchemaOf({ spec }: ToolDefinition): JsonSchema | undefined {
  if (spec?.yields) return spec.yields.schema;
  const returned = spec?.returns?.schema;
  return returned?.items && { ...returned.items, $defs: returned.$defs };
}

/**
 * A yield, cut to its type. Nothing is given with `showResult`, or with an `after` hook, which may redact the result and
 * never sees a yield. A value that is longer than `room` characters is truncated.
 */
export function progressOf(
  definition: ToolDefinition,
  value: unknown,
  room: number,
  host: HostOptions,
): Json | undefined {
  const { owner, options } = definition;
  if (options.showResult === true || hasAfterHook(definition, host)) return undefined;
  const { json, live } = writeResult({ value, owner, schema: yieldSchemaOf(definition) }, room);
  return live ? undefined : json;
}
