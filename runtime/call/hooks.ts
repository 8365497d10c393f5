/** The Agent's hooks run around a kit's, and a kit's around the tool's own. */

import { untilAborted } from "../base/abort.ts";
import type { HookOptions } from "../tools/types.ts";
import { type Call, contextOf } from "./call.ts";

type HookedCall = Omit<Call, "onAttempt">;

const layersOf = ({ definition, settings }: HookedCall): HookOptions[] => [settings.hooks ?? {}, ...definition.hooks];

export const hasHooks = (call: HookedCall): boolean =>
  layersOf(call).some((layer) => layer.toolHooks || layer.preHook || layer.postHook);

export async function runBeforeHooks(call: HookedCall): Promise<void> {
  const { definition, args, settings } = call;
  for (const { toolHooks, preHook } of layersOf(call)) {
    for (const hook of [toolHooks?.before, preHook]) {
      if (!hook) continue;
      const event = { name: definition.name, args, context: contextOf(settings) };
      await untilAborted(hook.call(toolHooks, event), settings.signal);
    }
  }
}

/** The result as the hooks leave it. */
export async function runAfterHooks(call: HookedCall, original: unknown): Promise<unknown> {
  const { definition, args, settings } = call;
  let result = original;
  for (const { toolHooks, postHook } of layersOf(call).reverse()) {
    for (const hook of [postHook, toolHooks?.after]) {
      if (!hook) continue;
      const event = { name: definition.name, args, context: contextOf(settings), result };
      const replacement = await untilAborted(hook.call(toolHooks, event), settings.signal);
      if (replacement !== undefined) result = replacement;
    }
  }
  return result;
}
