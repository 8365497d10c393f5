/** The host's hooks run around a kit's, and a kit's around the tool's own. */
import { untilAborted } from "../base/abort.ts";
import { hookMisread, hookVetoed } from "../errors/calls.ts";
import { copyOf } from "../spec/copy.ts";
import type { HookLayer } from "../tools/definition.ts";
import { contextOf } from "./context.ts";
import { watchReads } from "./guards.ts";
import { type Call, caught, type Failure, failure, type Next, type Outcome, type Success } from "./policy.ts";

function layersOf({ definition, settings }: Call): HookLayer[] {
  const { toolHooks, preHook, postHook } = settings.host;
  return [{ toolHooks, preHook, postHook, shared: true }, ...definition.hooks];
}

/** The failure, if a hook vetoes the call. */
export async function runBeforeHooks(call: Call): Promise<Failure | undefined> {
  const { definition, settings } = call;
  // What a person has approved, no hook may edit.
  const args = call.isApproved ? copyOf(call.args) : call.args;
  try {
    for (const { toolHooks, preHook, shared } of layersOf(call)) {
      for (const hook of [toolHooks?.before, preHook]) {
        if (!hook) continue;
        const event = { name: definition.name, args, context: contextOf(call) };
        const guard = (): unknown => untilAborted(hook.call(toolHooks, event), settings.signal);
        const { verdict, misread } = shared ? { verdict: await guard() } : await watchReads(definition, args, guard);
        if (misread !== undefined) throw hookMisread(definition.name, misread);
        if (verdict === false) throw hookVetoed();
      }
    }
    return undefined;
  } catch (error) {
    return caught(error, "vetoed", settings.signal);
  }
}

/** The outcome as the hooks leave it. */
export async function runAfterHooks(call: Call, outcome: Success): Promise<Success | Failure> {
  const { definition, args, settings } = call;
  let { result } = outcome;
  try {
    for (const { toolHooks, postHook } of layersOf(call).reverse()) {
      for (const hook of [postHook, toolHooks?.after]) {
        if (!hook) continue;
        const event = { name: definition.name, args, context: contextOf(call), result };
        const replacement = await untilAborted(hook.call(toolHooks, event), settings.signal);
        if (replacement !== undefined) result = replacement;
      }
    }
  } catch (error) {
    return failure("withheld", error, outcome.attempts);
  }
  return result === outcome.result ? outcome : { ...outcome, result, isReplaced: true };
}

export async function hooks(call: Call, next: Next): Promise<Outcome> {
  const veto = call.isContinued ? undefined : await runBeforeHooks(call);
  if (veto) return veto;
  const outcome = await next(call);
  return outcome.status === "done" ? runAfterHooks(call, outcome) : outcome;
}
