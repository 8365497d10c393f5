/** Runs a checked call through hooks, cache, retries and timeout, and sorts what comes of it. */
import { ToolwrightError } from "../errors/classes.ts";
import type { ToolDefinition } from "../tools/definition.ts";
import type { ToolArguments } from "../tools/types.ts";
import type { Call, Runner } from "./call.ts";
import { hasHooks, runAfterHooks, runBeforeHooks } from "./hooks.ts";
import type { CallSettings, FailureReason, Outcome } from "./outcome.ts";
import { attemptWithRetries } from "./retry.ts";

const runCached: Runner = async (call) =>
  (await import("../policies/cache/cached.ts")).cached(call, attemptWithRetries);

/** `supplied` holds the result of a call that was carried out elsewhere. Only the `after` hooks then run. */
export async function execute(
  definition: ToolDefinition,
  args: ToolArguments,
  settings: CallSettings,
  supplied?: { result: unknown },
): Promise<Outcome> {
  let attempts = 0;
  const call: Call = { definition, args, settings, onAttempt: () => void attempts++ };
  const hooked = hasHooks(call);
  let reason: FailureReason = "vetoed";
  try {
    let result = supplied?.result;
    if (!supplied) {
      settings.signal?.throwIfAborted();
      if (hooked) await runBeforeHooks(call);
      reason = "error";
      result = await (definition.options.cacheResults ? runCached : attemptWithRetries)(call);
    }
    reason = "withheld";
    if (hooked) result = await runAfterHooks(call, result);
    return { status: "done", args, attempts, result };
  } catch (error) {
    if (reason !== "withheld" && settings.signal?.aborted) reason = "aborted";
    if (reason === "error" && error instanceof ToolwrightError && error.code === "timeout") reason = "timeout";
    return { status: "failed", args, attempts, reason, error };
  }
}
