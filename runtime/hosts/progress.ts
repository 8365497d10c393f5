/** What a host's client may see of a value that a tool yields. */
import type { HostOptions } from "../policies/policy.ts";
import { writeResult } from "../results/result.ts";
import type { Json } from "../spec/spec.ts";
import { hooksIn, type ToolDefinition } from "../tools/definition.ts";

/** Whether a hook of the tool, its kit or the host may replace the tool's result. */
export function hasAfterHook({ hooks }: ToolDefinition, host: HostOptions): boolean {
  return [...hooks, ...hooksIn(host)].some(({ toolHooks, postHook }) => toolHooks?.after ?? postHook);
}

/**
 * A generator's yields can be its result, so they are cut to the type of the result's items. Nothing is given with
 * `showResult`, or with an `after` hook, which may redact the result and never sees a yield. A value that is longer than
 * `room` characters is truncated.
 */
export function progressOf(
  definition: ToolDefinition,
  value: unknown,
  room: number,
  host: HostOptions = {},
): Json | undefined {
  const { spec, owner, options } = definition;
  if (options.showResult === true || hasAfterHook(definition, host)) return undefined;
  const returned = spec?.returns?.schema;
  const { json, live } = writeResult(
    { value, owner, schema: returned?.items && { ...returned.items, $defs: returned.$defs } },
    room,
  );
  return live ? undefined : json;
}
